package awsclient_test

import (
	"context"
	"fmt"
	"testing"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/awsclient"
	"github.com/poolwright/poolwright/internal/fakeaws"
	"github.com/poolwright/poolwright/quota"
)

const us, them = "111111111111", "222222222222"

func runningIn(reservation string) string {
	return `<instancesSet><item><instanceType>m5.xlarge</instanceType><instanceState><name>running</name></instanceState>
		<capacityReservationId>` + reservation + `</capacityReservationId></item></instancesSet>`
}

func reservationOf(owner, id, state string, total, idle int) string {
	return fmt.Sprintf(`<ownerId>%s</ownerId><capacityReservationId>%s</capacityReservationId><state>%s</state><instanceType>m5.xlarge</instanceType>
		<totalInstanceCount>%d</totalInstanceCount><availableInstanceCount>%d</availableInstanceCount>`, owner, id, state, total, idle)
}

// inUse gives the account's ID, if at all, in the quota's ARN or in the credentials.
func inUse(t *testing.T, account *fakeaws.Account, name quota.Name, inARN, inCredentials string) int64 {
	t.Helper()
	account.Lists["DescribeInstanceTypes"] = []string{size("m5.xlarge", 4, "")}
	account.Applied = map[string]string{string(name): fmt.Sprintf(`{"Value":500,"QuotaArn":"arn:aws:servicequotas:us-east-1:%s:%s"}`, inARN, name)}
	config := configFor(account.Serve(t))
	config.Credentials = sdk.CredentialsProviderFunc(func(context.Context) (sdk.Credentials, error) {
		return sdk.Credentials{AccessKeyID: "fake", SecretAccessKey: "fake", AccountID: inCredentials}, nil
	})
	limits, err := awsclient.New(config).Limits(t.Context(), needs(name))
	require.NoError(t, err)
	require.Len(t, limits, 1)
	require.Empty(t, limits[0].Unknown)
	return limits[0].InUse
}

func TestAReservationCountsOnceAgainstItsOwner(t *testing.T) {
	for name, c := range map[string]struct {
		reservation string
		want        int64
	}{
		"ours, with our instance and others' in it": {reservationOf(us, "cr-1", "active", 10, 2), 40},
		"theirs, with our instance in it":           {reservationOf(them, "cr-1", "active", 10, 2), 0},
		"ours, expired under our instance":          {reservationOf(us, "cr-1", "expired", 10, 0), 4},
		"ours, beside one that is no longer shared": {reservationOf(us, "cr-2", "active", 2, 0), 12},
	} {
		account := &fakeaws.Account{Lists: map[string][]string{"DescribeInstances": {runningIn("cr-1")}, "DescribeCapacityReservations": {c.reservation}}}
		assert.Equal(t, c.want, inUse(t, account, standard, us, ""), name)
	}
}

func TestWhatOthersShareCountsOnlyIfTheAccountIsNotKnown(t *testing.T) {
	for name, action := range map[quota.Name]string{vpcs: "DescribeVpcs", gateways: "DescribeInternetGateways", groups: "DescribeSecurityGroups"} {
		account := &fakeaws.Account{Lists: map[string][]string{action: {"<ownerId>" + us + "</ownerId>", "<ownerId>" + them + "</ownerId>"}}}
		assert.EqualValues(t, 1, inUse(t, account, name, us, ""), action)
		assert.EqualValues(t, 1, inUse(t, account, name, "", us), action)
		assert.EqualValues(t, 2, inUse(t, account, name, "", ""), action)
	}
}

func TestWhatAServiceManagesCountsExceptALoadBalancersAddresses(t *testing.T) {
	account := &fakeaws.Account{
		Lists:   map[string][]string{"DescribeAddresses": {"", "<serviceManaged>alb</serviceManaged>", "<serviceManaged>nlb</serviceManaged>"}},
		Managed: map[string][]string{"DescribeInstances": {runningIn("")}, "DescribeVolumes": {"<volumeType>gp3</volumeType><size>100</size>"}},
	}
	assert.EqualValues(t, 4, inUse(t, account, standard, us, ""))
	assert.EqualValues(t, 100, inUse(t, account, gp3, us, ""))
	assert.EqualValues(t, 2, inUse(t, account, addresses, us, ""))
}
