package refusal

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// MaxDataDisks is the number of LUNs that an Azure machine has.
const MaxDataDisks = 64

const (
	minDataDiskGB = 4
	maxDiskGB     = 32767
	maxDiskName   = 80

	// A Machine is named after its set and a dash, cut to 58 characters, and 5 random ones.
	maxNamePrefix = 58
	randomSuffix  = 5
)

var diskSuffix = regexp.MustCompile(`^[a-zA-Z0-9]([\w.-]*[a-zA-Z0-9])?$`)

// Azure judges the Azure provider spec of the set with this name.
func Azure(setName string, spec *machinev1beta1.AzureMachineProviderSpec, path *field.Path) (f Findings) {
	if size := spec.OSDisk.DiskSizeGB; size < 0 || size > maxDiskGB {
		f.Errors.Invalid(path, "osDisk.diskSizeGB", size, fmt.Sprintf("must be 1 to %d", maxDiskGB))
	}
	if f.Errors.AtMost(path, "dataDisks", len(spec.DataDisks), MaxDataDisks) {
		for i, disk := range spec.DataDisks {
			path := path.Child("dataDisks").Index(i)
			f.dataDiskName(disk.NameSuffix, setName, spec.DataDisks[:i], path)
			f.dataDisk(disk, spec.DataDisks[:i], spec.UltraSSDCapability, path)
		}
	}
	f.security(ptr.Deref(spec.SecurityProfile, machinev1beta1.SecurityProfile{}), spec.OSDisk.ManagedDisk.SecurityProfile.SecurityEncryptionType, path)
	return f
}

func (f *Findings) dataDiskName(suffix, setName string, earlier []machinev1beta1.DataDisk, path *field.Path) {
	room := maxDiskName - len("_") - min(len(setName+"-"), maxNamePrefix) - randomSuffix
	switch {
	case !diskSuffix.MatchString(suffix):
		f.Errors.Invalid(path, "nameSuffix", suffix, "must be letters, digits, _, . or -, starting and ending with a letter or digit")
	case len(suffix) > room:
		f.Errors.Invalid(path, "nameSuffix", suffix,
			fmt.Sprintf("follows the machine's name in a disk's name of at most %d characters; shorten it to %d", maxDiskName, room))
	case slices.ContainsFunc(earlier, func(other machinev1beta1.DataDisk) bool { return strings.EqualFold(other.NameSuffix, suffix) }):
		f.Errors = append(f.Errors, field.Duplicate(path.Child("nameSuffix"), suffix))
	}
}

func (f *Findings) dataDisk(disk machinev1beta1.DataDisk, earlier []machinev1beta1.DataDisk, ultra machinev1beta1.AzureUltraSSDCapabilityState, path *field.Path) {
	if disk.DiskSizeGB < minDataDiskGB {
		f.Errors.Invalid(path, "diskSizeGB", disk.DiskSizeGB, fmt.Sprintf("must be at least %d", minDataDiskGB))
	}
	if disk.Lun < 0 || disk.Lun >= MaxDataDisks {
		f.Errors.Invalid(path, "lun", disk.Lun, fmt.Sprintf("must be 0 to %d", MaxDataDisks-1))
	} else if slices.ContainsFunc(earlier, func(other machinev1beta1.DataDisk) bool { return other.Lun == disk.Lun }) {
		f.Errors = append(f.Errors, field.Duplicate(path.Child("lun"), disk.Lun))
	}
	if disk.ManagedDisk.StorageAccountType != machinev1beta1.StorageAccountUltraSSDLRS {
		return
	}
	if ultra == machinev1beta1.AzureUltraSSDCapabilityDisabled {
		f.Errors.Invalid(path, "managedDisk.storageAccountType", disk.ManagedDisk.StorageAccountType, "needs an ultraSSDCapability other than Disabled")
	}
	if disk.CachingType != "" && disk.CachingType != machinev1beta1.CachingTypeNone {
		f.Errors.Invalid(path, "cachingType", disk.CachingType, "ultra disks have no cache; use None")
	}
}

func (f *Findings) security(profile machinev1beta1.SecurityProfile, encryption machinev1beta1.SecurityEncryptionTypes, path *field.Path) {
	settings := profile.Settings
	if settings.SecurityType == machinev1beta1.SecurityTypesConfidentialVM {
		f.confidentialVM(profile, encryption, path)
		return
	}
	if settings.SecurityType == machinev1beta1.SecurityTypesTrustedLaunch && settings.TrustedLaunch == nil {
		f.Errors.Required(path, "securityProfile.settings.trustedLaunch", "TrustedLaunch needs its uefiSettings")
	}
	if encryption != "" {
		f.Errors.Forbidden(path, "osDisk.managedDisk.securityProfile", "needs the securityType ConfidentialVM")
	}
}

func (f *Findings) confidentialVM(profile machinev1beta1.SecurityProfile, encryption machinev1beta1.SecurityEncryptionTypes, path *field.Path) {
	if encryption == "" {
		f.Errors.Required(path, "osDisk.managedDisk.securityProfile.securityEncryptionType", "a ConfidentialVM needs VMGuestStateOnly or DiskWithVMGuestState")
	}
	wholeDisk := encryption == machinev1beta1.SecurityEncryptionTypesDiskWithVMGuestState
	if wholeDisk && ptr.Deref(profile.EncryptionAtHost, false) {
		f.Errors.Forbidden(path, "securityProfile.encryptionAtHost", "cannot be combined with DiskWithVMGuestState; remove one")
	}
	path = path.Child("securityProfile", "settings", "confidentialVM")
	uefi := ptr.Deref(profile.Settings.ConfidentialVM, machinev1beta1.ConfidentialVM{}).UEFISettings
	if uefi == (machinev1beta1.UEFISettings{}) {
		f.Errors.Required(path, "", "a ConfidentialVM needs its uefiSettings, with virtualizedTrustedPlatformModule Enabled")
		return
	}
	if module := uefi.VirtualizedTrustedPlatformModule; module != machinev1beta1.VirtualizedTrustedPlatformModulePolicyEnabled {
		f.Errors.Invalid(path, "uefiSettings.virtualizedTrustedPlatformModule", module, "a ConfidentialVM needs it Enabled")
	}
	if wholeDisk && uefi.SecureBoot != machinev1beta1.SecureBootPolicyEnabled {
		f.Errors.Invalid(path, "uefiSettings.secureBoot", uefi.SecureBoot, "DiskWithVMGuestState needs it Enabled")
	}
}
