package clusterapi_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/clusterapi"
)

func ExampleBuild() {
	pool := machineset.Pool{Name: "worker", Management: machineset.ClusterAPI}
	provider := aws.Provider{
		Cluster: aws.Cluster{InfraID: "demo-x7k2p", Region: "us-east-1"},
		Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
		Pool:    aws.Pool{InstanceType: "m6i.xlarge", Zones: []string{"us-east-1a", "us-east-1b"}},
	}
	result, err := clusterapi.Build(pool, provider, clusterapi.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, obj := range result.Objects() {
		fmt.Println(obj.GetObjectKind().GroupVersionKind().Kind, obj.GetName())
	}
	// Output:
	// AWSMachineTemplate demo-x7k2p-worker-us-east-1a-v19049a385af
	// MachineSet demo-x7k2p-worker-us-east-1a
	// AWSMachineTemplate demo-x7k2p-worker-us-east-1b-v16ef77fa00d
	// MachineSet demo-x7k2p-worker-us-east-1b
}

func ExampleRollout() {
	result, err := clusterapi.Build(workers(), onAWS("a", "b", "c"), clusterapi.Options{
		Namespace:   "clusters-blue",
		ClusterName: "blue",
		Deployments: &clusterapi.Rollout{MaxSurge: new(intstr.FromInt32(1))},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Warnings[0])
	// Output:
	// pool.rollout.maxSurge: raised to 1 in 2 of 3 failure domains, which could otherwise neither add nor remove a machine; the pool as a whole may exceed it
}
