package azure_test

import (
	"fmt"
	"log"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
)

func ExampleProvider() {
	provider := azure.Provider{
		Cluster: azure.Cluster{InfraID: "demo-x7k2p", Region: "eastus", Zones: []azure.Zone{{Name: "1"}, {Name: "2"}, {Name: "3"}}},
		Image: machineset.Image{Marketplace: &machineset.MarketplaceImage{
			Publisher: "azureopenshift", Offer: "aro4", SKU: "aro_422-v2", Version: "9.8.20260428",
		}},
		Pool: azure.Pool{InstanceType: "Standard_E8s_v5", DataDisks: []azure.DataDisk{{NameSuffix: "data", DiskSizeGB: 512}}},
	}
	result, err := machineset.Build(machineset.Pool{Name: "db", Replicas: new(int32(4))}, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range result.Sets {
		fmt.Println(set.Object.GetName(), set.Replicas)
	}
	// Output:
	// demo-x7k2p-db-eastus1 2
	// demo-x7k2p-db-eastus2 1
	// demo-x7k2p-db-eastus3 1
}
