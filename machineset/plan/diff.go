package plan

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/machineset"
)

// The ways in which Diff's arguments can be wrong. Test for them with errors.Is.
var (
	// ErrInvalidPool is about a build result or a PoolID: one that is empty, as a
	// failed build's is, or that names a pool twice.
	ErrInvalidPool = errors.New("invalid pool")
	// ErrInvalidObject is about a live object that is nil or a list, lacks a proper kind or a name, or is given twice.
	ErrInvalidObject = errors.New("invalid live object")
)

// Diff returns the writes that bring the live objects into line with the wanted pools.
//
// Live holds every object of the [Kinds], in any order; other kinds are ignored.
// Typed objects will do, but unstructured ones keep the fields that your Go types
// do not know. A problem with one pool's objects is a [Note], and does not stop the others.
//
// The arguments are not changed, and the plan shares no memory with them.
func Diff[T runtime.Object](want []machineset.Result, live []T, options Options) (Plan, error) {
	options.Owner = cmp.Or(options.Owner, DefaultOwner)
	p := &planner{options: options, index: newIndex(options.Owner), reserved: map[objectID]bool{}, inGrowth: map[objectID]bool{}}
	pools, err := p.readPools(want)
	if err != nil {
		return Plan{}, err
	}
	for i, obj := range live {
		if err := p.index.add(i, obj); err != nil {
			return Plan{}, err
		}
	}
	// Each step sees all pools through the one before, since they share names and templates.
	for _, step := range []func(*pool){(*pool).match, (*pool).claimNames, (*pool).pickFreeNames, (*pool).reconcile, (*pool).sweepTemplates} {
		for _, pool := range pools {
			if !pool.refused {
				step(pool)
			}
		}
	}
	return p.finish(pools), nil
}

// A planner holds what the pools of one plan share.
type planner struct {
	options  Options
	index    *index
	reserved map[objectID]bool // the names of the sets to create
	inGrowth map[objectID]bool // the templates in plan.Growth
	writes   [phaseCount][]Write
	plan     Plan
}

// A phase orders writes, so that a plan that stops early has done no harm.
type phase int

const (
	preparing phase = iota // templates and marks
	growing
	changing
	shrinking
	sweeping // templates that the phases before have left unused
	phaseCount
)

func (p *planner) finish(pools []*pool) Plan {
	plan := p.plan
	plan.Writes = slices.Concat(p.writes[:]...)
	for _, write := range plan.Writes {
		plan.Added, plan.Removed = sum(plan.Added, max(write.Machines, 0)), sum(plan.Removed, max(-write.Machines, 0))
	}
	for _, pool := range pools {
		plan.Notes = append(plan.Notes, pool.notes...)
		plan.Pools = append(plan.Pools, pool.status())
	}
	return plan
}

// sum adds two counts of machines without wrapping round.
func sum(a, b int32) int32 { return int32(min(int64(a)+int64(b), math.MaxInt32)) }
