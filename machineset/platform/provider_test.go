package platform_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/platform"
)

func TestEveryCloudIsInBothTypesAndHasAFixture(t *testing.T) {
	pool, cluster := reflect.TypeFor[platform.Pool](), reflect.TypeFor[platform.Cluster]()
	require.Equal(t, pool.NumField(), cluster.NumField())
	require.Len(t, fixtures, pool.NumField())
	for name, fixture := range fixtures {
		provider := fixture().oneOf
		assert.Equal(t, name, provider.Cluster.Type())
		assert.Equal(t, machinesettest.InfraID, provider.Cluster.InfraID())
		for _, oneOf := range []reflect.Type{pool, cluster} {
			field, _ := oneOf.FieldByName(string(name))
			assert.Equal(t, strings.ToLower(string(name))+",omitempty", field.Tag.Get("json"), "%s.%s", oneOf, name)
		}
		copied := provider.Pool.DeepCopy()
		assert.Equal(t, provider.Pool, *copied)
		assert.False(t, provider.Pool == *copied, "%s: DeepCopy shares the cloud's pool; run go generate", name)
	}
}

func TestItBuildsWhatTheCloudsOwnProviderBuilds(t *testing.T) {
	onEveryCloud(t, func(t *testing.T, f fixture) {
		assert.Equal(t, build(t, "worker", f.own), build(t, "worker", f.oneOf))

		want, wantErr := machineset.BuildControlPlane(machineset.Pool{}, f.own, machineset.Options{})
		got, err := machineset.BuildControlPlane(machineset.Pool{}, f.oneOf, machineset.Options{})
		assert.Equal(t, wantErr, err)
		assert.Equal(t, want, got)
	})
}

func TestFactsSurviveJSON(t *testing.T) {
	onEveryCloud(t, func(t *testing.T, f fixture) {
		stored, err := json.Marshal(f.oneOf.Cluster)
		require.NoError(t, err)
		var read platform.Cluster
		require.NoError(t, json.Unmarshal(stored, &read))
		assert.Equal(t, f.oneOf.Cluster, read)
	})
}

func TestLearnFindsTheCloudOfTheSets(t *testing.T) {
	onEveryCloud(t, func(t *testing.T, f fixture) {
		live := fieldtest.Live(build(t, "worker", f.own))
		learned, err := platform.LearnPool(live, "worker")
		require.NoError(t, err)
		assert.Empty(t, learned.Dropped)
		assert.Equal(t, f.oneOf.Cluster.Type(), learned.Provider.Cluster.Type())
		assert.Len(t, build(t, "another", learned.Provider).Sets, len(live))
	})
}

func TestLearnRefusesWhatItCannotRead(t *testing.T) {
	_, err := platform.LearnPool(nil, "worker")
	require.ErrorContains(t, err, "no pool named")

	var set machinev1beta1.MachineSet
	set.Labels = map[string]string{machineset.PoolLabel: "worker"}
	set.Spec.Template.Spec.ProviderSpec.Value = &runtime.RawExtension{Raw: []byte(`{"kind":"BareMetalMachineProviderSpec"}`)}
	_, err = platform.LearnPool([]machinev1beta1.MachineSet{set}, "worker")
	require.ErrorIs(t, err, platform.ErrUnsupportedPlatform)
}

func TestAPoolMayNameOnlyItsClustersCloud(t *testing.T) {
	provider := fixtures[configv1.AWSPlatformType]().oneOf
	provider.Pool = platform.Pool{Azure: &azure.Pool{}}
	assert.Equal(t, build(t, "worker", machinesettest.AWS()), build(t, "worker", provider), "an empty section says nothing")

	provider.Pool.Azure.InstanceType = "Standard_D8as_v5"
	_, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
	assert.Equal(t, []string{"pool.platform"}, fieldtest.Fields(t, err))
}

func TestFactsMustNameOneCloud(t *testing.T) {
	for _, cluster := range []platform.Cluster{{}, {AWS: &aws.Cluster{InfraID: "a"}, Azure: &azure.Cluster{InfraID: "a"}}} {
		provider := platform.Provider{Cluster: cluster}
		_, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
		assert.Equal(t, []string{"cluster"}, fieldtest.Fields(t, err))
		assert.Error(t, cluster.Validate())
		assert.Empty(t, cluster.Type())
		assert.Empty(t, cluster.InstanceTypes())
		assert.Zero(t, provider.ImageQuery(machineset.Pool{}))
	}
}

func TestInstanceTypesAreACopy(t *testing.T) {
	cluster := fixtures[configv1.AzurePlatformType]().oneOf.Cluster
	cluster.InstanceTypes()[0].HyperVGenerations[0] = "changed"
	assert.Equal(t, machinesettest.Azure().Cluster.InstanceTypes, cluster.InstanceTypes())
}

func TestFillGivesAProviderItsImage(t *testing.T) {
	onEveryCloud(t, func(t *testing.T, f fixture) {
		pool, bare := machinesettest.Pool(), f.oneOf.WithImage(machineset.Image{})
		filled, err := bootimage.Fill(machinesettest.Streams(), pool, bare, bootimage.ResolveOptions{})
		require.NoError(t, err)
		assert.False(t, filled.ImageQuery(pool).Own.IsZero())
		build(t, "worker", filled)

		again, err := bootimage.Fill(nil, pool, filled, bootimage.ResolveOptions{})
		require.NoError(t, err)
		assert.Equal(t, filled, again, "an image that is there stays")
	})
	_, err := bootimage.Fill(machinesettest.Streams(), machineset.Pool{}, platform.Provider{}, bootimage.ResolveOptions{})
	require.ErrorIs(t, err, bootimage.ErrInvalidQuery)
}
