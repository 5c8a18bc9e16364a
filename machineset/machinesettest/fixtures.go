package machinesettest

import (
	machinev1 "github.com/openshift/api/machine/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

// InfraID is the infrastructure name of every fixture's cluster.
const InfraID = "test-x7k2p"

// Pool returns a pool named worker with 3 replicas.
func Pool() machineset.Pool {
	return machineset.Pool{Name: "worker", Replicas: new(int32(3))}
}

// AWS returns a provider for a cluster in us-east-1a, b and c that knows the types
// m6i.xlarge, m6i.2xlarge, m5.xlarge, m6g.xlarge and g5.2xlarge. Its pool is all defaults.
func AWS() aws.Provider {
	return aws.Provider{
		Cluster: aws.Cluster{
			InfraID: InfraID,
			Region:  "us-east-1",
			Zones:   []aws.Zone{{Name: "us-east-1a"}, {Name: "us-east-1b"}, {Name: "us-east-1c"}},
			InstanceTypes: []machineset.InstanceType{
				{Name: "m6i.xlarge", VCPUs: 4, MemoryMiB: 16384, Architecture: machineset.AMD64},
				{Name: "m6i.2xlarge", VCPUs: 8, MemoryMiB: 32768, Architecture: machineset.AMD64},
				{Name: "m5.xlarge", VCPUs: 4, MemoryMiB: 16384, Architecture: machineset.AMD64},
				{Name: "m6g.xlarge", VCPUs: 4, MemoryMiB: 16384, Architecture: machineset.ARM64},
				{Name: "g5.2xlarge", VCPUs: 8, MemoryMiB: 32768, GPUs: 1, Architecture: machineset.AMD64},
			},
		},
		Image: machineset.Image{ID: "ami-0123456789abcdef0"},
	}
}

// Azure returns a provider for a cluster in zones 1, 2 and 3 of eastus that knows the
// sizes Standard_D4as_v5 and Standard_D8as_v5. Its pool is all defaults.
func Azure() azure.Provider {
	size := func(name string, vcpus int64) machineset.InstanceType {
		return machineset.InstanceType{
			Name: name, VCPUs: vcpus, MemoryMiB: vcpus * 4096, Architecture: machineset.AMD64,
			Family: "standardDASv5Family", HyperVGenerations: []string{"V1", "V2"}, AcceleratedNetworking: true,
		}
	}
	return azure.Provider{
		Cluster: azure.Cluster{
			InfraID:        InfraID,
			Region:         "eastus",
			SubscriptionID: "11111111-2222-4333-8444-555555555555",
			Zones:          []azure.Zone{{Name: "1"}, {Name: "2"}, {Name: "3"}},
			InstanceTypes:  []machineset.InstanceType{size("Standard_D4as_v5", 4), size("Standard_D8as_v5", 8)},
		},
		Image: machineset.Image{Marketplace: &machineset.MarketplaceImage{Publisher: "example", Offer: "coreos", SKU: "coreos-v2", Version: "1.0.0"}},
	}
}

// GCP returns a provider for a cluster in us-central1-a, b and c that knows the types n2-standard-4,
// n2-standard-8, n1-standard-8, n4-standard-4, t2a-standard-4 and g2-standard-8. Its pool is all defaults.
func GCP() gcp.Provider {
	return gcp.Provider{
		Cluster: gcp.Cluster{
			InfraID:   InfraID,
			ProjectID: "test-project",
			Region:    "us-central1",
			Zones:     []gcp.Zone{{Name: "us-central1-a"}, {Name: "us-central1-b"}, {Name: "us-central1-c"}},
			InstanceTypes: []machineset.InstanceType{
				{Name: "n2-standard-4", VCPUs: 4, MemoryMiB: 16384, Architecture: machineset.AMD64},
				{Name: "n2-standard-8", VCPUs: 8, MemoryMiB: 32768, Architecture: machineset.AMD64},
				{Name: "n1-standard-8", VCPUs: 8, MemoryMiB: 30720, Architecture: machineset.AMD64},
				{Name: "n4-standard-4", VCPUs: 4, MemoryMiB: 16384, Architecture: machineset.AMD64},
				{Name: "t2a-standard-4", VCPUs: 4, MemoryMiB: 16384, Architecture: machineset.ARM64},
				{Name: "g2-standard-8", VCPUs: 8, MemoryMiB: 32768, GPUs: 1, Architecture: machineset.AMD64},
			},
		},
		Image: machineset.Image{ID: "projects/example-images/global/images/coreos"},
	}
}

// OpenStack returns a provider for a cluster in az0, az1 and az2 that knows the flavors
// m1.xlarge and m1.2xlarge. That cloud has no defaults, so its pool names m1.xlarge and all three zones.
func OpenStack() openstack.Provider {
	return openstack.Provider{
		Cluster: openstack.Cluster{
			InfraID:     InfraID,
			Zones:       []string{"az0", "az1", "az2"},
			APIVIPs:     []string{"192.0.2.5"},
			IngressVIPs: []string{"192.0.2.7"},
			InstanceTypes: []machineset.InstanceType{
				{Name: "m1.xlarge", VCPUs: 4, MemoryMiB: 16384},
				{Name: "m1.2xlarge", VCPUs: 8, MemoryMiB: 32768},
			},
		},
		Image: machineset.Image{Name: InfraID + "-rhcos"},
		Pool:  openstack.Pool{InstanceType: "m1.xlarge", Zones: []string{"az0", "az1", "az2"}},
	}
}

// VSphere returns a provider for a cluster with the failure domains east-1, east-2 and
// east-3, each a compute cluster and a datastore in one datacenter. Its pool is all defaults.
func VSphere() vsphere.Provider {
	domain := func(number string) vsphere.FailureDomain {
		return vsphere.FailureDomain{Name: "east-" + number, Region: "east", Zone: "east-" + number + "a", Server: "vcenter.example.com", Topology: vsphere.Topology{
			Datacenter: "dc1", ComputeCluster: "/dc1/host/cluster" + number, Datastore: "/dc1/datastore/ds" + number, Networks: []string{"machines"},
		}}
	}
	return vsphere.Provider{Cluster: vsphere.Cluster{InfraID: InfraID, FailureDomains: []vsphere.FailureDomain{domain("1"), domain("2"), domain("3")}}}
}

// Nutanix returns a provider for a cluster with the failure domains pe-1, pe-2 and pe-3,
// whose own Prism Element is the first. A pool never defaults to domains, so its pool names all three.
func Nutanix() nutanix.Provider {
	domain := func(number string) nutanix.FailureDomain {
		return nutanix.FailureDomain{
			Name:         "pe-" + number,
			PrismElement: nutanix.ByUUID("00000000-0000-4000-8000-00000000000" + number),
			Subnets:      []machinev1.NutanixResourceIdentifier{nutanix.ByUUID("00000000-0000-4000-8000-00000000010" + number)},
		}
	}
	own := domain("1")
	return nutanix.Provider{
		Cluster: nutanix.Cluster{
			InfraID: InfraID, PrismElement: own.PrismElement, Subnets: own.Subnets,
			FailureDomains: []nutanix.FailureDomain{domain("1"), domain("2"), domain("3")},
		},
		Pool: nutanix.Pool{FailureDomains: []string{"pe-1", "pe-2", "pe-3"}},
	}
}

// IBMCloud returns a provider for a cluster in us-south-1, 2 and 3. Its pool is all defaults.
func IBMCloud() ibmcloud.Provider {
	return ibmcloud.Provider{Cluster: ibmcloud.Cluster{InfraID: InfraID, Region: "us-south", Zones: []string{"us-south-1", "us-south-2", "us-south-3"}}}
}
