package aws_test

import (
	"fmt"
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
)

type spec = machinev1beta1.AWSMachineProviderConfig

const (
	zoneA, zoneB, zoneC = "us-east-1a", "us-east-1b", "us-east-1c"
	boston              = "us-east-1-bos-1a"
	reservation         = "cr-0123456789abcdef0"
)

var worker = machineset.Pool{Name: "worker"}

// provider lists its zones out of order, as EC2 may.
func provider(pool aws.Pool) aws.Provider {
	return aws.Provider{
		Cluster: aws.Cluster{
			InfraID: "demo", Region: "us-east-1",
			Zones: []aws.Zone{{Name: zoneC}, {Name: zoneA}, {Name: "us-east-1e"}, {Name: zoneB}, {Name: boston, Type: aws.LocalZone, Group: "us-east-1-bos-1", Parent: zoneB}},
			Hosts: []aws.Host{{ID: "h-00000001", Zone: zoneA}, {ID: "h-00000002", Zone: zoneA}},
		},
		Image: machineset.Image{ID: "ami-1"},
		Pool:  pool,
	}
}

func build(t *testing.T, pool machineset.Pool, p aws.Provider) machineset.Result {
	t.Helper()
	result, err := machineset.Build(pool, p, machineset.Options{})
	require.NoError(t, err)
	return result
}

func refused(t *testing.T, p aws.Provider) []string {
	t.Helper()
	_, err := machineset.Build(worker, p, machineset.Options{})
	return fieldtest.Fields(t, err)
}

func zonesOf(result machineset.Result) (zones []string) {
	for _, set := range result.Sets {
		zones = append(zones, set.FailureDomain.Zone)
	}
	return zones
}

func TestDefaultZones(t *testing.T) {
	t.Run("are the ordinary ones, sorted", func(t *testing.T) {
		result := build(t, worker, provider(aws.Pool{}))
		assert.Equal(t, []string{zoneA, zoneB, zoneC}, zonesOf(result))
		assert.Equal(t, []string{"instanceType", "subnet", "publicIp"}, result.Sets[0].Defaulted)
		assert.Empty(t, result.Scope.Zones)
	})
	t.Run("need a subnet", func(t *testing.T) {
		p := provider(aws.Pool{})
		p.Cluster.Subnets = []aws.Subnet{{ID: "s-c", Zone: zoneC}, {ID: "s-b", Zone: zoneB, Public: true}, {ID: "s-a", Zone: zoneA}, {ID: "s-edge", Zone: boston}}
		assert.Equal(t, []string{zoneA, zoneC}, zonesOf(build(t, worker, p)))
	})
	t.Run("must be the region's", func(t *testing.T) {
		p := provider(aws.Pool{})
		p.Cluster.Region = "eu-west-1"
		assert.Equal(t, []string{"cluster.zones"}, refused(t, p))
		p.Cluster.Subnets = []aws.Subnet{{ID: "s-a", Zone: zoneA}}
		assert.Equal(t, []string{"cluster.subnets"}, refused(t, p))
	})
	t.Run("must be known", func(t *testing.T) {
		p := provider(aws.Pool{})
		p.Cluster.Zones = nil
		assert.Equal(t, []string{"cluster.zones"}, refused(t, p))
		_, err := machineset.BuildControlPlane(machineset.Pool{}, p, machineset.Options{})
		assert.Equal(t, []string{"cluster.zones"}, fieldtest.Fields(t, err))
	})
}

