package cloud

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
)

// OpenStack is Nova. A flavor's name says nothing of its architecture.
var OpenStack = register(Cloud{
	Platform: configv1.OpenStackPlatformType,
	ProviderSpec: &Spec{
		Kind:         "OpenstackProviderSpec",
		BootDiskGiB:  jsonpath.AnyOf("rootVolume.diskSize"),
		Telltales:    jsonpath.AnyOf("flavor"),
		InstanceType: jsonpath.AnyOf("flavor"),
		Zone:         jsonpath.AnyOf("availabilityZone"),
		Site:         []jsonpath.Places{jsonpath.AnyOf("rootVolume.availabilityZone"), jsonpath.AnyOf("rootVolume.volumeType")},
		Image:        jsonpath.AnyOf("rootVolume.sourceUUID", "image"),
		ImageName:    jsonpath.AnyOf("rootVolume.sourceUUID", "image"),
		Canonical:    openStackProviderSpecTable.Compile(),
		Merge:        openStackMerge,
	},
	Template: &Spec{
		Kind:         "OpenStackMachineTemplate",
		BootDiskGiB:  jsonpath.AnyOf("rootVolume.sizeGiB"),
		InstanceType: jsonpath.AnyOf("flavor", "flavor.filter.name", "flavorID", "flavor.id"),
		Site: []jsonpath.Places{
			jsonpath.AnyOf("rootVolume.availabilityZone.name", "rootVolume.availabilityZone"),
			jsonpath.AnyOf("rootVolume.type", "rootVolume.volumeType"),
		},
		Image:     jsonpath.AnyOf("image"),
		ImageName: jsonpath.AnyOf("image.filter.name"),
		Filled:    jsonpath.AnyOf("instanceID"),
		Canonical: openStackTemplateTable.Compile(),
		Merge:     openStackMerge,
	},
	TemplateVersion: "v1beta1",
	ControlPlane:    ControlPlaneDomains{Key: "openstack", Zone: jsonpath.AnyOf("availabilityZone")},
})

var openStackMerge = merge.Rules{
	FreeForm:   []string{"tags", "serverMetadata"},
	Identities: map[string][]string{"tags": {"name"}, "serverMetadata": {"key"}},
	Subjects:   []string{"name", "nameSuffix", "id", "uuid", "networkID", "network", "filter"},
	Interfaces: []string{"networks", "ports"},
	Displaces: map[string][]string{
		"id":              {"filter", "imageRef"},
		"filter":          {"id", "uuid", "imageRef"},
		"uuid":            {"filter", "name"},
		"flavor":          {"flavorID"},
		"serverGroupID":   {"serverGroupName"},
		"serverGroupName": {"serverGroupID"},
	},
}

// openStackProviderSpecTable has those of the Machine API webhook's defaults that are the same in every cluster.
var openStackProviderSpecTable = canonical.Table{
	Ignored: envelope,
	Meaningful: slices.Concat(
		[]string{"networks[].portSecurity", "networks[].subnets[].portSecurity"},
		canonical.Under([]string{"ports[]"}, "adminStateUp", "portSecurity", "trunk"),
	),
	Unordered: slices.Concat(
		[]string{"securityGroups", "tags", "networks[].portTags", "networks[].subnets[].portTags"},
		canonical.Under([]string{"ports[]"}, "allowedAddressPairs", "securityGroups", "tags"),
	),
	Verbatim: []string{"serverMetadata", "networks[].profile", "ports[].profile"},
	AnyCase:  canonical.Under([]string{"networks[]", "networks[].subnets[]", "securityGroups[]"}, "uuid"),
	Defaults: map[string]any{
		"cloudsSecret.namespace":   "openshift-machine-api",
		"userDataSecret.namespace": "openshift-machine-api",
	},
}

// openStackTemplateTable is part of every template's name: see package canonical before changing it.
var openStackTemplateTable = canonical.Table{
	Meaningful: slices.Concat(
		canonical.Under([]string{"ports[]"}, "adminStateUp", "disablePortSecurity", "propagateUplinkStatus", "trunk"),
		canonical.Under([]string{"schedulerHintAdditionalProperties[].value"}, "bool", "number"),
	),
	Required: []string{"serverMetadata[].value"},
	Unordered: slices.Concat(
		[]string{"securityGroups", "serverMetadata", "tags", "image.filter.tags", "schedulerHintAdditionalProperties"},
		canonical.Under([]string{"ports[]"}, "allowedAddressPairs", "securityGroups", "tags", "valueSpecs"),
		canonical.Under([]string{
			"securityGroups[].filter", "ports[].securityGroups[].filter",
			"ports[].network.filter", "ports[].fixedIPs[].subnet.filter",
		}, "tags", "tagsAny", "notTags", "notTagsAny"),
	),
	Defaults: map[string]any{
		"identityRef.type":                 "Secret",
		"rootVolume.availabilityZone.from": "Name",
		"additionalBlockDevices[].storage.volume.availabilityZone.from": "Name",
	},
}
