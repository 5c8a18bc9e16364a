package plan_test

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/vsphere"
)

var (
	onVSphere      = cloud{"VSphere", [4]string{"east-1", "east-2", "east-3", "east-4"}, [2]string{"4", "8"}}
	onNutanix      = cloud{"Nutanix", [4]string{"pe-1", "pe-2", "pe-3", "pe-4"}, [2]string{"4", "8"}}
	onIBMCloud     = cloud{"IBMCloud", [4]string{"us-south-1", "us-south-2", "us-south-3", "us-south-4"}, [2]string{"bx2-4x16", "bx2-8x32"}}
	machineAPIOnly = []cloud{onVSphere, onNutanix, onIBMCloud}
)

// machineAPIOnlyProvider takes a type for a number of CPUs where there are no types, and tags for what a platform has instead.
func (w *world) machineAPIOnlyProvider(zones, facts []string) machineset.Provider {
	cpus := int32(4 + 4*slices.Index(w.cloud.types[:], w.instanceType))
	tags := slices.Sorted(maps.Keys(w.tags))
	switch w.cloud {
	case onVSphere:
		p := vsphere.Provider{Cluster: vsphere.Cluster{InfraID: machinesettest.InfraID}, Pool: vsphere.Pool{Zones: zones, CPUs: cpus}}
		for _, name := range facts {
			domain := machinesettest.VSphere().Cluster.FailureDomains[0]
			domain.Name, domain.Topology.ComputeCluster = name, "/dc1/host/"+name
			p.Cluster.FailureDomains = append(p.Cluster.FailureDomains, domain)
		}
		for _, key := range tags {
			p.Pool.DataDisks = append(p.Pool.DataDisks, machinev1beta1.VSphereDisk{Name: key + w.tags[key], SizeGiB: 10})
		}
		return p
	case onNutanix:
		p := nutanix.Provider{Cluster: nutanix.Cluster{InfraID: machinesettest.InfraID}, Pool: nutanix.Pool{FailureDomains: zones, Sockets: cpus}}
		for _, name := range facts {
			p.Cluster.FailureDomains = append(p.Cluster.FailureDomains, nutanix.FailureDomain{
				Name: name, PrismElement: nutanix.ByName(name), Subnets: []machinev1.NutanixResourceIdentifier{nutanix.ByName("machines")},
			})
		}
		for _, key := range tags {
			p.Pool.Categories = append(p.Pool.Categories, machinev1.NutanixCategory{Key: key, Value: w.tags[key]})
		}
		return p
	}
	p := machinesettest.IBMCloud()
	p.Pool.Zones, p.Pool.InstanceType, p.Cluster.Zones = zones, w.instanceType, facts
	return p
}

// A fleet is one pool on a platform that has Machine API only.
type fleet struct {
	*testing.T
	machinesettest.Cluster
	pool    machineset.Pool
	options plan.Options
}

// installedBy has a provider's sets with no marks, and wants to adopt them.
func installedBy(t *testing.T, provider machineset.Provider) *fleet {
	f := &fleet{T: t, pool: machinesettest.Pool(), options: plan.Options{Adopt: true}}
	for _, set := range f.build(provider).MachineSets() {
		delete(set.Labels, machineset.PoolLabel)
		set.Annotations = nil
		require.NoError(t, f.Put(set))
	}
	f.RunMachines()
	return f
}

func (f *fleet) build(provider machineset.Provider) machineset.Result {
	result, err := machineset.Build(f.pool, provider, machineset.Options{Running: true})
	require.NoError(f, err)
	return result
}

func (f *fleet) settle(provider machineset.Provider) {
	for range 20 {
		before := f.Objects()
		_, err := f.Reconcile([]machineset.Result{f.build(provider)}, f.options)
		require.NoError(f, err)
		if f.RunMachines(); reflect.DeepEqual(before, f.Objects()) {
			require.NoError(f, machinesettest.Validate(f.sets()))
			return
		}
	}
	require.Fail(f, "the plans never end")
}

func (f *fleet) sets() []*object {
	return slices.DeleteFunc(f.Objects(), func(obj *object) bool { return obj.GetKind() != "MachineSet" })
}

// at returns a value of each set's provider spec, as JSON, in the order of their names.
func (f *fleet) at(path string) (values []string) {
	for _, set := range f.sets() {
		text, err := json.Marshal(jsonpath.Parse("spec.template.spec.providerSpec.value" + path).Get(set.Object))
		require.NoError(f, err)
		values = append(values, string(text))
	}
	return values
}

func (f *fleet) annotated(key string) (values []string) {
	for _, set := range f.sets() {
		values = append(values, set.GetAnnotations()[key])
	}
	return values
}