func TestOfferings(t *testing.T) {
	p := provider(aws.Pool{InstanceType: "g5.2xlarge"})
	p.Cluster.Zones[1].InstanceTypes = []string{"m5.xlarge"}
	assert.Equal(t, []string{zoneB, zoneC}, zonesOf(build(t, worker, p)), "a zone without the type gets no machines")

	p.Pool.Zones = []string{zoneB, zoneA}
	assert.Equal(t, []string{"pool.platform.aws.zones[1]"}, refused(t, p), "unless the pool named it")

	p.Pool.InstanceType = ""
	assert.Equal(t, "m5.xlarge", fieldtest.Specs[spec](t, build(t, worker, p))[0].InstanceType, "the default is one that all zones offer")

	p.Pool, p.Cluster.Zones = aws.Pool{InstanceType: "g5.2xlarge"}, p.Cluster.Zones[1:2]
	assert.Equal(t, []string{"pool.platform.aws.type"}, refused(t, p), "no zone is left")
}

func TestSpotNeedsATypeThatIsSoldSo(t *testing.T) {
	p := provider(aws.Pool{InstanceType: "hpc6a.48xlarge"})
	p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "hpc6a.48xlarge", NoSpot: true}}
	assert.NotEmpty(t, build(t, worker, p).Sets)

	p.Pool.SpotMarketOptions = &machinev1beta1.SpotMarketOptions{}
	assert.Equal(t, []string{"pool.platform.aws.type"}, refused(t, p))
}

func TestEdgeReplicas(t *testing.T) {
	p := provider(aws.Pool{Edge: true, Zones: []string{boston}})
	assert.Equal(t, map[string]int32{"demo-edge-" + boston: 1}, fieldtest.Replicas(build(t, machineset.Pool{Name: "edge"}, p)))
	assert.Equal(t, map[string]int32{"demo-edge-" + boston: 0}, fieldtest.Replicas(build(t, machineset.Pool{Name: "edge", Replicas: new(int32(0))}, p)))
}

func TestAnEdgeZoneWithNoDefaultTypeIsAnError(t *testing.T) {
	const wavelength = "us-east-1-wl1-bos-wlz-1"
	p := provider(aws.Pool{Edge: true})
	p.Cluster.Zones = append(p.Cluster.Zones, aws.Zone{Name: wavelength, Type: aws.WavelengthZone, InstanceTypes: []string{"t3.xlarge"}})
	p.Cluster.Subnets = []aws.Subnet{{ID: "s-1", Zone: boston}, {ID: "s-2", Zone: wavelength}}
	assert.Equal(t, []string{"pool.platform.aws.type"}, refused(t, p))

	p.Pool.InstanceType = "t3.xlarge"
	assert.Equal(t, []string{boston, wavelength}, zonesOf(build(t, worker, p)))
}

func TestAHostCanStateItsZone(t *testing.T) {
	hosts := &aws.HostPlacement{Affinity: "DedicatedHost", DedicatedHosts: []aws.DedicatedHost{{ID: "h-00000009", Zone: zoneB}}}
	specs := fieldtest.Specs[spec](t, build(t, worker, provider(aws.Pool{HostPlacement: hosts})))
	assert.Nil(t, specs[0].Placement.Host)
	assert.Equal(t, "h-00000009", specs[1].Placement.Host.DedicatedHost.ID)
}

func TestProvisionedVolumesWarnWithoutIOPS(t *testing.T) {
	result := build(t, worker, provider(aws.Pool{RootVolume: aws.RootVolume{Type: "io2"}}))
	require.Len(t, result.Warnings, 1)
	assert.Equal(t, "pool.platform.aws.rootVolume.iops", result.Warnings[0].Field)
}

func TestPublicOnlyPrefersPublicSubnets(t *testing.T) {
	p := provider(aws.Pool{})
	p.Cluster.PublicOnly, p.Cluster.Subnets = true, []aws.Subnet{{ID: "private", Zone: zoneA}, {ID: "public", Zone: zoneA, Public: true}}
	got := fieldtest.Specs[spec](t, build(t, worker, p))[0]
	assert.Equal(t, "public", *got.Subnet.ID)
	assert.True(t, *got.PublicIP)
}

