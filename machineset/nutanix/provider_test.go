package nutanix_test

import (
	"math"
	"strings"
	"testing"

	machinev1 "github.com/openshift/api/machine/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/nutanix"
)

type spec = machinev1.NutanixMachineProviderConfig

const infraID = machinesettest.InfraID

var oneGiB = resource.MustParse("1Gi")

func build(t *testing.T, provider nutanix.Provider) machineset.Result {
	t.Helper()
	result, err := machineset.Build(machineset.Pool{Name: "worker", Replicas: new(int32(2))}, provider, machineset.Options{})
	require.NoError(t, err)
	return result
}

// withReferences has a disk whose container and image differ in each domain.
func withReferences() nutanix.Provider {
	provider := machinesettest.Nutanix()
	for i := range provider.Cluster.FailureDomains {
		domain := &provider.Cluster.FailureDomains[i]
		domain.StorageContainers = []nutanix.StorageReference{{ReferenceName: "fast", UUID: "container-of-" + domain.Name}}
		domain.DataSourceImages = []nutanix.StorageReference{{ReferenceName: "models", UUID: "image-of-" + domain.Name}}
	}
	provider.Pool.DataDisks = []nutanix.DataDisk{{
		DiskSize:        oneGiB,
		StorageConfig:   &nutanix.StorageConfig{StorageContainer: &nutanix.StorageReference{ReferenceName: "fast"}},
		DataSourceImage: &nutanix.StorageReference{ReferenceName: "models"},
	}}
	return provider
}

func TestWithoutDomainsThereIsOneSetWithNoIndex(t *testing.T) {
	provider := machinesettest.Nutanix()
	provider.Pool = nutanix.Pool{}
	result := build(t, provider)
	assert.Equal(t, map[string]int32{infraID + "-worker": 2}, fieldtest.Replicas(result))
	assert.JSONEq(t, `{
		"apiVersion": "machine.openshift.io/v1", "kind": "NutanixMachineProviderConfig", "metadata": {},
		"vcpuSockets": 4, "vcpusPerSocket": 1, "memorySize": "16Gi", "systemDiskSize": "120Gi",
		"image": {"type": "name", "name": "test-x7k2p-rhcos"},
		"cluster": {"type": "uuid", "uuid": "00000000-0000-4000-8000-000000000001"},
		"subnets": [{"type": "uuid", "uuid": "00000000-0000-4000-8000-000000000101"}],
		"userDataSecret": {"name": "worker-user-data"}, "credentialsSecret": {"name": "nutanix-credentials"},
		"bootType": "", "project": {"type": ""}, "categories": null, "gpus": null, "dataDisks": null, "failureDomain": null
	}`, string(result.MachineSets()[0].Spec.Template.Spec.ProviderSpec.Value.Raw))
}

func TestSetsFollowThePoolsOrderAndAnEmptyDomainGetsOne(t *testing.T) {
	provider := machinesettest.Nutanix()
	provider.Pool.FailureDomains = []string{"pe-3", "pe-1", "pe-2"}
	result := build(t, provider)
	assert.Equal(t, map[string]int32{infraID + "-worker-0": 1, infraID + "-worker-1": 1, infraID + "-worker-2": 0}, fieldtest.Replicas(result))
	for i, got := range fieldtest.Specs[spec](t, result) {
		assert.Equal(t, provider.Pool.FailureDomains[i], got.FailureDomain.Name)
		assert.Equal(t, provider.Pool.FailureDomains[i], result.Sets[i].FailureDomain.Key)
	}
}

func TestCPUsAreSockets(t *testing.T) {
	provider := machinesettest.Nutanix()
	provider.Pool.Sockets, provider.Pool.CoresPerSocket = 3, 2
	provider.Pool.GPUs = []machinev1.NutanixGPU{{Type: machinev1.NutanixGPUIdentifierName, Name: new("Tesla T4")}}
	result, err := machineset.Build(machineset.Pool{Name: "gpu", Autoscaling: &machineset.Autoscaling{Max: 3}}, provider, machineset.Options{})
	require.NoError(t, err)
	assert.Subset(t, result.Sets[0].Object.GetAnnotations(),
		map[string]string{"machine.openshift.io/vCPU": "6", "machine.openshift.io/memoryMb": "16384", "machine.openshift.io/GPU": "1"})
}