// tunedVSphere has none of the defaults, and its domains in another order.
func tunedVSphere() vsphere.Provider {
	provider := machinesettest.VSphere()
	provider.Pool = vsphere.Pool{
		CPUs: 6, CoresPerSocket: 6, MemoryMiB: 32768, OSDisk: vsphere.OSDisk{SizeGiB: 200}, Template: "older",
		Zones: []string{"east-3", "east-1", "east-2"}, DataDisks: []machinev1beta1.VSphereDisk{{Name: "images", SizeGiB: 50}},
		NetworkDevices: []vsphere.NetworkDevice{{Nameservers: []string{"192.0.2.53"}}, {NetworkName: "storage"}},
	}
	for i := range provider.Cluster.FailureDomains {
		topology := &provider.Cluster.FailureDomains[i].Topology
		topology.Folder, topology.Datastore = "/dc1/vm/own", topology.Datastore[len("/dc1/datastore/"):]
	}
	return provider
}

func tunedNutanix() nutanix.Provider {
	provider := machinesettest.Nutanix()
	provider.Image.ID = "00000000-0000-4000-8000-000000000401"
	provider.Pool = nutanix.Pool{
		Sockets: 3, CoresPerSocket: 2, MemoryMiB: 32768, BootType: machinev1.NutanixUEFIBoot, FailureDomains: []string{"pe-3", "pe-1", "pe-2"},
		Categories: []machinev1.NutanixCategory{{Key: "team", Value: "ml"}}, DataDisks: []nutanix.DataDisk{{DiskSize: resource.MustParse("8Gi")}},
		GPUs: []machinev1.NutanixGPU{{Type: machinev1.NutanixGPUIdentifierName, Name: new("Tesla T4")}},
	}
	return provider
}

func tunedIBMCloud() ibmcloud.Provider {
	provider := machinesettest.IBMCloud()
	provider.Pool = ibmcloud.Pool{InstanceType: "mx2-6x32", Image: "older", BootVolume: ibmcloud.BootVolume{SizeGiB: 200}}
	cluster := &provider.Cluster
	cluster.VPC, cluster.ResourceGroup, cluster.NetworkResourceGroup, cluster.Compute.SecurityGroups = "own", "machines", "network", []string{"own"}
	for _, zone := range cluster.Zones {
		cluster.Compute.Subnets = append(cluster.Compute.Subnets, ibmcloud.Subnet{Name: "in-" + zone, Zone: zone})
	}
	return provider
}

func onSitesAndSizes(t *testing.T, test func(f *fleet, tuned, plain machineset.Provider)) {
	for name, c := range map[string][2]machineset.Provider{
		"vsphere": {tunedVSphere(), machinesettest.VSphere()}, "nutanix": {tunedNutanix(), machinesettest.Nutanix()}, "ibmcloud": {tunedIBMCloud(), machinesettest.IBMCloud()},
	} {
		t.Run(name, func(t *testing.T) { test(installedBy(t, c[0]), c[0], c[1]) })
	}
}

func TestAdoptionGoesByPlaceAndChangesNoSpec(t *testing.T) {
	onSitesAndSizes(t, func(f *fleet, tuned, plain machineset.Provider) {
		before := f.at("")
		f.settle(plain)
		assert.Equal(f, before, f.at(""))
		for i, set := range f.build(tuned).Sets {
			assert.Equal(f, set.FailureDomain.Key, f.annotated(machineset.FailureDomainAnnotation)[i])
		}
	})
}

func TestASetGrowsFromZeroAtTheSizeThatItHas(t *testing.T) {
	onSitesAndSizes(t, func(f *fleet, _, plain machineset.Provider) {
		f.pool.Replicas, f.pool.Autoscaling = nil, &machineset.Autoscaling{Max: 6}
		f.settle(plain)
		assert.Equal(f, []string{"6", "6", "6"}, f.annotated(names.CapacityCPU))
		assert.Equal(f, []string{"32768Mi", "32768Mi", "32768Mi"}, f.annotated(names.CapacityMemory))
		assert.NotContains(f, f.annotated(names.CapacityLabels)[0], "bx2-4x16")
		if _, hasGPU := plain.(nutanix.Provider); hasGPU {
			assert.Equal(f, []string{"1", "1", "1"}, f.annotated(names.CapacityGPUs))
		}
	})
}

