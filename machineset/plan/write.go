package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/object"
)

func (r *renderer) write(when phase, w Write) { r.steps = append(r.steps, step{Write: w, phase: when}) }

// stamp adds the marks by which an object is known.
func (p *pool) stamp(domainKey string, id object.ID, content map[string]any) {
	ownerPath.Set(content, p.options.Owner)
	clusterPathOf(id).Set(content, p.key.cluster)
	poolPath.Set(content, p.key.name)
	domainPath.Set(content, domainKey)
}

var mergedMetadata = []string{"labels", "annotations", "finalizers", "ownerReferences"}

// owned returns the part of a wanted object that is merged into a live one.
func (p *pool) owned(domainKey string, want *item) map[string]any {
	metadata := map[string]any{}
	for _, key := range mergedMetadata {
		metadata[key] = jsonpath.Keys("metadata", key).Get(want.Object)
	}
	part := map[string]any{"metadata": metadata}
	if !want.id.IsTemplate() { // whose spec cannot change
		part["spec"] = want.Object["spec"]
	}
	part = runtime.DeepCopyJSON(part)
	p.stamp(domainKey, want.id, part)
	recordPath.Set(part, nil)
	merge.DropEmpties(part)
	return part
}

// fresh returns a wanted object ready to create, but for its record.
func (p *pool) fresh(domainKey string, want *item) *unstructured.Unstructured {
	created := want.DeepCopy()
	delete(created.Object, "status")
	jsonpath.Keys("metadata", "creationTimestamp").Set(created.Object, nil)
	p.stamp(domainKey, want.id, created.Object)
	return created
}

// recordOfFields leaves out a health check's selector, which is never removed.
func recordOfFields(owned map[string]any) record {
	fields := merge.Kubernetes.FieldsOf(owned)
	delete(fields["spec"], "selector")
	return record{Fields: fields}
}

// create makes anything but a set.
func (r *renderer) create(when phase, domainKey string, want *item, message string) {
	created := r.fresh(domainKey, want)
	recordOfFields(r.owned(domainKey, want)).store(created.Object)
	r.write(when, Write{Action: Create, Object: created, Reason: ReasonMissing, Message: message, Effect: NoMachines})
}

// update merges into anything but a set.
func (r *renderer) update(when phase, live *item, owned map[string]any) {
	stored, err := readRecord(live.Object)
	if err != nil {
		r.notes.add(Refused, ReasonUnreadable, live.id, err.Error())
		return
	}
	updated := runtime.DeepCopyJSON(merge.Kubernetes.Object(live.Object, owned, stored.Fields))
	recordOfFields(owned).store(updated)
	if fields := merge.Kubernetes.Paths(live.Object, updated); len(fields) > 0 {
		w := Write{Action: Update, Object: &unstructured.Unstructured{Object: updated}, Effect: NoMachines}
		w.Fields, w.Reason, w.Message = withoutRecord(fields), ReasonChanged, "differs from the pool"
		if w.Fields[0] == recordField {
			w.Reason, w.Message = ReasonRecorded, recordedMessage
		}
		r.write(when, w)
	}
}

func (r *renderer) delete(when phase, live *item, reason Reason, message string, machines int32) {
	w := Write{Action: Delete, Object: live.DeepCopy(), Reason: reason, Message: message, Effect: NoMachines, Machines: -machines}
	if machines > 0 {
		w.Effect = RunningMachines
	}
	if machines > 0 && r.successor != nil {
		w.Effect = ReplacesMachines
	}
	if r.deleted() {
		w.Reason, w.Message = ReasonPoolDeleted, "the pool is deleted"
	}
	r.write(when, w)
}

const (
	recordField     = "metadata.annotations[" + RecordAnnotation + "]"
	recordedMessage = "brings the record up to date"
)

// isRecord is true for the fields that only tell the next plan something.
func isRecord(field string) bool {
	return field == recordField || field == "metadata.annotations["+rolloutStateAnnotation+"]"
}

// withoutRecord leaves the record out of the changed fields, unless there are no others.
func withoutRecord(fields []string) []string {
	if others := slices.DeleteFunc(slices.Clone(fields), isRecord); len(others) > 0 {
		return others
	}
	return fields
}
