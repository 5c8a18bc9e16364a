package quota

import (
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

// Machines reads what objects ask for, in the objects' order. They can be typed
// or unstructured:
//
//   - Machine API's Machines, MachineSets and ControlPlaneMachineSets. The last
//     give an entry for each failure domain that gets a machine.
//   - Cluster API's Machines, MachineSets and MachineDeployments, with the
//     infrastructure objects that they refer to.
//   - MachineAutoscalers, whose maximum overrides a set's annotation.
//
// Nothing counts twice. An object whose owner is in the list is left out, and of
// two sets that mirror each other across the APIs, the authoritative one is read.
// Unset replicas are 1. Objects that hold no machines, such as Secrets, are ignored.
//
// Machines that cannot be read are never dropped: the error joins an
// [*ObjectError] for each such object, and there is no result.
func Machines[T runtime.Object](objects []T) ([]MachineInfo, error) {
	all := inventory{byKey: make(map[objectKey]*manifest, len(objects)), maxima: map[objectKey]int32{}, planes: map[string]*manifest{}}
	var errs []error
	for i, obj := range objects {
		read, err := readManifest(obj)
		if err == nil && read != nil {
			err = all.add(read)
		}
		if err != nil {
			errs = append(errs, newObjectError(obj, i, err))
		} else if read != nil {
			read.index = i
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}

	machines := make([]MachineInfo, 0, len(all.holders))
	for _, holder := range all.holders {
		if all.countedElsewhere(holder) {
			continue
		}
		infos, err := all.describe(holder)
		if err != nil {
			errs = append(errs, newObjectError(objects[holder.index], holder.index, err))
		}
		machines = append(machines, infos...)
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return machines, nil
}

// objectKey identifies an object. OpenShift's two namespaces count as one, so
// that a set and its mirror differ only in their group.
type objectKey struct{ group, kind, namespace, name string }

func keyOf(group, kind, namespace, name string) objectKey {
	if namespace == names.MachineAPINamespace || namespace == names.ClusterAPINamespace {
		namespace = ""
	}
	return objectKey{group, kind, namespace, name}
}

// inventory indexes the objects, so that each reference costs one look-up.
type inventory struct {
	holders []*manifest
	byKey   map[objectKey]*manifest
	// maxima holds MachineAutoscalers' maxima by target, with no group.
	maxima map[objectKey]int32
	// planes holds each namespace's ControlPlaneMachineSet.
	planes map[string]*manifest
}

func (v *inventory) add(m *manifest) error {
	if first := v.byKey[m.key]; first != nil && m.key.name != "" {
		if !reflect.DeepEqual(first.Spec, m.Spec) || !reflect.DeepEqual(first.machineSpec, m.machineSpec) {
			return errors.New("it is listed twice with different specs; keep one")
		}
		return nil
	}
	v.byKey[m.key] = m
	switch {
	case m.key.kind == autoscalerKind:
		target := objectKey{"", m.Spec.ScaleTargetRef.Kind, m.key.namespace, m.Spec.ScaleTargetRef.Name}
		if m.Spec.MaxReplicas < 0 {
			return fmt.Errorf("spec.maxReplicas is %d; it must not be negative", m.Spec.MaxReplicas)
		}
		v.maxima[target] = max(v.maxima[target], m.Spec.MaxReplicas)
	case m.key.group != object.InfrastructureGroup:
		v.holders = append(v.holders, m)
		if m.key.kind == controlPlaneKind {
			v.planes[m.key.namespace] = m
		}
	}
	return nil
}

func (v *inventory) countedElsewhere(m *manifest) bool {
	return v.hasOwner(m) || v.isMirror(m)
}

// hasOwner goes by labels too, as objects that are not yet applied have no owner references.
func (v *inventory) hasOwner(m *manifest) bool {
	for _, owner := range m.Metadata.OwnerReferences {
		if rank[owner.Kind] > rank[m.key.kind] && v.has(owner.Kind, m.key.namespace, owner.Name) {
			return true
		}
	}
	labels := m.Metadata.Labels
	if rank[m.key.kind] < rank[deploymentKind] && v.has(deploymentKind, m.key.namespace, labels[names.ClusterAPIDeploymentLabel]) {
		return true
	}
	if m.key.kind != machineKind {
		return false
	}
	return v.has(setKind, m.key.namespace, labels[names.MachineSetLabel]) ||
		v.has(setKind, m.key.namespace, labels[names.ClusterAPISetLabel]) ||
		v.planes[m.key.namespace].selects(labels)
}

// rank orders kinds by who can own whom, so that a cycle of owners hides no machine.
var rank = map[string]int{machineKind: 1, setKind: 2, controlPlaneKind: 3, deploymentKind: 3}

func (v *inventory) has(kind, namespace, name string) bool {
	return name != "" && (v.byKey[objectKey{object.MachineAPIGroup, kind, namespace, name}] != nil ||
		v.byKey[objectKey{object.ClusterAPIGroup, kind, namespace, name}] != nil)
}

// isMirror says that m's twin in the other API speaks for both.
func (v *inventory) isMirror(m *manifest) bool {
	machineAPI, clusterAPI := m.key, m.key
	machineAPI.group, clusterAPI.group = object.MachineAPIGroup, object.ClusterAPIGroup
	old, twin := v.byKey[machineAPI], v.byKey[clusterAPI]
	if old == nil || twin == nil || m.key.name == "" {
		return false
	}
	if old.yieldsToClusterAPI() {
		return m == old
	}
	return m == twin
}
