package machineapi

import (
	"cmp"
	"regexp"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"

	"github.com/poolwright/poolwright/internal/providerspec"
)

func (c *converter) awsMachineSpec(raw []byte, path *field.Path) MachineSpec {
	var in machinev1beta1.AWSMachineProviderConfig
	if !c.decodeProviderSpec(raw, providerspec.AWSKind, &in, path) {
		return MachineSpec{}
	}
	out := &capa.AWSMachineSpec{
		InstanceType:       in.InstanceType,
		AMI:                capa.AMIReference{ID: nilIfZero(c.awsID(in.AMI, path.Child("ami")))},
		IAMInstanceProfile: c.awsID(valueOf(in.IAMInstanceProfile), path.Child("iamInstanceProfile")),
		SSHKeyName:         in.KeyName,
		AdditionalTags:     c.awsTags(in.Tags, path.Child("tags")),
		Ignition:           &capa.Ignition{StorageType: capa.IgnitionStorageTypeOptionUnencryptedUserData},
		InstanceMetadataOptions: &capa.InstanceMetadataOptions{
			HTTPEndpoint:            capa.InstanceMetadataEndpointStateEnabled,
			HTTPProtocolIPv6:        capa.InstanceMetadataEndpointStateDisabled,
			HTTPPutResponseHopLimit: 1,
			InstanceMetadataTags:    capa.InstanceMetadataEndpointStateDisabled,
			HTTPTokens: cmp.Or(awsMetadataTokens.forward(c, path.Child("metadataServiceOptions", "authentication"),
				in.MetadataServiceOptions.Authentication), capa.HTTPTokensStateOptional),
		},
	}
	out.CPUOptions.ConfidentialCompute = capa.AWSConfidentialComputePolicy(oneOf(c, path.Child("cpuOptions", "confidentialCompute"),
		valueOf(valueOf(in.CPUOptions).ConfidentialCompute),
		machinev1beta1.AWSConfidentialComputePolicyDisabled, machinev1beta1.AWSConfidentialComputePolicySEVSNP))
	c.setAWSNetwork(out, &in, path)
	c.setAWSVolumes(out, in.BlockDevices, path.Child("blockDevices"))
	c.setAWSPlacement(out, &in, path)
	c.setAWSMarket(out, &in, path)
	c.noteAWSClusterTags(out.AdditionalTags, path.Child("tags"), ", and Cluster API does not; list them here, or in the AWSCluster's additionalTags")
	for i, tag := range in.Tags {
		if c.isReservedAWSTag(tag.Name) {
			c.note(path.Child("tags").Index(i), "Machine API ignores the tag "+tag.Name+", and Cluster API puts it on the instances; remove it unless it is wanted")
		}
	}

	c.loseIfUnset(path.Child("instanceType"), in.InstanceType)
	if valueOf(in.AMI.ARN) == "" && len(in.AMI.Filters) == 0 {
		c.loseIfUnset(path.Child("ami", "id"), valueOf(in.AMI.ID))
	}
	c.loseUnlessCluster(path.Child("credentialsSecret", "name"), valueOf(in.CredentialsSecret).Name, awsCredentials, exactly)
	return MachineSpec{
		AWS:            out,
		FailureDomain:  in.Placement.AvailabilityZone,
		UserDataSecret: cmp.Or(c.userDataSecret(valueOf(in.UserDataSecret).Name, path), defaultUserData),
	}
}

// awsID reads a reference that Cluster API takes only by ID.
func (c *converter) awsID(ref machinev1beta1.AWSResourceReference, path *field.Path) string {
	others := present{"arn": valueOf(ref.ARN) != "", "filters": len(ref.Filters) > 0}
	if valueOf(ref.ID) != "" {
		c.noteIgnored(path, others)
	} else {
		others.each(func(key string) { c.lose(path.Child(key), "Cluster API takes this only by ID; set id") })
	}
	return valueOf(ref.ID)
}

// awsReference reads a reference that Cluster API takes by ID or by filters. It
// returns nil for one that has neither.
func (c *converter) awsReference(ref machinev1beta1.AWSResourceReference, path *field.Path) *capa.AWSResourceReference {
	hasARN := valueOf(ref.ARN) != ""
	switch {
	case valueOf(ref.ID) != "":
		return &capa.AWSResourceReference{ID: new(c.awsID(ref, path))}
	case len(ref.Filters) > 0:
		c.noteIgnored(path, present{"arn": hasARN})
		filters := make([]capa.Filter, len(ref.Filters))
		for i, filter := range ref.Filters {
			filters[i] = capa.Filter{Name: filter.Name, Values: append([]string{}, filter.Values...)}
		}
		return &capa.AWSResourceReference{Filters: filters}
	case hasARN:
		c.lose(path.Child("arn"), "Cluster API takes this only by ID or by filters")
	}
	return nil
}

