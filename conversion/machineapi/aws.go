package machineapi

import (
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"

	"github.com/poolwright/poolwright/machineset"
)

var awsCloud = cloud{
	templateKind: capa.GroupVersion.WithKind("AWSMachineTemplate"),
	newTemplate:  func() machineset.Object { return &capa.AWSMachineTemplate{} },
	toClusterAPI: (*converter).awsMachineSpec,
	toMachineAPI: (*converter).awsProviderSpec,
	machineAPIUnits: unitsAt(savedProviderSpec,
		[]string{"ami"}, []string{"subnet"}, []string{"iamInstanceProfile"}, []string{"blockDevices[*].ebs.kmsKey"}),
	clusterAPIUnits: unitsAt(savedMachineSpec, []string{"ami"}, []string{"subnet"}),
}

const awsCredentials = "aws-cloud-credentials"

var (
	awsInterfaceTypes = enum[machinev1beta1.AWSNetworkInterfaceType, capa.NetworkInterfaceType]{
		machinev1beta1.AWSENANetworkInterfaceType: capa.NetworkInterfaceTypeENI,
		machinev1beta1.AWSEFANetworkInterfaceType: capa.NetworkInterfaceTypeEFAWithENAInterface,
	}
	awsMetadataTokens = enum[machinev1beta1.MetadataServiceAuthentication, capa.HTTPTokensState]{
		machinev1beta1.MetadataServiceAuthenticationRequired: capa.HTTPTokensStateRequired,
		machinev1beta1.MetadataServiceAuthenticationOptional: capa.HTTPTokensStateOptional,
	}
	awsHostAffinities = enum[machinev1beta1.HostAffinity, string]{
		machinev1beta1.HostAffinityAnyAvailable:  "default",
		machinev1beta1.HostAffinityDedicatedHost: "host",
	}
)

// forbiddenOnAWS lists what OpenShift's admission policy denies in an AWSMachineTemplate.
func forbiddenOnAWS(spec *capa.AWSMachineSpec) present {
	return present{
		"ami.eksLookupType":      spec.AMI.EKSOptimizedLookupType != nil,
		"imageLookupFormat":      spec.ImageLookupFormat != "",
		"imageLookupOrg":         spec.ImageLookupOrg != "",
		"imageLookupBaseOS":      spec.ImageLookupBaseOS != "",
		"networkInterfaces":      len(spec.NetworkInterfaces) > 0,
		"uncompressedUserData":   spec.UncompressedUserData != nil,
		"securityGroupOverrides": len(spec.SecurityGroupOverrides) > 0,
		"ignition.proxy":         valueOf(spec.Ignition).Proxy != nil,
		"ignition.tls":           valueOf(spec.Ignition).TLS != nil,
		"cloudInit":              spec.CloudInit != capa.CloudInit{},
	}
}
