package azure

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/refusal"
	"github.com/poolwright/poolwright/machineset"
)

// Provider places one pool on Azure, with a set per zone, or per subnet where
// zones have their own.
type Provider struct {
	Cluster Cluster
	// Image is a marketplace image, a resource ID, or the URL of the VHD that was
	// uploaded to the installer's gallery. Pool.OSImage wins over it.
	Image machineset.Image
	Pool  Pool
	// Path is where Pool is in your resource. The default is platform.azure under the pool's path.
	Path *field.Path
}

var _ machineset.ControlPlaneProvider = Provider{}

// ImageQuery asks which image the pool should boot. For a control plane, give
// the pool the role master, since its default size differs.
func (p Provider) ImageQuery(pool machineset.Pool) machineset.ImageQuery {
	b := p.newBuilder(machineset.Request{Pool: pool}, pool.Role == "master")
	query := machineset.ImageQuery{
		Platform:       configv1.AzurePlatformType,
		InfraID:        p.Cluster.InfraID,
		Region:         p.Cluster.Region,
		Architecture:   b.Pool.Architecture,
		OSStream:       pool.OSStream,
		InstanceType:   *b.size.DeepCopy(),
		SecurityType:   b.securityType(),
		AzureStack:     p.Cluster.isStack(),
		SubscriptionID: p.Cluster.SubscriptionID,
		ResourceGroup:  p.Cluster.resourceGroup(),
	}
	if p.Pool.OSImage != nil {
		query.Own = b.image
	}
	return query
}

// Place implements [machineset.Provider].
func (p Provider) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	b := p.newBuilder(request, false)
	layout, _ := b.layout()
	return layout, field.ErrorList(b.Errs)
}

// PlaceControlPlane implements [machineset.ControlPlaneProvider].
func (p Provider) PlaceControlPlane(request machineset.Request) (machineset.ControlPlaneLayout, field.ErrorList) {
	b := p.newBuilder(request, true)
	placed, template := b.layout()
	layout := machineset.ControlPlaneLayout{Layout: placed}
	if len(placed.Placements) > 1 {
		domains := make([]machinev1.AzureFailureDomain, len(placed.Placements))
		for i, placement := range placed.Placements {
			domains[i].Zone = placement.FailureDomain.Zone
		}
		layout.FailureDomains = &machinev1.FailureDomains{Platform: configv1.AzurePlatformType, Azure: &domains}
		template.Zone = ""
	}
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
}

func (p Provider) newBuilder(request machineset.Request, controlPlane bool) *builder {
	b := &builder{Builder: placement.NewBuilder(request, controlPlane, p.Path, "azure"), cluster: p.Cluster, resources: p.Cluster.Compute, pool: p.Pool, image: p.Image}
	if controlPlane {
		b.resources = p.Cluster.ControlPlane
	}
	if len(p.Pool.Subnets) > 0 {
		b.resources.Subnets = p.Pool.Subnets
	}
	if own := p.Pool.OSImage; own != nil {
		b.image = machineset.Image{Marketplace: &machineset.MarketplaceImage{
			Publisher: cmp.Or(p.Cluster.PlanPublishers[own.Publisher], own.Publisher),
			Offer:     own.Offer, SKU: own.SKU, Version: own.Version, PurchasePlan: own.Plan != NoPurchasePlan,
		}}
	}
	b.size = p.Cluster.describe(cmp.Or(p.Pool.InstanceType, b.defaultSize()))
	return b
}

// layout also returns the last site's provider spec. Both are empty if anything is wrong.
func (b *builder) layout() (machineset.Layout, *providerSpec) {
	b.validate()
	sites := b.sites()
	spec := b.sharedSpec()
	b.Flag(refusal.Azure(b.longestSetName(sites), spec, nil), b.poolField)
	b.checkCapabilities(spec, sites)
	if len(b.Errs) > 0 {
		return machineset.Layout{}, nil
	}
	layout := machineset.Layout{
		Cluster: machineset.Cluster{InfraID: b.cluster.InfraID, SubscriptionID: b.cluster.SubscriptionID, Platform: configv1.PlatformStatus{
			Type: configv1.AzurePlatformType,
			Azure: &configv1.AzurePlatformStatus{
				CloudName:                cmp.Or(b.cluster.CloudName, configv1.AzurePublicCloud),
				ResourceGroupName:        spec.ResourceGroup,
				NetworkResourceGroupName: spec.NetworkResourceGroup,
			},
		}},
		Placements:        make([]machineset.Placement, len(sites)),
		Scope:             machineset.Scope{Zones: slices.Clone(b.pool.Zones)},
		LabelSetsWithRole: true,
		MaxNameLength:     b.maxNameLength(),
		ImageArchitecture: b.image.Architecture,
		OwnImage:          b.pool.OSImage != nil,
		Secrets:           []string{spec.UserDataSecret.Name, spec.CredentialsSecret.Name},
	}
	for i, site := range sites {
		spec.Zone, spec.Subnet = site.zone, site.subnet
		layout.Placements[i] = machineset.Placement{
			FailureDomain: site.domain(),
			NameSuffix:    b.nameSuffix(site),
			ProviderSpec:  b.Encode(spec),
			DiskGiB:       int64(spec.OSDisk.DiskSizeGB),
			CloudLabels:   b.CloudLabels(b.cluster.Region, site.zoneLabel(b.cluster.Region), b.pool.InstanceType, "topology.disk.csi.azure.com/zone"),
			InstanceType:  b.size,
		}
		if site.subnetLost {
			layout.Placements[i].Defaulted, layout.Placements[i].Unstated = []string{"subnet"}, []string{"subnet"}
		}
	}
	return b.Complete(layout), spec
}
