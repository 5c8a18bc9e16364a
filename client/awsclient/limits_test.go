package awsclient_test

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/servicequotas/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fakeaws"
	"github.com/poolwright/poolwright/quota"
)

const (
	standard, standardSpot = "ec2/L-1216C47A", "ec2/L-34B43A08"
	gpu, pSpot, p5Spot     = "ec2/L-DB2E81BA", "ec2/L-7212CCBC", "ec2/L-C4BD4855"
	gp3, addresses         = "ebs/L-7A658B76", "ec2/L-0263D0A3"
	nat, vpcs              = "vpc/L-FE5A380F", "vpc/L-F678F1CE"
	gateways, groups       = "vpc/L-A4707A72", "vpc/L-E79EC296"
)

func needs(names ...quota.Name) (demand []quota.Need) {
	for _, name := range names {
		demand = append(demand, quota.Need{Quota: name})
	}
	return demand
}

var everything = needs(standard, standardSpot, gpu, pSpot, gp3, addresses, nat, vpcs, gateways, groups)

func busyAccount() *fakeaws.Account {
	instance := func(name, state, more string) string {
		return fmt.Sprintf(`<instancesSet><item><instanceType>%s</instanceType><instanceState><name>%s</name></instanceState>%s</item></instancesSet>`, name, state, more)
	}
	reservation := func(state, kind string) string {
		return fmt.Sprintf(`<capacityReservationId>cr-%[1]s-%[2]s</capacityReservationId><instanceType>g5.xlarge</instanceType><state>%[1]s</state><reservationType>%[2]s</reservationType><totalInstanceCount>3</totalInstanceCount><availableInstanceCount>2</availableInstanceCount>`, state, kind)
	}
	request := func(name, state, more string) string {
		return fmt.Sprintf(`<state>%s</state><launchSpecification><instanceType>%s</instanceType></launchSpecification>%s`, state, name, more)
	}
	volume := func(kind, state string, size int) string {
		return fmt.Sprintf(`<volumeType>%s</volumeType><status>%s</status><size>%d</size>`, kind, state, size)
	}
	gateway := func(subnet, state string) string {
		return fmt.Sprintf(`<subnetId>%s</subnetId><state>%s</state>`, subnet, state)
	}
	const five = `{"Value":5}`
	return &fakeaws.Account{
		Applied:  map[string]string{standard: `{"Value":640}`, standardSpot: `{"Value":64}`, gpu: `{"Value":0}`, gp3: `{"Value":50.5}`},
		Defaults: map[string]string{standard: five, pSpot: `{"Value":0}`, addresses: five, nat: five, vpcs: five, gateways: five, groups: `{"Value":2500}`},
		Lists: map[string][]string{
			"DescribeInstanceTypes": {size("m5.xlarge", 4, ""), size("g5.xlarge", 4, ""), size("p5.48xlarge", 192, "")},
			"DescribeInstances": {
				instance("m5.xlarge", "running", ""), instance("m5.xlarge", "running", ""),
				instance("m5.xlarge", "pending", ""), instance("m5.xlarge", "stopping", ""), instance("m5.xlarge", "stopped", ""), instance("m5.xlarge", "terminated", ""),
				instance("m5.xlarge", "running", `<placement><tenancy>host</tenancy></placement>`),
				instance("m5.xlarge", "running", `<instanceId>i-spot</instanceId><instanceLifecycle>spot</instanceLifecycle>`),
				instance("g5.xlarge", "running", `<capacityReservationId>cr-active-default</capacityReservationId>`),
				instance("g5.xlarge", "running", `<instanceLifecycle>capacity-block</instanceLifecycle>`),
			},
			"DescribeCapacityReservations": {reservation("active", "default"), reservation("pending", "default"), reservation("expired", "default"), reservation("active", "capacity-block")},
			"DescribeSpotInstanceRequests": {
				request("m5.xlarge", "active", `<instanceId>i-spot</instanceId>`), request("m5.xlarge", "active", `<instanceId>i-ended</instanceId>`),
				request("m5.xlarge", "open", ""), request("m5.xlarge", "closed", ""), request("p5.48xlarge", "open", ""),
			},
			"DescribeVolumes":   {volume("gp3", "in-use", 120), volume("gp3", "available", 30), volume("gp3", "deleted", 7), volume("gp2", "in-use", 500)},
			"DescribeAddresses": {`<publicIpv4Pool>amazon</publicIpv4Pool>`, ``, `<publicIpv4Pool>ipv4pool-ec2-1</publicIpv4Pool>`, `<carrierIp>192.0.2.1</carrierIp>`},
			"DescribeSubnets":   {subnet("subnet-a", "us-east-1a"), subnet("subnet-b", "us-east-1b")},
			"DescribeNatGateways": {
				gateway("subnet-a", "available"), gateway("subnet-a", "pending"), gateway("subnet-b", "deleting"), gateway("subnet-b", "deleted"), gateway("subnet-b", "failed"),
			},
			"DescribeVpcs": {"", "", ""}, "DescribeInternetGateways": {"", ""}, "DescribeSecurityGroups": {"", "", "", ""},
		},
	}
}

