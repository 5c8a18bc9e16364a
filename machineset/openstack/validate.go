package openstack

import (
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"unicode/utf8"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/servergroup"
)

const (
	minVolumeGiB = 25
	// Nova allows 50 tags, and the cluster's own is one.
	maxTags        = 49
	maxTagLength   = 60
	maxMetadata    = 255
	maxAttachments = 100
)

var (
	anyUUID = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	uuidV4  = regexp.MustCompile(`^(?i)[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$`)
)

// validate holds the rules that do not concern the pairing of zones.
func (j *job) validate() {
	j.validateCluster()
	if j.image.Name == "" && j.image.URL == "" {
		j.Errs.Required(check.Image, "name", "give the Glance image's name, or the URL that it was uploaded from")
	}
	if j.pool.InstanceType == "" {
		j.Errs.Required(j.Platform, "type", "name a flavor; OpenStack has no default")
	}
	j.CheckSize(j.size, false)
	if volume := j.pool.RootVolume; volume != nil {
		if volume.SizeGiB < minVolumeGiB {
			j.Errs.Invalid(j.Platform, "rootVolume.size", volume.SizeGiB, fmt.Sprintf("must be at least %d", minVolumeGiB))
		}
		if len(volume.Types) == 0 {
			j.Errs.Required(j.Platform, "rootVolume.types", "name a volume type")
		}
		if len(j.pool.Zones) > 0 && len(volume.Zones) == 0 {
			j.Errs.Required(j.Platform, "rootVolume.zones", "a pool with compute zones needs volume zones too: one, or one per zone")
		}
	}
	j.validateAttachments()
	j.validateServerGroup()
	j.validateTags()
}

func (j *job) validateCluster() {
	j.Errs.InfraID(j.cluster.InfraID)
	check.OneOf(&j.Errs, check.Cluster, "loadBalancerType", j.cluster.LoadBalancerType, configv1.LoadBalancerTypeOpenShiftManagedDefault, configv1.LoadBalancerTypeUserManaged)
	j.validateAddresses("apiVIPs", j.cluster.APIVIPs)
	j.validateAddresses("ingressVIPs", j.cluster.IngressVIPs)
	port := j.cluster.Port
	if port == nil {
		return
	}
	path := check.Cluster.Child("port")
	if len(j.cluster.Networks) > 0 {
		j.Errs.Forbidden(path, "", "set port or networks, not both")
	}
	if count := len(port.FixedIPs); count < 1 || count > 2 {
		j.Errs.Invalid(path, "fixedIPs", count, "give one subnet, or two for dual stack")
	} else if count == 2 && port.Network == (servergroup.Filter{}) {
		j.Errs.Required(path, "network", "with two subnets, give the ID of the network that they are on")
	}
	if port.Network.ID != "" {
		j.validatePortID(path.Child("network", "id"), port.Network.ID)
	}
	for i, address := range port.FixedIPs {
		subnet, path := address.Subnet, path.Child("fixedIPs").Index(i).Child("subnet")
		if subnet.ID != "" {
			j.validatePortID(path.Child("id"), subnet.ID)
		} else if subnet.Name == "" {
			j.Errs.Required(path, "", "give the subnet's id or name")
		}
	}
}

func (j *job) validateAddresses(name string, addresses []string) {
	for i, address := range addresses {
		if _, err := netip.ParseAddr(address); err != nil {
			j.Errs.Invalid(check.Cluster.Child(name).Index(i), "", address, "must be an IP address")
		}
	}
}

func (j *job) validatePortID(path *field.Path, id string) {
	if !uuidV4.MatchString(id) {
		j.Errs.Invalid(path, "", id, "must be a version 4 UUID; give a name under name instead")
	}
}

func (j *job) validateIDs(name string, ids []string) bool {
	before := len(j.Errs)
	if !j.Errs.AtMost(j.Platform, name, len(ids), maxAttachments) {
		return false
	}
	for i, id := range ids {
		if !anyUUID.MatchString(id) {
			j.Errs.Invalid(j.Platform.Child(name).Index(i), "", id, "must be a UUID; package openstackclient finds the ID for a name")
		}
	}
	return len(j.Errs) == before
}

func (j *job) validateAttachments() {
	j.validateIDs("additionalNetworkIDs", j.pool.AdditionalNetworkIDs) // a network given twice gets two ports
	if groups := j.pool.AdditionalSecurityGroupIDs; j.validateIDs("additionalSecurityGroupIDs", groups) {
		j.Errs.Distinct(j.Platform, "additionalSecurityGroupIDs", groups, maxAttachments)
	}
	if !j.Errs.AtMost(j.Platform, "additionalPorts", len(j.pool.AdditionalPorts), maxAttachments) {
		return
	}
	for i, port := range j.pool.AdditionalPorts {
		if port.NetworkID == "" {
			j.Errs.Required(j.Platform.Child("additionalPorts").Index(i), "networkID", "give the ID of the port's network")
		}
	}
}

func (j *job) validateServerGroup() {
	if own := j.pool.ServerGroup; own != nil {
		j.Errs = append(j.Errs, own.Validate(j.Platform.Child("serverGroup"))...)
		if own.Name == "" && j.pool.ServerGroupPolicy != "" {
			j.Warn(j.Platform.Child("serverGroupPolicy"), "has no effect unless the server group is known by name")
		}
	}
	if j.pool.ServerGroupPolicy != "" {
		j.Errs = append(j.Errs, j.pool.ServerGroupPolicy.Validate(j.Platform.Child("serverGroupPolicy"))...)
	}
	if most := j.pool.MaxServersPerHost; most < 0 || most > 0 && j.pool.ServerGroupPolicy != servergroup.AntiAffinity {
		j.Errs.Invalid(j.Platform, "maxServersPerHost", most, "must be above zero, and needs serverGroupPolicy anti-affinity")
	}
}

func (j *job) validateTags() {
	j.Errs.Distinct(j.Platform, "tags", j.pool.Tags, maxTags)
	for i, tag := range j.pool.Tags {
		if !isUserTag(tag) {
			j.Errs.Invalid(j.Platform.Child("tags").Index(i), "", tag, fmt.Sprintf("must be at most %d characters, without / or a comma, and not start with %s=", maxTagLength, clusterIDKey))
		}
	}
	for _, key := range check.SortedKeys(j.pool.ServerMetadata) {
		value := j.pool.ServerMetadata[key]
		if key == "" || key == clusterIDKey || max(utf8.RuneCountInString(key), utf8.RuneCountInString(value)) > maxMetadata {
			j.Errs.Invalid(j.Platform.Child("serverMetadata").Key(key), "", value, fmt.Sprintf("needs a key other than %s, and at most %d characters in key and value", clusterIDKey, maxMetadata))
		}
	}
}

func isUserTag(tag string) bool {
	return utf8.RuneCountInString(tag) <= maxTagLength && !strings.ContainsAny(tag, "/,") && !strings.HasPrefix(tag, clusterTag(""))
}
