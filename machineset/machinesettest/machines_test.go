package machinesettest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

func poolIn(zones ...string) []machineset.Result {
	provider := machinesettest.AWS()
	provider.Pool.Zones = zones
	result, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
	if err != nil {
		panic(err)
	}
	return []machineset.Result{result}
}

func ExampleCluster_SetFloor() {
	var cluster machinesettest.Cluster
	_, _ = cluster.Reconcile(poolIn("us-east-1a"), plan.Options{})
	cluster.RunMachines()

	cluster.SetFloor(3)
	cluster.SetOutages(machinesettest.Outage{Zone: "us-east-1b", Message: "no capacity"})
	_, _ = cluster.Reconcile(poolIn("us-east-1b"), plan.Options{})
	cluster.RunMachines()

	changes, err := cluster.Reconcile(poolIn("us-east-1b"), plan.Options{ShrinkAtOnce: true})
	fmt.Println(changes.Pools[0].Failures[0])
	fmt.Println(err)
	// Output:
	// 3 machines failed with Failed: no capacity
	// write 2 of 2: the write loses ready machines: 0 of 3 would be left, and the floor is 3
}

func TestTheFloorAndOutagesWorkWithAndWithoutMachines(t *testing.T) {
	for _, run := range []func(*machinesettest.Cluster){(*machinesettest.Cluster).MakeReady, (*machinesettest.Cluster).RunMachines} {
		cluster := &machinesettest.Cluster{}
		reconcile := func(options plan.Options, zones ...string) (plan.PoolStatus, error) {
			changes, err := cluster.Reconcile(poolIn(zones...), options)
			run(cluster)
			return changes.Pools[0], err
		}
		_, err := reconcile(plan.Options{}, "us-east-1a")
		require.NoError(t, err)
		cluster.SetOutages(machinesettest.Outage{Zone: "us-east-1b"}, machinesettest.Outage{InstanceType: "another"})
		cluster.SetFloor(3, "worker")
		_, err = reconcile(plan.Options{ShrinkAtOnce: true}, "us-east-1a", "us-east-1b")
		require.ErrorIs(t, err, machinesettest.ErrBelowFloor)

		status, err := reconcile(plan.Options{}, "us-east-1a", "us-east-1b")
		require.NoError(t, err)
		assert.Equal(t, [2]int32{4, 3}, [2]int32{status.Replicas, status.Ready}, "the write was not made, and b stalls")
		assert.Empty(t, status.Failures)

		cluster.SetOutages()
		run(cluster)
		status, err = reconcile(plan.Options{}, "us-east-1a", "us-east-1b")
		require.NoError(t, err)
		assert.EqualValues(t, 4, status.Ready)

		deletion := plan.Options{Delete: []plan.PoolID{status.Pool}}
		_, err = cluster.Reconcile(nil, deletion)
		require.ErrorIs(t, err, machinesettest.ErrBelowFloor)
		cluster.SetFloor(3, "another")
		_, err = cluster.Reconcile(nil, deletion)
		require.NoError(t, err)
		run(cluster)
		assert.Empty(t, cluster.Objects(), "Machines go with their set")
	}
}

func TestADeleteFromAnOlderListFails(t *testing.T) {
	cluster := &machinesettest.Cluster{}
	_, err := cluster.Reconcile(poolIn("us-east-1a"), plan.Options{})
	require.NoError(t, err)
	listed := cluster.Objects()[0]
	cluster.MakeReady()
	assert.True(t, apierrors.IsConflict(cluster.Apply(plan.Write{Action: plan.Delete, Object: listed})))
}
