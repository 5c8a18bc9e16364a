package plan

import (
	"reflect"
	"slices"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
)

// isFirstRelease says that a record is older than digests, marked defaults and itemized lists.
func (r record) isFirstRelease() bool { return r.Version > 0 && r.Digest == "" }

// onlyUpgrades says that an update has nothing but what this release would add to a set
// of the first: a fuller record, and further hints for the autoscaler. Those wait for
// the set's next write, so that upgrading this library writes nothing by itself.
func (d domain) onlyUpgrades(updated map[string]any, fields []string) bool {
	if !d.record.isFirstRelease() || slices.ContainsFunc(fields, func(field string) bool {
		return field != recordField && !d.onlyAddsHints(updated, field)
	}) {
		return false
	}
	next, _ := readRecord(updated)
	delete(next.Fields["metadata"], "annotations") // Any that matters is among the fields.
	if !d.record.Fields.Covers(next.Fields) || !d.record.MachineSpec.Covers(next.MachineSpec) {
		return false
	}
	next.Fields, next.specRecord, next.InfraID = d.record.Fields, d.record.specRecord, d.record.InfraID
	next.Retired = d.record.Retired
	return reflect.DeepEqual(next, d.record)
}

func (d domain) onlyAddsHints(updated map[string]any, field string) bool {
	for _, key := range []string{names.CapacityDisk, names.CapacityLabels, names.CapacityTaints} {
		if hint := jsonpath.Annotation(key); field == hint.String() {
			next := entriesOf(hint.Text(updated))
			return !slices.ContainsFunc(entriesOf(hint.Text(d.live.Object)), func(entry string) bool { return !slices.Contains(next, entry) })
		}
	}
	return false
}

// onlyAppliesNewRules says that the first release, whose record the set still has, would leave its
// machine spec as it is. That release wrote no "off" or "none" over someone else's value, and no image
// into their root volume. To do so now would replace machines although nobody changed the pool.
func (ask specRequest) onlyAppliesNewRules(d domain) bool {
	if ask.live == nil || !d.record.isFirstRelease() {
		return false
	}
	want := *d.want
	want.Cleared, d.want = nil, &want
	_, ask.built = specOf(want.set, want.template)
	ask.want = ask.marked(d)
	return len(ask.Canonical.Diff(ask.live, ask.mergeInto(d))) == 0
}
