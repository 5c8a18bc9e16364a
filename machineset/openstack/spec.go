package openstack

import (
	"cmp"
	"maps"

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
	credentials := b.Choose("cloudsSecret.name", "", b.cluster.CredentialsSecret, "openstack-cloud-credentials")
	spec := &providerSpec{
		TypeMeta:       metav1.TypeMeta{APIVersion: "machine.openshift.io/v1alpha1", Kind: providerspec.OpenStackKind},
		CloudName:      b.Choose("cloudName", "", b.cluster.CloudName, "openstack"),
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
	spec.Networks, spec.PrimarySubnet = b.firstNetworks()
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
	if b.cluster.ConfigDrive {
		b.FromFacts("configDrive")
	} else {
		b.Unstated("configDrive")
	}
	if b.cluster.Trunk {
		b.FromFacts("trunk")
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

// firstNetworks are those that come before the pool's additional ones.
func (b *builder) firstNetworks() (networks []machinev1alpha1.NetworkParam, primarySubnet string) {
	inFacts, primarySubnet := b.cluster.networks()
	if networks = placement.ChooseList(&b.Builder, "networks", b.pool.Networks, inFacts); len(networks) == 0 {
		b.UnstatedItems("networks", 1, len(b.pool.AdditionalNetworkIDs))
		tagged := machinev1alpha1.SubnetParam{Filter: machinev1alpha1.SubnetFilter{Tags: clusterTag(b.cluster.InfraID)}}
		networks = []machinev1alpha1.NetworkParam{{Subnets: []machinev1alpha1.SubnetParam{tagged}}}
	}
	if len(b.pool.Networks) == 0 {
		return networks, b.Choose("primarySubnet", "", primarySubnet, "")
	}
	if b.pool.PrimarySubnet == "" {
		b.Cleared("primarySubnet") // an earlier one would be on none of these networks
	}
	return networks, b.pool.PrimarySubnet
}

// networks is empty if the facts name none.
func (c Cluster) networks() (networks []machinev1alpha1.NetworkParam, primarySubnet string) {
	if c.Port == nil {
		return c.Networks, c.PrimarySubnet
	}
	network := machinev1alpha1.NetworkParam{Filter: machinev1alpha1.Filter{ID: c.Port.Network.ID, Name: c.Port.Network.Name}}
	for _, address := range c.Port.FixedIPs {
		network.Subnets = append(network.Subnets, machinev1alpha1.SubnetParam{Filter: machinev1alpha1.SubnetFilter{ID: address.Subnet.ID, Name: address.Subnet.Name}})
	}
	return []machinev1alpha1.NetworkParam{network}, cmp.Or(c.PrimarySubnet, c.Port.FixedIPs[0].Subnet.ID)
}

func (b *builder) securityGroups() []machinev1alpha1.SecurityGroupParam {
	groups := placement.ChooseList(&b.Builder, "securityGroups", b.pool.SecurityGroups, b.resources.SecurityGroups)
	if len(groups) == 0 {
		b.UnstatedItems("securityGroups", 1, len(b.pool.AdditionalSecurityGroupIDs))
		groups = []machinev1alpha1.SecurityGroupParam{{Name: b.cluster.InfraID + "-" + b.Kind()}}
	}
	for _, id := range b.pool.AdditionalSecurityGroupIDs {
		groups = append(groups, machinev1alpha1.SecurityGroupParam{UUID: id})
	}
	return groups
}
