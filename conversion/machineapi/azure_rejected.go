package machineapi

import (
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"
)

// What CAPZ's webhooks refuse. They cannot be imported, so these rules restate them.

const (
	maxAzureOSDiskGB                       = 2048
	minAzureDataDiskGB, maxAzureDataDiskGB = 4, 32767
	maxAzureLUN                            = 63
	azureUltraDisk                         = "UltraSSD_LRS"
)

var azureDiskTypes = []string{"Premium_LRS", "PremiumV2_LRS", "Premium_ZRS", "Standard_LRS", "StandardSSD_LRS", "StandardSSD_ZRS", azureUltraDisk}

func (c *converter) rejectedOnAzure(machine MachineSpec, providerSpec []byte, path *field.Path) {
	spec := machine.Azure
	c.rejectedAzureOSDisk(spec.OSDisk, path.Child("osDisk"))
	c.rejectedAzureSecurity(spec, path)
	for i, disk := range spec.DataDisks {
		c.rejectedAzureDataDisk(disk, spec.DataDisks[:i], indexIn(providerSpec, path, "dataDisks", "nameSuffix", disk.NameSuffix))
	}
	_, err := base64.StdEncoding.DecodeString(spec.SSHPublicKey)
	c.loseIf(err != nil, path, "sshPublicKey", "must be a public key in base64")
	if group := spec.CapacityReservationGroupID; group != nil {
		_, whole := cutPrefixFold(*group, azureSubscriptions)
		c.loseIf(!whole, path, "capacityReservationGroupID", "must be a whole ID, from /subscriptions/")
	}
}

func (c *converter) rejectedAzureOSDisk(disk capz.OSDisk, path *field.Path) {
	size, managed := valueOf(disk.DiskSizeGB), valueOf(disk.ManagedDisk)
	c.loseIf(size < 0 || size > maxAzureOSDiskGB, path, "diskSizeGB", "Cluster API takes OS disks of 1 to 2048 GB")
	c.rejectedAzureDiskType(disk.ManagedDisk, path)
	c.loseIf(managed.StorageAccountType == azureUltraDisk, path, "managedDisk.storageAccountType", "only a data disk can be "+azureUltraDisk)
	c.loseIf(disk.DiffDiskSettings != nil && managed.DiskEncryptionSet != nil, path, "managedDisk.diskEncryptionSet", "an ephemeral disk takes no encryption set; remove one of the two")
	security := valueOf(managed.SecurityProfile)
	c.loseIf(security.DiskEncryptionSet != nil && security.SecurityEncryptionType != capz.SecurityEncryptionTypeDiskWithVMGuestState,
		path, "managedDisk.securityProfile.diskEncryptionSet", "Cluster API takes it only with securityEncryptionType DiskWithVMGuestState")
}

func (c *converter) rejectedAzureDiskType(managed *capz.ManagedDiskParameters, disk *field.Path) {
	if managed != nil && !slices.Contains(azureDiskTypes, managed.StorageAccountType) {
		c.lose(disk.Child("managedDisk.storageAccountType"), "Cluster API has no default for a disk with other settings; set one of "+strings.Join(azureDiskTypes, ", "))
	}
}

func (c *converter) rejectedAzureDataDisk(disk capz.DataDisk, earlier []capz.DataDisk, path *field.Path) {
	c.loseIf(disk.DiskSizeGB < minAzureDataDiskGB || disk.DiskSizeGB > maxAzureDataDiskGB, path, "diskSizeGB", "Cluster API takes data disks of 4 to 32767 GB")
	sameName := func(other capz.DataDisk) bool { return strings.EqualFold(other.NameSuffix, disk.NameSuffix) }
	c.loseIf(disk.NameSuffix == "" || slices.ContainsFunc(earlier, sameName), path, "nameSuffix", "each disk needs a suffix of its own")
	if lun := disk.Lun; lun != nil {
		sameLUN := func(other capz.DataDisk) bool { return other.Lun != nil && *other.Lun == *lun }
		c.loseIf(*lun < 0 || *lun > maxAzureLUN || slices.ContainsFunc(earlier, sameLUN), path, "lun", "each disk needs a LUN of its own, from 0 to 63")
	}
	c.rejectedAzureDiskType(disk.ManagedDisk, path)
	isCached := disk.CachingType != "" && disk.CachingType != "None"
	c.loseIf(isCached && valueOf(disk.ManagedDisk).StorageAccountType == azureUltraDisk, path, "cachingType", "an ultra disk has no cache; use None")
}

func (c *converter) rejectedAzureSecurity(spec *capz.AzureMachineSpec, root *field.Path) {
	encryption := valueOf(valueOf(spec.OSDisk.ManagedDisk).SecurityProfile).SecurityEncryptionType
	if encryption == "" || spec.SecurityProfile == nil {
		return
	}
	profile, path := spec.SecurityProfile, root.Child("securityProfile")
	if profile.SecurityType != capz.SecurityTypesConfidentialVM {
		c.lose(path.Child("settings.securityType"), "the OS disk's securityEncryptionType needs ConfidentialVM")
		return
	}
	const settings = "settings.confidentialVM.uefiSettings."
	uefi, wholeDisk := valueOf(profile.UefiSettings), encryption == capz.SecurityEncryptionTypeDiskWithVMGuestState
	c.loseIf(!valueOf(uefi.VTpmEnabled), path, settings+"virtualizedTrustedPlatformModule", "a ConfidentialVM needs it Enabled")
	c.loseIf(wholeDisk && !valueOf(uefi.SecureBootEnabled), path, settings+"secureBoot", "DiskWithVMGuestState needs it Enabled")
	c.loseIf(wholeDisk && valueOf(profile.EncryptionAtHost), path, "encryptionAtHost", "cannot stand beside DiskWithVMGuestState; remove one of the two")
}
