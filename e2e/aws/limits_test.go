package aws_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/quota"
)

const (
	standard, standardSpot, gpu, io2 = "ec2/L-1216C47A", "ec2/L-34B43A08", "ec2/L-DB2E81BA", "ebs/L-09BD8365"
	addresses, natGateways           = "ec2/L-0263D0A3", "vpc/L-FE5A380F"
	vpcs, gateways, groups           = "vpc/L-F678F1CE", "vpc/L-A4707A72", "vpc/L-E79EC296"
)

func TestUsageIsCountedFromEC2(t *testing.T) {
	a := newAccount(t)
	workers := a.launch(t, 5, "m5.xlarge", "")
	a.launch(t, 2, "m5.2xlarge", types.MarketTypeSpot)
	a.launch(t, 1, "g5.12xlarge", "")
	_, err := a.EC2.StopInstances(t.Context(), &ec2.StopInstancesInput{InstanceIds: workers[:1]})
	require.NoError(t, err)
	_, err = a.EC2.TerminateInstances(t.Context(), &ec2.TerminateInstancesInput{InstanceIds: workers[1:2]})
	require.NoError(t, err)
	_, err = a.EC2.CreateVolume(t.Context(), &ec2.CreateVolumeInput{AvailabilityZone: new("us-east-1a"), VolumeType: "io2", Size: new(int32(500)), Iops: new(int32(1000))})
	require.NoError(t, err)
	address, err := a.EC2.AllocateAddress(t.Context(), &ec2.AllocateAddressInput{Domain: types.DomainTypeVpc})
	require.NoError(t, err)
	_, err = a.EC2.CreateNatGateway(t.Context(), &ec2.CreateNatGatewayInput{SubnetId: new(a.addSubnet(t, a.addVPC(t), "us-east-1b", "10.0.0.0/24")), AllocationId: address.AllocationId})
	require.NoError(t, err)
	a.addInternetGateway(t)

	want := []quota.Limit{
		{Quota: standard, Max: 50, InUse: 3 * 4},
		{Quota: standardSpot, Max: 50, InUse: 2 * 8},
		{Quota: gpu, Max: 50, InUse: 48},
		{Quota: io2, Max: 50 * 1024, InUse: 500},
		{Quota: addresses, Max: 50, InUse: 1},
		{Quota: natGateways, Max: 50, InUseBy: map[string]int64{"us-east-1b": 1}},
		{Quota: gateways, Max: 50, InUse: 1},
		// The default VPC counts, and each VPC has a default group.
		{Quota: vpcs, Max: 50, InUse: 2},
		{Quota: groups, Max: 50, InUse: 2},
	}
	var demand []quota.Need
	a.front.Applied = map[string]string{}
	for _, limit := range want {
		demand, a.front.Applied[string(limit.Quota)] = append(demand, quota.Need{Quota: limit.Quota}), `{"Value":50}`
	}
	limits, err := a.Limits(t.Context(), demand)
	require.NoError(t, err)
	assert.ElementsMatch(t, want, limits)
}

// The quotas of service vpc are the only ones that moto has.
func TestLimitsFromMotosOwnServiceQuotas(t *testing.T) {
	newAccount(t)
	limits, err := clientOf(motoURL(t)).Limits(t.Context(), []quota.Need{{Quota: vpcs}, {Quota: groups}})
	require.NoError(t, err)
	assert.Equal(t, []quota.Limit{{Quota: groups, Max: 2500, InUse: 1}, {Quota: vpcs, Max: 5, InUse: 1}}, limits)
}

func TestPreflightSeesWhatAlreadyRuns(t *testing.T) {
	a, dir := newAccount(t), t.TempDir()
	a.front.Applied = map[string]string{standard: `{"Value":64}`}
	a.front.Defaults = map[string]string{"ebs/L-7A658B76": `{"Value":50}`, groups: `{"Value":2500}`}
	for _, name := range []string{addresses, natGateways, vpcs, gateways} {
		a.front.Defaults[name] = `{"Value":5}`
	}
	out, err := exec.CommandContext(t.Context(), "go", "build", "-C", "../../examples/preflight", "-buildvcs=false", "-o", dir).CombinedOutput()
	require.NoError(t, err, "%s", out)
	preflight := func() (string, int) {
		cmd := exec.CommandContext(t.Context(), filepath.Join(dir, "preflight"), "-online", "-strict", "-endpoint", a.endpoint, "-image", "ami-0123456789abcdef0", "-")
		cmd.Env = []string{"AWS_ACCESS_KEY_ID=fake", "AWS_SECRET_ACCESS_KEY=fake", "AWS_EC2_METADATA_DISABLED=true"}
		cmd.Stdin = strings.NewReader(`{apiVersion: v1, baseDomain: example.com, metadata: {name: demo}, platform: {aws: {region: us-east-1}}}`)
		out, _ := cmd.CombinedOutput()
		return string(out), cmd.ProcessState.ExitCode()
	}

	text, status := preflight()
	assert.Zero(t, status, text)
	assert.Regexp(t, `\(Elastic IPs\) +5 +0 +5 \(default\) +Low`, text, "one for each zone but us-east-1e")

	a.launch(t, 5, "m5.2xlarge", "")
	text, status = preflight()
	assert.Equal(t, 1, status)
	assert.Contains(t, text, "28 needed, 40 in use, limit 64; raise it to at least 68")
}
