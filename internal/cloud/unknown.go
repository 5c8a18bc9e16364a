package cloud

import (
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
)

// Unknown stands in for a kind that has no row, and its Cloud has no Platform. It
// goes by the keys that are usual among clouds. Outside providers rely on these
// rules, and their sets' records are written by them, so they stay as they are.
var Unknown = link(Cloud{ProviderSpec: &Spec{
	InstanceType: jsonpath.AnyOf("instanceType", "vmSize", "flavor"),
	FollowsType:  jsonpath.AnyOf("acceleratedNetworking"),
	Zone:         jsonpath.AnyOf("placement.availabilityZone", "zone", "availabilityZone", "failureDomain"),
	Subnet:       jsonpath.AnyOf("subnet", "networkInterfaces[0].subnetName", "subnetName"),
	Image:        jsonpath.AnyOf("ami", "rootVolume.sourceUUID", "image"),
	Merge:        usualMerge,
}}).ProviderSpec

// usualMerge also serves a cloud whose sets outside providers may have written before it had a row.
var usualMerge = merge.Rules{
	FreeForm:   []string{"tags", "additionalTags", "serverMetadata"},
	Identities: map[string][]string{"tags": {"name"}, "serverMetadata": {"key"}},
	Subjects:   []string{"name", "deviceName", "nameSuffix", "id", "uuid", "networkID", "network", "filter", "filters", "boot"},
	Whole:      []string{"filters"},
	Interfaces: []string{"networks", "ports", "networkInterfaces", "devices", "subnets"},
	Displaces: map[string][]string{
		"id":                {"arn", "filters", "filter", "imageRef", "marketplace", "computeGallery", "sharedGallery"},
		"arn":               {"id", "filters"},
		"filters":           {"id", "arn"},
		"filter":            {"id", "uuid", "imageRef"},
		"uuid":              {"filter", "name"},
		"marketplace":       {"id", "computeGallery", "sharedGallery"},
		"computeGallery":    {"id", "marketplace", "sharedGallery"},
		"resourceID":        {"publisher", "offer", "sku", "version", "type"},
		"publisher":         {"resourceID", "type", "thirdPartyImage"},
		"flavor":            {"flavorID"},
		"serverGroupID":     {"serverGroupName"},
		"serverGroupName":   {"serverGroupID"},
		"networkInterfaces": {"subnetName", "acceleratedNetworking"},
		"volumeType":        {"iops", "throughputMib"},
	},
}
