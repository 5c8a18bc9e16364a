package machineapi

import (
	"slices"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/providerspec"
)

func (c *converter) openStackProviderSpec(spec MachineSpec, path *field.Path) any {
	in := spec.OpenStack
	if in.IdentityRef == nil {
		// No identity means the cluster's, which Machine API must be told.
		in.IdentityRef = &capo.OpenStackIdentityReference{Name: "openstack-cloud-credentials", CloudName: "openstack"}
	}
	eachVolume(in, path, func(volume *capo.BlockDeviceVolume, _ *field.Path) {
		if valueOf(volume.AvailabilityZone).From == capo.VolumeAZFromMachine {
			volume.AvailabilityZone = nil // That is what no zone means to Machine API.
		}
	})
	group := valueOf(in.ServerGroup)
	out := &machinev1alpha1.OpenstackProviderSpec{
		TypeMeta:               metav1.TypeMeta{APIVersion: machinev1alpha1.GroupVersion.String(), Kind: providerspec.OpenStackKind},
		CloudsSecret:           &corev1.SecretReference{Name: in.IdentityRef.Name, Namespace: names.MachineAPINamespace},
		CloudName:              in.IdentityRef.CloudName,
		UserDataSecret:         nilIfZero(corev1.SecretReference{Name: spec.UserDataSecret}),
		AvailabilityZone:       spec.FailureDomain,
		Flavor:                 valueOf(in.Flavor),
		Image:                  valueOf(valueOf(in.Image.Filter).Name),
		KeyName:                in.SSHKeyName,
		Trunk:                  in.Trunk,
		Tags:                   in.Tags,
		ConfigDrive:            in.ConfigDrive,
		AdditionalBlockDevices: providerBlockDevices(in.AdditionalBlockDevices),
		ServerGroupID:          valueOf(group.ID),
		ServerGroupName:        valueOf(valueOf(group.Filter).Name),
	}
	if root := in.RootVolume; root != nil {
		out.RootVolume = &machinev1alpha1.RootVolume{SourceUUID: out.Image, Size: root.SizeGiB, VolumeType: root.Type, Zone: volumeZone(root.BlockDeviceVolume)}
		out.Image = ""
	}
	for _, entry := range in.ServerMetadata {
		out.ServerMetadata = with(out.ServerMetadata, entry.Key, entry.Value)
	}
	for _, group := range in.SecurityGroups {
		out.SecurityGroups = append(out.SecurityGroups, providerSecurityGroup(group))
	}
	c.setProviderInterfaces(out, in.Ports, path.Child("ports"))
	return out
}

func (c *converter) noteOpenStackDifferences(spec MachineSpec, path *field.Path) {
	eachVolume(spec.OpenStack, path, func(volume *capo.BlockDeviceVolume, at *field.Path) {
		if volume.AvailabilityZone == nil && spec.FailureDomain != "" {
			c.note(at.Child("availabilityZone"), "not set: Cluster API lets Cinder choose, and Machine API puts the volume in its machine's zone")
		}
	})
}

func volumeZone(volume capo.BlockDeviceVolume) string {
	return string(valueOf(valueOf(volume.AvailabilityZone).Name))
}

func providerBlockDevices(devices []capo.AdditionalBlockDevice) []machinev1alpha1.AdditionalBlockDevice {
	var converted []machinev1alpha1.AdditionalBlockDevice
	for _, device := range devices {
		storage := machinev1alpha1.BlockDeviceStorage{Type: machinev1alpha1.BlockDeviceType(device.Storage.Type)}
		if volume := device.Storage.Volume; volume != nil {
			storage.Volume = &machinev1alpha1.BlockDeviceVolume{Type: volume.Type, AvailabilityZone: volumeZone(*volume)}
		}
		converted = append(converted, machinev1alpha1.AdditionalBlockDevice{Name: device.Name, SizeGiB: device.SizeGiB, Storage: storage})
	}
	return converted
}

