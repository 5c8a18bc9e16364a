package awsclient

import (
	"context"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/poolwright/poolwright/machineset/aws"
)

// subnets keeps the order, which decides between subnets of one zone.
func (c Client) subnets(ctx context.Context, given []aws.Subnet) ([]aws.Subnet, error) {
	var ids, vpcs, missing []string
	for _, subnet := range given {
		ids = append(ids, subnet.ID)
	}
	byID, err := c.subnetsByID(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, subnet := range byID {
		vpcs = append(vpcs, sdk.ToString(subnet.VpcId))
	}
	public, err := c.publicRoutes(ctx, vpcs)
	if err != nil {
		return nil, err
	}

	subnets := slices.Clone(given)
	for i, subnet := range subnets {
		if subnet.ID == "" {
			continue
		}
		found, exists := byID[subnet.ID]
		if !exists {
			missing = append(missing, subnet.ID)
		}
		isPublic, hasOwnTable := public[subnet.ID]
		if !hasOwnTable {
			isPublic = public[sdk.ToString(found.VpcId)]
		}
		subnets[i].Zone, subnets[i].Public = sdk.ToString(found.AvailabilityZone), isPublic
	}
	return subnets, notFound(missing)
}

func (c Client) subnetsByID(ctx context.Context, ids []string) (map[string]types.Subnet, error) {
	subnets, err := matching("subnet-id", ids, func(filters []types.Filter) ([]types.Subnet, error) {
		return all(ctx, ec2.NewDescribeSubnetsPaginator(c.EC2, &ec2.DescribeSubnetsInput{Filters: filters}),
			func(page *ec2.DescribeSubnetsOutput) []types.Subnet { return page.Subnets })
	})
	byID := make(map[string]types.Subnet, len(subnets))
	for _, subnet := range subnets {
		byID[sdk.ToString(subnet.SubnetId)] = subnet
	}
	return byID, err
}

// publicRoutes says which route tables lead to the internet. It lists a table
// under each of its subnets' IDs, and a main table under its VPC's.
func (c Client) publicRoutes(ctx context.Context, vpcs []string) (map[string]bool, error) {
	tables, err := matching("vpc-id", vpcs, func(filters []types.Filter) ([]types.RouteTable, error) {
		return all(ctx, ec2.NewDescribeRouteTablesPaginator(c.EC2, &ec2.DescribeRouteTablesInput{Filters: filters}),
			func(page *ec2.DescribeRouteTablesOutput) []types.RouteTable { return page.RouteTables })
	})
	public := map[string]bool{}
	for _, table := range tables {
		isPublic := slices.ContainsFunc(table.Routes, leadsToInternet)
		for _, association := range table.Associations {
			if sdk.ToBool(association.Main) {
				public[sdk.ToString(table.VpcId)] = isPublic
			} else if association.SubnetId != nil {
				public[*association.SubnetId] = isPublic
			}
		}
	}
	return public, err
}

// leadsToInternet counts a carrier gateway, which is what a Wavelength Zone has instead.
func leadsToInternet(route types.Route) bool {
	return strings.HasPrefix(sdk.ToString(route.GatewayId), "igw-") || sdk.ToString(route.CarrierGatewayId) != ""
}
