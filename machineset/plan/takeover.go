package plan

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// Takeover is for an operator that moves its own earlier fleet to this library. It
// applies to all pools, and the zero value takes nothing over. docs/adoption.md has a guide.
type Takeover struct {
	// PoolLabel is the label in which the operator has kept a pool's name, such as
	// hive.openshift.io/machine-pool. The sets and MachineAutoscalers that have the
	// pool's name there are adopted, on the terms of [Options.Adopt].
	PoolLabel string
	// Wrote lists, by pool name, the keys that the operator has written on a pool's sets.
	// Adoption records them as ours, so that they go once the pool no longer has them.
	Wrote map[string]NodeKeys
	// FormerOwners are earlier values of [Options.Owner]. Their objects count as
	// ours, and the next plan gives them the present owner.
	FormerOwners []string
	// KeepMachineSpecs leaves every live provider spec and template as it is, whatever
	// the pool states. Sizes, labels and taints are still kept in line, and new sets get the built spec.
	KeepMachineSpecs bool
	// DeleteUnadopted makes [Options.Delete] also remove the sets that PoolLabel or
	// [Options.AdoptNames] gives to the pool, though it never adopted them.
	DeleteUnadopted bool
}

// NodeKeys names some of the labels and taints that a set gives its machines.
type NodeKeys struct {
	NodeLabels, MachineLabels []string
	// Taints are known by their key and effect.
	Taints []corev1.Taint
}

// claim adds the keys to the fields of a set's record.
func (k NodeKeys) claim(fields merge.Fields, set object.ID) {
	nodeLabels := templateSpecPath.Child("metadata", "labels")
	if set.IsClusterAPI() {
		nodeLabels = machineLabelsPath
	}
	for _, key := range k.NodeLabels {
		fields.Claim(nodeLabels.Child(key))
	}
	for _, key := range k.MachineLabels {
		fields.Claim(machineLabelsPath.Child(key))
	}
	for _, taint := range k.Taints {
		fields.Claim(templateSpecPath.Child("taints", taint.Key+":"+string(taint.Effect)))
	}
}

// formerPool returns the pool that an object is in by [Takeover.PoolLabel], or "".
func (p *pool) formerPool(it *item) string {
	if label := p.options.Takeover.PoolLabel; label != "" {
		return it.view().Label(label)
	}
	return ""
}

// inherited returns the cluster's unadopted sets, of any kind, among some IDs. The oldest comes first.
func (m *matcher) inherited(ids []object.ID) (sets []*item) {
	for _, id := range ids {
		set := m.objects.get(id)
		if set == nil || m.objects.isOurs(set) || set.inDeployment() || set.terminating() || slices.Contains(sets, set) {
			continue
		}
		sameAPI := m.deleted() || id.IsClusterAPI() == m.setKind.IsClusterAPI()
		followsTwin := m.objects.isMirror(set) && m.objects.get(id.Twin()) != nil
		if set.cluster() == m.key.cluster && !followsTwin && (!sameAPI || m.namespace == "" || id.Namespace == m.namespace) {
			sets = append(sets, set)
		}
	}
	slices.SortFunc(sets, oldestFirst)
	return sets
}

func (m *matcher) adoptLabelled() {
	for _, set := range m.inherited(m.objects.labelled[m.key.name]) {
		switch {
		case slices.Contains(m.options.AdoptNames[m.key.name], set.id.Name):
		case m.isOfOtherKind(set):
			for i := range m.domains {
				if d := &m.domains[i]; d.isVacant() {
					d.hold = holdEverything
				}
			}
			m.notes.add(Refused, ReasonManagementChanged, set.id, fmt.Sprintf(
				"the pool runs as %s and is built as %s; adopt it as it runs", set.id.GroupKind, m.setKind.GroupKind))
		default:
			m.adoptWhereItRuns(set, "remove its label "+m.options.Takeover.PoolLabel)
		}
	}
}

// adoptAutoscalers also serves the sets that an earlier plan adopted before it was cut short.
func (m *matcher) adoptAutoscalers() {
	for _, d := range m.domains {
		if d.live == nil || d.hold == holdEverything {
			continue
		}
		for _, autoscaler := range m.objects.autoscalers[d.id] {
			if m.objects.isOurs(autoscaler) || m.formerPool(autoscaler) != m.key.name || m.obstacle(autoscaler) != "" {
				continue
			}
			var first record
			if d.want != nil && d.want.autoscaler != nil {
				first.Fields = merge.Kubernetes.FieldsOf(m.owned(d.Key, d.want.autoscaler))
			}
			m.mark(d.Key, autoscaler, first)
		}
	}
}

// adoptToDelete marks the sets that a deleted pool names but never adopted, so that the next plan removes them.
func (m *matcher) adoptToDelete() {
	ids := slices.Clone(m.objects.labelled[m.key.name])
	if listed := m.options.AdoptNames[m.key.name]; len(listed) > 0 {
		for _, id := range m.objects.sets {
			if slices.Contains(listed, id.Name) {
				ids = append(ids, id)
			}
		}
	}
	for _, set := range m.inherited(ids) {
		obstacle := m.obstacle(set)
		if !m.options.Takeover.DeleteUnadopted {
			obstacle = "the pool never adopted it; see Takeover.DeleteUnadopted"
		}
		if obstacle != "" {
			m.notes.add(Kept, ReasonNotAdoptable, set.id, "the set is not deleted with its pool: "+obstacle)
			continue
		}
		// The pool is not built, so the set's name has to serve as its failure domain.
		d := domain{FailureDomain: machineset.FailureDomain{Key: set.id.Name}}
		template := m.objects.get(set.templateID())
		if template != nil && !m.objects.isOurs(template) && m.obstacle(template) == "" {
			m.mark(d.Key, template, record{})
		}
		m.attach(&d, m.mark(d.Key, set, record{Zone: siteOf(set, template).Zone, Adopted: true}))
		m.domains = append(m.domains, d)
	}
}
