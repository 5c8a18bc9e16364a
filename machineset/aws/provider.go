package aws

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/refusal"
	"github.com/poolwright/poolwright/machineset"
)

// The marks of an edge pool's Nodes.
const (
	edgeRoleLabel   = names.NodeRolePrefix + "edge"
	zoneTypeLabel   = "machine.openshift.io/zone-type"
	zoneGroupLabel  = "machine.openshift.io/zone-group"
	parentZoneLabel = "machine.openshift.io/parent-zone-name"
)

// Provider places one pool on AWS, with a set per zone.
type Provider struct {
	Cluster Cluster
	// Image is the AMI, by ID or by Name tag. Pool.AMIID wins over it.
	Image machineset.Image
	Pool  Pool
	// Path is where Pool is in your resource. The default is platform.aws under the pool's path.
	Path *field.Path
}

var _ machineset.ControlPlaneProvider = Provider{}

// ImageQuery asks which image the pool should boot.
func (p Provider) ImageQuery(pool machineset.Pool) machineset.ImageQuery {
	return machineset.ImageQuery{
		Platform:     configv1.AWSPlatformType,
		InfraID:      p.Cluster.InfraID,
		Region:       p.Cluster.Region,
		Architecture: cmp.Or(pool.Architecture, machineset.AMD64),
		OSStream:     pool.OSStream,
		Own:          machineset.Image{ID: p.Pool.AMIID},
	}
}

// Place implements [machineset.Provider].
func (p Provider) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	b := p.newBuilder(request, false)
	layout := b.layout(b.plan())
	return layout, field.ErrorList(b.Errs)
}

// PlaceControlPlane implements [machineset.ControlPlaneProvider].
func (p Provider) PlaceControlPlane(request machineset.Request) (machineset.ControlPlaneLayout, field.ErrorList) {
	b := p.newBuilder(request, true)
	sites := b.plan()
	layout := machineset.ControlPlaneLayout{Layout: b.layout(sites)}
	if len(sites) == 0 {
		return layout, field.ErrorList(b.Errs)
	}
	domains := make([]machinev1.AWSFailureDomain, len(sites))
	for i, site := range sites {
		domains[i] = machinev1.AWSFailureDomain{
			Placement: machinev1.AWSFailureDomainPlacement{AvailabilityZone: site.zone.Name},
			Subnet:    failureDomainSubnet(site.subnet),
		}
	}
	layout.FailureDomains = &machinev1.FailureDomains{Platform: configv1.AWSPlatformType, AWS: &domains}
	template := at(b.shared, sites[0])
	template.Placement.AvailabilityZone, template.Subnet = "", machinev1beta1.AWSResourceReference{}
	layout.ProviderSpec = b.Encode(&template)
	return layout, field.ErrorList(b.Errs)
}

// A builder places one pool. Its pool and cluster are shallow copies: read them only.
type builder struct {
	placement.Builder
	cluster   Cluster
	resources Resources
	pool      Pool
	image     machineset.Image
	// shared is the part of the provider spec that is the same in every zone.
	shared providerSpec
	// unlocatedHost is the objection to a dedicated host whose zone the facts have lost.
	unlocatedHost string
}

func (p Provider) newBuilder(request machineset.Request, controlPlane bool) *builder {
	b := &builder{Builder: placement.NewBuilder(request, controlPlane, p.Path, "aws"), cluster: p.Cluster, resources: p.Cluster.Compute, pool: p.Pool, image: p.Image}
	if controlPlane {
		b.resources = p.Cluster.ControlPlane
	}
	if len(p.Pool.Subnets) > 0 {
		b.cluster.Subnets = p.Pool.ownSubnets()
	}
	if p.Pool.AMIID != "" {
		b.image = machineset.Image{ID: p.Pool.AMIID}
		if p.Pool.AMIID == p.Image.ID {
			b.image = p.Image
		}
	}
	return b
}

// plan validates the pool and returns its sites, or none if anything is wrong.
func (b *builder) plan() []site {
	b.validate()
	b.shared = b.sharedSpec()
	b.Flag(refusal.AWS("", &b.shared, nil), b.poolField)
	sites := b.sites()
	if len(b.Errs) > 0 {
		return nil
	}
	return sites
}