func TestDayTwoFields(t *testing.T) {
	t.Run("spot is asked for by an empty block", func(t *testing.T) {
		result := build(t, worker, provider(aws.Pool{SpotMarketOptions: &machinev1beta1.SpotMarketOptions{}}))
		assert.NotNil(t, fieldtest.Specs[spec](t, result)[0].SpotMarketOptions)
	})
	t.Run("reservation and placement group", func(t *testing.T) {
		got := fieldtest.Specs[spec](t, build(t, worker, provider(aws.Pool{
			Zones:               []string{zoneA},
			CapacityReservation: &aws.CapacityReservation{ID: reservation, CapacityBlock: true},
			PlacementGroup:      &aws.PlacementGroup{Name: "racks", Partition: 3},
		})))[0]
		assert.Equal(t, reservation, got.CapacityReservationID)
		assert.Equal(t, machinev1beta1.MarketTypeCapacityBlock, got.MarketType)
		assert.Equal(t, "racks", got.PlacementGroupName)
		assert.Equal(t, new(int32(3)), got.PlacementGroupPartition)
	})
	t.Run("pool tags win, and all are sorted", func(t *testing.T) {
		p := provider(aws.Pool{UserTags: map[string]string{"team": "ml", "app": "train"}})
		p.Cluster.UserTags = map[string]string{"team": "platform", "env": "prod"}
		assert.Equal(t, []machinev1beta1.TagSpecification{
			{Name: "kubernetes.io/cluster/demo", Value: "owned"}, {Name: "app", Value: "train"}, {Name: "env", Value: "prod"}, {Name: "team", Value: "ml"},
		}, fieldtest.Specs[spec](t, build(t, worker, p))[0].Tags)
	})
}

func TestAnOlderClusterKeepsItsNames(t *testing.T) {
	named := func(name string) []machinev1beta1.Filter {
		return []machinev1beta1.Filter{{Name: "tag:Name", Values: []string{name}}}
	}
	p := provider(aws.Pool{})
	p.Cluster.CredentialsSecret = "creds"
	p.Cluster.Subnets = []aws.Subnet{{Filters: named("demo-private-" + zoneA), Zone: zoneA}}
	p.Cluster.Compute = aws.Resources{SecurityGroups: []machinev1beta1.AWSResourceReference{{Filters: named("demo-worker-sg")}}, InstanceProfile: "nodes", UserDataSecret: "ignition"}

	result := build(t, worker, p)
	got := fieldtest.Specs[spec](t, result)[0]
	assert.Equal(t, p.Cluster.Compute.SecurityGroups, got.SecurityGroups)
	assert.Equal(t, named("demo-private-"+zoneA), got.Subnet.Filters)
	assert.Equal(t, "nodes", *got.IAMInstanceProfile.ID)
	assert.Equal(t, "[openshift-machine-api/ignition openshift-machine-api/creds]", fmt.Sprint(result.Secrets))
}

