package plan_test

import (
	"fmt"
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"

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

// rolloutOf returns a Diff that starts to roll a pool of so many Machines, among so many of another pool.
func rolloutOf(t testing.TB, a api, own, others int) func() {
	w := newWorld(t, onAWS, a)
	var live []*object
	for name, count := range map[string]int{w.pool.Name: own, "other": others} {
		pool := newWorld(t, onAWS, a).another(name)
		pool.zones = "a"
		pool.scale(1)
		pool.apply()
		pool.cluster.RunMachines()
		for _, obj := range pool.cluster.Objects() {
			if isSet(obj) {
				put(obj, replicas, int64(count))
				put(obj, "status", map[string]any{"replicas": int64(count), "readyReplicas": int64(count)})
			}
			if !strings.HasSuffix(obj.GetKind(), "Machine") {
				live = append(live, obj)
				continue
			}
			for i := range count {
				machine := obj.DeepCopy()
				if machine.SetName(fmt.Sprint(name, i)); a == clusterAPI && isMachine(obj) {
					put(machine, "spec infrastructureRef name", machine.GetName())
				} else if a == clusterAPI {
					put(machine, "spec providerID", machine.GetName())
				}
				live = append(live, machine)
			}
		}
	}
	w.zones, w.instanceType = "a", onAWS.types[1]
	w.scale(int32(own))
	w.roll()
	want := w.want()
	return func() {
		changes, err := plan.Diff(want, live, w.options)
		require.NoError(t, err)
		require.EqualValues(t, 1, changes.Added)
	}
}

func TestMachinesCostLinearlyAndOtherPoolsNextToNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes 10,000 Machines")
	}
	for _, a := range apis[:2] {
		allocations := func(own, others int) float64 { return testing.AllocsPerRun(1, rolloutOf(t, a, own, others)) }
		thousand := allocations(1000, 0)
		assert.LessOrEqual(t, allocations(10000, 0), 11*thousand, a)
		assert.LessOrEqual(t, allocations(1000, 2000), thousand+5*2000, a)
	}
}

func BenchmarkRollout(b *testing.B) {
	for _, a := range apis[:2] {
		for _, size := range [][2]int{{1000, 0}, {10000, 0}, {1000, 10000}} {
			b.Run(fmt.Sprintf("%s/machines=%d/others=%d", a, size[0], size[1]), func(b *testing.B) {
				diff := rolloutOf(b, a, size[0], size[1])
				b.ReportAllocs()
				for b.Loop() {
					diff()
				}
			})
		}
	}
}

// diffAmong returns a Diff of one settled pool in three zones, among so many sets of another owner.
func diffAmong(t testing.TB, others int, typed bool) func() {
	w := newWorld(t, onAWS, machineAPI).start()
	sets := w.all(isSet)
	for i := range others {
		theirs := copyAs(t, sets[0], fmt.Sprint("other-", i))
		put(theirs, annotation+plan.OwnerAnnotation, "other")
		sets = append(sets, theirs)
	}
	live := make([]machineset.Object, len(sets))
	for i, set := range sets {
		if live[i] = set; typed {
			live[i] = &machinev1beta1.MachineSet{}
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(set.Object, live[i]))
		}
	}
	want := w.want()
	return func() {
		changes, err := plan.Diff(want, live, plan.Options{})
		require.NoError(t, err)
		require.True(t, changes.Done())
	}
}

func TestOtherPeoplesSetsAreNotCopied(t *testing.T) {
	for _, typed := range []bool{false, true} {
		alone, among := testing.AllocsPerRun(1, diffAmong(t, 0, typed)), testing.AllocsPerRun(1, diffAmong(t, 1000, typed))
		assert.Less(t, among, alone+1000, "typed: %t", typed)
	}
}

func BenchmarkDiffAmongOthers(b *testing.B) {
	for _, input := range []string{"unstructured", "typed"} {
		b.Run(input, func(b *testing.B) {
			diff := diffAmong(b, 1000, input == "typed")
			b.ReportAllocs()
			for b.Loop() {
				diff()
			}
		})
	}
}
