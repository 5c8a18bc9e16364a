package plan

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/machineset"
)

// annotateBounds writes a Cluster API set's bounds, and says whether they are ours.
func (d sizedDomain) annotateBounds(set map[string]any) bool {
	if bounds := d.size.Next.Bounds; bounds != nil {
		minSizePath.Set(set, strconv.Itoa(int(bounds.Min)))
		maxSizePath.Set(set, strconv.Itoa(int(bounds.Max)))
		return true
	}
	if d.record.Autoscaled || d.live == nil {
		minSizePath.Set(set, nil)
		maxSizePath.Set(set, nil)
	}
	return false
}

// renderAutoscaler brings a Machine API set's MachineAutoscaler into line with its bounds, which may be nil.
func (r *renderer) renderAutoscaler(when phase, d sizedDomain, bounds *machineset.Autoscaling) {
	want, live := r.wantedAutoscaler(d.domain, bounds), d.autoscaler
	switch {
	case live != nil && live.terminating():
		r.notes.add(Held, ReasonTerminating, live.id, "the autoscaler is being deleted")
	case live != nil && want == nil && bounds != nil && bounds.Max > 0:
		r.rebound(when, live, *bounds)
	case live != nil && want == nil:
		r.delete(when, live, ReasonUnused, "its set is not to be autoscaled", 0)
	case want == nil || d.autoscalerTaken:
	case live == nil:
		r.create(when, d.Key, want, fmt.Sprintf("scales its set from %d to %d", bounds.Min, bounds.Max))
	default:
		r.update(when, live, r.owned(d.Key, want))
	}
}

// rebound changes only the bounds of an autoscaler that no build describes, as in a pool that is being replaced.
func (r *renderer) rebound(when phase, live *item, bounds machineset.Autoscaling) {
	updated := live.DeepCopy()
	minReplicasPath.Set(updated.Object, int64(bounds.Min))
	maxReplicasPath.Set(updated.Object, int64(bounds.Max))
	if fields := merge.Kubernetes.Paths(live.Object, updated.Object); len(fields) > 0 {
		r.write(when, Write{Action: Update, Object: updated, Fields: fields, Reason: ReasonChanged, Message: "follows its set", Effect: NoMachines})
	}
}

// wantedAutoscaler may borrow another set's, since the running pool can give a
// share to a set that the build gave none.
func (p *pool) wantedAutoscaler(d domain, bounds *machineset.Autoscaling) *item {
	if bounds == nil || bounds.Max == 0 {
		return nil
	}
	for _, source := range slices.Concat([]*builtSet{d.want}, p.sets) {
		if source == nil || source.autoscaler == nil {
			continue
		}
		want := source.autoscaler.DeepCopy()
		want.SetName(d.id.Name)
		scaleTargetPath.Set(want.Object, d.id.Name)
		minReplicasPath.Set(want.Object, int64(bounds.Min))
		maxReplicasPath.Set(want.Object, int64(bounds.Max))
		return newItem(want)
	}
	return nil
}
