package machineapi

import (
	"cmp"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"

	"github.com/poolwright/poolwright/internal/providerspec"
)

func (c *converter) awsProviderSpec(spec MachineSpec, path *field.Path) any {
	in := spec.AWS
	c.respellAWS(in, path)
	out := &machinev1beta1.AWSMachineProviderConfig{
		TypeMeta:             metav1.TypeMeta{APIVersion: machineAPIVersion, Kind: providerspec.AWSKind},
		InstanceType:         in.InstanceType,
		AMI:                  machinev1beta1.AWSResourceReference{ID: in.AMI.ID},
		KeyName:              in.SSHKeyName,
		Tags:                 awsTagList(in.AdditionalTags),
		CredentialsSecret:    &corev1.LocalObjectReference{Name: awsCredentials},
		UserDataSecret:       nilIfZero(corev1.LocalObjectReference{Name: spec.UserDataSecret}),
		PublicIP:             in.PublicIP,
		NetworkInterfaceType: awsInterfaceTypes.back(in.NetworkInterfaceType),
		Subnet:               awsResource(valueOf(in.Subnet)),
		BlockDevices:         awsBlockDevices(in),
		Placement: machinev1beta1.Placement{
			Region:           valueOf(c.platform.AWS).Region,
			AvailabilityZone: spec.FailureDomain,
			Tenancy:          machinev1beta1.InstanceTenancy(in.Tenancy),
			Host:             awsHostPlacement(in),
		},
		PlacementGroupName:      in.PlacementGroupName,
		PlacementGroupPartition: nilIfZero(int32(in.PlacementGroupPartition)),
		CapacityReservationID:   valueOf(in.CapacityReservationID),
		MarketType:              machinev1beta1.MarketType(in.MarketType),
	}
	out.MetadataServiceOptions.Authentication = awsMetadataTokens.back(valueOf(in.InstanceMetadataOptions).HTTPTokens)
	if in.IAMInstanceProfile != "" {
		out.IAMInstanceProfile = &machinev1beta1.AWSResourceReference{ID: &in.IAMInstanceProfile}
	}
	for _, group := range in.AdditionalSecurityGroups {
		out.SecurityGroups = append(out.SecurityGroups, awsResource(group))
	}
	if in.SpotMarketOptions != nil {
		out.SpotMarketOptions = &machinev1beta1.SpotMarketOptions{MaxPrice: in.SpotMarketOptions.MaxPrice}
	}
	if policy := in.CPUOptions.ConfidentialCompute; policy != "" {
		out.CPUOptions = &machinev1beta1.CPUOptions{ConfidentialCompute: new(machinev1beta1.AWSConfidentialComputePolicy(policy))}
	}
	return out
}

func (c *converter) noteAWSDifferences(spec MachineSpec, root *field.Path) {
	noteIgnored := func(volume *capa.Volume, path *field.Path) {
		if ignoresIOPS(volume) {
			c.note(path.Child("iops"), ignoredIOPS)
		}
		if ignoresThroughput(volume) {
			c.note(path.Child("throughput"), ignoredThroughput)
		}
	}
	if spec.AWS.RootVolume != nil {
		noteIgnored(spec.AWS.RootVolume, root.Child("rootVolume"))
	}
	for i := range spec.AWS.NonRootVolumes {
		noteIgnored(&spec.AWS.NonRootVolumes[i], root.Child("nonRootVolumes").Index(i))
	}
	path := root.Child("additionalTags")
	c.noteAWSClusterTags(spec.AWS.AdditionalTags, path, "")
	for key := range spec.AWS.AdditionalTags {
		if c.isReservedAWSTag(key) {
			c.note(path.Key(key), "Machine API ignores this tag, and writes its own")
		}
	}
}

