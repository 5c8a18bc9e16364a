package plan

import (
	"errors"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/machineset"
)

// The ways in which Diff's arguments can be wrong. Test for them with errors.Is.
var (
	// ErrInvalidPool is about a build result or a PoolID: one that is empty, as a
	// failed build's is, or that names a pool twice. It is also about [Options.Pools].
	ErrInvalidPool = errors.New("invalid pool")
	// ErrInvalidObject is about a live object that is nil or a list, lacks a proper kind or a name, or is given twice.
	ErrInvalidObject = errors.New("invalid live object")
)

// Diff returns the writes that bring the live objects into line with the wanted pools.
//
// Live holds every object of the [Kinds], in any order, and may hold those of the
// [MachineKinds] and [HealthCheckKinds]. Other kinds are ignored.
// Typed objects will do, but unstructured ones keep the fields that your Go types
// do not know. A problem with one pool's objects is a [Note], and does not stop the others.
//
// The arguments are not changed, and the plan shares no memory with them.
func Diff[T runtime.Object](want []machineset.Result, live []T, options Options) (Plan, error) {
	pools, listed, err := read(want, live, options)
	if err != nil {
		return Plan{}, err
	}
	matched, objects := match(pools, listed)
	specified := resolveSpecs(matched, objects)
	rendered := render(resolveSizes(specified, objects, nil), objects)
	asked, refused := askForGrowth(rendered, options.Admit)
	if len(refused) > 0 {
		rendered = render(resolveSizes(specified, objects, refused), objects)
	}
	plan := order(rendered)
	plan.Asked = asked
	if objects.err != nil {
		return Plan{}, objects.err
	}
	return plan, nil
}
