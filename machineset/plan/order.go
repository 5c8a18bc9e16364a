package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// A phase orders writes, so that a plan that stops early has done no harm.
type phase int

const (
	marking   phase = iota
	preparing       // new templates, autoscalers whose sets are gone, and the marks that steer a scale-down
	growing
	changing
	shrinking
	surging  // a rollout's growth, if it needs the room that the shrinking has left
	sweeping // health checks, and templates that the phases before have left unused
)

// order is the last stage. It sorts all pools' writes by phase, and counts their machines.
func order(pools []renderedPool) Plan {
	var plan Plan
	var all []step
	for _, p := range pools {
		steps, notes := p.steps, p.notes
		if p.adopting() {
			steps, notes = p.onlyMarks()
		}
		for _, s := range steps {
			s.Pool = p.id()
			all = append(all, s)
		}
		for _, note := range notes {
			note.Pool = p.id()
			plan.Notes = append(plan.Notes, note)
		}
		plan.Pools = append(plan.Pools, p.status)
	}
	slices.SortStableFunc(all, func(a, b step) int { return cmp.Compare(a.phase, b.phase) })
	for _, s := range all {
		plan.Writes = append(plan.Writes, s.Write)
		plan.Added, plan.Removed = sum(plan.Added, max(s.Machines, 0)), sum(plan.Removed, max(-s.Machines, 0))
		plan.Replaced = sum(plan.Replaced, s.replaced)
	}
	plan.Growth = growthOf(all, templateSet{})
	return plan
}

// onlyMarks returns an adopting pool's marks as its writes, and its other writes as notes.
func (p renderedPool) onlyMarks() (steps []step, notes noteList) {
	for _, mark := range p.marks {
		steps = append(steps, step{Write: mark, phase: marking})
	}
	notes = slices.Clone(p.notes)
	for _, s := range p.steps {
		if s.Reason != ReasonRecorded {
			message := fmt.Sprintf("the next plan will %s it: %s", strings.ToLower(string(s.Action)), s.Message)
			notes.add(Held, ReasonAfterAdoption, idOf(s.Object), message, s.Fields...)
		}
	}
	return steps, notes
}

// sum adds two counts of machines without wrapping round.
func sum(a, b int32) int32 { return int32(min(int64(a)+int64(b), math.MaxInt32)) }
