package awsclient_test

import (
	"context"
	"fmt"
	"net/http/httptest"

	"github.com/poolwright/poolwright/client/awsclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/quota"
)

// From credentials to MachineSets, and whether they fit.
func Example() {
	// These lines stand in for AWS, and for config.LoadDefaultConfig.
	account := region()
	account.Applied = map[string]string{"ec2/L-1216C47A": `{"Value":16}`, "ebs/L-7A658B76": `{"Value":50}`}
	server := httptest.NewServer(account)
	defer server.Close()
	ctx, config := context.Background(), configFor(server.URL)

	client := awsclient.New(config)
	cluster, err := client.Cluster(ctx, aws.Cluster{InfraID: "demo"})
	if err != nil {
		panic(err)
	}
	provider := aws.Provider{Cluster: cluster, Image: machineset.Image{ID: "ami-0123456789abcdef0"}}
	pool, err := machineset.Build(machineset.Pool{Name: "worker", Replicas: new(int32(5))}, provider, machineset.Options{})
	if err != nil {
		panic(err)
	}
	machines, err := quota.Machines(pool.Objects())
	if err != nil {
		panic(err)
	}
	options := quota.Options{InstanceTypes: cluster.InstanceTypes}
	limits, err := client.Limits(ctx, quota.Demand(machines, options))
	if err != nil {
		panic(err)
	}

	for _, set := range machines {
		fmt.Println(set.Name, set.Replicas, set.InstanceType)
	}
	fmt.Println(quota.Check(machines, limits, options).Condition().Message)
	// Output:
	// demo-worker-us-east-1a 3 m5.xlarge
	// demo-worker-us-east-1b 2 m5.xlarge
	// ec2/L-1216C47A (Standard on-demand vCPUs): 20 needed, 0 in use, limit 16; raise it to at least 20
}
