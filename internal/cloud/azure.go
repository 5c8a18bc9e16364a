package cloud

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/machineset"
)

// Azure is Microsoft Azure.
var Azure = register(Cloud{
	Platform: configv1.AzurePlatformType,
	ProviderSpec: &Spec{
		Kind:            "AzureMachineProviderSpec",
		BootDiskGiB:     jsonpath.AnyOf("osDisk.diskSizeGB"),
		Telltales:       jsonpath.AnyOf("vmSize"),
		InstanceType:    jsonpath.AnyOf("vmSize"),
		FollowsType:     jsonpath.AnyOf("acceleratedNetworking"),
		Zone:            jsonpath.AnyOf("zone"),
		Subnet:          jsonpath.AnyOf("subnet"),
		Image:           jsonpath.AnyOf("image"),
		OperatingSystem: jsonpath.AnyOf("osDisk.osType"),
		ImageName:       jsonpath.AnyOf("image.sku"),
		Filled:          jsonpath.AnyOf("vmSize", "vnet", "subnet"),
		Canonical:       azureProviderSpecTable.Compile(),
		Merge:           azureMerge,
	},
	Template: &Spec{
		Kind:            "AzureMachineTemplate",
		BootDiskGiB:     jsonpath.AnyOf("osDisk.diskSizeGB"),
		InstanceType:    jsonpath.AnyOf("vmSize"),
		FollowsType:     jsonpath.AnyOf("networkInterfaces[0].acceleratedNetworking", "acceleratedNetworking"),
		Zone:            jsonpath.AnyOf("failureDomain"),
		Subnet:          jsonpath.AnyOf("networkInterfaces[0].subnetName", "subnetName"),
		Image:           jsonpath.AnyOf("image"),
		OperatingSystem: jsonpath.AnyOf("osDisk.osType"),
		ImageName:       jsonpath.AnyOf("image.marketplace.sku"),
		Filled:          jsonpath.AnyOf("sshPublicKey", "systemAssignedIdentityRole", "spotVMOptions.evictionPolicy", "diagnostics"),
		Canonical:       azureTemplateTable.Compile(),
		Merge:           azureMerge,
	},
	TemplateVersion: "v1beta1",
	ControlPlane:    ControlPlaneDomains{Key: "azure", Zone: jsonpath.AnyOf("zone")},
	TypeArchitectures: []Pattern{
		// A p among the letters after the vCPUs is Arm, as in Standard_D4ps_v5.
		Matching(`(?i)^Standard_[a-z]+\d+(-\d+)?[a-z]*p[a-z]*(_|$)`, machineset.ARM64),
		// A size that names its accelerator, as Standard_ND128isr_NDR_GB200_v6 does, may be either.
		Matching(`(?i)^Standard_[a-z]+\d+(-\d+)?[a-z]*(_v\d+)?(_Promo)?$`, machineset.AMD64),
	},
})

var azureMerge = merge.Rules{
	FreeForm:   []string{"tags", "additionalTags"},
	Subjects:   []string{"name", "nameSuffix", "id"},
	Interfaces: []string{"networkInterfaces"},
	Slots:      map[string]string{"dataDisks": "lun"},
	Switches:   []string{"spotVMOptions"},
	Conflicts:  azureConflicts,
	Displaces: map[string][]string{
		"id":                {"marketplace", "computeGallery", "sharedGallery"},
		"marketplace":       {"id", "computeGallery", "sharedGallery"},
		"computeGallery":    {"id", "marketplace", "sharedGallery"},
		"resourceID":        {"publisher", "offer", "sku", "version", "type"},
		"publisher":         {"resourceID", "type", "thirdPartyImage"},
		"networkInterfaces": {"subnetName", "acceleratedNetworking"},
	},
}

const azureDiskEncryption = "osDisk.managedDisk.securityProfile.securityEncryptionType"

var azureUltraDisk = merge.Is("managedDisk.storageAccountType", "UltraSSD_LRS")

