package platform_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/platform"
)

// othersSets gives pools' sets as someone else would have written them.
func othersSets(results ...machineset.Result) []machinev1beta1.MachineSet {
	sets := fieldtest.Live(results...)
	for i := range sets {
		delete(sets[i].Labels, machineset.PoolLabel)
		sets[i].Annotations = nil
	}
	return sets
}

func renamed(t *testing.T, set machinev1beta1.MachineSet, name string) (copied machinev1beta1.MachineSet) {
	t.Helper()
	data, err := json.Marshal(set)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(strings.ReplaceAll(string(data), `"`+set.Name+`"`, `"`+name+`"`)), &copied))
	return copied
}

func poolNames(pools []platform.LivePool) (names []string) {
	for _, pool := range pools {
		names = append(names, pool.Name)
	}
	return names
}

func relearned(t *testing.T, sets []machinev1beta1.MachineSet, name string) map[string]int32 {
	t.Helper()
	learned, err := platform.LearnPool(sets, name)
	require.NoError(t, err)
	result, err := machineset.Build(learned.Pool, learned.Provider, machineset.Options{})
	require.NoError(t, err)
	return fieldtest.Replicas(result)
}

func TestAPoolIsLearnedByNameWhereverItsSetsAreListed(t *testing.T) {
	onEveryCloud(t, func(t *testing.T, f fixture) {
		workers := build(t, "worker", f.own)
		sets := othersSets(build(t, "gpu-spot", f.own), workers)
		for range 2 {
			pools := platform.Pools(sets)
			require.Equal(t, []string{"gpu-spot", "worker"}, poolNames(pools))
			assert.Len(t, pools[1].Sets, len(workers.Sets))
			assert.EqualValues(t, 3, pools[1].Replicas)
			assert.Equal(t, fieldtest.Replicas(workers), relearned(t, sets, "worker"))
			slices.Reverse(sets)
		}
	})
}

func TestALearnedPoolHasItsSetsNames(t *testing.T) {
	onEveryCloud(t, func(t *testing.T, f fixture) {
		sets := othersSets(build(t, "worker", f.own))[:1]
		sets[0] = renamed(t, sets[0], "by-hand")
		assert.Equal(t, map[string]int32{"by-hand": *sets[0].Spec.Replicas}, relearned(t, sets, "by-hand"))
	})
}

func TestASecondSetInAZoneIsAPoolOfItsOwn(t *testing.T) {
	sets := othersSets(build(t, "worker", machinesettest.AWS()))
	sets = slices.Insert(sets, 0, renamed(t, sets[0], sets[0].Name+"-big"))

	require.Equal(t, []string{"worker", "worker-us-east-1a-big"}, poolNames(platform.Pools(sets)))
	assert.Equal(t, map[string]int32{sets[0].Name: 1}, relearned(t, sets, "worker-us-east-1a-big"))
	assert.NotContains(t, relearned(t, sets, "worker"), sets[0].Name)
}

func TestABrokenSetStopsOnlyItsOwnPool(t *testing.T) {
	sets := othersSets(build(t, "worker", machinesettest.AWS()))
	sets = append(sets, renamed(t, sets[0], "broken"))
	sets[3].Spec.Template.Spec.ProviderSpec.Value = nil

	assert.Len(t, relearned(t, sets, "worker"), 3)
	_, err := platform.LearnPool(sets, "broken")
	require.ErrorContains(t, err, `"broken"`)
	_, err = platform.LearnPool(sets, "workers")
	assert.ErrorContains(t, err, `choose one of ["broken" "worker"]`)
}
