package quota

import (
	"cmp"
	"path"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/vcenter"
)

// What machines take on vSphere, Nutanix, IBM Cloud and outside providers' clouds. No client
// looks these limits up: give your own, for everything or with [Name.At] for one place.
const (
	VCPUs     Name = "vcpus"
	MemoryMiB Name = "memory_mib"
	DiskGiB   Name = "disk_gib"
)

// At names a limit on [VCPUs], [MemoryMiB] or [DiskGiB] that holds for one place: a
// Prism Element by the UUID or name that sets give it, or a vCenter followed by an
// inventory path, as in vcenter.example.com/dc1/host/cluster1. It covers all below that path.
func (n Name) At(place string) Name { return n + "@" + Name(vcenter.Clean(place)) }

// ibmCloudBootGiB is what the cloud gives a boot volume that has no size.
const ibmCloudBootGiB = 100

var (
	vSpherePlatform  = platform{readProviderSpec: readVSphereProviderSpec, chargeMachine: (*demand).capacity}
	nutanixPlatform  = platform{readProviderSpec: readNutanixProviderSpec, chargeMachine: (*demand).capacity}
	ibmCloudPlatform = platform{readProviderSpec: readIBMCloudProviderSpec, chargeMachine: (*demand).capacity}
)

func readVSphereProviderSpec(spec jsonpath.Node, m *MachineInfo) {
	m.Disks = []Disk{{SizeGiB: spec.Int("diskGiB")}}
	for _, disk := range spec.Items("dataDisks") {
		m.Disks = append(m.Disks, Disk{Type: disk.Text("provisioningMode"), SizeGiB: disk.Int("sizeGiB")})
	}
	workspace := spec.Child("workspace")
	site := vcenter.SiteOf(&machinev1beta1.Workspace{
		Server: workspace.Text("server"), Datacenter: workspace.Text("datacenter"),
		Datastore: workspace.Text("datastore"), ResourcePool: workspace.Text("resourcePool"),
	})
	m.ComputePlace, m.StoragePlace = site.Server+site.ResourcePool, site.Server+site.Datastore
}

var nutanixDataDisk = cloud.Sizes{DiskGiB: jsonpath.AnyOf("diskSize")}

func readNutanixProviderSpec(spec jsonpath.Node, m *MachineInfo) {
	if len(m.Disks) == 0 {
		m.Disks = []Disk{{}} // there is a boot disk, of unknown size
	}
	for _, disk := range spec.Items("dataDisks") {
		m.Disks = append(m.Disks, Disk{Type: disk.Child("storageConfig").Text("diskMode"), SizeGiB: nutanixDataDisk.Of(disk.Fields).DiskGiB})
	}
	element := spec.Child("cluster")
	m.ComputePlace = cmp.Or(element.Text("uuid"), element.Text("name"))
	m.StoragePlace = m.ComputePlace
}

func readIBMCloudProviderSpec(spec jsonpath.Node, m *MachineInfo) {
	volume := spec.Child("bootVolume")
	m.Disks = []Disk{{Type: volume.Text("profile"), SizeGiB: cmp.Or(volume.Int("sizeGiB"), ibmCloudBootGiB)}}
}

func (d *demand) capacity(who batch, m MachineInfo) {
	size := d.instanceType(m.InstanceType)
	for _, quota := range d.covering(VCPUs, m.ComputePlace) {
		d.chargeSize(who, quota, cmp.Or(size.VCPUs, m.VCPUs), m.InstanceType)
	}
	for _, quota := range d.covering(MemoryMiB, m.ComputePlace) {
		d.chargeSize(who, quota, cmp.Or(size.MemoryMiB, m.MemoryMiB), m.InstanceType)
	}
	for _, quota := range d.covering(DiskGiB, m.StoragePlace) {
		for _, disk := range m.Disks {
			d.chargeDiskSize(who, quota, disk)
		}
	}
}

// covering returns the listed limits that hold for a place. With none, it returns
// the one for everything, so that the demand is still told.
func (d *demand) covering(quota Name, place string) []Name {
	var listed []Name
	for ; strings.Trim(place, "./") != ""; place = path.Dir(place) {
		if name := quota.At(place); d.limits.lists(name) {
			listed = append(listed, name)
		}
	}
	if len(listed) == 0 || d.limits.lists(quota) {
		listed = append(listed, quota)
	}
	return listed
}
