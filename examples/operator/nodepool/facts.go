package nodepool

import (
	"errors"
	"reflect"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/plan"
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

// Validate checks that the facts name one cluster. Each build checks the rest.
func (f Facts) Validate() error {
	clouds := 0
	for _, given := range []bool{f.AWS != nil, f.Azure != nil, f.OpenStack != nil} {
		if given {
			clouds++
		}
	}
	if clouds != 1 || f.cloud(Spec{}).infraID == "" {
		return errors.New("give exactly one of aws, azure and openstack, with its infraID")
	}
	return nil
}

// cloud is what every platform has, in the facts and in a spec.
type cloud struct {
	platform      configv1.PlatformType
	infraID       string
	instanceTypes []machineset.InstanceType
	provider      machineset.Provider
	ownPart       Platform
}

func (f Facts) cloud(spec Spec) cloud {
	switch {
	case f.AWS != nil:
		provider := aws.Provider{Cluster: *f.AWS, Image: spec.Image, Pool: spec.Platform.AWS}
		return cloud{configv1.AWSPlatformType, f.AWS.InfraID, f.AWS.InstanceTypes, provider, Platform{AWS: provider.Pool}}
	case f.Azure != nil:
		provider := azure.Provider{Cluster: *f.Azure, Image: spec.Image, Pool: spec.Platform.Azure}
		return cloud{configv1.AzurePlatformType, f.Azure.InfraID, f.Azure.InstanceTypes, provider, Platform{Azure: provider.Pool}}
	case f.OpenStack != nil:
		provider := openstack.Provider{Cluster: *f.OpenStack, Image: spec.Image, Pool: spec.Platform.OpenStack}
		return cloud{configv1.OpenStackPlatformType, f.OpenStack.InfraID, f.OpenStack.InstanceTypes, provider, Platform{OpenStack: provider.Pool}}
	}
	return cloud{}
}

func (f Facts) kinds() []schema.GroupVersionKind { return plan.Kinds(f.cloud(Spec{}).platform) }

// build builds a NodePool for whichever API it names. Errors name its fields.
func (f Facts) build(pool *NodePool) (machineset.Result, error) {
	spec, path := pool.Spec, field.NewPath("spec")
	spec.Name = pool.Name
	cloud := f.cloud(spec)
	if !reflect.DeepEqual(spec.Platform, cloud.ownPart) {
		return machineset.Result{}, field.Forbidden(path.Child("platform"), "the cluster is on "+string(cloud.platform)+"; remove the other clouds")
	}
	return clusterapi.Build(spec.Pool, cloud.provider, clusterapi.Options{
		Path: path, Deployments: spec.Rollout, TaintPropagation: f.TaintPropagation,
	})
}

// checkQuota checks the machines that a plan adds.
func (f Facts) checkQuota(growth []machineset.Object) (quota.Report, error) {
	added, err := quota.Machines(growth)
	if err != nil {
		return quota.Report{}, err
	}
	return quota.Check(added, f.Limits, quota.Options{InstanceTypes: f.cloud(Spec{}).instanceTypes}), nil
}
