package plan

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

func idOf(obj machineset.Object) object.ID {
	return object.ID{GroupKind: obj.GetObjectKind().GroupVersionKind().GroupKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
}

// autoscalerOf returns the MachineAutoscaler that is named after a set.
func autoscalerOf(set object.ID) object.ID {
	set.GroupKind = object.MachineAutoscaler
	return set
}

var (
	machineAPIClusterPath = jsonpath.Label(names.ClusterLabel)
	clusterAPIClusterPath = jsonpath.Label(names.ClusterAPIClusterLabel)
)

func clusterPathOf(id object.ID) jsonpath.Path {
	if id.IsClusterAPI() {
		return clusterAPIClusterPath
	}
	return machineAPIClusterPath
}

// An item is a live or a wanted object. Its content holds only JSON's types. It may be the caller's, so it is never changed.
type item struct {
	*unstructured.Unstructured
	id object.ID
}

func newItem(obj *unstructured.Unstructured) *item { return &item{obj, idOf(obj)} }

// open converts a typed object, and shares an unstructured one's memory.
func open(obj runtime.Object) (*item, error) {
	view, err := object.Open(obj)
	if err != nil {
		return nil, err
	}
	return &item{&unstructured.Unstructured{Object: view.Content}, view.ID}, nil
}

func (it *item) String() string { return it.id.String() }

// view gives the zero View for nil.
func (it *item) view() object.View {
	if it == nil {
		return object.View{}
	}
	return object.View{ID: it.id, Content: it.Object}
}

func (it *item) pool() poolKey {
	return poolKey{clusterPathOf(it.id).Text(it.Object), poolPath.Text(it.Object)}
}

// cluster also reads a set's selector and its machines' labels, since hand-written sets may name their cluster only there.
func (it *item) cluster() string {
	label := clusterPathOf(it.id)
	key := label[len(label)-1].Key
	return cmp.Or(label.Text(it.Object), matchLabelsPath.Child(key).Text(it.Object), machineLabelsPath.Child(key).Text(it.Object),
		jsonpath.Keys("spec", "clusterName").Text(it.Object))
}

func (it *item) domain() string { return domainPath.Text(it.Object) }

func (it *item) terminating() bool {
	return jsonpath.Keys("metadata", "deletionTimestamp").Get(it.Object) != nil
}

// replicas applies the server's default.
func (it *item) replicas() (count int32, ok bool) {
	if replicasPath.Get(it.Object) == nil {
		return 1, true
	}
	return replicasPath.Count(it.Object)
}

// templateID returns the template that a Cluster API set refers to.
func (it *item) templateID() object.ID { return it.view().Template() }

// inDeployment says that a MachineDeployment made the set. It copies its annotations, our marks too.
func (it *item) inDeployment() bool {
	return it.id.GroupKind == object.ClusterAPISet && slices.ContainsFunc(it.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return owner.Kind == object.MachineDeployment.Kind
	})
}

func oldestFirst(a, b *item) int {
	// RFC 3339 in UTC sorts as text. An object with no time is not stored yet, so it is the newest.
	return cmp.Or(
		cmp.Compare(cmp.Or(createdPath.Text(a.Object), "never"), cmp.Or(createdPath.Text(b.Object), "never")),
		cmp.Compare(a.id.Name, b.id.Name), cmp.Compare(a.id.Kind, b.id.Kind), cmp.Compare(a.id.Namespace, b.id.Namespace),
	)
}
