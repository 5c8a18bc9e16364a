package nutanix

import (
	"slices"
	"strconv"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/learn"
	"github.com/poolwright/poolwright/internal/providerspec"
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
// but larger". The first set is the model, and the others of its pool add their
// failure domains and replicas. Where their data disks have different containers
// or images, the pool gets reference names for them.
func Learn(sets []machinev1beta1.MachineSet) (Learned, error) {
	live, err := learn.Read(sets, providerspec.NutanixKind, func(spec *providerSpec) learn.Domain { return learn.Domain{Key: domainName(spec)} })
	if err != nil {
		return Learned{}, err
	}
	model := live.Model.Spec
	provider := Provider{
		Cluster: Cluster{
			InfraID:           live.InfraID,
			CredentialsSecret: ptr.Deref(model.CredentialsSecret, corev1.LocalObjectReference{}).Name,
			Compute:           Resources{UserDataSecret: ptr.Deref(model.UserDataSecret, corev1.LocalObjectReference{}).Name},
		},
		Pool: learnPool(model),
	}
	image := referenceTo(model.Image)
	provider.Image = machineset.Image{ID: image.UUID, Name: image.Name}
	if live.Windows() {
		provider.Cluster.Compute.UserDataSecret = ""
	}
	if domainName(model) == "" {
		provider.Cluster.PrismElement, provider.Cluster.Subnets = model.Cluster, model.Subnets
	} else {
		learn.SortByIndex(live.Members)
		provider.learnDomains(slices.DeleteFunc(slices.Clone(live.Members), func(member liveSet) bool { return member.Domain.Key == "" }))
	}
	dropped, err := live.Finish(provider)
	if err != nil {
		return Learned{}, err
	}
	return Learned{Pool: live.Pool, Provider: provider, Dropped: dropped}, nil
}

func domainName(spec *providerSpec) string {
	return ptr.Deref(spec.FailureDomain, machinev1.NutanixFailureDomainReference{}).Name
}

func referenceTo(id identifier) StorageReference {
	if id.Type == machinev1.NutanixIdentifierName {
		return StorageReference{Name: textOf(id)}
	}
	return StorageReference{UUID: textOf(id)}
}

func learnPool(model *providerSpec) Pool {
	pool := Pool{
		Sockets:        model.VCPUSockets,
		CoresPerSocket: model.VCPUsPerSocket,
		MemoryMiB:      model.MemorySize.Value() >> 20,
		OSDisk:         OSDisk{SizeGiB: model.SystemDiskSize.Value() >> 30},
		BootType:       model.BootType,
		DataDisks:      learnDisks(model),
	}
	// An empty list in a live set says nothing, but in a pool it would say "none".
	pool.Categories, pool.GPUs = append(pool.Categories, model.Categories...), append(pool.GPUs, model.GPUs...)
	if model.Project.Type != "" {
		pool.Project = &model.Project
	}
	return pool
}

func learnDisks(spec *providerSpec) []DataDisk {
	var disks []DataDisk
	for _, live := range spec.DataDisks {
		disk := DataDisk{DiskSize: live.DiskSize, DeviceProperties: live.DeviceProperties}
		if config := live.StorageConfig; config != nil {
			disk.StorageConfig = &StorageConfig{DiskMode: config.DiskMode}
			if container := config.StorageContainer; container != nil {
				disk.StorageConfig.StorageContainer = &StorageReference{UUID: ptr.Deref(container.UUID, "")}
			}
		}
		if live.DataSource != nil {
			disk.DataSourceImage = new(referenceTo(*live.DataSource))
		}
		disks = append(disks, disk)
	}
	return disks
}

func (p *Provider) learnDomains(members []liveSet) {
	disks := make([][]DataDisk, len(members))
	for i, member := range members {
		name := member.Domain.Key
		p.Pool.FailureDomains = append(p.Pool.FailureDomains, name)
		p.Cluster.FailureDomains = append(p.Cluster.FailureDomains, FailureDomain{Name: name, PrismElement: member.Spec.Cluster, Subnets: member.Spec.Subnets})
		disks[i] = learnDisks(member.Spec)
	}
	for i := range p.Pool.DataDisks {
		for at, container := range p.referByName(disks, i, containerOf) {
			p.Cluster.FailureDomains[at].StorageContainers = append(p.Cluster.FailureDomains[at].StorageContainers, container)
		}
		for at, image := range p.referByName(disks, i, func(disk DataDisk) *StorageReference { return disk.DataSourceImage }) {
			p.Cluster.FailureDomains[at].DataSourceImages = append(p.Cluster.FailureDomains[at].DataSourceImages, image)
		}
	}
}

func containerOf(disk DataDisk) *StorageReference {
	return ptr.Deref(disk.StorageConfig, StorageConfig{}).StorageContainer
}

// referByName gives one reference of the pool's disk i a name, if the domains' disks
// differ in it, and returns what the name means in each domain.
func (p *Provider) referByName(disks [][]DataDisk, i int, of func(DataDisk) *StorageReference) []StorageReference {
	inPool := of(p.Pool.DataDisks[i])
	if inPool == nil {
		return nil
	}
	name, differs := "disk-"+strconv.Itoa(i), false
	meanings := make([]StorageReference, len(disks))
	for at, own := range disks {
		meanings[at] = *inPool
		if i < len(own) && of(own[i]) != nil {
			meanings[at] = *of(own[i])
		}
		differs = differs || meanings[at] != *inPool
		meanings[at].ReferenceName = name
	}
	if !differs {
		return nil
	}
	*inPool = StorageReference{ReferenceName: name}
	return meanings
}
