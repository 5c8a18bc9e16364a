package vsphere_test

import (
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

type (
	spec   = machinev1beta1.VSphereMachineProviderSpec
	disks  = []machinev1beta1.VSphereDisk
	device = machinev1beta1.NetworkDeviceSpec
	pools  = []machinev1beta1.AddressesFromPool
)

const (
	infraID = machinesettest.InfraID
	tagA    = "urn:vmomi:InventoryServiceTag:9f1c2a34-7b5d-4e68-a1c3-0d2e4f6a8b10:GLOBAL"
	tagB    = "urn:vmomi:InventoryServiceTag:1b7e5c90-3d2f-4a81-9c64-5e8f0a2b4d76:GLOBAL"
)

var lab = pools{{Group: "ipam.example.com", Resource: "AddressPool", Name: "lab"}}

func build(t *testing.T, provider vsphere.Provider) machineset.Result {
	t.Helper()
	result, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
	require.NoError(t, err)
	return result
}

func first(p *vsphere.Provider) *vsphere.Topology { return &p.Cluster.FailureDomains[0].Topology }

func host(role vsphere.HostRole, domain string, addresses ...string) vsphere.Host {
	return vsphere.Host{Role: role, FailureDomain: domain, NetworkDevice: vsphere.HostAddresses{IPAddrs: addresses, Nameservers: []string{"192.0.2.53"}}}
}

func TestDefaults(t *testing.T) {
	result := build(t, machinesettest.VSphere())
	assert.Equal(t, map[string]int32{infraID + "-worker-0": 1, infraID + "-worker-1": 1, infraID + "-worker-2": 1}, fieldtest.Replicas(result))
	assert.JSONEq(t, `{
		"apiVersion": "machine.openshift.io/v1beta1", "kind": "VSphereMachineProviderSpec", "metadata": {}, "snapshot": "",
		"numCPUs": 4, "numCoresPerSocket": 4, "memoryMiB": 16384, "diskGiB": 120, "template": "test-x7k2p-rhcos-east-2",
		"userDataSecret": {"name": "worker-user-data"}, "credentialsSecret": {"name": "vsphere-cloud-credentials"},
		"network": {"devices": [{"networkName": "machines"}]},
		"workspace": {
			"server": "vcenter.example.com", "datacenter": "dc1", "folder": "/dc1/vm/test-x7k2p",
			"datastore": "/dc1/datastore/ds2", "resourcePool": "/dc1/host/cluster2/Resources"
		}
	}`, string(result.MachineSets()[1].Spec.Template.Spec.ProviderSpec.Value.Raw))
	assert.Subset(t, result.Sets[1].Unstated, []string{"numCPUs", "numCoresPerSocket", "memoryMiB", "diskGiB", "template", "workspace.folder"})
	assert.Empty(t, result.Warnings)
}

func TestADomainIsKnownByItsName(t *testing.T) {
	provider := machinesettest.VSphere()
	provider.Pool.Zones = []string{"east-3", "east-1"}
	result := build(t, provider)
	assert.Equal(t, "east-3", result.Sets[0].FailureDomain.Key)
	assert.Equal(t, "/dc1/datastore/ds3", fieldtest.Specs[spec](t, result)[0].Workspace.Datastore)
	assert.True(t, result.Excludes(machineset.FailureDomain{Key: "east-2"}))

	provider = machinesettest.VSphere()
	provider.Cluster.FailureDomains = provider.Cluster.FailureDomains[:1]
	assert.False(t, build(t, provider).Excludes(machineset.FailureDomain{Key: "east-2", Zone: "east-2"}), "only the facts lack it")
}

func TestThePoolReplacesWhatADomainSays(t *testing.T) {
	provider := machinesettest.VSphere()
	first(&provider).Template, first(&provider).TagIDs = "domain-template", []string{tagA}
	provider.Pool = vsphere.Pool{
		Zones: []string{"east-1"}, Template: "golden", ResourcePool: "/dc1/host/cluster1/Resources/gpu/", TagIDs: []string{}, DataDisks: disks{},
		NetworkDevices: []vsphere.NetworkDevice{{AddressesFromPools: lab, Gateway: "192.0.2.1"}, {NetworkName: "storage"}},
	}
	result := build(t, provider)
	got := fieldtest.Specs[spec](t, result)[0]
	assert.Equal(t, "golden", got.Template)
	assert.Equal(t, "/dc1/host/cluster1/Resources/gpu", got.Workspace.ResourcePool)
	assert.Empty(t, got.TagIDs)
	assert.Equal(t, []device{{NetworkName: "machines", AddressesFromPools: lab, Gateway: "192.0.2.1"}, {NetworkName: "storage"}}, got.Network.Devices)
	assert.ElementsMatch(t, []string{"tagIDs", "dataDisks"}, result.Sets[0].Cleared)
	assert.NotContains(t, result.Sets[0].Defaulted, "template")
}

func TestAHostGroupGivesAVMGroup(t *testing.T) {
	provider := machinesettest.VSphere()
	domain := &provider.Cluster.FailureDomains[0]
	domain.RegionType, domain.ZoneType, domain.Topology.HostGroup = configv1.ComputeClusterFailureDomainRegion, configv1.HostGroupFailureDomainZone, "room-a"
	assert.Equal(t, infraID+"-east-1", fieldtest.Specs[spec](t, build(t, provider))[0].Workspace.VMGroup)
}

func TestBadInputNamesItsField(t *testing.T) {
	const pool, topology = "pool.platform.vsphere.", "cluster.failureDomains[0].topology."
	type provider = *vsphere.Provider
	for name, c := range map[string]struct {
		edit  func(provider)
		field string
	}{
		"negative cpus":          {func(p provider) { p.Pool.CPUs = -2 }, pool + "cpus"},
		"cpus under the cores":   {func(p provider) { p.Pool.CPUs = 2 }, pool + "cpus"},
		"cores over the cpus":    {func(p provider) { p.Pool.CoresPerSocket = 8 }, pool + "coresPerSocket"},
		"negative memory":        {func(p provider) { p.Pool.MemoryMiB = -1 }, pool + "memoryMB"},
		"negative disk":          {func(p provider) { p.Pool.OSDisk.SizeGiB = -1 }, pool + "osDisk.diskSizeGB"},
		"a data disk of -5":      {func(p provider) { p.Pool.DataDisks = disks{{Name: "a", SizeGiB: -5}} }, pool + "dataDisks[0].sizeGiB"},
		"data disks of one name": {func(p provider) { p.Pool.DataDisks = disks{{Name: "a", SizeGiB: 1}, {Name: "a", SizeGiB: 1}} }, pool + "dataDisks[1].name"},
		"a data disk's name":     {func(p provider) { p.Pool.DataDisks = disks{{Name: "a-", SizeGiB: 1}} }, pool + "dataDisks[0].name"},
		"a data disk's mode": {
			func(p provider) { p.Pool.DataDisks = disks{{Name: "a", SizeGiB: 1, ProvisioningMode: "thin"}} }, pool + "dataDisks[0].provisioningMode",
		},
		"30 data disks":         {func(p provider) { p.Pool.DataDisks = make(disks, 30) }, pool + "dataDisks"},
		"a zone twice":          {func(p provider) { p.Pool.Zones = []string{"east-1", "east-1"} }, pool + "zones[1]"},
		"a zone tag for a name": {func(p provider) { p.Pool.Zones = []string{"east-1a"} }, pool + "zones[0]"},
		"a tag by its name":     {func(p provider) { p.Pool.TagIDs = []string{"backup"} }, pool + "tagIDs[0]"},
		"another cluster's pool": {
			func(p provider) {
				p.Pool.Zones, p.Pool.ResourcePool = []string{"east-1"}, "/dc1/host/cluster2/Resources"
			}, pool + "resourcePool",
		},
		"a device with no network": {
			func(p provider) {
				p.Pool.Zones, p.Pool.NetworkDevices = []string{"east-1"}, make([]vsphere.NetworkDevice, 2)
			}, pool + "networkDevices[1].networkName",
		},
		"half an address pool": {
			func(p provider) {
				p.Pool.NetworkDevices = []vsphere.NetworkDevice{{AddressesFromPools: pools{{Name: "lab"}}}}
			},
			pool + "networkDevices[0].addressesFromPools[0]",
		},
		"a gateway by name":       {func(p provider) { p.Pool.NetworkDevices = []vsphere.NetworkDevice{{Gateway: "gw"}} }, pool + "networkDevices[0].gateway"},
		"an image by ID":          {func(p provider) { p.Image.ID = "vm-42" }, "image.name"},
		"no domains":              {func(p provider) { p.Cluster.FailureDomains = nil }, "cluster.failureDomains"},
		"a domain twice":          {func(p provider) { p.Cluster.FailureDomains[1].Name = "east-1" }, "cluster.failureDomains[1]"},
		"no server":               {func(p provider) { p.Cluster.FailureDomains[0].Server = "" }, "cluster.failureDomains[0].server"},
		"half a pair of types":    {func(p provider) { p.Cluster.FailureDomains[0].ZoneType = "ComputeCluster" }, "cluster.failureDomains[0].zoneType"},
		"no compute cluster":      {func(p provider) { first(p).ComputeCluster = "" }, topology + "computeCluster"},
		"a folder in dc10":        {func(p provider) { first(p).Folder = "/dc10/vm/x" }, topology + "folder"},
		"a datastore in dc10":     {func(p provider) { first(p).Datastore = "/dc10/datastore/x" }, topology + "datastore"},
		"a pool under cluster10":  {func(p provider) { first(p).ResourcePool = "/dc1/host/cluster10/Resources" }, topology + "resourcePool"},
		"a host group on its own": {func(p provider) { first(p).HostGroup = "room-a" }, topology + "hostGroup"},
		"no network":              {func(p provider) { first(p).Networks = nil }, topology + "networks"},
		"a network by path":       {func(p provider) { first(p).Networks = []string{"/dc1/network/machines"} }, topology + "networks[0]"},
		"a long default template": {func(p provider) { p.Cluster.FailureDomains[0].Name = strings.Repeat("a", 70) }, topology + "template"},
		"an address twice": {
			func(p provider) {
				p.Cluster.Hosts = []vsphere.Host{host(vsphere.BootstrapHost, "", "192.0.2.9/24"), host(vsphere.ComputeHost, "", "192.0.2.9/25")}
			},
			"cluster.hosts[1].networkDevice.ipAddrs[0]",
		},
		"a host in no domain": {
			func(p provider) { p.Cluster.Hosts = []vsphere.Host{host(vsphere.ComputeHost, "west", "192.0.2.9/24")} }, "cluster.hosts[0].failureDomain",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := machinesettest.VSphere()
			c.edit(&p)
			_, err := machineset.Build(machinesettest.Pool(), p, machineset.Options{})
			assert.Equal(t, []string{c.field}, fieldtest.Fields(t, err))
		})
	}
}

