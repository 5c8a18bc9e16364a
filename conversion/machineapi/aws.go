package machineapi

import (
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"

	"github.com/poolwright/poolwright/internal/refusal"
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
	machineAPIKeys:  keysAt(savedProviderSpec, "blockDevices[*].deviceName"),
	clusterAPIKeys:  keysAt(savedMachineSpec, "nonRootVolumes[*].deviceName"),
	rejected:        (*converter).rejectedOnAWS,
	correct:         (*converter).dropIgnoredVolumeSettings,
	noteDifferences: (*converter).noteAWSDifferences,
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

// hasIOPS and hasThroughput say which volume types take that setting. Machine API
// ignores it on the others, and with no type; Cluster API passes it on to be refused.
func hasIOPS(volume capa.Volume) bool {
	return volume.Type == capa.VolumeTypeGP3 || volume.Type == capa.VolumeTypeIO1 || volume.Type == capa.VolumeTypeIO2
}

func hasThroughput(volume capa.Volume) bool { return volume.Type == capa.VolumeTypeGP3 }

func ignoresIOPS(volume *capa.Volume) bool {
	return volume.IOPS < 0 || volume.IOPS > 0 && !hasIOPS(*volume)
}

func ignoresThroughput(volume *capa.Volume) bool {
	return volume.Throughput != nil && !hasThroughput(*volume)
}

const (
	ignoredIOPS       = "has no effect: Machine API takes iops only on gp3, io1 and io2 volumes"
	ignoredThroughput = "has no effect: Machine API takes a throughput only on gp3 volumes"
	untypedIOPS       = "Machine API ignores iops on a volume with no type, and Cluster API passes them on, " +
		"so no machine starts if the AMI's root is gp2; set the type, or remove them"
)

// awsVolumes returns pointers into spec, the root volume first.
func awsVolumes(spec *capa.AWSMachineSpec) (volumes []*capa.Volume) {
	if spec.RootVolume != nil {
		volumes = append(volumes, spec.RootVolume)
	}
	for i := range spec.NonRootVolumes {
		volumes = append(volumes, &spec.NonRootVolumes[i])
	}
	return volumes
}

func ebsPath(providerSpec []byte, root *field.Path, volume *capa.Volume) *field.Path {
	return indexIn(providerSpec, root, "blockDevices", "deviceName", volume.DeviceName).Child("ebs")
}

// dropIgnoredVolumeSettings leaves each volume as Machine API creates it.
func (c *converter) dropIgnoredVolumeSettings(spec MachineSpec, providerSpec []byte, path *field.Path) {
	for _, volume := range awsVolumes(spec.AWS) {
		if volume == spec.AWS.RootVolume && volume.Type == "" && volume.IOPS >= refusal.BaselineIOPS {
			// The type is the AMI's. If that is gp3 the template works, and so must keep its name.
			c.note(ebsPath(providerSpec, path, volume).Child("iops"), untypedIOPS)
		} else if ignoresIOPS(volume) {
			c.note(ebsPath(providerSpec, path, volume).Child("iops"), ignoredIOPS)
			volume.IOPS = 0
		}
		if ignoresThroughput(volume) {
			c.note(ebsPath(providerSpec, path, volume).Child("throughputMib"), ignoredThroughput)
			volume.Throughput = nil
		}
	}
}

func (c *converter) noteAWSClusterTags(tags capa.Tags, path *field.Path, message string) {
	var keys []string
	for _, tag := range valueOf(c.platform.AWS).ResourceTags {
		keys = append(keys, tag.Key)
	}
	c.noteClusterTags(keys, func(key string) bool { _, ok := tags[key]; return ok }, path, message)
}

// isReservedAWSTag reports whether Machine API drops a tag, since it writes its own.
func (c *converter) isReservedAWSTag(key string) bool {
	cluster, namesACluster := strings.CutPrefix(key, "kubernetes.io/cluster/")
	return key == "Name" || namesACluster && cluster != c.infraID
}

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
