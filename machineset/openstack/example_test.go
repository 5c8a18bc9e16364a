package openstack_test

import (
	"fmt"
	"log"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/servergroup"
)

func ExampleProvider() {
	provider := openstack.Provider{
		Cluster: openstack.Cluster{InfraID: "demo-x7k2p"},
		Image:   machineset.Image{Name: "rhcos"},
		Pool: openstack.Pool{
			InstanceType:      "m1.xlarge",
			Zones:             []string{"az0", "az1"},
			RootVolume:        &openstack.RootVolume{SizeGiB: 100, Zones: []string{"cinder"}, Types: []string{"fast", "bulk"}},
			ServerGroupPolicy: servergroup.AntiAffinity,
		},
	}
	result, err := machineset.Build(machineset.Pool{Name: "worker"}, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range result.Sets {
		fmt.Println(set.Object.GetName(), set.FailureDomain.Key, set.Replicas)
	}
	for _, group := range openstack.ServerGroups(result.ServerGroups) {
		fmt.Println("needs", group.Name, group.Policy)
	}
	// Output:
	// demo-x7k2p-worker-0 az0/cinder/fast 2
	// demo-x7k2p-worker-1 az1/cinder/bulk 1
	// needs demo-x7k2p-worker-az0 anti-affinity
	// needs demo-x7k2p-worker-az1 anti-affinity
}
