package awsclient

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/poolwright/poolwright/machineset/aws"
)

// Cluster returns cluster with what EC2 knows filled in: the region's zones, what
// each offers and which are unavailable, the instance types, the zone of each host,
// and the zone and visibility of each subnet that has an ID. Other fields are copied
// by assignment. One call serves all of a cluster's pools.
//
// Edge zones are listed even if the account has not opted in to them; their
// offerings are then not known. An empty Region becomes the Client's, and any
// other is an error. So is a subnet or host that does not exist: see [ErrNotFound].
func (c Client) Cluster(ctx context.Context, cluster aws.Cluster) (aws.Cluster, error) {
	if err := c.ready(ctx); err != nil {
		return aws.Cluster{}, err
	}
	region := c.EC2.Options().Region
	if cluster.Region = cmp.Or(cluster.Region, region); cluster.Region != region {
		return aws.Cluster{}, fmt.Errorf("the cluster is in region %q but the client in %q; configure the client for the cluster's region", cluster.Region, region)
	}
	var err error
	if cluster.Subnets, err = c.subnets(ctx, cluster.Subnets); err != nil {
		return aws.Cluster{}, fmt.Errorf("reading subnets in %s: %w", region, err)
	}
	if cluster.Hosts, err = c.hosts(ctx, cluster.Hosts); err != nil {
		return aws.Cluster{}, fmt.Errorf("reading dedicated hosts in %s: %w", region, err)
	}
	if cluster.Zones, cluster.UnavailableZones, err = c.zones(ctx); err != nil {
		return aws.Cluster{}, fmt.Errorf("reading the zones of %s: %w", region, err)
	}
	if cluster.InstanceTypes, err = c.InstanceTypes(ctx); err != nil {
		return aws.Cluster{}, err
	}
	return cluster, nil
}

func (c Client) zones(ctx context.Context) (zones []aws.Zone, unavailable []string, err error) {
	reply, err := c.EC2.DescribeAvailabilityZones(ctx, &ec2.DescribeAvailabilityZonesInput{AllAvailabilityZones: new(true)})
	if err != nil {
		return nil, nil, err
	}
	offered, err := c.offerings(ctx)
	if err != nil {
		return nil, nil, err
	}
	for _, found := range reply.AvailabilityZones {
		name := sdk.ToString(found.ZoneName)
		zone := aws.Zone{Name: name, Type: cmp.Or(aws.ZoneType(sdk.ToString(found.ZoneType)), aws.AvailabilityZone), InstanceTypes: offered[name]}
		if zone.IsEdge() {
			zone.Group, zone.Parent = sdk.ToString(found.GroupName), sdk.ToString(found.ParentZoneName)
		}
		// A kind of zone that is not known would pass for an ordinary one.
		if name == "" || !zone.IsEdge() && zone.Type != aws.AvailabilityZone {
			continue
		}
		zones = append(zones, zone)
		// An impaired zone may still start machines.
		if found.State == types.AvailabilityZoneStateUnavailable || found.State == types.AvailabilityZoneStateConstrained {
			unavailable = append(unavailable, name)
		}
	}
	slices.SortFunc(zones, func(a, b aws.Zone) int { return cmp.Compare(a.Name, b.Name) })
	slices.Sort(unavailable)
	return zones, unavailable, nil
}

// offerings returns each zone's instance types, sorted.
func (c Client) offerings(ctx context.Context) (map[string][]string, error) {
	input := &ec2.DescribeInstanceTypeOfferingsInput{LocationType: types.LocationTypeAvailabilityZone, MaxResults: new(int32(pageSize))}
	offerings, err := all(ctx, ec2.NewDescribeInstanceTypeOfferingsPaginator(c.EC2, input),
		func(page *ec2.DescribeInstanceTypeOfferingsOutput) []types.InstanceTypeOffering {
			return page.InstanceTypeOfferings
		})
	byZone := map[string][]string{}
	for _, offering := range offerings {
		zone := sdk.ToString(offering.Location)
		byZone[zone] = append(byZone[zone], string(offering.InstanceType))
	}
	for _, names := range byZone {
		slices.Sort(names)
	}
	return byZone, err
}

func (c Client) hosts(ctx context.Context, given []aws.Host) ([]aws.Host, error) {
	if len(given) == 0 {
		return nil, nil
	}
	// EC2 has no filter for a host's ID, and an account has few hosts.
	found, err := all(ctx, ec2.NewDescribeHostsPaginator(c.EC2, &ec2.DescribeHostsInput{}),
		func(page *ec2.DescribeHostsOutput) []types.Host { return page.Hosts })
	if err != nil {
		return nil, err
	}
	zones := make(map[string]string, len(found))
	for _, host := range found {
		zones[sdk.ToString(host.HostId)] = sdk.ToString(host.AvailabilityZone)
	}
	hosts := slices.Clone(given)
	var missing []string
	for i, host := range hosts {
		if hosts[i].Zone = zones[host.ID]; hosts[i].Zone == "" {
			missing = append(missing, host.ID)
		}
	}
	return hosts, notFound(missing)
}

func notFound(ids []string) error {
	if len(ids) == 0 {
		return nil
	}
	return fmt.Errorf("%q %w; check the IDs, the region and the account", ids, ErrNotFound)
}
