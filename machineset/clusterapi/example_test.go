package clusterapi_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/conversion/machineapi"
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

func ExampleBuild_upstream() {
	pool, provider := workers(), onAWS("a")
	pool.KubernetesVersion = "v1.34.2"
	pool.BootstrapConfigRef = &machineset.BootstrapConfigRef{
		APIGroup: "bootstrap.cluster.x-k8s.io", Kind: "KubeadmConfigTemplate", Name: "workers",
	}
	pool.HealthCheck = &machineset.HealthCheck{}
	result, err := clusterapi.Build(pool, provider, clusterapi.Options{
		Namespace:   "clusters",
		ClusterName: "blue",
		Deployments: &clusterapi.Rollout{MaxSurge: new(intstr.FromInt32(2))},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, obj := range result.Objects() {
		fmt.Println(obj.GetObjectKind().GroupVersionKind().Kind)
	}
	// Output:
	// AWSMachineTemplate
	// MachineDeployment
	// MachineHealthCheck
}

func ExampleOptions_customize() {
	options := clusterapi.Options{Customize: func(spec *machineapi.MachineSpec) {
		spec.AWS.InstanceMetadataOptions.HTTPPutResponseHopLimit = 2
	}}
	result, err := clusterapi.Build(workers(), onAWS("a"), options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(awsSpec(result).InstanceMetadataOptions.HTTPPutResponseHopLimit)
	// Output: 2
}
