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

	// The remaining fields say what an Azure size is known to lack.

	// Zoneless says that the region sells the size, but in none of its zones.
	Zoneless bool `json:"zoneless,omitempty"`
	// NoPremiumDisks says that it cannot attach premium disks.
	NoPremiumDisks bool `json:"noPremiumDisks,omitempty"`
	// NoUltraDisksIn lists the zones in which it cannot attach ultra disks. The empty name stands for no zone.
	NoUltraDisksIn []string `json:"noUltraDisksIn,omitempty"`
	// MaxDataDisks is the most data disks that it can attach.
	MaxDataDisks int32 `json:"maxDataDisks,omitempty"`
	// NoEncryptionAtHost, NoTrustedLaunch and NoConfidentialVM rule out those security features.
	NoEncryptionAtHost bool `json:"noEncryptionAtHost,omitempty"`
	NoTrustedLaunch    bool `json:"noTrustedLaunch,omitempty"`
	NoConfidentialVM   bool `json:"noConfidentialVM,omitempty"`
}

// BootsGeneration2 says whether an Azure size takes a generation 2 image. A size
// whose generations are not known is taken to, as every default size does.
func (t InstanceType) BootsGeneration2() bool {
	return len(t.HyperVGenerations) == 0 || slices.Contains(t.HyperVGenerations, "V2")
}
