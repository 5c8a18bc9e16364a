package platform

import (
	"cmp"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/learn"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
)

var awsCloud = cloud{
	platform:  configv1.AWSPlatformType,
	inCluster: func(c Cluster) bool { return c.AWS != nil },
	inPool:    func(p Pool) bool { return states(p.AWS) },
	facts:     func(c Cluster) (string, []machineset.InstanceType) { return c.AWS.InfraID, c.AWS.InstanceTypes },
	provider:  awsProvider,
	learn: func(sets []machinev1beta1.MachineSet) (Learned, error) {
		learned, err := aws.Learn(sets)
		own := learned.Provider
		provider := Provider{Cluster: Cluster{AWS: &own.Cluster}, Image: own.Image, Pool: Pool{AWS: &own.Pool}}
		return Learned{Pool: learned.Pool, Provider: provider, Dropped: learned.Dropped}, err
	},
	learnCluster: learnAWSCluster,
}

func awsProvider(p Provider) cloudProvider {
	cluster, pool := *p.Cluster.AWS, ptr.Deref(p.Pool.AWS, aws.Pool{})
	pool.AdditionalSecurityGroupIDs = beyond(cluster.Compute.SecurityGroups, pool.AdditionalSecurityGroupIDs,
		func(id string) machinev1beta1.AWSResourceReference {
			return machinev1beta1.AWSResourceReference{ID: &id}
		})
	return aws.Provider{Cluster: cluster, Image: p.Image, Pool: pool}
}

func learnAWSCluster(infrastructure *configv1.Infrastructure, sets []machinev1beta1.MachineSet) (Cluster, error) {
	type spec = machinev1beta1.AWSMachineProviderConfig
	cluster := aws.Cluster{InfraID: infrastructure.Status.InfrastructureName}
	if live := readSets[spec](sets, providerspec.AWSKind); len(live.sets) > 0 {
		learned, err := aws.Learn(live.sets)
		if err != nil {
			return Cluster{}, err
		}
		cluster = learned.Provider.Cluster
		cluster.Hosts = nil // the model's pool alone runs on these
		cluster.Compute.SecurityGroups = sharedItems(live.peers, func(s *spec) []machinev1beta1.AWSResourceReference { return s.SecurityGroups })
		cluster.Compute.InstanceProfile = usualName(live.peers, cluster.InfraID+"-worker-profile", func(s *spec) string {
			return ptr.Deref(ptr.Deref(s.IAMInstanceProfile, machinev1beta1.AWSResourceReference{}).ID, "")
		})
	}
	if status := infrastructure.Status.PlatformStatus.AWS; status != nil {
		cluster.Region, cluster.IPFamily = cmp.Or(status.Region, cluster.Region), status.IPFamily
		for _, tag := range status.ResourceTags {
			cluster.UserTags = learn.With(cluster.UserTags, tag.Key, tag.Value)
		}
	}
	return Cluster{AWS: &cluster}, nil
}
