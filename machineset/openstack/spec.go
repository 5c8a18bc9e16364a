package openstack

import (
	"cmp"
	"maps"
	"slices"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/servergroup"
)

type providerSpec = machinev1alpha1.OpenstackProviderSpec

// The server metadata that the installer sets. It finds what to destroy by the second.
const (
	nameKey      = "Name"
	clusterIDKey = "openshiftClusterID"
)

func clusterTag(infraID string) string { return clusterIDKey + "=" + infraID }

// sharedSpec is the provider spec before it is moved to a site. It shares memory
// with the inputs, and leaves the package only as JSON.
func (b *builder) sharedSpec() *providerSpec {
	infraID := b.cluster.InfraID
	credentials := placement.Or(&b.Builder, "cloudsSecret.name", b.cluster.CredentialsSecret, "openstack-cloud-credentials")
	spec := &providerSpec{
		TypeMeta:       metav1.TypeMeta{APIVersion: "machine.openshift.io/v1alpha1", Kind: providerspec.OpenStackKind},
		CloudName:      placement.Or(&b.Builder, "cloudName", b.cluster.CloudName, "openstack"),
		CloudsSecret:   &corev1.SecretReference{Name: credentials, Namespace: names.MachineAPINamespace},
		UserDataSecret: &corev1.SecretReference{Name: b.UserDataSecret(b.resources.UserDataSecret)},
		Flavor:         b.pool.InstanceType,
		ConfigDrive:    new(b.cluster.ConfigDrive),
		Trunk:          b.cluster.Trunk,
		Ports:          b.pool.AdditionalPorts,
		SecurityGroups: b.securityGroups(),
		Tags:           append([]string{clusterTag(infraID)}, b.pool.Tags...),
		ServerMetadata: map[string]string{nameKey: infraID + "-" + b.Kind(), clusterIDKey: infraID},
	}
	maps.Copy(spec.ServerMetadata, b.pool.ServerMetadata)
	spec.Networks, spec.PrimarySubnet = b.clusterNetworks()
	for _, id := range b.pool.AdditionalNetworkIDs {
		spec.Networks = append(spec.Networks, machinev1alpha1.NetworkParam{UUID: id, NoAllowedAddressPairs: true})
	}
	image := names.GlanceImage(infraID)
	if volume := b.pool.RootVolume; volume != nil {
		spec.RootVolume = &machinev1alpha1.RootVolume{SourceUUID: placement.Or(&b.Builder, "rootVolume.sourceUUID", b.image.Name, image), Size: int(volume.SizeGiB)}
	} else {
		spec.Image = placement.Or(&b.Builder, "image", b.image.Name, image)
	}
	b.noteDefaults()
	return spec
}

func (b *builder) noteDefaults() {
	b.Unstated("cloudsSecret.namespace", "serverMetadata."+clusterIDKey)
	b.UnstatedItems("tags", 1, len(b.pool.Tags))
	if _, stated := b.pool.ServerMetadata[nameKey]; !stated {
		b.Unstated("serverMetadata." + nameKey)
	}
	if !b.cluster.ConfigDrive {
		b.Unstated("configDrive")
	}
	switch group := b.pool.ServerGroup; {
	case group == nil && b.pool.ServerGroupPolicy == "":
		b.Unstated("serverGroupName")
	case group != nil && *group == servergroup.Filter{}:
		b.Cleared("serverGroupName", "serverGroupID")
	}
}

func moveTo(spec *providerSpec, site site, group *machineset.ServerGroup) {
	spec.AvailabilityZone = site.zone
	if spec.RootVolume != nil {
		spec.RootVolume.Zone, spec.RootVolume.VolumeType = site.volumeZone, site.volumeType
	}
	if group != nil {
		spec.ServerGroupID, spec.ServerGroupName = group.ID, group.Name
	}
}

func (b *builder) clusterNetworks() (networks []machinev1alpha1.NetworkParam, primarySubnet string) {
	if len(b.pool.Networks) > 0 {
		return slices.Clip(b.pool.Networks), b.pool.PrimarySubnet
	}
	if len(b.cluster.Networks) > 0 {
		return slices.Clip(b.cluster.Networks), b.cluster.PrimarySubnet
	}
	port := b.cluster.Port
	if port == nil {
		b.UnstatedItems("networks", 1, len(b.pool.AdditionalNetworkIDs))
		tagged := machinev1alpha1.SubnetParam{Filter: machinev1alpha1.SubnetFilter{Tags: clusterTag(b.cluster.InfraID)}}
		return []machinev1alpha1.NetworkParam{{Subnets: []machinev1alpha1.SubnetParam{tagged}}}, b.cluster.PrimarySubnet
	}
	network := machinev1alpha1.NetworkParam{Filter: machinev1alpha1.Filter{ID: port.Network.ID, Name: port.Network.Name}}
	for _, address := range port.FixedIPs {
		network.Subnets = append(network.Subnets, machinev1alpha1.SubnetParam{Filter: machinev1alpha1.SubnetFilter{ID: address.Subnet.ID, Name: address.Subnet.Name}})
	}
	return []machinev1alpha1.NetworkParam{network}, cmp.Or(b.cluster.PrimarySubnet, port.FixedIPs[0].Subnet.ID)
}

func (b *builder) securityGroups() []machinev1alpha1.SecurityGroupParam {
	groups := slices.Clip(b.pool.SecurityGroups)
	if len(groups) == 0 {
		groups = slices.Clip(b.resources.SecurityGroups)
	}
	if len(groups) == 0 {
		b.UnstatedItems("securityGroups", 1, len(b.pool.AdditionalSecurityGroupIDs))
		groups = []machinev1alpha1.SecurityGroupParam{{Name: b.cluster.InfraID + "-" + b.Kind()}}
	}
	for _, id := range b.pool.AdditionalSecurityGroupIDs {
		groups = append(groups, machinev1alpha1.SecurityGroupParam{UUID: id})
	}
	return groups
}
