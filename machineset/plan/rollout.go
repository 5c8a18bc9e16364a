package plan

import (
	"slices"

	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset/plan/internal/sizing"
)

// A replacement is what a domain's running machines lack, and what is to be done about it.
type replacement struct {
	// goal is nil unless a MachineSet's Machines are listed.
	goal   *goal
	stored rolloutState
	// rolls says that this plan may replace the set's outdated machines.
	rolls bool
	// blind says that a rollout has begun, and its Machines are not listed now.
	blind bool
	// futile is a machine that a rollout made, and that is outdated all the same.
	futile *machine
	// superseded says that the set leaves for one with other machines.
	superseded bool

	// The rest is for a MachineDeployment, which replaces its machines itself.

	// rolloutFields are the changed fields that make it do so, and held says that they wait.
	rolloutFields []string
	held          bool
}

func (r replacement) startsRollout() bool { return len(r.rolloutFields) > 0 }

// findReplacements compares a domain's machines with those that its set will make.
func (p *sizedPool) findReplacements(d *sizedDomain, objects *index) {
	switch d.stored = readRolloutState(d.live); {
	case d.live == nil:
	case d.leaving:
		d.superseded = p.successor != nil || p.changesTypeOf(d.domain)
		d.counts.Superseded = d.superseded && !p.deleted() && len(d.machines) > 0
	case d.id.GroupKind == object.MachineDeployment:
		d.rolloutFields = p.rolloutFieldsOf(d.specifiedDomain)
	case len(d.machines) > 0 || d.listed && d.stored != (rolloutState{}):
		d.goal = p.goalOf(d.specifiedDomain)
		for i, m := range d.machines {
			d.machines[i].difference = d.goal.compare(m, objects)
		}
		d.rolls = p.rollout != nil && d.want != nil && d.hold == holdNone && d.restriction() == "" && !isControlPlane(d.goal.machine)
		d.countOutdated(objects)
	}
	if d.blind = p.rollout != nil && !d.leaving && !d.seesMachines() && d.stored != (rolloutState{}); d.blind {
		d.counts.Outdated = d.now.Replicas // for all that we know, so the surge stays
	}
}

// changesTypeOf says that the pool builds another instance type than a live set has, and means it.
func (p *sizedPool) changesTypeOf(d domain) bool {
	if p.deleted() {
		return false
	}
	meaning, built := specOf(p.sets[0].set, p.sets[0].template)
	_, live := specOf(d.live, d.template)
	return live != nil && meaning.TypeOf(live) != meaning.TypeOf(built) && !slices.ContainsFunc(p.sets[0].Defaulted, meaning.InstanceType.Has)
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
	begun := d.stored.Goal != "" && d.stored.Goal == d.goal.digest()
	counts, steerable := &d.counts, !d.markedByOthers()
	// Growth would call off a removal that the surge has been counted on.
	counts.Lingering = counts.Lingering || d.count(func(m machine) bool { return !m.terminating() }) > d.now.Replicas
	for i, m := range d.machines {
		switch {
		case !m.outdated():
		case m.leaving:
			counts.Retiring++
		case !m.isWritable(objects):
		case begun && m.created() > d.stored.Since:
			d.futile = &d.machines[i]
		case counts.Outdated < d.now.Replicas:
			d.machines[i].replaceable = true
			switch counts.Outdated++; {
			case m.inDoubt && d.nodesAreReady:
				counts.Ready++ // or two of them would each wait for the other's successor
			case m.ailing && steerable:
				counts.OutdatedAiling++
			case !m.up && steerable && counts.OutdatedUnready < d.unready:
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

// retiring returns the outdated machines that leave with this plan: the unready
// ones, then those that are marked already, then the oldest.
func (d sizedDomain) retiring() map[*item]bool {
	rank := func(m machine) int {
		switch {
		case m.ailing:
			return 1
		case !m.up:
			return 0
		case m.deleteMark != nil:
			return 2
		}
		return 3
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
			w.Action, w.Object = Update, updated
			r.write(when, w)
		}
	}
}
