package plan

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

type objectID struct {
	schema.GroupKind
	namespace, name string
}

func idOf(obj machineset.Object) objectID {
	return objectID{obj.GetObjectKind().GroupVersionKind().GroupKind(), obj.GetNamespace(), obj.GetName()}
}

func (id objectID) isSet() bool {
	return id.GroupKind == machineAPISet || id.GroupKind == clusterAPISet || id.GroupKind == machineDeployment
}

func (id objectID) isAutoscaler() bool { return id.GroupKind == machineAutoscaler }

func (id objectID) isTemplate() bool {
	return id.Group == object.InfrastructureGroup && strings.HasSuffix(id.Kind, templateKindSuffix)
}

func (id objectID) isClusterAPI() bool {
	return id.Group == object.ClusterAPIGroup || id.Group == object.InfrastructureGroup
}

func (id objectID) named(name string) objectID {
	id.name = name
	return id
}

// autoscaler returns the MachineAutoscaler that is named after a set.
func (id objectID) autoscaler() objectID { return objectID{machineAutoscaler, id.namespace, id.name} }

// twin returns the set that OpenShift would mirror this one to, or the zero ID.
func (id objectID) twin() objectID {
	switch {
	case id.GroupKind == machineAPISet && id.namespace == names.MachineAPINamespace:
		return objectID{clusterAPISet, names.ClusterAPINamespace, id.name}
	case id.GroupKind == clusterAPISet && id.namespace == names.ClusterAPINamespace:
		return objectID{machineAPISet, names.MachineAPINamespace, id.name}
	}
	return objectID{}
}

func (id objectID) clusterPath() path {
	if id.isClusterAPI() {
		return labelPath(names.ClusterAPIClusterLabel)
	}
	return labelPath(names.ClusterLabel)
}

// An item is a live or a wanted object. Its content holds only JSON's types. It may be the caller's, so it is never changed.
type item struct {
	*unstructured.Unstructured
	id objectID
}

func newItem(obj *unstructured.Unstructured) *item { return &item{obj, idOf(obj)} }

func (it *item) String() string { return object.Describe(it.Unstructured) }

func (it *item) pool() poolKey {
	return poolKey{it.id.clusterPath().text(it.Object), poolPath.text(it.Object)}
}

func (it *item) domain() string { return domainPath.text(it.Object) }

func (it *item) terminating() bool {
	return path{"metadata", "deletionTimestamp"}.get(it.Object) != nil
}

// replicas applies the server's default.
func (it *item) replicas() (count int32, ok bool) {
	if replicasPath.get(it.Object) == nil {
		return 1, true
	}
	return replicasPath.count(it.Object)
}

// templateID returns the template that a Cluster API set refers to.
func (it *item) templateID() objectID {
	ref := templateRefPath.object(it.Object)
	kind, _ := ref["kind"].(string)
	name, _ := ref["name"].(string)
	return objectID{schema.GroupKind{Group: object.InfrastructureGroup, Kind: kind}, it.id.namespace, name}
}

// inDeployment says that a MachineDeployment made the set. It copies its annotations, our marks too.
func (it *item) inDeployment() bool {
	return it.id.GroupKind == clusterAPISet && slices.ContainsFunc(it.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return owner.Kind == machineDeploymentKind
	})
}

func oldestFirst(a, b *item) int {
	created := path{"metadata", "creationTimestamp"}
	// RFC 3339 in UTC sorts as text. An object with no time is not stored yet, so it is the newest.
	return cmp.Or(
		cmp.Compare(cmp.Or(created.text(a.Object), "never"), cmp.Or(created.text(b.Object), "never")),
		cmp.Compare(a.id.name, b.id.name), cmp.Compare(a.id.Kind, b.id.Kind), cmp.Compare(a.id.namespace, b.id.namespace),
	)
}
