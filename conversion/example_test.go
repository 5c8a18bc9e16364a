package conversion_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/conversion"
)

// The old version knows a server group by its ID; the hub also knows it by name.
func Example() {
	type oldSpec struct {
		Flavor        string `json:"flavor,omitempty"`
		ServerGroupID string `json:"serverGroupID,omitempty"`
	}
	type newSpec struct {
		Flavor      string `json:"flavor,omitempty"`
		ServerGroup group  `json:"serverGroup,omitzero"`
	}
	type (
		Old = resource[oldSpec]
		New = resource[newSpec]
	)
	machines := conversion.MustNew(conversion.Pair[*Old, *New]{
		SpokeVersion: schema.GroupVersion{Group: "example.com", Version: "v1alpha1"},
		HubVersion:   schema.GroupVersion{Group: "example.com", Version: "v1"},
		ToHub: func(in *Old, out *New) error {
			out.Spec = newSpec{Flavor: in.Spec.Flavor, ServerGroup: group{ID: in.Spec.ServerGroupID}}
			return nil
		},
		FromHub: func(in *New, out *Old) error {
			out.Spec = oldSpec{Flavor: in.Spec.Flavor, ServerGroupID: in.Spec.ServerGroup.ID}
			return nil
		},
		HubUnits: []conversion.Unit{{"spec.serverGroup"}},
	})

	var old Old
	if err := machines.FromHub(&New{Spec: newSpec{Flavor: "small", ServerGroup: group{Name: "workers"}}}, &old); err != nil {
		log.Fatal(err)
	}
	showOnHub := func() {
		var back New
		if err := machines.ToHub(&old, &back); err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%+v\n", back.Spec)
	}

	old.Spec.Flavor = "large"
	showOnHub()
	old.Spec.ServerGroupID = "abc"
	showOnHub()
	// Output:
	// {Flavor:large ServerGroup:{ID: Name:workers}}
	// {Flavor:large ServerGroup:{ID:abc Name:}}
}
