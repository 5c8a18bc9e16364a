package openstackclient_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/gophercloud/gophercloud/v2"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/servergroup"
)

func ExampleClient_EnsureServerGroups() {
	// A fake Nova. With a real cloud, log in and call openstackclient.New.
	server := httptest.NewServer(&nova{quota: 10, newest: 93, nextID: 500})
	client := openstackclient.Client{
		Compute: &gophercloud.ServiceClient{ProviderClient: &gophercloud.ProviderClient{}, Endpoint: server.URL + "/"},
	}

	var created []string // keep this in your resource's status
	reconcile := func(wanted ...servergroup.Wanted) {
		result, err := client.EnsureServerGroups(context.Background(), wanted, servergroup.Options{Created: created})
		created = result.Created // even after an error
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%d changes, created %v, ready %s\n", len(result.Done), created, result.Plan.Condition().Status)
	}

	workers := servergroup.Wanted{Name: "prod-worker", Policy: servergroup.AntiAffinity, Members: 3}
	reconcile(workers)
	reconcile(workers)
	reconcile()
	server.Close()
	// Output:
	// 1 changes, created [500], ready True
	// 0 changes, created [500], ready True
	// 1 changes, created [], ready True
}
