package awsclient_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/client/awsclient"
	"github.com/poolwright/poolwright/internal/fakeaws"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
)

func configFor(endpoint string) sdk.Config {
	return sdk.Config{
		Region: "us-east-1", BaseEndpoint: &endpoint,
		Credentials: sdk.CredentialsProviderFunc(func(context.Context) (sdk.Credentials, error) {
			return sdk.Credentials{AccessKeyID: "fake", SecretAccessKey: "fake"}, nil
		}),
		Retryer: func() sdk.Retryer {
			return retry.NewStandard(func(o *retry.StandardOptions) { o.MaxBackoff = time.Millisecond })
		},
	}
}

func connect(t *testing.T, account *fakeaws.Account) awsclient.Client {
	return awsclient.New(configFor(account.Serve(t)))
}

func size(name string, vCPUs int, more string) string {
	return fmt.Sprintf(`<instanceType>%s</instanceType><vCpuInfo><defaultVCpus>%d</defaultVCpus></vCpuInfo><memoryInfo><sizeInMiB>%d</sizeInMiB></memoryInfo>%s`, name, vCPUs, 4096*vCPUs, more)
}

func subnet(id, zone string) string {
	return fmt.Sprintf(`<subnetId>%s</subnetId><vpcId>vpc-1</vpcId><availabilityZone>%s</availabilityZone>`, id, zone)
}

func region() *fakeaws.Account {
	zone := func(name, kind, state string) string {
		return fmt.Sprintf(`<zoneName>%s</zoneName><zoneType>%s</zoneType><zoneState>%s</zoneState><groupName>group</groupName><parentZoneName>us-east-1a</parentZoneName>`, name, kind, state)
	}
	offer := func(zone, name string) string {
		return fmt.Sprintf(`<location>%s</location><instanceType>%s</instanceType>`, zone, name)
	}
	table := func(association, route string) string {
		return fmt.Sprintf(`<vpcId>vpc-1</vpcId><associationSet><item>%s</item></associationSet><routeSet><item><gatewayId>local</gatewayId></item><item>%s</item></routeSet>`, association, route)
	}
	return &fakeaws.Account{Lists: map[string][]string{
		"DescribeAvailabilityZones": {
			zone("us-east-1b", "availability-zone", "impaired"), zone("us-east-1a", "availability-zone", "available"),
			zone("us-east-1c", "availability-zone", "constrained"), zone("us-east-1-moon-1a", "lunar-zone", "available"),
			zone("us-east-1-nyc-1a", "local-zone", "available"), zone("us-east-1-wl1-bos-wlz-1", "wavelength-zone", "available"),
		},
		"DescribeInstanceTypeOfferings": {offer("us-east-1a", "m5.xlarge"), offer("us-east-1b", "m5.xlarge"), offer("us-east-1a", "g5g.16xlarge"), offer("us-east-1-nyc-1a", "m5.xlarge")},
		"DescribeInstanceTypes": {
			size("m5.xlarge", 4, `<processorInfo><supportedArchitectures><item>x86_64</item><item>i386</item></supportedArchitectures></processorInfo>`),
			size("g5g.16xlarge", 64, `<processorInfo><supportedArchitectures><item>arm64</item></supportedArchitectures></processorInfo><supportedUsageClasses><item>on-demand</item></supportedUsageClasses><gpuInfo><gpus><item><count>2</count></item></gpus></gpuInfo>`),
			`<instanceType>bare.small</instanceType>`,
		},
		"DescribeSubnets": {subnet("subnet-main", "us-east-1a"), subnet("subnet-nat", "us-east-1a"), subnet("subnet-carrier", "us-east-1-wl1-bos-wlz-1"), subnet("subnet-other", "us-east-1b")},
		"DescribeRouteTables": {
			table(`<main>true</main>`, `<gatewayId>igw-1</gatewayId>`),
			table(`<subnetId>subnet-nat</subnetId>`, `<natGatewayId>nat-1</natGatewayId>`),
			table(`<subnetId>subnet-carrier</subnetId>`, `<carrierGatewayId>cagw-1</carrierGatewayId>`),
		},
		"DescribeHosts":  {`<hostId>h-1</hostId><availabilityZone>us-east-1b</availabilityZone>`},
		"DescribeImages": {`<imageId>ami-1</imageId><imageOwnerId>531415883065</imageOwnerId>`, `<imageId>ami-2</imageId><imageOwnerId>123</imageOwnerId>`},
	}}
}

