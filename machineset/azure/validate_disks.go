package azure

import (
	"fmt"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/refusal"
)

const (
	minStackDiskGB = 128
	maxStackDiskGB = 1023
)

func (b *builder) validateOSDisk() {
	disk := b.pool.OSDisk
	if b.ControlPlane {
		check.OneOf(&b.Errs, b.Platform, "osDisk.diskType", disk.DiskType, "Premium_LRS", "StandardSSD_LRS")
	} else {
		check.OneOf(&b.Errs, b.Platform, "osDisk.diskType", disk.DiskType, "Premium_LRS", "StandardSSD_LRS", "Standard_LRS")
	}
	if size := disk.DiskSizeGB; b.cluster.isStack() && size > 0 && (size < minStackDiskGB || size > maxStackDiskGB) {
		b.Errs.Invalid(b.Platform, "osDisk.diskSizeGB", size, fmt.Sprintf("must be %d to %d on Azure Stack Hub", minStackDiskGB, maxStackDiskGB))
	}
	b.validateEncryptionSet("osDisk.diskEncryptionSet", disk.DiskEncryptionSet)
	if profile := disk.SecurityProfile; profile != nil {
		check.RequiredOneOf(&b.Errs, b.Platform, "osDisk.securityProfile.securityEncryptionType", profile.SecurityEncryptionType,
			machinev1beta1.SecurityEncryptionTypesVMGuestStateOnly, machinev1beta1.SecurityEncryptionTypesDiskWithVMGuestState)
		b.validateEncryptionSet("osDisk.securityProfile.diskEncryptionSet", profile.DiskEncryptionSet)
	}
}

func (b *builder) validateEncryptionSet(name string, set *DiskEncryptionSet) {
	if set == nil {
		return
	}
	path := b.Platform.Child(name)
	if b.cluster.isStack() {
		b.Errs.Forbidden(path, "", "Azure Stack Hub has no disk encryption sets; remove it")
	}
	b.requireNames(path, "an encryption set needs resourceGroup and name", "resourceGroup", set.ResourceGroup, "name", set.Name)
	b.checkName(path, "subscriptionId", set.SubscriptionID)
	if set.SubscriptionID == "" && b.cluster.SubscriptionID == "" {
		b.Errs.Required(path, "subscriptionId", "give it here, or as cluster.subscriptionID")
	}
}

func (b *builder) validateDataDisks() {
	check.OneOf(&b.Errs, b.Platform, "ultraSSDCapability", b.pool.UltraSSDCapability,
		machinev1beta1.AzureUltraSSDCapabilityEnabled, machinev1beta1.AzureUltraSSDCapabilityDisabled)
	disks := b.pool.DataDisks
	if !b.Errs.AtMost(b.Platform, "dataDisks", len(disks), refusal.MaxDataDisks) {
		return
	}
	for i, disk := range disks {
		path := b.Platform.Child("dataDisks").Index(i)
		check.OneOf(&b.Errs, path, "cachingType", disk.CachingType, machinev1beta1.CachingTypeNone, machinev1beta1.CachingTypeReadOnly, machinev1beta1.CachingTypeReadWrite)
		b.validateManagedDisk(path, disk)
	}
}

func (b *builder) validateManagedDisk(path *field.Path, disk DataDisk) {
	managed := disk.ManagedDisk
	if set := managed.DiskEncryptionSet; set != nil {
		b.checkResourceID(path, "managedDisk.diskEncryptionSet.id", set.ID)
	}
	profile := managed.SecurityProfile
	if profile == nil {
		return
	}
	b.checkResourceID(path, "managedDisk.securityProfile.diskEncryptionSet.id", profile.DiskEncryptionSet.ID)
	if id := profile.DiskEncryptionSet.ID; id != "" && managed.DiskEncryptionSet != nil && managed.DiskEncryptionSet.ID != id {
		b.Errs.Invalid(path, "managedDisk.securityProfile.diskEncryptionSet.id", id, "differs from managedDisk.diskEncryptionSet; a disk has one set")
	}
	if profile.SecurityEncryptionType != "" {
		b.Warn(path.Child("managedDisk", "securityProfile", "securityEncryptionType"), "has no effect: Machine API has no encryption type for a data disk")
	}
}