func TestBadPools(t *testing.T) {
	hosts := func(affinity machinev1beta1.HostAffinity, ids ...string) *aws.HostPlacement {
		placement := &aws.HostPlacement{Affinity: affinity}
		for _, id := range ids {
			placement.DedicatedHosts = append(placement.DedicatedHosts, aws.DedicatedHost{ID: id})
		}
		return placement
	}
	manyTags := map[string]string{}
	for i := range 26 {
		manyTags[fmt.Sprint("tag", i)] = ""
	}
	for name, c := range map[string]struct {
		pool aws.Pool
		want string
	}{
		"a zone twice":                {aws.Pool{Zones: []string{zoneA, zoneA}}, "zones[1]"},
		"too many zones":              {aws.Pool{Zones: make([]string, 101)}, "zones"},
		"another region's zone":       {aws.Pool{Zones: []string{"eu-west-1a"}}, "zones[0]"},
		"a zone that does not exist":  {aws.Pool{Zones: []string{"us-east-1z"}}, "zones[0]"},
		"an edge zone":                {aws.Pool{Zones: []string{boston}}, "zones[0]"},
		"edge without zones":          {aws.Pool{Edge: true}, "zones"},
		"edge in an unknown zone":     {aws.Pool{Edge: true, Zones: []string{"us-east-1-nyc-1a"}}, "zones[0]"},
		"edge in an ordinary zone":    {aws.Pool{Edge: true, Zones: []string{zoneA}}, "zones[0]"},
		"an unknown volume type":      {aws.Pool{RootVolume: aws.RootVolume{Type: "gp4"}}, "rootVolume.type"},
		"a negative volume":           {aws.Pool{RootVolume: aws.RootVolume{SizeGiB: -1}}, "rootVolume.size"},
		"a volume that cannot boot":   {aws.Pool{RootVolume: aws.RootVolume{Type: "st1", SizeGiB: 500}}, "rootVolume.type"},
		"too few iops":                {aws.Pool{DataVolumes: []aws.DataVolume{{DeviceName: "/dev/sdb", SizeGiB: 8, IOPS: 2999}}}, "dataVolumes[0].iops"},
		"a second root":               {aws.Pool{DataVolumes: []aws.DataVolume{{DeviceName: "/dev/xvda", SizeGiB: 8}}}, "dataVolumes[0].deviceName"},
		"two keys":                    {aws.Pool{RootVolume: aws.RootVolume{KMSKeyARN: "a", KMSKeyID: "b"}}, "rootVolume.kmsKeyID"},
		"a key pair beyond ASCII":     {aws.Pool{KeyName: "clé"}, "keyName"},
		"a subnet with no ID":         {aws.Pool{Subnets: []aws.PoolSubnet{{Zone: zoneA}}}, "subnets[0].id"},
		"two subnets in a zone":       {aws.Pool{Subnets: []aws.PoolSubnet{{Zone: zoneA, ID: "a"}, {Zone: zoneA, ID: "b"}}}, "subnets[1].zone"},
		"a group that is any":         {aws.Pool{SecurityGroups: []machinev1beta1.AWSResourceReference{{}}}, "securityGroups[0].id"},
		"a malformed host":            {aws.Pool{HostPlacement: hosts("DedicatedHost", "h-1")}, "hostPlacement.dedicatedHost[0].id"},
		"spot in a reservation":       {aws.Pool{Zones: []string{zoneA}, CapacityReservation: &aws.CapacityReservation{ID: reservation}, SpotMarketOptions: &machinev1beta1.SpotMarketOptions{}}, "spotMarketOptions"},
		"iops on gp2":                 {aws.Pool{RootVolume: aws.RootVolume{Type: "gp2", IOPS: 100}}, "rootVolume.iops"},
		"throughput on io2":           {aws.Pool{RootVolume: aws.RootVolume{Type: "io2", IOPS: 4000, ThroughputMiB: 200}}, "rootVolume.throughput"},
		"throughput too low":          {aws.Pool{RootVolume: aws.RootVolume{ThroughputMiB: 124}}, "rootVolume.throughput"},
		"throughput beyond the iops":  {aws.Pool{RootVolume: aws.RootVolume{ThroughputMiB: 751}}, "rootVolume.throughput"},
		"authentication misspelt":     {aws.Pool{MetadataService: machinev1beta1.MetadataServiceOptions{Authentication: "required"}}, "metadataService.authentication"},
		"role and profile":            {aws.Pool{IAMRole: "r", IAMProfile: "p"}, "iamRole"},
		"groups without own subnets":  {aws.Pool{AdditionalSecurityGroupIDs: []string{"sg-1"}}, "additionalSecurityGroupIDs"},
		"empty CPU options":           {aws.Pool{CPUOptions: &machinev1beta1.CPUOptions{}}, "cpuOptions.confidentialCompute"},
		"hosts not listed":            {aws.Pool{HostPlacement: hosts("DedicatedHost")}, "hostPlacement.dedicatedHost"},
		"hosts without the affinity":  {aws.Pool{HostPlacement: hosts("AnyAvailable", "h-00000001")}, "hostPlacement.dedicatedHost"},
		"an unknown host":             {aws.Pool{HostPlacement: hosts("DedicatedHost", "h-00000009")}, "hostPlacement.dedicatedHost[0].id"},
		"a host in the wrong zone":    {aws.Pool{HostPlacement: &aws.HostPlacement{Affinity: "DedicatedHost", DedicatedHosts: []aws.DedicatedHost{{ID: "h-00000001", Zone: zoneB}}}}, "hostPlacement.dedicatedHost[0].zone"},
		"two hosts in a zone":         {aws.Pool{HostPlacement: hosts("DedicatedHost", "h-00000001", "h-00000002")}, "hostPlacement.dedicatedHost[1].id"},
		"spot on a host":              {aws.Pool{HostPlacement: hosts("DedicatedHost", "h-00000001"), SpotMarketOptions: &machinev1beta1.SpotMarketOptions{}}, "spotMarketOptions"},
		"a price that is no number":   {aws.Pool{SpotMarketOptions: &machinev1beta1.SpotMarketOptions{MaxPrice: new("$1")}}, "spotMarketOptions.maxPrice"},
		"a reservation in many zones": {aws.Pool{CapacityReservation: &aws.CapacityReservation{ID: reservation}}, "zones"},
		"partition 8":                 {aws.Pool{PlacementGroup: &aws.PlacementGroup{Name: "g", Partition: 8}}, "placementGroup.partition"},
		"the Name tag":                {aws.Pool{UserTags: map[string]string{"Name": "x"}}, "userTags[Name]"},
		"a Kubernetes tag":            {aws.Pool{UserTags: map[string]string{"x.kubernetes.io/y": ""}}, "userTags[x.kubernetes.io/y]"},
		"a long tag":                  {aws.Pool{UserTags: map[string]string{"k": strings.Repeat("v", 257)}}, "userTags[k]"},
		"26 tags":                     {aws.Pool{UserTags: manyTags}, "userTags"},
		"a type too small":            {aws.Pool{InstanceType: "t3.small"}, "type"},
	} {
		t.Run(name, func(t *testing.T) {
			p := provider(c.pool)
			p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "t3.small", VCPUs: 2, MemoryMiB: 2048}}
			assert.Equal(t, []string{"pool.platform.aws." + c.want}, refused(t, p))
		})
	}
}

