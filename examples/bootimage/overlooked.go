package main

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

var setKinds = []string{
	"MachineSet.machine.openshift.io", "ControlPlaneMachineSet.machine.openshift.io",
	"MachineSet.cluster.x-k8s.io", "MachineDeployment.cluster.x-k8s.io",
}

// warnOfOverlooked keeps a failed export, or an export of the wrong kind, from passing for up to date.
func warnOfOverlooked(s cli.Streams, file string, objects []runtime.Object) {
	if len(objects) == 0 {
		s.Notef("warning: %s holds no objects", cli.Label(file))
	}
	var ignored []string
	for _, obj := range objects {
		kind := obj.GetObjectKind().GroupVersionKind().GroupKind()
		if !slices.Contains(setKinds, kind.String()) && !strings.HasSuffix(kind.Kind, "MachineTemplate") {
			ignored = append(ignored, kind.String())
		}
	}
	slices.Sort(ignored)
	for _, kind := range slices.Compact(ignored) {
		s.Notef("warning: ignoring objects of kind %q, which is no set of machines", kind)
	}
}
