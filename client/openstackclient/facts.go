package openstackclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/networking/v2/subnets"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/servergroup"
)

// InstanceTypes returns the flavors that the project can use, sorted by name.
// Nova has no field for a flavor's GPUs or architecture, so they are not known.
func (c Client) InstanceTypes(ctx context.Context) ([]machineset.InstanceType, error) {
	flavors, err := c.flavors(ctx)
	if err != nil {
		return nil, fmt.Errorf("listing flavors: %w", err)
	}
	types := make([]machineset.InstanceType, len(flavors))
	for i, f := range flavors {
		types[i] = machineset.InstanceType{ID: f.ID, Name: f.Name, VCPUs: int64(f.VCPUs), MemoryMiB: int64(f.RAM)}
	}
	slices.SortStableFunc(types, func(a, b machineset.InstanceType) int { return cmp.Compare(a.Name, b.Name) })
	return types, nil
}

// Cluster returns cluster with what only the cloud knows filled in: the flavors,
// the compute and volume zones, which of those are disabled, and the network of a
// Port that has two subnets and names none. Other fields are copied by assignment.
// One call serves all of a cluster's pools.
//
// A build can do without zones. So they stay as they were if the
// Client lacks their service, or may not list them.
func (c Client) Cluster(ctx context.Context, cluster openstack.Cluster) (openstack.Cluster, error) {
	var err error
	if cluster.InstanceTypes, err = c.InstanceTypes(ctx); err != nil {
		return openstack.Cluster{}, err
	}
	nova, err := c.nova(baseVersion)
	if err != nil {
		return openstack.Cluster{}, err
	}
	if err := readZones(ctx, nova, &cluster.Zones, &cluster.UnavailableZones); err != nil {
		return openstack.Cluster{}, fmt.Errorf("listing compute zones: %w", err)
	}
	if err := readZones(ctx, c.BlockStorage, &cluster.VolumeZones, &cluster.UnavailableVolumeZones); err != nil {
		return openstack.Cluster{}, fmt.Errorf("listing volume zones: %w", err)
	}
	if port := cluster.Port; port != nil && len(port.FixedIPs) > 1 && port.Network == (servergroup.Filter{}) {
		cluster.Port = &openstack.Port{FixedIPs: slices.Clone(port.FixedIPs)}
		if cluster.Port.Network.ID, err = c.networkOf(ctx, port.FixedIPs); err != nil {
			return openstack.Cluster{}, fmt.Errorf("finding the port's network: %w", err)
		}
	}
	return cluster, nil
}

// readZones serves Nova and Cinder, which answer alike. It changes nothing if the zones cannot be listed.
func readZones(ctx context.Context, service *gophercloud.ServiceClient, zones, unavailable *[]string) error {
	var reply struct {
		Zones []struct {
			Name  string `json:"zoneName"`
			State struct {
				Available bool `json:"available"`
			} `json:"zoneState"`
		} `json:"availabilityZoneInfo"`
	}
	err := need(service, "")
	if err == nil {
		err = classify(get(ctx, service, "os-availability-zone", &reply))
	}
	if isUnavailable(err) {
		return nil
	} else if err != nil {
		return err
	}
	available := map[string]bool{}
	for _, zone := range reply.Zones {
		available[zone.Name] = available[zone.Name] || zone.State.Available
	}
	*zones, *unavailable = slices.Sorted(maps.Keys(available)), nil
	for _, name := range *zones {
		if !available[name] {
			*unavailable = append(*unavailable, name)
		}
	}
	return nil
}

// networkOf returns the one network that all the subnets are on.
func (c Client) networkOf(ctx context.Context, addresses []openstack.FixedIP) (string, error) {
	var networks []string
	for _, address := range addresses {
		id, err := c.Resolve(ctx, servergroup.KindSubnet, address.Subnet)
		if err != nil {
			return "", err
		}
		if id == "" {
			return "", errors.New("a subnet has neither an ID nor a name; give one")
		}
		found, err := c.subnets(ctx, subnets.ListOpts{ID: id})
		if err == nil && len(found) == 0 {
			err = ErrNotFound
		}
		if err != nil {
			return "", fmt.Errorf("subnet %q: %w", id, err)
		}
		networks = append(networks, found[0].NetworkID)
	}
	if networks = slices.Compact(networks); len(networks) > 1 {
		return "", fmt.Errorf("its subnets are on different networks, %q; choose subnets of one", networks)
	}
	return networks[0], nil
}
