package ibmcloud

// Pool is the IBM Cloud half of a pool's spec, with install-config's field names.
// Every field is optional. It can be embedded in a custom resource.
//
// +kubebuilder:object:generate=true
type Pool struct {
	// InstanceType is the instance profile. The default is bx2-4x16.
	// +optional
	InstanceType string `json:"type,omitempty"`

	// Zones, such as us-south-1, each get a set. The default is all of the region's.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	Zones []string `json:"zones,omitempty"`

	// Image is the name of the boot image, in place of the cluster's.
	// +optional
	Image string `json:"image,omitempty"`

	// BootVolume is the machines' only disk.
	// +optional
	BootVolume BootVolume `json:"bootVolume,omitzero"`

	// DedicatedHosts pair with Zones by position, and need Zones and InstanceType.
	// An empty list means none.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	DedicatedHosts []DedicatedHost `json:"dedicatedHosts,omitzero"`
}

// BootVolume is a boot disk. Machine API's provider has read all but the key only
// since June 2026; an older one ignores them.
//
// +kubebuilder:object:generate=true
type BootVolume struct {
	// EncryptionKey is the CRN of a Key Protect or Hyper Protect root key.
	// +optional
	EncryptionKey string `json:"encryptionKey,omitempty"`

	// Profile is the volume's storage profile. The provider's default is general-purpose.
	// +optional
	Profile string `json:"profile,omitempty"`

	// SizeGiB is left to the cloud if it is zero.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SizeGiB int64 `json:"sizeGiB,omitempty"`

	// IOPS is for the profiles that let you choose it.
	// +optional
	// +kubebuilder:validation:Minimum=0
	IOPS int64 `json:"iops,omitempty"`

	// Bandwidth is for the profiles that let you choose it.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Bandwidth int64 `json:"bandwidth,omitempty"`
}

// DedicatedHost is the host of one zone's machines. It needs a name or a profile.
//
// +kubebuilder:object:generate=true
type DedicatedHost struct {
	// Name is that of a host which exists.
	// +optional
	Name string `json:"name,omitempty"`

	// Profile, without a name, stands for the host that the installer makes:
	// infraID-dhost-compute-zone or infraID-dhost-control-plane-zone. Nothing else
	// makes one. Its family must be the instance type's.
	// +optional
	Profile string `json:"profile,omitempty"`
}
