// Package livesets chooses the live MachineSets that a cluster's facts are read from.
package livesets

import (
	"cmp"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

const osLabel = "machine.openshift.io/os-id"

// ModelFirst returns copies of a cluster's Machine API MachineSets for Linux, in
// order of how likely they are to hold the cluster's own names: the worker pool's,
// then the oldest. Age comes before ownership, so that neither a new set nor an
// adoption changes the model.
func ModelFirst[T runtime.Object](infraID string, live []T) []machinev1beta1.MachineSet {
	var sets []machinev1beta1.MachineSet
	for _, obj := range live {
		if set, ok := read(obj); ok && clusterOf(&set) == infraID && !IsWindows(&set) {
			sets = append(sets, set)
		}
	}
	slices.SortFunc(sets, func(a, b machinev1beta1.MachineSet) int {
		return cmp.Or(
			trueFirst(IsWorkers(infraID, &a), IsWorkers(infraID, &b)),
			a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
			trueFirst(!IsBuilt(&a), !IsBuilt(&b)),
			cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Namespace, b.Namespace),
		)
	})
	return sets
}

// IsWorkers says that a set is named as those of the installer's worker pool are.
func IsWorkers(infraID string, set *machinev1beta1.MachineSet) bool {
	return strings.HasPrefix(set.Name+"-", infraID+"-worker-") && cmp.Or(set.Labels[machineset.PoolLabel], "worker") == "worker"
}

// IsBuilt says that a pool of this library writes the set, so it may hold that pool's own choices.
func IsBuilt(set *machinev1beta1.MachineSet) bool { return set.Labels[machineset.PoolLabel] != "" }

// IsWindows says that a set starts Windows nodes.
func IsWindows(set *machinev1beta1.MachineSet) bool {
	return strings.EqualFold(set.Spec.Template.Labels[osLabel], "Windows")
}

func read(obj runtime.Object) (set machinev1beta1.MachineSet, ok bool) {
	if kind, err := object.KindOf(obj); err != nil || kind.Group != object.MachineAPIGroup || kind.Kind != "MachineSet" {
		return set, false
	}
	content, err := object.Read(obj)
	if err != nil {
		return set, false
	}
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(content.Object, &set)
	return set, err == nil
}

func clusterOf(set *machinev1beta1.MachineSet) string {
	return cmp.Or(set.Spec.Selector.MatchLabels[names.ClusterLabel], set.Labels[names.ClusterLabel], set.Spec.Template.Labels[names.ClusterLabel])
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
