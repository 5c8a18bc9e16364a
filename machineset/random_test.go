package machineset_test

import (
	"strconv"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"pgregory.net/rapid"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/machineset/vsphere"
	"github.com/poolwright/poolwright/servergroup"
)

var (
	word    = rapid.StringMatching(`[a-z]{3,8}`).Filter(func(s string) bool { return s != "master" })
	infraID = rapid.StringMatching(`[a-z][a-z0-9-]{0,20}-[a-z0-9]{5}`)
	tags    = rapid.MapOfN(word, word, 0, 6)
	uuid    = rapid.StringMatching(`[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}`)
)

func pick[T any](t *rapid.T, label string, choices ...T) T {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func some[T comparable](t *rapid.T, label string, least int, choices ...T) []T {
	return rapid.SliceOfNDistinct(rapid.SampledFrom(choices), least, len(choices), rapid.ID).Draw(t, label)
}

func randomPool(t *rapid.T) machineset.Pool {
	return machineset.Pool{
		Name:          rapid.StringMatching(`p([a-z0-9-]{0,61}[a-z0-9])?`).Draw(t, "name"),
		Role:          pick(t, "role", "", "infra"),
		Replicas:      new(rapid.Int32Min(0).Draw(t, "replicas")),
		OSStream:      pick(t, "osStream", "", "rhel-9"),
		NodeLabels:    tags.Draw(t, "nodeLabels"),
		MachineLabels: tags.Draw(t, "machineLabels"),
		Taints:        some(t, "taints", 0, corev1.Taint{Key: "a", Effect: "NoSchedule"}, corev1.Taint{Key: "b", Value: "v", Effect: "NoExecute"}),
	}
}

func randomAWS(t *rapid.T) aws.Provider {
	zones := []string{"eu-west-1a", "eu-west-1b", "eu-west-1c", "eu-west-1d"}
	p := aws.Provider{
		Cluster: aws.Cluster{InfraID: infraID.Draw(t, "infraID"), Region: "eu-west-1", UserTags: tags.Draw(t, "clusterTags"), PublicOnly: rapid.Bool().Draw(t, "publicOnly")},
		Image:   pick(t, "image", machineset.Image{ID: "ami-1"}, machineset.Image{Name: "copied"}),
		Pool: aws.Pool{
			InstanceType:      pick(t, "type", "", "g5.2xlarge"),
			Zones:             some(t, "zones", 0, zones...),
			Edge:              rapid.Bool().Draw(t, "edge"),
			RootVolume:        pick(t, "volume", aws.RootVolume{}, aws.RootVolume{Type: "gp3", SizeGiB: 300, IOPS: 4000, ThroughputMiB: 500}, aws.RootVolume{Type: "io2", IOPS: 900, KMSKeyARN: "arn:aws:kms:k"}),
			IAMProfile:        pick(t, "profile", "", "own"),
			MetadataService:   pick(t, "imds", machinev1beta1.MetadataServiceOptions{}, machinev1beta1.MetadataServiceOptions{Authentication: "Required"}),
			SpotMarketOptions: pick(t, "spot", nil, &machinev1beta1.SpotMarketOptions{}, &machinev1beta1.SpotMarketOptions{MaxPrice: new("0.5")}),
			PlacementGroup:    pick(t, "group", nil, &aws.PlacementGroup{Name: "pg", Partition: 2}),
			UserTags:          tags.Draw(t, "poolTags"),
		},
	}
	ownSubnets := p.Pool.Edge || rapid.Bool().Draw(t, "ownSubnets")
	for _, name := range rapid.Permutation(zones).Draw(t, "discovered") {
		zone := aws.Zone{Name: name}
		if p.Pool.Edge {
			zone.Type, zone.Group, zone.Parent = aws.LocalZone, "group", "parent"
		}
		p.Cluster.Zones = append(p.Cluster.Zones, zone)
		if ownSubnets {
			p.Cluster.Subnets = append(p.Cluster.Subnets, aws.Subnet{ID: "subnet-" + name, Zone: name})
		}
	}
	if ownSubnets {
		p.Pool.AdditionalSecurityGroupIDs = some(t, "groups", 0, "sg-2", "sg-1")
	}
	if !p.Pool.Edge && p.Pool.SpotMarketOptions == nil && rapid.Bool().Draw(t, "host") {
		p.Cluster.Hosts = []aws.Host{{ID: "h-0123abcd", Zone: zones[0]}}
		p.Pool.HostPlacement = &aws.HostPlacement{Affinity: "DedicatedHost", DedicatedHosts: []aws.DedicatedHost{{ID: "h-0123abcd"}}}
	}
	return p
}

func randomAzure(t *rapid.T) azure.Provider {
	p := azure.Provider{
		Cluster: azure.Cluster{InfraID: infraID.Draw(t, "infraID"), Region: "eastus", SubscriptionID: "sub", UserTags: tags.Draw(t, "clusterTags"), Zoneless: rapid.Bool().Draw(t, "zoneless")},
		Image:   pick(t, "image", machineset.Image{URL: "https://example.com/rhcos.vhd"}, machineset.Image{Marketplace: &machineset.MarketplaceImage{Publisher: "p", Offer: "o", SKU: "s", Version: "1"}}),
		Pool: azure.Pool{
			InstanceType:     pick(t, "type", "", "Standard_E8s_v5"),
			OSDisk:           pick(t, "osDisk", azure.OSDisk{}, azure.OSDisk{DiskSizeGB: 256, DiskEncryptionSet: &azure.DiskEncryptionSet{ResourceGroup: "keys", Name: "des"}}),
			DataDisks:        some(t, "dataDisks", 0, azure.DataDisk{NameSuffix: "a", DiskSizeGB: 8}, azure.DataDisk{NameSuffix: "b", DiskSizeGB: 16, LUN: new(int32(0))}),
			EncryptionAtHost: rapid.Bool().Draw(t, "encryptionAtHost"),
			Settings:         pick(t, "settings", nil, &machinev1beta1.SecuritySettings{SecurityType: "TrustedLaunch", TrustedLaunch: &machinev1beta1.TrustedLaunch{}}),
			VMNetworkingType: pick(t, "networking", "", azure.AcceleratedNetworking),
			Identity:         pick(t, "identity", nil, &azure.Identity{Type: azure.IdentityNone}),
			BootDiagnostics:  pick(t, "diagnostics", nil, &azure.BootDiagnostics{Type: "Managed"}, &azure.BootDiagnostics{Type: "UserManaged", ResourceGroup: "g", StorageAccountName: "diag"}),
			SpotVMOptions:    pick(t, "spot", nil, &machinev1beta1.SpotVMOptions{}),
			UserTags:         tags.Draw(t, "poolTags"),
		},
	}
	if !p.Cluster.Zoneless {
		p.Cluster.Zones = []azure.Zone{{Name: "2"}, {Name: "3"}, {Name: "1"}}
		p.Cluster.OutboundType = pick(t, "outbound", "", azure.NATGatewayMultiZone)
		p.Cluster.Compute.Subnets = pick(t, "subnets", nil, []string{"e", "d", "c", "b", "a"})
		p.Pool.Zones = some(t, "zones", 0, "1", "2", "3")
	}
	return p
}

func randomOpenStack(t *rapid.T) openstack.Provider {
	p := openstack.Provider{
		Cluster: openstack.Cluster{InfraID: infraID.Draw(t, "infraID"), Port: pick(t, "port", nil, &openstack.Port{FixedIPs: []openstack.FixedIP{{Subnet: servergroup.Filter{Name: "own"}}}}), ConfigDrive: rapid.Bool().Draw(t, "configDrive"), Trunk: rapid.Bool().Draw(t, "trunk")},
		Image:   pick(t, "image", machineset.Image{Name: "golden"}, machineset.Image{URL: "https://example.com/rhcos.qcow2"}),
		Pool: openstack.Pool{
			InstanceType:               "m1.xlarge",
			Zones:                      some(t, "zones", 0, "az0", "Rack 1", "dc/2"),
			AdditionalNetworkIDs:       rapid.SliceOfN(uuid, 0, 2).Draw(t, "networks"),
			AdditionalSecurityGroupIDs: rapid.SliceOfN(uuid, 0, 1).Draw(t, "groups"),
			ServerGroup:                pick(t, "serverGroup", nil, &servergroup.Filter{}, &servergroup.Filter{ID: "id"}, &servergroup.Filter{Name: "own"}),
			Tags:                       some(t, "tags", 0, "a", "b"),
			ServerMetadata:             tags.Draw(t, "metadata"),
		},
	}
	if rapid.Bool().Draw(t, "rootVolume") {
		p.Pool.RootVolume = &openstack.RootVolume{SizeGiB: 100, Zones: []string{"cinder"}}
		for i := range pick(t, "types", 1, max(len(p.Pool.Zones), 1)) {
			p.Pool.RootVolume.Types = append(p.Pool.RootVolume.Types, "type"+strconv.Itoa(i))
		}
	}
	return p
}

func randomGCP(t *rapid.T) gcp.Provider {
	zones := []string{"us-east1-b", "us-east1-c", "us-east1-d"}
	key := &gcp.EncryptionKey{KMSKey: gcp.KMSKey{Name: "disks", KeyRing: "ring"}}
	p := gcp.Provider{
		Cluster: gcp.Cluster{InfraID: infraID.Draw(t, "infraID"), ProjectID: pick(t, "project", "shop", "example.com:shop"), Region: "us-east1"},
		Image:   machineset.Image{ID: "projects/rhcos-cloud/global/images/rhcos"},
		Pool: gcp.Pool{
			InstanceType: pick(t, "type", "", "n1-standard-8", "n4-standard-4", "g2-standard-8", "n2-custom-6-24576"),
			Zones:        some(t, "zones", 0, zones...),
			OSImage:      pick(t, "osImage", nil, &gcp.OSImage{Project: "golden", Name: "family/coreos"}),
			OSDisk:       pick(t, "osDisk", gcp.Disk{}, gcp.Disk{DiskSizeGB: 200, EncryptionKey: key}),
			DataDisks: some(t, "dataDisks", 0, gcp.DataDisk{Disk: gcp.Disk{DiskSizeGB: 50}},
				gcp.DataDisk{Disk: gcp.Disk{DiskSizeGB: 500, EncryptionKey: key}, Image: &gcp.OSImage{Project: "golden", Name: "empty"}}),
			Tags:              some(t, "tags", 0, "web", "batch"),
			ProvisioningModel: pick(t, "model", "", gcp.Standard, gcp.Spot, gcp.Preemptible),
			ServiceAccount:    pick(t, "account", "", "nodes@shop.iam.gserviceaccount.com"),
			UserLabels:        some(t, "labels", 0, gcp.Label{Key: "team", Value: "ml"}, gcp.Label{Key: "env", Value: "prod"}),
		},
	}
	for _, zone := range zones {
		p.Cluster.Zones = append(p.Cluster.Zones, gcp.Zone{Name: zone})
	}
	if p.Pool.InstanceType == "n1-standard-8" {
		p.Pool.GPUs, p.Pool.SecureBoot = []gcp.GPU{{Type: "nvidia-tesla-t4", Count: pick[int32](t, "gpus", 0, 2)}}, "Enabled"
	}
	if rapid.Bool().Draw(t, "sharedVPC") {
		p.Cluster.Network, p.Cluster.NetworkProjectID = "shared", "host"
		p.Cluster.Compute.Subnet, p.Cluster.ControlPlane.Subnet = "nodes", "control"
	}
	return p
}

func randomVSphere(t *rapid.T) vsphere.Provider {
	p := machinesettest.VSphere()
	p.Cluster.InfraID = infraID.Draw(t, "infraID")
	p.Pool = vsphere.Pool{
		CPUs:      pick[int32](t, "cpus", 0, 8),
		MemoryMiB: pick[int64](t, "memory", 0, 65536),
		Zones:     some(t, "zones", 0, "east-1", "east-2", "east-3"),
		Template:  pick(t, "template", "", "/dc1/vm/golden"),
		DataDisks: some(t, "dataDisks", 0, machinev1beta1.VSphereDisk{Name: "a", SizeGiB: 8}, machinev1beta1.VSphereDisk{Name: "b", SizeGiB: 16, ProvisioningMode: "Thin"}),
		NetworkDevices: pick(t, "devices", nil, []vsphere.NetworkDevice{
			{AddressesFromPools: []machinev1beta1.AddressesFromPool{{Group: "ipam.example.com", Resource: "Pool", Name: "lab"}}}, {NetworkName: "storage"},
		}),
	}
	for i := range p.Cluster.FailureDomains {
		topology := &p.Cluster.FailureDomains[i].Topology
		topology.Folder = pick(t, "folder", "", "/dc1/vm/own")
		topology.TagIDs = pick(t, "tags", nil, []string{"urn:vmomi:InventoryServiceTag:" + uuid.Draw(t, "tag") + ":GLOBAL"})
	}
	return p
}

func randomNutanix(t *rapid.T) nutanix.Provider {
	p := machinesettest.Nutanix()
	p.Cluster.InfraID, p.Image = infraID.Draw(t, "infraID"), pick(t, "image", machineset.Image{}, machineset.Image{Name: "golden"}, machineset.Image{ID: "1d"})
	p.Pool = nutanix.Pool{
		Sockets:        pick[int32](t, "sockets", 0, 2),
		MemoryMiB:      pick[int64](t, "memory", 0, 10000),
		FailureDomains: some(t, "domains", 0, "pe-1", "pe-2", "pe-3"),
		Project:        pick(t, "project", nil, new(nutanix.ByName("lab"))),
		Categories:     pick(t, "categories", nil, []machinev1.NutanixCategory{{Key: "team", Value: "ml"}}),
		GPUs:           pick(t, "gpus", nil, []machinev1.NutanixGPU{{Type: "DeviceID", DeviceID: new(int32(8757))}}),
	}
	if len(p.Pool.FailureDomains) > 0 && rapid.Bool().Draw(t, "dataDisk") {
		p.Pool.DataDisks = []nutanix.DataDisk{{DiskSize: resource.MustParse("8Gi"), DataSourceImage: &nutanix.StorageReference{ReferenceName: "data"}}}
		for i := range p.Cluster.FailureDomains {
			p.Cluster.FailureDomains[i].DataSourceImages = []nutanix.StorageReference{{ReferenceName: "data", UUID: pick(t, "source", "a", "b")}}
		}
	}
	return p
}

func randomIBMCloud(t *rapid.T) ibmcloud.Provider {
	p := machinesettest.IBMCloud()
	p.Cluster.InfraID = infraID.Draw(t, "infraID")
	p.Pool = ibmcloud.Pool{
		InstanceType: pick(t, "type", "", "mx2-8x64"),
		Zones:        some(t, "zones", 0, p.Cluster.Zones...),
		BootVolume:   pick(t, "volume", ibmcloud.BootVolume{}, ibmcloud.BootVolume{Profile: "sdp", SizeGiB: 200, IOPS: 6000}),
	}
	if rapid.Bool().Draw(t, "ownVPC") {
		p.Cluster.VPC, p.Cluster.NetworkResourceGroup = "own", "network"
		for _, zone := range p.Cluster.Zones {
			p.Cluster.Compute.Subnets = append(p.Cluster.Compute.Subnets, ibmcloud.Subnet{Name: "in-" + zone, Zone: zone})
		}
	}
	if p.Pool.InstanceType != "" && rapid.Bool().Draw(t, "hosts") {
		for _, zone := range p.Pool.Zones {
			p.Pool.DedicatedHosts = append(p.Pool.DedicatedHosts, ibmcloud.DedicatedHost{Name: "host-in-" + zone})
		}
	}
	return p
}

func randomProvider(t *rapid.T) machineset.ControlPlaneProvider {
	switch pick(t, "cloud", "aws", "azure", "gcp", "openstack", "vsphere", "nutanix", "ibmcloud") {
	case "vsphere":
		return randomVSphere(t)
	case "nutanix":
		return randomNutanix(t)
	case "ibmcloud":
		return randomIBMCloud(t)
	case "aws":
		return randomAWS(t)
	case "azure":
		return randomAzure(t)
	case "gcp":
		return randomGCP(t)
	default:
		return randomOpenStack(t)
	}
}
