package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// A phase orders writes, so that a plan that stops early has done no harm.
type phase int

const (
	marking   phase = iota
	preparing       // new templates, and autoscalers whose sets are gone
	growing
	changing
	shrinking
	sweeping // templates that the phases before have left unused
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
	plan.Growth = growthOf(all)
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

// growthOf describes the machines that some writes add, as [Plan.Growth] does.
func growthOf(steps []step) (growth []machineset.Object) {
	described := map[object.ID]bool{}
	for _, s := range steps {
		if s.Machines <= 0 {
			continue
		}
		if s.template != nil && !described[s.template.id] {
			described[s.template.id] = true
			growth = append(growth, s.template.DeepCopy())
		}
		increase := s.Object.(*unstructured.Unstructured).DeepCopy()
		replicasPath.Set(increase.Object, int64(s.Machines))
		// A quota check would count the whole maximum, and a rollout's surge.
		maxSizePath.Set(increase.Object, nil)
		jsonpath.Annotation(names.MachineAPIMaxSize).Set(increase.Object, nil)
		if increase.GetKind() == object.MachineDeployment.Kind {
			maxSurgePath.Set(increase.Object, int64(0))
		}
		growth = append(growth, increase)
	}
	return growth
}

// sum adds two counts of machines without wrapping round.
func sum(a, b int32) int32 { return int32(min(int64(a)+int64(b), math.MaxInt32)) }
