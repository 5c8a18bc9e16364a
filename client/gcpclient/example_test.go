package gcpclient_test

import (
	"context"
	"fmt"
	"log"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/quota"
)

// From a project to MachineSets, and whether they fit.
func Example() {
	// This stands in for Google, and for a Client filled by compute.NewService and serviceusage.NewService.
	client, stop := newProject().serve()
	defer stop()
	ctx := context.Background()

	cluster, err := client.Cluster(ctx, gcp.Cluster{InfraID: "demo", ProjectID: "shop", Region: "us-east1"})
	if err != nil {
		log.Print(err)
		return
	}
	limits, err := client.Limits(ctx, cluster.ProjectID, cluster.Region)
	if err != nil {
		log.Print(err)
		return
	}
	pool, err := machineset.Build(machineset.Pool{Name: "worker"}, gcp.Provider{
		Cluster: cluster,
		Image:   machineset.Image{ID: "projects/rhcos-cloud/global/images/rhcos-10-2-20260405-0-gcp-x86-64"},
		Pool:    gcp.Pool{InstanceType: "n4-standard-8"},
	}, machineset.Options{})
	if err != nil {
		log.Print(err)
		return
	}
	machines, err := quota.Machines(pool.Objects())
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(quota.Check(machines, limits, quota.Options{InstanceTypes: cluster.InstanceTypes}).Condition().Message)
	// Output:
	// CPUS_PER_VM_FAMILY/N4: 24 needed, 8 in use, limit 24; raise it to at least 32
}
