package aws_test

import (
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
)

const (
	inPool  = "pool.platform.aws."
	newYork = "us-east-1-nyc-1a"
)

var running, lenient = machineset.Options{Running: true}, machineset.Options{Lenient: true}

func TestOnlyDefaultsAreUnstated(t *testing.T) {
	p := provider(aws.Pool{})
	assert.ElementsMatch(t, []string{
		"blockDevices[0].ebs.encrypted", "blockDevices[0].ebs.volumeSize", "blockDevices[0].ebs.volumeType", "credentialsSecret.name",
		"iamInstanceProfile", "instanceType", "securityGroups", "subnet", "tags", "userDataSecret.name",
	}, build(t, worker, p).Sets[0].Unstated)

	p.Cluster.CredentialsSecret, p.Cluster.Compute.UserDataSecret = "creds", "ignition"
	p.Pool = aws.Pool{
		InstanceType: "m5.xlarge", IAMProfile: "own", RootVolume: aws.RootVolume{Type: "gp3", SizeGiB: 120, KMSKeyID: "key"},
		Subnets: []aws.PoolSubnet{{Zone: zoneA, ID: "s-a"}}, AdditionalSecurityGroupIDs: []string{"sg-1"}, UserTags: map[string]string{"a": "b"},
		HostPlacement: &aws.HostPlacement{Affinity: "AnyAvailable"},
	}
	set := build(t, worker, p).Sets[0]
	assert.ElementsMatch(t, []string{"securityGroups[0]", "securityGroups[1]", "tags[0]"}, set.Unstated)
	assert.Empty(t, set.Defaulted)
	assert.Equal(t, []string{"placement.host"}, set.Cleared)
}

func TestAChoiceAmongSubnetsIsADefault(t *testing.T) {
	p := provider(aws.Pool{InstanceType: "m5.xlarge"})
	p.Cluster.Subnets = []aws.Subnet{{ID: "a1", Zone: zoneA}, {ID: "a2", Zone: zoneA}, {ID: "b", Zone: zoneB}}
	sets := build(t, worker, p).Sets
	assert.Equal(t, []string{"subnet", "publicIp"}, sets[0].Defaulted)
	assert.Empty(t, sets[1].Defaulted)
}

func TestARunningPoolIsRestrictedWhereTheFactsObject(t *testing.T) {
	for name, c := range map[string]struct {
		change     func(*aws.Provider)
		path       string
		restricted []string
	}{
		"a zone drops out":   {func(p *aws.Provider) { p.Cluster.Zones = p.Cluster.Zones[:2] }, "zones[1]", []string{zoneB}},
		"a subnet drops out": {func(p *aws.Provider) { p.Cluster.Subnets = []aws.Subnet{{ID: "s", Zone: zoneB}} }, "zones[0]", []string{zoneA}},
		"a zone loses the type": {
			func(p *aws.Provider) { p.Cluster.Zones[1].InstanceTypes = []string{} }, "zones[0]", []string{zoneA},
		},
		"the type is restricted": {
			func(p *aws.Provider) {
				p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "m5.xlarge", Restricted: true}}
			}, "type", []string{zoneA, zoneB},
		},
		"a host drops out": {
			func(p *aws.Provider) {
				p.Pool.HostPlacement = &aws.HostPlacement{Affinity: "DedicatedHost", DedicatedHosts: []aws.DedicatedHost{{ID: "h-00000001"}, {ID: "h-00000009"}}}
			}, "hostPlacement.dedicatedHost[1].id", []string{zoneB},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := provider(aws.Pool{InstanceType: "m5.xlarge", Zones: []string{zoneA, zoneB}})
			c.change(&p)
			result := fieldtest.Tolerated(t, worker, p, running, inPool+c.path)
			assert.Equal(t, []string{zoneA, zoneB}, zonesOf(result))
			assert.Equal(t, c.restricted, fieldtest.Restricted(result))
		})
	}
}

func TestARunningPoolIsStillRefusedItsOwnMistakes(t *testing.T) {
	_, err := machineset.Build(worker, provider(aws.Pool{Zones: []string{"eu-west-1a"}}), running)
	assert.Equal(t, []string{inPool + "zones[0]"}, fieldtest.Fields(t, err))
}

