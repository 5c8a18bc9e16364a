package plan

import (
	"slices"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
)

const healthCheckKind = "MachineHealthCheck"

func isHealthCheck(id object.ID) bool {
	return id.Kind == healthCheckKind && (id.Group == object.MachineAPIGroup || id.Group == object.ClusterAPIGroup)
}

var (
	setNameKeyPath = jsonpath.Parse("spec.selector.matchExpressions[0].key")
	setNamesPath   = jsonpath.Parse("spec.selector.matchExpressions[0].values")
)

// remains says that the domain has a set once this plan is written.
func (d sizedDomain) remains() bool {
	if d.live == nil {
		return d.hold != holdEverything
	}
	return !d.departs() && !d.live.terminating()
}

// renderHealthCheck keeps the pool's one MachineHealthCheck on the sets that it really has.
func (r *renderer) renderHealthCheck() {
	// A pool that is on its way out is looked after to the end.
	if r.refused || r.deleted() && slices.ContainsFunc(r.domains, sizedDomain.remains) {
		return
	}
	want := r.wantedHealthCheck()
	var live *item
	for _, check := range r.healthChecks {
		switch {
		case check.terminating():
			r.notes.add(Held, ReasonTerminating, check.id, "the health check is being deleted")
		case r.healthCheck != nil && check.id == r.healthCheck.id:
			live = check
		default:
			r.delete(sweeping, check, ReasonUnused, "the pool has no such health check", 0)
		}
	}
	switch {
	case want == nil:
	case live != nil:
		r.update(sweeping, live, r.owned("", want))
	case r.objects.get(want.id) == nil:
		r.create(sweeping, "", want, "watches the pool's machines")
	case !slices.Contains(r.healthChecks, r.objects.get(want.id)):
		r.notes.add(Refused, ReasonNameTaken, want.id, "it is not ours, and has the name that the pool's health check needs; delete it")
	}
}

// wantedHealthCheck returns nil if the pool has no health check, or no set for one to select.
func (r *renderer) wantedHealthCheck() *item {
	if r.healthCheck == nil {
		return nil
	}
	label := machineLabelsPath.Child(setNameKeyPath.Text(r.healthCheck.Object))
	var names []string
	for _, d := range r.domains {
		if !d.remains() {
			continue
		}
		var set map[string]any
		if d.live == nil {
			set = d.want.set.Object
		} else {
			set = d.live.Object
		}
		// An adopted set's Machines may have another name in their label. Cluster API adds the label itself.
		if name := label.Text(set); name != "" {
			names = append(names, name)
		} else {
			names = append(names, d.id.Name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	slices.Sort(names)
	var values []any
	for _, name := range slices.Compact(names) {
		values = append(values, name)
	}
	want := r.healthCheck.DeepCopy()
	setNamesPath.Set(want.Object, values)
	return newItem(want)
}
