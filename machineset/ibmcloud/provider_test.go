package ibmcloud_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/internal/ibmvpc"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

type spec = ibmvpc.ProviderSpec

const (
	infraID = machinesettest.InfraID
	key     = "crn:v1:bluemix:public:kms:us-south:a/0123:instance:key:0456"
)

func build(t *testing.T, provider ibmcloud.Provider) machineset.Result {
	t.Helper()
	result, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
	require.NoError(t, err)
	return result
}

// ownVPC has none of the installer's names, and a pool on dedicated hosts.
func ownVPC() ibmcloud.Provider {
	provider := machinesettest.IBMCloud()
	cluster := &provider.Cluster
	cluster.VPC, cluster.ResourceGroup, cluster.NetworkResourceGroup = "bank", "machines", "network"
	cluster.Compute.Subnets = []ibmcloud.Subnet{{Name: "a", Zone: "us-south-1"}, {Name: "c", Zone: "us-south-3"}}
	cluster.Hosts = []ibmcloud.Host{{Name: "host-a", Zone: "us-south-1"}, {Name: "host-c", Zone: "us-south-3"}}
	provider.Pool = ibmcloud.Pool{
		InstanceType: "mx2-8x64", Zones: []string{"us-south-3", "us-south-1"}, DedicatedHosts: []ibmcloud.DedicatedHost{{Name: "host-c"}, {Name: "host-a"}},
		BootVolume: ibmcloud.BootVolume{EncryptionKey: key, Profile: "sdp", SizeGiB: 200, IOPS: 6000, Bandwidth: 1000},
	}
	return provider
}

func TestDefaults(t *testing.T) {
	result := build(t, machinesettest.IBMCloud())
	assert.Equal(t, map[string]int32{infraID + "-worker-1": 1, infraID + "-worker-2": 1, infraID + "-worker-3": 1}, fieldtest.Replicas(result))
	assert.JSONEq(t, `{
		"apiVersion": "ibmcloudproviderconfig.openshift.io/v1beta1", "kind": "IBMCloudMachineProviderSpec", "metadata": {},
		"profile": "bx2-4x16", "region": "us-south", "zone": "us-south-2", "image": "test-x7k2p-rhcos",
		"vpc": "test-x7k2p-vpc", "resourceGroup": "test-x7k2p", "bootVolume": {"encryptionKey": ""},
		"primaryNetworkInterface": {
			"subnet": "test-x7k2p-subnet-compute-us-south-2", "securityGroups": ["test-x7k2p-sg-cluster-wide", "test-x7k2p-sg-openshift-net"]
		},
		"userDataSecret": {"name": "worker-user-data"}, "credentialsSecret": {"name": "ibmcloud-credentials"}
	}`, string(result.MachineSets()[1].Spec.Template.Spec.ProviderSpec.Value.Raw))
}

func TestAVPCOfYourOwn(t *testing.T) {
	result := build(t, ownVPC())
	assert.Equal(t, map[string]int32{infraID + "-worker-3": 2, infraID + "-worker-1": 1}, fieldtest.Replicas(result))
	got := fieldtest.Specs[map[string]any](t, result)[0]
	assert.Subset(t, got, map[string]any{"vpc": "bank", "resourceGroup": "machines", "networkResourceGroup": "network", "dedicatedHost": "host-c"})
	assert.Subset(t, got["primaryNetworkInterface"], map[string]any{"subnet": "c"})
	assert.Equal(t, map[string]any{"encryptionKey": key, "profile": "sdp", "sizeGiB": 200.0, "iops": 6000.0, "bandwidth": 1000.0}, got["bootVolume"])
}

func TestAHostByProfileIsTheInstallersAndIsWarnedOf(t *testing.T) {
	provider := machinesettest.IBMCloud()
	provider.Pool = ibmcloud.Pool{InstanceType: "bx2-8x32", Zones: []string{"us-south-2"}, DedicatedHosts: []ibmcloud.DedicatedHost{{Profile: "bx2-host-152x608"}}}
	result := build(t, provider)
	assert.Equal(t, infraID+"-dhost-compute-us-south-2", fieldtest.Specs[spec](t, result)[0].DedicatedHost)
	require.Len(t, result.Warnings, 1)
	assert.Equal(t, "pool.platform.ibmcloud.dedicatedHosts[0]", result.Warnings[0].Field)
}

func TestAProfilesNameGivesItsSize(t *testing.T) {
	for profile, want := range map[string][3]int64{
		"bx2-4x16": {4, 16384, 0}, "bx2d-metal-96x384": {96, 393216, 0}, "gx3-32x160x2l4": {32, 163840, 2}, "unheard-of": {},
	} {
		provider := machinesettest.IBMCloud()
		provider.Pool.InstanceType = profile
		size := build(t, provider).Sets[0].InstanceType
		assert.Equal(t, want, [3]int64{size.VCPUs, size.MemoryMiB, size.GPUs}, profile)
	}
}

