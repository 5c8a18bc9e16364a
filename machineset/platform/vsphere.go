package platform

import (
	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

var vSphereCloud = cloud{
	platform:  configv1.VSpherePlatformType,
	inCluster: func(c Cluster) bool { return c.VSphere != nil },
	inPool:    func(p Pool) bool { return states(p.VSphere) },
	facts:     func(c Cluster) (string, []machineset.InstanceType) { return c.VSphere.InfraID, nil },
	provider: func(p Provider) cloudProvider {
		return vsphere.Provider{Cluster: *p.Cluster.VSphere, Image: p.Image, Pool: ptr.Deref(p.Pool.VSphere, vsphere.Pool{})}
	},
	learn: func(sets []machinev1beta1.MachineSet) (Learned, error) {
		learned, err := vsphere.Learn(sets)
		own := learned.Provider
		provider := Provider{Cluster: Cluster{VSphere: &own.Cluster}, Image: own.Image, Pool: Pool{VSphere: &own.Pool}}
		return Learned{Pool: learned.Pool, Provider: provider, Dropped: learned.Dropped}, err
	},
	learnCluster: func(infrastructure *configv1.Infrastructure, sets []machinev1beta1.MachineSet) (Cluster, error) {
		cluster, err := vsphere.LearnCluster(infrastructure, sets)
		if err != nil {
			return Cluster{}, err
		}
		return Cluster{VSphere: &cluster}, nil
	},
}
