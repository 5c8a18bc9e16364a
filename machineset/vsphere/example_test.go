package vsphere_test

import (
	"fmt"
	"log"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

func ExampleProvider() {
	domain := func(name, cluster string) vsphere.FailureDomain {
		return vsphere.FailureDomain{Name: name, Server: "vcenter.example.com", Topology: vsphere.Topology{
			Datacenter:     "dc1",
			ComputeCluster: "/dc1/host/" + cluster,
			Datastore:      "/dc1/datastore/vsan",
			Networks:       []string{"machines"},
		}}
	}
	provider := vsphere.Provider{
		Cluster: vsphere.Cluster{
			InfraID:        "demo-x7k2p",
			FailureDomains: []vsphere.FailureDomain{domain("north", "rack1"), domain("south", "rack2")},
		},
		Pool: vsphere.Pool{CPUs: 8, MemoryMiB: 32768},
	}
	result, err := machineset.Build(machineset.Pool{Name: "worker"}, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, set := range result.Sets {
		fmt.Println(set.Object.GetName(), set.FailureDomain.Key, set.Replicas, set.InstanceType.Name)
	}
	// Output:
	// demo-x7k2p-worker-0 north 2 8 vCPUs, 32768 MiB
	// demo-x7k2p-worker-1 south 1 8 vCPUs, 32768 MiB
}

func ExampleNetworkDevice() {
	provider := machinesettest.VSphere()
	provider.Pool.NetworkDevices = []vsphere.NetworkDevice{{
		AddressesFromPools: []machinev1beta1.AddressesFromPool{
			{Group: "ipam.cluster.x-k8s.io", Resource: "InClusterIPPool", Name: "machines"},
		},
		Nameservers: []string{"192.0.2.53"},
	}}
	result, err := machineset.Build(machineset.Pool{Name: "worker"}, provider, machineset.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(result.Sets), "sets")
	// Output: 3 sets
}
