package plan

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset/plan/internal/merge"
)

// writeMember writes a set, after its template. Its autoscaler goes after a new
// set, which it refers to, and before a live one, whose replicas it would undo.
func (p *pool) writeMember(m *member) {
	var template *item
	if m.want != nil && m.want.template != nil {
		template = p.writeTemplate(m)
		p.refer(m, m.want.template.id.named(m.spec.template))
	}
	switch change := m.next.replicas - m.now.replicas; {
	case m.live == nil:
		p.createSet(m, template)
		p.writeAutoscaler(m, growing)
	case m.leaving && m.next.replicas == 0:
		m.next.bounds = nil
		p.writeAutoscaler(m, shrinking)
		if len(m.live.GetFinalizers()) == 0 { // or else the set outlives its delete, and still needs its template
			p.refer(m, objectID{})
		}
		p.delete(shrinking, m.live, ReasonZoneRemoved, fmt.Sprintf("the pool no longer has failure domain %q", m.domain.Key), m.now.replicas)
	default:
		when := changing
		if change > 0 {
			when = growing
		} else if change < 0 {
			when = shrinking
		}
		p.writeAutoscaler(m, when)
		p.updateSet(m, template, when)
	}
}

// ownedOfSet leaves out of a wanted set the fields that have rules of their own.
func (p *pool) ownedOfSet(m *member) map[string]any {
	part := p.owned(m, m.want.set)
	for _, field := range []path{replicasPath, selectorPath, providerSpecPath, templateNamePath, minSizePath, maxSizePath} {
		field.set(part, nil)
	}
	set := m.want.set
	if m.live != nil {
		set = m.live
	}
	for _, key := range selectorKeys(set) {
		delete(machineLabelsPath.object(part), key)
	}
	merge.DropEmpties(part)
	return part
}

// selectorKeys returns the labels that tie a set to its machines, which never change.
func selectorKeys(set *item) []string {
	selector := selectorPath.object(set.Object)
	var keys []string
	for key := range (path{"matchLabels"}).object(selector) {
		keys = append(keys, key)
	}
	expressions, _ := selector["matchExpressions"].([]any)
	for _, expression := range expressions {
		keys = append(keys, path{"key"}.text(expression))
	}
	return keys
}

func (p *pool) recordOf(m *member, owned map[string]any) record {
	return record{Zone: m.domain.Zone, Architecture: m.spec.architecture, Fields: merge.FieldsOf(owned), MachineSpec: m.spec.fields}
}

// resize writes a member's next size, and the record that goes with it.
func (p *pool) resize(m *member, set map[string]any, r record) {
	if m.live == nil || m.next.replicas != m.now.replicas {
		replicasPath.set(set, int64(m.next.replicas))
	}
	r.Autoscaled = p.setKind.isClusterAPI() && m.annotateBounds(set)
	r.Incoming, r.Late, r.Share = m.incoming, m.late, nil
	if share := m.target.bounds; share != nil && *share != m.next.span() {
		r.Share = share
	}
	// A new record on a set that is not built would pass a guess at its zone off as known.
	if m.want != nil || m.record.Version > 0 {
		r.store(set)
	}
}

func (p *pool) createSet(m *member, template *item) {
	created := p.fresh(m, m.want.set)
	if m.want.template != nil {
		templateNamePath.set(created.Object, m.spec.template)
	}
	p.resize(m, created.Object, p.recordOf(m, p.ownedOfSet(m)))
	p.write(growing, Write{
		Action: Create, Object: created, Reason: ReasonMissing, Effect: NewMachines, Machines: m.next.replicas,
		Message: fmt.Sprintf("failure domain %q has no set", m.domain.Key),
	})
	p.addGrowth(created, template, m.next.replicas)
}

func (p *pool) updateSet(m *member, template *item, when phase) {
	updated, r := m.live.Object, m.record
	if m.want != nil {
		p.keepCapacity(m)
		owned := p.ownedOfSet(m)
		updated, r = merge.Object(updated, owned, m.record.Fields), p.recordOf(m, owned)
	}
	updated = runtime.DeepCopyJSON(updated)
	if m.want != nil {
		// The selector may have come to use a label that we wrote.
		for _, key := range selectorKeys(m.live) {
			label := append(slices.Clone(machineLabelsPath), key)
			label.set(updated, label.get(m.live.Object))
		}
	}
	if m.spec.template != "" {
		templateNamePath.set(updated, m.spec.template)
	}
	p.resize(m, updated, r)

	fields := merge.Paths(m.live.Object, updated)
	if !p.setKind.isClusterAPI() && len(m.spec.changed) > 0 {
		providerSpecPath.set(updated, runtime.DeepCopyJSON(m.spec.value))
		for _, field := range m.spec.changed {
			fields = append(fields, "spec.template.spec.providerSpec.value."+field)
		}
		slices.Sort(fields)
	}
	if len(fields) == 0 {
		return
	}
	set := &unstructured.Unstructured{Object: updated}
	w := m.describeUpdate(set, withoutRecord(fields))
	p.write(when, w)
	p.addGrowth(set, template, w.Machines)
	if w.Effect == ReplacesMachines && !p.adopting {
		p.plan.Replaced = sum(p.plan.Replaced, min(m.now.replicas, m.next.replicas))
	}
}

func (p *pool) addGrowth(set *unstructured.Unstructured, template *item, added int32) {
	if added <= 0 || p.adopting {
		return
	}
	if template != nil && !p.inGrowth[template.id] {
		p.inGrowth[template.id] = true
		p.plan.Growth = append(p.plan.Growth, template.DeepCopy())
	}
	increase := set.DeepCopy()
	replicasPath.set(increase.Object, int64(added))
	// A quota check would count the whole maximum, and a rollout's surge.
	maxSizePath.set(increase.Object, nil)
	annotationPath(names.MachineAPIMaxSize).set(increase.Object, nil)
	if increase.GetKind() == machineDeploymentKind {
		maxSurgePath.set(increase.Object, int64(0))
	}
	p.plan.Growth = append(p.plan.Growth, increase)
}
