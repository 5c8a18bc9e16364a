package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/internal/report"
)

func named(items []string) string { return report.Some(items, maxNamed, ", ") }

// tally returns how many of a domain's machines are as the pool wants them, and how many are not.
func (d sizedDomain) tally() (upToDate, outdated int32, known bool) {
	switch {
	case d.live == nil || d.leaving: // which is removed, not replaced
		return 0, 0, true
	case d.id.GroupKind != object.MachineDeployment:
		upToDate = d.count(func(m machine) bool { return !m.leaving && !m.outdated() })
		return upToDate, d.count(machine.outdated), d.seesMachines()
	case len(d.spec.changed) > 0 || d.startsRollout():
		return 0, d.report.replicas, true
	}
	upToDate, reported := upToDateReplicasPath.Count(d.live.Object)
	known = reported && !d.report.stale || d.report.replicas == 0 && d.now.Replicas == 0
	return upToDate, max(d.report.replicas-upToDate, 0), known
}

// deploymentFailure returns what keeps a MachineDeployment's new machines from working, or nil.
func (d sizedDomain) deploymentFailure() *Failure {
	for _, m := range d.machines {
		if m.failure != nil && !m.leaving && m.condition("UpToDate")["status"] != "False" {
			return m.failure
		}
	}
	return d.live.reportedFailure()
}

// reportProgress says how far the pool's machines are from its spec, and notes a rollout of ours that is not over.
func (p *sizedPool) reportProgress(waitsFor string, old *sizedPool) {
	var behind, unseen []sizedDomain
	var outdated int32
	for _, d := range p.domains {
		switch _, count, known := d.tally(); {
		case !known:
			unseen = append(unseen, d)
		case count > 0:
			behind, outdated = append(behind, d), sum(outdated, count)
		}
	}
	ours, outcome, first := p.rolloutBudgets() != nil, Held, slices.Concat(unseen, behind)
	switch {
	case len(first) == 0:
		p.progress = p.progressOfMove(waitsFor, old)
		return
	case len(unseen) > 0 && (ours || len(behind) == 0):
		p.progress = RolloutStatus{ReasonMachinesUnknown, fmt.Sprintf("the Machines of %s are not all listed; list plan.MachineKinds too", unseen[0].id)}
		if unseen[0].id.GroupKind == object.MachineDeployment {
			p.progress.Message = fmt.Sprintf("%s has yet to report on its machines", unseen[0].id)
		}
	default:
		reason, cause := p.obstacle(behind, waitsFor)
		p.progress = RolloutStatus{reason, fmt.Sprintf("%s outdated%s; %s", machines(int64(outdated)), outdatedIn(behind), cause)}
		if slices.ContainsFunc(behind, func(d sizedDomain) bool { return d.futile != nil }) {
			outcome = Refused
		}
	}
	if ours {
		p.notes.add(outcome, p.progress.Reason, first[0].id, p.progress.Message)
	}
}

// progressOfMove is for a pool whose only outdated machines, if any, are in sets that leave. Old may be nil.
func (p *sizedPool) progressOfMove(waitsFor string, old *sizedPool) RolloutStatus {
	var count int32
	for _, d := range slices.Concat(p.domains, cmp.Or(old, &sizedPool{}).domains) {
		if d.superseded {
			count = sum(count, d.now.Replicas)
		}
	}
	if count == 0 {
		return RolloutStatus{ReasonUpToDate, "no machine is outdated"}
	}
	message := fmt.Sprintf("%s outdated, in sets that leave; ", machines(int64(count)))
	switch failures := failuresOf(p.domains); {
	case len(failures) > 0:
		return RolloutStatus{ReasonRolloutStuck, message + "new machines fail: " + failures[0].describe()}
	case p.growthHold != "" || old != nil && p.options.HoldReplacements:
		return RolloutStatus{ReasonReplacementsHeld, message + "growth or replacements are held"}
	}
	return RolloutStatus{ReasonRollingOut, message + "the move " + cmp.Or(waitsFor, "goes on")}
}

func outdatedIn(behind []sizedDomain) string {
	fields := map[string]bool{}
	for _, d := range behind {
		for _, m := range d.machines {
			for _, field := range m.outdatedIn {
				fields[field] = true
			}
		}
	}
	if len(fields) == 0 {
		return ""
	}
	return " in " + named(slices.Sorted(maps.Keys(fields)))
}

// obstacle says what stands between outdated machines and their replacement.
func (p *sizedPool) obstacle(behind []sizedDomain, waitsFor string) (Reason, string) {
	deployments := p.setKind.GroupKind == object.MachineDeployment
	if !deployments && p.rollout == nil {
		return ReasonOutdated, "a MachineSet does not replace its machines; ask for a rollout"
	}
	for _, d := range p.domains {
		var failure *Failure
		switch {
		case d.futile != nil:
			return ReasonRolloutStuck, fmt.Sprintf("%s was made by this rollout and is outdated too, in %s; make the pool agree with "+
				"whatever changes new Machines, or delete that one to try again", d.futile, named(d.futile.outdatedIn))
		case d.rolls:
			failure = d.newFailure()
		case deployments && d.live != nil && !d.leaving && !d.startsRollout():
			failure = d.deploymentFailure()
		}
		if failure != nil {
			return ReasonRolloutStuck, "new machines fail: " + failure.describe()
		}
	}
	all := func(matches func(sizedDomain) bool) bool {
		return !slices.ContainsFunc(behind, func(d sizedDomain) bool { return !matches(d) })
	}
	switch {
	case deployments && all(func(d sizedDomain) bool { return !d.startsRollout() && !rollsByItself(d.live.Object) }):
		return ReasonOutdated, "with the strategy OnDelete, a machine is replaced when it is deleted"
	case deployments && all(func(d sizedDomain) bool { return d.held || pausedPath.Get(d.live.Object) == true }):
		return ReasonReplacementsHeld, "the change is held, or the MachineDeployment is paused"
	case deployments:
		return ReasonRollingOut, "the MachineDeployments replace them"
	case p.options.HoldReplacements:
		return ReasonReplacementsHeld, "replacements are held"
	case p.growthHold != "":
		return ReasonReplacementsHeld, "growth " + p.growthHold
	case all(func(d sizedDomain) bool { return d.counts.Outdated+d.counts.Retiring == 0 }):
		return ReasonReplacementsHeld, fmt.Sprintf("%s cannot make new ones, or its Machines may not be written", behind[0].id)
	}
	var draining int32
	for _, d := range p.domains {
		draining = sum(draining, d.counts.Draining)
		if sick := d.count(machine.staysUp) - d.report.ready; sick > 0 && d.report.given && !d.report.stale && !d.id.IsClusterAPI() {
			return ReasonRollingOut, fmt.Sprintf("the rollout waits for %s of %s to be ready; if that lasts, repair or delete those Machines",
				counted(int64(sick), "Node"), d.id)
		}
	}
	if draining > 0 {
		waitsFor = strings.TrimSuffix(fmt.Sprintf("waits for %s to drain, and %s", machines(int64(draining)), waitsFor), ", and ")
	}
	return ReasonRollingOut, "the rollout " + cmp.Or(waitsFor, "goes on as new machines become ready")
}
