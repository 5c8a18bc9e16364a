package poolwright_test

import (
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/internal/zerotest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/installconfig"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
	"github.com/poolwright/poolwright/machineset/vsphere"
	"github.com/poolwright/poolwright/quota"
	"github.com/poolwright/poolwright/updates"
)

func TestNoFunctionPanicsOnEmptyValues(t *testing.T) {
	zerotest.Functions(t,
		machineset.Build, machineset.BuildControlPlane,
		aws.Learn, azure.Learn, openstack.Learn, gcp.Learn, ibmcloud.Learn,
		nutanix.Learn, nutanix.ByName, nutanix.ByUUID, vsphere.Learn, vsphere.LearnCluster,
		platform.Pools, platform.LearnPool, platform.LearnCluster[runtime.Object], platform.LearnCluster[*unstructured.Unstructured],
		plan.Diff[runtime.Object], plan.MachineKinds, plan.HealthCheckKinds,
		bootimage.Fill[platform.Provider], bootimage.Fill[*wrappedProvider], bootimage.Update,
		quota.Machines[runtime.Object], quota.Check, updates.CheckRelease,
		machinesettest.Infrastructure, machinesettest.Installed, machinesettest.Limits,
	)
}

// wrappedProvider is a provider that can be nil.
type wrappedProvider struct{ platform.Provider }

func (p *wrappedProvider) WithImage(image machineset.Image) *wrappedProvider {
	return &wrappedProvider{p.Provider.WithImage(image)}
}

func TestNoMethodPanicsOnEmptyValues(t *testing.T) {
	zerotest.Methods(t,
		machineset.Pool{}, machineset.Result{}, machineset.ControlPlane{}, &machineset.SetNames{}, (*machineset.SetNames)(nil),
		aws.Provider{}, azure.Provider{}, openstack.Provider{}, gcp.Provider{}, ibmcloud.Provider{}, nutanix.Provider{},
		vsphere.Provider{}, vsphere.Cluster{},
		platform.Provider{}, platform.Cluster{}, platform.Spec{}, &platform.Spec{},
		&installconfig.Config{}, (*installconfig.Config)(nil), installconfig.Pool{},
		plan.Plan{}, plan.Write{}, plan.PoolStatus{}, plan.Failure{},
		quota.Budget{}, quota.Name(""),
		&machinesettest.Cluster{}, (*machinesettest.Cluster)(nil), machinesettest.Conformance{},
	)
}
