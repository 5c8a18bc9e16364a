package machinesettest

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
)

// idOf is for objects that have been read once, and so have a kind.
func idOf(obj *unstructured.Unstructured) object.ID {
	id, _ := object.Identify(obj)
	return id
}

func indexOf(objects []*unstructured.Unstructured, id object.ID) int {
	// The name is much cheaper to read than the rest.
	return slices.IndexFunc(objects, func(obj *unstructured.Unstructured) bool { return obj.GetName() == id.Name && idOf(obj) == id })
}

func without(objects []*unstructured.Unstructured, i int) []*unstructured.Unstructured {
	return slices.Concat(objects[:i], objects[i+1:])
}

func isSet(obj *unstructured.Unstructured) bool { return idOf(obj).IsSet() }

func isTemplate(obj *unstructured.Unstructured) bool { return idOf(obj).IsTemplate() }

func viewOf(obj *unstructured.Unstructured) object.View {
	return object.View{ID: idOf(obj), Content: obj.Object}
}

func templateOf(set *unstructured.Unstructured) object.ID { return viewOf(set).Template() }

func targetOf(autoscaler *unstructured.Unstructured) object.ID {
	ref := jsonpath.Parse("spec.scaleTargetRef")
	kind := schema.GroupKind{Group: object.MachineAPIGroup, Kind: ref.Child("kind").Text(autoscaler.Object)}
	return object.ID{GroupKind: kind, Namespace: autoscaler.GetNamespace(), Name: ref.Child("name").Text(autoscaler.Object)}
}
