package sizing

import (
	"slices"

	"github.com/poolwright/poolwright/machineset"
)

// A pacer takes a pool's sets towards their targets. Its copy of the sets follows
// the steps that it has decided on.
type pacer struct {
	Pool
	before    []Set
	decisions []Decision
	wanted    int32
	// floor is how many ready machines must stay before a ready one may go, and ready how many do.
	floor, ready int64
	rollout      rollout
}

// pace decides how far this plan takes each set. Growth goes ahead, and so does the
// removal of unready machines. A ready one goes only if enough others stay.
func pace(pool Pool, decisions []Decision, wanted int32) {
	p := pacer{Pool: pool, before: pool.Sets, decisions: decisions, wanted: wanted, rollout: newRollout(pool, wanted)}
	p.Sets, p.floor = slices.Clone(pool.Sets), int64(wanted)-p.rollout.unavailable
	p.countIncoming()
	p.countReady()
	if p.ShrinkAtOnce {
		p.shrinkAtOnce()
	}
	for i := range p.Sets {
		p.shrink(i)
	}
	// What the budgets have left may take a set below its target.
	if !p.rollout.failed {
		for i := range p.Sets {
			p.retire(i, 0)
		}
	}
	p.grow()
	p.conclude()
}

func (p *pacer) replicas(i int) int32 { return p.Sets[i].Now.Replicas }
func (p *pacer) target(i int) int32   { return p.decisions[i].Target.Replicas }

// countIncoming finds the machines that are on their way, or will be once this plan is written.
func (p *pacer) countIncoming() {
	for i, set := range p.Sets {
		incoming := &p.decisions[i].Memory.Incoming
		if staying := min(p.replicas(i), p.target(i)); set.Machines.Ready < staying {
			*incoming = min(set.Memory.Incoming, staying)
		}
	}
}

func (p *pacer) countReady() {
	moving := false
	for i, set := range p.Sets {
		moving = moving || p.decisions[i].Memory.Incoming > 0 || !set.Frozen && p.replicas(i) < p.target(i)
	}
	for i, set := range p.Sets {
		machines := &p.Sets[i].Machines
		switch {
		case p.Unreported:
			machines.Unready = min(set.Memory.Incoming, set.Now.Replicas)
			machines.Ready = set.Now.Replicas - machines.Unready
		case machines.Order == UntoldOrder && !moving && !set.Leaving:
			// Waiting would settle nothing, and would keep for ever the machines of a scale-up that failed.
			machines.Order = UnreadyFirst
		}
		if p.Autoscaled && set.Frozen && !set.Leaving {
			machines.Ready = min(machines.Ready, p.target(i)) // the rest are not among what the pool wants either
		}
		p.ready += int64(machines.Ready)
	}
}

// needed returns how many ready machines a set must keep for the floor.
func (p *pacer) needed(i int) int64 { return p.floor - (p.ready - int64(p.Sets[i].Machines.Ready)) }

// remove lowers a set's replicas, and lets its controller choose the machines.
func (p *pacer) remove(i int, count int32) {
	if set := &p.Sets[i]; count > 0 {
		p.ready -= int64(set.Machines.Ready)
		set.Machines.lose(set.Now.Replicas, count)
		set.Now.Replicas -= count
		p.ready += int64(set.Machines.Ready)
	}
}

func (p Pool) mayShrink(set Set) bool { return !set.Frozen && (!set.Replaced || !p.HoldReplaced) }

// shrink takes a set down to its target, as far as the floor lets it.
func (p *pacer) shrink(i int) {
	keep := sum(p.target(i), p.keptSurge(i))
	p.retire(i, keep)
	if set := p.Sets[i]; p.mayShrink(set) && !p.chooses(i) {
		p.remove(i, set.Now.Replicas-max(set.Machines.fewest(set.Now.Replicas, p.needed(i)), keep))
	}
}

