package machineapi

import (
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
)

var awsCloud = cloud{
	templateKind: capa.GroupVersion.WithKind("AWSMachineTemplate"),
	template: typedTemplate[*capa.AWSMachineTemplate, capa.AWSMachineSpec]{
		create:      func() *capa.AWSMachineTemplate { return &capa.AWSMachineTemplate{} },
		spec:        func(t *capa.AWSMachineTemplate) *capa.AWSMachineSpec { return &t.Spec.Template.Spec },
		slot:        func(m *MachineSpec) **capa.AWSMachineSpec { return &m.AWS },
		copySpec:    (*capa.AWSMachineSpec).DeepCopy,
		resetStatus: func(t *capa.AWSMachineTemplate) { t.Status = capa.AWSMachineTemplateStatus{} },
		machineMetadata: func(t *capa.AWSMachineTemplate) (labels, annotations map[string]string) {
			return t.Spec.Template.ObjectMeta.Labels, t.Spec.Template.ObjectMeta.Annotations
		},
	},
	toClusterAPI: (*converter).awsMachineSpec,
	toMachineAPI: (*converter).awsProviderSpec,
	machineAPIUnits: unitsAt(savedProviderSpec,
		[]string{"ami"}, []string{"subnet"}, []string{"iamInstanceProfile"}, []string{"blockDevices[*].ebs.kmsKey"}),
	clusterAPIUnits: unitsAt(savedMachineSpec, []string{"ami"}, []string{"subnet"}),
	forbidden:       forbiddenOnAWS,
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

func forbiddenOnAWS(machine MachineSpec) present {
	spec := machine.AWS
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