func TestARunningPoolOutlivesItsFacts(t *testing.T) {
	provider := machinesettest.VSphere()
	provider.Pool.Zones = []string{"east-1", "east-2", "east-3"}
	provider.Cluster.FailureDomains = provider.Cluster.FailureDomains[:2]
	first(&provider).Networks = nil
	result, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{Running: true})
	require.NoError(t, err)
	assert.Len(t, result.Warnings, 2)
	assert.Empty(t, result.Sets[1].Restriction)
	for _, i := range []int{0, 2} {
		assert.NotEmpty(t, result.Sets[i].Restriction)
		assert.Subset(t, result.Sets[i].Defaulted, []string{"template", "workspace", "network"})
	}
}

func TestWindowsNeedsATemplateAndGetsShortNames(t *testing.T) {
	pool, provider := machineset.Pool{Name: "windows-2025", OperatingSystem: machineset.Windows}, machinesettest.VSphere()
	_, err := machineset.Build(pool, provider, machineset.Options{})
	assert.Equal(t, []string{"pool.platform.vsphere.template"}, fieldtest.Fields(t, err))

	provider.Pool.Template = "windows"
	result, err := machineset.Build(pool, provider, machineset.Options{})
	require.NoError(t, err)
	assert.Len(t, result.Sets[0].Object.GetName(), 9)
}

