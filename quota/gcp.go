package quota

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/jsonpath"
)

// gcpWebhookDiskGiB is the boot disk that Machine API's webhook gives a spec with no disks.
const gcpWebhookDiskGiB = 128

var gcpPlatform = platform{readProviderSpec: readGCPProviderSpec, readTemplate: readGCPTemplate, chargeMachine: (*demand).gcpMachine}

func readGCPProviderSpec(spec jsonpath.Node, m *MachineInfo) {
	readGCPMarketAndGPUs(spec, "gpus", m)
	m.PublicIP = slices.ContainsFunc(spec.Items("networkInterfaces"), func(nic jsonpath.Node) bool { return nic.Flag("publicIP") })
	for _, disk := range spec.Items("disks") {
		at := len(m.Disks)
		if disk.Flag("boot") {
			at = 0
		}
		m.Disks = slices.Insert(m.Disks, at, Disk{Type: disk.Text("type"), SizeGiB: disk.Int("sizeGb")})
	}
	if len(m.Disks) == 0 {
		m.Disks = []Disk{{SizeGiB: gcpWebhookDiskGiB}}
	}
}

func readGCPTemplate(spec jsonpath.Node, m *MachineInfo) {
	readGCPMarketAndGPUs(spec, "guestAccelerators", m)
	m.PublicIP = spec.Flag("publicIP")
	m.Disks = []Disk{{Type: spec.Text("rootDeviceType"), SizeGiB: cmp.Or(spec.Int("rootDeviceSize"), gce.ClusterAPIDiskGiB)}}
	for _, disk := range spec.Items("additionalDisks") {
		m.Disks = append(m.Disks, Disk{Type: disk.Text("deviceType"), SizeGiB: cmp.Or(disk.Int("size"), gce.ClusterAPIDiskGiB)})
	}
}

func readGCPMarketAndGPUs(spec jsonpath.Node, gpusKey string, m *MachineInfo) {
	if spec.Flag("preemptible") || spec.Text("provisioningModel") == string(Spot) {
		m.Market = Spot
	}
	for _, gpu := range spec.Items(gpusKey) {
		m.GPUs = append(m.GPUs, GPU{Type: gce.LastName(gpu.Text("type")), Count: cmp.Or(gpu.Int("count"), 1)})
	}
}

func (d *demand) gcpMachine(who batch, m MachineInfo) {
	if !d.refuseMarket(who, m) {
		d.gcpCPUs(who, m)
		for _, gpu := range d.gcpGPUsOf(m) {
			d.gcpGPUs(who, m, gpu)
		}
	}
	d.charge(who, gce.Instances, "", 1)
	if m.PublicIP {
		d.charge(who, gce.Addresses, "", 1)
	}
	for _, disk := range m.Disks {
		if quota := gce.DiskQuota(cmp.Or(disk.Type, gce.StandardDisk)); quota != "" {
			d.chargeDiskSize(who, Name(quota), disk)
		} else {
			d.uncounted(who, "", disk.Type, ReasonNotChecked, fmt.Sprintf("no quota is known for disk type %q; check it yourself", disk.Type))
		}
	}
}

func (d *demand) gcpCPUs(who batch, m MachineInfo) {
	machineType := gce.MachineType(m.InstanceType)
	custom, _ := machineType.CustomSize()
	vcpus := cmp.Or(d.instanceType(m.InstanceType).VCPUs, custom)
	switch quota := machineType.CPUQuota(); {
	case machineType.IncludesGPUs():
		// Google does not say that the limit for all regions spares these, so it is applied where there is one.
		if d.limits.lists(gce.AllCPUs) {
			d.chargeSize(who, gce.AllCPUs, vcpus, m.InstanceType)
		}
		return
	case quota == "":
		d.uncounted(who, "", m.InstanceType, ReasonUnknownInstanceType, fmt.Sprintf("no quota is known for the family of machine type %q; check its name", m.InstanceType))
	case m.Market == Spot && d.limits.grants(gce.PreemptibleCPUs):
		d.chargeSize(who, gce.PreemptibleCPUs, vcpus, m.InstanceType)
	default:
		d.chargeSize(who, Name(quota), vcpus, m.InstanceType)
	}
	if d.limits.mayHave(gce.AllCPUs) {
		d.chargeSize(who, gce.AllCPUs, vcpus, m.InstanceType)
	}
}

// gcpGPUsOf counts a family's own GPUs once, even if the spec lists them too.
func (d *demand) gcpGPUsOf(m MachineInfo) []GPU {
	machineType := gce.MachineType(m.InstanceType)
	if !machineType.IncludesGPUs() {
		return m.GPUs
	}
	gpuType, count := machineType.IncludedGPUs()
	return []GPU{{Type: gpuType, Count: cmp.Or(d.instanceType(m.InstanceType).GPUs, count)}}
}

func (d *demand) gcpGPUs(who batch, m MachineInfo, gpu GPU) {
	charge := func(quota string) { d.chargeSize(who, Name(quota), gpu.Count, m.InstanceType) }
	if d.limits.mayHave(gce.AllGPUs) {
		charge(gce.AllGPUs)
	}
	quotas, name := gce.GPUQuotasOf(gpu.Type), cmp.Or(gpu.Type, m.InstanceType)
	hasOlder := quotas.Older != "" && d.limits.lists(Name(quotas.Older))
	switch {
	case quotas.Spot == "":
		d.uncounted(who, "", name, ReasonNotChecked, fmt.Sprintf("no quota is known for the GPUs of %q; check its name", name))
		return
	case m.Market == Spot && d.limits.grants(Name(quotas.Spot)):
		charge(quotas.Spot)
		return
	case quotas.Standard == "":
		d.uncounted(who, "", name, ReasonNotChecked, name+" has no standard quota; check your reservation")
		return
	case hasOlder:
		charge(quotas.Older)
	}
	if standard, listed := d.limits.find(Name(quotas.Standard)); !hasOlder || listed && standard.Unknown == "" {
		charge(quotas.Standard)
	}
	if m.Market == Spot && d.limits.lists(Name(quotas.Spot)) && machineAPIChecksGPUs(gce.MachineType(m.InstanceType)) {
		d.uncounted(who, Name(quotas.Spot), "", ReasonNotChecked,
			"Google would use the standard quota, but Machine API fails spot machines while "+quotas.Spot+" is 0; ask for that quota, or use Cluster API")
	}
}

// machineAPIChecksGPUs says that Machine API's provider reads the GPU quota itself before it starts such a machine.
func machineAPIChecksGPUs(t gce.MachineType) bool {
	return slices.Contains([]string{"n1", "a2", "a3"}, t.Family()) && !strings.HasPrefix(string(t), "a3-ultra")
}

// grants says that a quota has taken over from the standard one. Until then, it is absent or 0.
func (l limitIndex) grants(name Name) bool {
	limit, listed := l.find(name)
	return listed && (limit.Max != 0 || limit.Unknown != "")
}

// mayHave is false only if the limits show that the account lacks a quota that only some have.
func (l limitIndex) mayHave(name Name) bool { return len(l) == 0 || l.lists(name) || l.lists("") }