func (c *converter) awsTags(tags []machinev1beta1.TagSpecification, path *field.Path) map[string]string {
	var converted map[string]string
	for i, tag := range tags {
		if _, repeated := converted[tag.Name]; repeated {
			c.note(path.Index(i), "left out; an earlier tag has its name")
		}
		converted = withDefault(converted, tag.Name, tag.Value)
	}
	return converted
}

func (c *converter) setAWSNetwork(out *capa.AWSMachineSpec, in *machinev1beta1.AWSMachineProviderConfig, path *field.Path) {
	if out.PublicIP = in.PublicIP; valueOf(in.PublicIP) {
		c.note(path.Child("publicIp"), "Cluster API starts these machines only if the AWSCluster lists their subnet as public")
	}
	out.NetworkInterfaceType = awsInterfaceTypes.forward(c, path.Child("networkInterfaceType"), in.NetworkInterfaceType)
	out.Subnet = c.awsReference(in.Subnet, path.Child("subnet"))
	groupsPath := path.Child("securityGroups")
	for i, group := range in.SecurityGroups {
		if ref := c.awsReference(group, groupsPath.Index(i)); ref != nil {
			out.AdditionalSecurityGroups = append(out.AdditionalSecurityGroups, *ref)
		}
	}
	c.loseFields(path, present{"deviceIndex": in.DeviceIndex != 0, "loadBalancers": len(in.LoadBalancers) > 0})

	// Machine API reads the IP family from the Infrastructure at each launch.
	switch valueOf(c.platform.AWS).IPFamily {
	case configv1.DualStackIPv6Primary:
		out.AssignPrimaryIPv6 = new(capa.PrimaryIPv6AssignmentStateEnabled)
	case configv1.DualStackIPv4Primary:
		out.AssignPrimaryIPv6 = new(capa.PrimaryIPv6AssignmentStateDisabled)
	default:
		return
	}
	out.PrivateDNSName = &capa.PrivateDNSName{
		HostnameType: new("resource-name"), EnableResourceNameDNSARecord: new(true), EnableResourceNameDNSAAAARecord: new(true),
	}
}

const (
	defaultAWSVolumeGiB = 120
	minAWSVolumeGiB     = 8
)

func (c *converter) setAWSVolumes(out *capa.AWSMachineSpec, devices []machinev1beta1.BlockDeviceMappingSpec, path *field.Path) {
	for i, device := range devices {
		at, name := path.Index(i), valueOf(device.DeviceName)
		c.loseFields(at, present{"noDevice": device.NoDevice != nil, "virtualName": valueOf(device.VirtualName) != ""})
		if device.EBS == nil {
			continue
		}
		volume := c.awsVolume(name, device.EBS, at.Child("ebs"))
		switch {
		case name != "":
			out.NonRootVolumes = append(out.NonRootVolumes, volume)
		case out.RootVolume == nil:
			out.RootVolume = &volume
		default:
			c.fail(field.Required(at.Child("deviceName"), "only the root device may have no name"))
		}
	}
}