func TestADomainThatLeavesTheFactsKeepsItsSet(t *testing.T) {
	onSitesAndSizes(t, func(f *fleet, tuned, _ machineset.Provider) {
		f.settle(tuned)
		before := f.at("")
		switch p := tuned.(type) {
		case vsphere.Provider:
			p.Cluster.FailureDomains = p.Cluster.FailureDomains[:2]
			tuned = p
		case nutanix.Provider:
			p.Cluster.FailureDomains = p.Cluster.FailureDomains[:2]
			tuned = p
		case ibmcloud.Provider:
			p.Cluster.Compute.Subnets, p.Cluster.NetworkResourceGroup = p.Cluster.Compute.Subnets[:2], ""
			tuned = p
		}
		f.pool.Replicas = new(int32(6))
		f.settle(tuned)
		assert.Equal(f, before, f.at(""))
		var replicas []int32
		for _, set := range f.sets() {
			count, _ := jsonpath.Parse("spec.replicas").Count(set.Object)
			replicas = append(replicas, count)
		}
		assert.EqualValues(f, 1, slices.Min(replicas), "that set does not grow")
		assert.Greater(f, slices.Max(replicas), int32(1), "the others do")
	})
}

// An install-config has tags and static addresses, and the Infrastructure object has neither.
func TestVSphereKeepsWhatLaterFactsCannotKnow(t *testing.T) {
	told := machinesettest.VSphere()
	told.Cluster.FailureDomains[0].Topology.TagIDs = []string{"urn:vmomi:InventoryServiceTag:9f1c2a34-7b5d-4e68-a1c3-0d2e4f6a8b10:GLOBAL"}
	told.Cluster.Hosts = []vsphere.Host{{
		Role: vsphere.ComputeHost, NetworkDevice: vsphere.HostAddresses{IPAddrs: []string{"192.0.2.9/24"}, Nameservers: []string{"192.0.2.53"}},
	}}
	f := &fleet{T: t, pool: machinesettest.Pool()}
	f.settle(told)
	before := f.at("")
	f.settle(machinesettest.VSphere())
	assert.Equal(t, before, f.at(""))

	own := machinesettest.VSphere()
	own.Pool.TagIDs, own.Pool.NetworkDevices = []string{}, []vsphere.NetworkDevice{{AddressesFromPools: []machinev1beta1.AddressesFromPool{}}}
	f.settle(own)
	assert.NotRegexp(t, "tagIDs|addressesFromPools", f.at("")[0])
}

func TestASetThatFitsTwoDomainsIsReported(t *testing.T) {
	provider := machinesettest.VSphere()
	domains := provider.Cluster.FailureDomains
	domains[1].Topology = domains[0].Topology
	f := installedBy(t, provider)
	changes, err := plan.Diff([]machineset.Result{f.build(provider)}, f.Objects(), f.options)
	require.NoError(t, err)
	assert.Regexp(t, `east-1.*east-2`, changes.String())
	for _, write := range changes.Writes {
		assert.Equal(t, machinesettest.InfraID+"-worker-2", write.Object.GetName())
	}

	f.pool.SetNames = &machineset.SetNames{Pool: "worker", ByFailureDomain: map[string]string{
		"east-1": machinesettest.InfraID + "-worker-1", "east-2": machinesettest.InfraID + "-worker-0",
	}}
	f.settle(provider)
	assert.Equal(t, []string{"east-2", "east-1", "east-3"}, f.annotated(machineset.FailureDomainAnnotation), "the pool tells")

	domains[1].Topology.Networks = []string{"dmz"}
	f = installedBy(t, provider)
	provider.Pool.Zones = []string{"east-2", "east-1", "east-3"}
	f.settle(provider)
	assert.Equal(t, []string{"east-1", "east-2", "east-3"}, f.annotated(machineset.FailureDomainAnnotation), "their networks tell")
}

func TestAStatedSizeLeavesAValidOne(t *testing.T) {
	for name, c := range map[string]struct {
		pool        vsphere.Pool
		cpus, cores string
	}{
		"kept cores that fit stay":  {vsphere.Pool{CPUs: 12}, "12", "6"},
		"others give way":           {vsphere.Pool{CPUs: 8}, "8", "4"},
		"kept vCPUs that fit stay":  {vsphere.Pool{CoresPerSocket: 2}, "6", "2"},
		"and others give way again": {vsphere.Pool{CoresPerSocket: 4}, "4", "4"},
	} {
		t.Run(name, func(t *testing.T) {
			f, provider := installedBy(t, tunedVSphere()), machinesettest.VSphere()
			provider.Pool = c.pool
			f.settle(provider)
			assert.Equal(t, []string{c.cpus, c.cores}, []string{f.at(".numCPUs")[0], f.at(".numCoresPerSocket")[0]})
		})
	}
}

