package plan

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset/plan/internal/sizing"
)

// A replacement is what a domain's running machines lack, and what is to be done about it.
type replacement struct {
	// goal is nil unless a MachineSet's Machines are listed.
	goal *goal
	// rolls says that this plan may replace the set's outdated machines.
	rolls bool
	// futile is a machine that a rollout made, and that is outdated all the same.
	futile *machine

	// The rest is for a MachineDeployment, which replaces its machines itself.

	// startsRollout says that the pool changes a field which makes it do so, and held that the change waits.
	startsRollout, held bool
}

// findReplacements compares a domain's machines with those that its set will make.
func (p *sizedPool) findReplacements(d *sizedDomain, objects *index) {
	switch {
	case d.live == nil || d.leaving:
	case d.id.GroupKind == object.MachineDeployment:
		p.holdDeployment(d)
	case len(d.machines) > 0:
		d.goal = p.goalOf(d.specifiedDomain)
		for i, m := range d.machines {
			d.machines[i].difference = d.goal.compare(m, objects)
		}
		d.rolls = p.rollout != nil && d.want != nil && d.hold == holdNone && d.restriction() == "" && !isControlPlane(d.goal.machine)
		d.countOutdated(objects)
	}
	if p.rollout != nil && !d.leaving && !d.seesMachines() && d.record.Rollout != nil {
		d.counts.Outdated = d.now.Replicas // for all that we know, so the surge stays
	}
}

func isControlPlane(machine map[string]any) bool {
	labels := labelsPath.Object(machine)
	return labels[names.RoleLabel] == "master" || labels["cluster.x-k8s.io/control-plane"] != nil
}

// isWritable leaves out a Machine that runs a control plane, or only mirrors its twin in the other API.
func (m machine) isWritable(objects *index) bool {
	return !m.leaving && !isControlPlane(m.Object) && !objects.isMirror(m.item)
}

// countOutdated tells package sizing of the machines to replace.
func (d *sizedDomain) countOutdated(objects *index) {
	if !d.rolls {
		return
	}
	since := ""
	if stored := d.record.Rollout; stored != nil && stored.Goal == d.goal.digest() {
		since = stored.Since
	}
	counts, steerable := &d.counts, !d.markedByOthers()
	for i, m := range d.machines {
		switch {
		case !m.outdated():
		case m.leaving:
			counts.Retiring++
		case !m.isWritable(objects):
		case since != "" && m.created() > since:
			d.futile = &d.machines[i]
		case counts.Outdated < d.now.Replicas:
			d.machines[i].replaceable = true
			if counts.Outdated++; !m.up && steerable && counts.OutdatedUnready < counts.Unready-counts.Missing {
				counts.OutdatedUnready++
			}
		}
	}
}

// newFailure returns what keeps one of the set's up-to-date machines from working, or nil.
func (d sizedDomain) newFailure() *Failure {
	for _, m := range d.machines {
		if m.failure != nil && !m.leaving && !m.outdated() {
			return m.failure
		}
	}
	return nil
}

// seesMachines says that each of the domain's machines is known to be outdated, or not.
func (d sizedDomain) seesMachines() bool {
	return d.listed && !slices.ContainsFunc(d.machines, func(m machine) bool { return m.unknown && !m.leaving })
}

// rolloutBudgets returns nil unless the pool's MachineSets are to be rolled.
func (p *sizedPool) rolloutBudgets() *sizing.Rollout {
	if p.rollout == nil || p.deleted() || p.setKind.GroupKind == object.MachineDeployment {
		return nil
	}
	budgets := p.rollout.budgets()
	budgets.Paused = p.options.HoldReplacements
	for _, d := range p.domains {
		if !d.leaving {
			budgets.Paused = budgets.Paused || !d.seesMachines()
			budgets.Failed = budgets.Failed || d.futile != nil || d.rolls && d.newFailure() != nil
		}
	}
	return &budgets
}

// rolloutRecord returns what the next plan must know of the set's rollout, or nil.
func (d sizedDomain) rolloutRecord() *rolloutRecord {
	next := rolloutRecord{Base: d.size.Memory.Base, Surge: d.size.Memory.Surge}
	stored := cmp.Or(d.record.Rollout, &rolloutRecord{})
	switch remaining := d.counts.Outdated - d.size.Retired; {
	case !d.rolls || remaining == 0 && d.futile == nil:
	case stored.Goal == d.goal.digest():
		next.Goal, next.Since = stored.Goal, stored.Since
	case d.size.Next.Replicas != d.now.Replicas && d.counts.Missing == 0 && d.makesGoal():
		next.Goal, next.Since = d.goal.digest(), d.machines[len(d.machines)-1].created()
	}
	if next == (rolloutRecord{}) {
		return nil
	}
	return &next
}

// makesGoal says that the live set already does, so that no older kind of machine is still to appear.
func (d sizedDomain) makesGoal() bool {
	return len(d.spec.changed) == 0 && object.EqualJSON(machinePath.Object(d.live.Object), d.goal.machine)
}

// retiring returns the outdated machines that leave with this plan: the unready
// ones, then those that are marked already, then the oldest.
func (d sizedDomain) retiring() map[*item]bool {
	rank := func(m machine) int {
		switch {
		case !m.up:
			return 0
		case m.deleteMark != nil:
			return 1
		}
		return 2
	}
	outdated := slices.DeleteFunc(slices.Clone(d.machines), func(m machine) bool { return !m.replaceable })
	slices.SortStableFunc(outdated, func(a, b machine) int { return rank(a) - rank(b) })
	chosen := make(map[*item]bool, d.size.Retired)
	for _, m := range outdated[:d.size.Retired] {
		chosen[m.item] = true
	}
	return chosen
}

// renderMachines marks the machines that the set's next scale-down is to remove, takes
// our mark off any other, and adds labels and taints in place.
func (r *renderer) renderMachines(d sizedDomain) {
	retiring, markPath := d.retiring(), deleteMarkPathOf(d.id)
	inPlace := r.updateInPlace && d.goal != nil && !d.id.IsClusterAPI()
	for _, m := range d.machines {
		if !retiring[m.item] && !m.markedByUs() && !inPlace || !m.isWritable(r.objects) {
			continue
		}
		updated, when := m.DeepCopy(), preparing
		w := Write{Reason: ReasonRollingOut, Effect: NoMachines, Message: "is no longer the next to be replaced"}
		switch {
		case retiring[m.item] && m.deleteMark == nil:
			markPath.Set(updated.Object, ourDeleteMark)
			w.Effect, w.Message = ReplacesMachines, "is the next to be replaced; it is outdated in "+named(m.outdatedIn)
		case retiring[m.item]:
		case m.markedByUs():
			markPath.Set(updated.Object, nil)
		default:
			when = changing
		}
		if inPlace && !retiring[m.item] {
			unmarked := updated.DeepCopy()
			if d.goal.addToNode(updated.Object); !object.EqualJSON(unmarked.Object, updated.Object) {
				w = Write{Reason: ReasonChanged, Effect: RunningMachines, Message: "gives its Node the pool's labels and taints"}
			}
		}
		if w.Fields = merge.Kubernetes.Paths(m.Object, updated.Object); len(w.Fields) > 0 {
			w.Action, w.Object = Update, &unstructured.Unstructured{Object: updated.Object}
			r.write(when, w)
		}
	}
}
