package machinesettest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

var providers = map[string]machineset.ControlPlaneProvider{
	"aws": machinesettest.AWS(), "azure": machinesettest.Azure(), "openstack": machinesettest.OpenStack(),
	"gcp": machinesettest.GCP(),
}

// The places of the first zone's objects in what built returns.
const (
	machineAPISet = iota
	autoscaler
	clusterAPISet
	template
	secondMachineAPISet
)

// built gives valid objects of each kind, for a test to spoil.
func built(t *testing.T) []*unstructured.Unstructured {
	t.Helper()
	pool := machineset.Pool{
		Name: "worker", Autoscaling: &machineset.Autoscaling{Min: 6, Max: 9},
		Taints: []corev1.Taint{{Key: "dedicated", Effect: corev1.TaintEffectNoSchedule}},
	}
	first := build(t, pool, machinesettest.AWS()).Sets
	pool.Management = machineset.ClusterAPI
	second := build(t, pool, machinesettest.AWS()).Sets
	var objects []*unstructured.Unstructured
	for _, obj := range []machineset.Object{first[0].Object, first[0].Autoscaler, second[0].Object, second[0].Template, first[1].Object} {
		copied, err := object.Copy(obj)
		require.NoError(t, err)
		objects = append(objects, copied)
	}
	return objects
}

func build(t *testing.T, pool machineset.Pool, provider machineset.Provider) machineset.Result {
	t.Helper()
	result, err := clusterapi.Build(pool, provider, clusterapi.Options{TaintPropagation: true})
	require.NoError(t, err)
	return result
}

func TestFixturesBuildValidPoolsThatSettle(t *testing.T) {
	for cloud, provider := range providers {
		for _, api := range []struct {
			management machineset.Management
			rollout    *clusterapi.Rollout
		}{{machineset.MachineAPI, nil}, {machineset.ClusterAPI, nil}, {machineset.ClusterAPI, &clusterapi.Rollout{}}} {
			t.Run(fmt.Sprint(cloud, "/", api.management, "/deployments=", api.rollout != nil), func(t *testing.T) {
				var cluster machinesettest.Cluster
				for _, pool := range []machineset.Pool{machinesettest.Pool(), {Name: "worker", Autoscaling: &machineset.Autoscaling{Max: 2}}} {
					pool.Management = api.management
					want, err := clusterapi.Build(pool, provider, clusterapi.Options{Deployments: api.rollout})
					require.NoError(t, err)
					assert.Len(t, want.Sets, 3)
					require.NoError(t, machinesettest.Validate(want.Objects()))

					changes, err := cluster.Reconcile([]machineset.Result{want}, plan.Options{})
					require.NoError(t, err)
					assert.NotEmpty(t, changes.Writes)
					require.NoError(t, machinesettest.Validate(cluster.Objects()))
					cluster.MakeReady()
				}
				_, err := cluster.Reconcile(nil, plan.Options{Delete: []plan.PoolID{{Cluster: machinesettest.InfraID, Name: "worker"}}})
				require.NoError(t, err)
				assert.Empty(t, cluster.Objects())
			})
		}
	}
}

func TestFixturesBuildValidControlPlanes(t *testing.T) {
	for cloud, provider := range providers {
		plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
		require.NoError(t, err, cloud)
		require.NoError(t, machinesettest.Validate(plane.Objects()), cloud)

		plane.Machines[0].Spec.ProviderSpec.Value = nil
		assert.ErrorContains(t, machinesettest.Validate(plane.Objects()), "spec.providerSpec.value: Required", cloud)
	}
}

// Users' tests name these values, so they must not move.
func TestFixturesKeepTheirNamesAndSizes(t *testing.T) {
	for cloud, want := range map[string]struct {
		set, instanceType string
		types             []machineset.InstanceType
	}{
		"aws":       {"test-x7k2p-worker-us-east-1a", "m6i.xlarge", machinesettest.AWS().Cluster.InstanceTypes},
		"azure":     {"test-x7k2p-worker-eastus1", "Standard_D4as_v5", machinesettest.Azure().Cluster.InstanceTypes},
		"gcp":       {"test-x7k2p-worker-a", "n2-standard-4", machinesettest.GCP().Cluster.InstanceTypes},
		"openstack": {"test-x7k2p-worker-0", "m1.xlarge", machinesettest.OpenStack().Cluster.InstanceTypes},
	} {
		result := build(t, machinesettest.Pool(), providers[cloud])
		assert.Equal(t, want.set, result.Sets[0].Object.GetName())
		assert.Equal(t, want.instanceType, result.Sets[0].InstanceType.Name)

		machines, err := quota.Machines(result.Objects())
		require.NoError(t, err)
		var amounts []int64
		for _, need := range quota.Demand(machines, quota.Options{InstanceTypes: want.types}) {
			assert.Empty(t, need.Message, "the facts are enough for a quota check")
			amounts = append(amounts, need.Amount)
		}
		assert.Contains(t, amounts, int64(12), "three machines of four vCPUs on %s", cloud)
	}
}

func TestEachFixtureIsTheCallersOwn(t *testing.T) {
	*machinesettest.Pool().Replicas = 9
	machinesettest.AWS().Cluster.Zones[0].Name = "changed"
	machinesettest.Azure().Image.Marketplace.SKU = "changed"
	openStack := machinesettest.OpenStack()
	openStack.Pool.Zones[0] = "changed"

	assert.EqualValues(t, 3, *machinesettest.Pool().Replicas)
	assert.Equal(t, "az0", openStack.Cluster.Zones[0])
	assert.NotContains(t, fmt.Sprint(machinesettest.AWS(), *machinesettest.Azure().Image.Marketplace, machinesettest.OpenStack()), "changed")
}
