package quota

import (
	"cmp"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/jsonpath"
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

var openStackPlatform = platform{
	readProviderSpec: readOpenStackProviderSpec, readTemplate: readOpenStackTemplate, readFailureDomain: readOpenStackFailureDomain,
	chargeMachine: (*demand).openStackMachine, chargeCluster: (*demand).openStackCluster,
}

func readOpenStackProviderSpec(spec jsonpath.Node, m *MachineInfo) {
	ports := len(spec.Items("ports"))
	for _, network := range spec.Items("networks") {
		// Subnets share a port only if their network is named.
		if network.Text("uuid") == "" && len(network.Child("filter").Fields) == 0 {
			ports += max(len(network.Items("subnets")), 1)
		} else {
			ports++
		}
	}
	m.Ports, m.PublicIP, m.Disks = int32(max(ports, 1)), spec.Text("floatingIP") != "", openStackVolumes(spec)
	m.ServerGroupID, m.ServerGroupName = spec.Text("serverGroupID"), spec.Text("serverGroupName")
}

func readOpenStackTemplate(spec jsonpath.Node, m *MachineInfo) {
	m.InstanceType = cmp.Or(spec.Text("flavorID"), m.InstanceType) // the provider prefers the ID
	m.Ports, m.PublicIP, m.Disks = int32(max(len(spec.Items("ports")), 1)), spec.Has("floatingIPPoolRef"), openStackVolumes(spec)
	group := spec.Child("serverGroup")
	m.ServerGroupID, m.ServerGroupName = cmp.Or(group.Text("id"), spec.Text("serverGroupID")), group.Child("filter").Text("name")
}

// openStackVolumes serves both APIs. Of each pair of fields, Machine API's comes first.
func openStackVolumes(spec jsonpath.Node) []Disk {
	var disks []Disk
	if root := spec.Child("rootVolume"); root.Fields != nil {
		disks = append(disks, Disk{Type: cmp.Or(root.Text("volumeType"), root.Text("type")), SizeGiB: cmp.Or(root.Int("diskSize"), root.Int("sizeGiB"))})
	}
	for _, device := range spec.Items("additionalBlockDevices") {
		if storage := device.Child("storage"); storage.Text("type") != "Local" {
			disks = append(disks, Disk{Type: storage.Child("volume").Text("type"), SizeGiB: device.Int("sizeGiB")})
		}
	}
	return disks
}

func readOpenStackFailureDomain(domain jsonpath.Node, m *MachineInfo) {
	if len(m.Disks) > 0 {
		m.Disks[0].Type = cmp.Or(domain.Child("rootVolume").Text("volumeType"), m.Disks[0].Type)
	}
}

func (d *demand) openStackMachine(who batch, m MachineInfo) {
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
			d.charge(batch{m.Name, 1}, OpenStackServerGroups, "", 1)
		}
	}
}

func (d *demand) openStackCluster(machines []MachineInfo) {
	d.serverGroups(machines)
	who := batch{clusterName, 1}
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