func TestAReferenceNameMeansTheDomainsOwn(t *testing.T) {
	for _, got := range fieldtest.Specs[spec](t, build(t, withReferences())) {
		disk := got.DataDisks[0]
		assert.Equal(t, "container-of-"+got.FailureDomain.Name, *disk.StorageConfig.StorageContainer.UUID)
		assert.Equal(t, nutanix.ByUUID("image-of-"+got.FailureDomain.Name), *disk.DataSource)
		assert.Equal(t, machinev1.NutanixDiskModeStandard, disk.StorageConfig.DiskMode)
	}
}

func TestBadInputNamesItsField(t *testing.T) {
	const pool = "pool.platform.nutanix."
	type provider = *nutanix.Provider
	attach := func(devices ...machinev1.NutanixVMDiskDeviceProperties) func(provider) {
		return func(p provider) {
			p.Pool.DataDisks = nil
			for _, device := range devices {
				p.Pool.DataDisks = append(p.Pool.DataDisks, nutanix.DataDisk{DiskSize: oneGiB, DeviceProperties: &device})
			}
		}
	}
	type device = machinev1.NutanixVMDiskDeviceProperties
	second := device{DeviceType: "Disk", AdapterType: "SCSI", DeviceIndex: 1}
	for name, c := range map[string]struct {
		edit  func(provider)
		field string
	}{
		"negative sockets":        {func(p provider) { p.Pool.Sockets = -1 }, pool + "cpus"},
		"negative cores":          {func(p provider) { p.Pool.CoresPerSocket = -1 }, pool + "coresPerSocket"},
		"little memory":           {func(p provider) { p.Pool.MemoryMiB = 2047 }, pool + "memoryMiB"},
		"memory that overflows":   {func(p provider) { p.Pool.MemoryMiB = math.MaxInt64 }, pool + "memoryMiB"},
		"a small disk":            {func(p provider) { p.Pool.OSDisk.SizeGiB = 19 }, pool + "osDisk.diskSizeGiB"},
		"a boot type":             {func(p provider) { p.Pool.BootType = "uefi" }, pool + "bootType"},
		"a project with no name":  {func(p provider) { p.Pool.Project = &machinev1.NutanixResourceIdentifier{Type: "name"} }, pool + "project.name"},
		"a category's value":      {func(p provider) { p.Pool.Categories = []machinev1.NutanixCategory{{Key: "a"}} }, pool + "categories[0].value"},
		"a GPU with no ID":        {func(p provider) { p.Pool.GPUs = []machinev1.NutanixGPU{{Type: "DeviceID"}} }, pool + "gpus[0].deviceID"},
		"a flood of disks":        {func(p provider) { p.Pool.DataDisks = make([]nutanix.DataDisk, 50_000) }, pool + "dataDisks"},
		"a domain twice":          {func(p provider) { p.Pool.FailureDomains = []string{"pe-1", "pe-1"} }, pool + "failureDomains[1]"},
		"an unknown domain":       {func(p provider) { p.Pool.FailureDomains = []string{"pe-9"} }, pool + "failureDomains[0]"},
		"a small data disk":       {func(p provider) { p.Pool.DataDisks[0].DiskSize = resource.MustParse("1G") }, pool + "dataDisks[0].diskSize"},
		"the boot disk's place":   {attach(device{DeviceType: "Disk", AdapterType: "SCSI"}), pool + "dataDisks[0].deviceProperties.deviceIndex"},
		"the user data's place":   {attach(device{DeviceType: "CDRom", AdapterType: "IDE"}), pool + "dataDisks[0].deviceProperties.deviceIndex"},
		"a CD-ROM on SCSI":        {attach(device{DeviceType: "CDRom", AdapterType: "SCSI", DeviceIndex: 1}), pool + "dataDisks[0].deviceProperties.adapterType"},
		"two disks in one place":  {attach(second, second), pool + "dataDisks[1].deviceProperties.deviceIndex"},
		"a domain with no subnet": {func(p provider) { p.Cluster.FailureDomains[1].Subnets = nil }, "cluster.failureDomains[1].subnets"},
		"a reference that one domain lacks": {
			func(p provider) { p.Cluster.FailureDomains[1].DataSourceImages = nil }, pool + "dataDisks[0].dataSourceImage.referenceName",
		},
		"a reference with no domain": {
			func(p provider) { p.Pool.FailureDomains, p.Pool.DataDisks[0].StorageConfig = nil, nil }, pool + "dataDisks[0].dataSourceImage.referenceName",
		},
		"a container by name": {
			func(p provider) {
				p.Pool.DataDisks[0].StorageConfig.StorageContainer = &nutanix.StorageReference{Name: "fast"}
			},
			pool + "dataDisks[0].storageConfig.storageContainer",
		},
		"a long domain name": {
			func(p provider) {
				name := strings.Repeat("a", 65)
				p.Cluster.FailureDomains[0].Name, p.Pool.FailureDomains[0] = name, name
			},
			"cluster.failureDomains[0].name",
		},
		"no Prism Element": {func(p provider) { p.Pool, p.Cluster.PrismElement = nutanix.Pool{}, nutanix.ByUUID("") }, "cluster.prismElement"},
	} {
		t.Run(name, func(t *testing.T) {
			p := withReferences()
			c.edit(&p)
			_, err := machineset.Build(machinesettest.Pool(), p, machineset.Options{})
			assert.Equal(t, []string{c.field}, fieldtest.Fields(t, err))
		})
	}
}

