package openstack

import (
	"cmp"
	"slices"
	"strconv"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// Provider places one pool on OpenStack, with a set per pairing of compute zone,
// volume zone and volume type. Sets are named by index.
type Provider struct {
	Cluster Cluster
	// Image is a Glance image by Name, or the URL of the file that was uploaded as infraID-rhcos.
	Image machineset.Image
	Pool  Pool
	// Path is where Pool is in your resource. The default is platform.openstack under the pool's path.
	Path *field.Path
}

var _ machineset.ControlPlaneProvider = Provider{}

// ImageQuery asks which image the pool should boot.
func (p Provider) ImageQuery(pool machineset.Pool) machineset.ImageQuery {
	return machineset.ImageQuery{
		Platform:     configv1.OpenStackPlatformType,
		InfraID:      p.Cluster.InfraID,
		Architecture: cmp.Or(pool.Architecture, machineset.AMD64),
		OSStream:     pool.OSStream,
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
	if replicas := b.Pool.Replicas; replicas != nil && *replicas == 1 {
		b.Errs.Invalid(b.Path, "replicas", *replicas, "OpenShift on OpenStack needs 3 or 5 control plane machines")
	}
	sites := b.plan()
	layout := machineset.ControlPlaneLayout{Layout: b.layout(sites)}
	if len(sites) == 0 {
		return layout, field.ErrorList(b.Errs)
	}
	if len(sites) > 1 || sites[0] != (site{}) {
		layout.FailureDomains = &machinev1.FailureDomains{Platform: configv1.OpenStackPlatformType}
		for _, site := range sites {
			domain := machinev1.OpenStackFailureDomain{AvailabilityZone: site.zone}
			if b.pool.RootVolume != nil {
				domain.RootVolume = &machinev1.RootVolume{AvailabilityZone: site.volumeZone, VolumeType: site.volumeType}
			}
			layout.FailureDomains.OpenStack = append(layout.FailureDomains.OpenStack, domain)
		}
	}
	template := b.sharedSpec()
	moveTo(template, site{}, b.serverGroup(site{}))
	layout.ProviderSpec = b.Encode(template)
	return layout, field.ErrorList(b.Errs)
}

// A builder places one pool. Its pool and cluster are shallow copies: read them only.
type builder struct {
	placement.Builder
	cluster   Cluster
	resources Resources
	pool      Pool
	image     machineset.Image
	size      machineset.InstanceType
	// volumeRestrictions holds the objection to each volume zone that the facts lack.
	volumeRestrictions map[string]string
}

func (p Provider) newBuilder(request machineset.Request, controlPlane bool) *builder {
	b := &builder{Builder: placement.NewBuilder(request, controlPlane, p.Path, "openstack"), cluster: p.Cluster, resources: p.Cluster.Compute, pool: p.Pool, image: p.Image}
	if controlPlane {
		b.resources = p.Cluster.ControlPlane
	}
	b.size = placement.InstanceType(p.Cluster.InstanceTypes, p.Pool.InstanceType)
	return b
}

// plan validates the pool and returns its sites, or none if anything is wrong.
func (b *builder) plan() []site {
	b.validate()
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
	spec := b.sharedSpec()
	layout := machineset.Layout{
		Cluster: machineset.Cluster{InfraID: b.cluster.InfraID, Platform: configv1.PlatformStatus{
			Type: configv1.OpenStackPlatformType,
			OpenStack: &configv1.OpenStackPlatformStatus{
				CloudName:            spec.CloudName,
				APIServerInternalIPs: slices.Clone(b.cluster.APIVIPs),
				IngressIPs:           slices.Clone(b.cluster.IngressVIPs),
				LoadBalancer:         &configv1.OpenStackPlatformLoadBalancer{Type: cmp.Or(b.cluster.LoadBalancerType, configv1.LoadBalancerTypeOpenShiftManagedDefault)},
			},
		}},
		Placements:        make([]machineset.Placement, len(sites)),
		Scope:             machineset.Scope{Zones: slices.Clone(b.pool.Zones), Exact: true},
		LabelSetsWithRole: true,
		ImageArchitecture: b.image.Architecture,
		Secrets:           []string{spec.UserDataSecret.Name, spec.CloudsSecret.Name},
	}
	for i, site := range sites {
		group := b.serverGroup(site)
		moveTo(spec, site, group)
		layout.Placements[i] = machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: site.key(), Zone: site.zone},
			NameSuffix:    strconv.Itoa(i),
			ProviderSpec:  b.Encode(spec),
			InstanceType:  b.size,
			ServerGroup:   group,
			Restriction:   b.volumeRestrictions[site.volumeZone],
			CloudLabels:   b.CloudLabels("", site.zone, b.size.Name, "topology.cinder.csi.openstack.org/zone"),
		}
		if volume := b.pool.RootVolume; volume != nil {
			layout.Placements[i].DiskGiB = int64(volume.SizeGiB)
		}
	}
	return b.Complete(layout)
}
