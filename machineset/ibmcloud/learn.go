package ibmcloud

import (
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
// but with another profile". The first set is the model, and the others of its pool
// add their zones and replicas. Other pools' sets add the subnets of further zones.
func Learn(sets []machinev1beta1.MachineSet) (Learned, error) {
	live, err := learn.Read(sets, providerspec.IBMCloudKind, func(spec *providerSpec) learn.Domain { return learn.Domain{Key: spec.Zone} })
	if err != nil {
		return Learned{}, err
	}
	model := live.Model.Spec
	provider := Provider{
		Cluster: learnCluster(live),
		Image:   machineset.Image{Name: model.Image},
		Pool:    Pool{InstanceType: model.Profile, BootVolume: BootVolume(model.BootVolume)},
	}
	// A pool has a host in every zone or in none.
	dedicated := !slices.ContainsFunc(live.Members, func(member liveSet) bool { return member.Spec.DedicatedHost == "" })
	for _, member := range live.Members {
		provider.Pool.Zones = append(provider.Pool.Zones, member.Spec.Zone)
		if dedicated {
			provider.Pool.DedicatedHosts = append(provider.Pool.DedicatedHosts, DedicatedHost{Name: member.Spec.DedicatedHost})
		}
	}
	dropped, err := live.Finish(provider)
	if err != nil {
		return Learned{}, err
	}
	return Learned{Pool: live.Pool, Provider: provider, Dropped: dropped}, nil
}

func learnCluster(live learn.Cluster[providerSpec]) Cluster {
	model := live.Model.Spec
	cluster := Cluster{
		InfraID:              live.InfraID,
		Region:               model.Region,
		ResourceGroup:        model.ResourceGroup,
		NetworkResourceGroup: model.NetworkResourceGroup,
		CredentialsSecret:    model.CredentialsSecret.Name,
		Compute:              Resources{SecurityGroups: model.PrimaryNetworkInterface.SecurityGroups, UserDataSecret: model.UserDataSecret.Name},
	}
	var subnets []Subnet
	installers := model.VPC == defaultVPC(live.InfraID)
	for _, set := range slices.Concat(live.Members, live.Others) {
		subnet := Subnet{Name: set.Spec.PrimaryNetworkInterface.Subnet, Zone: set.Spec.Zone}
		if set.Spec.VPC == model.VPC && !slices.ContainsFunc(subnets, func(other Subnet) bool { return other.Zone == subnet.Zone }) {
			subnets = append(subnets, subnet)
			installers = installers && subnet.Name == defaultSubnet(live.InfraID, "compute", subnet.Zone)
		}
	}
	// The installer's names are left unsaid, so that they also serve a zone that has no set.
	if !installers {
		cluster.VPC, cluster.Compute.Subnets = model.VPC, subnets
	}
	return cluster
}
