package machineset

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/names"
)

// newAutoscaler is unstructured because openshift/api has no type for it. That
// API refuses a maximum of zero, so such a set gets none.
func newAutoscaler(set *machinev1beta1.MachineSet, bounds Autoscaling) Object {
	if bounds.Max == 0 {
		return nil
	}
	autoscaler := &unstructured.Unstructured{Object: map[string]any{
		"apiVersion": "autoscaling.openshift.io/v1beta1",
		"kind":       "MachineAutoscaler",
		"spec": map[string]any{
			"minReplicas":    int64(bounds.Min),
			"maxReplicas":    int64(bounds.Max),
			"scaleTargetRef": map[string]any{"apiVersion": set.APIVersion, "kind": set.Kind, "name": set.Name},
		},
	}}
	autoscaler.SetNamespace(set.Namespace)
	autoscaler.SetName(set.Name)
	autoscaler.SetLabels(map[string]string{names.ClusterLabel: set.Labels[names.ClusterLabel], PoolLabel: set.Labels[PoolLabel]})
	autoscaler.SetAnnotations(map[string]string{FailureDomainAnnotation: set.Annotations[FailureDomainAnnotation]})
	return autoscaler
}

// annotateCapacity describes the set's next Node, so that the autoscaler can grow
// it from zero. Autoscalers differ in which of the two families of keys they read.
func annotateCapacity(set *machinev1beta1.MachineSet, pool Pool, placement Placement, canBeEmpty bool) {
	size, node := placement.InstanceType, set.Spec.Template.Spec
	if size.VCPUs <= 0 || size.MemoryMiB <= 0 {
		return
	}
	annotateSize(set.Annotations, size)
	labels, taints := map[string]string{}, slices.Clip(node.Taints)
	if canBeEmpty { // while a set has a Node, the autoscaler copies that one instead
		if placement.DiskGiB > 0 {
			set.Annotations[names.CapacityDisk] = strconv.FormatInt(placement.DiskGiB, 10) + "Gi"
		}
		maps.Copy(labels, placement.CloudLabels)
	}
	maps.Copy(labels, node.Labels)
	labels[names.ArchitectureLabel] = string(pool.Architecture)
	if pool.OperatingSystem == Windows {
		labels[corev1.LabelOSStable] = string(corev1.Windows)
		if indexOfTaint(taints, windowsTaint) < 0 {
			taints = append(taints, windowsTaint)
		}
	}

	var entries []string
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		entries = append(entries, key+"="+labels[key])
	}
	set.Annotations[names.CapacityLabels] = strings.Join(entries, ",")
	if entries = nil; len(taints) > 0 {
		for _, taint := range taints {
			entries = append(entries, taint.ToString())
		}
		set.Annotations[names.CapacityTaints] = strings.Join(entries, ",")
	}
}

// windowsTaint is what a Windows kubelet registers its Node with.
var windowsTaint = corev1.Taint{Key: "os", Value: string(Windows), Effect: corev1.TaintEffectNoSchedule}

func annotateSize(annotations map[string]string, size InstanceType) {
	cpus, memory := strconv.FormatInt(size.VCPUs, 10), strconv.FormatInt(size.MemoryMiB, 10)
	annotations[names.CapacityCPU], annotations[names.MachineAPICPU] = cpus, cpus
	annotations[names.CapacityMemory], annotations[names.MachineAPIMemory] = memory+"Mi", memory
	if size.GPUs > 0 {
		gpus := strconv.FormatInt(size.GPUs, 10)
		annotations[names.CapacityGPUs], annotations[names.MachineAPIGPUs] = gpus, gpus
		annotations[names.CapacityGPUType] = names.GPUResource(size.Name)
	}
}
