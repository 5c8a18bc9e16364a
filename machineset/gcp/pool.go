package gcp

import machinev1beta1 "github.com/openshift/api/machine/v1beta1"

// Pool is the GCP half of a pool's spec, with install-config's field names. The
// zero value is the installer's default pool. It can be embedded in a custom resource.
//
// +kubebuilder:object:generate=true
type Pool struct {
	// InstanceType is the machine type. The default is n2-standard-4, or t2a-standard-4 on arm64.
	// +optional
	InstanceType string `json:"type,omitempty"`

	// Zones, such as us-central1-a, default to all that are up and offer the type,
	// sorted, without the AI zones.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	Zones []string `json:"zones,omitempty"`

	// OSImage is the pool's own image. It wins over the Provider's.
	// +optional
	OSImage *OSImage `json:"osImage,omitempty"`

	// OSDisk is the boot disk. Its default size is 128.
	// +optional
	OSDisk Disk `json:"osDisk,omitzero"`

	// DataDisks are created and deleted with each machine. Each needs a size.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=127
	DataDisks []DataDisk `json:"dataDisks,omitempty"`

	// Tags are network tags, which come before the cluster's own. In an
	// install-config, an empty list declines those of defaultMachinePlatform.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	Tags []string `json:"tags,omitzero"`

	// SecureBoot lets only signed software boot. It is off by default.
	// +optional
	// +kubebuilder:validation:Enum=Enabled;Disabled
	SecureBoot machinev1beta1.SecureBootPolicy `json:"secureBoot,omitempty"`

	// OnHostMaintenance defaults to Terminate for machines with GPUs, which cannot
	// migrate, and is otherwise left to Google.
	// +optional
	// +kubebuilder:validation:Enum=Migrate;Terminate
	OnHostMaintenance machinev1beta1.GCPHostMaintenanceType `json:"onHostMaintenance,omitempty"`

	// ConfidentialCompute encrypts the machines' memory. Unless it is Disabled, it needs
	// a family that has the technology, and OnHostMaintenance set to Terminate.
	// +optional
	// +kubebuilder:validation:Enum=Enabled;Disabled;AMDEncryptedVirtualization;AMDEncryptedVirtualizationNestedPaging;IntelTrustedDomainExtensions
	ConfidentialCompute machinev1beta1.ConfidentialComputePolicy `json:"confidentialCompute,omitempty"`

	// ServiceAccount is the address of the account that the machines run as. The default is the cluster's.
	// +optional
	ServiceAccount string `json:"serviceAccount,omitempty"`

	// ProvisioningModel defaults to Standard.
	// +optional
	ProvisioningModel ProvisioningModel `json:"provisioningModel,omitempty"`

	// GPUs attaches one type of GPU to n1 machines. The a2, a3, a4, a4x, g2 and g4
	// families come with theirs. An empty list takes the GPUs off a live set.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1
	GPUs []GPU `json:"gpus,omitzero"`

	// Subnet is the name of a subnet of the cluster's network. The default is the cluster's.
	// +optional
	Subnet string `json:"subnet,omitempty"`

	// UserLabels are added to the cluster's, and win over them.
	// +optional
	// +listType=map
	// +listMapKey=key
	// +kubebuilder:validation:MaxItems=32
	UserLabels []Label `json:"userLabels,omitempty"`
}

// OSImage is an image in a project.
//
// +kubebuilder:object:generate=true
type OSImage struct {
	Project string `json:"project"`
	// Name is the image's name, or family/NAME for the newest image of a family.
	Name string `json:"name"`
}

// Disk is a Persistent Disk or a Hyperdisk.
//
// +kubebuilder:object:generate=true
type Disk struct {
	// DiskSizeGB is in GiB, despite its name.
	// +optional
	// +kubebuilder:validation:Minimum=16
	// +kubebuilder:validation:Maximum=65536
	DiskSizeGB int64 `json:"diskSizeGB,omitempty"`

	// DiskType defaults to pd-ssd if the machine type's family takes it, and otherwise to hyperdisk-balanced.
	// +optional
	// +kubebuilder:validation:Enum=pd-standard;pd-balanced;pd-ssd;hyperdisk-balanced
	DiskType string `json:"diskType,omitempty"`

	// EncryptionKey is a key of your own for this disk. The default is a key that Google manages.
	// +optional
	EncryptionKey *EncryptionKey `json:"encryptionKey,omitempty"`
}

// DataDisk is a disk beside the boot disk.
//
// +kubebuilder:object:generate=true
type DataDisk struct {
	Disk `json:",inline"`

	// Image is what the disk holds at first. Without one it is blank on Cluster API, which
	// takes none. Machine API's webhook fills in a CoreOS image, so name an empty one there.
	// +optional
	Image *OSImage `json:"image,omitempty"`
}

// EncryptionKey says which Cloud KMS key encrypts a disk.
//
// +kubebuilder:object:generate=true
type EncryptionKey struct {
	KMSKey KMSKey `json:"kmsKey"`

	// KMSKeyServiceAccount is the address of the account that uses the key. The
	// default is Compute Engine's own.
	// +optional
	KMSKeyServiceAccount string `json:"kmsKeyServiceAccount,omitempty"`
}

// KMSKey is a key in Cloud KMS.
//
// +kubebuilder:object:generate=true
type KMSKey struct {
	Name    string `json:"name"`
	KeyRing string `json:"keyRing"`

	// Location is the key ring's. The default is the cluster's region.
	// +optional
	Location string `json:"location,omitempty"`

	// ProjectID defaults to the cluster's.
	// +optional
	ProjectID string `json:"projectID,omitempty"`
}

// ProvisioningModel is how machines are bought.
//
// +kubebuilder:validation:Enum=Standard;Spot;Preemptible
type ProvisioningModel string

// The provisioning models. Google can take Spot machines back at any time.
// Preemptible is the older form of Spot, whose machines also stop after 24 hours.
const (
	Standard    ProvisioningModel = "Standard"
	Spot        ProvisioningModel = "Spot"
	Preemptible ProvisioningModel = "Preemptible"
)

// GPU is the GPUs that are attached to each machine.
//
// +kubebuilder:object:generate=true
type GPU struct {
	// +kubebuilder:validation:Enum=nvidia-tesla-k80;nvidia-tesla-p100;nvidia-tesla-v100;nvidia-tesla-p4;nvidia-tesla-t4
	Type string `json:"type"`

	// Count defaults to 1.
	// +optional
	// +kubebuilder:validation:Minimum=1
	Count int32 `json:"count,omitempty"`
}

// Label is a label of a machine and its disks in Google Cloud, as for billing.
//
// +kubebuilder:object:generate=true
type Label struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}
