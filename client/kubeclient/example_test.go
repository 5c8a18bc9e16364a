package kubeclient_test

import (
	"context"
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
)

// Reconcile brings one pool into line, on any cloud and either API.
func Reconcile(ctx context.Context, c client.Client, spec platform.Spec) (plan.Plan, error) {
	kube := kubeclient.New(c, kubeclient.Options{})
	cluster, err := kube.Read(ctx) // the facts, the boot images and the live sets
	if err != nil {
		return plan.Plan{}, err
	}
	want, err := cluster.Build(spec, clusterapi.Options{})
	if err != nil {
		return plan.Plan{}, err
	}
	options := plan.Options{Owner: "example.com/pools", KeepImage: want.KeepImage}
	changes, err := plan.Diff([]machineset.Result{want.Result}, cluster.Live, options)
	if err != nil {
		return plan.Plan{}, err
	}
	_, err = kube.Apply(ctx, changes)
	return changes, err
}

// A whole reconcile, under test with controller-runtime's fake client.
func Example() {
	installed, err := machinesettest.Installed(machinesettest.AWS())
	if err != nil {
		log.Fatal(err)
	}
	c := fake.NewClientBuilder().WithScheme(runtime.NewScheme()).WithRuntimeObjects(installed...).Build()

	spec := platform.Spec{Pool: machineset.Pool{Name: "web", Replicas: new(int32(5))}}
	for range 2 {
		changes, err := Reconcile(context.Background(), c, spec)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(len(changes.Writes), "writes add", changes.Added, "machines:", changes.Condition().Reason)
	}
	// Output:
	// 3 writes add 5 machines: Writing
	// 0 writes add 0 machines: Synced
}
