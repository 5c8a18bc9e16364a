package quota

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/object"
)

// refuseHiddenMachines keeps a kind that is not read from passing for no machines.
func refuseHiddenMachines(obj runtime.Object, kind schema.GroupVersionKind) error {
	name := strings.ToLower(kind.Kind)
	switch {
	case strings.HasSuffix(name, "list") && (name == "list" || strings.Contains(name, "machine")):
		return fmt.Errorf("a %s %w; pass its items", kind.Kind, ErrUnsupported)
	case slices.Contains([]string{"machine", "machineset", "controlplanemachineset", "machinedeployment", "machinepool", "kubeadmcontrolplane"}, name),
		describesMachines(obj):
		return fmt.Errorf("a %s of %s %w; check its kind and apiVersion, or leave it out", kind.Kind, kind.GroupVersion(), ErrUnsupported)
	}
	return nil
}

// machinePaths give away a misspelt kind, and one that is newer than this package.
var machinePaths = [][]string{
	{"spec", "providerSpec"},
	{"spec", "template", "spec", "providerSpec"},
	{"spec", "template", "machines_v1beta1_machine_openshift_io"},
	{"spec", "template", "spec", "infrastructureRef"},
	{"spec", "machineTemplate"},
}

func describesMachines(obj runtime.Object) bool {
	read, err := object.Read(obj)
	if err != nil {
		return false
	}
	// A Cluster has an infrastructureRef too, and a pod autoscaler a scaleTargetRef.
	for _, key := range []string{"infrastructureRef", "scaleTargetRef"} {
		if kind, _, _ := unstructured.NestedString(read.Object, "spec", key, "kind"); strings.Contains(kind, machineKind) {
			return true
		}
	}
	return slices.ContainsFunc(machinePaths, func(path []string) bool {
		_, found, _ := unstructured.NestedFieldNoCopy(read.Object, path...)
		return found
	})
}
