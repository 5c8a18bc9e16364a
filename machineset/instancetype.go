package machineset

import "slices"

// InstanceType is what a cloud says about an EC2 instance type, an Azure VM size
// or an OpenStack flavor. A zero number or an empty string means not known.
//
// +kubebuilder:object:generate=true
type InstanceType struct {
	Name         string       `json:"name"`
	VCPUs        int64        `json:"vcpus,omitempty"`
	MemoryMiB    int64        `json:"memoryMiB,omitempty"`
	GPUs         int64        `json:"gpus,omitempty"`
	Architecture Architecture `json:"architecture,omitempty"`

	// ID is an OpenStack flavor's ID, which Cluster API can give in place of its name.
	ID string `json:"id,omitempty"`
	// Family is the Azure quota family, such as standardDASv5Family.
	Family string `json:"family,omitempty"`
	// QuotaVCPUs is what quota is charged where that is more than VCPUs, as for
	// Azure's constrained sizes.
	QuotaVCPUs int64 `json:"quotaVCPUs,omitempty"`
	// HyperVGenerations lists what an Azure size can boot: V1, V2 or both.
	HyperVGenerations []string `json:"hyperVGenerations,omitempty"`
	// AcceleratedNetworking says that an Azure size supports it.
	AcceleratedNetworking bool `json:"acceleratedNetworking,omitempty"`
	// Restricted says that this account cannot use the type anywhere in the region.
	Restricted bool `json:"restricted,omitempty"`
	// NoSpot says that the type is not sold to this account as a spot machine.
	NoSpot bool `json:"noSpot,omitempty"`
}

// BootsGeneration2 says whether an Azure size takes a generation 2 image. A size
// whose generations are not known is taken to, as every default size does.
func (t InstanceType) BootsGeneration2() bool {
	return len(t.HyperVGenerations) == 0 || slices.Contains(t.HyperVGenerations, "V2")
}
