package machineset_test

import (
	"encoding/json"
	"testing"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/openstack"
)

// BenchmarkBuild validates, builds and marshals a three-zone pool.
func BenchmarkBuild(b *testing.B) {
	const infraID = "demo-x7k2p"
	pool := machineset.Pool{Name: "worker", OSStream: "rhel-10"}
	for _, cloud := range []struct {
		name     string
		provider machineset.Provider
	}{
		{"aws", aws.Provider{
			Cluster: aws.Cluster{InfraID: infraID, Region: "eu-west-1", Zones: []aws.Zone{{Name: "eu-west-1a"}, {Name: "eu-west-1b"}, {Name: "eu-west-1c"}}},
			Image:   machineset.Image{ID: "ami-0123456789abcdef0"},
		}},
		{"azure", azure.Provider{
			Cluster: azure.Cluster{InfraID: infraID, Region: "eastus", Zones: []azure.Zone{{Name: "1"}, {Name: "2"}, {Name: "3"}}},
			Image:   machineset.Image{Marketplace: &machineset.MarketplaceImage{Publisher: "azureopenshift", Offer: "aro4", SKU: "aro_422-v2", Version: "9.8.20260428"}},
		}},
		{"gcp", gcp.Provider{
			Cluster: gcp.Cluster{
				InfraID: infraID, ProjectID: "demo-project", Region: "us-east1", Zones: []gcp.Zone{{Name: "us-east1-b"}, {Name: "us-east1-c"}, {Name: "us-east1-d"}},
			},
			Image: machineset.Image{ID: "projects/rhcos-cloud/global/images/rhcos-10-2-20260405-0-gcp-x86-64"},
		}},
		{"openstack", openstack.Provider{
			Cluster: openstack.Cluster{InfraID: infraID},
			Image:   machineset.Image{Name: "rhcos"},
			Pool:    openstack.Pool{InstanceType: "m1.xlarge", Zones: []string{"az0", "az1", "az2"}},
		}},
		{"vsphere", machinesettest.VSphere()},
		{"nutanix", machinesettest.Nutanix()},
		{"ibmcloud", machinesettest.IBMCloud()},
	} {
		b.Run(cloud.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				result, err := machineset.Build(pool, cloud.provider, machineset.Options{})
				if err != nil {
					b.Fatal(err)
				}
				if _, err := json.Marshal(result.MachineSets()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
