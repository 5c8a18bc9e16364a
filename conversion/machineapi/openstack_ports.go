package machineapi

import (
	"slices"
	"strings"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"
)

// openStackPorts keeps the order of the machine's interfaces: networks, then ports.
func (c *converter) openStackPorts(in *machinev1alpha1.OpenstackProviderSpec, path *field.Path) []capo.PortOpts {
	var ports []capo.PortOpts
	for i, network := range in.Networks {
		ports = append(ports, c.portsOfNetwork(network, path.Child("networks").Index(i))...)
	}
	for i, port := range in.Ports {
		ports = append(ports, c.openStackPort(port, path.Child("ports").Index(i)))
	}
	if len(ports) == 0 {
		c.lose(path.Child("networks"), "with no network or port, Cluster API attaches the cluster's network")
	}
	return ports
}

// portsOfNetwork gives one port if the entry names a network, and else one for each subnet.
func (c *converter) portsOfNetwork(network machinev1alpha1.NetworkParam, path *field.Path) []capo.PortOpts {
	shared := capo.PortOpts{Network: c.openStackNetwork(network, path), Tags: distinct[string](network.PortTags)}
	shared.VNICType = nilIfZero(network.VNICType)
	shared.Profile = c.bindingProfile(network.Profile, path.Child("profile"))
	shared.DisablePortSecurity = negated(network.PortSecurity)
	if !network.NoAllowedAddressPairs {
		shared.AllowedAddressPairs = c.virtualIPs()
	}

	var ports []capo.PortOpts
	if shared.Network != nil {
		ports = append(ports, shared)
	} else if len(network.Subnets) == 0 {
		c.note(path, "left out; it names no network and no subnet")
	}
	for i, subnet := range network.Subnets {
		at := path.Child("subnets").Index(i)
		reference := c.openStackSubnet(subnet, at)
		if reference == nil {
			c.lose(at, "names no subnet, and Cluster API takes no empty filter")
			continue
		}
		if shared.Network == nil {
			ports = append(ports, *shared.DeepCopy())
		}
		port := &ports[len(ports)-1]
		port.FixedIPs = append(port.FixedIPs, capo.FixedIP{Subnet: reference})
		port.Tags = distinct[string](slices.Concat(port.Tags, subnet.PortTags))
	}
	return ports
}

func (c *converter) openStackPort(in machinev1alpha1.PortOpts, path *field.Path) capo.PortOpts {
	port := capo.PortOpts{
		NameSuffix:  nilIfZero(in.NameSuffix),
		Description: nilIfZero(in.Description),
		Tags:        distinct[string](in.Tags),
		Trunk:       in.Trunk,
		ResolvedPortSpecFields: capo.ResolvedPortSpecFields{
			AdminStateUp:        in.AdminStateUp,
			MACAddress:          nilIfZero(in.MACAddress),
			VNICType:            nilIfZero(in.VNICType),
			Profile:             c.bindingProfile(in.Profile, path.Child("profile")),
			DisablePortSecurity: negated(in.PortSecurity),
		},
	}
	if in.NetworkID != "" {
		port.Network = &capo.NetworkParam{ID: c.uuid(in.NetworkID, path.Child("networkID"))}
	}
	for i, ip := range in.FixedIPs {
		fixed := capo.FixedIP{IPAddress: nilIfZero(ip.IPAddress)}
		if ip.SubnetID != "" {
			fixed.Subnet = &capo.SubnetParam{ID: c.uuid(ip.SubnetID, path.Child("fixedIPs").Index(i).Child("subnetID"))}
		}
		port.FixedIPs = append(port.FixedIPs, fixed)
	}
	if !isAttached(port) {
		c.lose(path.Child("networkID"), "with no network or subnet, Cluster API attaches the cluster's network")
	}
	for _, pair := range in.AllowedAddressPairs {
		port.AllowedAddressPairs = append(port.AllowedAddressPairs, capo.AddressPair{IPAddress: pair.IPAddress, MACAddress: nilIfZero(pair.MACAddress)})
	}
	// CAPO's webhook refuses security groups on a port without security.
	groups, unsecured := valueOf(in.SecurityGroups), valueOf(port.DisablePortSecurity)
	for i := 0; i < len(groups) && !unsecured; i++ {
		port.SecurityGroups = append(port.SecurityGroups, capo.SecurityGroupParam{ID: c.uuid(groups[i], path.Child("securityGroups").Index(i))})
	}
	c.noteIgnored(path, present{
		"tenantID": in.TenantID != "", "projectID": in.ProjectID != "", "hostID": in.DeprecatedHostID != "",
		"securityGroups": unsecured && len(groups) > 0,
	})
	return port
}

func isAttached(port capo.PortOpts) bool {
	return port.Network != nil || slices.ContainsFunc(port.FixedIPs, func(ip capo.FixedIP) bool { return ip.Subnet != nil })
}

func (c *converter) bindingProfile(profile map[string]string, path *field.Path) *capo.BindingProfile {
	var out capo.BindingProfile
	for key, value := range profile {
		switch {
		case key == profileCapabilities && strings.Contains(value, profileSwitchdev):
			out.OVSHWOffload = new(true)
		case key == profileTrusted && value == "true":
			out.TrustedVF = new(true)
		case key == profileTrusted && value == "false":
		default:
			c.lose(path.Key(key), `Cluster API's profile has only the capability switchdev, and trusted: "true"`)
		}
	}
	return nilIfZero(out)
}
