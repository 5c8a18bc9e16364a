package awsclient

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/poolwright/poolwright/internal/awsquota"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
)

// vCPUs is one market's usage by quota, and why some of it is not known.
type vCPUs struct {
	byQuota map[string]int64
	unknown map[string]string
}

// runningInstances are the only ones that count: pending, stopping and stopped ones do not.
func (c Client) runningInstances(ctx context.Context) ([]types.Instance, error) {
	input := &ec2.DescribeInstancesInput{
		Filters: filter("instance-state-name", string(types.InstanceStateNameRunning)), IncludeManagedResources: new(true), MaxResults: new(int32(pageSize)),
	}
	return all(ctx, ec2.NewDescribeInstancesPaginator(c.EC2, input), func(page *ec2.DescribeInstancesOutput) (instances []types.Instance) {
		for _, reservation := range page.Reservations {
			instances = append(instances, reservation.Instances...)
		}
		return instances
	})
}

// onDemandInstances counts by type. A capacity reservation counts whole against its
// owner, whoever fills it, and the instances in it do not count again.
func (c Client) onDemandInstances(ctx context.Context, owner account, running []types.Instance) (map[string]int64, error) {
	input := &ec2.DescribeCapacityReservationsInput{MaxResults: new(int32(pageSize))}
	reservations, err := all(ctx, ec2.NewDescribeCapacityReservationsPaginator(c.EC2, input),
		func(page *ec2.DescribeCapacityReservationsOutput) []types.CapacityReservation {
			return page.CapacityReservations
		})
	byType, holding := map[string]int64{}, map[string]bool{}
	for _, reservation := range reservations {
		if !holdsQuota(reservation) {
			continue
		}
		holding[aws.ToString(reservation.CapacityReservationId)] = true
		if owner.owns(reservation.OwnerId) {
			byType[aws.ToString(reservation.InstanceType)] += int64(aws.ToInt32(reservation.TotalInstanceCount))
		}
	}
	for _, instance := range running {
		reserved := instance.CapacityReservationId != nil && holding[*instance.CapacityReservationId]
		onHost := instance.Placement != nil && instance.Placement.Tenancy == types.TenancyHost
		lifecycle := instance.InstanceLifecycle
		if !reserved && !onHost && (lifecycle == "" || lifecycle == types.InstanceLifecycleTypeInterruptibleCapacityReservation) {
			byType[string(instance.InstanceType)]++
		}
	}
	return byType, err
}

func holdsQuota(reservation types.CapacityReservation) bool {
	switch reservation.State {
	case types.CapacityReservationStateActive, types.CapacityReservationStatePending, types.CapacityReservationStateAssessing,
		types.CapacityReservationStateScheduled, types.CapacityReservationStateDelayed:
		return reservation.ReservationType != types.CapacityReservationTypeCapacityBlock
	}
	return false
}

// spotInstances counts by type. A request counts until it closes, even with no instance.
func (c Client) spotInstances(ctx context.Context, running []types.Instance) (map[string]int64, error) {
	byType, counted := map[string]int64{}, map[string]bool{}
	for _, instance := range running {
		if instance.InstanceLifecycle == types.InstanceLifecycleTypeSpot {
			byType[string(instance.InstanceType)]++
			counted[aws.ToString(instance.InstanceId)] = true
		}
	}
	input := &ec2.DescribeSpotInstanceRequestsInput{
		Filters: filter("state", string(types.SpotInstanceStateOpen), string(types.SpotInstanceStateActive)), MaxResults: new(int32(pageSize)),
	}
	requests, err := all(ctx, ec2.NewDescribeSpotInstanceRequestsPaginator(c.EC2, input),
		func(page *ec2.DescribeSpotInstanceRequestsOutput) []types.SpotInstanceRequest {
			return page.SpotInstanceRequests
		})
	for _, request := range requests {
		if request.LaunchSpecification != nil && (request.InstanceId == nil || !counted[*request.InstanceId]) {
			byType[string(request.LaunchSpecification.InstanceType)]++
		}
	}
	return byType, err
}

// vCPUsOf goes by each type's default vCPUs, which is never too few.
func (c Client) vCPUsOf(ctx context.Context, byType map[string]int64, market quota.Market, ownP5 bool) (vCPUs, error) {
	names := slices.Sorted(maps.Keys(byType))
	sizes, err := matching("instance-type", names, func(filters []types.Filter) ([]machineset.InstanceType, error) {
		return c.instanceTypes(ctx, filters)
	})
	if err != nil {
		return vCPUs{}, err
	}
	each := make(map[string]int64, len(sizes))
	for _, size := range sizes {
		each[size.Name] = size.VCPUs
	}
	used := vCPUs{byQuota: map[string]int64{}, unknown: map[string]string{}}
	for _, name := range names {
		class, _ := awsquota.ClassOf(name, ownP5)
		code := class.OnDemand
		if market == quota.Spot {
			code = class.Spot
		}
		if used.byQuota[code] += byType[name] * each[name]; each[name] == 0 {
			used.unknown[code] = fmt.Sprintf("instance type %q is in use, but EC2 does not give its size", name)
		}
	}
	return used, nil
}