func (b *builder) layout(sites []site) machineset.Layout {
	if len(sites) == 0 {
		return machineset.Layout{}
	}
	spec := b.shared
	layout := machineset.Layout{
		Cluster: machineset.Cluster{InfraID: b.cluster.InfraID, Platform: configv1.PlatformStatus{
			Type: configv1.AWSPlatformType,
			AWS:  &configv1.AWSPlatformStatus{Region: b.cluster.Region, IPFamily: cmp.Or(b.cluster.IPFamily, configv1.IPv4)},
		}},
		Placements:        make([]machineset.Placement, len(sites)),
		Scope:             machineset.Scope{Zones: b.pool.chosenZones()},
		DefaultRole:       b.Pool.Name,
		ImageArchitecture: b.image.Architecture,
		OwnImage:          b.pool.AMIID != "",
		Secrets:           []string{spec.UserDataSecret.Name, spec.CredentialsSecret.Name},
	}
	if b.pool.InstanceType == "" {
		b.Defaulted("instanceType")
		b.Unstated("instanceType")
	}
	for i, site := range sites {
		zoned := at(spec, site)
		layout.Placements[i] = machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: site.zone.Name, Zone: site.zone.Name},
			NameSuffix:    site.zone.Name,
			ProviderSpec:  b.Encode(&zoned),
			InstanceType:  site.instanceType,
			DiskGiB:       *spec.BlockDevices[0].EBS.VolumeSize,
			CloudLabels:   b.CloudLabels(b.cluster.Region, site.zone.Name, b.pool.InstanceType, "topology.ebs.csi.aws.com/zone"),
		}
		b.noteMissingFacts(&layout.Placements[i], site)
		if b.pool.Edge {
			markAsEdge(&layout.Placements[i], site.zone)
			layout.DefaultReplicas = int32(max(len(sites), len(b.pool.Zones))) //nolint:gosec // Both are bounded. A zone that the facts have lost still counts.
		}
	}
	return b.Complete(layout)
}

// noteMissingFacts lets a running set keep what the facts no longer settle.
func (b *builder) noteMissingFacts(p *machineset.Placement, site site) {
	suitable := b.suitableSubnets(site.zone.Name)
	if len(suitable) == 0 {
		p.Unstated = append(p.Unstated, "subnet")
	}
	if len(suitable) != 1 && (len(b.cluster.Subnets) > 0 || !b.cluster.PublicOnly) {
		p.Defaulted = append(p.Defaulted, "subnet", "publicIp") // a subnet that stays keeps its kind of address
	}
	if len(b.pool.Subnets) == 0 && (len(suitable) > 0 || b.cluster.LegacyNames && b.cluster.PublicOnly) {
		p.FromFacts = append(p.FromFacts, "subnet")
	}
	if site.hostID == "" && b.unlocatedHost != "" {
		p.Defaulted, p.Restriction = append(p.Defaulted, "placement.host", "placement.tenancy"), b.unlocatedHost
	}
}

func markAsEdge(p *machineset.Placement, zone Zone) {
	p.NodeLabels = map[string]string{edgeRoleLabel: "", zoneTypeLabel: string(zone.Type), zoneGroupLabel: zone.Group, parentZoneLabel: zone.Parent}
	p.Taints = []corev1.Taint{{Key: edgeRoleLabel, Effect: corev1.TaintEffectNoSchedule}}
}

func failureDomainSubnet(subnet Subnet) *machinev1.AWSResourceReference {
	if subnet.ID != "" {
		return &machinev1.AWSResourceReference{Type: machinev1.AWSIDReferenceType, ID: &subnet.ID}
	}
	filters := make([]machinev1.AWSResourceFilter, len(subnet.Filters))
	for i, filter := range subnet.Filters {
		filters[i] = machinev1.AWSResourceFilter{Name: filter.Name, Values: slices.Clone(filter.Values)}
	}
	return &machinev1.AWSResourceReference{Type: machinev1.AWSFiltersReferenceType, Filters: &filters}
}
