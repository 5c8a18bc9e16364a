package platform

import (
	"cmp"
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/ibmvpc"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
)

var ibmCloud = cloud{
	platform:  configv1.IBMCloudPlatformType,
	inCluster: func(c Cluster) bool { return c.IBMCloud != nil },
	inPool:    func(p Pool) bool { return states(p.IBMCloud) },
	facts: func(c Cluster) (string, []machineset.InstanceType) {
		return c.IBMCloud.InfraID, c.IBMCloud.InstanceTypes
	},
	provider: func(p Provider) cloudProvider {
		return ibmcloud.Provider{Cluster: *p.Cluster.IBMCloud, Image: p.Image, Pool: ptr.Deref(p.Pool.IBMCloud, ibmcloud.Pool{})}
	},
	learn: func(sets []machinev1beta1.MachineSet) (Learned, error) {
		learned, err := ibmcloud.Learn(sets)
		own := learned.Provider
		provider := Provider{Cluster: Cluster{IBMCloud: &own.Cluster}, Image: own.Image, Pool: Pool{IBMCloud: &own.Pool}}
		return Learned{Pool: learned.Pool, Provider: provider, Dropped: learned.Dropped}, err
	},
	learnCluster: learnIBMCloudCluster,
}

func learnIBMCloudCluster(infrastructure *configv1.Infrastructure, sets []machinev1beta1.MachineSet) (Cluster, error) {
	cluster := ibmcloud.Cluster{InfraID: infrastructure.Status.InfrastructureName}
	if live := readSets[ibmvpc.ProviderSpec](sets, providerspec.IBMCloudKind); len(live.sets) > 0 {
		learned, err := ibmcloud.Learn(live.sets)
		if err != nil {
			return Cluster{}, err
		}
		cluster = learned.Provider.Cluster
		cluster.Observed.Image = live.specs[0].Image
		for _, spec := range live.specs {
			if spec.Zone != "" && spec.VPC == live.specs[0].VPC && !slices.Contains(cluster.Zones, spec.Zone) {
				cluster.Zones = append(cluster.Zones, spec.Zone)
			}
		}
		slices.Sort(cluster.Zones)
	}
	if status := infrastructure.Status.PlatformStatus.IBMCloud; status != nil {
		cluster.Region, cluster.ResourceGroup = cmp.Or(status.Location, cluster.Region), cmp.Or(cluster.ResourceGroup, status.ResourceGroupName)
	}
	return Cluster{IBMCloud: &cluster}, nil
}
