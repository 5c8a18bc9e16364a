package gcp_test

import (
	"fmt"
	"log"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/gcp"
)

func ExampleProvider() {
	provider := gcp.Provider{
		Cluster: gcp.Cluster{
			InfraID:   "demo-x7k2p",
			ProjectID: "demo-project",
			Region:    "us-central1",
			Zones:     []gcp.Zone{{Name: "us-central1-a"}, {Name: "us-central1-b"}, {Name: "us-central1-c"}},
		},
		Image: machineset.Image{ID: "projects/rhcos-cloud/global/images/rhcos-10-2-20260405-0-gcp-x86-64"},
		Pool: gcp.Pool{
			InstanceType:      "n1-standard-8",
			GPUs:              []gcp.GPU{{Type: "nvidia-tesla-t4"}},
			ProvisioningModel: gcp.Spot,
		},
	}
	result, err := machineset.Build(machineset.Pool{Name: "gpu", Replicas: new(int32(4))}, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range result.Sets {
		fmt.Println(set.Object.GetName(), set.Replicas)
	}
	// Output:
	// demo-x7k2p-gpu-a 2
	// demo-x7k2p-gpu-b 1
	// demo-x7k2p-gpu-c 1
}
