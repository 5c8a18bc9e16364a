package rackcloud_test

import (
	"fmt"

	"github.com/poolwright/poolwright/examples/provider/rackcloud"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

func ExampleProvider() {
	provider := rackcloud.Provider{InfraID: "demo", Image: "coreos-9.6", Size: "large", Racks: []string{"r1", "r2"}}
	resized, reimaged := provider, provider
	resized.Size, reimaged.Image = "xlarge", "coreos-9.8"

	err := machinesettest.Conformance{Provider: provider, Resized: resized, Reimaged: reimaged}.Check()
	fmt.Println(err)
	// Output: <nil>
}
