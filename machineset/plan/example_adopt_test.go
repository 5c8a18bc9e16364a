package plan_test

import (
	"fmt"
	"log"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
)

// inherited returns a cluster whose one set, of a pool named worker, someone else made.
func inherited(edit func(*machinev1beta1.MachineSet)) (*machinesettest.Cluster, []machinev1beta1.MachineSet) {
	set := workers("us-east-1a")[0].MachineSets()[0]
	set.Annotations = nil
	delete(set.Labels, machineset.PoolLabel)
	edit(set)
	var cluster machinesettest.Cluster
	if err := cluster.Put(set); err != nil {
		log.Fatal(err)
	}
	cluster.MakeReady()
	return &cluster, []machinev1beta1.MachineSet{*set}
}

// A pool that is learned from the installer's sets adopts them as they are.
func ExampleDiff_learnAndAdopt() {
	cluster, sets := inherited(func(*machinev1beta1.MachineSet) {})
	live := cluster.Objects()

	learned, err := platform.LearnPool(sets, "worker")
	if err != nil {
		log.Fatal(err)
	}
	want, err := machineset.Build(learned.Pool, learned.Provider, machineset.Options{Running: true, Lenient: true})
	if err != nil {
		log.Fatal(err)
	}
	changes, err := plan.Diff([]machineset.Result{want}, live, plan.Options{Owner: "nodepool.example.com", Adopt: true, KeepImage: true})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(changes.Writes)
	// Output:
	// [Update MachineSet/demo-worker-us-east-1a: only marks it as ours]
}

// The pool has dropped a taint that Hive wrote, so that goes after the adoption.
func ExampleTakeover() {
	ownedTaints := []corev1.Taint{{Key: "batch", Effect: corev1.TaintEffectNoSchedule}}
	cluster, _ := inherited(func(set *machinev1beta1.MachineSet) {
		set.Labels["hive.openshift.io/machine-pool"] = "worker"
		set.Spec.Template.Spec.Taints = ownedTaints
	})
	var ownedLabels, ownedMachineLabels []string

	options := plan.Options{
		Owner: "hive.openshift.io",
		Takeover: plan.Takeover{
			PoolLabel:        "hive.openshift.io/machine-pool",
			Wrote:            map[string]plan.NodeKeys{"worker": {NodeLabels: ownedLabels, MachineLabels: ownedMachineLabels, Taints: ownedTaints}},
			KeepMachineSpecs: true,
			DeleteUnadopted:  true,
		},
	}

	for range 2 {
		changes, err := cluster.Reconcile(workers("us-east-1a"), options)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(changes.Writes[0].Reason, changes.Writes[0].Fields[0])
	}
	// Output:
	// Adopted metadata.annotations[poolwright.io/failure-domain]
	// Changed spec.template.spec.taints
}
