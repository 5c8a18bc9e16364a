package ibmcloud_test

import (
	"fmt"
	"log"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
)

func ExampleProvider() {
	provider := ibmcloud.Provider{
		Cluster: ibmcloud.Cluster{InfraID: "demo-x7k2p", Region: "eu-de"},
		Pool:    ibmcloud.Pool{InstanceType: "mx2-8x64", Zones: []string{"eu-de-1", "eu-de-3"}},
	}
	result, err := machineset.Build(machineset.Pool{Name: "worker"}, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range result.Sets {
		fmt.Println(set.Object.GetName(), set.Replicas, set.InstanceType.VCPUs, set.InstanceType.MemoryMiB)
	}
	// Output:
	// demo-x7k2p-worker-1 2 8 65536
	// demo-x7k2p-worker-3 1 8 65536
}
