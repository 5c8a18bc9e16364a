package azureclient_test

import (
	"context"
	"fmt"
	"log"

	azfake "github.com/Azure/azure-sdk-for-go/sdk/azcore/fake"

	"github.com/poolwright/poolwright/client/azureclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/quota"
)

// From credentials to MachineSets, and whether they fit.
func Example() {
	// These lines stand in for Azure, and for azidentity.NewDefaultAzureCredential.
	account := &subscription{
		skus:   []string{sku("Standard_D8s_v5", `"1","2","3"`, ban("Zone", "eastus2", `"2"`), "vCPUs", "8", "MemoryGB", "32")},
		usages: []string{usage("cores", 90, 100)},
	}
	ctx, credential := context.Background(), &azfake.TokenCredential{}

	client, err := azureclient.New("my-subscription", credential, account.options())
	if err != nil {
		log.Fatal(err)
	}
	cluster, err := client.Cluster(ctx, azure.Cluster{InfraID: "demo", Region: "eastus2"})
	if err != nil {
		log.Fatal(err)
	}
	pool, err := machineset.Build(machineset.Pool{Name: "worker", Replicas: new(int32(2))}, azure.Provider{
		Cluster: cluster,
		Image:   machineset.Image{Marketplace: &machineset.MarketplaceImage{Publisher: "azureopenshift", Offer: "aro4", SKU: "420-v2", Version: "9.6.20251015"}},
		Pool:    azure.Pool{InstanceType: "Standard_D8s_v5"},
	}, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	machines, err := quota.Machines(pool.Objects())
	if err != nil {
		log.Fatal(err)
	}
	limits, err := client.Limits(ctx, cluster.Region)
	if err != nil {
		log.Fatal(err)
	}

	for _, set := range machines {
		fmt.Println(set.Name, set.Replicas)
	}
	fmt.Println(quota.Check(machines, limits, quota.Options{InstanceTypes: cluster.InstanceTypes}).Condition().Message)
	// Output:
	// demo-worker-eastus21 1
	// demo-worker-eastus23 1
	// cores: 16 needed, 90 in use, limit 100; raise it to at least 106
}