func TestClusterCompletesTheFacts(t *testing.T) {
	given := func() aws.Cluster {
		return aws.Cluster{
			InfraID: "demo", Hosts: []aws.Host{{ID: "h-1"}},
			Subnets: []aws.Subnet{{ID: "subnet-nat", Roles: []aws.SubnetRole{aws.ClusterNode}}, {ID: "subnet-main"}, {ID: "subnet-carrier"}, {Zone: "us-east-1b"}},
		}
	}
	input := given()
	got, err := connect(t, region()).Cluster(t.Context(), input)
	require.NoError(t, err)
	assert.Equal(t, given(), input)
	assert.Equal(t, aws.Cluster{
		InfraID: "demo", Region: "us-east-1", Hosts: []aws.Host{{ID: "h-1", Zone: "us-east-1b"}},
		Zones: []aws.Zone{
			{Name: "us-east-1-nyc-1a", Type: aws.LocalZone, Group: "group", Parent: "us-east-1a", InstanceTypes: []string{"m5.xlarge"}},
			{Name: "us-east-1-wl1-bos-wlz-1", Type: aws.WavelengthZone, Group: "group", Parent: "us-east-1a"},
			{Name: "us-east-1a", Type: aws.AvailabilityZone, InstanceTypes: []string{"g5g.16xlarge", "m5.xlarge"}},
			{Name: "us-east-1b", Type: aws.AvailabilityZone, InstanceTypes: []string{"m5.xlarge"}},
			{Name: "us-east-1c", Type: aws.AvailabilityZone},
		},
		UnavailableZones: []string{"us-east-1c"},
		Subnets: []aws.Subnet{
			{ID: "subnet-nat", Zone: "us-east-1a", Roles: []aws.SubnetRole{aws.ClusterNode}},
			{ID: "subnet-main", Zone: "us-east-1a", Public: true},
			{ID: "subnet-carrier", Zone: "us-east-1-wl1-bos-wlz-1", Public: true},
			{Zone: "us-east-1b"},
		},
		InstanceTypes: []machineset.InstanceType{
			{Name: "bare.small"},
			{Name: "g5g.16xlarge", VCPUs: 64, MemoryMiB: 262144, GPUs: 2, Architecture: machineset.ARM64, NoSpot: true},
			{Name: "m5.xlarge", VCPUs: 4, MemoryMiB: 16384, Architecture: machineset.AMD64},
		},
	}, got)
}

func TestClusterAsksOnlyForWhatItNeeds(t *testing.T) {
	account := region()
	_, err := connect(t, account).Cluster(t.Context(), aws.Cluster{})
	require.NoError(t, err)
	assert.Equal(t, []string{"DescribeAvailabilityZones", "DescribeInstanceTypeOfferings", "DescribeInstanceTypes"}, account.Calls())
}

func TestClusterFails(t *testing.T) {
	account := region()
	client := connect(t, account)
	_, err := client.Cluster(t.Context(), aws.Cluster{Region: "eu-west-1"})
	assert.ErrorContains(t, err, `in region "eu-west-1" but the client in "us-east-1"`)
	_, err = client.Cluster(t.Context(), aws.Cluster{Subnets: []aws.Subnet{{ID: "subnet-x"}, {ID: "subnet-nat"}, {ID: "subnet-y"}}})
	assert.ErrorIs(t, err, awsclient.ErrNotFound)
	assert.ErrorContains(t, err, `["subnet-x" "subnet-y"]`)
	_, err = client.Cluster(t.Context(), aws.Cluster{Hosts: []aws.Host{{ID: "h-9"}}})
	assert.ErrorIs(t, err, awsclient.ErrNotFound)

	// Facts with a hole in them would move machines.
	for _, action := range []string{"DescribeSubnets", "DescribeRouteTables", "DescribeHosts", "DescribeAvailabilityZones", "DescribeInstanceTypeOfferings", "DescribeInstanceTypes"} {
		account.Errors = map[string]string{action: "UnauthorizedOperation"}
		got, err := client.Cluster(t.Context(), aws.Cluster{Subnets: []aws.Subnet{{ID: "subnet-nat"}}, Hosts: []aws.Host{{ID: "h-1"}}})
		assert.ErrorContains(t, err, action)
		assert.Zero(t, got)
	}
}

