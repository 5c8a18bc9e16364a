package vsphere

import (
	"errors"
	"fmt"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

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
// failure domains and replicas.
//
// An installer's set does not name its domain, so Learn makes names up, from the
// templates' where it can. [Cluster.Learn] gives the cluster's real ones.
func Learn(sets []machinev1beta1.MachineSet) (Learned, error) { return Cluster{}.Learn(sets) }

// Learn is the function [Learn] for a cluster whose failure domains are known. A
// set that is in none of them adds one, and a set that fits two is an error.
func (c Cluster) Learn(sets []machinev1beta1.MachineSet) (Learned, error) {
	live, err := learn.Read(sets, providerspec.VSphereKind, func(spec *providerSpec) learn.Domain { return learn.Domain{Key: placeOf(spec)} })
	if err != nil {
		return Learned{}, err
	}
	learn.SortByIndex(live.Members)
	model := live.Model.Spec
	provider := Provider{Cluster: c.learnable(live.InfraID), Pool: learnPool(model, live.Members)}
	provider.Cluster.learnSecrets(model)
	if live.Windows() {
		provider.Image.Name, provider.Cluster.Compute.UserDataSecret = model.Template, ""
	}
	for _, member := range live.Members {
		domain, err := provider.Cluster.claim(member, provider.Pool.Zones)
		if err != nil {
			return Learned{}, fmt.Errorf("MachineSet %q: %w", member.Object.Name, err)
		}
		domain.observe(member.Spec)
		domain.Topology.TagIDs = member.Spec.TagIDs
		provider.Pool.Zones = append(provider.Pool.Zones, domain.Name)
	}
	dropped, err := live.Finish(provider)
	if err != nil {
		return Learned{}, err
	}
	return Learned{Pool: live.Pool, Provider: provider, Dropped: dropped}, nil
}

// learnable copies the facts that Learn keeps. Sets show their own addresses, so hosts are not among them.
func (c Cluster) learnable(infraID string) Cluster {
	domains := slices.Clone(c.FailureDomains)
	for i := range domains {
		topology, observed := &domains[i].Topology, &domains[i].Observed
		topology.Networks, topology.TagIDs, observed.Networks = slices.Clone(topology.Networks), slices.Clone(topology.TagIDs), slices.Clone(observed.Networks)
	}
	return Cluster{InfraID: infraID, FailureDomains: domains, ControlPlane: c.ControlPlane}
}

// claim returns a set's domain, and adds one if it is in none that is still free.
func (c *Cluster) claim(member liveSet, taken []string) (*FailureDomain, error) {
	if member.Spec.Workspace == nil {
		return nil, errors.New("its provider spec has no workspace, so it is in no vCenter; leave the set out")
	}
	set := placedSet{member.Spec, member.Object.Annotations[machineset.FailureDomainAnnotation]}
	switch fits := slices.DeleteFunc(c.fitting(set), func(domain *FailureDomain) bool { return slices.Contains(taken, domain.Name) }); len(fits) {
	case 0:
		c.FailureDomains = append(c.FailureDomains, c.domainAround(set))
		return &c.FailureDomains[len(c.FailureDomains)-1], nil
	case 1:
		return fits[0], nil
	default:
		return nil, fmt.Errorf("it fits both failure domains %q and %q; name one in its annotation %s",
			fits[0].Name, fits[1].Name, machineset.FailureDomainAnnotation)
	}
}

func learnPool(model *providerSpec, members []liveSet) Pool {
	pool := Pool{
		CPUs: model.NumCPUs, CoresPerSocket: model.NumCoresPerSocket, MemoryMiB: model.MemoryMiB,
		OSDisk: OSDisk{SizeGiB: model.DiskGiB}, DataDisks: model.DataDisks,
	}
	if pool.CoresPerSocket == 0 {
		pool.CoresPerSocket = pool.CPUs // as Machine API reads it
	}
	devices := model.Network.Devices
	for _, member := range members {
		devices = devices[:min(len(devices), len(member.Spec.Network.Devices))]
	}
	if !slices.ContainsFunc(members, func(member liveSet) bool { return !slices.Equal(member.Spec.TagIDs, model.TagIDs) }) {
		pool.TagIDs = slices.Clone(model.TagIDs)
	}
	if slices.ContainsFunc(devices, func(device machinev1beta1.NetworkDeviceSpec) bool {
		return len(device.AddressesFromPools)+len(device.Nameservers) > 0
	}) {
		for _, device := range devices {
			pool.NetworkDevices = append(pool.NetworkDevices,
				NetworkDevice{AddressesFromPools: device.AddressesFromPools, Gateway: device.Gateway, Nameservers: device.Nameservers})
		}
	}
	return pool
}
