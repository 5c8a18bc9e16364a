package gce

import (
	"maps"
	"slices"
	"strings"
)

// attachable gives, for each GPU that Machine API can attach to an n1, how many one machine can have.
var attachable = map[string][]int32{
	"nvidia-tesla-k80":  {1, 2, 4, 8},
	"nvidia-tesla-p100": {1, 2, 4},
	"nvidia-tesla-v100": {1, 2, 4, 8},
	"nvidia-tesla-p4":   {1, 2, 4},
	"nvidia-tesla-t4":   {1, 2, 4},
}

// AttachableGPUs lists the GPU types that can be attached, sorted.
var AttachableGPUs = slices.Sorted(maps.Keys(attachable))

// GPUCounts lists how many GPUs of an attachable type a machine can have. Do not change it.
func GPUCounts(gpuType string) []int32 { return attachable[gpuType] }

// RefusesGPUs says that the family is known, and that no GPU can be attached to it.
func (t MachineType) RefusesGPUs() bool { return t.Known() && t.Family() != "n1" }

// IncludesGPUs says that every machine of the family comes with GPUs.
func (t MachineType) IncludesGPUs() bool {
	return slices.Contains([]string{"a2", "a3", "a4", "a4x", "g2", "g4"}, t.Family())
}

// includedGPUs is keyed by the start of a machine type's name.
var includedGPUs = map[string]string{
	"a2-highgpu": "nvidia-tesla-a100", "a2-megagpu": "nvidia-tesla-a100", "a2-ultragpu": "nvidia-a100-80gb",
	"a3-highgpu": "nvidia-h100-80gb", "a3-edgegpu": "nvidia-h100-80gb", "a3-megagpu": "nvidia-h100-mega-80gb",
	"a3-ultragpu": "nvidia-h200-141gb", "a4-highgpu": "nvidia-b200", "a4x-highgpu": "nvidia-gb200",
	"g2-standard": "nvidia-l4", "g2-custom": "nvidia-l4", "g4-standard": "nvidia-rtx-pro-6000",
}

// gpusByVCPUs serves the families whose names count vCPUs and not GPUs.
var gpusByVCPUs = map[string]map[string]int64{
	"g2": {"4": 1, "8": 1, "12": 1, "16": 1, "24": 2, "32": 1, "48": 4, "96": 8},
	"g4": {"48": 1, "96": 2, "192": 4, "384": 8},
}

// IncludedGPUs returns the type and number of the GPUs that come with a machine.
// Either is zero if there are none, or if the name does not tell.
func (t MachineType) IncludedGPUs() (gpuType string, gpus int64) {
	if !t.IncludesGPUs() {
		return "", 0
	}
	parts := strings.Split(string(t), "-")
	if len(parts) < 3 {
		return "", 0
	}
	gpuType = includedGPUs[parts[0]+"-"+parts[1]]
	if number, ok := strings.CutSuffix(parts[2], "g"); ok {
		return gpuType, count(number)
	}
	return gpuType, gpusByVCPUs[parts[0]][parts[2]]
}
