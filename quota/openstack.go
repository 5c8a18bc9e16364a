package quota

import (
	"cmp"

	configv1 "github.com/openshift/api/config/v1"
)

// The quotas of Nova. RAM is in MiB, and members are limited for each group separately.
const (
	OpenStackInstances          Name = "instances"
	OpenStackCores              Name = "cores"
	OpenStackRAM                Name = "ram"
	OpenStackServerGroups       Name = "server_groups"
	OpenStackServerGroupMembers Name = "server_group_members"
)

// The quotas of Cinder. A volume type has its own pair too, named volumes_TYPE and gigabytes_TYPE.
const (
	OpenStackVolumes   Name = "volumes"
	OpenStackGigabytes Name = "gigabytes"
)

// The quotas of Neutron.
const (
	OpenStackPorts              Name = "port"
	OpenStackNetworks           Name = "network"
	OpenStackSubnets            Name = "subnet"
	OpenStackRouters            Name = "router"
	OpenStackFloatingIPs        Name = "floatingip"
	OpenStackSecurityGroups     Name = "security_group"
	OpenStackSecurityGroupRules Name = "security_group_rule"
)

// What an installation makes besides machines.
const (
	openStackClusterPorts   = 4
	openStackSecurityGroups = 2
	openStackRules          = 56
)

type openStackProviderSpec struct {
	Flavor           string `json:"flavor"`
	AvailabilityZone string `json:"availabilityZone"`
	FloatingIP       string `json:"floatingIP"`
	ServerGroupID    string `json:"serverGroupID"`
	ServerGroupName  string `json:"serverGroupName"`
	Networks         []struct {
		UUID    string         `json:"uuid"`
		Filter  map[string]any `json:"filter"`
		Subnets []struct{}     `json:"subnets"`
	} `json:"networks"`
	Ports      []struct{} `json:"ports"`
	RootVolume *struct {
		VolumeType string `json:"volumeType"`
		DiskSize   int64  `json:"diskSize"`
	} `json:"rootVolume"`
	AdditionalBlockDevices openStackDevices `json:"additionalBlockDevices"`
}

func (s openStackProviderSpec) info() MachineInfo {
	ports := len(s.Ports)
	for _, network := range s.Networks {
		// Subnets share a port only if their network is named.
		if network.UUID == "" && len(network.Filter) == 0 {
			ports += max(len(network.Subnets), 1)
		} else {
			ports++
		}
	}
	var root []Disk
	if s.RootVolume != nil {
		root = []Disk{{Type: s.RootVolume.VolumeType, SizeGiB: s.RootVolume.DiskSize}}
	}
	return MachineInfo{
		Platform: configv1.OpenStackPlatformType, InstanceType: s.Flavor, Zone: s.AvailabilityZone, Market: OnDemand,
		Disks: s.AdditionalBlockDevices.after(root), PublicIP: s.FloatingIP != "", Ports: int32(max(ports, 1)),
		ServerGroupID: s.ServerGroupID, ServerGroupName: s.ServerGroupName,
	}
}

type openStackTemplate struct {
	Flavor            string     `json:"flavor"`
	FlavorID          string     `json:"flavorID"`
	FloatingIPPoolRef *struct{}  `json:"floatingIPPoolRef"`
	Ports             []struct{} `json:"ports"`
	ServerGroup       struct {
		ID     string `json:"id"`
		Filter struct {
			Name string `json:"name"`
		} `json:"filter"`
	} `json:"serverGroup"`
	RootVolume             *Disk            `json:"rootVolume"`
	AdditionalBlockDevices openStackDevices `json:"additionalBlockDevices"`
}

func (s openStackTemplate) info() MachineInfo {
	var root []Disk
	if s.RootVolume != nil {
		root = []Disk{*s.RootVolume}
	}
	return MachineInfo{
		Platform: configv1.OpenStackPlatformType, InstanceType: cmp.Or(s.FlavorID, s.Flavor), Market: OnDemand,
		Disks: s.AdditionalBlockDevices.after(root), PublicIP: s.FloatingIPPoolRef != nil, Ports: int32(max(len(s.Ports), 1)),
		ServerGroupID: s.ServerGroup.ID, ServerGroupName: s.ServerGroup.Filter.Name,
	}
}

type openStackDevices []struct {
	SizeGiB int64 `json:"sizeGiB"`
	Storage struct {
		Type   string `json:"type"`
		Volume struct {
			Type string `json:"type"`
		} `json:"volume"`
	} `json:"storage"`
}

func (devices openStackDevices) after(disks []Disk) []Disk {
	for _, device := range devices {
		if device.Storage.Type != "Local" {
			disks = append(disks, Disk{Type: device.Storage.Volume.Type, SizeGiB: device.SizeGiB})
		}
	}
	return disks
}

func (d *demand) openStackMachine(who asker, m MachineInfo) {
	size := d.instanceType(m.InstanceType)
	d.charge(who, OpenStackInstances, "", 1)
	d.chargeSize(who, OpenStackCores, size.VCPUs, m.InstanceType)
	d.chargeSize(who, OpenStackRAM, size.MemoryMiB, m.InstanceType)
	d.charge(who, OpenStackPorts, "", int64(max(m.Ports, 1)))
	if m.PublicIP {
		d.charge(who, OpenStackFloatingIPs, "", 1)
	}
	if group := cmp.Or(m.ServerGroupID, m.ServerGroupName); group != "" {
		d.charge(who, OpenStackServerGroupMembers, group, 1)
	}
	for _, disk := range m.Disks {
		d.charge(who, OpenStackVolumes, "", 1)
		d.chargeDiskSize(who, OpenStackGigabytes, disk)
		// A type has no limits of its own unless Cinder lists them.
		if ofType := OpenStackVolumes + "_" + Name(disk.Type); d.limits.lists(ofType) {
			d.charge(who, ofType, "", 1)
		}
		if ofType := OpenStackGigabytes + "_" + Name(disk.Type); d.limits.lists(ofType) {
			d.chargeDiskSize(who, ofType, disk)
		}
	}
}

// serverGroups books each group that machines will join and that does not exist yet.
func (d *demand) serverGroups(machines []MachineInfo) {
	members, _ := d.limits.find(OpenStackServerGroupMembers)
	exists := map[string]bool{"": true}
	for name := range members.InUseBy {
		exists[name] = true
	}
	for _, m := range d.Running {
		exists[m.ServerGroupName] = exists[m.ServerGroupName] || m.Replicas > 0
	}
	for _, m := range machines {
		if m.Platform == configv1.OpenStackPlatformType && m.ServerGroupID == "" && !exists[m.ServerGroupName] && d.count(m) > 0 {
			exists[m.ServerGroupName] = true
			d.charge(asker{m.Name, 1}, OpenStackServerGroups, "", 1)
		}
	}
}

func (d *demand) openStackCluster(machines []MachineInfo) {
	if !hasPlatform(machines, configv1.OpenStackPlatformType) {
		return
	}
	who := asker{clusterName, 1}
	if d.NewCluster {
		d.charge(who, OpenStackPorts, "", openStackClusterPorts)
		d.charge(who, OpenStackSecurityGroups, "", openStackSecurityGroups)
		d.charge(who, OpenStackSecurityGroupRules, "", openStackRules)
	}
	if d.NewNetwork {
		for _, quota := range []Name{OpenStackNetworks, OpenStackSubnets, OpenStackRouters} {
			d.charge(who, quota, "", 1)
		}
	}
}
