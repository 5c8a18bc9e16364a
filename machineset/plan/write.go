package plan

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/machineset/plan/internal/merge"
)

// write adds a write to the plan. In a pool that is being adopted, it notes it for the next.
func (p *pool) write(when phase, w Write) {
	w.Pool = p.id()
	if !p.adopting {
		p.writes[when] = append(p.writes[when], w)
	} else if w.Reason != ReasonRecorded {
		id := objectID{w.Object.GetObjectKind().GroupVersionKind().GroupKind(), w.Object.GetNamespace(), w.Object.GetName()}
		p.note(Held, ReasonAfterAdoption, id, fmt.Sprintf("the next plan will %s it: %s", strings.ToLower(string(w.Action)), w.Message), w.Fields...)
	}
}

// stamp adds the marks by which an object is known.
func (p *pool) stamp(m *member, id objectID, object map[string]any) {
	ownerPath.set(object, p.options.Owner)
	id.clusterPath().set(object, p.key.cluster)
	poolPath.set(object, p.key.name)
	domainPath.set(object, m.domain.Key)
}

var mergedMetadata = []string{"labels", "annotations", "finalizers", "ownerReferences"}

// owned returns the part of a wanted object that is merged into a live one.
func (p *pool) owned(m *member, want *item) map[string]any {
	metadata := map[string]any{}
	for _, key := range mergedMetadata {
		metadata[key] = path{"metadata", key}.get(want.Object)
	}
	part := map[string]any{"metadata": metadata}
	if !want.id.isTemplate() { // whose spec cannot change
		part["spec"] = want.Object["spec"]
	}
	part = runtime.DeepCopyJSON(part)
	p.stamp(m, want.id, part)
	recordPath.set(part, nil)
	merge.DropEmpties(part)
	return part
}

// fresh returns a wanted object ready to create, but for its record.
func (p *pool) fresh(m *member, want *item) *unstructured.Unstructured {
	created := want.DeepCopy()
	delete(created.Object, "status")
	path{"metadata", "creationTimestamp"}.set(created.Object, nil)
	p.stamp(m, want.id, created.Object)
	return created
}

// create makes a template or an autoscaler.
func (p *pool) create(when phase, m *member, want *item, message string) {
	created := p.fresh(m, want)
	record{Fields: merge.FieldsOf(p.owned(m, want))}.store(created.Object)
	p.write(when, Write{Action: Create, Object: created, Reason: ReasonMissing, Message: message, Effect: NoMachines})
}

// update merges into a template or an autoscaler.
func (p *pool) update(when phase, live *item, owned map[string]any) {
	stored, err := readRecord(live.Object)
	if err != nil {
		p.note(Refused, ReasonUnreadable, live.id, err.Error())
		return
	}
	updated := runtime.DeepCopyJSON(merge.Object(live.Object, owned, stored.Fields))
	record{Fields: merge.FieldsOf(owned)}.store(updated)
	if fields := merge.Paths(live.Object, updated); len(fields) > 0 {
		w := Write{Action: Update, Object: &unstructured.Unstructured{Object: updated}, Effect: NoMachines}
		w.Fields, w.Reason, w.Message = withoutRecord(fields), ReasonChanged, "differs from the pool"
		if w.Fields[0] == recordField {
			w.Reason, w.Message = ReasonRecorded, recordedMessage
		}
		p.write(when, w)
	}
}

func (p *pool) delete(when phase, live *item, reason Reason, message string, machines int32) {
	w := Write{Action: Delete, Object: live.DeepCopy(), Reason: reason, Message: message, Effect: NoMachines, Machines: -machines}
	if machines > 0 {
		w.Effect = RunningMachines
	}
	if p.deleted() {
		w.Reason, w.Message = ReasonPoolDeleted, "the pool is deleted"
	}
	p.write(when, w)
}

const (
	recordField     = "metadata.annotations[" + RecordAnnotation + "]"
	recordedMessage = "brings the record up to date"
)

// withoutRecord leaves the record out of the changed fields, unless it is the only one.
func withoutRecord(fields []string) []string {
	if len(fields) == 1 {
		return fields
	}
	return slices.DeleteFunc(fields, func(field string) bool { return field == recordField })
}