// azureConflicts has the provider spec's spelling of a rule before the template's.
var azureConflicts = []merge.Conflict{
	{A: merge.Is("spotVMOptions"), B: merge.Is("capacityReservationGroupID")},
	{A: merge.IsNot("identity", "UserAssigned"), B: merge.Is("userAssignedIdentities")},
	{A: merge.IsNot("userAssignedIdentities"), B: merge.Is("identity", "UserAssigned")},
	{A: merge.IsNot("identity", "SystemAssigned"), B: merge.Is("systemAssignedIdentityRole")},
	{In: "boot", A: merge.IsNot("storageAccountType", "CustomerManaged"), B: merge.Is("customerManaged")},
	{In: "boot", A: merge.IsNot("storageAccountType", "UserManaged"), B: merge.Is("userManaged")},
	{In: "dataDisks[]", A: azureUltraDisk, B: merge.Is("cachingType", "ReadOnly", "ReadWrite")},
	{A: merge.Is("ultraSSDCapability", "Disabled"), B: merge.HasItem("dataDisks", azureUltraDisk)},
	{A: merge.Is("additionalCapabilities.ultraSSDEnabled", "false"), B: merge.HasItem("dataDisks", azureUltraDisk)},
	{In: "osDisk", A: merge.Is("diffDiskSettings"), B: merge.Is("managedDisk.diskEncryptionSet")},
	{In: "osDisk", A: merge.Is("diskSettings.ephemeralStorageLocation"), B: merge.Is("managedDisk.diskEncryptionSet")},
	{In: "osDisk", A: merge.IsNot("cachingType", "ReadOnly"), B: merge.Is("diskSettings.ephemeralStorageLocation")},

	{A: merge.Is(azureDiskEncryption, "DiskWithVMGuestState"), B: merge.Is("securityProfile.encryptionAtHost")},
	{A: merge.IsNot(azureDiskEncryption, "DiskWithVMGuestState"), B: merge.Is("osDisk.managedDisk.securityProfile.diskEncryptionSet.id")},
	{A: merge.Is("securityProfile.settings.securityType", "TrustedLaunch"), B: merge.Is(azureDiskEncryption)},
	{A: merge.Is("securityProfile.securityType", "TrustedLaunch"), B: merge.Is(azureDiskEncryption)},
	{A: merge.IsNot(azureDiskEncryption), B: merge.Is("securityProfile.settings.securityType", "ConfidentialVM")},
	{A: merge.IsNot(azureDiskEncryption), B: merge.Is("securityProfile.securityType", "ConfidentialVM")},
	{A: merge.IsNot("securityProfile.settings.securityType", "ConfidentialVM"), B: merge.Is("securityProfile.settings.confidentialVM")},
	{A: merge.IsNot("securityProfile.settings.securityType", "TrustedLaunch"), B: merge.Is("securityProfile.settings.trustedLaunch")},
	{A: merge.IsNot("securityProfile.securityType"), B: merge.Is("securityProfile.uefiSettings")},
}

// azureProviderSpecTable has those of the Machine API webhook's defaults that are the same in every cluster.
var azureProviderSpecTable = canonical.Table{
	Ignored:    slices.Concat(envelope, []string{"sshPrivateKey"}),
	Meaningful: []string{"spotVMOptions", "natRule"},
	Unordered:  []string{"applicationSecurityGroups"},
	Verbatim:   []string{"tags"},
	Text:       []string{"spotVMOptions.maxPrice", "zone"},
	Defaults: map[string]any{
		"credentialsSecret.name":      "azure-cloud-credentials",
		"image.type":                  "MarketplaceNoPlan",
		"credentialsSecret.namespace": "openshift-machine-api",
		"userDataSecret.name":         "worker-user-data",
		"userDataSecret.namespace":    "openshift-machine-api",
	},
}

// azureTemplateTable is part of every template's name: see package canonical before changing it.
var azureTemplateTable = canonical.Table{
	Meaningful: []string{
		"spotVMOptions", "dataDisks[].lun", "additionalCapabilities.ultraSSDEnabled",
		"acceleratedNetworking", "networkInterfaces[].acceleratedNetworking", // unset lets the VM size decide
		"securityProfile.uefiSettings.secureBootEnabled", "securityProfile.uefiSettings.vTpmEnabled",
		"disableVMBootstrapExtension",
	},
	Unordered: []string{"userAssignedIdentities"},
	Verbatim:  []string{"additionalTags", "vmExtensions[].settings", "vmExtensions[].protectedSettings"},
	Text:      []string{"spotVMOptions.maxPrice"},
	Generated: []string{"sshPublicKey"},
	Defaults: map[string]any{
		"identity":                             "None",
		"osDisk.cachingType":                   "None",
		"osDisk.osType":                        "Linux",
		"networkInterfaces[].privateIPConfigs": int64(1),
	},
	Finish: func(form map[string]any) {
		defaultAzureDataDisks(objects(form["dataDisks"]))
		defaultAzureInterfaces(form)
	},
}

// defaultAzureDataDisks gives each disk the LUN and caching that CAPZ's webhook would.
func defaultAzureDataDisks(disks []map[string]any) {
	for _, disk := range disks {
		for lun := int64(0); disk["lun"] == nil; lun++ {
			if !slices.ContainsFunc(disks, func(other map[string]any) bool { return other["lun"] == lun }) {
				disk["lun"] = lun
			}
		}
		if disk["cachingType"] == nil {
			disk["cachingType"] = "ReadWrite"
			if managed, _ := disk["managedDisk"].(map[string]any); managed["storageAccountType"] == "UltraSSD_LRS" {
				disk["cachingType"] = "None"
			}
		}
	}
}

// defaultAzureInterfaces moves the deprecated top-level fields into the first
// interface, as CAPZ's webhook does.
func defaultAzureInterfaces(form map[string]any) {
	if form["networkInterfaces"] != nil {
		return
	}
	first := map[string]any{}
	for _, key := range []string{"subnetName", "acceleratedNetworking"} {
		if value, ok := form[key]; ok {
			first[key] = value
			delete(form, key)
		}
	}
	form["networkInterfaces"] = []any{first}
}

// objects returns the items of a list that are objects.
func objects(value any) []map[string]any {
	list, _ := value.([]any)
	var found []map[string]any
	for _, item := range list {
		if object, ok := item.(map[string]any); ok {
			found = append(found, object)
		}
	}
	return found
}