func TestARunningPoolOutlivesItsFacts(t *testing.T) {
	provider := withReferences()
	provider.Cluster.FailureDomains = provider.Cluster.FailureDomains[:2]
	provider.Cluster.FailureDomains[0].StorageContainers = nil
	result, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{Running: true})
	require.NoError(t, err)
	assert.Empty(t, result.Sets[1].Restriction)
	for _, i := range []int{0, 2} {
		assert.NotEmpty(t, result.Sets[i].Restriction)
		assert.Contains(t, result.Sets[i].Defaulted, "dataDisks")
	}
	assert.Subset(t, result.Sets[2].Defaulted, []string{"cluster", "subnets"})
}

func TestControlPlane(t *testing.T) {
	provider := machinesettest.Nutanix()
	provider.Pool.FailureDomains = []string{"pe-2", "pe-1"}
	plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
	require.NoError(t, err)
	template := plane.Set.Spec.Template.OpenShiftMachineV1Beta1Machine
	assert.Equal(t, []machinev1.NutanixFailureDomainReference{{Name: "pe-2"}, {Name: "pe-1"}}, template.FailureDomains.Nutanix)
	assert.Equal(t, "pe-2", fieldtest.Spec[spec](t, plane.Machines[2].Spec).FailureDomain.Name)
	shared := fieldtest.Spec[spec](t, template.Spec)
	assert.EqualValues(t, 8, shared.VCPUSockets)
	assert.Zero(t, shared.Cluster)
	assert.Nil(t, shared.FailureDomain)

	provider.Pool.FailureDomains = nil
	plane, err = machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
	require.NoError(t, err)
	template = plane.Set.Spec.Template.OpenShiftMachineV1Beta1Machine
	assert.Nil(t, template.FailureDomains)
	assert.Equal(t, plane.Machines[0].Spec, template.Spec)

	_, err = machineset.BuildControlPlane(machineset.Pool{}, withReferences(), machineset.Options{})
	assert.Equal(t, []string{"pool.platform.nutanix.dataDisks"}, fieldtest.Fields(t, err))
}

func TestLearnRebuildsThePool(t *testing.T) {
	unspread := machinesettest.Nutanix()
	unspread.Pool = nutanix.Pool{
		Sockets: 2, CoresPerSocket: 4, MemoryMiB: 24576, BootType: machinev1.NutanixUEFIBoot, Project: new(nutanix.ByName("lab")),
		Categories: []machinev1.NutanixCategory{{Key: "Environment", Value: "Test"}},
	}
	unspread.Image.ID = "00000000-0000-4000-8000-000000000401"
	for name, provider := range map[string]nutanix.Provider{"no domains": unspread, "references": withReferences()} {
		t.Run(name, func(t *testing.T) {
			want := build(t, provider)
			learned, err := nutanix.Learn(fieldtest.Live(want))
			require.NoError(t, err)
			assert.Empty(t, learned.Dropped)
			assert.Equal(t, fieldtest.Specs[spec](t, want), fieldtest.Specs[spec](t, build(t, learned.Provider)))
		})
	}
}
