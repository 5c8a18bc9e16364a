package nutanix

import (
	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Pool is the Nutanix half of a pool's spec, with install-config's field names.
// Every field is optional. It can be embedded in a custom resource.
//
// +kubebuilder:object:generate=true
type Pool struct {
	// Sockets is the number of CPU sockets: a machine has Sockets times
	// CoresPerSocket vCPUs. The default is 4, and for a control plane 8.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Sockets int32 `json:"cpus,omitempty"`

	// CoresPerSocket defaults to 1.
	// +optional
	// +kubebuilder:validation:Minimum=0
	CoresPerSocket int32 `json:"coresPerSocket,omitempty"`

	// MemoryMiB is at least 2048. The default is 16384.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MemoryMiB int64 `json:"memoryMiB,omitempty"`

	// OSDisk is the boot disk.
	// +optional
	OSDisk OSDisk `json:"osDisk,omitzero"`

	// BootType is Legacy, UEFI or SecureBoot. Prism's default is Legacy.
	// +optional
	BootType machinev1.NutanixBootType `json:"bootType,omitempty"`

	// Image is the name of the boot image in Prism, in place of the cluster's.
	// +optional
	Image string `json:"image,omitempty"`

	// Project is the Prism project that the machines belong to, by UUID or name.
	// +optional
	Project *machinev1.NutanixResourceIdentifier `json:"project,omitempty"`

	// Categories go on the machines. An empty list means none.
	// +optional
	// +listType=atomic
	Categories []machinev1.NutanixCategory `json:"categories,omitzero"`

	// GPUs has an item for each GPU of a compute machine. An empty list means none.
	// +optional
	// +listType=atomic
	GPUs []machinev1.NutanixGPU `json:"gpus,omitzero"`

	// DataDisks are a compute machine's further disks. An empty list means none.
	// +optional
	// +listType=atomic
	DataDisks []DataDisk `json:"dataDisks,omitzero"`

	// FailureDomains are names of the cluster's, with a set for each. Without any,
	// the pool has one set, on the cluster's own Prism Element.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	FailureDomains []string `json:"failureDomains,omitempty"`
}

// OSDisk is the boot disk.
//
// +kubebuilder:object:generate=true
type OSDisk struct {
	// SizeGiB is at least 20. The default is 120.
	// +optional
	// +kubebuilder:validation:Minimum=0
	SizeGiB int64 `json:"diskSizeGiB,omitempty"`
}

// DataDisk is a disk or CD-ROM beside the boot disk.
//
// +kubebuilder:object:generate=true
type DataDisk struct {
	// DiskSize is at least 1Gi.
	DiskSize resource.Quantity `json:"diskSize"`

	// DeviceProperties says where the disk is attached. Index 0 is taken on SCSI
	// for disks, and on IDE for CD-ROMs.
	// +optional
	DeviceProperties *machinev1.NutanixVMDiskDeviceProperties `json:"deviceProperties,omitempty"`

	// StorageConfig says where and how the disk is stored.
	// +optional
	StorageConfig *StorageConfig `json:"storageConfig,omitempty"`

	// DataSourceImage is what the disk starts with. Without one it is empty.
	// +optional
	DataSourceImage *StorageReference `json:"dataSourceImage,omitempty"`
}

// StorageConfig says where and how a data disk is stored.
//
// +kubebuilder:object:generate=true
type StorageConfig struct {
	// DiskMode is Standard, which is the default, or Flash.
	// +optional
	DiskMode machinev1.NutanixDiskMode `json:"diskMode,omitempty"`

	// StorageContainer needs a UUID or a reference name.
	// +optional
	StorageContainer *StorageReference `json:"storageContainer,omitempty"`
}

// StorageReference is a storage container or an image.
//
// +kubebuilder:object:generate=true
type StorageReference struct {
	// ReferenceName stands for a different one in each failure domain: the one
	// that the domain lists under this name. It wins over UUID and Name.
	// +optional
	ReferenceName string `json:"referenceName,omitempty"`

	// UUID wins over Name.
	// +optional
	UUID string `json:"uuid,omitempty"`

	// Name is enough for an image, but not for a storage container.
	// +optional
	Name string `json:"name,omitempty"`
}
