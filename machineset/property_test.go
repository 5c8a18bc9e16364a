package machineset_test

import (
	"encoding/json"
	"reflect"
	"sync"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
	"pgregory.net/rapid"
	"sigs.k8s.io/randfill"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

func snapshot(t require.TestingT, values ...any) string {
	data, err := json.Marshal(values)
	require.NoError(t, err)
	return string(data)
}

func TestRandomPoolsBuildValidSets(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		pool := randomPool(t)
		result, err := machineset.Build(pool, randomProvider(t), machineset.Options{})
		require.NoError(t, err)

		replicas := fieldtest.Replicas(result)
		require.Len(t, replicas, len(result.Sets), "names are unique")
		var sum int32
		for _, set := range result.MachineSets() {
			sum += *set.Spec.Replicas
			assert.Empty(t, validation.IsDNS1123Subdomain(set.Name))
			assert.Empty(t, validation.IsValidLabelValue(set.Name))
			assert.Subset(t, set.Spec.Template.Labels, set.Spec.Selector.MatchLabels)
		}
		assert.Equal(t, *pool.Replicas, sum)
	})
}

func TestBuildIsPure(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		pool, provider := randomPool(t), randomProvider(t)
		inputs := snapshot(t, pool, provider)
		first, err := machineset.Build(pool, provider, machineset.Options{})
		require.NoError(t, err)
		want := snapshot(t, first)

		sets := first.MachineSets()
		others := snapshot(t, sets[1:])
		node := &sets[0].Spec.Template.Spec
		for _, shared := range []map[string]string{sets[0].Labels, sets[0].Spec.Template.Labels, node.Labels, first.Pool.NodeLabels, first.Pool.MachineLabels} {
			clear(shared)
		}
		clear(node.Taints)
		clear(node.ProviderSpec.Value.Raw)
		clear(first.Scope.Zones)
		*first.Pool.Replicas = -1
		assert.Equal(t, others, snapshot(t, sets[1:]), "sets share no memory")

		var group sync.WaitGroup
		again := make([]machineset.Result, 4)
		for i := range again {
			group.Go(func() { again[i], _ = machineset.Build(pool, provider, machineset.Options{}) })
		}
		group.Wait()
		for _, result := range again {
			assert.Equal(t, want, snapshot(t, result))
		}
		assert.Equal(t, inputs, snapshot(t, pool, provider))
	})
}

// Each round spoils one field of a good provider, so that it gets past the other checks.
func TestGarbageGivesObjectsOrFieldErrors(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		filler := randfill.NewWithSeed(rapid.Int64().Draw(t, "seed")).NilChance(0.3).NumElements(0, 3)
		onAWS, onAzure, onOpenStack := randomAWS(t), randomAzure(t), randomOpenStack(t)
		spoil(t, filler, &onAWS.Cluster, &onAWS.Pool, &onAWS.Image)
		spoil(t, filler, &onAzure.Cluster, &onAzure.Pool, &onAzure.Image)
		spoil(t, filler, &onOpenStack.Cluster, &onOpenStack.Pool, &onOpenStack.Image)
		onGCP := randomGCP(t)
		spoil(t, filler, &onGCP.Cluster, &onGCP.Pool, &onGCP.Image)
		onVSphere, onNutanix, onIBMCloud := randomVSphere(t), randomNutanix(t), randomIBMCloud(t)
		spoil(t, filler, &onVSphere.Cluster, &onVSphere.Pool, &onVSphere.Image)
		spoil(t, filler, &onNutanix.Cluster, &onNutanix.Pool, &onNutanix.Image)
		spoil(t, filler, &onIBMCloud.Cluster, &onIBMCloud.Pool, &onIBMCloud.Image)
		for _, provider := range []machineset.ControlPlaneProvider{
			onAWS, onAzure, onOpenStack, onGCP, onVSphere, onNutanix, onIBMCloud,
			aws.Provider{}, azure.Provider{}, openstack.Provider{}, vsphere.Provider{}, nutanix.Provider{}, ibmcloud.Provider{},
		} {
			result, err := machineset.Build(machineset.Pool{Name: "w"}, provider, machineset.Options{})
			objectsOrErrors(t, result.Objects(), err)
			plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
			objectsOrErrors(t, plane.Objects(), err)
		}
	})
}

