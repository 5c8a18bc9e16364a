// Package sizing decides how many machines each set of a pool has after a plan.
// It works on numbers alone, and knows nothing of objects or clouds.
package sizing

import (
	"math"

	"github.com/poolwright/poolwright/machineset"
)

// Size is a set's replicas and, if it is autoscaled, its bounds.
type Size struct {
	Replicas int32
	Bounds   *machineset.Autoscaling
}

// Span returns the bounds, which for a set that has none are its replicas.
func (s Size) Span() machineset.Autoscaling {
	if s.Bounds != nil {
		return *s.Bounds
	}
	return machineset.Autoscaling{Min: s.Replicas, Max: s.Replicas}
}

// Pool is what a pool wants, and the sets that it has or will have.
type Pool struct {
	// Bounds has Min and Max both at the pool's replicas, unless it is Autoscaled.
	Bounds     machineset.Autoscaling
	Autoscaled bool
	Scope      machineset.Scope
	// Sets has the built sets first, in the build's order.
	Sets []Set

	HoldGrowth, ShrinkAtOnce bool
}

// Set is one failure domain of a pool.
type Set struct {
	Zone string
	// Built says that the pool's build has the set, and Live that the cluster does.
	Built, Live bool
	// Leaving says that the pool excludes the set, or is deleted.
	Leaving bool
	// Frozen says that the plan may not change the set's size.
	Frozen bool

	Now Size
	// Ready is how many of its machines are known to be ready.
	Ready int32
	// Memory is what the last plan left in the set's record.
	Memory Memory
}

// Memory is what one plan tells the next about a set's size.
type Memory struct {
	// Incoming is how many of the set's machines take over from others, which wait for them.
	Incoming int32
	// Share is the set's part of the pool's bounds, while it waits and has others.
	Share *machineset.Autoscaling
	// Late says that the facts added the set to a running pool, so it only takes growth.
	Late bool
}

// Decision is what becomes of a set.
type Decision struct {
	// Target is the size to reach, and Next the one that this plan writes.
	Target, Next Size
	Memory       Memory
	// GrowthHeld says that the set would grow but for HoldGrowth. One that is not live is not created.
	GrowthHeld bool
	// Awaited is how many machines of other sets must be ready before this one shrinks further.
	Awaited int64
}

// Decide returns a decision for each of the pool's sets, in their order.
func Decide(pool Pool) []Decision {
	decisions := targets(pool)
	pace(pool, decisions)
	for i, d := range decisions {
		if share := d.Target.Bounds; share != nil && *share != d.Next.Span() {
			decisions[i].Memory.Share = share
		}
	}
	return decisions
}

// sum adds two counts of machines without wrapping round.
func sum(a, b int32) int32 { return int32(min(int64(a)+int64(b), math.MaxInt32)) }
