package nodepool

import (
	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/quota"
)

// Facts is what the operator knows about its cluster. This example reads it from a
// file; the packages under client look it up in a cloud.
type Facts struct {
	// Exactly one cloud is set.
	AWS       *aws.Cluster       `json:"aws"`
	Azure     *azure.Cluster     `json:"azure"`
	OpenStack *openstack.Cluster `json:"openstack"`

	// TaintPropagation says that Cluster API has that feature gate on.
	TaintPropagation bool `json:"taintPropagation"`
	// Limits are the cloud's quotas and their use. One that is not listed holds nothing back.
	Limits []quota.Limit `json:"limits"`
}

// cloud is the part of the facts that every platform has.
type cloud struct {
	platform      configv1.PlatformType
	infraID       string
	instanceTypes []machineset.InstanceType
	provider      machineset.Provider
}

func (f Facts) cloud(spec Spec) cloud {
	switch {
	case f.AWS != nil:
		provider := aws.Provider{Cluster: *f.AWS, Image: spec.Image, Pool: spec.Platform.AWS}
		return cloud{configv1.AWSPlatformType, f.AWS.InfraID, f.AWS.InstanceTypes, provider}
	case f.Azure != nil:
		provider := azure.Provider{Cluster: *f.Azure, Image: spec.Image, Pool: spec.Platform.Azure}
		return cloud{configv1.AzurePlatformType, f.Azure.InfraID, f.Azure.InstanceTypes, provider}
	case f.OpenStack != nil:
		provider := openstack.Provider{Cluster: *f.OpenStack, Image: spec.Image, Pool: spec.Platform.OpenStack}
		return cloud{configv1.OpenStackPlatformType, f.OpenStack.InfraID, f.OpenStack.InstanceTypes, provider}
	}
	return cloud{}
}

// build builds a NodePool for whichever API it names. Errors name its fields.
func (f Facts) build(pool *NodePool) (machineset.Result, error) {
	spec := pool.Spec
	spec.Name = pool.Name
	return clusterapi.Build(spec.Pool, f.cloud(spec).provider, clusterapi.Options{
		Path: field.NewPath("spec"), Deployments: spec.Rollout, TaintPropagation: f.TaintPropagation,
	})
}

// checkQuota checks the machines that a plan adds.
func (f Facts) checkQuota(growth []machineset.Object) (quota.Report, error) {
	added, err := quota.Machines(growth)
	return quota.Check(added, f.Limits, quota.Options{InstanceTypes: f.cloud(Spec{}).instanceTypes}), err
}