// setProviderInterfaces writes the leading ports as networks, which alone take
// filters, and the rest as ports. Machine API attaches them in that order.
func (c *converter) setProviderInterfaces(out *machinev1alpha1.OpenstackProviderSpec, ports []capo.PortOpts, path *field.Path) {
	const unattached = "Machine API does not fall back on the cluster's network; name a network or a subnet"
	if len(ports) == 0 {
		c.lose(path, unattached)
	}
	virtualIPs := c.virtualIPs()
	for i, port := range ports {
		if !isAttached(port) {
			c.lose(path.Index(i).Child("network"), unattached)
		}
		if len(out.Ports) == 0 && fitsNetwork(port, virtualIPs) {
			out.Networks = append(out.Networks, networkOfPort(port, virtualIPs))
		} else {
			out.Ports = append(out.Ports, providerPort(port))
		}
	}
}

// fitsNetwork reports whether an entry of networks says all that a Machine API
// port could, or names a network or subnet that a port could not.
func fitsNetwork(port capo.PortOpts, virtualIPs []capo.AddressPair) bool {
	if !isAttached(port) || port.Network == nil && len(port.FixedIPs) > 1 {
		return false
	}
	if valueOf(port.Network).Filter != nil || slices.ContainsFunc(port.FixedIPs, func(ip capo.FixedIP) bool { return valueOf(ip.Subnet).Filter != nil }) {
		return true
	}
	return valueOf(port.NameSuffix) == "" && valueOf(port.Description) == "" && valueOf(port.MACAddress) == "" &&
		port.Trunk == nil && port.AdminStateUp == nil && len(port.SecurityGroups) == 0 &&
		!slices.ContainsFunc(port.FixedIPs, func(ip capo.FixedIP) bool { return ip.Subnet == nil || valueOf(ip.IPAddress) != "" }) &&
		(len(port.AllowedAddressPairs) == 0 || len(port.AllowedAddressPairs) == len(virtualIPs) && allowsAll(port, virtualIPs))
}

func allowsAll(port capo.PortOpts, pairs []capo.AddressPair) bool {
	return !slices.ContainsFunc(pairs, func(pair capo.AddressPair) bool { return !slices.Contains(port.AllowedAddressPairs, pair) })
}

func networkOfPort(port capo.PortOpts, virtualIPs []capo.AddressPair) machinev1alpha1.NetworkParam {
	network := providerNetwork(valueOf(port.Network))
	network.NoAllowedAddressPairs = !allowsAll(port, virtualIPs)
	network.PortTags = port.Tags
	network.VNICType = valueOf(port.VNICType)
	network.Profile = providerProfile(valueOf(port.Profile))
	network.PortSecurity = negated(port.DisablePortSecurity)
	for _, ip := range port.FixedIPs {
		if ip.Subnet != nil {
			network.Subnets = append(network.Subnets, providerSubnet(*ip.Subnet))
		}
	}
	return network
}

func providerPort(port capo.PortOpts) machinev1alpha1.PortOpts {
	out := machinev1alpha1.PortOpts{
		NetworkID:    valueOf(valueOf(port.Network).ID),
		NameSuffix:   valueOf(port.NameSuffix),
		Description:  valueOf(port.Description),
		AdminStateUp: port.AdminStateUp,
		MACAddress:   valueOf(port.MACAddress),
		Tags:         port.Tags,
		Trunk:        port.Trunk,
		VNICType:     valueOf(port.VNICType),
		Profile:      providerProfile(valueOf(port.Profile)),
		PortSecurity: negated(port.DisablePortSecurity),
	}
	for _, ip := range port.FixedIPs {
		out.FixedIPs = append(out.FixedIPs, machinev1alpha1.FixedIPs{SubnetID: valueOf(valueOf(ip.Subnet).ID), IPAddress: valueOf(ip.IPAddress)})
	}
	for _, pair := range port.AllowedAddressPairs {
		out.AllowedAddressPairs = append(out.AllowedAddressPairs, machinev1alpha1.AddressPair{IPAddress: pair.IPAddress, MACAddress: valueOf(pair.MACAddress)})
	}
	for _, group := range port.SecurityGroups {
		if group.ID != nil {
			out.SecurityGroups = new(append(valueOf(out.SecurityGroups), *group.ID))
		}
	}
	return out
}

func providerProfile(profile capo.BindingProfile) map[string]string {
	var out map[string]string
	if valueOf(profile.OVSHWOffload) {
		out = with(out, profileCapabilities, profileSwitchdev)
	}
	if valueOf(profile.TrustedVF) {
		out = with(out, profileTrusted, "true")
	}
	return out
}
