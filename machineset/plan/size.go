package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/report"
	"github.com/poolwright/poolwright/machineset/plan/internal/sizing"
)

type sizedDomain struct {
	specifiedDomain
	census
	replacement
	size sizing.Decision
}

type sizedPool struct {
	*livePool
	domains []sizedDomain
	notes   noteList
	// growthHold says why the pool may not grow, and is empty if it may.
	growthHold string
	// unplaced is how many of the machines that it wants no set can take.
	unplaced int32
	progress RolloutStatus
}

// resolveSizes is the fourth stage. It gives package sizing the numbers, and notes what that holds back.
func resolveSizes(pools []specifiedPool, objects *index, refusals map[*pool]error) []sizedPool {
	sized, replaced := make([]sizedPool, len(pools)), map[*pool]*sizedPool{}
	for i, p := range pools {
		if sized[i] = p.counted(objects, refusals[p.pool]); p.successor != nil {
			replaced[p.successor] = &sized[i]
		}
	}
	for i := range sized {
		if p := &sized[i]; p.successor == nil {
			p.decide(replaced[p.pool])
		}
	}
	return sized
}

// counted finds out what machines the pool has, and which of them it would replace.
func (p specifiedPool) counted(objects *index, refusal error) sizedPool {
	sized := sizedPool{livePool: p.livePool, notes: slices.Clone(p.notes)}
	if refusal != nil {
		sized.growthHold = "is held: " + refusal.Error()
	} else if p.options.HoldGrowth {
		sized.growthHold = "is held"
	}
	watched := slices.ContainsFunc(p.domains, func(d specifiedDomain) bool { return readSetReport(d.live).observed })
	for _, d := range p.domains {
		counted := sizedDomain{specifiedDomain: d, census: takeCensus(d.domain, objects, watched)}
		sized.findReplacements(&counted, objects)
		sized.domains = append(sized.domains, counted)
	}
	return sized
}

// decide sizes a pool, as one with the pool that it replaces, which may be nil.
func (p *sizedPool) decide(old *sizedPool) {
	numbers := sizing.Pool{
		Bounds: p.bounds, Autoscaled: p.autoscaled, Scope: p.result.Scope, Rollout: p.rolloutBudgets(), Unreported: true,
		HoldReplaced: p.options.HoldReplacements,
		// An adopting pool's growth is not written yet.
		HoldGrowth: p.growthHold != "", ShrinkAtOnce: p.options.ShrinkAtOnce && (old == nil || !p.adopting()),
	}
	var domains []*sizedDomain
	for _, part := range []*sizedPool{p, old} {
		for i := 0; part != nil && i < len(part.domains); i++ {
			d := &part.domains[i]
			set := d.numbers(part == old)
			if d.leaving && part.isOfOtherKind(d.live) {
				set.Now.Replicas, set.Machines = 0, sizing.Machines{} // a mirror that was left behind
			}
			domains, numbers.Sets = append(domains, d), append(numbers.Sets, set)
			numbers.Unreported = numbers.Unreported && !d.report.given && len(d.machines) == 0
		}
	}
	decisions, wanted := sizing.Decide(numbers)
	var awaited []string
	for i, d := range domains {
		d.size, wanted = decisions[i], wanted-decisions[i].Target.Replicas
		if d.size.Awaited > 0 {
			awaited = append(awaited, fmt.Sprintf("%d of %q", d.size.Awaited, d.id.Name))
		}
	}
	waitsFor := ""
	if len(awaited) > 0 {
		waitsFor = "waits for machines to be ready: " + report.Some(awaited, maxNamed, ", ")
	}
	if p.unplaced = max(wanted, 0); p.refused {
		p.unplaced = 0
	}
	for i := range p.domains {
		p.holdDeployment(&p.domains[i])
	}
	p.noteWaits(waitsFor)
	p.reportProgress(waitsFor, old)
	if old != nil {
		old.noteWaits(cmp.Or(waitsFor, fmt.Sprintf("waits for pool %q to have all its machines", p.key.name)))
		old.progress = p.progress
	}
}

// maxNamed is how many sets, machines or fields a message names.
const maxNamed = 3

func (d domain) restriction() string {
	if d.want == nil {
		return ""
	}
	return d.want.Restriction
}

func (d sizedDomain) numbers(replaced bool) sizing.Set {
	memory := sizing.Memory{
		Incoming: d.record.Incoming, Share: d.record.Share, Late: d.record.Late, Carry: d.record.Carry, Base: d.stored.Base, Surge: d.stored.Surge,
	}
	if d.record.Version == 0 && d.report.given {
		memory.Incoming = d.now.Replicas - d.counts.Ready // for all that we know
	}
	return sizing.Set{
		Zone: d.Zone, Built: d.want != nil, Live: d.live != nil, Leaving: d.leaving, Replaced: replaced,
		Frozen: d.hold >= holdSize, Restricted: d.restriction() != "", Now: d.now, Machines: d.counts, Memory: memory,
	}
}

// noteWaits tells why sets fall short of their targets, and of the machines that no set can take.
func (p *sizedPool) noteWaits(waitsFor string) {
	if p.unplaced > 0 {
		waitsFor = cmp.Or(waitsFor, "waits for a failure domain that can grow")
	}
	for i := range p.domains {
		d := &p.domains[i]
		from, to := d.size.Next.Replicas, d.size.Target.Replicas
		switch d.size.Wait {
		case sizing.ForGrowth:
			p.notes.add(Held, ReasonGrowthHeld, d.id, fmt.Sprintf("growth from %d to %d %s", from, max(to, from+1), p.growthHold))
			if d.hold = holdSize; d.live == nil && d.size.Target.Span().Min > 0 {
				d.hold = holdEverything
			}
		case sizing.ForStatus:
			p.notes.add(Held, ReasonAwaitingMachines, d.id, "growth waits for the machines that the set has let go to leave its counts")
		case sizing.ForReady:
			p.notes.add(Held, ReasonAwaitingMachines, d.id, fmt.Sprintf("shrinking from %d to %d %s", from, to, cmp.Or(waitsFor,
				"could remove a ready machine and keep one that is not; repair or delete the unready Machines")))
		case sizing.ForReplacements:
			p.notes.add(Held, ReasonReplacementsHeld, d.id, "another pool is to replace its machines, and replacements are held")
		case sizing.NoWait:
		}
		if restriction := d.restriction(); restriction != "" && d.hold != holdEverything {
			if p.unplaced > 0 {
				p.notes.add(Held, ReasonRestricted, d.id, fmt.Sprintf("the pool lacks %s, and this set cannot grow: %s", machines(int64(p.unplaced)), restriction))
			} else {
				p.notes.add(Kept, ReasonRestricted, d.id, "the set does not grow: "+restriction)
			}
			if d.live == nil {
				d.hold = holdEverything
			}
		}
	}
}