func TestWhatThePoolStatesReplacesWhatWasAdopted(t *testing.T) {
	f, edited := installedBy(t, tunedVSphere()), machinesettest.VSphere()
	edited.Pool.DataDisks, edited.Pool.NetworkDevices = []machinev1beta1.VSphereDisk{}, []vsphere.NetworkDevice{{NetworkName: "dmz"}}
	f.settle(edited)
	assert.Equal(t, "null", f.at(".dataDisks")[0])
	assert.Equal(t, []string{`"dmz"`, `"storage"`, "null"},
		[]string{f.at(".network.devices[0].networkName")[0], f.at(".network.devices[1].networkName")[0], f.at(".network.devices[2]")[0]})

	f, other := installedBy(t, tunedNutanix()), machinesettest.Nutanix()
	other.Pool.Image, other.Pool.Categories = "golden", []machinev1.NutanixCategory{{Key: "env", Value: "prod"}}
	other.Pool.GPUs = []machinev1.NutanixGPU{{Type: machinev1.NutanixGPUIdentifierDeviceID, DeviceID: new(int32(8757))}}
	for i := range other.Cluster.FailureDomains {
		other.Cluster.FailureDomains[i].Subnets = []machinev1.NutanixResourceIdentifier{nutanix.ByName("machines")}
	}
	f.settle(other)
	assert.JSONEq(t, `{"type": "name", "name": "golden"}`, f.at(".image")[0])
	assert.JSONEq(t, `[{"type": "name", "name": "machines"}]`, f.at(".subnets")[0])
	assert.JSONEq(t, `[{"type": "DeviceID", "deviceID": 8757}]`, f.at(".gpus")[0])
	assert.JSONEq(t, `[{"key": "team", "value": "ml"}, {"key": "env", "value": "prod"}]`, f.at(".categories")[0])
}

func TestARolloutBringsMachinesToTheNewSize(t *testing.T) {
	onSitesAndSizes(t, func(f *fleet, tuned, plain machineset.Provider) {
		f.options.Pools = map[string]plan.PoolOptions{"worker": {Rollout: &plan.Rollout{}}}
		machines := func() (names []string) {
			for _, obj := range f.Objects() {
				if obj.GetKind() == "Machine" {
					names = append(names, obj.GetName())
				}
			}
			return names
		}
		first := machines()
		require.Len(f, first, 3)
		f.settle(plain)
		assert.Equal(f, first, machines(), "adoption replaces nothing")

		switch p := tuned.(type) {
		case vsphere.Provider:
			p.Pool.MemoryMiB *= 2
			tuned = p
		case nutanix.Provider:
			p.Pool.MemoryMiB *= 2
			tuned = p
		case ibmcloud.Provider:
			p.Pool.InstanceType = "mx2-8x64"
			tuned = p
		}
		f.settle(tuned)
		require.Len(f, machines(), 3)
		for _, name := range first {
			assert.NotContains(f, machines(), name)
		}
	})
}

func TestAVSphereSetInAnotherDomainAtTheSameSiteIsNotAdopted(t *testing.T) {
	provider := machinesettest.VSphere()
	domains := provider.Cluster.FailureDomains
	domains[1].Topology = domains[0].Topology
	domains[1].Topology.Networks = []string{"storage"}
	provider.Pool.Zones = []string{"east-2"}
	f := installedBy(t, provider)

	provider.Pool.Zones = []string{"east-1"}
	f.settle(provider)
	assert.Equal(t, []string{`"storage"`}, f.at(".network.devices[0].networkName"))
	assert.Equal(t, []string{""}, f.annotated(plan.OwnerAnnotation))

	provider.Pool.Zones = []string{"east-2"}
	f.settle(provider)
	assert.Equal(t, []string{"east-2"}, f.annotated(machineset.FailureDomainAnnotation))
}

func TestStaticHostsDoNotEmptyAdoptedVSphereSets(t *testing.T) {
	provider := machinesettest.VSphere()
	provider.Cluster.Hosts = []vsphere.Host{{Role: vsphere.ComputeHost, NetworkDevice: vsphere.HostAddresses{IPAddrs: []string{"192.0.2.10/24"}}}}
	p := &runningPool{T: t, pool: machinesettest.Pool()}
	p.writeByHand(provider, func(map[string]any) {})
	p.pool.Replicas = new(int32(0))
	assert.True(t, p.settle(provider).Done())
	assert.Equal(t, []int64{1, 1, 1}, p.replicas())

	provider.Cluster.Hosts = nil
	p.settle(provider)
	assert.Equal(t, []int64{0, 0, 0}, p.replicas())
}

func TestAnEmptySetOnEveryPlatformCanWakeForAWorkersPod(t *testing.T) {
	for _, provider := range []machineset.Provider{machinesettest.VSphere(), machinesettest.Nutanix(), machinesettest.IBMCloud()} {
		result, err := machineset.Build(machineset.Pool{Name: "worker", Autoscaling: &machineset.Autoscaling{Max: 3}}, provider, machineset.Options{})
		require.NoError(t, err)
		assert.Contains(t, result.Sets[0].Object.GetAnnotations()[names.CapacityLabels], names.WorkerRoleLabel)
	}
}
