// Package aws_test runs package awsclient against moto. Run it with e2e/run aws.
package aws_test

import (
	"context"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/awsclient"
	"github.com/poolwright/poolwright/internal/fakeaws"
)

// account is an empty account in us-east-1. Tests share moto, so they run in turn.
type account struct {
	awsclient.Client
	endpoint string
	// front answers what moto cannot: Service Quotas and capacity reservations.
	front *fakeaws.Account
}

func motoURL(t *testing.T) string {
	t.Helper()
	address := os.Getenv("E2E_MOTO_URL")
	require.NotEmpty(t, address, "E2E_MOTO_URL is not set; run these tests with e2e/run aws")
	return address
}

func clientOf(endpoint string) awsclient.Client { return awsclient.New(configOf(endpoint)) }

func configOf(endpoint string) aws.Config {
	return aws.Config{
		Region: "us-east-1", BaseEndpoint: &endpoint, RetryMaxAttempts: 1,
		Credentials: aws.CredentialsProviderFunc(func(context.Context) (aws.Credentials, error) {
			return aws.Credentials{AccessKeyID: "fake", SecretAccessKey: "fake"}, nil
		}),
	}
}

func newAccount(t *testing.T) account {
	t.Helper()
	moto, err := url.Parse(motoURL(t))
	require.NoError(t, err)
	reset, err := http.Post(moto.JoinPath("moto-api", "reset").String(), "", nil)
	require.NoError(t, err)
	require.NoError(t, reset.Body.Close())
	require.Equal(t, http.StatusOK, reset.StatusCode)

	front := &fakeaws.Account{EC2: httputil.NewSingleHostReverseProxy(moto), Lists: map[string][]string{"DescribeCapacityReservations": nil}}
	endpoint := front.Serve(t)
	return account{Client: clientOf(endpoint), endpoint: endpoint, front: front}
}

func (a account) addVPC(t *testing.T) *string {
	t.Helper()
	vpc, err := a.EC2.CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")})
	require.NoError(t, err)
	return vpc.Vpc.VpcId
}

func (a account) addSubnet(t *testing.T, vpc *string, zone, cidr string) string {
	t.Helper()
	subnet, err := a.EC2.CreateSubnet(t.Context(), &ec2.CreateSubnetInput{VpcId: vpc, AvailabilityZone: &zone, CidrBlock: &cidr})
	require.NoError(t, err)
	return *subnet.Subnet.SubnetId
}

func (a account) addInternetGateway(t *testing.T) *string {
	t.Helper()
	gateway, err := a.EC2.CreateInternetGateway(t.Context(), &ec2.CreateInternetGatewayInput{})
	require.NoError(t, err)
	return gateway.InternetGateway.InternetGatewayId
}

func (a account) addImage(t *testing.T) string {
	t.Helper()
	image, err := a.EC2.RegisterImage(t.Context(), &ec2.RegisterImageInput{Name: new("home-made")})
	require.NoError(t, err)
	return *image.ImageId
}

// launch returns the IDs of the new instances. A market of "" is on-demand.
func (a account) launch(t *testing.T, count int32, size types.InstanceType, market types.MarketType) (ids []string) {
	t.Helper()
	input := &ec2.RunInstancesInput{ImageId: new(a.addImage(t)), InstanceType: size, MinCount: &count, MaxCount: &count}
	if market != "" {
		input.InstanceMarketOptions = &types.InstanceMarketOptionsRequest{MarketType: market}
	}
	reply, err := a.EC2.RunInstances(t.Context(), input)
	require.NoError(t, err)
	for _, instance := range reply.Instances {
		ids = append(ids, *instance.InstanceId)
	}
	return ids
}
