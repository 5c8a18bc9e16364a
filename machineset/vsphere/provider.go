package vsphere

import (
	"cmp"
	"slices"
	"strconv"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// Provider places one pool on vSphere, with a set per failure domain. Sets are
// named by index, as the installer's are, but are known by their domain's name.
type Provider struct {
	Cluster Cluster
	// Image is optional. Its Name is a template for every failure domain; Pool.Template wins over it.
	Image machineset.Image
	Pool  Pool
	// Path is where Pool is in your resource. The default is platform.vsphere under the pool's path.
	Path *field.Path
}

var _ machineset.ControlPlaneProvider = Provider{}

// ImageQuery asks which image the pool should boot.
func (p Provider) ImageQuery(pool machineset.Pool) machineset.ImageQuery {
	return machineset.ImageQuery{
		Platform:     configv1.VSpherePlatformType,
		InfraID:      p.Cluster.InfraID,
		Architecture: cmp.Or(pool.Architecture, machineset.AMD64),
		OSStream:     pool.OSStream,
		Own:          machineset.Image{Name: p.Pool.Template},
	}
}

// Place implements [machineset.Provider].
func (p Provider) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	b := p.newBuilder(request, false)
	b.validate()
	sites := b.sites()
	if len(b.Errs) > 0 {
		return machineset.Layout{}, field.ErrorList(b.Errs)
	}
	if hosts := b.hosts(); len(hosts) > 0 {
		for i := range sites {
			sites[i].host = hosts[0]
		}
	}
	return b.layout(b.sharedSpec(), sites), field.ErrorList(b.Errs)
}

// PlaceControlPlane implements [machineset.ControlPlaneProvider].
func (p Provider) PlaceControlPlane(request machineset.Request) (machineset.ControlPlaneLayout, field.ErrorList) {
	b := p.newBuilder(request, true)
	b.validate()
	machines := b.controlPlaneSites(b.sites())
	if len(b.Errs) > 0 {
		return machineset.ControlPlaneLayout{}, field.ErrorList(b.Errs)
	}
	b.shareTags(machines)
	spec := b.sharedSpec()
	layout := machineset.ControlPlaneLayout{
		Layout:         b.layout(spec, machines),
		FailureDomains: &machinev1.FailureDomains{Platform: configv1.VSpherePlatformType},
	}
	for i, machine := range machines {
		layout.Placements[i].FailureDomain.Key += "/" + strconv.Itoa(i) // machines can share a domain
		if domain := (machinev1.VSphereFailureDomain{Name: machine.name}); !slices.Contains(layout.FailureDomains.VSphere, domain) {
			layout.FailureDomains.VSphere = append(layout.FailureDomains.VSphere, domain)
		}
	}

	// The ControlPlaneMachineSet's operator fills in the rest from the Infrastructure object.
	spec.TagIDs, spec.Workspace = b.pool.TagIDs, &machinev1beta1.Workspace{}
	if device := b.device(machines[len(machines)-1], 0); len(device.AddressesFromPools) > 0 {
		spec.Network.Devices = []machinev1beta1.NetworkDeviceSpec{device}
	}
	layout.ProviderSpec = b.Encode(&spec)
	return layout, field.ErrorList(b.Errs)
}

// A builder places one pool. Its pool and cluster are shallow copies: replace
// their fields, but write through none.
type builder struct {
	placement.Builder
	cluster   Cluster
	resources Resources
	pool      Pool
	image     machineset.Image
}

func (p Provider) newBuilder(request machineset.Request, controlPlane bool) *builder {
	b := &builder{Builder: placement.NewBuilder(request, controlPlane, p.Path, "vsphere"), cluster: p.Cluster, resources: p.Cluster.Compute, pool: p.Pool}
	if controlPlane {
		b.resources = p.Cluster.ControlPlane
	}
	b.image = b.NamedImage(p.Image, "template", p.Pool.Template)
	return b
}

func (b *builder) layout(spec providerSpec, sites []site) machineset.Layout {
	layout := machineset.Layout{
		Cluster:           machineset.Cluster{InfraID: b.cluster.InfraID, Platform: configv1.PlatformStatus{Type: configv1.VSpherePlatformType}},
		Placements:        make([]machineset.Placement, len(sites)),
		Scope:             machineset.Scope{Zones: b.pool.Zones, Exact: len(b.pool.Zones) > 0},
		MaxNameLength:     b.HostNameLimit(),
		ImageArchitecture: b.image.Architecture,
		OwnImage:          b.pool.Template != "",
		Secrets:           []string{spec.UserDataSecret.Name, spec.CredentialsSecret.Name},
	}
	size := placement.Sized(int64(spec.NumCPUs), spec.MemoryMiB, 0)
	for i, site := range sites {
		placed := &layout.Placements[i]
		*placed = machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: site.name, Zone: site.name},
			NameSuffix:    strconv.Itoa(i),
			InstanceType:  size,
			DiskGiB:       int64(spec.DiskGiB),
		}
		placed.ProviderSpec = b.Encode(b.at(spec, site, placed))
		if site.domain != nil {
			placed.CloudLabels = b.CloudLabels(site.domain.Region, site.domain.Zone, "", "")
			placed.SharesSite = b.cluster.sharesSite(site.domain)
		}
		// An install-config counts its hosts, which are single Machines, and says nothing of the sets' size.
		if site.host != nil && b.Pool.Replicas != nil && *b.Pool.Replicas == 0 {
			placed.UnstatedInSet = []string{"spec.replicas"}
		}
	}
	return b.Complete(layout)
}

// shareTags gives all control plane machines the same tags. Their set has one list
// for every domain, and would replace a machine whose own differed.
func (b *builder) shareTags(machines []site) {
	if b.pool.TagIDs != nil {
		return
	}
	shared := append([]string{}, machines[0].domain.Topology.TagIDs...)
	for _, machine := range machines {
		shared = slices.DeleteFunc(shared, func(tag string) bool { return !slices.Contains(machine.domain.Topology.TagIDs, tag) })
	}
	if slices.ContainsFunc(machines, func(machine site) bool { return len(machine.domain.Topology.TagIDs) > len(shared) }) {
		b.Warn(check.Cluster.Child("failureDomains"),
			"the control plane's domains have different tagIDs, and its set can hold one list; its machines get only the tags that all have")
	}
	b.pool.TagIDs = shared
}
