package plan_test

import (
	"fmt"
	"log"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// workers builds a pool of two machines.
func workers(zones ...string) []machineset.Result {
	result, err := machineset.Build(machineset.Pool{Name: "worker", Replicas: new(int32(2))}, aws.Provider{
		Cluster: aws.Cluster{InfraID: "demo", Region: "us-east-1"},
		Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
		Pool:    aws.Pool{InstanceType: "m6i.xlarge", Zones: zones},
	}, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	return []machineset.Result{result}
}

// running returns an in-memory cluster where the pools are up.
func running(pools []machineset.Result) *machinesettest.Cluster {
	var cluster machinesettest.Cluster
	if _, err := cluster.Reconcile(pools, plan.Options{}); err != nil {
		log.Fatal(err)
	}
	cluster.MakeReady()
	return &cluster
}

// A machine moves from zone b to zone c. The old one stays until the new one is ready.
func ExampleDiff() {
	cluster := running(workers("us-east-1a", "us-east-1b"))
	want := workers("us-east-1a", "us-east-1c")

	for {
		changes, err := plan.Diff(want, cluster.Objects(), plan.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(changes)
		if changes.Done() {
			return
		}
		for _, write := range changes.Writes {
			if err := cluster.Apply(write); err != nil {
				log.Fatal(err)
			}
		}
		cluster.MakeReady()
	}
	// Output:
	// ACTION  OBJECT                             MACHINES  REASON            DETAIL
	// Create  MachineSet/demo-worker-us-east-1c  +1        Missing           failure domain "us-east-1c" has no set
	// Held    MachineSet/demo-worker-us-east-1b  -         AwaitingMachines  shrinking from 1 to 0 waits for machines to be ready: 1 of "demo-worker-us-east-1c"
	// 1 write: adds 1 machine, removes 0, replaces 0.
	// ACTION  OBJECT                             MACHINES  REASON       DETAIL
	// Update  MachineSet/demo-worker-us-east-1c  -         Recorded     brings the record up to date
	// Delete  MachineSet/demo-worker-us-east-1b  -1        ZoneRemoved  the pool no longer has failure domain "us-east-1b"
	// 2 writes: adds 0 machines, removes 1, replaces 0.
	// Nothing to write.
}

// A pool goes only when it is named in Options.Delete.
func ExampleDiff_delete() {
	live := running(workers("us-east-1a")).Objects()

	changes, err := plan.Diff(nil, live, plan.Options{Delete: []plan.PoolID{{Cluster: "demo", Name: "worker"}}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(changes.Writes, changes.Removed)
	// Output: [Delete MachineSet/demo-worker-us-east-1a: the pool is deleted] 2
}

// Sets that someone else created are reported, unless adoption is asked for.
func ExampleDiff_adopt() {
	want := workers("us-east-1a")
	live := workers("us-east-1a")[0].MachineSets()

	for _, adopt := range []bool{false, true} {
		changes, err := plan.Diff(want, live, plan.Options{Adopt: adopt})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(changes.Condition().Reason, changes.Writes)
	}
	// Output:
	// NameTaken []
	// Writing [Update MachineSet/demo-worker-us-east-1a: only marks it as ours]
}

func ExamplePoolStatus_Condition() {
	live := running(workers("us-east-1a")).Objects()

	changes, err := plan.Diff(workers("us-east-1a", "us-east-1b"), live, plan.Options{})
	if err != nil {
		log.Fatal(err)
	}
	condition := changes.Pools[0].Condition()
	fmt.Printf("%s=%s: %s\n", condition.Type, condition.Status, condition.Message)
	// Output: MachinesReady=False: 2 ready of 2 wanted, 2 existing: us-east-1a 2/1, us-east-1b 0/1
}

func ExampleKinds() {
	for _, kind := range plan.Kinds(configv1.AWSPlatformType) {
		fmt.Println(kind.GroupVersion(), kind.Kind)
	}
	// Output:
	// machine.openshift.io/v1beta1 MachineSet
	// autoscaling.openshift.io/v1beta1 MachineAutoscaler
	// cluster.x-k8s.io/v1beta2 MachineSet
	// cluster.x-k8s.io/v1beta2 MachineDeployment
	// infrastructure.cluster.x-k8s.io/v1beta2 AWSMachineTemplate
}
