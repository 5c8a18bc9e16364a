package machinesettest

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/object"
)

type objectID struct {
	schema.GroupKind
	namespace, name string
}

func idOf(obj *unstructured.Unstructured) objectID {
	return objectID{obj.GroupVersionKind().GroupKind(), obj.GetNamespace(), obj.GetName()}
}

func indexOf(objects []*unstructured.Unstructured, id objectID) int {
	// The name is much cheaper to read than the rest.
	return slices.IndexFunc(objects, func(obj *unstructured.Unstructured) bool { return obj.GetName() == id.name && idOf(obj) == id })
}

func without(objects []*unstructured.Unstructured, i int) []*unstructured.Unstructured {
	return slices.Concat(objects[:i], objects[i+1:])
}

func isSet(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == "MachineSet" || obj.GetKind() == "MachineDeployment"
}

func isTemplate(obj *unstructured.Unstructured) bool {
	return idOf(obj).Group == object.InfrastructureGroup && strings.HasSuffix(obj.GetKind(), "MachineTemplate")
}

// referent follows a reference of kind and name, at a path, to an object of a group in the same namespace.
func referent(obj *unstructured.Unstructured, group string, path ...string) objectID {
	text := func(key string) string {
		value, _, _ := unstructured.NestedString(obj.Object, append(slices.Clip(path), key)...)
		return value
	}
	return objectID{schema.GroupKind{Group: group, Kind: text("kind")}, obj.GetNamespace(), text("name")}
}

func templateOf(set *unstructured.Unstructured) objectID {
	return referent(set, object.InfrastructureGroup, "spec", "template", "spec", "infrastructureRef")
}

func targetOf(autoscaler *unstructured.Unstructured) objectID {
	return referent(autoscaler, object.MachineAPIGroup, "spec", "scaleTargetRef")
}
