package quota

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