var busyLimits = []quota.Limit{
	{Quota: gp3, Max: 51712, InUse: 150},
	{Quota: addresses, Max: 5, InUse: 2, Default: true},
	{Quota: standard, Max: 640, InUse: 2 * 4},
	{Quota: standardSpot, Max: 64, InUse: 3 * 4},
	{Quota: pSpot, Max: 0, InUse: 192, Default: true},
	{Quota: gpu, Max: 0, InUse: (3 + 3) * 4},
	{Quota: gateways, Max: 5, InUse: 2, Default: true},
	{Quota: groups, Max: 2500, InUse: 4, Default: true},
	{Quota: vpcs, Max: 5, InUse: 3, Default: true},
	{Quota: nat, Max: 5, InUseBy: map[string]int64{"us-east-1a": 2, "us-east-1b": 1}, Default: true},
}

func TestLimitsCountUsageFromManyGoroutines(t *testing.T) {
	client := connect(t, busyAccount())
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			limits, err := client.Limits(t.Context(), everything)
			assert.NoError(t, err)
			assert.Equal(t, busyLimits, limits)
		})
	}
	group.Wait()
}

func TestLimitsAskOnceForWhatIsNeeded(t *testing.T) {
	account := busyAccount()
	_, err := connect(t, account).Limits(t.Context(), slices.Repeat(needs(standard, gpu, "cores", ""), 100))
	require.NoError(t, err)
	assert.Equal(t, []string{"GetServiceQuota", "GetServiceQuota", "DescribeInstances", "DescribeCapacityReservations", "DescribeInstanceTypes"}, account.Calls())
}

func TestLimitsBookP5SpotApartWhereTheAccountDoes(t *testing.T) {
	account := busyAccount()
	account.Applied[p5Spot] = `{"Value":384}`
	limits, err := connect(t, account).Limits(t.Context(), needs(pSpot))
	require.NoError(t, err)
	assert.Equal(t, []quota.Limit{{Quota: pSpot, Default: true}, {Quota: p5Spot, Max: 384, InUse: 192}}, limits)
}

func TestADeniedCallSpoilsOnlyItsOwnQuotas(t *testing.T) {
	for action, spoilt := range map[string][]quota.Name{
		"DescribeInstances":            {standard, standardSpot, pSpot, gpu},
		"DescribeInstanceTypes":        {standard, standardSpot, pSpot, gpu},
		"DescribeCapacityReservations": {standard, gpu},
		"DescribeSpotInstanceRequests": {standardSpot, pSpot},
		"DescribeVolumes":              {gp3},
		"DescribeAddresses":            {addresses},
		"DescribeNatGateways":          {nat},
		"DescribeSubnets":              {nat},
		"DescribeVpcs":                 {vpcs},
	} {
		t.Run(action, func(t *testing.T) {
			account := busyAccount()
			account.Errors = map[string]string{action: "UnauthorizedOperation"}
			limits, err := connect(t, account).Limits(t.Context(), everything)
			require.NoError(t, err)
			require.Len(t, limits, len(busyLimits))
			for i, want := range busyLimits {
				if slices.Contains(spoilt, want.Quota) {
					assert.Equal(t, "permission denied; allow ec2:"+action, limits[i].Unknown)
				} else {
					assert.Equal(t, want, limits[i])
				}
			}
		})
	}
}

func TestWhatIsNotKnownIsNeverZeroOrTheDefault(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*fakeaws.Account)
		want   string
	}{
		"a denied limit":   {func(a *fakeaws.Account) { a.Errors = map[string]string{"GetServiceQuota": "AccessDeniedException"} }, "allow servicequotas:GetServiceQuota"},
		"no quota":         {func(a *fakeaws.Account) { a.Applied[standard] = `null` }, "no value"},
		"a negative value": {func(a *fakeaws.Account) { a.Applied[standard] = `{"Value":-1}` }, "no value"},
		"a nil value": {func(a *fakeaws.Account) {
			a.Applied[standard] = `{"ErrorReason":{"ErrorCode":"DEPENDENCY_SERVICE_ERROR","ErrorMessage":"try later"}}`
		}, "no value (DEPENDENCY_SERVICE_ERROR: try later)"},
		"a running type with no size": {func(a *fakeaws.Account) { a.Lists["DescribeInstanceTypes"] = nil }, `"m5.xlarge" is in use`},
	} {
		t.Run(name, func(t *testing.T) {
			account := busyAccount()
			test.change(account)
			limits, err := connect(t, account).Limits(t.Context(), needs(standard))
			require.NoError(t, err)
			require.Len(t, limits, 1)
			assert.Contains(t, limits[0].Unknown, test.want)
		})
	}
}

func TestThrottlingIsRetriedByTheSDKAndThenFails(t *testing.T) {
	account := busyAccount()
	client := connect(t, account)
	account.Throttle = 2
	limits, err := client.Limits(t.Context(), needs(gp3))
	require.NoError(t, err)
	assert.Equal(t, busyLimits[:1], limits)

	account.Throttle = 99
	_, err = client.Limits(t.Context(), needs(gp3))
	assert.ErrorAs(t, err, new(*types.TooManyRequestsException))
}

func TestOtherFailuresAreErrors(t *testing.T) {
	account := busyAccount()
	account.Errors = map[string]string{"DescribeVolumes": "AuthFailure"}
	client := connect(t, account)
	_, err := client.Limits(t.Context(), everything)
	assert.ErrorContains(t, err, "AuthFailure")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = client.Limits(ctx, everything)
	assert.ErrorIs(t, err, context.Canceled)
}
