package poolwright_test

import (
	"fmt"
	"log"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/plan"
)

func Example() {
	pool := machineset.Pool{Name: "gpu", Replicas: new(int32(5))}
	provider := aws.Provider{
		Cluster: aws.Cluster{InfraID: "demo-x7k2p", Region: "eu-west-1"},
		Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
		Pool:    aws.Pool{InstanceType: "g5.2xlarge", Zones: []string{"eu-west-1a", "eu-west-1b"}},
	}
	want, err := machineset.Build(pool, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err) // every bad field at once, each with its path
	}

	var live []machineset.Object // what your client listed
	changes, err := plan.Diff([]machineset.Result{want}, live, plan.Options{Owner: "nodepool.example.com"})
	if err != nil {
		log.Fatal(err)
	}
	for _, write := range changes.Writes { // empty once the cluster agrees
		fmt.Println(write.Action, write.Object.GetName(), write.Machines)
	}
	// Output:
	// Create demo-x7k2p-gpu-eu-west-1a 3
	// Create demo-x7k2p-gpu-eu-west-1b 2
}
