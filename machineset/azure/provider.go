package azure

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/placement"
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
	j := p.newJob(machineset.Request{Pool: pool}, pool.Role == "master")
	query := machineset.ImageQuery{
		Platform:       configv1.AzurePlatformType,
		InfraID:        p.Cluster.InfraID,
		Region:         p.Cluster.Region,
		Architecture:   j.Pool.Architecture,
		OSStream:       pool.OSStream,
		InstanceType:   *j.size.DeepCopy(),
		SecurityType:   j.securityType(),
		AzureStack:     p.Cluster.isStack(),
		SubscriptionID: p.Cluster.SubscriptionID,
		ResourceGroup:  p.Cluster.resourceGroup(),
	}
	if p.Pool.OSImage != nil {
		query.Own = j.image
	}
	return query
}

// Place implements [machineset.Provider].
func (p Provider) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	j := p.newJob(request, false)
	layout, _ := j.layout()
	return layout, field.ErrorList(j.Errs)
}

// PlaceControlPlane implements [machineset.ControlPlaneProvider].
func (p Provider) PlaceControlPlane(request machineset.Request) (machineset.ControlPlaneLayout, field.ErrorList) {
	j := p.newJob(request, true)
	placed, template := j.layout()
	layout := machineset.ControlPlaneLayout{Layout: placed}
	if len(placed.Placements) > 1 {
		domains := make([]machinev1.AzureFailureDomain, len(placed.Placements))
		for i, placement := range placed.Placements {
			domains[i].Zone = placement.FailureDomain.Zone
		}
		layout.FailureDomains = &machinev1.FailureDomains{Platform: configv1.AzurePlatformType, Azure: &domains}
		template.Zone = ""
	}
	layout.ProviderSpec = j.Encode(template)
	return layout, field.ErrorList(j.Errs)
}

// A job places one pool. Its pool and cluster are shallow copies: read them only.
type job struct {
	placement.Job
	cluster   Cluster
	resources Resources
	pool      Pool
	image     machineset.Image
	size      machineset.InstanceType
}

func (p Provider) newJob(request machineset.Request, controlPlane bool) *job {
	j := &job{Job: placement.NewJob(request, controlPlane, p.Path, "azure"), cluster: p.Cluster, resources: p.Cluster.Compute, pool: p.Pool, image: p.Image}
	if controlPlane {
		j.resources = p.Cluster.ControlPlane
	}
	if own := p.Pool.OSImage; own != nil {
		j.image = machineset.Image{Marketplace: &machineset.MarketplaceImage{
			Publisher: cmp.Or(p.Cluster.PlanPublishers[own.Publisher], own.Publisher),
			Offer:     own.Offer, SKU: own.SKU, Version: own.Version, PurchasePlan: own.Plan != NoPurchasePlan,
		}}
	}
	j.size = p.Cluster.describe(cmp.Or(p.Pool.InstanceType, j.defaultSize()))
	return j
}

// layout also returns the last site's provider spec. Both are empty if anything is wrong.
func (j *job) layout() (machineset.Layout, *providerSpec) {
	j.validate()
	sites := j.sites()
	if len(j.Errs) > 0 {
		return machineset.Layout{}, nil
	}
	spec := j.sharedSpec()
	layout := machineset.Layout{
		Cluster: machineset.Cluster{InfraID: j.cluster.InfraID, SubscriptionID: j.cluster.SubscriptionID, Platform: configv1.PlatformStatus{
			Type: configv1.AzurePlatformType,
			Azure: &configv1.AzurePlatformStatus{
				CloudName:                cmp.Or(j.cluster.CloudName, configv1.AzurePublicCloud),
				ResourceGroupName:        spec.ResourceGroup,
				NetworkResourceGroupName: spec.NetworkResourceGroup,
			},
		}},
		Path:              j.Platform.String(),
		Placements:        make([]machineset.Placement, len(sites)),
		Scope:             machineset.Scope{Zones: slices.Clone(j.pool.Zones)},
		LabelSetsWithRole: true,
		ImageArchitecture: j.image.Architecture,
		Secrets:           []string{spec.UserDataSecret.Name, spec.CredentialsSecret.Name},
		Warnings:          j.Warnings,
	}
	var defaulted []string
	if j.pool.InstanceType == "" {
		defaulted = append(defaulted, "vmSize")
	}
	if j.pool.VMNetworkingType == "" {
		defaulted = append(defaulted, "acceleratedNetworking") // a plan still lets it follow a new size
	}
	if j.dealsSubnets() {
		defaulted = append(defaulted, "subnet")
	}
	for i, site := range sites {
		spec.Zone, spec.Subnet = site.zone, site.subnet
		layout.Placements[i] = machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: site.key(), Zone: site.zone},
			NameSuffix:    site.nameSuffix(j.cluster.Region),
			ProviderSpec:  j.Encode(spec),
			Defaulted:     defaulted,
			InstanceType:  j.size,
		}
	}
	return layout, spec
}
