package servergroup_test

import (
	"fmt"
	"log"

	"github.com/poolwright/poolwright/servergroup"
)

func ExampleResolve() {
	groups := []servergroup.Group{
		{ID: "0ebc0073", Name: "prod-master"},
		{ID: "88a6f218", Name: "prod-worker"},
		{ID: "66eeaf5c", Name: "prod-worker"},
	}
	for _, name := range []string{"prod-master", "prod-worker", "prod-gpu"} {
		id, err := servergroup.Resolve(servergroup.Filter{Name: name}, groups)
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(id)
	}
	// Output:
	// 0ebc0073
	// ServerGroup "prod-worker": 2 have that name (66eeaf5c, 88a6f218); give one by ID
	// ServerGroup "prod-gpu": no match; check the name and the project, or create it
}

func ExampleReferencedResources_Resolve() {
	cloud := []servergroup.Resource{{ID: "88a6f218", Name: "prod-worker"}}
	lookup := func(servergroup.Kind, string) ([]servergroup.Resource, error) { return cloud, nil }

	spec := servergroup.References{ServerGroup: servergroup.Filter{Name: "prod-worker"}}
	var status servergroup.ReferencedResources

	status, changed, err := status.Resolve(spec, lookup)
	fmt.Println(status.ServerGroup.ID, changed, err)

	// A second group of that name does not move the machine, or break it.
	cloud = append(cloud, servergroup.Resource{ID: "66eeaf5c", Name: "prod-worker"})
	status, changed, err = status.Resolve(spec, lookup)
	fmt.Println(status.ServerGroup.ID, changed, err)
	// Output:
	// 88a6f218 true <nil>
	// 88a6f218 false <nil>
}

func ExampleDiff() {
	wanted := []servergroup.Wanted{
		{Name: "prod-db", Policy: servergroup.AntiAffinity, Members: 5},
		{Name: "prod-worker", Members: 9},
	}
	live := []servergroup.Group{
		{ID: "88a6f218", Name: "prod-worker", Policy: servergroup.SoftAntiAffinity},
		{ID: "a0993452", Name: "prod-batch", Policy: servergroup.SoftAffinity},
	}
	plan, err := servergroup.Diff(wanted, live, servergroup.Options{Created: []string{"a0993452"}, Hosts: 3})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(plan)
	// Output:
	// OUTCOME   NAME         ID        REASON       MESSAGE
	// Create    prod-db      -         Missing      is wanted as anti-affinity, and does not exist
	// Conflict  prod-db      -         TooFewHosts  has room for 3 of 5 members on 3 hosts; use soft-anti-affinity or allow more per host
	// Keep      prod-worker  88a6f218  AsWanted     exists as soft-anti-affinity
	// Delete    prod-batch   a0993452  Unwanted     is no longer wanted, and is empty
}