func spoil(t *rapid.T, filler *randfill.Filler, structs ...any) {
	target := reflect.ValueOf(pick(t, "struct", structs...)).Elem()
	filler.Fill(target.Field(rapid.IntRange(0, target.NumField()-1).Draw(t, "field")).Addr().Interface())
}

func objectsOrErrors(t *rapid.T, objects []machineset.Object, err error) {
	if err == nil {
		assert.NotEmpty(t, objects)
		return
	}
	assert.ErrorAs(t, err, &machineset.FieldErrors{})
	assert.Empty(t, objects)
}

func TestLearningThenBuildingGivesTheSource(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		provider := randomProvider(t)
		source, err := machineset.Build(randomPool(t), provider, machineset.Options{})
		require.NoError(t, err)
		live := rapid.Permutation(fieldtest.Live(source)).Draw(t, "listed")
		if _, indexed := provider.(openstack.Provider); indexed && len(source.Cluster.InfraID+source.Pool.Name) > 60 {
			live = fieldtest.Live(source) // a shortened name has lost its index
		}
		before := snapshot(t, live)

		pool, learned, dropped, err := learn(provider, live)
		require.NoError(t, err)
		assert.Empty(t, dropped)
		rebuilt, err := machineset.Build(pool, learned, machineset.Options{})
		require.NoError(t, err)
		assert.ElementsMatch(t, source.MachineSets(), rebuilt.MachineSets())
		assert.Equal(t, before, snapshot(t, live))
	})
}

func learn(like machineset.Provider, live []machinev1beta1.MachineSet) (machineset.Pool, machineset.Provider, []string, error) {
	switch like.(type) {
	case aws.Provider:
		learned, err := aws.Learn(live)
		return learned.Pool, learned.Provider, learned.Dropped, err
	case azure.Provider:
		learned, err := azure.Learn(live)
		return learned.Pool, learned.Provider, learned.Dropped, err
	case vsphere.Provider:
		learned, err := vsphere.Learn(live)
		return learned.Pool, learned.Provider, learned.Dropped, err
	case nutanix.Provider:
		learned, err := nutanix.Learn(live)
		return learned.Pool, learned.Provider, learned.Dropped, err
	case ibmcloud.Provider:
		learned, err := ibmcloud.Learn(live)
		return learned.Pool, learned.Provider, learned.Dropped, err
	case gcp.Provider:
		learned, err := gcp.Learn(live)
		return learned.Pool, learned.Provider, learned.Dropped, err
	default:
		learned, err := openstack.Learn(live)
		return learned.Pool, learned.Provider, learned.Dropped, err
	}
}

func FuzzLearn(f *testing.F) {
	providers := []machineset.Provider{
		machinesettest.AWS(), machinesettest.Azure(), machinesettest.GCP(), machinesettest.OpenStack(),
		machinesettest.VSphere(), machinesettest.Nutanix(), machinesettest.IBMCloud(),
	}
	var models []machinev1beta1.MachineSet
	for _, provider := range providers {
		result, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
		require.NoError(f, err)
		models = append(models, fieldtest.Live(result)[0])
		f.Add(result.MachineSets()[0].Spec.Template.Spec.ProviderSpec.Value.Raw)
	}
	f.Fuzz(func(t *testing.T, providerSpec []byte) {
		for i, like := range providers {
			set := models[i].DeepCopy()
			set.Spec.Template.Spec.ProviderSpec.Value.Raw = providerSpec
			if pool, provider, _, err := learn(like, []machinev1beta1.MachineSet{*set, models[i]}); err == nil {
				_, err = machineset.Build(pool, provider, machineset.Options{Running: true, Lenient: true})
				assert.NoError(t, err)
			}
		}
	})
}
