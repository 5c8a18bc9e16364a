package machineapi

import (
	"cmp"
	"regexp"
	"strings"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capo "sigs.k8s.io/cluster-api-provider-openstack/api/v1beta1"
)

// A CAPO reference has an ID or a filter that is not empty, and never both.
// Where Machine API has neither, there is no reference.

var uuidPattern = regexp.MustCompile(`^(?i)[0-9a-f]{8}(-?[0-9a-f]{4}){3}-?[0-9a-f]{12}$`)

func (c *converter) uuid(id string, path *field.Path) *string {
	if !uuidPattern.MatchString(id) {
		c.fail(field.Invalid(path, id, "must be a UUID"))
	}
	return &id
}

// referenceID returns the ID in a reference's uuid or filter.id, or nil.
func (c *converter) referenceID(uuid, filterID string, hasFilter bool, path *field.Path) *string {
	if uuid == "" && filterID == "" {
		return nil
	}
	if hasFilter || uuid != "" && filterID != "" && uuid != filterID {
		c.note(path.Child("filter"), "left out; the ID decides")
	}
	if uuid != "" {
		return c.uuid(uuid, path.Child("uuid"))
	}
	return c.uuid(filterID, path.Child("filter", "id"))
}

func neutronTags(all, anyOf, notAll, noneOf string) capo.FilterByNeutronTags {
	split := func(tags string) []capo.NeutronTag { return distinct[capo.NeutronTag](strings.Split(tags, ",")) }
	return capo.FilterByNeutronTags{Tags: split(all), TagsAny: split(anyOf), NotTags: split(notAll), NotTagsAny: split(noneOf)}
}

func joinTags(tags []capo.NeutronTag) string {
	texts := make([]string, len(tags))
	for i, tag := range tags {
		texts[i] = string(tag)
	}
	return strings.Join(texts, ",")
}

func (c *converter) notePaging(limit int, marker, sortKey, sortDir string, filter *field.Path) {
	c.noteIgnored(filter, present{"limit": limit != 0, "marker": marker != "", "sortKey": sortKey != "", "sortDir": sortDir != ""})
}

//nolint:staticcheck // Manifests have the deprecated keys.
func (c *converter) openStackNetwork(network machinev1alpha1.NetworkParam, path *field.Path) *capo.NetworkParam {
	f := network.Filter
	c.notePaging(f.DeprecatedLimit, f.DeprecatedMarker, f.DeprecatedSortKey, f.DeprecatedSortDir, path.Child("filter"))
	c.noteIgnored(path, present{
		"fixedIp": network.FixedIp != "", "filter.status": f.DeprecatedStatus != "",
		"filter.adminStateUp": f.DeprecatedAdminStateUp != nil, "filter.shared": f.DeprecatedShared != nil,
	})
	filter := &capo.NetworkFilter{
		Name: f.Name, Description: f.Description, ProjectID: cmp.Or(f.ProjectID, f.TenantID),
		FilterByNeutronTags: neutronTags(f.Tags, f.TagsAny, f.NotTags, f.NotTagsAny),
	}
	if id := c.referenceID(network.UUID, f.ID, !filter.IsZero(), path); id != nil {
		return &capo.NetworkParam{ID: id}
	}
	if filter.IsZero() {
		return nil
	}
	return &capo.NetworkParam{Filter: filter}
}

