package aws

import (
	"fmt"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/providerspec"
)

type providerSpec = machinev1beta1.AWSMachineProviderConfig

// sharedSpec is the part of the provider spec that is the same in every zone.
// It shares memory with the inputs, and leaves the package only as JSON.
func (b *builder) sharedSpec() providerSpec {
	profile := b.Choose("iamInstanceProfile", b.pool.IAMProfile, b.resources.InstanceProfile, b.cluster.InfraID+"-"+b.Kind()+"-profile")
	credentials := b.Choose("credentialsSecret.name", "", b.cluster.CredentialsSecret, "aws-cloud-credentials")
	spec := providerSpec{
		TypeMeta:               metav1.TypeMeta{APIVersion: "machine.openshift.io/v1beta1", Kind: providerspec.AWSKind},
		AMI:                    reference(b.image.ID, nameFilter(b.image.Name)),
		BlockDevices:           b.blockDevices(),
		CPUOptions:             b.pool.CPUOptions,
		CredentialsSecret:      &corev1.LocalObjectReference{Name: credentials},
		IAMInstanceProfile:     &machinev1beta1.AWSResourceReference{ID: &profile},
		KeyName:                unlessZero(b.pool.KeyName),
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
	if hosts := b.pool.HostPlacement; hosts != nil && hosts.Affinity == machinev1beta1.HostAffinityAnyAvailable {
		b.Cleared("placement.host")
	}
	return spec
}

var volumeFields = map[string]string{"volumeType": "type", "iops": "iops", "throughputMib": "throughput"}

// poolField gives the field that a path in the shared spec came from.
func (b *builder) poolField(specPath string) *field.Path {
	var device int
	var key string
	switch _, err := fmt.Sscanf(specPath, "blockDevices[%d].ebs.%s", &device, &key); {
	case err == nil && device == 0:
		return b.Platform.Child("rootVolume", volumeFields[key])
	case err == nil:
		return b.Platform.Child("dataVolumes").Index(device - 1).Child(volumeFields[key])
	case specPath == "ami.id":
		return check.Image.Child("name")
	default:
		return b.Platform.Child(specPath)
	}
}

// at completes the shared spec for one zone.
func at(spec providerSpec, site site) providerSpec {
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

func (b *builder) securityGroups() []machinev1beta1.AWSResourceReference {
	groups := placement.ChooseList(&b.Builder, "securityGroups", b.pool.SecurityGroups, b.resources.SecurityGroups)
	if len(groups) == 0 {
		for _, name := range b.installersGroups() {
			groups = append(groups, reference("", nameFilter(b.cluster.InfraID+"-"+name)))
		}
		b.UnstatedItems("securityGroups", len(groups), len(b.pool.AdditionalSecurityGroupIDs))
		if b.cluster.LegacyNames {
			b.FromFacts("securityGroups")
		}
	}
	for _, id := range slices.Sorted(slices.Values(b.pool.AdditionalSecurityGroupIDs)) {
		groups = append(groups, reference(id, nil))
	}
	return groups
}

func (b *builder) installersGroups() []string {
	switch {
	case b.cluster.LegacyNames:
		return []string{b.Kind() + "-sg"}
	case b.ControlPlane:
		return []string{"node", "lb", "controlplane"}
	default:
		return []string{"node", "lb"}
	}
}

func (b *builder) loadBalancers() []machinev1beta1.LoadBalancerReference {
	if len(b.resources.LoadBalancers) > 0 || !b.ControlPlane {
		return placement.ChooseList(&b.Builder, "loadBalancers", nil, b.resources.LoadBalancers)
	}
	balancers := []machinev1beta1.LoadBalancerReference{{Name: b.cluster.InfraID + "-int", Type: machinev1beta1.NetworkLoadBalancerType}}
	if b.cluster.Internal {
		return balancers
	}
	return append(balancers, machinev1beta1.LoadBalancerReference{Name: b.cluster.InfraID + "-ext", Type: machinev1beta1.NetworkLoadBalancerType})
}

func (b *builder) clusterTag() string { return "kubernetes.io/cluster/" + b.cluster.InfraID }

func (b *builder) tags() []machinev1beta1.TagSpecification {
	user := placement.Tags(b.cluster.UserTags, b.pool.UserTags)
	tags := make([]machinev1beta1.TagSpecification, 0, len(user)+1)
	tags = append(tags, machinev1beta1.TagSpecification{Name: b.clusterTag(), Value: "owned"})
	b.UnstatedItems("tags", 1, len(user))
	for _, key := range check.SortedKeys(user) {
		if _, stated := b.pool.UserTags[key]; !stated {
			b.FromFacts(fmt.Sprintf("tags[%d]", len(tags)))
		}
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
	return []machinev1beta1.Filter{{Name: "tag:Name", Values: []string{cloud.EscapeEC2Filter(name)}}}
}

func unlessZero[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return new(value)
}