func (c *converter) awsVolume(name string, ebs *machinev1beta1.EBSBlockDeviceSpec, path *field.Path) capa.Volume {
	volume := capa.Volume{
		DeviceName:    name,
		Size:          valueOf(ebs.VolumeSize),
		Type:          capa.VolumeType(valueOf(ebs.VolumeType)),
		IOPS:          valueOf(ebs.Iops),
		Throughput:    nilIfZero(int64(valueOf(ebs.ThroughputMib))),
		Encrypted:     ebs.Encrypted,
		EncryptionKey: cmp.Or(valueOf(ebs.KMSKey.ID), valueOf(ebs.KMSKey.ARN)),
	}
	if volume.EncryptionKey == "" {
		c.loseFields(path, present{"kmsKey.filters": len(ebs.KMSKey.Filters) > 0})
	} else {
		c.noteIgnored(path, present{
			"kmsKey.filters": len(ebs.KMSKey.Filters) > 0,
			"kmsKey.arn":     valueOf(ebs.KMSKey.ID) != "" && valueOf(ebs.KMSKey.ARN) != "",
		})
	}
	if volume.Size == 0 {
		volume.Size = defaultAWSVolumeGiB
		c.note(path.Child("volumeSize"), "Cluster API needs a size, so it is 120 GiB")
	} else if volume.Size < minAWSVolumeGiB {
		volume.Size = minAWSVolumeGiB
		c.lose(path.Child("volumeSize"), "Cluster API's smallest volume is 8 GiB")
	}
	if deleted := ebs.DeprecatedDeleteOnTermination; deleted != nil && !*deleted { //nolint:staticcheck // Old manifests have it.
		report := c.lose
		if name == "" {
			report = c.note
		}
		report(path.Child("deleteOnTermination"), "Cluster API deletes every volume with its machine")
	}
	return volume
}

var awsHostID = regexp.MustCompile(`^h-[0-9a-f]{17}$`)

func (c *converter) setAWSPlacement(out *capa.AWSMachineSpec, in *machinev1beta1.AWSMachineProviderConfig, root *field.Path) {
	path := root.Child("placement")
	c.loseUnlessCluster(path.Child("region"), in.Placement.Region, valueOf(c.platform.AWS).Region, exactly)
	out.Tenancy = oneOf(c, path.Child("tenancy"), in.Placement.Tenancy,
		machinev1beta1.DefaultTenancy, machinev1beta1.DedicatedTenancy, machinev1beta1.HostTenancy)
	out.PlacementGroupName = in.PlacementGroupName
	out.PlacementGroupPartition = int64(valueOf(in.PlacementGroupPartition))
	if partition := out.PlacementGroupPartition; partition < 0 || partition > 7 {
		c.fail(field.Invalid(root.Child("placementGroupPartition"), partition, "must be from 1 to 7"))
	}

	host := valueOf(in.Placement.Host)
	out.HostAffinity = new(cmp.Or(awsHostAffinities.forward(c, path.Child("host", "affinity"), valueOf(host.Affinity)), "default"))
	if host.DedicatedHost != nil {
		c.setAWSHost(out, host.DedicatedHost, path.Child("host", "dedicatedHost"))
	}
}

func (c *converter) setAWSHost(out *capa.AWSMachineSpec, host *machinev1beta1.DedicatedHost, path *field.Path) {
	strategy := valueOf(host.AllocationStrategy)
	oneOf(c, path.Child("allocationStrategy"), strategy, machinev1beta1.AllocationStrategyUserProvided, machinev1beta1.AllocationStrategyDynamic)
	if strategy == machinev1beta1.AllocationStrategyDynamic {
		tags := valueOf(valueOf(host.DynamicHostAllocation).Tags)
		out.DynamicHostAllocation = &capa.DynamicHostAllocationSpec{Tags: c.awsTags(tags, path.Child("dynamicHostAllocation", "tags"))}
		c.noteIgnored(path, present{"id": host.ID != ""})
		return
	}
	c.noteIgnored(path, present{"dynamicHostAllocation": host.DynamicHostAllocation != nil})
	if awsHostID.MatchString(host.ID) {
		out.HostID = &host.ID
	} else if host.ID != "" {
		c.lose(path.Child("id"), "Cluster API takes only host IDs of h- and 17 hexadecimal digits")
	}
}

func (c *converter) setAWSMarket(out *capa.AWSMachineSpec, in *machinev1beta1.AWSMachineProviderConfig, path *field.Path) {
	out.MarketType = capa.MarketType(oneOf(c, path.Child("marketType"), in.MarketType,
		machinev1beta1.MarketTypeOnDemand, machinev1beta1.MarketTypeSpot, machinev1beta1.MarketTypeCapacityBlock))
	if in.SpotMarketOptions != nil {
		out.SpotMarketOptions = &capa.SpotMarketOptions{MaxPrice: in.SpotMarketOptions.MaxPrice}
	}
	out.CapacityReservationID = nilIfZero(in.CapacityReservationID)
	if in.CapacityReservationID != "" && (in.SpotMarketOptions != nil || in.MarketType == machinev1beta1.MarketTypeSpot) {
		c.fail(field.Forbidden(path.Child("capacityReservationId"), "a spot instance cannot use a capacity reservation; remove one of the two"))
	}
}
