package plan

import (
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
)

var (
	sizeAnnotations = []string{
		names.CapacityCPU, names.CapacityMemory, names.CapacityGPUs, names.CapacityGPUType, names.CapacityDisk,
		names.MachineAPICPU, names.MachineAPIMemory, names.MachineAPIGPUs,
	}
	nodeAnnotations = []string{names.CapacityLabels, names.CapacityTaints}
)

// keepCapacity makes the wanted scale-from-zero annotations describe the instance
// type that the set will really have, even if the facts now describe another or none.
func (p *pool) keepCapacity(d specifiedDomain, want map[string]any) {
	live, spec := d.live.Object, d.spec
	described := jsonpath.Annotation(names.CapacityCPU).Get(want) != nil
	keep := func(keys []string) {
		for _, key := range keys {
			_, ours := d.record.Fields["metadata"]["annotations"][key]
			if ours && spec.nextType == spec.liveType {
				jsonpath.Annotation(key).Set(want, jsonpath.Annotation(key).Get(live))
			} else {
				jsonpath.Annotation(key).Set(want, nil)
			}
		}
	}
	if p.autoscaled && (!described || spec.nextType != spec.builtType) {
		keep(sizeAnnotations)
	}
	if p.autoscaled && !described {
		keep(nodeAnnotations)
	}
	// Machine API's own controllers rewrite these lists in any order.
	entries := func(text string) []string { return slices.Sorted(strings.SplitSeq(text, ",")) }
	for _, key := range nodeAnnotations {
		if list := jsonpath.Annotation(key); list.Text(want) != "" && slices.Equal(entries(list.Text(want)), entries(list.Text(live))) {
			list.Set(want, list.Text(live))
		}
	}
}
