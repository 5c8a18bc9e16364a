package platform

import (
	"cmp"
	"maps"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/learn"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
)

type azureSpec = machinev1beta1.AzureMachineProviderSpec

var azureCloud = cloud{
	platform:  configv1.AzurePlatformType,
	inCluster: func(c Cluster) bool { return c.Azure != nil },
	inPool:    func(p Pool) bool { return states(p.Azure) },
	facts:     func(c Cluster) (string, []machineset.InstanceType) { return c.Azure.InfraID, c.Azure.InstanceTypes },
	provider: func(p Provider) cloudProvider {
		return azure.Provider{Cluster: *p.Cluster.Azure, Image: p.Image, Pool: ptr.Deref(p.Pool.Azure, azure.Pool{})}
	},
	learn: func(sets []machinev1beta1.MachineSet) (Learned, error) {
		learned, err := azure.Learn(sets)
		own := learned.Provider
		provider := Provider{Cluster: Cluster{Azure: &own.Cluster}, Image: own.Image, Pool: Pool{Azure: &own.Pool}}
		return Learned{Pool: learned.Pool, Provider: provider, Dropped: learned.Dropped}, err
	},
	learnCluster: learnAzureCluster,
}

func learnAzureCluster(infrastructure *configv1.Infrastructure, sets []machinev1beta1.MachineSet) (Cluster, error) {
	cluster := azure.Cluster{InfraID: infrastructure.Status.InfrastructureName}
	if live := readSets[azureSpec](sets, providerspec.AzureKind); len(live.sets) > 0 {
		learned, err := azure.Learn(live.sets)
		if err != nil {
			return Cluster{}, err
		}
		cluster = learned.Provider.Cluster
		cluster.Compute.Identity = usualName(live.peers, cluster.InfraID+"-identity", func(s *azureSpec) string { return s.ManagedIdentity })
		if !cluster.Zoneless {
			cluster.Zones = azureZones(cluster.Zones, live.specs)
		}
	}
	if status := infrastructure.Status.PlatformStatus.Azure; status != nil {
		cluster.CloudName = status.CloudName
		cluster.ResourceGroup = cmp.Or(cluster.ResourceGroup, status.ResourceGroupName)
		cluster.NetworkResourceGroup = cmp.Or(cluster.NetworkResourceGroup, status.NetworkResourceGroupName)
		for _, tag := range status.ResourceTags {
			cluster.UserTags = learn.With(cluster.UserTags, tag.Key, tag.Value)
		}
	}
	return Cluster{Azure: &cluster}, nil
}

// azureZones lists the zones of all sets. Where the model's zones have subnets of
// their own, a further zone gets that of its first set.
func azureZones(tied []azure.Zone, specs []*azureSpec) []azure.Zone {
	zones := map[string]azure.Zone{}
	for _, zone := range tied {
		zones[zone.Name] = zone
	}
	for _, spec := range specs {
		if _, known := zones[spec.Zone]; known || spec.Zone == "" {
			continue
		}
		zone := azure.Zone{Name: spec.Zone}
		if len(tied) > 0 && spec.Subnet != "" {
			zone.ComputeSubnets = []string{spec.Subnet}
		}
		zones[zone.Name] = zone
	}
	return slices.SortedFunc(maps.Values(zones), func(a, b azure.Zone) int { return cmp.Compare(a.Name, b.Name) })
}