// shrinkAtOnce takes every machine for ready, but not those that are never asked for.
func (p *pacer) shrinkAtOnce() {
	spare := -int64(p.wanted)
	for i, set := range p.Sets {
		if spare += int64(set.base()); set.base() < p.target(i) && !set.Frozen && p.growthWait(i) == NoWait {
			spare += int64(p.target(i) - set.base())
		}
	}
	for i, set := range p.Sets {
		if count := min(spare, int64(min(set.base(), set.Now.Replicas)-p.target(i))); count > 0 && p.mayShrink(set) {
			p.remove(i, int32(count))
			p.Sets[i].Machines.Outdated, p.Sets[i].Machines.OutdatedUnready = 0, 0 // which ones stay is not known
			spare -= count
		}
	}
}

func (p *pacer) growthWait(i int) Wait {
	switch {
	case p.HoldGrowth:
		return ForGrowth
	case p.before[i].Machines.Lingering:
		return ForStatus
	}
	return NoWait
}

// add raises a set's replicas, unless something holds that, and returns by how many.
func (p *pacer) add(i int, count int32) int32 {
	// One write cannot both remove machines and add them.
	if count <= 0 || p.Sets[i].Frozen || p.replicas(i) < p.before[i].Now.Replicas {
		return 0
	}
	if p.decisions[i].Wait = p.growthWait(i); p.decisions[i].Wait != NoWait {
		return 0
	}
	p.Sets[i].Now.Replicas += count
	p.decisions[i].Memory.Incoming += count
	return count
}

func (p *pacer) grow() {
	if p.rollout.underWay {
		p.growWithinSurge()
		return
	}
	for i := range p.Sets {
		p.add(i, p.target(i)-p.replicas(i))
	}
}

// conclude gives each set its next size, and what the next plan must know.
func (p *pacer) conclude() {
	moving, carrying := false, false
	for i, set := range p.before {
		d, next := &p.decisions[i], p.replicas(i)
		d.Awaited = max(d.Target.Replicas-set.Machines.Ready, 0)
		base := min(max(next, d.Target.Replicas), max(set.base(), d.Target.Replicas))
		if set.Frozen {
			d.Memory.Base, d.Memory.Surge = set.Memory.Base, set.Memory.Surge
		} else if next != base && (p.rollout.underWay || set.Memory.Surge != 0) {
			d.Memory.Base, d.Memory.Surge = base, next-base
		}
		if !set.Frozen && (base > d.Target.Replicas || next > base && !p.rollout.underWay) {
			if d.Wait = ForReady; !p.mayShrink(set) {
				d.Wait = ForReplacements
			}
		}
		moving = moving || base > d.Target.Replicas && (!set.Frozen || set.Leaving)
		// Until some set has grown, no machine is counted twice.
		carrying = carrying || !set.Frozen && (set.Memory.Carry > 0 || min(next, d.Target.Replicas) > set.base() || d.Memory.Base > set.base())
		if d.Memory.Incoming = min(d.Memory.Incoming, next, d.Target.Replicas); !p.Unreported && p.Sets[i].Machines.Ready >= min(next, d.Target.Replicas) {
			d.Memory.Incoming = 0
		}
		d.Next = Size{next, p.nextBounds(i)}
		if share := d.Target.Bounds; share != nil && *share != d.Next.Span() {
			d.Memory.Share = share
		}
	}
	for i := range p.decisions {
		memory := &p.decisions[i].Memory
		if !moving {
			memory.Incoming = 0 // nothing waits for them
		}
		if p.Autoscaled && moving && carrying {
			memory.Carry = p.wanted
		}
	}
}

// nextBounds allow the set's next replicas, or the autoscaler would undo the step.
func (p *pacer) nextBounds(i int) *machineset.Autoscaling {
	set, d, next := p.before[i], p.decisions[i], p.replicas(i)
	switch {
	case !p.Autoscaled:
		return nil
	case set.Frozen, next < d.Target.Span().Min && d.Memory.Surge == 0 && (d.Wait == ForGrowth || d.Wait == ForStatus):
		return set.Now.Bounds
	case !set.Leaving:
		return &machineset.Autoscaling{Min: min(d.Target.Bounds.Min, next), Max: max(d.Target.Bounds.Max, next)}
	case set.Now.Bounds != nil && next > 0:
		return &machineset.Autoscaling{Min: min(set.Now.Bounds.Min, next), Max: next}
	}
	return nil
}