func TestAnEdgeZoneThatTheFactsLackGetsNoOrdinaryWorkers(t *testing.T) {
	for _, edge := range []string{newYork, "us-east-1-wl1-bos-wlz-1"} {
		p := provider(aws.Pool{})
		p.Cluster.Subnets = []aws.Subnet{{ID: "s-1", Zone: zoneA}, {ID: "s-2", Zone: edge}}
		assert.Equal(t, []string{zoneA}, zonesOf(build(t, worker, p)))

		p.Pool.Zones = []string{zoneA, edge}
		result := build(t, worker, p)
		assert.Equal(t, []string{zoneA}, zonesOf(result))
		assert.Equal(t, []string{inPool + "zones[1]"}, fieldtest.Warned(result))
		assert.False(t, result.Excludes(machineset.FailureDomain{Key: edge, Zone: edge}), "so a plan keeps its set")

		_, err := machineset.BuildControlPlane(machineset.Pool{Name: "master"}, p, machineset.Options{})
		assert.Equal(t, []string{inPool + "zones[1]"}, fieldtest.Fields(t, err))

		p.Pool.Zones = []string{edge}
		assert.Equal(t, []string{edge}, fieldtest.Restricted(fieldtest.Tolerated(t, worker, p, running, inPool+"zones[0]")))
	}
}

func TestAZoneThatIsListedWithNoTypeIsOrdinary(t *testing.T) {
	p := provider(aws.Pool{})
	p.Cluster.Zones = []aws.Zone{{Name: zoneA}, {Name: newYork}}
	result := build(t, worker, p)
	assert.Equal(t, []string{newYork, zoneA}, zonesOf(result))
	assert.Equal(t, []string{"cluster.zones[1].type"}, fieldtest.Warned(result))
}

func TestARunningEdgePoolLeavesOutAZoneWhoseLabelsAreNotKnown(t *testing.T) {
	result := fieldtest.Tolerated(t, worker, provider(aws.Pool{Edge: true, Zones: []string{boston, newYork}}), running, inPool+"zones[1]")
	assert.Equal(t, []string{boston}, zonesOf(result))
	assert.False(t, result.Excludes(machineset.FailureDomain{Key: newYork, Zone: newYork}), "so a plan keeps its set")
}

func TestLenientTakesWhatOnlyTheInstallerRefuses(t *testing.T) {
	for path, pool := range map[string]aws.Pool{
		"type":                           {InstanceType: "c5.large"},
		"rootVolume.iops":                {RootVolume: aws.RootVolume{Type: "gp2", IOPS: 100}},
		"userTags[kubernetes.io/role/x]": {UserTags: map[string]string{"kubernetes.io/role/x": "1"}},
		"additionalSecurityGroupIDs":     {AdditionalSecurityGroupIDs: []string{"sg-1"}},
	} {
		p := provider(pool)
		p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "c5.large", VCPUs: 2, MemoryMiB: 4096}}
		assert.Empty(t, fieldtest.Restricted(fieldtest.Tolerated(t, worker, p, lenient, inPool+path)))
	}
	_, err := machineset.Build(worker, provider(aws.Pool{UserTags: map[string]string{"aws:x": "", "kubernetes.io/cluster/demo": "shared"}}), lenient)
	assert.Len(t, fieldtest.Fields(t, err), 2, "EC2 refuses these")
}

func TestAPoolsOwnDisksKeyAndNetwork(t *testing.T) {
	groups := []machinev1beta1.AWSResourceReference{{ID: new("sg-own")}}
	result := build(t, machineset.Pool{Name: "db", UserDataSecret: "db-user-data"}, provider(aws.Pool{
		KeyName: "ops", SecurityGroups: groups, Subnets: []aws.PoolSubnet{{Zone: zoneB, ID: "s-db", Public: true}},
		RootVolume:  aws.RootVolume{KMSKeyID: "alias/root"},
		DataVolumes: []aws.DataVolume{{DeviceName: "/dev/sdb", SizeGiB: 500, Type: "st1", Encrypted: new(false)}},
	}))
	require.Equal(t, []string{zoneB}, zonesOf(result))
	assert.True(t, result.Excludes(machineset.FailureDomain{Key: zoneA, Zone: zoneA}))
	got := fieldtest.Specs[spec](t, result)[0]
	assert.Equal(t, []string{"ops", "s-db", "alias/root", "db-user-data"},
		[]string{*got.KeyName, *got.Subnet.ID, *got.BlockDevices[0].EBS.KMSKey.ID, got.UserDataSecret.Name})
	assert.True(t, *got.PublicIP)
	assert.Equal(t, groups, got.SecurityGroups)
	assert.Equal(t, machinev1beta1.BlockDeviceMappingSpec{
		DeviceName: new("/dev/sdb"), EBS: &machinev1beta1.EBSBlockDeviceSpec{Encrypted: new(false), VolumeSize: new(int64(500)), VolumeType: new("st1")},
	}, got.BlockDevices[1])
}

