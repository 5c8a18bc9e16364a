package quota

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

// An inventory indexes the objects, so that each reference costs one look-up.
type inventory struct {
	// holders are the objects that ask for machines.
	holders []holder
	byKey   map[object.ID]object.View
	// maxima holds MachineAutoscalers' maxima by target, with no group.
	maxima map[object.ID]int32
	// expanded holds the Clusters whose topology has been turned into sets that are listed.
	expanded map[object.ID]bool
	// controlPlanes holds the selector of each namespace's ControlPlaneMachineSet.
	controlPlanes map[string]map[string]any
}

type holder struct {
	object.View
	index int
}

func newInventory(size int) *inventory {
	return &inventory{
		byKey: make(map[object.ID]object.View, size), maxima: map[object.ID]int32{},
		expanded: map[object.ID]bool{}, controlPlanes: map[string]map[string]any{},
	}
}

// keyOf takes OpenShift's two namespaces, and none, for one. A set and its mirror then differ only in their group.
func keyOf(group, kind, namespace, name string) object.ID {
	if namespace == names.MachineAPINamespace || namespace == names.ClusterAPINamespace {
		namespace = ""
	}
	return object.ID{GroupKind: schema.GroupKind{Group: group, Kind: kind}, Namespace: namespace, Name: name}
}

var (
	specPath        = jsonpath.Keys("spec")
	replicasPath    = jsonpath.Parse("spec.replicas")
	matchLabelsPath = jsonpath.Parse("spec.selector.matchLabels")
	labelsPath      = jsonpath.Parse("metadata.labels")
	ownersPath      = jsonpath.Parse("metadata.ownerReferences")
	kindPath        = jsonpath.Keys("kind")
	namePath        = jsonpath.Keys("name")
)

func (v *inventory) add(index int, obj runtime.Object) error {
	id, err := object.Identify(obj)
	if errors.Is(err, object.ErrHidesMachines) {
		return fmt.Errorf("it %w: %w", ErrUnsupported, err)
	}
	if err != nil {
		return err
	}
	holds := id.IsMachine() || id.IsSet() || id.IsControlPlane() || id.GroupKind == clusterKind
	if !holds && !id.IsAutoscaler() && !id.IsTemplate() && !id.IsInfrastructureMachine() {
		return refuseOtherMachines(obj, id)
	}
	view, err := object.Open(obj)
	if err != nil {
		return err
	}
	key := keyOf(id.Group, id.Kind, id.Namespace, id.Name)
	if first, listed := v.byKey[key]; listed && id.Name != "" {
		if !sameSpec(first, view) {
			return errors.New("it is listed twice with different specs; keep one")
		}
		return nil
	}
	v.byKey[key] = view
	switch {
	case id.IsAutoscaler():
		return v.addAutoscaler(view)
	case id.GroupKind == object.ControlPlaneMachineSet:
		v.controlPlanes[key.Namespace] = matchLabelsPath.Object(view.Content)
	case holds && id.GroupKind != clusterKind && hasLabel(view.Content, names.ClusterAPITopologyLabel):
		v.expanded[keyOf(clusterKind.Group, clusterKind.Kind, id.Namespace, view.Label(names.ClusterAPIClusterLabel))] = true
	}
	if holds {
		v.holders = append(v.holders, holder{view, index})
	}
	return nil
}

func sameSpec(a, b object.View) bool {
	return object.EqualJSON(replicasPath.Get(a.Content), replicasPath.Get(b.Content)) &&
		len(canonical.General.Diff(specPath.Object(a.Content), specPath.Object(b.Content))) == 0
}

func (v *inventory) addAutoscaler(autoscaler object.View) error {
	var errs field.ErrorList
	spec := jsonpath.Root(autoscaler.Content, nil, &errs).Child("spec")
	ref := spec.Child("scaleTargetRef")
	target := keyOf("", ref.Text("kind"), autoscaler.Namespace, ref.Text("name"))
	v.maxima[target] = max(v.maxima[target], spec.Count("maxReplicas", 0))
	return check.Join(errs)
}

func (v *inventory) countedElsewhere(m object.View) bool {
	if m.GroupKind == clusterKind {
		return topologyPath.Get(m.Content) == nil || v.expanded[keyOf(m.Group, m.Kind, m.Namespace, m.Name)]
	}
	twinGroup := object.ClusterAPIGroup
	if m.IsClusterAPI() {
		twinGroup = object.MachineAPIGroup
	}
	twin, paired := v.byKey[keyOf(twinGroup, m.Kind, m.Namespace, m.Name)]
	return v.hasOwner(m) || paired && m.Name != "" && m.Authority(twin) == object.Mirror
}

// ownerLabels name an object's owner before it is applied, and so has no owner references.
var ownerLabels = []struct{ key, kind string }{
	{names.ClusterAPIDeploymentLabel, object.MachineDeployment.Kind},
	{names.ClusterAPIControlPlaneNameLabel, object.KubeadmControlPlane.Kind},
	{names.MachineSetLabel, object.MachineAPISet.Kind},
	{names.ClusterAPISetLabel, object.ClusterAPISet.Kind},
}

// rank orders kinds by who can own whom, so that a cycle of owners hides no machine.
var rank = map[string]int{"Machine": 1, "MachineSet": 2, "ControlPlaneMachineSet": 3, "KubeadmControlPlane": 3, "MachineDeployment": 3}

func (v *inventory) hasOwner(m object.View) bool {
	isListed := func(kind, name string) bool {
		return name != "" && rank[kind] > rank[m.Kind] && slices.ContainsFunc(
			[]string{object.MachineAPIGroup, object.ClusterAPIGroup, object.ControlPlaneGroup},
			func(group string) bool { return v.byKey[keyOf(group, kind, m.Namespace, name)].Content != nil })
	}
	for _, owner := range ownersPath.List(m.Content) {
		if isListed(kindPath.Text(owner), namePath.Text(owner)) {
			return true
		}
	}
	for _, label := range ownerLabels {
		if isListed(label.kind, m.Label(label.key)) {
			return true
		}
	}
	return m.IsMachine() && v.isInControlPlaneSet(m)
}

func (v *inventory) isInControlPlaneSet(machine object.View) bool {
	selector, listed := v.controlPlanes[keyOf("", "", machine.Namespace, "").Namespace]
	for key := range selector {
		if machine.Label(key) != jsonpath.Keys(key).Text(selector) {
			return false
		}
	}
	return listed && isControlPlane(machine.Content)
}

// isControlPlane reads the labels of an object, or of a set's template for Machines.
func isControlPlane(content map[string]any) bool {
	return hasLabel(content, names.ClusterAPIControlPlaneLabel) || labelsPath.Object(content)[names.RoleLabel] == "master"
}

func hasLabel(content map[string]any, key string) bool {
	_, found := labelsPath.Object(content)[key]
	return found
}
