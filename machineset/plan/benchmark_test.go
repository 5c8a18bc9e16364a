package plan_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// diffOf returns a Diff of that many running pools with ten sets each.
// In each pool one set is to grow, and in every third the instance type changes.
func diffOf(t testing.TB, a api, pools int) func() {
	var running, want []machineset.Result
	for i := range pools {
		provider := machinesettest.AWS()
		provider.Cluster.Zones, provider.Pool.InstanceType = nil, onAWS.types[0]
		for _, letter := range "abcdefghij" {
			provider.Pool.Zones = append(provider.Pool.Zones, "us-east-1"+string(letter))
		}
		pool := machineset.Pool{Name: fmt.Sprint("pool", i), Replicas: new(int32(20))}
		running = append(running, build(t, a, pool, provider))
		pool.Replicas = new(int32(21))
		if i%3 == 2 {
			provider.Pool.InstanceType = onAWS.types[1]
		}
		want = append(want, build(t, a, pool, provider))
	}
	created, err := plan.Diff[*object](running, nil, plan.Options{})
	require.NoError(t, err)
	live := make([]machineset.Object, len(created.Writes))
	for i, write := range created.Writes {
		live[i] = write.Object
	}
	return func() {
		changes, err := plan.Diff(want, live, plan.Options{})
		require.NoError(t, err)
		require.EqualValues(t, pools, changes.Added)
	}
}

func TestAllocationsAreLinear(t *testing.T) {
	for _, a := range []api{machineAPI, deployments} {
		small, large := testing.AllocsPerRun(1, diffOf(t, a, 3)), testing.AllocsPerRun(1, diffOf(t, a, 30))
		assert.LessOrEqual(t, large, 11*small, a)
	}
}

func BenchmarkDiff(b *testing.B) {
	for _, a := range []api{machineAPI, deployments} {
		for _, pools := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/pools=%d/sets=%d", a, pools, 10*pools), func(b *testing.B) {
				diff := diffOf(b, a, pools)
				b.ReportAllocs()
				for b.Loop() {
					diff()
				}
			})
		}
	}
}
