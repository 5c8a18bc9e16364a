package clusterapi

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/machineset"
)

var awsCloud = cloud{
	spec: func(spec *machineapi.MachineSpec) any { return spec.AWS },
	templatePaths: map[string][]string{
		"blockDevices[0].ebs":                   {"rootVolume"},
		"blockDevices[0].ebs.kmsKey":            {"rootVolume.encryptionKey"},
		"blockDevices[0].ebs.kmsKey.arn":        {"rootVolume.encryptionKey"},
		"blockDevices[0].ebs.throughputMib":     {"rootVolume.throughput"},
		"blockDevices[0].ebs.volumeSize":        {"rootVolume.size"},
		"blockDevices[0].ebs.volumeType":        {"rootVolume.type"},
		"iamInstanceProfile.id":                 {"iamInstanceProfile"},
		"keyName":                               {"sshKeyName"},
		"metadataServiceOptions.authentication": {"instanceMetadataOptions.httpTokens"},
		"placement.host":                        {"hostAffinity", "hostID", "dynamicHostAllocation"},
		"placement.tenancy":                     {"tenancy"},
		"publicIp":                              {"publicIP"},
		"securityGroups":                        {"additionalSecurityGroups"},
		"tags":                                  {"additionalTags"},
	},
	movedItem: awsItemPath,
	fillers: []filler{
		{"hostAffinity", "placement.host"},
		{"ignition", ""},
		{"instanceMetadataOptions.httpEndpoint", ""},
		{"instanceMetadataOptions.httpProtocolIpv6", ""},
		{"instanceMetadataOptions.httpPutResponseHopLimit", ""},
		{"instanceMetadataOptions.httpTokens", "metadataServiceOptions.authentication"},
		{"instanceMetadataOptions.instanceMetadataTags", ""},
		{"sshKeyName", "keyName"},
	},
	origins: map[string]origin{
		"ami":                               {check.Image, "name"},
		"blockDevices":                      {nil, "rootVolume"},
		"blockDevices[0].ebs.iops":          {nil, "rootVolume.iops"},
		"blockDevices[0].ebs.throughputMib": {nil, "rootVolume.throughput"},
		"blockDevices[0].ebs.volumeSize":    {nil, "rootVolume.size"},
		"capacityReservationId":             {nil, "capacityReservation"},
		"keyName":                           {nil, "keyName"},
		"marketType":                        {nil, "capacityReservation"},
		"publicIp":                          {check.Cluster, "subnets"},
		"tags":                              {nil, "userTags"},
		"credentialsSecret":                 {check.Cluster, "credentialsSecret"},
		"loadBalancers":                     {check.Cluster, "compute.loadBalancers"},
		"placement.host":                    {nil, "hostPlacement"},
		"securityGroups":                    {check.Cluster, "compute.securityGroups"},
	},
	alsoInPool: map[string]string{"publicIp": "subnets", "securityGroups": "securityGroups"},
	itemOrigin: awsItemOrigin,
	complete:   completeAWS,
	fromFacts:  dualStackPaths,
}

func dualStackPaths(_ *machineset.Set, machineSpec map[string]any) []string {
	if machineSpec["privateDnsName"] == nil {
		return nil
	}
	return []string{"assignPrimaryIPv6", "instanceMetadataOptions.httpProtocolIpv6", "privateDnsName"}
}

// awsVolumeKeys are the keys of a provider spec's volume that a template spells differently.
var awsVolumeKeys = map[string]string{
	".ebs": "", ".ebs.encrypted": ".encrypted", ".ebs.iops": ".iops", ".ebs.kmsKey": ".encryptionKey",
	".ebs.throughputMib": ".throughput", ".ebs.volumeSize": ".size", ".ebs.volumeType": ".type",
}

func awsItemPath(path string, providerSpec jsonpath.Raw, _ map[string]any) string {
	if i, rest, ok := cutItem(path, "blockDevices"); ok && i > 0 {
		return fmt.Sprintf("nonRootVolumes[%d]%s", i-1, awsVolumeKeys[rest])
	}
	if i, _, ok := cutItem(path, "tags"); ok {
		return "additionalTags[" + awsTagName(providerSpec, i) + "]"
	}
	return ""
}

func awsItemOrigin(platform *field.Path, path string, providerSpec jsonpath.Raw) *field.Path {
	if i, _, ok := cutItem(path, "blockDevices"); ok && i > 0 {
		return platform.Child("dataVolumes").Index(i - 1)
	}
	if i, _, ok := cutItem(path, "tags"); ok {
		return platform.Child("userTags").Key(awsTagName(providerSpec, i))
	}
	return nil
}

func awsTagName(providerSpec jsonpath.Raw, i int) string {
	return providerSpec.At(jsonpath.Path{{Key: "tags"}, {InList: true, Index: i}, {Key: "name"}}).Text()
}

// ignitionVersion is that of the config in OpenShift's user-data Secrets.
const ignitionVersion = "3.2"

func completeAWS(b *builder, machine *machineapi.MachineSpec) {
	spec := machine.AWS
	spec.Ignition.Version = ignitionVersion
	if b.pool.BootstrapConfigRef != nil {
		spec.Ignition = nil // The bootstrap provider says what format its data has.
	}
	if spec.SSHKeyName == nil {
		spec.SSHKeyName = new("") // Unset would mean the AWSCluster's key.
	}
	if spec.PrivateDNSName != nil { // The cluster is dual-stack.
		spec.InstanceMetadataOptions.HTTPProtocolIPv6 = "enabled"
	}
}
