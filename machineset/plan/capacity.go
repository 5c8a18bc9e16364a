package plan

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
)

var (
	// providerAnnotations are those that Machine API's providers rewrite on every reconcile.
	providerAnnotations = []string{names.MachineAPICPU, names.MachineAPIMemory, names.MachineAPIGPUs}
	sizeAnnotations     = slices.Concat(providerAnnotations, []string{names.CapacityCPU, names.CapacityMemory, names.CapacityGPUs, names.CapacityGPUType})
	nodeAnnotations     = []string{names.CapacityLabels, names.CapacityTaints}

	capacityLabelsPath = jsonpath.Annotation(names.CapacityLabels)
)

// keepCapacity makes the wanted scale-from-zero annotations describe the instance
// type that the set will really have, even if the facts now describe another or none.
func (p *pool) keepCapacity(d specifiedDomain, want map[string]any) {
	live, spec := d.live.Object, d.spec
	keep := func(keys ...string) {
		for _, key := range keys {
			var value any
			if _, ours := d.record.Fields["metadata"]["annotations"][key]; ours && spec.nextType == spec.liveType {
				value = jsonpath.Annotation(key).Get(live)
			}
			jsonpath.Annotation(key).Set(want, value)
		}
	}
	described := jsonpath.Annotation(names.CapacityCPU).Get(want) != nil
	if p.autoscaled && (!described || spec.nextType != spec.builtType) {
		keep(sizeAnnotations...)
	}
	if p.autoscaled && !described && len(spec.changed) == 0 {
		keep(names.CapacityDisk)
	}
	if p.autoscaled && capacityLabelsPath.Get(want) == nil {
		keep(nodeAnnotations...)
	}
	if !d.id.IsClusterAPI() && spec.nextType == spec.liveType {
		for _, key := range providerAnnotations {
			if note := jsonpath.Annotation(key); note.Get(want) != nil && note.Get(live) != nil {
				note.Set(want, note.Get(live))
			}
		}
	}
	if spec.nextType != spec.builtType || spec.architecture != p.result.Pool.Architecture {
		describeType(want, spec)
	}
	if spec.value != nil {
		describeSize(want, d)
	}
	// Machine API's own controllers rewrite these lists in any order.
	for _, key := range nodeAnnotations {
		if list := jsonpath.Annotation(key); list.Text(want) != "" && slices.Equal(entriesOf(list.Text(want)), entriesOf(list.Text(live))) {
			list.Set(want, list.Text(live))
		}
	}
}

func entriesOf(list string) []string { return slices.Sorted(strings.FieldsFuncSeq(list, isComma)) }

func isComma(r rune) bool { return r == ',' }

// correctCapacity takes from a set whose instance type changes whatever described the
// old one, whoever wrote that. Nobody else would: the controllers only fill gaps.
func (d specifiedDomain) correctCapacity(set, want map[string]any) {
	newArchitecture := d.record.Architecture != "" && d.record.Architecture != d.spec.architecture
	if !newArchitecture && (d.spec.liveType == "" || d.spec.nextType == d.spec.liveType) {
		return
	}
	for _, key := range sizeAnnotations {
		jsonpath.Annotation(key).Set(set, jsonpath.Annotation(key).Get(want))
	}
	describeType(set, d.spec)
}

// describeType corrects those of a set's capacity labels that follow from its machine spec. It adds none.
func describeType(set map[string]any, spec machineSpec) {
	values := map[string]string{names.ArchitectureLabel: string(spec.architecture), corev1.LabelInstanceTypeStable: spec.nextType}
	entries := strings.FieldsFunc(capacityLabelsPath.Text(set), isComma)
	for i, entry := range entries {
		if key, _, _ := strings.Cut(strings.TrimSpace(entry), "="); values[key] != "" {
			entries[i] = key + "=" + values[key]
		}
	}
	if len(entries) > 0 {
		capacityLabelsPath.Set(set, strings.Join(entries, ","))
	}
}

// describeSize takes from a spec that keeps live values the sizes that it gives in numbers.
func describeSize(set map[string]any, d specifiedDomain) {
	meaning, built := specOf(d.want.set, d.want.template)
	size, diskGiB := meaning.Sizes.Of(d.spec.value), meaning.BootDiskOf(d.spec.value)
	if disk := jsonpath.Annotation(names.CapacityDisk); diskGiB != meaning.BootDiskOf(built) && disk.Get(set) != nil {
		if disk.Set(set, nil); diskGiB > 0 {
			disk.Set(set, strconv.FormatInt(diskGiB, 10)+"Gi")
		}
	}
	if d.spec.nextType != d.spec.builtType && size.VCPUs > 0 && size.MemoryMiB > 0 && d.want.set.view().Annotation(names.CapacityCPU) != "" {
		cpus, memory := strconv.FormatInt(size.VCPUs, 10), strconv.FormatInt(size.MemoryMiB, 10)
		for key, value := range map[string]string{
			names.CapacityCPU: cpus, names.MachineAPICPU: cpus, names.CapacityMemory: memory + "Mi", names.MachineAPIMemory: memory,
		} {
			jsonpath.Annotation(key).Set(set, value)
		}
	}
	if size.GPUs > 0 && size.GPUs != meaning.Sizes.Of(built).GPUs && jsonpath.Annotation(names.CapacityCPU).Get(set) != nil {
		gpus := strconv.FormatInt(size.GPUs, 10)
		for key, value := range map[string]string{
			names.CapacityGPUs: gpus, names.MachineAPIGPUs: gpus, names.CapacityGPUType: names.GPUResource(d.spec.nextType),
		} {
			jsonpath.Annotation(key).Set(set, value)
		}
	}
}