//nolint:staticcheck // Manifests have the deprecated keys.
func (c *converter) openStackSubnet(subnet machinev1alpha1.SubnetParam, path *field.Path) *capo.SubnetParam {
	f := subnet.Filter
	c.notePaging(f.DeprecatedLimit, f.DeprecatedMarker, f.DeprecatedSortKey, f.DeprecatedSortDir, path.Child("filter"))
	c.noteIgnored(path, present{
		"portSecurity": subnet.PortSecurity != nil, "filter.networkId": f.NetworkID != "",
		"filter.subnetpoolId": f.SubnetPoolID != "", "filter.enableDhcp": f.DeprecatedEnableDHCP != nil,
	})
	filter := &capo.SubnetFilter{
		Name: f.Name, Description: f.Description, ProjectID: cmp.Or(f.ProjectID, f.TenantID),
		IPVersion: f.IPVersion, GatewayIP: f.GatewayIP, CIDR: f.CIDR, IPv6AddressMode: f.IPv6AddressMode, IPv6RAMode: f.IPv6RAMode,
		FilterByNeutronTags: neutronTags(f.Tags, f.TagsAny, f.NotTags, f.NotTagsAny),
	}
	if id := c.referenceID(subnet.UUID, f.ID, !filter.IsZero(), path); id != nil {
		return &capo.SubnetParam{ID: id}
	}
	if filter.IsZero() {
		return nil
	}
	return &capo.SubnetParam{Filter: filter}
}

//nolint:staticcheck // Manifests have the deprecated keys.
func (c *converter) openStackSecurityGroups(groups []machinev1alpha1.SecurityGroupParam, path *field.Path) []capo.SecurityGroupParam {
	var converted []capo.SecurityGroupParam
	for i, group := range groups {
		f, at := group.Filter, path.Index(i)
		c.notePaging(f.DeprecatedLimit, f.DeprecatedMarker, f.DeprecatedSortKey, f.DeprecatedSortDir, at.Child("filter"))
		filter := &capo.SecurityGroupFilter{
			Name: cmp.Or(group.Name, f.Name), Description: f.Description, ProjectID: cmp.Or(f.ProjectID, f.TenantID),
			FilterByNeutronTags: neutronTags(f.Tags, f.TagsAny, f.NotTags, f.NotTagsAny),
		}
		switch id := c.referenceID(group.UUID, f.ID, !filter.IsZero(), at); {
		case id != nil:
			converted = append(converted, capo.SecurityGroupParam{ID: id})
		case filter.IsZero():
			c.lose(at, "names no group, and Cluster API takes no empty filter")
		default:
			converted = append(converted, capo.SecurityGroupParam{Filter: filter})
		}
	}
	return converted
}

func providerNetwork(network capo.NetworkParam) machinev1alpha1.NetworkParam {
	f := valueOf(network.Filter)
	return machinev1alpha1.NetworkParam{UUID: valueOf(network.ID), Filter: machinev1alpha1.Filter{
		Name: f.Name, Description: f.Description, ProjectID: f.ProjectID,
		Tags: joinTags(f.Tags), TagsAny: joinTags(f.TagsAny), NotTags: joinTags(f.NotTags), NotTagsAny: joinTags(f.NotTagsAny),
	}}
}

func providerSubnet(subnet capo.SubnetParam) machinev1alpha1.SubnetParam {
	f := valueOf(subnet.Filter)
	return machinev1alpha1.SubnetParam{UUID: valueOf(subnet.ID), Filter: machinev1alpha1.SubnetFilter{
		Name: f.Name, Description: f.Description, ProjectID: f.ProjectID,
		IPVersion: f.IPVersion, GatewayIP: f.GatewayIP, CIDR: f.CIDR, IPv6AddressMode: f.IPv6AddressMode, IPv6RAMode: f.IPv6RAMode,
		Tags: joinTags(f.Tags), TagsAny: joinTags(f.TagsAny), NotTags: joinTags(f.NotTags), NotTagsAny: joinTags(f.NotTagsAny),
	}}
}

func providerSecurityGroup(group capo.SecurityGroupParam) machinev1alpha1.SecurityGroupParam {
	f := valueOf(group.Filter)
	return machinev1alpha1.SecurityGroupParam{UUID: valueOf(group.ID), Name: f.Name, Filter: machinev1alpha1.SecurityGroupFilter{
		Description: f.Description, ProjectID: f.ProjectID,
		Tags: joinTags(f.Tags), TagsAny: joinTags(f.TagsAny), NotTags: joinTags(f.NotTags), NotTagsAny: joinTags(f.NotTagsAny),
	}}
}
