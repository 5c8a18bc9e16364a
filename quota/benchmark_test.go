package quota_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/quota"
)

// checkOf returns the whole check, from objects to report, of that many built MachineSets.
func checkOf(t testing.TB, count int, typed bool) func() {
	built, err := machineset.Build(machineset.Pool{Name: "worker", Replicas: new(int32(2))}, aws.Provider{
		Cluster: aws.Cluster{InfraID: "demo", Region: "us-east-1"},
		Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
		Pool:    aws.Pool{InstanceType: "m5.xlarge", Zones: []string{"us-east-1a"}},
	}, machineset.Options{})
	require.NoError(t, err)
	sets := make([]runtime.Object, count)
	for i := range sets {
		set := built.MachineSets()[0].DeepCopy()
		set.Name = fmt.Sprint("set-", i)
		if sets[i] = set; !typed {
			sets[i], err = object.Copy(set)
			require.NoError(t, err)
		}
	}
	limits := []quota.Limit{{Quota: standard, Max: 64}}
	return func() {
		machines, err := quota.Machines(sets)
		require.NoError(t, err)
		require.Len(t, machines, count)
		require.Equal(t, quota.Short, quota.Check(machines, limits, sized).Outcome())
	}
}

func TestAllocationsAreLinear(t *testing.T) {
	small, large := testing.AllocsPerRun(1, checkOf(t, 100, false)), testing.AllocsPerRun(1, checkOf(t, 1000, false))
	assert.LessOrEqual(t, large, 11*small)
}

func BenchmarkCheck(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		for _, typed := range []bool{false, true} {
			b.Run(fmt.Sprint("sets=", count, "/typed=", typed), func(b *testing.B) {
				check := checkOf(b, count, typed)
				b.ReportAllocs()
				for b.Loop() {
					check()
				}
			})
		}
	}
}
