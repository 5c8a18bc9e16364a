package aws

import (
	"cmp"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/providerspec"
)

const defaultVolumeGiB = 120

// sharedSpec is the part of the provider spec that is the same in every zone.
// It shares memory with the inputs, and leaves the package only as JSON.
func (b *builder) sharedSpec() machinev1beta1.AWSMachineProviderConfig {
	profile := cmp.Or(b.pool.IAMProfile, b.resources.InstanceProfile, b.cluster.InfraID+"-"+b.Kind()+"-profile")
	spec := machinev1beta1.AWSMachineProviderConfig{
		TypeMeta:               metav1.TypeMeta{APIVersion: "machine.openshift.io/v1beta1", Kind: providerspec.AWSKind},
		AMI:                    reference(b.image.ID, nameFilter(b.image.Name)),
		BlockDevices:           []machinev1beta1.BlockDeviceMappingSpec{{EBS: b.rootVolume()}},
		CPUOptions:             b.pool.CPUOptions,
		CredentialsSecret:      &corev1.LocalObjectReference{Name: cmp.Or(b.cluster.CredentialsSecret, "aws-cloud-credentials")},
		IAMInstanceProfile:     &machinev1beta1.AWSResourceReference{ID: &profile},
		LoadBalancers:          b.loadBalancers(),
		MetadataServiceOptions: b.pool.MetadataService,
		Placement:              machinev1beta1.Placement{Region: b.cluster.Region},
		SecurityGroups:         b.securityGroups(),
		SpotMarketOptions:      b.pool.SpotMarketOptions,
		Tags:                   b.tags(),
		UserDataSecret:         &corev1.LocalObjectReference{Name: b.UserDataSecret(b.resources.UserDataSecret)},
	}
	if reservation := b.pool.CapacityReservation; reservation != nil {
		spec.CapacityReservationID = reservation.ID
		if reservation.CapacityBlock {
			spec.MarketType = machinev1beta1.MarketTypeCapacityBlock
		}
	}
	if group := b.pool.PlacementGroup; group != nil {
		spec.PlacementGroupName, spec.PlacementGroupPartition = group.Name, unlessZero(group.Partition)
	}
	return spec
}

// at completes the shared spec for one zone.
func at(spec machinev1beta1.AWSMachineProviderConfig, site site) machinev1beta1.AWSMachineProviderConfig {
	spec.InstanceType = site.instanceType.Name
	spec.Placement.AvailabilityZone = site.zone.Name
	spec.Subnet = reference(site.subnet.ID, site.subnet.Filters)
	spec.PublicIP = unlessZero(site.subnet.Public)
	if site.hostID != "" {
		spec.Placement.Tenancy = machinev1beta1.HostTenancy
		spec.Placement.Host = &machinev1beta1.HostPlacement{
			Affinity:      new(machinev1beta1.HostAffinityDedicatedHost),
			DedicatedHost: &machinev1beta1.DedicatedHost{ID: site.hostID, AllocationStrategy: new(machinev1beta1.AllocationStrategyUserProvided)},
		}
	}
	return spec
}

func (b *builder) volumeType() string {
	if b.pool.Edge {
		return cmp.Or(b.pool.RootVolume.Type, "gp2")
	}
	return cmp.Or(b.pool.RootVolume.Type, "gp3")
}

func (b *builder) rootVolume() *machinev1beta1.EBSBlockDeviceSpec {
	volume := b.pool.RootVolume
	return &machinev1beta1.EBSBlockDeviceSpec{
		Encrypted:     new(true),
		VolumeType:    new(b.volumeType()),
		VolumeSize:    new(int64(cmp.Or(volume.SizeGiB, defaultVolumeGiB))),
		Iops:          unlessZero(int64(volume.IOPS)),
		ThroughputMib: unlessZero(volume.ThroughputMiB),
		KMSKey:        machinev1beta1.AWSResourceReference{ARN: unlessZero(volume.KMSKeyARN)},
	}
}

func (b *builder) securityGroups() []machinev1beta1.AWSResourceReference {
	groups := slices.Clip(b.resources.SecurityGroups)
	if len(groups) == 0 {
		groups = []machinev1beta1.AWSResourceReference{
			{Filters: nameFilter(b.cluster.InfraID + "-node")},
			{Filters: nameFilter(b.cluster.InfraID + "-lb")},
		}
		if b.ControlPlane {
			groups = append(groups, reference("", nameFilter(b.cluster.InfraID+"-controlplane")))
		}
	}
	for _, id := range slices.Sorted(slices.Values(b.pool.AdditionalSecurityGroupIDs)) {
		groups = append(groups, reference(id, nil))
	}
	return groups
}

func (b *builder) loadBalancers() []machinev1beta1.LoadBalancerReference {
	if len(b.resources.LoadBalancers) > 0 || !b.ControlPlane {
		return b.resources.LoadBalancers
	}
	balancers := []machinev1beta1.LoadBalancerReference{{Name: b.cluster.InfraID + "-int", Type: machinev1beta1.NetworkLoadBalancerType}}
	if b.cluster.Internal {
		return balancers
	}
	return append(balancers, machinev1beta1.LoadBalancerReference{Name: b.cluster.InfraID + "-ext", Type: machinev1beta1.NetworkLoadBalancerType})
}

func (b *builder) tags() []machinev1beta1.TagSpecification {
	user := placement.Tags(b.cluster.UserTags, b.pool.UserTags)
	tags := make([]machinev1beta1.TagSpecification, 0, len(user)+1)
	tags = append(tags, machinev1beta1.TagSpecification{Name: "kubernetes.io/cluster/" + b.cluster.InfraID, Value: "owned"})
	for _, key := range check.SortedKeys(user) {
		tags = append(tags, machinev1beta1.TagSpecification{Name: key, Value: user[key]})
	}
	return tags
}

func reference(id string, filters []machinev1beta1.Filter) machinev1beta1.AWSResourceReference {
	if id != "" {
		return machinev1beta1.AWSResourceReference{ID: new(id)}
	}
	return machinev1beta1.AWSResourceReference{Filters: filters}
}

func nameFilter(name string) []machinev1beta1.Filter {
	return []machinev1beta1.Filter{{Name: "tag:Name", Values: []string{name}}}
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return new(value)
}
