package platform

import (
	"cmp"

	configv1 "github.com/openshift/api/config/v1"
	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/openstack"
)

var openStackCloud = cloud{
	platform:  configv1.OpenStackPlatformType,
	inCluster: func(c Cluster) bool { return c.OpenStack != nil },
	inPool:    func(p Pool) bool { return states(p.OpenStack) },
	facts: func(c Cluster) (string, []machineset.InstanceType) {
		return c.OpenStack.InfraID, c.OpenStack.InstanceTypes
	},
	provider: openStackProvider,
	learn: func(sets []machinev1beta1.MachineSet) (Learned, error) {
		learned, err := openstack.Learn(sets)
		own := learned.Provider
		provider := Provider{Cluster: Cluster{OpenStack: &own.Cluster}, Image: own.Image, Pool: Pool{OpenStack: &own.Pool}}
		return Learned{Pool: learned.Pool, Provider: provider, Dropped: learned.Dropped}, err
	},
	learnCluster: learnOpenStackCluster,
}

func openStackProvider(p Provider) cloudProvider {
	cluster, pool := *p.Cluster.OpenStack, ptr.Deref(p.Pool.OpenStack, openstack.Pool{})
	pool.AdditionalSecurityGroupIDs = beyond(cluster.Compute.SecurityGroups, pool.AdditionalSecurityGroupIDs,
		func(id string) machinev1alpha1.SecurityGroupParam {
			return machinev1alpha1.SecurityGroupParam{UUID: id}
		})
	pool.AdditionalNetworkIDs = beyond(cluster.Networks, pool.AdditionalNetworkIDs, func(id string) machinev1alpha1.NetworkParam {
		return machinev1alpha1.NetworkParam{UUID: id, NoAllowedAddressPairs: true}
	})
	return openstack.Provider{Cluster: cluster, Image: p.Image, Pool: pool}
}

func learnOpenStackCluster(infrastructure *configv1.Infrastructure, sets []machinev1beta1.MachineSet) (Cluster, error) {
	type spec = machinev1alpha1.OpenstackProviderSpec
	cluster := openstack.Cluster{InfraID: infrastructure.Status.InfrastructureName}
	if live := readSets[spec](sets, providerspec.OpenStackKind); len(live.sets) > 0 {
		learned, err := openstack.Learn(live.sets)
		if err != nil {
			return Cluster{}, err
		}
		cluster = learned.Provider.Cluster
		cluster.Networks = sharedItems(live.peers, func(s *spec) []machinev1alpha1.NetworkParam { return s.Networks })
		cluster.Compute.SecurityGroups = sharedItems(live.peers, func(s *spec) []machinev1alpha1.SecurityGroupParam { return s.SecurityGroups })
	}
	if status := infrastructure.Status.PlatformStatus.OpenStack; status != nil {
		cluster.CloudName = cmp.Or(cluster.CloudName, status.CloudName)
		cluster.APIVIPs = addresses(status.APIServerInternalIPs, status.APIServerInternalIP) //nolint:staticcheck // See addresses.
		cluster.IngressVIPs = addresses(status.IngressIPs, status.IngressIP)                 //nolint:staticcheck // See addresses.
		if status.LoadBalancer != nil {
			cluster.LoadBalancerType = status.LoadBalancer.Type
		}
	}
	return Cluster{OpenStack: &cluster}, nil
}

// addresses also reads the single address that older clusters have in place of a list.
func addresses(list []string, single string) []string {
	if len(list) == 0 && single != "" {
		return []string{single}
	}
	return list
}