func TestASmallProfileIsWarnedOf(t *testing.T) {
	provider := machinesettest.IBMCloud()
	provider.Pool.InstanceType = "cx2-2x4"
	assert.Equal(t, []string{"pool.platform.ibmcloud.type"}, fieldtest.Warned(build(t, provider)))
}

func TestBadInputNamesItsField(t *testing.T) {
	const pool = "pool.platform.ibmcloud."
	type provider = *ibmcloud.Provider
	for name, c := range map[string]struct {
		edit  func(provider)
		field string
	}{
		"no region":              {func(p provider) { p.Cluster.Region = "" }, "cluster.region"},
		"no zones anywhere":      {func(p provider) { p.Pool, p.Cluster.Zones = ibmcloud.Pool{}, nil }, "cluster.zones"},
		"another region's zone":  {func(p provider) { p.Pool.Zones[0] = "us-east-3" }, pool + "zones[0]"},
		"a zone twice":           {func(p provider) { p.Pool.Zones[1] = "us-south-3" }, pool + "zones[1]"},
		"a zone that is not":     {func(p provider) { p.Cluster.Zones = p.Cluster.Zones[:2] }, pool + "zones[0]"},
		"a key by its name":      {func(p provider) { p.Pool.BootVolume.EncryptionKey = "crn:root" }, pool + "bootVolume.encryptionKey"},
		"a negative size":        {func(p provider) { p.Pool.BootVolume.SizeGiB = -1 }, pool + "bootVolume.sizeGiB"},
		"too few hosts":          {func(p provider) { p.Pool.DedicatedHosts = p.Pool.DedicatedHosts[:1] }, pool + "dedicatedHosts"},
		"hosts with no type":     {func(p provider) { p.Pool.InstanceType = "" }, pool + "type"},
		"a host in another zone": {func(p provider) { p.Pool.DedicatedHosts[0].Name = "host-a" }, pool + "dedicatedHosts[0]"},
		"a host that none makes": {func(p provider) { p.Pool.DedicatedHosts[0] = ibmcloud.DedicatedHost{Profile: "mx2-host"} }, pool + "dedicatedHosts[0]"},
		"another family's host":  {func(p provider) { p.Pool.DedicatedHosts[0].Profile = "bx2-host-152x608" }, pool + "dedicatedHosts[0].profile"},
		"a zone with no subnet":  {func(p provider) { p.Cluster.Compute.Subnets = p.Cluster.Compute.Subnets[:1] }, "cluster.compute.subnets"},
		"a subnet with no zone":  {func(p provider) { p.Cluster.Compute.Subnets[0].Zone = "" }, "cluster.compute.subnets"},
		"two subnets in one zone": {func(p provider) {
			p.Cluster.Compute.Subnets = append(p.Cluster.Compute.Subnets, ibmcloud.Subnet{Name: "b", Zone: "us-south-1"})
		}, "cluster.compute.subnets"},
	} {
		t.Run(name, func(t *testing.T) {
			p := ownVPC()
			c.edit(&p)
			_, err := machineset.Build(machinesettest.Pool(), p, machineset.Options{})
			assert.Equal(t, []string{c.field}, fieldtest.Fields(t, err))
		})
	}
}

func TestARunningPoolOutlivesItsFacts(t *testing.T) {
	provider := ownVPC()
	provider.Cluster.Compute.Subnets = provider.Cluster.Compute.Subnets[:1]
	result, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{Running: true})
	require.NoError(t, err)
	assert.NotEmpty(t, result.Sets[0].Restriction)
	assert.Contains(t, result.Sets[0].Defaulted, "primaryNetworkInterface.subnet")
	assert.Empty(t, result.Sets[1].Restriction)
}

func TestAControlPlaneHasMachinesOnly(t *testing.T) {
	plane, err := machineset.BuildControlPlane(machineset.Pool{}, machinesettest.IBMCloud(), machineset.Options{})
	require.NoError(t, err)
	assert.Nil(t, plane.Set)
	require.Len(t, plane.Machines, 3)
	network := fieldtest.Spec[spec](t, plane.Machines[2].Spec).PrimaryNetworkInterface
	assert.Equal(t, infraID+"-subnet-control-plane-us-south-3", network.Subnet)
	assert.Subset(t, network.SecurityGroups, []string{infraID + "-sg-control-plane", infraID + "-sg-cp-internal"})
}

func TestLearnRebuildsThePool(t *testing.T) {
	for name, provider := range map[string]ibmcloud.Provider{"defaults": machinesettest.IBMCloud(), "own VPC": ownVPC()} {
		t.Run(name, func(t *testing.T) {
			want := build(t, provider)
			learned, err := ibmcloud.Learn(fieldtest.Live(want))
			require.NoError(t, err)
			assert.Empty(t, learned.Dropped)
			assert.ElementsMatch(t, fieldtest.Specs[spec](t, want), fieldtest.Specs[spec](t, build(t, learned.Provider)))
		})
	}
}
