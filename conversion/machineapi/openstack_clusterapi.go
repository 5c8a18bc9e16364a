package machineapi

import (
	"strings"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"

	"github.com/poolwright/poolwright/internal/providerspec"
)

func (c *converter) openStackMachineSpec(raw []byte, path *field.Path) MachineSpec {
	var in machinev1alpha1.OpenstackProviderSpec
	if !c.decodeProviderSpec(raw, providerspec.OpenStackKind, &in, path) {
		return MachineSpec{}
	}
	out := &capo.OpenStackMachineSpec{
		Flavor:                 nilIfZero(in.Flavor),
		Image:                  capo.ImageParam{Filter: &capo.ImageFilter{Name: new(c.openStackImage(&in, path))}},
		SSHKeyName:             in.KeyName,
		Ports:                  c.openStackPorts(&in, path),
		SecurityGroups:         c.openStackSecurityGroups(in.SecurityGroups, path.Child("securityGroups")),
		Trunk:                  in.Trunk,
		Tags:                   distinct[string](in.Tags),
		ConfigDrive:            in.ConfigDrive,
		RootVolume:             c.openStackRootVolume(in.RootVolume, path.Child("rootVolume")),
		AdditionalBlockDevices: c.openStackBlockDevices(in.AdditionalBlockDevices, path.Child("additionalBlockDevices")),
		ServerGroup:            c.openStackServerGroup(&in, path),
		IdentityRef:            c.openStackIdentity(&in, path),
	}
	for _, key := range sortedKeys(in.ServerMetadata) {
		out.ServerMetadata = append(out.ServerMetadata, capo.ServerMetadata{Key: key, Value: in.ServerMetadata[key]})
	}
	if in.AvailabilityZone != "" {
		eachVolume(out, path, func(volume *capo.BlockDeviceVolume, at *field.Path) {
			if volume.AvailabilityZone == nil && !c.hasLossUnder(at) {
				c.note(at.Child("availabilityZone"), "not set: Machine API puts the volume in its machine's zone, and Cluster API lets Cinder choose; name the zone if it matters")
			}
		})
	}
	c.loseIfUnset(path.Child("flavor"), in.Flavor)
	c.loseFields(path, present{"floatingIP": in.FloatingIP != ""}) //nolint:staticcheck // Deprecated, but honored.
	c.noteIgnored(path, present{"primarySubnet": in.PrimarySubnet != "", "sshUserName": in.SshUserName != ""})
	userData := c.userDataSecret(c.localSecret(in.UserDataSecret, path.Child("userDataSecret")), path)
	return MachineSpec{OpenStack: out, FailureDomain: in.AvailabilityZone, UserDataSecret: userData}
}

// openStackImage returns the image's name, which sourceUUID holds in spite of its own.
func (c *converter) openStackImage(in *machinev1alpha1.OpenstackProviderSpec, path *field.Path) string {
	if source := valueOf(in.RootVolume).SourceUUID; source != "" {
		c.noteIgnored(path, present{"image": in.Image != "" && in.Image != source})
		return source
	}
	c.loseIfUnset(path.Child("image"), in.Image)
	return in.Image
}

func (c *converter) openStackIdentity(in *machinev1alpha1.OpenstackProviderSpec, path *field.Path) *capo.OpenStackIdentityReference {
	secret := c.localSecret(in.CloudsSecret, path.Child("cloudsSecret"))
	if secret == "" || in.CloudName == "" {
		c.note(path.Child("cloudsSecret"), "without both a Secret and cloudName, Cluster API uses the cluster's credentials")
		return nil
	}
	return &capo.OpenStackIdentityReference{Type: "Secret", Name: secret, CloudName: in.CloudName}
}

func (c *converter) openStackServerGroup(in *machinev1alpha1.OpenstackProviderSpec, path *field.Path) *capo.ServerGroupParam {
	switch {
	case in.ServerGroupID != "":
		c.noteIgnored(path, present{"serverGroupName": in.ServerGroupName != ""})
		return &capo.ServerGroupParam{ID: c.uuid(in.ServerGroupID, path.Child("serverGroupID"))}
	case in.ServerGroupName != "":
		c.note(path.Child("serverGroupName"), "the group must exist: Machine API creates a missing one, and Cluster API does not")
		return &capo.ServerGroupParam{Filter: &capo.ServerGroupFilter{Name: &in.ServerGroupName}}
	}
	return nil
}

func (c *converter) openStackRootVolume(volume *machinev1alpha1.RootVolume, path *field.Path) *capo.RootVolume {
	if volume == nil {
		return nil
	}
	//nolint:staticcheck // Old manifests have them.
	c.noteIgnored(path, present{"sourceType": volume.DeprecatedSourceType != "", "deviceType": volume.DeprecatedDeviceType != ""})
	if volume.Size <= 0 {
		c.lose(path.Child("diskSize"), "Cluster API needs a size, so the machine boots from its flavor's disk")
		return nil
	}
	return &capo.RootVolume{SizeGiB: volume.Size, BlockDeviceVolume: c.openStackVolume(volume.VolumeType, volume.Zone, path)}
}

func (c *converter) openStackBlockDevices(devices []machinev1alpha1.AdditionalBlockDevice, path *field.Path) []capo.AdditionalBlockDevice {
	var converted []capo.AdditionalBlockDevice
	for i, device := range devices {
		at := path.Index(i)
		if device.SizeGiB <= 0 {
			c.fail(field.Invalid(at.Child("sizeGiB"), device.SizeGiB, "must be at least 1"))
		}
		storage := capo.BlockDeviceStorage{Type: capo.BlockDeviceType(oneOf(c, at.Child("storage", "type"), device.Storage.Type,
			machinev1alpha1.LocalBlockDevice, machinev1alpha1.VolumeBlockDevice))}
		if volume := device.Storage.Volume; volume != nil {
			storage.Volume = new(c.openStackVolume(volume.Type, volume.AvailabilityZone, at.Child("storage", "volume")))
		}
		converted = append(converted, capo.AdditionalBlockDevice{Name: device.Name, SizeGiB: device.SizeGiB, Storage: storage})
	}
	return converted
}

func (c *converter) openStackVolume(volumeType, zone string, path *field.Path) capo.BlockDeviceVolume {
	volume := capo.BlockDeviceVolume{Type: volumeType}
	if strings.Contains(zone, " ") {
		c.lose(path.Child("availabilityZone"), "Cluster API takes no volume zone with a space in its name")
	} else if zone != "" {
		volume.AvailabilityZone = &capo.VolumeAvailabilityZone{From: capo.VolumeAZFromName, Name: new(capo.VolumeAZName(zone))}
	}
	return volume
}
