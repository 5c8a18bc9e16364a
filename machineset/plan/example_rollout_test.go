package plan_test

import (
	"fmt"
	"log"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// twoMachines builds a pool of two machines of one type.
func twoMachines(name, instanceType string, management machineset.Management) []machineset.Result {
	provider := machinesettest.AWS()
	provider.Pool.Zones, provider.Pool.InstanceType = []string{"us-east-1a"}, instanceType
	result, err := clusterapi.Build(machineset.Pool{Name: name, Replicas: new(int32(2)), Management: management}, provider, clusterapi.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return []machineset.Result{result}
}

// Two machines get a larger type, one at a time, and two are ready throughout.
func ExampleRollout() {
	cluster := running(twoMachines("worker", "m6i.xlarge", machineset.MachineAPI))
	cluster.RunMachines()
	want := twoMachines("worker", "m6i.2xlarge", machineset.MachineAPI)

	options := plan.Options{Pools: map[string]plan.PoolOptions{
		"worker": {Rollout: &plan.Rollout{}}, // maxSurge 1, maxUnavailable 0
	}}
	for done := false; !done; cluster.RunMachines() {
		changes, err := cluster.Reconcile(want, options)
		if err != nil {
			log.Fatal(err)
		}
		status := changes.Pools[0]
		fmt.Printf("%s: %d ready, %d up to date; adds %d, removes %d\n",
			status.UpToDateCondition().Reason, status.Ready, *status.UpToDate, changes.Added, changes.Removed)
		done = changes.Done()
	}
	// Output:
	// RollingOut: 2 ready, 0 up to date; adds 1, removes 0
	// RollingOut: 3 ready, 1 up to date; adds 0, removes 1
	// RollingOut: 2 ready, 1 up to date; adds 1, removes 0
	// RollingOut: 3 ready, 2 up to date; adds 0, removes 1
	// UpToDate: 2 ready, 2 up to date; adds 0, removes 0
}

// A pool moves from Machine API to Cluster API.
func ExamplePoolOptions_replaces() {
	cluster := running(twoMachines("worker", "m6i.xlarge", machineset.MachineAPI))

	want := twoMachines("general", "m6i.xlarge", machineset.ClusterAPI)
	options := plan.Options{Pools: map[string]plan.PoolOptions{
		"general": {Replaces: plan.PoolID{Cluster: machinesettest.InfraID, Name: "worker"}},
	}}
	for done := false; !done; cluster.MakeReady() {
		changes, err := cluster.Reconcile(want, options)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("general has %d ready, worker %d\n", changes.Pools[0].Ready, changes.Pools[1].Ready)
		done = changes.Done()
	}
	// Output:
	// general has 0 ready, worker 2
	// general has 2 ready, worker 2
	// general has 2 ready, worker 0
}
