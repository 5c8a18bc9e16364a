package azure

import (
	"fmt"
	"regexp"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

const (
	maxDataDisks   = 64
	minDataDiskGB  = 4
	minStackDiskGB = 128
	maxStackDiskGB = 1023
)

var diskSuffix = regexp.MustCompile(`^[a-zA-Z0-9]([\w.-]{0,76}\w)?$`)

func (b *builder) validateOSDisk() {
	disk := b.pool.OSDisk
	if b.ControlPlane {
		check.OneOf(&b.Errs, b.Platform, "osDisk.diskType", disk.DiskType, "Premium_LRS", "StandardSSD_LRS")
	} else {
		check.OneOf(&b.Errs, b.Platform, "osDisk.diskType", disk.DiskType, "Premium_LRS", "StandardSSD_LRS", "Standard_LRS")
	}
	if size := disk.DiskSizeGB; size < 0 {
		b.Errs.Invalid(b.Platform, "osDisk.diskSizeGB", size, "must not be negative")
	} else if b.cluster.isStack() && size != 0 && (size < minStackDiskGB || size > maxStackDiskGB) {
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
	b.requireAll(path, "an encryption set needs resourceGroup and name", "resourceGroup", set.ResourceGroup, "name", set.Name)
	if set.SubscriptionID == "" && b.cluster.SubscriptionID == "" {
		b.Errs.Required(path, "subscriptionId", "give it here, or as cluster.subscriptionID")
	}
}

func (b *builder) validateDataDisks() {
	check.OneOf(&b.Errs, b.Platform, "ultraSSDCapability", b.pool.UltraSSDCapability,
		machinev1beta1.AzureUltraSSDCapabilityEnabled, machinev1beta1.AzureUltraSSDCapabilityDisabled)
	disks := b.pool.DataDisks
	if !b.Errs.AtMost(b.Platform, "dataDisks", len(disks), maxDataDisks) {
		return
	}
	for i, disk := range disks {
		path := b.Platform.Child("dataDisks").Index(i)
		if !diskSuffix.MatchString(disk.NameSuffix) {
			b.Errs.Invalid(path, "nameSuffix", disk.NameSuffix, "must be 1 to 78 letters, digits, _, . or -, starting with a letter or digit")
		} else if slices.ContainsFunc(disks[:i], func(other DataDisk) bool { return other.NameSuffix == disk.NameSuffix }) {
			b.Errs = append(b.Errs, field.Duplicate(path.Child("nameSuffix"), disk.NameSuffix))
		}
		if disk.DiskSizeGB < minDataDiskGB {
			b.Errs.Invalid(path, "diskSizeGB", disk.DiskSizeGB, fmt.Sprintf("must be at least %d", minDataDiskGB))
		}
		if lun := disk.LUN; lun != nil && (*lun < 0 || *lun >= maxDataDisks) {
			b.Errs.Invalid(path, "lun", *lun, fmt.Sprintf("must be 0 to %d", maxDataDisks-1))
		} else if lun != nil && usesLUN(disks[:i], *lun) {
			b.Errs = append(b.Errs, field.Duplicate(path.Child("lun"), *lun))
		}
		check.OneOf(&b.Errs, path, "cachingType", disk.CachingType, machinev1beta1.CachingTypeNone, machinev1beta1.CachingTypeReadOnly, machinev1beta1.CachingTypeReadWrite)
		b.validateManagedDisk(path, disk)
	}
}

func (b *builder) validateManagedDisk(path *field.Path, disk DataDisk) {
	managed := disk.ManagedDisk
	if managed.StorageAccountType == machinev1beta1.StorageAccountUltraSSDLRS {
		if b.pool.UltraSSDCapability == machinev1beta1.AzureUltraSSDCapabilityDisabled {
			b.Errs.Invalid(path, "managedDisk.storageAccountType", managed.StorageAccountType, "needs an ultraSSDCapability other than Disabled")
		}
		if disk.CachingType != "" && disk.CachingType != machinev1beta1.CachingTypeNone {
			b.Errs.Invalid(path, "cachingType", disk.CachingType, "ultra disks have no cache; use None")
		}
	}
	profile := managed.SecurityProfile
	if profile == nil {
		return
	}
	if id := profile.DiskEncryptionSet.ID; id != "" && managed.DiskEncryptionSet != nil && managed.DiskEncryptionSet.ID != id {
		b.Errs.Invalid(path, "managedDisk.securityProfile.diskEncryptionSet.id", id, "differs from managedDisk.diskEncryptionSet; a disk has one set")
	}
	if profile.SecurityEncryptionType != "" {
		b.Warn(path.Child("managedDisk", "securityProfile", "securityEncryptionType"), "has no effect: Machine API has no encryption type for a data disk")
	}
}
