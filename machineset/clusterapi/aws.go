package clusterapi

import (
	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/check"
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
		"ami":               {check.Image, "name"},
		"credentialsSecret": {check.Cluster, "credentialsSecret"},
		"loadBalancers":     {check.Cluster, "compute.loadBalancers"},
		"placement.host":    {nil, "hostPlacement"},
		"securityGroups":    {check.Cluster, "compute.securityGroups"},
	},
	complete: completeAWS,
}

// ignitionVersion is that of the config in OpenShift's user-data Secrets.
const ignitionVersion = "3.2"

func completeAWS(_ *builder, machine *machineapi.MachineSpec) {
	spec := machine.AWS
	spec.Ignition.Version = ignitionVersion
	if spec.SSHKeyName == nil {
		spec.SSHKeyName = new("") // Unset would mean the AWSCluster's key.
	}
	if spec.PrivateDNSName != nil { // The cluster is dual-stack.
		spec.InstanceMetadataOptions.HTTPProtocolIPv6 = "enabled"
	}
}
