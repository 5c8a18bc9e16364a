package object

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// ErrHidesMachines is the cause for a list, and for a kind that is misspelt.
var ErrHidesMachines = errors.New("may hold machines, but cannot be read")

var knownKinds = []schema.GroupKind{
	MachineAPIMachine, MachineAPISet, ControlPlaneMachineSet, MachineAutoscaler,
	ClusterAPIMachine, ClusterAPISet, MachineDeployment, MachinePool, KubeadmControlPlane,
}

// Identify says which object this is, without converting or copying it. It is the
// one rule for what may be ignored: whatever gives no error, and is of a kind that
// the caller does not read. To ignore a list of sets or a misspelt kind would make
// a pool look absent, its machines free and its server group unused.
func Identify(obj runtime.Object) (ID, error) {
	kind, err := KindOf(obj)
	if err != nil {
		return ID{}, err
	}
	id := ID{GroupKind: kind.GroupKind()}
	if named, ok := obj.(metav1.Object); ok {
		id.Namespace, id.Name = named.GetNamespace(), named.GetName()
	}
	if slices.Contains(knownKinds, id.GroupKind) || id.IsTemplate() || id.IsInfrastructureMachine() {
		return id, nil
	}
	word := lettersOf(id.Kind)
	if items, isList := strings.CutSuffix(word, "list"); isList && (items == "" || mentionsMachines(items)) {
		return id, fmt.Errorf("a %s %w; pass its items", id.Kind, ErrHidesMachines)
	}
	if proper := properSpelling(id, strings.TrimSuffix(word, "s")); proper != "" {
		return id, fmt.Errorf("the kind %q %w; spell it as the API does, as in %s", id.Kind, ErrHidesMachines, proper)
	}
	if describesMachines(obj, id.Kind) {
		return id, fmt.Errorf("a %s of %s %w; check its kind and apiVersion, or leave it out", id.Kind, kind.GroupVersion(), ErrHidesMachines)
	}
	return id, nil
}

// lettersOf drops what people vary in a kind: letter case, spaces and dashes.
func lettersOf(kind string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, kind)
}

func mentionsMachines(word string) bool {
	return strings.Contains(word, "machine") || strings.Contains(word, "controlplane") || strings.HasSuffix(word, "stackserver")
}

// properSpelling returns the kind that was meant, or "" if the kind is no misspelling.
func properSpelling(id ID, singular string) string {
	for _, known := range knownKinds {
		if id.Kind != known.Kind && strings.EqualFold(singular, known.Kind) {
			return known.Kind
		}
	}
	if id.Group == InfrastructureGroup && (strings.HasSuffix(singular, "machinetemplate") || strings.HasSuffix(singular, "machine")) {
		return "AWSMachineTemplate"
	}
	return ""
}

// machineShapes give away a set or Machine whose kind or API group is not the one that we know.
var machineShapes = jsonpath.Places{
	jsonpath.Parse("spec.providerSpec"),
	jsonpath.Parse("spec.template.spec.providerSpec"),
	jsonpath.Keys("spec", "template", controlPlaneMachineKey),
	jsonpath.Parse("spec.template.spec.infrastructureRef"),
}

func describesMachines(obj runtime.Object, kind string) bool {
	if _, untyped := obj.(runtime.Unstructured); !untyped && !mentionsMachines(lettersOf(kind+reflect.TypeOf(obj).String())) {
		return false
	}
	read, err := Read(obj)
	if err != nil {
		return false
	}
	hasShape := func(content any) bool {
		_, found := machineShapes.Find(content)
		return found
	}
	items, _ := read.Object["items"].([]any)
	return hasShape(read.Object) || slices.ContainsFunc(items, hasShape)
}
