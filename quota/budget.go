package quota

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// ReasonMaximumOverLimit goes with Short: an autoscaled pool fits now, but would not at its maximum.
const ReasonMaximumOverLimit Reason = "MaximumOverLimit"

// A Budget lets a plan add only the machines that fit. Make one for each plan, give
// [Budget.Admit] to the plan's option of that name, and afterwards ask for each
// pool's [Budget.Condition]. The zero value knows no limit, and admits everything.
type Budget struct {
	Limits []Limit
	// InstanceTypes gives the machines' sizes, as in [Options].
	InstanceTypes []machineset.InstanceType

	mu     sync.Mutex
	growth map[poolKey]Report
}

type poolKey struct{ namespace, cluster, name string }

func poolOf(obj machineset.Object) poolKey {
	cluster := cmp.Or(object.Label(obj, names.ClusterLabel), object.Label(obj, names.ClusterAPIClusterLabel))
	return poolKey{obj.GetNamespace(), cluster, object.Label(obj, machineset.PoolLabel)}
}

func setsAndTemplates[T machineset.Object](objects []T) (sets, templates []machineset.Object) {
	for _, obj := range objects {
		switch id, err := object.Identify(obj); {
		case err != nil:
		case id.IsSet():
			sets = append(sets, obj)
		case id.IsTemplate():
			templates = append(templates, obj)
		}
	}
	return sets, templates
}

// Admit returns an error that says what to raise if the growth is [Short]. Growth
// that cannot be checked is admitted, so that a limit which cannot be read stops
// nothing. The verdict is kept for the pool of the last set.
func (b *Budget) Admit(growth []machineset.Object) error {
	sets, templates := setsAndTemplates(growth)
	if b == nil || len(sets) == 0 {
		return nil
	}
	pool := poolOf(sets[len(sets)-1])
	report := b.checkGrowth(sets, templates, pool)

	b.mu.Lock()
	defer b.mu.Unlock()
	if b.growth == nil {
		b.growth = map[poolKey]Report{}
	}
	b.growth[pool] = report
	if report.Outcome() == Short {
		return errors.New(report.Condition().Message)
	}
	return nil
}

// checkGrowth counts every pool's growth, and keeps the rows that this pool draws on.
func (b *Budget) checkGrowth(sets, templates []machineset.Object, pool poolKey) Report {
	own, earlier := slices.Clone(templates), slices.Clone(templates)
	for _, set := range sets {
		if poolOf(set) == pool {
			own = append(own, set)
		} else {
			earlier = append(earlier, set)
		}
	}
	added, err := Machines(own)
	if err != nil {
		return notChecked(err)
	}
	admitted, _ := Machines(earlier) // a pool that cannot be read has been told so
	options := Options{InstanceTypes: b.InstanceTypes}
	alone, together := Check(added, b.Limits, options), Check(append(admitted, added...), b.Limits, options)
	together.Rows = slices.DeleteFunc(together.Rows, func(row Row) bool {
		return !slices.ContainsFunc(alone.Rows, func(own Row) bool { return own.Quota == row.Quota && own.Scope == row.Scope })
	})
	return together
}

func notChecked(err error) Report {
	return Report{Rows: []Row{{Outcome: Unknown, Reason: ReasonNotChecked, Message: err.Error()}}}
}

// Condition tells how a pool's growth fared, as [Report.Condition] does. An
// autoscaler adds machines without a plan, so for an autoscaled pool it also checks
// the way from the live sets to the maximum. If only that is short, nothing is
// held, and the condition is false with [ReasonMaximumOverLimit].
func (b *Budget) Condition(want machineset.Result, live []*unstructured.Unstructured) metav1.Condition {
	if b == nil || len(want.Sets) == 0 || object.IsNil(want.Sets[0].Object) {
		return notChecked(errors.New("there is no budget, or no built pool")).Condition()
	}
	pool := poolOf(want.Sets[0].Object)
	b.mu.Lock()
	report := b.growth[pool]
	b.mu.Unlock()
	if want.Pool.Autoscaling != nil {
		report.Rows = slices.Concat(report.Rows, b.checkMaximum(want, live, pool))
	}
	return report.Condition()
}

// checkMaximum returns the rows that keep a pool from its maximum, or that might.
func (b *Budget) checkMaximum(want machineset.Result, live []*unstructured.Unstructured, pool poolKey) []Row {
	wanted, err := Machines(want.Objects())
	if err != nil {
		return notChecked(err).Rows
	}
	sets, templates := setsAndTemplates(live)
	sets = slices.DeleteFunc(sets, func(set machineset.Object) bool { return poolOf(set) != pool })
	running, err := Machines(append(sets, templates...))
	if err != nil {
		return notChecked(err).Rows
	}
	for i := range wanted {
		wanted[i].Surge = 0 // a plan asks for that when it rolls
	}
	var rows []Row
	for _, row := range Check(wanted, b.Limits, Options{InstanceTypes: b.InstanceTypes, Running: running, Peak: true}).Rows {
		switch row.Outcome {
		case Short:
			row.Reason = ReasonMaximumOverLimit
			row.Message = "the pool cannot reach its maximum: " + row.Message
			rows = append(rows, row)
		case Unknown:
			rows = append(rows, row)
		}
	}
	return rows
}
