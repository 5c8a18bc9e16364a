package azureclient

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
)

// Cluster returns cluster with what Azure knows about its Region filled in: the
// VM sizes, and either the zones with the sizes that the subscription can use in
// each, or that there are none. A zone keeps the subnets that it was given. Other
// fields are copied by assignment. One call serves all of a cluster's pools.
func (c Client) Cluster(ctx context.Context, cluster azure.Cluster) (azure.Cluster, error) {
	sizes, err := c.sizes(ctx, cluster.Region)
	if err != nil {
		return azure.Cluster{}, err
	}
	cluster.SubscriptionID = cmp.Or(cluster.SubscriptionID, c.SubscriptionID)
	cluster.InstanceTypes = instanceTypes(sizes)
	cluster.Zones = zones(sizes, cluster.Zones)
	cluster.Zoneless = len(cluster.Zones) == 0
	return cluster, nil
}

// InstanceTypes returns a region's VM sizes, sorted by name. One that the
// subscription cannot use anywhere in the region is marked Restricted.
func (c Client) InstanceTypes(ctx context.Context, region string) ([]machineset.InstanceType, error) {
	sizes, err := c.sizes(ctx, region)
	if err != nil {
		return nil, err
	}
	return instanceTypes(sizes), nil
}

func instanceTypes(sizes []size) []machineset.InstanceType {
	types := make([]machineset.InstanceType, len(sizes))
	for i, size := range sizes {
		types[i] = size.InstanceType
	}
	return types
}

// zones lists a zone even if every size is banned in it, with an empty list that is not nil.
func zones(sizes []size, given []azure.Zone) []azure.Zone {
	usable := map[string][]string{}
	for _, size := range sizes {
		for _, zone := range size.zones {
			if usable[zone] == nil {
				usable[zone] = []string{}
			}
			if !size.Restricted && !slices.Contains(size.banned, zone) {
				usable[zone] = append(usable[zone], size.Name)
			}
		}
	}
	var zones []azure.Zone
	for _, name := range slices.Sorted(maps.Keys(usable)) {
		zone := azure.Zone{Name: name, InstanceTypes: slices.Compact(usable[name])}
		if i := slices.IndexFunc(given, func(zone azure.Zone) bool { return zone.Name == name }); i >= 0 {
			zone.ComputeSubnets = slices.Clone(given[i].ComputeSubnets)
		}
		zones = append(zones, zone)
	}
	return zones
}
