package canonical

import "slices"

// These tables feed the hash in template names: see the package comment before
// changing a row.

var awsTemplate = table{
	meaningful: []string{
		"spotMarketOptions", "dynamicHostAllocation", "ignition", // present means on
		"sshKeyName", // "" is no key; unset is the cluster's key
		"publicIP", "rootVolume.encrypted", "nonRootVolumes[].encrypted",
		"privateDnsName.enableResourceNameDnsARecord", "privateDnsName.enableResourceNameDnsAAAARecord",
	},
	unordered: slices.Concat(
		[]string{"additionalSecurityGroups", "nonRootVolumes"},
		under([]string{"subnet", "additionalSecurityGroups[]"}, "filters", "filters[].values"),
	),
	verbatim: []string{"additionalTags", "dynamicHostAllocation.tags", "securityGroupOverrides"},
	defaults: map[string]any{
		"hostAffinity":                                    "default",
		"ignition.storageType":                            "ClusterObjectStore",
		"instanceMetadataOptions.httpEndpoint":            "enabled",
		"instanceMetadataOptions.httpProtocolIpv6":        "disabled",
		"instanceMetadataOptions.httpPutResponseHopLimit": int64(1),
		"instanceMetadataOptions.httpTokens":              "optional",
		"instanceMetadataOptions.instanceMetadataTags":    "disabled",
	},
}

var azureTemplate = table{
	meaningful: []string{
		"spotVMOptions", "dataDisks[].lun", "additionalCapabilities.ultraSSDEnabled",
		"acceleratedNetworking", "networkInterfaces[].acceleratedNetworking", // unset lets the VM size decide
		"securityProfile.uefiSettings.secureBootEnabled", "securityProfile.uefiSettings.vTpmEnabled",
		"disableVMBootstrapExtension",
	},
	unordered: []string{"userAssignedIdentities"},
	verbatim:  []string{"additionalTags", "vmExtensions[].settings", "vmExtensions[].protectedSettings"},
	text:      []string{"spotVMOptions.maxPrice"},
	generated: []string{"sshPublicKey"},
	defaults: map[string]any{
		"identity":                             "None",
		"osDisk.cachingType":                   "None",
		"osDisk.osType":                        "Linux",
		"networkInterfaces[].privateIPConfigs": int64(1),
	},
	finish: func(form map[string]any) {
		defaultAzureDataDisks(objects(form["dataDisks"]))
		defaultAzureInterfaces(form)
	},
}

var openStackTemplate = table{
	meaningful: slices.Concat(
		under([]string{"ports[]"}, "adminStateUp", "disablePortSecurity", "propagateUplinkStatus", "trunk"),
		under([]string{"schedulerHintAdditionalProperties[].value"}, "bool", "number"),
	),
	unordered: slices.Concat(
		[]string{"securityGroups", "serverMetadata", "tags", "image.filter.tags", "schedulerHintAdditionalProperties"},
		under([]string{"ports[]"}, "allowedAddressPairs", "securityGroups", "tags", "valueSpecs"),
		under([]string{
			"securityGroups[].filter", "ports[].securityGroups[].filter",
			"ports[].network.filter", "ports[].fixedIPs[].subnet.filter",
		}, "tags", "tagsAny", "notTags", "notTagsAny"),
	),
	defaults: map[string]any{
		"identityRef.type":                 "Secret",
		"rootVolume.availabilityZone.from": "Name",
		"additionalBlockDevices[].storage.volume.availabilityZone.from": "Name",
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