func TestLegacyNames(t *testing.T) {
	p := provider(aws.Pool{})
	p.Cluster.LegacyNames = true
	got := fieldtest.Specs[spec](t, build(t, worker, p))[0]
	require.Len(t, got.SecurityGroups, 1)
	assert.Equal(t, []string{"demo-worker-sg"}, got.SecurityGroups[0].Filters[0].Values)
	assert.Equal(t, []string{"demo-private-us-east-1a"}, got.Subnet.Filters[0].Values)
}

func TestAnImageByNameIsTextAndIsFlagged(t *testing.T) {
	p := provider(aws.Pool{})
	p.Image = machineset.Image{Name: `rhcos*?\`}
	result := build(t, worker, p)
	assert.Equal(t, []string{`rhcos\*\?\\`}, fieldtest.Specs[spec](t, result)[0].AMI.Filters[0].Values)
	assert.Equal(t, []string{"image.name"}, fieldtest.Warned(result))
}

func TestWindows(t *testing.T) {
	pool := machineset.Pool{Name: "win", OperatingSystem: machineset.Windows}
	_, err := machineset.Build(pool, provider(aws.Pool{}), machineset.Options{})
	assert.Equal(t, []string{inPool + "amiID"}, fieldtest.Fields(t, err))

	result := build(t, pool, provider(aws.Pool{AMIID: "ami-windows"}))
	template := result.MachineSets()[0].Spec.Template
	assert.Equal(t, "Windows", template.Labels["machine.openshift.io/os-id"])
	assert.Contains(t, template.Spec.Labels, "node-role.kubernetes.io/worker")
	assert.Equal(t, "windows-user-data", result.Secrets[0].Name)
}

func TestASetAtZeroDescribesItsNode(t *testing.T) {
	p := provider(aws.Pool{InstanceType: "m5.xlarge"})
	p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "m5.xlarge", VCPUs: 4, MemoryMiB: 16384}}
	annotations := build(t, machineset.Pool{Name: "w", Autoscaling: &machineset.Autoscaling{Max: 3}}, p).MachineSets()[0].Annotations
	assert.Equal(t, "120Gi", annotations["capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk"])
	assert.Equal(t, "kubernetes.io/arch=amd64,node-role.kubernetes.io/worker=,node.kubernetes.io/instance-type=m5.xlarge,"+
		"topology.ebs.csi.aws.com/zone=us-east-1a,topology.kubernetes.io/region=us-east-1,topology.kubernetes.io/zone=us-east-1a",
		annotations["capacity.cluster-autoscaler.kubernetes.io/labels"])
}

func TestARunningPoolOutlivesASubnetWhoseZoneIsLost(t *testing.T) {
	p := provider(aws.Pool{})
	p.Cluster.Subnets = []aws.Subnet{{ID: "s-a", Zone: zoneA}, {ID: "s-b"}}
	assert.Equal(t, []string{zoneA}, zonesOf(fieldtest.Tolerated(t, worker, p, running, "cluster.subnets[1].zone")))
}

func TestAReservedPoolDoesNotSpreadWhenTheFactsGainAZone(t *testing.T) {
	result := fieldtest.Tolerated(t, worker, provider(aws.Pool{CapacityReservation: &aws.CapacityReservation{ID: reservation}}), running, inPool+"zones")
	assert.Equal(t, zonesOf(result), fieldtest.Restricted(result))
}

func TestAnUnavailableZoneIsRestrictedButNoError(t *testing.T) {
	p := provider(aws.Pool{})
	p.Cluster.Zones, p.Cluster.UnavailableZones = []aws.Zone{{Name: zoneA}, {Name: zoneB}}, []string{zoneB}
	unasked := build(t, worker, p)
	require.Len(t, unasked.Sets, 1)
	assert.Equal(t, zoneA, unasked.Sets[0].FailureDomain.Zone)

	p.Pool.Zones = []string{zoneA, zoneB}
	named := build(t, worker, p)
	assert.Len(t, named.Sets, 2)
	assert.Equal(t, []string{zoneB}, fieldtest.Restricted(named))
	assert.Contains(t, fieldtest.Warned(named), inPool+"zones")

	p.Pool.Zones, p.Cluster.UnavailableZones = nil, []string{zoneA, zoneB}
	assert.Equal(t, []string{zoneA, zoneB}, fieldtest.Restricted(build(t, worker, p)), "with no zone left, the pool can still shrink")
}
