package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/names"
)

// ownedOfSet leaves out of a built set the fields that have rules of their own. Among
// them are the labels in the selector of set, which is the live one if there is one.
func (p *pool) ownedOfSet(want *builtSet, set *item) map[string]any {
	part := p.owned(want.FailureDomain.Key, want.set)
	for _, field := range []jsonpath.Path{replicasPath, selectorPath, providerSpecPath, templateNamePath, minSizePath, maxSizePath} {
		field.Set(part, nil)
	}
	for _, key := range selectorKeys(set) {
		delete(machineLabelsPath.Object(part), key)
	}
	merge.DropEmpties(part)
	return part
}

// selectorKeys returns the labels that tie a set to its machines, which never change.
func selectorKeys(set *item) []string {
	selector := selectorPath.Object(set.Object)
	var keys []string
	for key := range jsonpath.Keys("matchLabels").Object(selector) {
		keys = append(keys, key)
	}
	expressions, _ := selector["matchExpressions"].([]any)
	for _, expression := range expressions {
		keys = append(keys, jsonpath.Keys("key").Text(expression))
	}
	return keys
}

// markDefaults turns what the pool did not state, among the fields that it owns of a set, into defaults.
func (p *pool) markDefaults(d domain, owned map[string]any) map[string]any {
	paths := slices.Clone(d.want.UnstatedInSet)
	if slices.Contains(d.want.Unstated, userDataField) {
		paths = append(paths, templateSpecPath.String()+"."+userDataField)
	}
	// A set that leaves its zone to the subnet would replace its machines to gain the field.
	if d.live != nil && failureDomainPath.Get(d.live.Object) == nil && !d.record.Fields.States(failureDomainPath) {
		paths = append(paths, failureDomainPath.String())
	}
	// Some installers repeat the machines' role on the set. Nothing reads it there, so a set that lacks it can go on so.
	for _, key := range []string{names.RoleLabel, names.TypeLabel} {
		if label := jsonpath.Label(key); d.live != nil && label.Get(d.live.Object) == nil && !d.record.Fields.States(label) {
			paths = append(paths, label.String())
		}
	}
	if p.result.HealthCheck == nil { // which finds machines by these
		for _, key := range slices.Concat(setNameLabels, []string{names.ClusterLabel, names.ClusterAPIClusterLabel}) {
			if machineLabelsPath.Object(owned)[key] != nil {
				paths = append(paths, machineLabelsPath.Child(key).String())
			}
		}
	}
	lasting := make(map[string]bool, len(paths))
	for _, path := range paths {
		lasting[path] = false
	}
	if slices.Contains(d.lostFacts(), userDataField) {
		lasting[templateSpecPath.String()+"."+userDataField] = true
	}
	if p.options.Takeover.KeepMachineSpecs && d.id.IsClusterAPI() {
		for _, key := range []string{"bootstrap", "failureDomain", "version"} {
			lasting[templateSpecPath.Child(key).String()] = true
		}
	}
	merge.MarkDefaults(owned, lasting, !d.isAdopted())
	return owned
}

// recordOf returns a built set's next record, but for what it says of sizes.
func (p *pool) recordOf(d specifiedDomain, owned map[string]any) record {
	next := record{
		Zone: d.Zone, Architecture: d.spec.architecture, Fields: merge.Kubernetes.FieldsOf(owned), specRecord: d.spec.record,
		Adopted: d.isAdopted(),
	}
	if infraID := p.result.Cluster.InfraID; infraID != p.key.cluster {
		next.InfraID = infraID
	}
	return next
}

// resize writes a domain's next size into its set, with the record that goes with it.
func (r *renderer) resize(d sizedDomain, set map[string]any, next record) {
	if d.live == nil || d.size.Next.Replicas != d.now.Replicas {
		replicasPath.Set(set, int64(d.size.Next.Replicas))
	}
	next.Autoscaled = d.id.IsClusterAPI() && d.annotateBounds(set)
	next.Incoming, next.Late, next.Share = d.size.Memory.Incoming, d.size.Memory.Late, d.size.Memory.Share
	next.Carry, next.Retired = d.size.Memory.Carry, r.retiredBy(d)
	d.nextRolloutState().store(set)
	// A new record on a set that is not built would pass a guess at its zone off as known.
	if d.want != nil || d.record.Version > 0 {
		next.store(set)
	}
}

func (r *renderer) createSet(d sizedDomain, template *item) {
	created := r.fresh(d.Key, d.want.set)
	if d.want.template != nil {
		templateNamePath.Set(created.Object, d.spec.template)
	}
	r.resize(d, created.Object, r.recordOf(d.specifiedDomain, r.markDefaults(d.domain, r.ownedOfSet(d.want, d.want.set))))
	r.steps = append(r.steps, step{phase: d.phase(), template: template, demand: d.size.Next.Replicas, Write: Write{
		Action: Create, Object: created, Reason: ReasonMissing, Effect: NewMachines, Machines: d.size.Next.Replicas,
		Message: fmt.Sprintf("failure domain %q has no set", d.Key),
	}})
}

func (r *renderer) updateSet(d sizedDomain, template *item) {
	updated, next := r.mergeSet(d.specifiedDomain)
	if d.held {
		d.keepRolloutFields(updated, &next)
	}
	r.resize(d, updated, next)

	fields := merge.Kubernetes.Paths(d.live.Object, updated)
	if !d.id.IsClusterAPI() && len(d.spec.changed) > 0 {
		providerSpecPath.Set(updated, runtime.DeepCopyJSON(d.spec.value))
		for _, field := range d.spec.changed {
			fields = append(fields, "spec.template.spec.providerSpec.value."+field)
		}
		slices.Sort(fields)
	}
	if len(fields) == 0 || d.onlyUpgrades(updated, fields) {
		return
	}
	s := step{phase: d.phase(), template: template, replaced: d.size.Retired, demand: d.demandOf(updated), owed: d.owed()}
	s.Write = d.describeUpdate(&unstructured.Unstructured{Object: updated}, withoutRecord(fields))
	if r.successor != nil && s.Machines < 0 {
		s.Effect = ReplacesMachines
	}
	if d.spec.revertsImage {
		s.Message += "; this undoes someone else's change of boot image, so if that was the Machine Config Operator, set KeepImage"
	}
	if d.startsRollout() && !d.held {
		s.replaced = min(d.now.Replicas, d.size.Next.Replicas)
	}
	r.steps = append(r.steps, s)
}

// mergeSet returns a copy of a live set with what the pool asks for, but for its size and provider spec.
func (p *pool) mergeSet(d specifiedDomain) (map[string]any, record) {
	if d.want == nil {
		kept := runtime.DeepCopyJSON(d.live.Object)
		ownerPath.Set(kept, p.options.Owner)
		return kept, d.record
	}
	owned := p.ownedOfSet(d.want, d.live)
	p.keepCapacity(d, owned)
	merged := runtime.DeepCopyJSON(merge.Kubernetes.Object(d.live.Object, p.markDefaults(d.domain, owned), d.record.Fields))
	d.correctCapacity(merged, owned)
	// The selector may have come to use a label that we wrote.
	for _, key := range selectorKeys(d.live) {
		label := machineLabelsPath.Child(key)
		label.Set(merged, label.Get(d.live.Object))
	}
	if d.spec.template != "" {
		templateNamePath.Set(merged, d.spec.template)
	}
	return merged, p.recordOf(d, owned)
}
