package azure

import machinev1beta1 "github.com/openshift/api/machine/v1beta1"

// Pool is the Azure half of a pool's spec, with install-config's field names. The
// zero value is the installer's default pool. It can be embedded in a custom resource.
//
// +kubebuilder:object:generate=true
type Pool struct {
	// InstanceType is the VM size. The default is Standard_D4as_v5, or
	// Standard_D4ps_v5 on arm64, and twice that for a control plane.
	// +optional
	InstanceType string `json:"type,omitempty"`

	// Zones, such as "1", default to all that offer the size. Those of a compute
	// pool are sorted. A size that is sold in no zone gives one set without a zone.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	Zones []string `json:"zones,omitempty"`

	// OSImage is the pool's own marketplace image. It wins over the Provider's.
	// +optional
	OSImage *OSImage `json:"osImage,omitempty"`

	// OSDisk is the boot disk.
	// +optional
	OSDisk OSDisk `json:"osDisk,omitzero"`

	// DataDisks are created and deleted with each machine.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=64
	DataDisks []DataDisk `json:"dataDisks,omitempty"`

	// UltraSSDCapability says whether machines can attach ultra disks.
	// +optional
	// +kubebuilder:validation:Enum=Enabled;Disabled
	UltraSSDCapability machinev1beta1.AzureUltraSSDCapabilityState `json:"ultraSSDCapability,omitempty"`

	// EncryptionAtHost encrypts temporary disks and caches too.
	// +optional
	EncryptionAtHost bool `json:"encryptionAtHost,omitempty"`

	// Settings makes the machines TrustedLaunch or ConfidentialVM.
	// +optional
	Settings *machinev1beta1.SecuritySettings `json:"settings,omitempty"`

	// VMNetworkingType defaults to Accelerated if the size is known to support it.
	// +optional
	VMNetworkingType NetworkingType `json:"vmNetworkingType,omitempty"`

	// Subnets, in the cluster's virtual network, take the place of the cluster's.
	// Several are sorted and given to the zones in turn.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	Subnets []string `json:"subnets,omitempty"`

	// SecurityGroup goes on the network interface, in place of the cluster's.
	// +optional
	SecurityGroup string `json:"securityGroup,omitempty"`

	// ApplicationSecurityGroups go on the network interface, in place of the cluster's.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=100
	ApplicationSecurityGroups []string `json:"applicationSecurityGroups,omitempty"`

	// Identity defaults to the cluster's.
	// +optional
	Identity *Identity `json:"identity,omitempty"`

	// BootDiagnostics defaults to Disabled, and to Managed for a control plane.
	// +optional
	BootDiagnostics *BootDiagnostics `json:"bootDiagnostics,omitempty"`

	// SpotVMOptions asks for spot machines, even when it is empty.
	// +optional
	SpotVMOptions *machinev1beta1.SpotVMOptions `json:"spotVMOptions,omitempty"`

	// UserTags are added to the cluster's, and win over them.
	// +optional
	UserTags map[string]string `json:"userTags,omitempty"`
}

// OSImage is a marketplace image.
//
// +kubebuilder:object:generate=true
type OSImage struct {
	Publisher string `json:"publisher"`
	Offer     string `json:"offer"`
	SKU       string `json:"sku"`
	Version   string `json:"version"`

	// Plan defaults to WithPurchasePlan.
	// +optional
	Plan Plan `json:"plan,omitempty"`
}

// Plan says whether a marketplace image is sold under a purchase plan.
//
// +kubebuilder:validation:Enum=WithPurchasePlan;NoPurchasePlan
type Plan string

// The two kinds of marketplace image.
const (
	WithPurchasePlan Plan = "WithPurchasePlan"
	NoPurchasePlan   Plan = "NoPurchasePlan"
)

// NetworkingType says whether a network interface bypasses the host.
//
// +kubebuilder:validation:Enum=Accelerated;Basic
type NetworkingType string

// The networking types.
const (
	AcceleratedNetworking NetworkingType = "Accelerated"
	BasicNetworking       NetworkingType = "Basic"
)

// Identity chooses the machines' managed identity.
//
// +kubebuilder:object:generate=true
type Identity struct {
	Type IdentityType `json:"type"`

	// UserAssignedIdentities holds at most one, since Machine API takes no more.
	// With none, the cluster's is used.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1
	UserAssignedIdentities []UserAssignedIdentity `json:"userAssignedIdentities,omitempty"`
}

// IdentityType says whether machines have a managed identity.
//
// +kubebuilder:validation:Enum=None;UserAssigned
type IdentityType string

// The identity types.
const (
	IdentityNone         IdentityType = "None"
	IdentityUserAssigned IdentityType = "UserAssigned"
)

// UserAssignedIdentity names an existing managed identity.
//
// +kubebuilder:object:generate=true
type UserAssignedIdentity struct {
	Subscription  string `json:"subscription"`
	ResourceGroup string `json:"resourceGroup"`
	Name          string `json:"name"`
}

// BootDiagnostics says where a machine's console output is kept.
//
// +kubebuilder:object:generate=true
type BootDiagnostics struct {
	Type DiagnosticsType `json:"type"`

	// ResourceGroup holds the storage account, for UserManaged.
	// +optional
	ResourceGroup string `json:"resourceGroup,omitempty"`

	// StorageAccountName is the storage account, for UserManaged.
	// +optional
	StorageAccountName string `json:"storageAccountName,omitempty"`
}

// DiagnosticsType says who provides the storage for boot diagnostics.
//
// +kubebuilder:validation:Enum=Disabled;Managed;UserManaged
type DiagnosticsType string

// The diagnostics types.
const (
	DiagnosticsDisabled    DiagnosticsType = "Disabled"
	DiagnosticsManaged     DiagnosticsType = "Managed"
	DiagnosticsUserManaged DiagnosticsType = "UserManaged"
)
