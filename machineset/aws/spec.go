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
func (j *job) sharedSpec() machinev1beta1.AWSMachineProviderConfig {
	profile := cmp.Or(j.pool.IAMProfile, j.resources.InstanceProfile, j.cluster.InfraID+"-"+j.Kind()+"-profile")
	spec := machinev1beta1.AWSMachineProviderConfig{
		TypeMeta:               metav1.TypeMeta{APIVersion: "machine.openshift.io/v1beta1", Kind: providerspec.AWSKind},
		AMI:                    reference(j.image.ID, nameFilter(j.image.Name)),
		BlockDevices:           []machinev1beta1.BlockDeviceMappingSpec{{EBS: j.rootVolume()}},
		CPUOptions:             j.pool.CPUOptions,
		CredentialsSecret:      &corev1.LocalObjectReference{Name: cmp.Or(j.cluster.CredentialsSecret, "aws-cloud-credentials")},
		IAMInstanceProfile:     &machinev1beta1.AWSResourceReference{ID: &profile},
		LoadBalancers:          j.loadBalancers(),
		MetadataServiceOptions: j.pool.MetadataService,
		Placement:              machinev1beta1.Placement{Region: j.cluster.Region},
		SecurityGroups:         j.securityGroups(),
		SpotMarketOptions:      j.pool.SpotMarketOptions,
		Tags:                   j.tags(),
		UserDataSecret:         &corev1.LocalObjectReference{Name: j.UserDataSecret(j.resources.UserDataSecret)},
	}
	if reservation := j.pool.CapacityReservation; reservation != nil {
		spec.CapacityReservationID = reservation.ID
		if reservation.CapacityBlock {
			spec.MarketType = machinev1beta1.MarketTypeCapacityBlock
		}
	}
	if group := j.pool.PlacementGroup; group != nil {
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

func (j *job) volumeType() string {
	if j.pool.Edge {
		return cmp.Or(j.pool.RootVolume.Type, "gp2")
	}
	return cmp.Or(j.pool.RootVolume.Type, "gp3")
}

func (j *job) rootVolume() *machinev1beta1.EBSBlockDeviceSpec {
	volume := j.pool.RootVolume
	return &machinev1beta1.EBSBlockDeviceSpec{
		Encrypted:     new(true),
		VolumeType:    new(j.volumeType()),
		VolumeSize:    new(int64(cmp.Or(volume.SizeGiB, defaultVolumeGiB))),
		Iops:          unlessZero(int64(volume.IOPS)),
		ThroughputMib: unlessZero(volume.ThroughputMiB),
		KMSKey:        machinev1beta1.AWSResourceReference{ARN: unlessZero(volume.KMSKeyARN)},
	}
}

func (j *job) securityGroups() []machinev1beta1.AWSResourceReference {
	groups := slices.Clip(j.resources.SecurityGroups)
	if len(groups) == 0 {
		groups = []machinev1beta1.AWSResourceReference{
			{Filters: nameFilter(j.cluster.InfraID + "-node")},
			{Filters: nameFilter(j.cluster.InfraID + "-lb")},
		}
		if j.ControlPlane {
			groups = append(groups, reference("", nameFilter(j.cluster.InfraID+"-controlplane")))
		}
	}
	for _, id := range slices.Sorted(slices.Values(j.pool.AdditionalSecurityGroupIDs)) {
		groups = append(groups, reference(id, nil))
	}
	return groups
}

func (j *job) loadBalancers() []machinev1beta1.LoadBalancerReference {
	if len(j.resources.LoadBalancers) > 0 || !j.ControlPlane {
		return j.resources.LoadBalancers
	}
	balancers := []machinev1beta1.LoadBalancerReference{{Name: j.cluster.InfraID + "-int", Type: machinev1beta1.NetworkLoadBalancerType}}
	if j.cluster.Internal {
		return balancers
	}
	return append(balancers, machinev1beta1.LoadBalancerReference{Name: j.cluster.InfraID + "-ext", Type: machinev1beta1.NetworkLoadBalancerType})
}

func (j *job) tags() []machinev1beta1.TagSpecification {
	user := placement.Tags(j.cluster.UserTags, j.pool.UserTags)
	tags := make([]machinev1beta1.TagSpecification, 0, len(user)+1)
	tags = append(tags, machinev1beta1.TagSpecification{Name: "kubernetes.io/cluster/" + j.cluster.InfraID, Value: "owned"})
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
