package ibmcloud

import (
	"cmp"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/ibmvpc"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

const defaultProfile = "bx2-4x16"

// Provider places one pool on IBM Cloud, with a set per zone. A set's name ends in its zone's number.
type Provider struct {
	Cluster Cluster
	// Image is an image in the VPC, by Name. Pool.Image wins over it. With neither,
	// machines boot the installer's import, infraID-rhcos.
	Image machineset.Image
	Pool  Pool
	// Path is where Pool is in your resource. The default is platform.ibmcloud under the pool's path.
	Path *field.Path
}

var _ machineset.ControlPlaneProvider = Provider{}

// ImageQuery asks which image the pool should boot.
func (p Provider) ImageQuery(pool machineset.Pool) machineset.ImageQuery {
	return machineset.ImageQuery{
		Platform:     configv1.IBMCloudPlatformType,
		InfraID:      p.Cluster.InfraID,
		Region:       p.Cluster.Region,
		Architecture: cmp.Or(pool.Architecture, machineset.AMD64),
		OSStream:     pool.OSStream,
		Own:          machineset.Image{Name: p.Pool.Image},
	}
}

// Place implements [machineset.Provider].
func (p Provider) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	return p.newBuilder(request, false).place()
}

// PlaceControlPlane implements [machineset.ControlPlaneProvider]. It gives Machines
// only, since ControlPlaneMachineSets do not support this cloud.
func (p Provider) PlaceControlPlane(request machineset.Request) (machineset.ControlPlaneLayout, field.ErrorList) {
	layout, errs := p.newBuilder(request, true).place()
	return machineset.ControlPlaneLayout{Layout: layout, MachinesOnly: true}, errs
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
	b := &builder{Builder: placement.NewBuilder(request, controlPlane, p.Path, "ibmcloud"), cluster: p.Cluster, resources: p.Cluster.Compute, pool: p.Pool}
	if controlPlane {
		b.resources = p.Cluster.ControlPlane
	}
	if !b.Windows() { // which validate refuses
		b.image = b.NamedImage(p.Image, "image", p.Pool.Image)
	}
	b.size = placement.InstanceType(p.Cluster.InstanceTypes, placement.Or(&b.Builder, "profile", p.Pool.InstanceType, defaultProfile))
	if b.size.VCPUs == 0 && b.size.MemoryMiB == 0 {
		b.size.VCPUs, b.size.MemoryMiB, b.size.GPUs = ibmvpc.Size(b.size.Name)
	}
	if b.size.Name == defaultProfile {
		b.size.Architecture = machineset.AMD64
	}
	return b
}

// role is the word in the names of the subnets and hosts that the installer makes.
func (b *builder) role() string {
	if b.ControlPlane {
		return "control-plane"
	}
	return "compute"
}

func (b *builder) place() (machineset.Layout, field.ErrorList) {
	b.validate()
	zones := b.zones()
	if len(zones) == 0 {
		return machineset.Layout{}, field.ErrorList(b.Errs)
	}
	spec := b.sharedSpec()
	layout := machineset.Layout{
		Cluster: machineset.Cluster{InfraID: b.cluster.InfraID, Platform: configv1.PlatformStatus{
			Type:     configv1.IBMCloudPlatformType,
			IBMCloud: &configv1.IBMCloudPlatformStatus{Location: b.cluster.Region, ResourceGroupName: spec.ResourceGroup, ProviderType: configv1.IBMCloudProviderTypeVPC},
		}},
		Placements:        make([]machineset.Placement, len(zones)),
		Scope:             machineset.Scope{Zones: b.pool.Zones},
		ImageArchitecture: b.image.Architecture,
		OwnImage:          b.pool.Image != "",
		Secrets:           []string{spec.UserDataSecret.Name, spec.CredentialsSecret.Name},
	}
	for i, zone := range zones {
		placed := &layout.Placements[i]
		*placed = machineset.Placement{
			FailureDomain: machineset.FailureDomain{Key: zone, Zone: zone},
			NameSuffix:    strings.TrimPrefix(zone, b.cluster.Region+"-"),
			InstanceType:  b.size,
			DiskGiB:       spec.BootVolume.SizeGiB,
			CloudLabels:   b.CloudLabels(b.cluster.Region, zone, b.size.Name, ""),
		}
		b.moveTo(spec, i, placed)
		placed.ProviderSpec = b.Encode(spec)
	}
	if len(b.Errs) > 0 {
		return machineset.Layout{}, field.ErrorList(b.Errs)
	}
	return b.Complete(layout), nil
}
