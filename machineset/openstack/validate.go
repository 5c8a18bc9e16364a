package openstack

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"unicode/utf8"

	configv1 "github.com/openshift/api/config/v1"
	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/refusal"
	"github.com/poolwright/poolwright/servergroup"
)

const (
	minVolumeGiB   = 25
	maxTags        = refusal.MaxServerTags - 1 // the cluster's own is one
	maxTagLength   = 60
	maxMetadata    = 255
	maxAttachments = 100
)

var (
	anyUUID = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	uuidV4  = regexp.MustCompile(`^(?i)[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)
)

// validate holds the rules that do not concern the pairing of zones.
func (b *builder) validate() {
	b.validateCluster()
	if b.image.Name == "" && b.image.URL == "" {
		b.Errs.Required(check.Image, "name", "give the Glance image's name, or the URL that it was uploaded from")
	}
	if b.pool.InstanceType == "" {
		b.Errs.Required(b.Platform, "type", "name a flavor; OpenStack has no default")
	}
	b.CheckSize(b.size, false)
	if b.Windows() {
		b.Errs.Invalid(b.Path, "operatingSystem", b.Pool.OperatingSystem, "OpenShift has no Windows nodes on OpenStack; remove it")
	}
	b.validateRootVolume()
	b.validateOwnNetworks()
	b.validateAttachments()
	b.validateServerGroup()
	b.validateTags()
}

func (b *builder) validateRootVolume() {
	volume := b.pool.RootVolume
	if volume == nil {
		return
	}
	if size, cure := volume.SizeGiB, fmt.Sprintf("must be at least %d", minVolumeGiB); size < 1 {
		b.Errs.Invalid(b.Platform, "rootVolume.size", size, cure)
	} else if size < minVolumeGiB {
		b.Advise(field.Invalid(b.Platform.Child("rootVolume", "size"), size, cure))
	}
	if volume.AllowDefaults {
		return
	}
	if len(volume.Types) == 0 {
		b.Advise(field.Required(b.Platform.Child("rootVolume", "types"), "name a volume type, or set allowDefaults"))
	}
	if len(b.pool.Zones) > 0 && len(volume.Zones) == 0 {
		b.Advise(field.Required(b.Platform.Child("rootVolume", "zones"),
			"a pool with compute zones needs volume zones too: give one, or one per zone, or set allowDefaults"))
	}
}

// validateOwnNetworks refuses an item that names nothing, which Neutron would take to mean all that it has.
func (b *builder) validateOwnNetworks() {
	if b.pool.PrimarySubnet != "" && len(b.pool.Networks) == 0 {
		b.Errs.Forbidden(b.Platform, "primarySubnet", "is one of the pool's own networks' subnets; list those networks, or remove it")
	}
	if b.Errs.AtMost(b.Platform, "networks", len(b.pool.Networks), maxAttachments) {
		for i, network := range b.pool.Networks {
			if network.UUID == "" && network.Filter == (machinev1alpha1.Filter{}) && len(network.Subnets) == 0 {
				b.Errs.Required(b.Platform.Child("networks").Index(i), "", "give a uuid, a filter or subnets")
			}
		}
	}
	if b.Errs.AtMost(b.Platform, "securityGroups", len(b.pool.SecurityGroups), maxAttachments) {
		for i, group := range b.pool.SecurityGroups {
			if group == (machinev1alpha1.SecurityGroupParam{}) {
				b.Errs.Required(b.Platform.Child("securityGroups").Index(i), "", "give a uuid, a name or a filter")
			}
		}
	}
}

func (b *builder) validateCluster() {
	b.Errs.InfraID(b.cluster.InfraID)
	check.OneOf(&b.Errs, check.Cluster, "loadBalancerType", b.cluster.LoadBalancerType, configv1.LoadBalancerTypeOpenShiftManagedDefault, configv1.LoadBalancerTypeUserManaged)
	b.validateAddresses("apiVIPs", b.cluster.APIVIPs)
	b.validateAddresses("ingressVIPs", b.cluster.IngressVIPs)
	port := b.cluster.Port
	if port == nil {
		return
	}
	path := check.Cluster.Child("port")
	if len(b.cluster.Networks) > 0 {
		b.Errs.Forbidden(path, "", "set port or networks, not both")
	}
	if count := len(port.FixedIPs); count < 1 || count > 2 {
		b.Errs.Invalid(path, "fixedIPs", count, "give one subnet, or two for dual stack")
	} else if count == 2 && port.Network == (servergroup.Filter{}) {
		b.Errs.Required(path, "network", "with two subnets, give the ID of the network that they are on")
	}
	if port.Network.ID != "" {
		b.validatePortID(path.Child("network", "id"), port.Network.ID)
	}
	for i, address := range port.FixedIPs {
		subnet, path := address.Subnet, path.Child("fixedIPs").Index(i).Child("subnet")
		if subnet.ID != "" {
			b.validatePortID(path.Child("id"), subnet.ID)
		} else if subnet.Name == "" {
			b.Errs.Required(path, "", "give the subnet's id or name")
		}
	}
}

func (b *builder) validateAddresses(name string, addresses []string) {
	for i, address := range addresses {
		if _, err := netip.ParseAddr(address); err != nil {
			b.Errs.Invalid(check.Cluster.Child(name).Index(i), "", address, "must be an IP address")
		}
	}
}

func (b *builder) validatePortID(path *field.Path, id string) {
	if !uuidV4.MatchString(id) {
		b.Errs.Invalid(path, "", id, "must be a version 4 UUID; give a name under name instead")
	}
}

func (b *builder) validateIDs(name string, ids []string) bool {
	before := len(b.Errs)
	if !b.Errs.AtMost(b.Platform, name, len(ids), maxAttachments) {
		return false
	}
	for i, id := range ids {
		if !anyUUID.MatchString(id) {
			b.Errs.Invalid(b.Platform.Child(name).Index(i), "", id, "must be a UUID; package openstackclient finds the ID for a name")
		}
	}
	return len(b.Errs) == before
}

func (b *builder) validateAttachments() {
	b.validateIDs("additionalNetworkIDs", b.pool.AdditionalNetworkIDs) // a network given twice gets two ports
	if groups := b.pool.AdditionalSecurityGroupIDs; b.validateIDs("additionalSecurityGroupIDs", groups) {
		b.Errs.Distinct(b.Platform, "additionalSecurityGroupIDs", groups, maxAttachments)
		b.WarnOfRepeats(b.Platform.Child("additionalSecurityGroupIDs"), groups)
	}
	if !b.Errs.AtMost(b.Platform, "additionalPorts", len(b.pool.AdditionalPorts), maxAttachments) {
		return
	}
	for i, port := range b.pool.AdditionalPorts {
		if port.NetworkID == "" {
			b.Errs.Required(b.Platform.Child("additionalPorts").Index(i), "networkID", "give the ID of the port's network")
		}
	}
}

func (b *builder) validateServerGroup() {
	if own := b.pool.ServerGroup; own != nil {
		b.Errs = append(b.Errs, own.Validate(b.Platform.Child("serverGroup"))...)
		if own.Name == "" && b.pool.ServerGroupPolicy != "" {
			b.Warn(b.Platform.Child("serverGroupPolicy"), "has no effect unless the server group is known by name")
		}
	}
	if b.pool.ServerGroupPolicy != "" {
		b.Errs = append(b.Errs, b.pool.ServerGroupPolicy.Validate(b.Platform.Child("serverGroupPolicy"))...)
	}
	if most := b.pool.MaxServersPerHost; most < 0 || most > 0 && b.pool.ServerGroupPolicy != servergroup.AntiAffinity {
		b.Errs.Invalid(b.Platform, "maxServersPerHost", most, "must be above zero, and needs serverGroupPolicy anti-affinity")
	}
}

func (b *builder) validateTags() {
	b.Errs.Distinct(b.Platform, "tags", b.pool.Tags, maxTags)
	for i, tag := range b.pool.Tags {
		if !isUserTag(tag) {
			b.Errs.Invalid(b.Platform.Child("tags").Index(i), "", tag, fmt.Sprintf("must be at most %d characters, without / or a comma, and not start with %s=", maxTagLength, clusterIDKey))
		}
	}
	for _, key := range check.SortedKeys(b.pool.ServerMetadata) {
		value := b.pool.ServerMetadata[key]
		if key == "" || key == clusterIDKey || max(utf8.RuneCountInString(key), utf8.RuneCountInString(value)) > maxMetadata {
			b.Errs.Invalid(b.Platform.Child("serverMetadata").Key(key), "", value, fmt.Sprintf("needs a key other than %s, and at most %d characters in key and value", clusterIDKey, maxMetadata))
		}
	}
}

func isUserTag(tag string) bool {
	return utf8.RuneCountInString(tag) <= maxTagLength && !strings.ContainsAny(tag, "/,") && !strings.HasPrefix(tag, clusterTag(""))
}
