package awsclient

import (
	"context"
	"slices"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/poolwright/poolwright/internal/awsquota"
	"github.com/poolwright/poolwright/quota"
)

// usage counts what is in use for one call of Limits. It reads each list when a
// quota first needs it, so a denied call spoils only the quotas that depend on it.
type usage struct {
	ctx    context.Context
	client Client
	owner  account

	onDemand, spot func() (vCPUs, error)
	storage        func() (map[string]int64, error)
}

func newUsage(ctx context.Context, c Client, owner account, ownP5 bool) usage {
	running := sync.OnceValues(func() ([]types.Instance, error) { return c.runningInstances(ctx) })
	count := func(market quota.Market, list func(context.Context, []types.Instance) (map[string]int64, error)) func() (vCPUs, error) {
		return sync.OnceValues(func() (vCPUs, error) {
			instances, err := running()
			if err != nil {
				return vCPUs{}, err
			}
			byType, err := list(ctx, instances)
			if err != nil {
				return vCPUs{}, err
			}
			return c.vCPUsOf(ctx, byType, market, ownP5)
		})
	}
	return usage{
		ctx: ctx, client: c, owner: owner,
		onDemand: count(quota.OnDemand, func(ctx context.Context, running []types.Instance) (map[string]int64, error) {
			return c.onDemandInstances(ctx, owner, running)
		}),
		spot:    count(quota.Spot, c.spotInstances),
		storage: sync.OnceValues(func() (map[string]int64, error) { return c.storage(ctx) }),
	}
}

func (u usage) fill(limit *quota.Limit) error {
	name := string(limit.Quota)
	switch kind := awsquota.Describe(name).Kind; kind {
	case awsquota.OnDemandVCPUs, awsquota.SpotVCPUs:
		count := u.onDemand
		if kind == awsquota.SpotVCPUs {
			count = u.spot
		}
		used, err := count()
		limit.InUse, limit.Unknown = used.byQuota[name], used.unknown[name]
		return err
	case awsquota.VolumeStorage:
		used, err := u.storage()
		limit.InUse = used[name]
		return err
	default:
		return u.client.fillNetwork(u.ctx, u.owner, limit)
	}
}

// storage returns GiB by quota.
func (c Client) storage(ctx context.Context) (map[string]int64, error) {
	input := &ec2.DescribeVolumesInput{IncludeManagedResources: new(true), MaxResults: new(int32(volumePageSize))}
	volumes, err := all(ctx, ec2.NewDescribeVolumesPaginator(c.EC2, input),
		func(page *ec2.DescribeVolumesOutput) []types.Volume { return page.Volumes })
	used := map[string]int64{}
	for _, volume := range volumes {
		if volume.State != types.VolumeStateDeleted {
			used[awsquota.Storage(string(volume.VolumeType))] += int64(aws.ToInt32(volume.Size))
		}
	}
	return used, err
}

func (c Client) fillNetwork(ctx context.Context, owner account, limit *quota.Limit) (err error) {
	size := new(int32(pageSize))
	switch limit.Quota {
	case awsquota.VPCs:
		limit.InUse, err = countOwned(ctx, owner, ec2.NewDescribeVpcsPaginator(c.EC2, &ec2.DescribeVpcsInput{MaxResults: size}),
			func(page *ec2.DescribeVpcsOutput) []types.Vpc { return page.Vpcs },
			func(item types.Vpc) *string { return item.OwnerId })
	case awsquota.InternetGateways:
		limit.InUse, err = countOwned(ctx, owner, ec2.NewDescribeInternetGatewaysPaginator(c.EC2, &ec2.DescribeInternetGatewaysInput{MaxResults: size}),
			func(page *ec2.DescribeInternetGatewaysOutput) []types.InternetGateway { return page.InternetGateways },
			func(item types.InternetGateway) *string { return item.OwnerId })
	case awsquota.SecurityGroups:
		limit.InUse, err = countOwned(ctx, owner, ec2.NewDescribeSecurityGroupsPaginator(c.EC2, &ec2.DescribeSecurityGroupsInput{MaxResults: size}),
			func(page *ec2.DescribeSecurityGroupsOutput) []types.SecurityGroup { return page.SecurityGroups },
			func(item types.SecurityGroup) *string { return item.OwnerId })
	case awsquota.ElasticIPs:
		limit.InUse, err = c.elasticIPs(ctx)
	case awsquota.NATGateways:
		limit.InUseBy, err = c.natGatewaysByZone(ctx)
	}
	return err
}

// elasticIPs leaves out addresses from the account's own pools, carriers' and Application Load
// Balancers'. Other services' addresses are not known to be free, so they count.
func (c Client) elasticIPs(ctx context.Context) (int64, error) {
	reply, err := c.EC2.DescribeAddresses(ctx, &ec2.DescribeAddressesInput{})
	if err != nil {
		return 0, err
	}
	return int64(len(slices.DeleteFunc(reply.Addresses, func(address types.Address) bool {
		pool := aws.ToString(address.PublicIpv4Pool)
		return pool != "" && pool != "amazon" || aws.ToString(address.CarrierIp) != "" || address.ServiceManaged == types.ServiceManagedAlb
	}))), nil
}

func (c Client) natGatewaysByZone(ctx context.Context) (map[string]int64, error) {
	gateways, err := all(ctx, ec2.NewDescribeNatGatewaysPaginator(c.EC2, &ec2.DescribeNatGatewaysInput{MaxResults: new(int32(pageSize))}),
		func(page *ec2.DescribeNatGatewaysOutput) []types.NatGateway { return page.NatGateways })
	if err != nil {
		return nil, err
	}
	var subnetIDs []string
	for _, gateway := range gateways {
		if gateway.State != types.NatGatewayStateFailed && gateway.State != types.NatGatewayStateDeleted {
			subnetIDs = append(subnetIDs, aws.ToString(gateway.SubnetId))
		}
	}
	subnets, err := c.subnetsByID(ctx, subnetIDs)
	byZone := map[string]int64{}
	for _, id := range subnetIDs {
		if subnet, ok := subnets[id]; ok {
			byZone[aws.ToString(subnet.AvailabilityZone)]++
		}
	}
	return byZone, err
}