func controlPlane(t *testing.T, provider vsphere.Provider) (plane machineset.ControlPlane, machines []spec, template spec) {
	t.Helper()
	plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
	require.NoError(t, err)
	for _, machine := range plane.Machines {
		machines = append(machines, fieldtest.Spec[spec](t, machine.Spec))
	}
	return plane, machines, fieldtest.Spec[spec](t, plane.Set.Spec.Template.OpenShiftMachineV1Beta1Machine.Spec)
}

func TestControlPlaneHostsChooseTheirDomains(t *testing.T) {
	provider := machinesettest.VSphere()
	provider.Cluster.Hosts = []vsphere.Host{
		host(vsphere.ControlPlaneHost, "east-3", "192.0.2.11/24"), host(vsphere.ControlPlaneHost, "", "192.0.2.12/24"), host(vsphere.ControlPlaneHost, "", "192.0.2.13/24"),
	}
	plane, machines, template := controlPlane(t, provider)
	assert.Equal(t, []machinev1.VSphereFailureDomain{{Name: "east-3"}, {Name: "east-2"}},
		plane.Set.Spec.Template.OpenShiftMachineV1Beta1Machine.FailureDomains.VSphere, "those in use, in order of first use")
	assert.Equal(t, infraID+"-rhcos-east-3", machines[0].Template)
	assert.Empty(t, template.Template)
	assert.Zero(t, *template.Workspace)
	machines[2].Network.Devices[0].NetworkName = ""
	assert.Equal(t, machines[2].Network, template.Network)

	provider.Cluster.Hosts = provider.Cluster.Hosts[:2]
	_, err := machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
	assert.Equal(t, []string{"cluster.hosts"}, fieldtest.Fields(t, err))
}

