package aws_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/awsclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/quota"
)

// Dedicated hosts are left out: moto lists them with a timestamp that the SDK cannot parse.
func TestFromCredentialsToMachineSets(t *testing.T) {
	a := newAccount(t)
	vpc := a.addVPC(t)
	private, legacy, public := a.addSubnet(t, vpc, "us-east-1a", "10.0.0.0/24"), a.addSubnet(t, vpc, "us-east-1e", "10.0.1.0/24"), a.addSubnet(t, vpc, "us-east-1b", "10.0.2.0/24")
	table, err := a.EC2.CreateRouteTable(t.Context(), &ec2.CreateRouteTableInput{VpcId: vpc})
	require.NoError(t, err)
	_, err = a.EC2.CreateRoute(t.Context(), &ec2.CreateRouteInput{RouteTableId: table.RouteTable.RouteTableId, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: a.addInternetGateway(t)})
	require.NoError(t, err)
	_, err = a.EC2.AssociateRouteTable(t.Context(), &ec2.AssociateRouteTableInput{RouteTableId: table.RouteTable.RouteTableId, SubnetId: &public})
	require.NoError(t, err)

	cluster, err := a.Cluster(t.Context(), aws.Cluster{InfraID: "demo", Subnets: []aws.Subnet{{ID: private}, {ID: legacy}, {ID: public}}})
	require.NoError(t, err)
	assert.Len(t, cluster.Zones, 6)
	assert.Equal(t, []aws.Subnet{{ID: private, Zone: "us-east-1a"}, {ID: legacy, Zone: "us-east-1e"}, {ID: public, Zone: "us-east-1b", Public: true}}, cluster.Subnets)
	assert.Contains(t, cluster.InstanceTypes, machineset.InstanceType{Name: "g5g.16xlarge", VCPUs: 64, MemoryMiB: 131072, GPUs: 2, Architecture: machineset.ARM64})

	image := a.addImage(t)
	built, err := machineset.Build(machineset.Pool{Name: "worker"}, aws.Provider{
		Cluster: cluster, Image: machineset.Image{ID: image}, Pool: aws.Pool{InstanceType: "m6i.xlarge"},
	}, machineset.Options{})
	require.NoError(t, err)
	require.Len(t, built.Sets, 1, "us-east-1b's subnet is public, and us-east-1e has no m6i")
	assert.Equal(t, "us-east-1a", built.Sets[0].FailureDomain.Zone)

	amis, err := awsclient.AMIs(built.Objects())
	require.NoError(t, err)
	owners, err := a.AMIOwners(t.Context(), append(amis, "ami-00000000000000000"))
	require.NoError(t, err)
	assert.Equal(t, map[string]string{image: "123456789012"}, owners)

	_, err = a.Cluster(t.Context(), aws.Cluster{Subnets: []aws.Subnet{{ID: "subnet-00000000"}}})
	assert.ErrorIs(t, err, awsclient.ErrNotFound)
}

func TestEveryInstanceTypeButMacHasAQuota(t *testing.T) {
	sizes, err := newAccount(t).InstanceTypes(t.Context())
	require.NoError(t, err)
	require.Greater(t, len(sizes), 1000)
	var machines []quota.MachineInfo
	for _, size := range sizes {
		machines = append(machines, quota.MachineInfo{Name: size.Name, Platform: configv1.AWSPlatformType, InstanceType: size.Name, Replicas: 1})
		assert.NotEmpty(t, size.Architecture, size.Name)
	}
	counted := 0
	for _, need := range quota.Demand(machines, quota.Options{InstanceTypes: sizes}) {
		if counted += len(need.By); need.Reason != "" {
			assert.Equal(t, quota.ReasonNotChecked, need.Reason)
			assert.Regexp(t, "^mac", need.Scope)
		}
	}
	assert.Equal(t, len(sizes), counted)
}
