package aws

import (
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/learn"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/internal/refusal"
	"github.com/poolwright/poolwright/machineset"
)

// Learned is a pool and its provider, as read from live MachineSets.
type Learned struct {
	Pool     machineset.Pool
	Provider Provider
	// Dropped lists the paths at which building them differs from the live sets.
	Dropped []string
}

type liveSet = learn.Set[providerSpec]

// Learn reads a pool from a cluster's live MachineSets, for making "one like this,
// but with another instance type". The first set is the model. The others of its
// pool add their zones and replicas, and those of other pools add their subnets,
// if these are as private or public as the model's.
//
// To choose the pool by name, call platform.LearnPool. A pool that breaks the
// installer's advice builds only with machineset.Options.Lenient.
func Learn(sets []machinev1beta1.MachineSet) (Learned, error) {
	live, err := learn.Read(sets, providerspec.AWSKind, func(spec *providerSpec) learn.Domain {
		zone := spec.Placement.AvailabilityZone
		return learn.Domain{Key: zone, NameSuffix: zone}
	})
	if err != nil {
		return Learned{}, err
	}
	model := live.Model.Spec
	provider := Provider{
		Cluster: learnCluster(live),
		Image:   machineset.Image{ID: ptr.Deref(model.AMI.ID, ""), Name: filteredName(model.AMI), Architecture: live.Pool.Architecture},
		Pool:    learnPool(model),
	}
	if live.Windows() {
		provider.Pool.AMIID, provider.Cluster.Compute.UserDataSecret = provider.Image.ID, ""
	}
	provider.Pool.Edge = zoneOf(live.Model).IsEdge()
	if provider.Pool.Edge {
		forgetEdgeMarks(&live.Pool)
		// Edge zones offer different types. With none named, each set keeps its own.
		if slices.ContainsFunc(live.Members, func(set liveSet) bool { return set.Spec.InstanceType != provider.Pool.InstanceType }) {
			provider.Pool.InstanceType = ""
		}
	}
	// The first zones get the spare machines, so the fullest go first.
	slices.SortStableFunc(live.Members, func(a, b liveSet) int { return int(b.Replicas) - int(a.Replicas) })
	for _, member := range live.Members {
		provider.Pool.Zones = append(provider.Pool.Zones, member.Domain.Key)
		learnHost(&provider, member.Spec)
	}
	dropped, err := live.Finish(provider)
	if err != nil {
		return Learned{}, err
	}
	return Learned{Pool: live.Pool, Provider: provider, Dropped: dropped}, nil
}

func learnCluster(live learn.Cluster[providerSpec]) Cluster {
	model := live.Model.Spec
	cluster := Cluster{
		InfraID:           live.InfraID,
		Region:            model.Placement.Region,
		CredentialsSecret: ptr.Deref(model.CredentialsSecret, corev1.LocalObjectReference{}).Name,
		Compute: Resources{
			SecurityGroups: model.SecurityGroups,
			LoadBalancers:  model.LoadBalancers,
			UserDataSecret: ptr.Deref(model.UserDataSecret, corev1.LocalObjectReference{}).Name,
		},
	}
	if model.IAMInstanceProfile != nil {
		cluster.Compute.InstanceProfile = ptr.Deref(model.IAMInstanceProfile.ID, "")
	}
	// A private pool that moves to a new zone must not land in a gateway pool's public subnet.
	alike := slices.DeleteFunc(slices.Clone(live.Others), func(set liveSet) bool { return !zoneOf(set).IsEdge() && isPublic(set) != isPublic(live.Model) })
	for _, set := range slices.Concat(live.Members, alike) {
		zone := zoneOf(set)
		subnet := Subnet{ID: ptr.Deref(set.Spec.Subnet.ID, ""), Filters: set.Spec.Subnet.Filters, Zone: zone.Name, Public: isPublic(set)}
		if zone.Name == "" || subnet.ID == "" && len(subnet.Filters) == 0 ||
			slices.ContainsFunc(cluster.Zones, func(known Zone) bool { return known.Name == zone.Name }) {
			continue
		}
		subnet.Roles = []SubnetRole{ClusterNode}
		if zone.IsEdge() {
			subnet.Roles = []SubnetRole{EdgeNode}
		}
		cluster.Zones, cluster.Subnets = append(cluster.Zones, zone), append(cluster.Subnets, subnet)
	}
	if len(cluster.Subnets) == 0 {
		// An empty list would mean the installer's subnets, which nothing here vouches for.
		cluster.Subnets = []Subnet{{Zone: live.Model.Domain.Key}}
	}
	return cluster
}

func isPublic(set liveSet) bool { return ptr.Deref(set.Spec.PublicIP, false) }

func zoneOf(set liveSet) Zone {
	labels := set.Object.Spec.Template.Spec.Labels
	zone := Zone{Name: set.Domain.Key, Type: ZoneType(labels[zoneTypeLabel]), Group: labels[zoneGroupLabel], Parent: labels[parentZoneLabel]}
	if !zone.IsEdge() {
		zone = Zone{Name: zone.Name}
	}
	if zone.Type == "" && edgeZoneName.MatchString(zone.Name) {
		zone.Type = AvailabilityZone // ordinary workers run there already, by someone's choice
	}
	return zone
}

