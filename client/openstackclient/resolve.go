package openstackclient

import (
	"context"
	"errors"
	"strings"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/flavors"
	"github.com/gophercloud/gophercloud/v2/openstack/image/v2/images"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/extensions/security/groups"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/networks"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/subnets"

	"github.com/poolwright/poolwright/servergroup"
)

// Resolve returns the ID of the resource that the filter names, by the rule of
// [servergroup.Filter.Resolve]: an ID costs no call, and a name must match
// exactly one resource that the project can see. A security group must also be
// the project's own, since every project has one called "default".
func (c Client) Resolve(ctx context.Context, kind servergroup.Kind, filter servergroup.Filter) (string, error) {
	return filter.Resolve(kind, c.lookup(ctx))
}

// ResolveReferences is [servergroup.ReferencedResources.Resolve] against the
// cloud. It makes no call unless a filter has a name that stored lacks.
func (c Client) ResolveReferences(ctx context.Context, refs servergroup.References, stored servergroup.ReferencedResources) (resolved servergroup.ReferencedResources, changed bool, err error) {
	return stored.Resolve(refs, c.lookup(ctx))
}

func (c Client) lookup(ctx context.Context) servergroup.Lookup {
	return func(kind servergroup.Kind, name string) ([]servergroup.Resource, error) {
		switch kind {
		case servergroup.KindServerGroup:
			found, err := c.ServerGroups(ctx)
			return resources(found, func(g servergroup.Group) (string, string) { return g.ID, g.Name }), err
		case servergroup.KindFlavor:
			found, err := c.flavors(ctx)
			return resources(found, func(f flavors.Flavor) (string, string) { return f.ID, f.Name }), err
		case servergroup.KindImage:
			found, err := c.images(ctx, name)
			return resources(found, func(i images.Image) (string, string) { return i.ID, i.Name }), err
		case servergroup.KindNetwork:
			found, err := c.networks(ctx, name)
			return resources(found, func(n networks.Network) (string, string) { return n.ID, n.Name }), err
		case servergroup.KindSubnet:
			found, err := c.subnets(ctx, subnets.ListOpts{Name: name})
			return resources(found, func(s subnets.Subnet) (string, string) { return s.ID, s.Name }), err
		case servergroup.KindSecurityGroup:
			found, err := c.securityGroups(ctx, name)
			return resources(found, func(g groups.SecGroup) (string, string) { return g.ID, g.Name }), err
		}
		return nil, errors.New("unknown kind of resource; use one of servergroup's Kind constants")
	}
}

func resources[T any](items []T, idAndName func(T) (string, string)) []servergroup.Resource {
	found := make([]servergroup.Resource, len(items))
	for i, item := range items {
		found[i].ID, found[i].Name = idAndName(item)
	}
	return found
}

// flavors lists them all, as Nova cannot filter by name.
func (c Client) flavors(ctx context.Context) ([]flavors.Flavor, error) {
	nova, err := c.nova(baseVersion)
	if err != nil {
		return nil, err
	}
	return all(ctx, flavors.ListDetail(nova, nil), flavors.ExtractFlavors)
}

func (c Client) images(ctx context.Context, name string) ([]images.Image, error) {
	if err := need(c.Image, "Image"); err != nil {
		return nil, err
	}
	if strings.Contains(name, ":") {
		name = "eq:" + name // Glance reads what comes before the first colon as an operator
	}
	return all(ctx, images.List(c.Image, images.ListOpts{Name: name}), images.ExtractImages)
}

func (c Client) networks(ctx context.Context, name string) ([]networks.Network, error) {
	if err := need(c.Network, "Network"); err != nil {
		return nil, err
	}
	return all(ctx, networks.List(c.Network, networks.ListOpts{Name: name}), networks.ExtractNetworks)
}

func (c Client) subnets(ctx context.Context, options subnets.ListOpts) ([]subnets.Subnet, error) {
	if err := need(c.Network, "Network"); err != nil {
		return nil, err
	}
	return all(ctx, subnets.List(c.Network, options), subnets.ExtractSubnets)
}

func (c Client) securityGroups(ctx context.Context, name string) ([]groups.SecGroup, error) {
	if err := need(c.Network, "Network"); err != nil {
		return nil, err
	}
	return all(ctx, groups.List(c.Network, groups.ListOpts{Name: name, ProjectID: c.ProjectID}), groups.ExtractGroups)
}
