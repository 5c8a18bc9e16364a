package machineapi

import (
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"
)

// What CAPZ's webhooks refuse, beyond the rules in package refusal. They cannot be imported.

const (
	maxAzureOSDiskGB   = 2048
	maxAzureDataDiskGB = 32767
	azureUltraDisk     = "UltraSSD_LRS"
)

var azureDiskTypes = []string{"Premium_LRS", "PremiumV2_LRS", "Premium_ZRS", "Standard_LRS", "StandardSSD_LRS", "StandardSSD_ZRS", azureUltraDisk}

func (c *converter) rejectedOnAzure(machine MachineSpec, providerSpec []byte, path *field.Path) {
	spec := machine.Azure
	c.rejectedAzureOSDisk(spec.OSDisk, path.Child("osDisk"))
	for _, disk := range spec.DataDisks {
		at := indexIn(providerSpec, path, "dataDisks", "nameSuffix", disk.NameSuffix)
		c.loseIf(disk.DiskSizeGB > maxAzureDataDiskGB, at, "diskSizeGB", "Cluster API takes data disks of up to 32767 GB")
		c.rejectedAzureDiskType(disk.ManagedDisk, at)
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
