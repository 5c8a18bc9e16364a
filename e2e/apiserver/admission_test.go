package apiserver_test

import (
	"bytes"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

// An api is a kind of set.
type api string

const (
	machineAPI  api = "MachineAPI"
	clusterAPI  api = "ClusterAPI"
	deployments api = "MachineDeployments"
)

var allAPIs = []api{machineAPI, clusterAPI, deployments}

func (a api) build(pool machineset.Pool, provider machineset.Provider) (machineset.Result, error) {
	options := clusterapi.Options{TaintPropagation: true}
	if a != machineAPI {
		pool.Management = machineset.ClusterAPI
	}
	if a == deployments {
		options.Deployments = &clusterapi.Rollout{}
	}
	return clusterapi.Build(pool, provider, options)
}

func TestWebhooksAdmitBuiltPools(t *testing.T) {
	for _, api := range allAPIs {
		t.Run(string(api), func(t *testing.T) {
			t.Parallel()
			eachPool(t, func(t *testing.T, pool machineset.Pool, provider machineset.Provider) {
				result, err := api.build(pool, provider)
				require.NoError(t, err)
				newGate(t, result.Cluster.Platform.Type).admit(result)
			})
		})
	}
}

func TestWebhooksAdmitControlPlanes(t *testing.T) {
	t.Parallel()
	all := generalProviders(t)
	for _, cloud := range clouds {
		_, all[cloud.key] = cloud.merge(t)
	}
	for name, provider := range all {
		t.Run(name, func(t *testing.T) {
			plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
			require.NoError(t, err)
			workers, err := machineAPI.build(machinesettest.Pool(), provider)
			require.NoError(t, err)
			gate := newGate(t, workers.Cluster.Platform.Type)
			for _, obj := range plane.Objects() {
				assert.NoError(t, gate.create(obj))
			}
		})
	}
}

func TestWebhooksAdmitConvertedSets(t *testing.T) {
	t.Parallel()
	eachPool(t, func(t *testing.T, pool machineset.Pool, provider machineset.Provider) {
		result, err := machineAPI.build(pool, provider)
		require.NoError(t, err)
		converted, _, err := machineapi.ToClusterAPI(result.MachineSets()[0], clusterOf(result), machineapi.Options{})
		require.NoError(t, err)
		assert.NoError(t, newGate(t, result.Cluster.Platform.Type).create(converted.Template, converted.MachineSet))
	})
	eachClusterAPISet(t, func(t *testing.T, set machineset.Set, in machineapi.Cluster) {
		converted, _, err := machineapi.ToMachineAPI(set.Object, set.Template, in, machineapi.Options{AllowLoss: true, Unpaused: true})
		require.NoError(t, err)
		assert.NoError(t, newGate(t, in.Infrastructure.Status.PlatformStatus.Type).create(converted))
	})
}

// The other tests prove nothing unless each webhook is there to refuse.
func TestEachWebhookRefuses(t *testing.T) {
	t.Parallel()
	for _, cloud := range clouds {
		if cloud.checked == "" {
			continue
		}
		t.Run(cloud.key, func(t *testing.T) {
			result, err := machineAPI.build(cloud.merge(t))
			require.NoError(t, err)
			set := result.MachineSets()[0]
			require.NoError(t, newGate(t, result.Cluster.Platform.Type).create(set))
			misspell(t, set, cloud.checked)
			assert.ErrorContains(t, newGate(t, result.Cluster.Platform.Type).create(set), "denied the request")
		})
	}

	result, err := deployments.build(machinesettest.Pool(), machinesettest.AWS())
	require.NoError(t, err)
	for name, c := range map[string]struct {
		object machineset.Object
		path   []string
	}{
		"CAPA":        {result.Sets[0].Template, []string{"spec", "template", "spec", "sshKeyName"}},
		"Cluster API": {result.Sets[0].Object, []string{"spec", "template", "spec", "version"}},
	} {
		t.Run(name, func(t *testing.T) {
			spoiled, err := object.Copy(c.object)
			require.NoError(t, err)
			require.NoError(t, unstructured.SetNestedField(spoiled.Object, "clé", c.path...))
			assert.ErrorContains(t, newGate(t, result.Cluster.Platform.Type).create(spoiled), "denied the request")
		})
	}
}

func misspell(t *testing.T, set *machinev1beta1.MachineSet, key string) {
	spec := set.Spec.Template.Spec.ProviderSpec.Value
	data, err := spec.MarshalJSON()
	require.NoError(t, err)
	spec.Raw, spec.Object = bytes.ReplaceAll(data, []byte(`"`+key+`"`), []byte(`"misspelt"`)), nil
}
