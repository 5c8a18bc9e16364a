package machineset_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

func Example() {
	pool := machineset.Pool{Name: "gpu", Replicas: new(int32(5))}
	provider := aws.Provider{
		Cluster: aws.Cluster{InfraID: "demo-x7k2p", Region: "eu-west-1"},
		Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
		Pool:    aws.Pool{InstanceType: "g5.2xlarge", Zones: []string{"eu-west-1a", "eu-west-1b"}},
	}
	result, err := machineset.Build(pool, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range result.MachineSets() {
		fmt.Println(set.Name, *set.Spec.Replicas)
	}
	// Output:
	// demo-x7k2p-gpu-eu-west-1a 3
	// demo-x7k2p-gpu-eu-west-1b 2
}

// Every problem comes at once, under the paths of your own resource.
func ExampleBuild_errors() {
	spec := field.NewPath("spec")
	provider := aws.Provider{
		Cluster: aws.Cluster{InfraID: "demo-x7k2p", Region: "eu-west-1"},
		Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
		Pool:    aws.Pool{Zones: []string{"us-east-1a"}},
		Path:    spec.Child("aws"),
	}
	_, err := machineset.Build(machineset.Pool{Name: "gpu", Replicas: new(int32(-1))}, provider, machineset.Options{Path: spec})
	fmt.Println(err)
	// Output:
	// spec.replicas: Invalid value: -1: must not be negative
	// spec.aws.zones[0]: Invalid value: "us-east-1a": must be the name of a zone in region eu-west-1
}

func ExampleBuildControlPlane() {
	provider := aws.Provider{
		Cluster: aws.Cluster{InfraID: "demo-x7k2p", Region: "eu-west-1", Zones: []aws.Zone{{Name: "eu-west-1a"}, {Name: "eu-west-1b"}}},
		Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
	}
	plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, object := range plane.Objects() {
		fmt.Println(object.GetObjectKind().GroupVersionKind().Kind, object.GetName())
	}
	// Output:
	// Machine demo-x7k2p-master-0
	// Machine demo-x7k2p-master-1
	// Machine demo-x7k2p-master-2
	// ControlPlaneMachineSet cluster
}

// The first zones get the remainder.
func ExampleSplit() {
	fmt.Println(machineset.Split(8, 3))
	// Output: [3 3 2] <nil>
}

// A pool that replaces its unhealthy machines, and shrinks from its oldest.
func ExampleHealthCheck() {
	pool := machineset.Pool{
		Name:        "worker",
		HealthCheck: &machineset.HealthCheck{MaxUnhealthy: new(intstr.FromString("40%"))},
		Deletion:    machineset.Deletion{Order: machineset.DeleteOldest},
	}
	result, err := machineset.Build(pool, machinesettest.AWS(), machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.HealthCheck.GetName())
	// Output: test-x7k2p-worker
}

// A zone drops out of the facts. The pool still builds, and does not grow there.
func ExampleOptions_running() {
	provider := machinesettest.AWS()
	provider.Pool.Zones = []string{"us-east-1a", "us-east-1b"}
	provider.Cluster.Zones = []aws.Zone{{Name: "us-east-1a"}}

	result, err := machineset.Build(machineset.Pool{Name: "worker"}, provider, machineset.Options{Running: true})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range result.Sets {
		fmt.Println(set.FailureDomain.Zone, "can grow:", set.Restriction == "")
	}
	// Output:
	// us-east-1a can grow: true
	// us-east-1b can grow: false
}
