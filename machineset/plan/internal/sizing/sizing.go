// Package sizing decides how many machines each set of a pool has after a plan.
// It works on numbers alone, and knows nothing of objects or clouds.
//
// First each set gets a target: its share of what the pool wants. Then each takes
// the largest step towards it that keeps the ready floor and a rollout's budgets.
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
	// HoldReplaced keeps the Replaced sets as they are.
	HoldReplaced bool
	// Unreported says that no set tells of its machines, so only Memory does.
	Unreported bool
	// Rollout is nil unless outdated machines are to be replaced.
	Rollout *Rollout
}

// Set is one failure domain of a pool.
type Set struct {
	Zone string
	// Built says that the pool's build has the set, and Live that the cluster does.
	Built, Live bool
	// Leaving says that the pool excludes the set, or is deleted.
	Leaving bool
	// Replaced says that the set is of the pool that this one replaces. It is also Leaving.
	Replaced bool
	// Frozen says that the plan may not change the set's size, and Restricted that it may not grow.
	Frozen, Restricted bool

	Now      Size
	Machines Machines
	// Memory is what the last plan left in the set's record.
	Memory Memory
}

func (s Set) canGrow() bool { return s.Built && !s.Restricted && !s.Frozen }

// Memory is what one plan tells the next about a set's size.
type Memory struct {
	// Incoming is how many of the set's machines take over from others, which wait for them.
	Incoming int32
	// Share is the set's part of the pool's bounds, while it has others.
	Share *machineset.Autoscaling
	// Late says that the facts added the set to a running pool, so it only takes growth.
	Late bool
	// Carry is what an autoscaled pool ran when its machines began to move. Its
	// replicas then count both those that leave and those that replace them.
	Carry int32
	// Surge is how far a rollout has taken the set above or below its own size, which is Base.
	Base, Surge int32
}

// Decision is what becomes of a set.
type Decision struct {
	// Target is the size to reach, and Next the one that this plan writes.
	Target, Next Size
	Memory       Memory
	// Wait says why the set does not take the step that it should.
	Wait Wait
	// Awaited is how many of its own machines are not yet known to be ready.
	Awaited int32
	// Retired is how many outdated machines are to be the ones that leave.
	Retired int32
	// Surges says that the set grows past its target, and Paced that it grows into room which this plan's shrinking frees.
	Paced, Surges bool
}

// Wait is what keeps a set from its target.
type Wait int

// The waits.
const (
	NoWait Wait = iota
	// ForReady keeps machines that the floor needs.
	ForReady
	// ForGrowth is growth that the caller holds.
	ForGrowth
	// ForStatus is growth of a set that still counts machines which it has let go.
	ForStatus
	// ForReplacements keeps a replaced set because the caller holds replacements.
	ForReplacements
)

// Decide returns a decision for each of the pool's sets, in their order, and how many machines the pool wants.
func Decide(pool Pool) (decisions []Decision, wanted int32) {
	decisions, wanted = targets(pool)
	pace(pool, decisions, wanted)
	return decisions, wanted
}

// sum adds two counts of machines without wrapping round.
func sum(a, b int32) int32 { return int32(min(int64(a)+int64(b), math.MaxInt32)) }
