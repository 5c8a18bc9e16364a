package gcp

import (
	"cmp"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// csiZoneLabel is the label by which persistent disks choose their Nodes.
const csiZoneLabel = "topology.gke.io/zone"

// Provider places one pool on Google Cloud, with a set per zone.
type Provider struct {
	Cluster Cluster
	// Image has the image's path as its ID. Pool.OSImage wins over it.
	Image machineset.Image
	Pool  Pool
	// Path is where Pool is in your resource. The default is platform.gcp under the pool's path.
	Path *field.Path
}

var _ machineset.ControlPlaneProvider = Provider{}

// ImageQuery asks which image the pool should boot.
func (p Provider) ImageQuery(pool machineset.Pool) machineset.ImageQuery {
	return machineset.ImageQuery{
		Platform:     configv1.GCPPlatformType,
		InfraID:      p.Cluster.InfraID,
		Region:       p.Cluster.Region,
		Architecture: cmp.Or(pool.Architecture, machineset.AMD64),
		OSStream:     pool.OSStream,
		Own:          machineset.Image{ID: p.Pool.OSImage.path()},
	}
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
	if len(b.Errs) > 0 {
		return machineset.ControlPlaneLayout{}, field.ErrorList(b.Errs)
	}
	domains := make([]machinev1.GCPFailureDomain, len(placed.Placements))
	for i, placement := range placed.Placements {
		domains[i].Zone = placement.FailureDomain.Zone
	}
	template.Zone = ""
	layout := machineset.ControlPlaneLayout{
		Layout:         placed,
		FailureDomains: &machinev1.FailureDomains{Platform: configv1.GCPPlatformType, GCP: &domains},
		ProviderSpec:   b.Encode(template),
	}
	return layout, field.ErrorList(b.Errs)
}

// A builder places one pool. Its pool and cluster are shallow copies: read them only.
type builder struct {
	placement.Builder
	cluster     Cluster
	resources   Resources
	pool        Pool
	image       machineset.Image
	machineType gce.MachineType
}

func (p Provider) newBuilder(request machineset.Request, controlPlane bool) *builder {
	b := &builder{
		Builder: placement.NewBuilder(request, controlPlane, p.Path, "gcp"),
		cluster: p.Cluster, resources: p.Cluster.Compute, pool: p.Pool, image: p.Image,
	}
	if controlPlane {
		b.resources = p.Cluster.ControlPlane
	}
	if own := p.Pool.OSImage.path(); own != "" && own != p.Image.ID {
		b.image = machineset.Image{ID: own}
	}
	b.machineType = gce.MachineType(b.or("machineType", p.Pool.InstanceType, defaultMachineType(b.Pool.Architecture)))
	return b
}

// or returns what is stated, or else the default, which is noted as such.
func (b *builder) or(path, stated, byDefault string) string {
	return placement.Or(&b.Builder, path, stated, byDefault)
}

// layout also returns the last zone's provider spec. Both are empty if anything is wrong.
func (b *builder) layout() (machineset.Layout, *providerSpec) {
	size := b.size()
	b.validate(size)
	zones := b.zones()
	if len(b.Errs) > 0 {
		return machineset.Layout{}, nil
	}
	spec := b.sharedSpec()
	layout := machineset.Layout{
		Cluster: machineset.Cluster{InfraID: b.cluster.InfraID, Platform: configv1.PlatformStatus{
			Type: configv1.GCPPlatformType,
			GCP:  &configv1.GCPPlatformStatus{ProjectID: b.cluster.ProjectID, Region: b.cluster.Region},
		}},
		Placements:        make([]machineset.Placement, len(zones)),
		Scope:             machineset.Scope{Zones: slices.Clone(b.pool.Zones)},
		ImageArchitecture: b.image.Architecture,
		OwnImage:          b.pool.OSImage.path() != "",
		Secrets:           []string{spec.UserDataSecret.Name, spec.CredentialsSecret.Name},
	}
	for i, zone := range zones {
		spec.Zone = zone
		layout.Placements[i] = machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: zone, Zone: zone},
			NameSuffix:    nameSuffix(zone),
			ProviderSpec:  b.Encode(spec),
			InstanceType:  size,
			DiskGiB:       spec.Disks[0].SizeGB,
			CloudLabels:   b.CloudLabels(b.cluster.Region, zone, size.Name, csiZoneLabel),
		}
	}
	return b.Complete(layout), spec
}

// nameSuffix is the zone without its region: a for us-central1-a.
func nameSuffix(zone string) string { return zone[strings.LastIndexByte(zone, '-')+1:] }

func (i *OSImage) path() string {
	if i == nil {
		return ""
	}
	return "projects/" + i.Project + "/global/images/" + i.Name
}
