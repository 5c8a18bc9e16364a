package bootimage_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/machineset"
)

func apply(ctx context.Context, c client.Client, decisions bootimage.Decisions, inMaintenanceWindow bool) error {
	for _, d := range decisions {
		if d.Outcome != bootimage.Updated || d.ReplacesMachines && !inMaintenanceWindow {
			continue
		}
		if d.Template != nil { // Cluster API
			if err := c.Create(ctx, d.Template); client.IgnoreAlreadyExists(err) != nil {
				return err
			}
		}
		if err := c.Patch(ctx, d.Object, client.RawPatch(types.MergePatchType, d.Patch)); err != nil {
			return err
		}
	}
	return nil
}

// An operator applies the decisions with its own client.
func ExampleDecisions() {
	streams, err := bootimage.Parse([]byte(streamJSON))
	if err != nil {
		log.Fatal(err)
	}
	ctx, scheme, set := context.Background(), runtime.NewScheme(), liveSet("worker-a", "ami-0aaa")
	if err := machinev1beta1.Install(scheme); err != nil {
		log.Fatal(err)
	}
	c := fake.NewClientBuilder().WithScheme(scheme).WithObjects(set).Build()
	options := bootimage.Options{Architecture: machineset.ARM64, AMIOwners: map[string]string{"ami-0aaa": "531415883065"}}

	for range 2 {
		if err := c.Get(ctx, client.ObjectKeyFromObject(set), set); err != nil {
			log.Fatal(err)
		}
		decisions, err := bootimage.UpdateAll(streams, []runtime.Object{set}, options)
		if err := errors.Join(err, apply(ctx, c, decisions, false)); err != nil {
			log.Fatal(err)
		}
		fmt.Println(decisions.Condition().Reason)
	}
	// Output:
	// Outdated
	// UpToDate
}
