package machinesettest_test

import (
	"errors"
	"fmt"
	"log"
	"strconv"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// A pool moves to another zone, and keeps its machines until the new ones are ready.
func ExampleCluster() {
	var cluster machinesettest.Cluster
	moveTo := func(zone string) {
		provider := machinesettest.AWS()
		provider.Pool.Zones = []string{zone}
		want, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
		if err != nil {
			log.Fatal(err)
		}
		changes, err := cluster.Reconcile([]machineset.Result{want}, plan.Options{})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: adds %d, removes %d\n", zone, changes.Added, changes.Removed)
	}
	moveTo("us-east-1a")
	cluster.MakeReady()
	moveTo("us-east-1b")
	cluster.MakeReady()
	moveTo("us-east-1b")
	// Output:
	// us-east-1a: adds 3, removes 0
	// us-east-1b: adds 3, removes 0
	// us-east-1b: adds 0, removes 3
}

// This operator puts a counter in a label, so it would write for ever.
func ExampleCluster_ReconcileFunc() {
	var cluster machinesettest.Cluster
	runs := 0
	_, err := cluster.ReconcileFunc(func(live []*unstructured.Unstructured) (plan.Plan, error) {
		runs++
		pool := machinesettest.Pool()
		pool.MachineLabels = map[string]string{"run": strconv.Itoa(runs)}
		want, err := machineset.Build(pool, machinesettest.Azure(), machineset.Options{})
		if err != nil {
			return plan.Plan{}, err
		}
		return plan.Diff([]machineset.Result{want}, live, plan.Options{})
	})
	fmt.Println(errors.Is(err, machinesettest.ErrNotSettled))
	// Output: true
}

func ExampleValidate() {
	want, err := machineset.Build(machinesettest.Pool(), machinesettest.OpenStack(), machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(machinesettest.Validate(want.Objects()))

	// A mistake: this replaces the labels where it should add one.
	want.MachineSets()[0].Spec.Template.Labels = map[string]string{"team": "web"}
	fmt.Println(machinesettest.Validate(want.Objects()))
	// Output:
	// <nil>
	// MachineSet "test-x7k2p-worker-0": spec.selector: Invalid value: does not match spec.template.metadata.labels
}

func ExampleProviderSpecs() {
	built := runtime.RawExtension{Raw: []byte(`{"instanceType":"m6i.xlarge","deviceIndex":0}`)}
	stored := runtime.RawExtension{Raw: []byte(`{"deviceIndex": 0, "instanceType": "m6i.xlarge"}`)}
	fmt.Println(cmp.Equal(built, stored))
	fmt.Println(cmp.Equal(built, stored, machinesettest.ProviderSpecs()))
	// Output:
	// false
	// true
}
