package nutanix

import (
	"cmp"
	"fmt"
	"slices"

	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

// dataDisks returns the pool's disks as they are in one domain, and whether that has all that they refer to.
func (b *builder) dataDisks(domain *FailureDomain) (disks []machinev1.NutanixVMDisk, resolved bool) {
	resolved = true
	resolve := func(i int, key string, reference StorageReference, listed []StorageReference, nameWillDo bool) StorageReference {
		name := reference.ReferenceName
		if name == "" || domain.Name == "" { // validation has seen to a reference name with no domain
			return reference
		}
		at := slices.IndexFunc(listed, func(item StorageReference) bool { return item.ReferenceName == name })
		if at >= 0 && (listed[at].UUID != "" || nameWillDo && listed[at].Name != "") {
			return listed[at]
		}
		resolved = false
		b.RestrictZone(domain.Name, field.Invalid(b.Platform.Child("dataDisks").Index(i).Child(key, "referenceName"), name,
			fmt.Sprintf("failure domain %q lists no UUID under this name; add it there", domain.Name)))
		return reference
	}
	for i, disk := range b.pool.DataDisks {
		built := machinev1.NutanixVMDisk{DiskSize: disk.DiskSize, DeviceProperties: disk.DeviceProperties}
		if config := disk.StorageConfig; config != nil {
			built.StorageConfig = &machinev1.NutanixVMStorageConfig{DiskMode: cmp.Or(config.DiskMode, machinev1.NutanixDiskModeStandard)}
			if config.StorageContainer != nil {
				uuid := resolve(i, "storageConfig.storageContainer", *config.StorageContainer, domain.StorageContainers, false).UUID
				built.StorageConfig.StorageContainer = &machinev1.NutanixStorageResourceIdentifier{Type: machinev1.NutanixIdentifierUUID, UUID: &uuid}
			}
		}
		if disk.DataSourceImage != nil {
			image := resolve(i, "dataSourceImage", *disk.DataSourceImage, domain.DataSourceImages, true)
			built.DataSource = new(cmp.Or(ByUUID(image.UUID), ByName(image.Name)))
		}
		disks = append(disks, built)
	}
	return disks, resolved
}

func (b *builder) validateDataDisks() {
	for i, disk := range b.pool.DataDisks {
		at := b.Platform.Child("dataDisks").Index(i)
		if disk.DiskSize.CmpInt64(1<<30) < 0 {
			b.Errs.Invalid(at, "diskSize", disk.DiskSize.String(), "must be at least 1Gi")
		}
		if device := disk.DeviceProperties; device != nil {
			b.validateDevice(at.Child("deviceProperties"), *device, b.pool.DataDisks[:i])
		}
		if config := disk.StorageConfig; config != nil {
			check.OneOf(&b.Errs, at, "storageConfig.diskMode", config.DiskMode, machinev1.NutanixDiskModeStandard, machinev1.NutanixDiskModeFlash)
			if container := config.StorageContainer; container != nil {
				b.validateReference(at.Child("storageConfig", "storageContainer"), container.ReferenceName, container.UUID, "uuid")
			}
		}
		if image := disk.DataSourceImage; image != nil {
			b.validateReference(at.Child("dataSourceImage"), image.ReferenceName, cmp.Or(image.UUID, image.Name), "uuid or name")
		}
	}
}

func (b *builder) validateReference(at *field.Path, referenceName, direct, directKeys string) {
	hasDomains := len(b.pool.FailureDomains) > 0
	switch {
	case direct != "" || referenceName != "" && hasDomains:
	case referenceName != "":
		b.Errs.Invalid(at, "referenceName", referenceName, "has a meaning only in a failure domain; name the pool's failureDomains, or give the "+directKeys)
	default:
		b.Errs.Required(at, "", "give its "+directKeys+", or a referenceName")
	}
}

func (b *builder) validateDevice(at *field.Path, device machinev1.NutanixVMDiskDeviceProperties, earlier []DataDisk) {
	const scsi, ide, sata = machinev1.NutanixDiskAdapterTypeSCSI, machinev1.NutanixDiskAdapterTypeIDE, machinev1.NutanixDiskAdapterTypeSATA
	check.RequiredOneOf(&b.Errs, at, "deviceType", device.DeviceType, machinev1.NutanixDiskDeviceTypeDisk, machinev1.NutanixDiskDeviceTypeCDROM)
	firstIsTaken := device.AdapterType == scsi // by the boot disk
	if device.DeviceType == machinev1.NutanixDiskDeviceTypeCDROM {
		check.RequiredOneOf(&b.Errs, at, "adapterType", device.AdapterType, ide, sata)
		firstIsTaken = device.AdapterType == ide // by the user data
	} else {
		check.RequiredOneOf(&b.Errs, at, "adapterType", device.AdapterType,
			scsi, ide, machinev1.NutanixDiskAdapterTypePCI, sata, machinev1.NutanixDiskAdapterTypeSPAPR)
	}
	switch {
	case device.DeviceIndex < 0:
		b.Errs.Invalid(at, "deviceIndex", device.DeviceIndex, "must not be negative")
	case device.DeviceIndex == 0 && firstIsTaken:
		b.Errs.Invalid(at, "deviceIndex", device.DeviceIndex, "is reserved on this adapter; start at 1")
	case slices.ContainsFunc(earlier, func(other DataDisk) bool { return other.DeviceProperties != nil && *other.DeviceProperties == device }):
		b.Errs = append(b.Errs, field.Duplicate(at.Child("deviceIndex"), device.DeviceIndex))
	}
}
