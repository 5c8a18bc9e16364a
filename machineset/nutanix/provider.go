package nutanix

import (
	"cmp"
	"strconv"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// Provider places one pool on Nutanix. Its sets are named by their place in
// Pool.FailureDomains; a pool without any has one set, with no index.
type Provider struct {
	Cluster Cluster
	// Image is an image in Prism, by Name or by its UUID as ID. Pool.Image wins over
	// it. With neither, machines boot the installer's import, infraID-rhcos.
	Image machineset.Image
	Pool  Pool
	// Path is where Pool is in your resource. The default is platform.nutanix under the pool's path.
	Path *field.Path
}

var _ machineset.ControlPlaneProvider = Provider{}

// ImageQuery asks which image the pool should boot.
func (p Provider) ImageQuery(pool machineset.Pool) machineset.ImageQuery {
	return machineset.ImageQuery{
		Platform:     configv1.NutanixPlatformType,
		InfraID:      p.Cluster.InfraID,
		Architecture: cmp.Or(pool.Architecture, machineset.AMD64),
		OSStream:     pool.OSStream,
		Own:          machineset.Image{Name: p.Pool.Image},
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
	if len(b.pool.FailureDomains) == 0 {
		layout.ProviderSpec = layout.Placements[0].ProviderSpec
		return layout, field.ErrorList(b.Errs)
	}
	layout.FailureDomains = &machinev1.FailureDomains{Platform: configv1.NutanixPlatformType}
	for _, name := range b.pool.FailureDomains {
		layout.FailureDomains.Nutanix = append(layout.FailureDomains.Nutanix, machinev1.NutanixFailureDomainReference{Name: name})
	}
	template := b.sharedSpec()
	template.Subnets = []identifier{}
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
}

func (p Provider) newBuilder(request machineset.Request, controlPlane bool) *builder {
	b := &builder{Builder: placement.NewBuilder(request, controlPlane, p.Path, "nutanix"), cluster: p.Cluster, resources: p.Cluster.Compute, pool: p.Pool, image: p.Image}
	if controlPlane {
		b.resources = p.Cluster.ControlPlane
	}
	if p.Image.ID == "" || p.Pool.Image != "" {
		b.image = b.NamedImage(p.Image, "image", p.Pool.Image)
	}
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
		Cluster:           machineset.Cluster{InfraID: b.cluster.InfraID, Platform: configv1.PlatformStatus{Type: configv1.NutanixPlatformType}},
		Placements:        make([]machineset.Placement, len(sites)),
		Scope:             machineset.Scope{Zones: b.pool.FailureDomains, Exact: true},
		MaxNameLength:     b.HostNameLimit(),
		ImageArchitecture: b.image.Architecture,
		OwnImage:          b.pool.Image != "",
		Secrets:           []string{spec.UserDataSecret.Name, spec.CredentialsSecret.Name},
	}
	size := placement.Sized(int64(spec.VCPUSockets)*int64(spec.VCPUsPerSocket), spec.MemorySize.Value()>>20, int64(len(spec.GPUs)))
	for i, site := range sites {
		spec.Cluster, spec.Subnets, spec.DataDisks = site.prismElement, site.subnets, site.disks
		placed := machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: site.name, Zone: site.name},
			Defaulted:     site.unsettled,
			InstanceType:  size,
			DiskGiB:       spec.SystemDiskSize.Value() >> 30,
			CloudLabels:   b.CloudLabels("", "", "", ""),
		}
		if site.name != "" {
			spec.FailureDomain, placed.NameSuffix = &machinev1.NutanixFailureDomainReference{Name: site.name}, strconv.Itoa(i)
			if len(site.subnets) > 0 {
				placed.FromFacts = []string{"cluster", "subnets"}
			}
		}
		placed.ProviderSpec = b.Encode(&spec)
		layout.Placements[i] = placed
	}
	return b.Complete(layout)
}
