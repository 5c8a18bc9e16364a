package vsphere

import machinev1beta1 "github.com/openshift/api/machine/v1beta1"

// Pool is the vSphere half of a pool's spec, with install-config's field names.
// Every field is optional. It can be embedded in a custom resource.
//
// +kubebuilder:object:generate=true
type Pool struct {
	// CPUs is the number of vCPUs, and a multiple of CoresPerSocket. The default is 4.
	// +optional
	// +kubebuilder:validation:Minimum=0
	CPUs int32 `json:"cpus,omitempty"`

	// CoresPerSocket defaults to 4.
	// +optional
	// +kubebuilder:validation:Minimum=0
	CoresPerSocket int32 `json:"coresPerSocket,omitempty"`

	// MemoryMiB defaults to 16384.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MemoryMiB int64 `json:"memoryMB,omitempty"`

	// OSDisk is the disk that is cloned from the template.
	// +optional
	OSDisk OSDisk `json:"osDisk,omitzero"`

	// DataDisks are further disks, with names that differ. An empty list means none.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=29
	DataDisks []machinev1beta1.VSphereDisk `json:"dataDisks,omitzero"`

	// Zones are the names of failure domains, not their zone tags. The default is all of the cluster's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Zones []string `json:"zones,omitempty"`

	// Template replaces every failure domain's, by name or path.
	// +optional
	Template string `json:"template,omitempty"`

	// ResourcePool replaces every failure domain's, and must be in each one's compute cluster.
	// +optional
	ResourcePool string `json:"resourcePool,omitempty"`

	// TagIDs replace every failure domain's. An empty list means none.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	TagIDs []string `json:"tagIDs,omitzero"`

	// NetworkDevices pair by position with a failure domain's networks. Without
	// any, every device uses DHCP.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=10
	NetworkDevices []NetworkDevice `json:"networkDevices,omitempty"`
}

// OSDisk is the boot disk.
//
// +kubebuilder:object:generate=true
type OSDisk struct {
	// SizeGiB is at least the size of the template's disk. The default is 120.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SizeGiB int32 `json:"diskSizeGB,omitempty"`
}

// NetworkDevice says how one network device gets its addresses. It has no literal
// addresses, since all the machines of a set would get the same.
//
// +kubebuilder:object:generate=true
type NetworkDevice struct {
	// NetworkName replaces the failure domain's network in this position. A device
	// beyond the domain's networks needs one.
	// +optional
	NetworkName string `json:"networkName,omitempty"`

	// AddressesFromPools gives each machine an address from each of these IPAM
	// pools, whose controller must be running. Resource is the pool's kind. An
	// empty list means DHCP.
	// +optional
	// +listType=atomic
	AddressesFromPools []machinev1beta1.AddressesFromPool `json:"addressesFromPools,omitzero"`

	// Gateway is the address of the default gateway.
	// +optional
	Gateway string `json:"gateway,omitempty"`

	// Nameservers are the addresses of DNS servers.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=3
	Nameservers []string `json:"nameservers,omitempty"`
}