func TestMissingFacts(t *testing.T) {
	assert.Equal(t, []string{"cluster.infraID", "cluster.region", "image.id", "cluster.zones"}, refused(t, aws.Provider{}))

	p := provider(aws.Pool{Zones: []string{zoneA}})
	p.Cluster.Subnets = []aws.Subnet{{ID: "s-1", Roles: []aws.SubnetRole{aws.ClusterNode}}, {ID: "s-2", Zone: zoneB}}
	assert.Equal(t, []string{"cluster.subnets[0].zone", "cluster.subnets[1].roles", "pool.platform.aws.zones[0]"}, refused(t, p))
}

func TestBadControlPlanes(t *testing.T) {
	p := provider(aws.Pool{InstanceType: "m6i.large", SpotMarketOptions: &machinev1beta1.SpotMarketOptions{}, HostPlacement: &aws.HostPlacement{Affinity: "AnyAvailable"}})
	p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "m6i.large", VCPUs: 2, MemoryMiB: 8192}}
	_, err := machineset.BuildControlPlane(machineset.Pool{Architecture: machineset.S390X}, p, machineset.Options{})
	assert.Equal(t, []string{"pool.architecture", "pool.platform.aws.hostPlacement", "pool.platform.aws.spotMarketOptions", "pool.platform.aws.type"}, fieldtest.Fields(t, err))
}