func (c *converter) respellAWS(spec *capa.AWSMachineSpec, path *field.Path) {
	// Both "" here and nothing in Machine API mean no key.
	spec.SSHKeyName = nilIfZero(valueOf(spec.SSHKeyName))
	if valueOf(spec.Ignition).Version != "" {
		c.note(path.Child("ignition", "version"), "Machine API passes the user data on whatever its version")
		spec.Ignition.Version = ""
	}
	if valueOf(spec.UncompressedUserData) {
		c.note(path.Child("uncompressedUserData"), "left out; Machine API never compresses user data")
		spec.UncompressedUserData = nil
	}
	if valueOf(spec.AMI.ID) == "" {
		c.lose(path.Child("ami", "id"), "not set, and Machine API cannot look an AMI up as Cluster API does")
	}
}

func awsResource(ref capa.AWSResourceReference) machinev1beta1.AWSResourceReference {
	out := machinev1beta1.AWSResourceReference{ID: ref.ID}
	for _, filter := range ref.Filters {
		out.Filters = append(out.Filters, machinev1beta1.Filter(filter))
	}
	return out
}

func awsTagList(tags map[string]string) []machinev1beta1.TagSpecification {
	var list []machinev1beta1.TagSpecification
	for _, name := range sortedKeys(tags) {
		list = append(list, machinev1beta1.TagSpecification{Name: name, Value: tags[name]})
	}
	return list
}

func awsBlockDevices(spec *capa.AWSMachineSpec) []machinev1beta1.BlockDeviceMappingSpec {
	var devices []machinev1beta1.BlockDeviceMappingSpec
	if spec.RootVolume != nil {
		devices = append(devices, machinev1beta1.BlockDeviceMappingSpec{EBS: awsEBS(*spec.RootVolume)})
	}
	for _, volume := range spec.NonRootVolumes {
		// Without a name, Machine API would take it for the root device.
		if volume.DeviceName != "" {
			devices = append(devices, machinev1beta1.BlockDeviceMappingSpec{DeviceName: &volume.DeviceName, EBS: awsEBS(volume)})
		}
	}
	return devices
}

func awsEBS(volume capa.Volume) *machinev1beta1.EBSBlockDeviceSpec {
	ebs := &machinev1beta1.EBSBlockDeviceSpec{
		VolumeSize:    nilIfZero(volume.Size),
		VolumeType:    nilIfZero(string(volume.Type)),
		Iops:          nilIfZero(volume.IOPS),
		ThroughputMib: nilIfZero(int32(valueOf(volume.Throughput))),
		Encrypted:     volume.Encrypted,
	}
	if strings.HasPrefix(volume.EncryptionKey, "arn:") {
		ebs.KMSKey.ARN = &volume.EncryptionKey
	} else {
		ebs.KMSKey.ID = nilIfZero(volume.EncryptionKey)
	}
	return ebs
}

func awsHostPlacement(spec *capa.AWSMachineSpec) *machinev1beta1.HostPlacement {
	affinity := cmp.Or(awsHostAffinities.back(valueOf(spec.HostAffinity)), machinev1beta1.HostAffinityAnyAvailable)
	placement := &machinev1beta1.HostPlacement{Affinity: &affinity}
	switch {
	case valueOf(spec.HostID) != "":
		placement.DedicatedHost = &machinev1beta1.DedicatedHost{
			AllocationStrategy: new(machinev1beta1.AllocationStrategyUserProvided), ID: *spec.HostID,
		}
	case spec.DynamicHostAllocation != nil:
		placement.DedicatedHost = &machinev1beta1.DedicatedHost{AllocationStrategy: new(machinev1beta1.AllocationStrategyDynamic)}
		if tags := awsTagList(spec.DynamicHostAllocation.Tags); len(tags) > 0 {
			placement.DedicatedHost.DynamicHostAllocation = &machinev1beta1.DynamicHostAllocationSpec{Tags: &tags}
		}
	case affinity == machinev1beta1.HostAffinityAnyAvailable:
		return nil
	}
	return placement
}
