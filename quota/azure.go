package quota

import (
	"cmp"
	"fmt"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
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

// azureSpec serves both APIs. Of each pair of fields, Machine API's comes first.
type azureSpec struct {
	VMSize        string      `json:"vmSize"`
	SpotVMOptions *struct{}   `json:"spotVMOptions"`
	OSDisk        azureDisk   `json:"osDisk"`
	DataDisks     []azureDisk `json:"dataDisks"`

	Zone          string `json:"zone"`
	FailureDomain string `json:"failureDomain"`

	PublicIP         bool `json:"publicIP"`
	AllocatePublicIP bool `json:"allocatePublicIP"`
}

type azureDisk struct {
	DiskSizeGB  int64 `json:"diskSizeGB"`
	ManagedDisk struct {
		StorageAccountType string `json:"storageAccountType"`
	} `json:"managedDisk"`

	DiskSettings struct {
		EphemeralStorageLocation string `json:"ephemeralStorageLocation"`
	} `json:"diskSettings"`
	DiffDiskSettings struct {
		Option string `json:"option"`
	} `json:"diffDiskSettings"`
}

func (s azureSpec) info() MachineInfo {
	info := MachineInfo{
		Platform: configv1.AzurePlatformType, InstanceType: s.VMSize, Zone: cmp.Or(s.Zone, s.FailureDomain),
		Market: OnDemand, PublicIP: s.PublicIP || s.AllocatePublicIP,
	}
	if s.SpotVMOptions != nil {
		info.Market = Spot
	}
	for _, disk := range append([]azureDisk{s.OSDisk}, s.DataDisks...) {
		if cmp.Or(disk.DiskSettings.EphemeralStorageLocation, disk.DiffDiskSettings.Option) != "Local" {
			info.Disks = append(info.Disks, Disk{Type: disk.ManagedDisk.StorageAccountType, SizeGiB: disk.DiskSizeGB})
		}
	}
	return info
}

func (d *demand) azureMachine(who asker, m MachineInfo) {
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
			d.doubt(who, "", disk.Type, ReasonNotChecked, fmt.Sprintf("no quota is known for disk type %q; check its name", disk.Type))
			continue
		}
		if d.charge(who, quotas.count, "", 1); quotas.size != "" {
			d.chargeDiskSize(who, quotas.size, disk)
		}
	}
}

// azureCores books spot machines to one pool, and others to both the region and their family.
func (d *demand) azureCores(who asker, m MachineInfo) {
	size := d.instanceType(m.InstanceType)
	if m.Market == Spot {
		d.chargeSize(who, azureSpotCores, size.VCPUs, m.InstanceType)
		return
	}
	d.chargeSize(who, azureCores, size.VCPUs, m.InstanceType)
	if size.Family == "" {
		d.doubt(who, "", m.InstanceType, ReasonUnknownInstanceType, fmt.Sprintf("the family of size %q is not known; check its name, or add it to the instance types", m.InstanceType))
		return
	}
	d.chargeSize(who, Name(size.Family), size.VCPUs, m.InstanceType)
}
