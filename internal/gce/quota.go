package gce

import (
	"slices"
	"strings"
)

// Quotas by their metrics' names. The two for all regions exist only on some projects.
const (
	AllCPUs         = "CPUS_ALL_REGIONS"
	AllGPUs         = "GPUS_ALL_REGIONS"
	PreemptibleCPUs = "PREEMPTIBLE_CPUS"
	Instances       = "INSTANCES"
	Addresses       = "IN_USE_ADDRESSES"
	HyperdiskGiB    = "HDB_TOTAL_GB"
)

// Newer families share a metric, with a limit for each. Such a quota's name is the prefix and the family.
const (
	PerVMFamily  = "CPUS_PER_VM_FAMILY/"
	PerGPUFamily = "GPUS_PER_GPU_FAMILY/"
)

var (
	familiesWithOwnMetric = []string{"n2", "n2d", "t2a", "t2d", "c2", "c2d", "c3", "m1", "m2", "m3"}
	familiesByDimension   = []string{"n4", "n4a", "n4d", "c3d", "c4", "c4a", "c4d", "c4n", "z3", "z4d", "m4", "m4n", "x4", "x5", "h3", "h4d"}
)

// CPUQuota names the regional quota of a machine's vCPUs. It is empty for a family
// that is not known, and for one that includes GPUs, whose quota is all that it needs.
func (t MachineType) CPUQuota() string {
	switch family := t.Family(); {
	case family == "n1" || family == "e2":
		return "CPUS"
	case slices.Contains(familiesWithOwnMetric, family):
		return strings.ToUpper(family) + "_CPUS"
	case slices.Contains(familiesByDimension, family):
		return PerVMFamily + strings.ToUpper(family)
	}
	return ""
}

// DiskQuota names the regional quota of a disk type's GiB, or is empty.
func DiskQuota(diskType string) string { return diskQuotas[diskType] }

var diskQuotas = map[string]string{StandardDisk: "DISKS_TOTAL_GB", BalancedDisk: "SSD_TOTAL_GB", SSDDisk: "SSD_TOTAL_GB", HyperdiskDisk: HyperdiskGiB}

// GPUQuotas names the regional quotas of one type of GPU.
type GPUQuotas struct {
	// Standard is empty for a GPU that is sold only by reservation or as spot.
	Standard string
	// Older is a second quota that the same GPUs count against, where a project has it.
	Older string
	// Spot takes over for spot machines once it has been granted.
	Spot string
}

// GPUQuotasOf gives the zero value for a type that is not known.
func GPUQuotasOf(gpuType string) GPUQuotas { return gpuQuotas[gpuType] }

var gpuQuotas = map[string]GPUQuotas{
	"nvidia-tesla-k80":      ownMetric("K80"),
	"nvidia-tesla-p4":       ownMetric("P4"),
	"nvidia-tesla-p100":     ownMetric("P100"),
	"nvidia-tesla-v100":     ownMetric("V100"),
	"nvidia-tesla-t4":       ownMetric("T4"),
	"nvidia-tesla-a100":     ownMetric("A100"),
	"nvidia-a100-80gb":      ownMetric("A100_80GB"),
	"nvidia-l4":             {Standard: PerGPUFamily + "NVIDIA_L4", Older: "NVIDIA_L4_GPUS", Spot: spotMetric("L4")},
	"nvidia-h100-80gb":      byDimension("H100"),
	"nvidia-h100-mega-80gb": byDimension("H100_MEGA"),
	"nvidia-rtx-pro-6000":   byDimension("RTX_PRO_6000"),
	"nvidia-h200-141gb":     {Spot: spotMetric("H200")},
	"nvidia-b200":           {Spot: spotMetric("B200")},
	"nvidia-gb200":          {Spot: spotMetric("GB200")},
}

func spotMetric(model string) string { return "PREEMPTIBLE_NVIDIA_" + model + "_GPUS" }

func ownMetric(model string) GPUQuotas {
	return GPUQuotas{Standard: "NVIDIA_" + model + "_GPUS", Spot: spotMetric(model)}
}

func byDimension(model string) GPUQuotas {
	return GPUQuotas{Standard: PerGPUFamily + "NVIDIA_" + model, Spot: spotMetric(model)}
}

// FamilyQuotas lists, sorted, the known quotas that have a limit for each family.
func FamilyQuotas() []string {
	var names []string
	for _, family := range familiesByDimension {
		names = append(names, MachineType(family).CPUQuota())
	}
	for _, quotas := range gpuQuotas {
		if strings.HasPrefix(quotas.Standard, PerGPUFamily) {
			names = append(names, quotas.Standard)
		}
	}
	slices.Sort(names)
	return names
}
