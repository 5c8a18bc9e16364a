package quota

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

const (
	azureCores     Name = "cores"
	azureSpotCores Name = "lowPriorityCores"
	azureVMs       Name = "virtualMachines"
	azurePublicIPs Name = "PublicIPAddresses"

	azureDefaultDiskType = "Premium_LRS"
)

// azureDiskQuotas is keyed by the storage account type in lower case.
var azureDiskQuotas = map[string]struct{ count, size Name }{
	"standard_lrs":    {count: "StandardDiskCount"},
	"standardssd_lrs": {count: "StandardSSDDiskCount"},
	"standardssd_zrs": {count: "StandardSSDZRSDiskCount"},
	"premium_lrs":     {count: "PremiumDiskCount"},
	"premium_zrs":     {count: "PremiumZRSDiskCount"},
	"premiumv2_lrs":   {count: "PremiumV2DiskCount", size: "PremiumV2DiskSizeInGB"},
	"ultrassd_lrs":    {count: "UltraSSDDiskCount", size: "UltraSSDDiskSizeInGB"},
}

var azurePlatform = platform{readProviderSpec: readAzureSpec, readTemplate: readAzureSpec, chargeMachine: (*demand).azureMachine}

// readAzureSpec serves both APIs. Of each pair of fields, Machine API's comes first.
func readAzureSpec(spec jsonpath.Node, m *MachineInfo) {
	m.PublicIP = spec.Flag("publicIP") || spec.Flag("allocatePublicIP")
	if spec.Child("spotVMOptions").Fields != nil {
		m.Market = Spot
	}
	for _, disk := range append([]jsonpath.Node{spec.Child("osDisk")}, spec.Items("dataDisks")...) {
		if cmp.Or(disk.Child("diskSettings").Text("ephemeralStorageLocation"), disk.Child("diffDiskSettings").Text("option")) != "Local" {
			m.Disks = append(m.Disks, Disk{Type: disk.Child("managedDisk").Text("storageAccountType"), SizeGiB: disk.Int("diskSizeGB")})
		}
	}
}

func (d *demand) azureMachine(who batch, m MachineInfo) {
	if !d.refuseMarket(who, m) {
		d.azureCores(who, m)
	}
	d.charge(who, azureVMs, "", 1)
	if m.PublicIP {
		d.charge(who, azurePublicIPs, "", 1)
	}
	for _, disk := range m.Disks {
		quotas, known := azureDiskQuotas[strings.ToLower(cmp.Or(disk.Type, azureDefaultDiskType))]
		if !known {
			d.uncounted(who, "", disk.Type, ReasonNotChecked, fmt.Sprintf("no quota is known for disk type %q; check its name", disk.Type))
			continue
		}
		if d.charge(who, quotas.count, "", 1); quotas.size != "" {
			d.chargeDiskSize(who, quotas.size, disk)
		}
	}
}

// azureCores books spot machines to one pool, and others to both the region and their family.
func (d *demand) azureCores(who batch, m MachineInfo) {
	size := d.instanceType(m.InstanceType)
	if m.Market == Spot {
		d.chargeSize(who, azureSpotCores, size.VCPUs, m.InstanceType)
		return
	}
	d.chargeSize(who, azureCores, size.VCPUs, m.InstanceType)
	if size.Family == "" {
		d.uncounted(who, "", m.InstanceType, ReasonUnknownInstanceType, fmt.Sprintf("the family of size %q is not known; check its name, or add it to the instance types", m.InstanceType))
		return
	}
	d.chargeSize(who, Name(size.Family), size.VCPUs, m.InstanceType)
}
