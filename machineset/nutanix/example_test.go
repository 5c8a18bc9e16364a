package nutanix_test

import (
	"fmt"
	"log"

	machinev1 "github.com/openshift/api/machine/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/nutanix"
)

func ExampleProvider() {
	subnets := []machinev1.NutanixResourceIdentifier{nutanix.ByName("machines")}
	provider := nutanix.Provider{
		Cluster: nutanix.Cluster{
			InfraID: "demo-x7k2p",
			FailureDomains: []nutanix.FailureDomain{
				{Name: "north", PrismElement: nutanix.ByName("pe-north"), Subnets: subnets},
				{Name: "south", PrismElement: nutanix.ByName("pe-south"), Subnets: subnets},
			},
		},
		Pool: nutanix.Pool{Sockets: 4, CoresPerSocket: 2, FailureDomains: []string{"north", "south"}},
	}
	result, err := machineset.Build(machineset.Pool{Name: "worker"}, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range result.Sets {
		fmt.Println(set.Object.GetName(), set.FailureDomain.Key, set.Replicas, set.InstanceType.Name)
	}
	// Output:
	// demo-x7k2p-worker-0 north 2 8 vCPUs, 16384 MiB
	// demo-x7k2p-worker-1 south 1 8 vCPUs, 16384 MiB
}
