package apiserver_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/conversion"
	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/e2e/internal/cluster"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
)

func clusterOf(result machineset.Result) machineapi.Cluster {
	return machineapi.Cluster{
		AzureSubscriptionID: result.Cluster.SubscriptionID,
		Infrastructure: &configv1.Infrastructure{Status: configv1.InfrastructureStatus{
			InfrastructureName: result.Cluster.InfraID, PlatformStatus: &result.Cluster.Platform,
		}},
	}
}

func assertSameJSON(t *testing.T, want, got runtime.Object) {
	t.Helper()
	wantJSON, err := json.Marshal(want)
	require.NoError(t, err)
	gotJSON, err := json.Marshal(got)
	require.NoError(t, err)
	assert.JSONEq(t, string(wantJSON), string(gotJSON))
}

// viaTheServer stores a set's conversion, and converts what the server returns back.
func viaTheServer(t *testing.T, set *machinev1beta1.MachineSet, in machineapi.Cluster, opts machineapi.Options) *machinev1beta1.MachineSet {
	t.Helper()
	converted, _, err := machineapi.ToClusterAPI(set, in, opts)
	require.NoError(t, err)
	back, _, err := machineapi.ToMachineAPI(storeUnchanged(t, converted.MachineSet), storeUnchanged(t, converted.Template), in, opts)
	require.NoError(t, err)
	return back
}

func TestBuiltSetsReturnFromClusterAPI(t *testing.T) {
	eachPool(t, func(t *testing.T, pool machineset.Pool, provider machineset.Provider) {
		result, err := machineset.Build(pool, provider, machineset.Options{})
		require.NoError(t, err)
		for _, set := range result.MachineSets() {
			assertSameJSON(t, set, viaTheServer(t, set, clusterOf(result), machineapi.Options{}))
		}
	})
}

func TestWrittenSetsReturnFromClusterAPI(t *testing.T) {
	data, err := os.ReadFile("testdata/provider-specs.yaml")
	require.NoError(t, err)
	var specs map[string][]runtime.RawExtension
	require.NoError(t, yaml.Unmarshal(data, &specs))
	providers := generalProviders(t)

	for platform, provider := range map[string]machineset.Provider{
		"AWS": providers["aws defaults"], "Azure": providers["azure defaults"], "OpenStack": providers["openstack defaults"],
	} {
		require.NotEmpty(t, specs[platform])
		for i, spec := range specs[platform] {
			t.Run(fmt.Sprint(platform, "/", i), func(t *testing.T) {
				result, err := machineset.Build(machineset.Pool{Name: "worker"}, provider, machineset.Options{})
				require.NoError(t, err)
				set := result.MachineSets()[0]
				set.Spec.Replicas, set.Spec.DeletePolicy, set.Spec.MinReadySeconds = nil, "Oldest", 30
				set.Spec.Template.Spec.LifecycleHooks.PreDrain = []machinev1beta1.LifecycleHook{{Name: "Backup", Owner: "storage"}}
				set.Spec.Template.Spec.ProviderSpec.Value = &spec

				back := viaTheServer(t, set, clusterOf(result), machineapi.Options{AllowLoss: true})
				assertSameJSON(t, set, back)
				_, changed := store(t, server.Client, back)
				assert.Equal(t, []string{"spec.replicas"}, changed, "the server fills in nil replicas, and nothing else")
			})
		}
	}
}

func eachClusterAPISet(t *testing.T, test func(*testing.T, machineset.Set, machineapi.Cluster)) {
	eachPool(t, func(t *testing.T, pool machineset.Pool, provider machineset.Provider) {
		pool.Management = machineset.ClusterAPI
		result, err := clusterapi.Build(pool, provider, clusterapi.Options{TaintPropagation: true})
		require.NoError(t, err)
		in := clusterOf(result)
		in.AzureVirtualNetwork = "own" // which Cluster API keeps on the AzureCluster
		test(t, result.Sets[0], in)
	})
}

func TestUnpausedMachineAPISetsAreStoredUnchanged(t *testing.T) {
	eachClusterAPISet(t, func(t *testing.T, set machineset.Set, in machineapi.Cluster) {
		converted, _, err := machineapi.ToMachineAPI(set.Object, set.Template, in, machineapi.Options{AllowLoss: true, Unpaused: true})
		require.NoError(t, err)
		storeUnchanged(t, converted)
	})
}

func TestPausedMachineAPISetsReturnFromATechPreviewServer(t *testing.T) {
	preview := cluster.Start(t, cluster.Options{TechPreview: true})
	eachClusterAPISet(t, func(t *testing.T, set machineset.Set, in machineapi.Cluster) {
		converted, _, err := machineapi.ToMachineAPI(set.Object, set.Template, in, machineapi.Options{AllowLoss: true})
		require.NoError(t, err)
		assert.ErrorContains(t, server.Client.Create(t.Context(), converted.DeepCopy()), "authoritativeAPI",
			"a server that cannot pause the set must refuse it")

		stored, changed := store(t, preview.Client, converted)
		assert.Empty(t, changed)
		back, _, err := machineapi.ToClusterAPI(stored, in, machineapi.Options{AllowLoss: true})
		require.NoError(t, err)
		if in.Infrastructure.Status.PlatformStatus.Type == configv1.AzurePlatformType {
			// Machine API needs the network's name. A template has no place for it, so it is saved.
			assert.Contains(t, back.MachineSet.Annotations[conversion.AnnotationKey], `"value":{"vnet":"own"}`)
			delete(back.MachineSet.Annotations, conversion.AnnotationKey)
		}
		assertSameJSON(t, set.Object, back.MachineSet)
		assertSameJSON(t, set.Template, back.Template)
	})
}