func TestAnInstallersPoolMeansOneAddressInSetsAndMachines(t *testing.T) {
	provider := machinesettest.VSphere()
	first(&provider).Networks = []string{"machines", "storage"}
	provider.Cluster.Hosts = []vsphere.Host{
		host(vsphere.ComputeHost, "", "192.0.2.21/24", "2001:db8::21/64"), host(vsphere.ControlPlaneHost, "", "192.0.2.11/24", "2001:db8::11/64"),
		host(vsphere.ControlPlaneHost, "", "192.0.2.12/24"), host(vsphere.ControlPlaneHost, "", "192.0.2.13/24"),
	}
	_, machines, _ := controlPlane(t, provider)
	devices := fieldtest.Specs[spec](t, build(t, provider))[0].Network.Devices
	assert.Equal(t, machines[0].Network.Devices, devices)
	assert.Equal(t, "default-1", devices[0].AddressesFromPools[1].Name)
	assert.Equal(t, device{NetworkName: "storage"}, devices[1])
}

func TestAControlPlaneSetHasNoReasonToReplaceItsMachines(t *testing.T) {
	provider := machinesettest.VSphere()
	for i := range provider.Cluster.FailureDomains {
		provider.Cluster.FailureDomains[i].Topology.TagIDs = []string{tagA}
	}
	provider.Cluster.FailureDomains[2].Topology.TagIDs = []string{tagB, tagA}
	plane, machines, template := controlPlane(t, provider)
	for _, got := range append(machines, template) {
		assert.Equal(t, []string{tagA}, got.TagIDs)
	}
	assert.Len(t, plane.Warnings, 1)

	provider.Pool.Template = "golden"
	_, err := machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
	assert.Equal(t, []string{"pool.platform.vsphere.template"}, fieldtest.Fields(t, err))
}
