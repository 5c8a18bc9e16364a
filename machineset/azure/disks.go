package azure

import (
	"cmp"
	"fmt"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/refusal"
	"github.com/poolwright/poolwright/machineset"
)

// OSDisk is a machine's boot disk.
//
// +kubebuilder:object:generate=true
type OSDisk struct {
	// DiskSizeGB defaults to 128, and to 1024 for a control plane outside Azure Stack Hub.
	// +optional
	DiskSizeGB int32 `json:"diskSizeGB,omitempty"`

	// DiskType defaults to Premium_LRS. A control plane cannot use Standard_LRS.
	// +optional
	// +kubebuilder:validation:Enum=Premium_LRS;StandardSSD_LRS;Standard_LRS
	DiskType string `json:"diskType,omitempty"`

	// DiskEncryptionSet holds the customer's key.
	// +optional
	DiskEncryptionSet *DiskEncryptionSet `json:"diskEncryptionSet,omitempty"`

	// SecurityProfile is for a ConfidentialVM.
	// +optional
	SecurityProfile *DiskSecurityProfile `json:"securityProfile,omitempty"`
}

// DiskEncryptionSet names an existing disk encryption set.
//
// +kubebuilder:object:generate=true
type DiskEncryptionSet struct {
	// SubscriptionID defaults to the cluster's.
	// +optional
	SubscriptionID string `json:"subscriptionId,omitempty"`
	ResourceGroup  string `json:"resourceGroup"`
	Name           string `json:"name"`
}

// DiskSecurityProfile says how a ConfidentialVM's boot disk is encrypted.
//
// +kubebuilder:object:generate=true
type DiskSecurityProfile struct {
	// +kubebuilder:validation:Enum=VMGuestStateOnly;DiskWithVMGuestState
	SecurityEncryptionType machinev1beta1.SecurityEncryptionTypes `json:"securityEncryptionType"`

	// DiskEncryptionSet holds the customer's key.
	// +optional
	DiskEncryptionSet *DiskEncryptionSet `json:"diskEncryptionSet,omitempty"`
}

// DataDisk is an extra managed disk.
//
// +kubebuilder:object:generate=true
type DataDisk struct {
	// NameSuffix ends the disk's name, after the machine's and an underscore.
	// Together they have at most 80 characters.
	NameSuffix string `json:"nameSuffix"`
	DiskSizeGB int32  `json:"diskSizeGB"`

	// LUN is 0 to 63, and defaults to the lowest that is free.
	// +optional
	LUN *int32 `json:"lun,omitempty"`

	// +optional
	// +kubebuilder:validation:Enum=None;ReadOnly;ReadWrite
	CachingType machinev1beta1.CachingTypeOption `json:"cachingType,omitempty"`

	// +optional
	ManagedDisk ManagedDisk `json:"managedDisk,omitzero"`
}

// ManagedDisk is a data disk's storage.
//
// +kubebuilder:object:generate=true
type ManagedDisk struct {
	// StorageAccountType, such as UltraSSD_LRS, is left to Azure if it is empty.
	// +optional
	StorageAccountType machinev1beta1.StorageAccountType `json:"storageAccountType,omitempty"`

	// DiskEncryptionSet holds the customer's key.
	// +optional
	DiskEncryptionSet *machinev1beta1.DiskEncryptionSetParameters `json:"diskEncryptionSet,omitempty"`

	// SecurityProfile is install-config's other place for the encryption set.
	// Machine API has no encryption type for a data disk.
	// +optional
	SecurityProfile *machinev1beta1.VMDiskSecurityProfile `json:"securityProfile,omitempty"`
}

func (b *builder) osDisk() machinev1beta1.OSDisk {
	given, sizeGB := b.pool.OSDisk, int32(128)
	if b.ControlPlane && !b.cluster.isStack() {
		sizeGB = 1024
	}
	disk := machinev1beta1.OSDisk{
		OSType:     b.or("osDisk.osType", string(b.Pool.OperatingSystem), string(machineset.Linux)),
		DiskSizeGB: placement.Or(&b.Builder, "osDisk.diskSizeGB", given.DiskSizeGB, sizeGB),
	}
	disk.ManagedDisk.StorageAccountType = b.or("osDisk.managedDisk.storageAccountType", given.DiskType, "Premium_LRS")
	if given.DiskEncryptionSet != nil {
		disk.ManagedDisk.DiskEncryptionSet = &machinev1beta1.DiskEncryptionSetParameters{ID: b.encryptionSetID(given.DiskEncryptionSet)}
	}
	if profile := given.SecurityProfile; profile != nil {
		disk.ManagedDisk.SecurityProfile.SecurityEncryptionType = profile.SecurityEncryptionType
		disk.ManagedDisk.SecurityProfile.DiskEncryptionSet.ID = b.encryptionSetID(profile.DiskEncryptionSet)
	}
	return disk
}

func (b *builder) encryptionSetID(set *DiskEncryptionSet) string {
	if set == nil {
		return ""
	}
	return resourceID(cmp.Or(set.SubscriptionID, b.cluster.SubscriptionID), set.ResourceGroup, "Microsoft.Compute/diskEncryptionSets", set.Name)
}

func (b *builder) dataDisks() []machinev1beta1.DataDisk {
	var disks []machinev1beta1.DataDisk
	next := int32(0)
	if len(b.pool.DataDisks) > refusal.MaxDataDisks {
		return nil // reported already
	}
	for i, given := range b.pool.DataDisks {
		b.Unstated(fmt.Sprintf("dataDisks[%d].deletionPolicy", i))
		disk := machinev1beta1.DataDisk{
			NameSuffix:     given.NameSuffix,
			DiskSizeGB:     given.DiskSizeGB,
			CachingType:    given.CachingType,
			DeletionPolicy: machinev1beta1.DiskDeletionPolicyTypeDelete,
			ManagedDisk: machinev1beta1.DataDiskManagedDiskParameters{
				StorageAccountType: given.ManagedDisk.StorageAccountType,
				DiskEncryptionSet:  given.ManagedDisk.DiskEncryptionSet,
			},
		}
		if profile := given.ManagedDisk.SecurityProfile; profile != nil && profile.DiskEncryptionSet.ID != "" {
			disk.ManagedDisk.DiskEncryptionSet = &profile.DiskEncryptionSet
		}
		if given.LUN != nil {
			disk.Lun = *given.LUN
		} else {
			b.Unstated(fmt.Sprintf("dataDisks[%d].lun", i))
			for usesLUN(b.pool.DataDisks, next) {
				next++
			}
			disk.Lun, next = next, next+1
		}
		disks = append(disks, disk)
	}
	return disks
}

func usesLUN(disks []DataDisk, lun int32) bool {
	return slices.ContainsFunc(disks, func(disk DataDisk) bool { return disk.LUN != nil && *disk.LUN == lun })
}
