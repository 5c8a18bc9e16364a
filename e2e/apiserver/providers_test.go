package apiserver_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/servergroup"
)

const (
	infraID = "demo-x7k2p"
	someID  = "7f3c1d52-9b0e-4a6f-8c21-5d4e3b2a1f09"
	otherID = "2b8e6c10-4d3a-4f7b-9a55-0c1d2e3f4a5b"
)

type providers = map[string]machineset.ControlPlaneProvider

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, yaml.UnmarshalStrict([]byte("{"+text+"}"), &value))
	return value
}

// generalProviders suit compute pools and control planes.
func generalProviders(t *testing.T) providers {
	ownVPC := awsCluster()
	ownVPC.IPFamily = configv1.DualStackIPv6Primary
	ownVPC.Subnets = []aws.Subnet{{ID: "subnet-0a", Zone: "us-east-1a"}, {ID: "subnet-0b", Zone: "us-east-1b"}}
	zoneless := azureCluster()
	zoneless.Zones, zoneless.Zoneless, zoneless.OutboundType = nil, true, azure.UserDefinedRouting
	zoneless.VirtualNetwork, zoneless.NetworkResourceGroup = "shared", "networks"
	zoneless.Compute.Subnets, zoneless.ControlPlane.Subnets = []string{"nodes"}, []string{"masters"}
	dualStack := openStackCluster()
	dualStack.ConfigDrive = true
	dualStack.Port = &openstack.Port{Network: servergroup.Filter{ID: someID}, FixedIPs: []openstack.FixedIP{{Subnet: servergroup.Filter{ID: otherID}}, {Subnet: servergroup.Filter{Name: "v6"}}}}

	return providers{
		"aws defaults": onAWS(t, awsCluster(), ``),
		"aws in its own dual-stack VPC": onAWS(t, ownVPC, `type: m6a.2xlarge, iamProfile: nodes, additionalSecurityGroupIDs: [sg-0b, sg-0a],
			rootVolume: {type: gp3, size: 250, iops: 6000, throughput: 750, kmsKeyARN: "arn:aws:kms:us-east-1:111122223333:key/k"},
			metadataService: {authentication: Required}, cpuOptions: {confidentialCompute: AMDEncryptedVirtualizationNestedPaging},
			placementGroup: {name: spread, partition: 2}, userTags: {team: web, empty: ""}`),
		"azure defaults": onAzure(t, azureCluster(), ``),
		"azure without zones": onAzure(t, zoneless, `osImage: {publisher: redhat, offer: rh-ocp-worker, sku: rh-ocp-worker, version: 4.18.1},
			identity: {type: None}, vmNetworkingType: Accelerated, bootDiagnostics: {type: UserManaged, resourceGroup: logs, storageAccountName: logs}`),
		"azure with disks": onAzure(t, azureCluster(), `ultraSSDCapability: Enabled, encryptionAtHost: true, userTags: {team: web},
			osDisk: {diskSizeGB: 256, diskEncryptionSet: {resourceGroup: keys, name: os}},
			dataDisks: [{nameSuffix: fast, diskSizeGB: 64, managedDisk: {storageAccountType: UltraSSD_LRS}}, {nameSuffix: logs, diskSizeGB: 32, lun: 4, cachingType: ReadOnly}],
			settings: {securityType: TrustedLaunch, trustedLaunch: {uefiSettings: {secureBoot: Disabled, virtualizedTrustedPlatformModule: Enabled}}}`),
		"azure confidential": onAzure(t, azureCluster(), `type: Standard_DC8as_v5, osDisk: {securityProfile: {securityEncryptionType: VMGuestStateOnly}},
			settings: {securityType: ConfidentialVM, confidentialVM: {uefiSettings: {secureBoot: Enabled, virtualizedTrustedPlatformModule: Enabled}}}`),
		"openstack defaults": onOpenStack(t, openStackCluster(), `type: m1.xlarge`),
		"openstack with volumes and ports": onOpenStack(t, dualStack, `type: m1.xlarge, zones: [az0, az1], rootVolume: {size: 100, types: [ssd], zones: [v0, v1]},
			additionalNetworkIDs: [`+otherID+`], additionalSecurityGroupIDs: [`+someID+`], serverGroup: {id: `+someID+`}, tags: [web], serverMetadata: {team: web},
			additionalPorts: [{networkID: `+otherID+`, nameSuffix: sriov, vnicType: direct, portSecurity: false, trunk: false, fixedIPs: [{subnetID: `+someID+`}], profile: {trusted: "true"}}]`),
	}
}

// computeProviders adds those that no control plane can use.
func computeProviders(t *testing.T) providers {
	hosts, edge := awsCluster(), awsCluster()
	hosts.Hosts = []aws.Host{{ID: "h-0123456789abcdef0", Zone: "us-east-1a"}}
	edge.Zones = append(edge.Zones, aws.Zone{Name: "us-east-1-bos-1a", Type: aws.LocalZone, Group: "us-east-1-bos-1", Parent: "us-east-1b"})

	all := generalProviders(t)
	all["aws spot"] = onAWS(t, awsCluster(), `spotMarketOptions: {}`)
	all["aws capacity block"] = onAWS(t, awsCluster(), `zones: [us-east-1a], capacityReservation: {id: cr-0123456789abcdef0, capacityBlock: true}`)
	all["aws dedicated host"] = onAWS(t, hosts, `hostPlacement: {affinity: DedicatedHost, dedicatedHost: [{id: h-0123456789abcdef0}]}`)
	all["aws edge"] = onAWS(t, edge, `edge: true, zones: [us-east-1-bos-1a]`)
	all["azure spot"] = onAzure(t, azureCluster(), `spotVMOptions: {maxPrice: "0.25"}`)
	return all
}

func awsCluster() aws.Cluster {
	return aws.Cluster{
		InfraID: infraID, Region: "us-east-1",
		Zones:         []aws.Zone{{Name: "us-east-1a"}, {Name: "us-east-1b"}},
		InstanceTypes: []machineset.InstanceType{{Name: "m6i.xlarge", VCPUs: 4, MemoryMiB: 16384}},
	}
}

func azureCluster() azure.Cluster {
	return azure.Cluster{InfraID: infraID, Region: "eastus", SubscriptionID: someID, Zones: []azure.Zone{{Name: "1"}, {Name: "2"}, {Name: "3"}}}
}

func openStackCluster() openstack.Cluster {
	return openstack.Cluster{InfraID: infraID, APIVIPs: []string{"10.0.0.5"}, IngressVIPs: []string{"10.0.0.7"}}
}

func onAWS(t *testing.T, cluster aws.Cluster, pool string) aws.Provider {
	return aws.Provider{Cluster: cluster, Image: machineset.Image{ID: "ami-0123456789abcdef0"}, Pool: parse[aws.Pool](t, pool)}
}

func onAzure(t *testing.T, cluster azure.Cluster, pool string) azure.Provider {
	return azure.Provider{Cluster: cluster, Image: machineset.Image{URL: "https://example.com/rhcos.vhd"}, Pool: parse[azure.Pool](t, pool)}
}

func onOpenStack(t *testing.T, cluster openstack.Cluster, pool string) openstack.Provider {
	return openstack.Provider{Cluster: cluster, Image: machineset.Image{Name: "rhcos"}, Pool: parse[openstack.Pool](t, pool)}
}
