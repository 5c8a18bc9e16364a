package platform_test

import (
	"fmt"
	"log"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/platform"
)

// listMachineSets stands in for a client's List.
func listMachineSets() (list machinev1beta1.MachineSetList) {
	for _, name := range []string{"gpu", "worker"} {
		result, err := machineset.Build(machineset.Pool{Name: name}, machinesettest.AWS(), machineset.Options{})
		if err != nil {
			log.Fatal(err)
		}
		for _, set := range result.MachineSets() {
			list.Items = append(list.Items, *set)
		}
	}
	return list
}

// Infra nodes that are like the workers, but larger.
func ExampleLearnPool() {
	list := listMachineSets()
	for _, pool := range platform.Pools(list.Items) {
		fmt.Println(pool.Name, "has", pool.Replicas, "machines")
	}

	like, err := platform.LearnPool(list.Items, "worker")
	if err != nil {
		log.Fatal(err)
	}
	like.Pool.Name, like.Pool.Role = "infra", "infra"
	like.Provider.Pool.AWS.InstanceType = "m6i.2xlarge"
	result, err := machineset.Build(like.Pool, like.Provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Sets[0].Object.GetName(), result.Sets[0].InstanceType.Name)
	// Output:
	// gpu has 3 machines
	// worker has 3 machines
	// test-x7k2p-infra-us-east-1a m6i.2xlarge
}