// forgetEdgeMarks leaves out what an edge pool sets for itself, zone by zone.
func forgetEdgeMarks(pool *machineset.Pool) {
	for _, label := range []string{edgeRoleLabel, zoneTypeLabel, zoneGroupLabel, parentZoneLabel} {
		delete(pool.NodeLabels, label)
	}
	pool.Taints = slices.DeleteFunc(pool.Taints, func(taint corev1.Taint) bool {
		return taint == corev1.Taint{Key: edgeRoleLabel, Effect: corev1.TaintEffectNoSchedule}
	})
}

func learnPool(spec *providerSpec) Pool {
	pool := Pool{
		InstanceType:      spec.InstanceType,
		KeyName:           ptr.Deref(spec.KeyName, ""),
		MetadataService:   spec.MetadataServiceOptions,
		CPUOptions:        spec.CPUOptions,
		SpotMarketOptions: spec.SpotMarketOptions,
	}
	pool.RootVolume, pool.DataVolumes = learnVolumes(spec.BlockDevices)
	if spec.MarketType == machinev1beta1.MarketTypeSpot && pool.SpotMarketOptions == nil {
		pool.SpotMarketOptions = &machinev1beta1.SpotMarketOptions{}
	}
	if spec.CapacityReservationID != "" {
		pool.CapacityReservation = &CapacityReservation{ID: spec.CapacityReservationID, CapacityBlock: spec.MarketType == machinev1beta1.MarketTypeCapacityBlock}
	}
	if spec.PlacementGroupName != "" {
		pool.PlacementGroup = &PlacementGroup{Name: spec.PlacementGroupName, Partition: ptr.Deref(spec.PlacementGroupPartition, 0)}
	}
	for _, tag := range spec.Tags {
		if objectionToTag(tag.Name, tag.Value) == "" && !reservedTag.MatchString(tag.Name) && len(pool.UserTags) < advisedTags {
			pool.UserTags = learn.With(pool.UserTags, tag.Name, tag.Value)
		}
	}
	return pool
}

// learnVolumes passes over instance stores, and data volumes that take their size from the AMI.
func learnVolumes(devices []machinev1beta1.BlockDeviceMappingSpec) (root RootVolume, data []DataVolume) {
	for _, device := range devices {
		if device.EBS == nil {
			continue
		}
		switch v := learnVolume(device.EBS); {
		case refusal.IsRootDevice(device):
			root = RootVolume{Type: v.Type, SizeGiB: v.SizeGiB, IOPS: v.IOPS, ThroughputMiB: v.ThroughputMiB, KMSKeyARN: v.KMSKeyARN, KMSKeyID: v.KMSKeyID}
		case v.SizeGiB > 0:
			v.DeviceName = *device.DeviceName
			data = append(data, v)
		}
	}
	return root, data
}

// learnVolume leaves out the values that Machine API ignores.
func learnVolume(ebs *machinev1beta1.EBSBlockDeviceSpec) DataVolume {
	volume := DataVolume{Type: ptr.Deref(ebs.VolumeType, ""), SizeGiB: learn.Int32(ptr.Deref(ebs.VolumeSize, 0)), KMSKeyID: ptr.Deref(ebs.KMSKey.ID, "")}
	if takesIOPS(volume.Type) {
		volume.IOPS = learn.Int32(ptr.Deref(ebs.Iops, 0))
	}
	if volume.Type == "gp3" {
		volume.ThroughputMiB = ptr.Deref(ebs.ThroughputMib, 0)
	}
	if volume.KMSKeyID == "" {
		volume.KMSKeyARN = ptr.Deref(ebs.KMSKey.ARN, "")
	}
	if volume.KMSKeyID == "" && volume.KMSKeyARN == "" && !ptr.Deref(ebs.Encrypted, true) {
		volume.Encrypted = new(false)
	}
	return volume
}

func learnHost(provider *Provider, spec *providerSpec) {
	host := spec.Placement.Host
	if host == nil || host.DedicatedHost == nil || host.DedicatedHost.ID == "" {
		return
	}
	if provider.Pool.HostPlacement == nil {
		provider.Pool.HostPlacement = &HostPlacement{Affinity: machinev1beta1.HostAffinityDedicatedHost}
	}
	provider.Pool.HostPlacement.DedicatedHosts = append(provider.Pool.HostPlacement.DedicatedHosts, DedicatedHost{ID: host.DedicatedHost.ID})
	provider.Cluster.Hosts = append(provider.Cluster.Hosts, Host{ID: host.DedicatedHost.ID, Zone: spec.Placement.AvailabilityZone})
}

var filterUnescaper = strings.NewReplacer(`\\`, `\`, `\*`, `*`, `\?`, `?`)

// filteredName is the name in a reference that is nothing but a filter on one Name tag, and no pattern.
func filteredName(reference machinev1beta1.AWSResourceReference) string {
	filters := reference.Filters
	if len(filters) != 1 || filters[0].Name != "tag:Name" || len(filters[0].Values) != 1 {
		return ""
	}
	if name := filterUnescaper.Replace(filters[0].Values[0]); cloud.EscapeEC2Filter(name) == filters[0].Values[0] {
		return name
	}
	return ""
}