func TestAMIOwners(t *testing.T) {
	account := region()
	client := connect(t, account)
	ids := []string{"ami-1", "ami-gone", ""}
	for range 500 {
		ids = append(ids, "ami-1")
	}
	owners, err := client.AMIOwners(t.Context(), ids)
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"ami-1": "531415883065"}, owners)
	assert.Len(t, account.Calls(), 1)

	owners, err = client.AMIOwners(t.Context(), nil)
	require.NoError(t, err)
	assert.Empty(t, owners)
	assert.Empty(t, account.Calls(), "with no filter EC2 would list every public image")
}

func TestAMIsAreReadFromBothAPIs(t *testing.T) {
	provider := func(id string) aws.Provider {
		return aws.Provider{Cluster: aws.Cluster{InfraID: "demo", Region: "us-east-1", Zones: []aws.Zone{{Name: "us-east-1a"}}}, Image: machineset.Image{ID: id}}
	}
	pool, err := machineset.Build(machineset.Pool{Name: "worker"}, provider("ami-03"), machineset.Options{})
	require.NoError(t, err)
	plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider("ami-02"), machineset.Options{})
	require.NoError(t, err)
	infrastructure := func(kind string, spec map[string]any) machineset.Object {
		return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2", "kind": kind, "spec": spec}}
	}
	spec := map[string]any{"ami": map[string]any{"id": "ami-01"}}
	template := infrastructure("AWSMachineTemplate", map[string]any{"template": map[string]any{"spec": spec}})

	for _, obj := range append(plane.Objects(), pool.Sets[0].Object, template, infrastructure("AWSMachine", spec)) {
		ids, err := awsclient.AMIs([]machineset.Object{obj})
		require.NoError(t, err)
		assert.Len(t, ids, 1, obj.GetObjectKind())
	}
	ids, err := awsclient.AMIs(append(append(pool.Objects(), plane.Objects()...), template, infrastructure("AWSCluster", nil)))
	require.NoError(t, err)
	assert.Equal(t, []string{"ami-01", "ami-02", "ami-03"}, ids)
}

func TestZeroValuesAreRefusedWithNoCall(t *testing.T) {
	account := region()
	config := configFor(account.Serve(t))
	regionless := config
	regionless.Region = ""
	for want, test := range map[string]struct {
		client awsclient.Client
		ctx    context.Context
	}{
		awsclient.ErrNoService.Error(): {ctx: t.Context()},
		"no region":                    {awsclient.New(regionless), t.Context()},
		"the context is nil":           {client: awsclient.New(config)},
	} {
		_, cluster := test.client.Cluster(test.ctx, aws.Cluster{})
		_, types := test.client.InstanceTypes(test.ctx)
		_, owners := test.client.AMIOwners(test.ctx, nil)
		_, limits := test.client.Limits(test.ctx, nil)
		for _, err := range []error{cluster, types, owners, limits} {
			assert.ErrorContains(t, err, want)
		}
	}
	client := awsclient.Client{EC2: ec2.NewFromConfig(config)}
	_, err := client.Limits(t.Context(), everything)
	assert.ErrorIs(t, err, awsclient.ErrNoService)
	client.Quotas = awsclient.New(regionless).Quotas
	_, err = client.Limits(t.Context(), everything)
	assert.ErrorContains(t, err, `Client.Quotas is in region "" but Client.EC2 in "us-east-1"`)
	assert.Empty(t, account.Calls())

	assert.NotNil(t, awsclient.New(sdk.Config{}).EC2)
	ids, err := awsclient.AMIs[machineset.Object](nil)
	require.NoError(t, err)
	assert.Empty(t, ids)
	_, err = awsclient.AMIs([]machineset.Object{nil})
	assert.ErrorContains(t, err, "index 0: the object is nil")
}

func TestAnIDIsNeverAPattern(t *testing.T) {
	owners, err := connect(t, region()).AMIOwners(t.Context(), []string{"ami-*", "ami-?", `ami-\`, "ami-2"})
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"ami-2": "123"}, owners)
}
