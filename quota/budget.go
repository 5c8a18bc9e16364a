package quota

import (
	"cmp"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// ReasonMaximumOverLimit goes with Short: an autoscaled pool fits now, but would not at its maximum.
const ReasonMaximumOverLimit Reason = "MaximumOverLimit"

// A Budget lets a plan add only the machines that fit. Give [Budget.Admit] to the plan's
// option of that name, and afterwards ask for each pool's [Budget.Condition]. It keeps
// nothing between calls. The zero value knows no limit, and admits everything.
type Budget struct {
	// Limits must be fresh: what they have in use is all that is known of earlier plans.
	Limits []Limit
	// InstanceTypes gives the machines' sizes, as in [Options].
	InstanceTypes []machineset.InstanceType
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
// nothing. Only the quotas that the last set's pool draws on count.
func (b Budget) Admit(growth []machineset.Object) error {
	if report := b.checkGrowth(growth); report.Outcome() == Short {
		return errors.New(report.Condition().Message)
	}
	return nil
}

// growingPool returns the pool that a plan asks about, whose sets come last.
func growingPool(growth []machineset.Object) (poolKey, bool) {
	for _, obj := range slices.Backward(growth) {
		if id, err := object.Identify(obj); err == nil && id.IsSet() {
			return poolOf(obj), true
		}
	}
	return poolKey{}, false
}

// checkGrowth counts every pool's growth, and keeps the rows that the last pool draws on.
func (b Budget) checkGrowth(growth []machineset.Object) Report {
	pool, grows := growingPool(growth)
	if !grows {
		return Report{}
	}
	sets, templates := setsAndTemplates(growth)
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

// Condition tells how a pool's growth fared, as [Report.Condition] does. It takes
// the objects that the plan was made from, and the plan's field Asked.
//
// An autoscaler adds machines without a plan, so for an autoscaled pool it also
// checks the way from the live sets to the maximum. If only that is short, nothing is
// held, and the condition is false with [ReasonMaximumOverLimit].
func (b Budget) Condition(want machineset.Result, live []*unstructured.Unstructured, asked [][]machineset.Object) metav1.Condition {
	if len(want.Sets) == 0 || object.IsNil(want.Sets[0].Object) {
		return notChecked(errors.New("there is no built pool")).Condition()
	}
	pool := poolOf(want.Sets[0].Object)
	var report Report
	for _, growth := range asked {
		if last, grows := growingPool(growth); grows && last == pool {
			report = b.checkGrowth(growth)
		}
	}
	if want.Pool.Autoscaling != nil {
		report.Rows = slices.Concat(report.Rows, b.checkMaximum(want, live, pool))
	}
	return report.Condition()
}

// checkMaximum returns the rows that keep a pool from its maximum, or that might.
func (b Budget) checkMaximum(want machineset.Result, live []*unstructured.Unstructured, pool poolKey) []Row {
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
	for i, built := range wanted {
		// The autoscaler adds machines of the live spec, which may keep a larger type or disk than the pool's defaults.
		name := liveName(want, built.Name, sets)
		if j := slices.IndexFunc(running, func(m MachineInfo) bool { return m.Name == name }); j >= 0 {
			wanted[i] = running[j]
			wanted[i].Replicas, wanted[i].MaxReplicas = built.Replicas, built.MaxReplicas
		}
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

// liveName returns the name of the live set that is in a built set's failure domain, or "".
func liveName(want machineset.Result, built string, live []machineset.Object) string {
	for _, set := range want.Sets {
		if set.Object.GetName() != built {
			continue
		}
		for _, obj := range live {
			key, marked := obj.GetAnnotations()[machineset.FailureDomainAnnotation]
			if controller := metav1.GetControllerOf(obj); marked && key == set.FailureDomain.Key && (controller == nil || controller.Kind != "MachineDeployment") {
				return obj.GetName()
			}
		}
	}
	return ""
}
