package openstack_test

import (
	"bytes"
	"strings"
	"testing"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/servergroup"
)

type spec = machinev1alpha1.OpenstackProviderSpec

var worker = machineset.Pool{Name: "worker"}

func provider(pool openstack.Pool) openstack.Provider {
	pool.InstanceType = "m1.xlarge"
	return openstack.Provider{Cluster: openstack.Cluster{InfraID: "demo"}, Image: machineset.Image{Name: "rhcos"}, Pool: pool}
}

func build(t *testing.T, pool machineset.Pool, p openstack.Provider) machineset.Result {
	t.Helper()
	result, err := machineset.Build(pool, p, machineset.Options{})
	require.NoError(t, err)
	return result
}

func refused(t *testing.T, p openstack.Provider) []string {
	t.Helper()
	_, err := machineset.Build(worker, p, machineset.Options{})
	return fieldtest.Fields(t, err)
}

// The keys are stored in users' clusters.
func TestFailureDomainKeysArePinned(t *testing.T) {
	keys := func(pool openstack.Pool) (keys []string) {
		for _, set := range build(t, worker, provider(pool)).Sets {
			keys = append(keys, set.FailureDomain.Key)
		}
		return keys
	}
	assert.Equal(t, []string{""}, keys(openstack.Pool{}))
	assert.Equal(t, []string{"b", "dc%2F1"}, keys(openstack.Pool{Zones: []string{"b", "dc/1"}}))
	assert.Equal(t, []string{"a/cinder/fast", "a/cinder/bulk"}, keys(openstack.Pool{
		Zones: []string{"a", "a"}, RootVolume: &openstack.RootVolume{SizeGiB: 25, Zones: []string{"cinder"}, Types: []string{"fast", "bulk"}},
	}))
}

func TestVolumeTypesAloneMakeFailureDomains(t *testing.T) {
	result := build(t, worker, provider(openstack.Pool{RootVolume: &openstack.RootVolume{SizeGiB: 25, Types: []string{"fast", "bulk"}}}))
	assert.Equal(t, map[string]int32{"demo-worker-0": 2, "demo-worker-1": 1}, fieldtest.Replicas(result))
	assert.Equal(t, "bulk", fieldtest.Specs[spec](t, result)[1].RootVolume.VolumeType)
}

func TestServerGroups(t *testing.T) {
	zones := []string{"a", "b"}
	t.Run("one per zone, sized for the autoscaler's maximum", func(t *testing.T) {
		result := build(t, machineset.Pool{Name: "worker", Autoscaling: &machineset.Autoscaling{Min: 1, Max: 5}}, provider(openstack.Pool{Zones: zones}))
		assert.Equal(t, []servergroup.Wanted{
			{Name: "demo-worker-a", Policy: servergroup.SoftAntiAffinity, Members: 3},
			{Name: "demo-worker-b", Policy: servergroup.SoftAntiAffinity, Members: 2},
		}, openstack.ServerGroups(result.ServerGroups))
	})
	t.Run("one by name", func(t *testing.T) {
		result := build(t, worker, provider(openstack.Pool{Zones: zones, ServerGroup: &servergroup.Filter{Name: "own"}, ServerGroupPolicy: servergroup.AntiAffinity, MaxServersPerHost: 2}))
		assert.Equal(t, "own", fieldtest.Specs[spec](t, result)[1].ServerGroupName)
		assert.Equal(t, []servergroup.Wanted{{Name: "own", Policy: servergroup.AntiAffinity, MaxServersPerHost: 2, Members: 3}}, openstack.ServerGroups(result.ServerGroups))
	})
	t.Run("one by ID exists already", func(t *testing.T) {
		result := build(t, worker, provider(openstack.Pool{ServerGroup: &servergroup.Filter{ID: "abc"}}))
		got := fieldtest.Specs[spec](t, result)[0]
		assert.Equal(t, [2]string{"abc", ""}, [2]string{got.ServerGroupID, got.ServerGroupName})
		assert.Empty(t, openstack.ServerGroups(result.ServerGroups))
	})
	t.Run("an empty filter means none", func(t *testing.T) {
		result := build(t, worker, provider(openstack.Pool{ServerGroup: &servergroup.Filter{}}))
		assert.Empty(t, fieldtest.Specs[spec](t, result)[0].ServerGroupName)
		assert.Empty(t, result.ServerGroups)
	})
	t.Run("a control plane has one", func(t *testing.T) {
		plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider(openstack.Pool{Zones: zones}), machineset.Options{})
		require.NoError(t, err)
		assert.Equal(t, []servergroup.Wanted{{Name: "demo-master", Policy: servergroup.SoftAntiAffinity, Members: 3}}, openstack.ServerGroups(plane.ServerGroups))
	})
}

func TestARoleDoesNotRenameInfrastructure(t *testing.T) {
	port := machinev1alpha1.PortOpts{NetworkID: "sriov", VNICType: "direct"}
	got := fieldtest.Specs[spec](t, build(t, machineset.Pool{Name: "nfv", Role: "infra"}, provider(openstack.Pool{AdditionalPorts: []machinev1alpha1.PortOpts{port}, Tags: []string{"nfv"}})))[0]
	assert.Equal(t, "demo-worker", got.SecurityGroups[0].Name)
	assert.Equal(t, []machinev1alpha1.PortOpts{port}, got.Ports)
	assert.Equal(t, []string{"openshiftClusterID=demo", "nfv"}, got.Tags)
}

func TestControlPlane(t *testing.T) {
	plane, err := machineset.BuildControlPlane(machineset.Pool{}, provider(openstack.Pool{}), machineset.Options{})
	require.NoError(t, err)
	assert.Nil(t, plane.Set.Spec.Template.OpenShiftMachineV1Beta1Machine.FailureDomains, "the one domain is empty")

	for _, replicas := range []int32{-4, 1} {
		_, err = machineset.BuildControlPlane(machineset.Pool{Replicas: &replicas}, provider(openstack.Pool{}), machineset.Options{})
		assert.Equal(t, []string{"pool.replicas"}, fieldtest.Fields(t, err))
	}
}

func TestBadPools(t *testing.T) {
	one, two, three := []string{"a"}, []string{"a", "b"}, []string{"a", "b", "c"}
	for name, c := range map[string]struct {
		pool openstack.Pool
		want string
	}{
		"a zone twice":                  {openstack.Pool{Zones: []string{"a", "a", "b"}}, "zones[1]"},
		"a zone that does not exist":    {openstack.Pool{Zones: []string{"z"}}, "zones[0]"},
		"three zones, two volume zones": {openstack.Pool{Zones: three, RootVolume: &openstack.RootVolume{SizeGiB: 25, Types: one, Zones: two}}, "rootVolume.zones"},
		"three zones, two types":        {openstack.Pool{Zones: three, RootVolume: &openstack.RootVolume{SizeGiB: 25, Types: two, Zones: one}}, "rootVolume.types"},
		"no volume zone":                {openstack.Pool{Zones: one, RootVolume: &openstack.RootVolume{SizeGiB: 25, Types: one}}, "rootVolume.zones"},
		"a volume type twice":           {openstack.Pool{RootVolume: &openstack.RootVolume{SizeGiB: 25, Types: []string{"a", "a"}}}, "rootVolume.types[1]"},
		"no volume type":                {openstack.Pool{RootVolume: &openstack.RootVolume{SizeGiB: 25}}, "rootVolume.types"},
		"a small volume":                {openstack.Pool{RootVolume: &openstack.RootVolume{SizeGiB: 24, Types: one}}, "rootVolume.size"},
		"an unknown policy":             {openstack.Pool{ServerGroupPolicy: "spread"}, "serverGroupPolicy"},
		"a cap on a soft policy":        {openstack.Pool{MaxServersPerHost: 2}, "maxServersPerHost"},
		"a group by ID and name":        {openstack.Pool{ServerGroup: &servergroup.Filter{ID: "i", Name: "n"}}, "serverGroup.name"},
		"a security group by name":      {openstack.Pool{AdditionalSecurityGroupIDs: []string{"web"}}, "additionalSecurityGroupIDs[0]"},
		"a network by name":             {openstack.Pool{AdditionalNetworkIDs: []string{"storage"}}, "additionalNetworkIDs[0]"},
		"a port with no network":        {openstack.Pool{AdditionalPorts: []machinev1alpha1.PortOpts{{}}}, "additionalPorts[0].networkID"},
		"another cluster's tag":         {openstack.Pool{Tags: []string{"openshiftClusterID=other"}}, "tags[0]"},
		"another cluster's metadata":    {openstack.Pool{ServerMetadata: map[string]string{"openshiftClusterID": "other"}}, "serverMetadata[openshiftClusterID]"},
	} {
		t.Run(name, func(t *testing.T) {
			p := provider(c.pool)
			p.Cluster.Zones = three
			assert.Equal(t, []string{"pool.platform.openstack." + c.want}, refused(t, p))
		})
	}
}

func TestMissingFacts(t *testing.T) {
	assert.Equal(t, []string{"cluster.infraID", "image.name", "pool.platform.openstack.type"}, refused(t, openstack.Provider{}))

	p := provider(openstack.Pool{})
	p.Cluster.Port = &openstack.Port{}
	assert.Equal(t, []string{"cluster.port.fixedIPs"}, refused(t, p))
	p.Cluster.Port.FixedIPs = []openstack.FixedIP{{Subnet: servergroup.Filter{ID: "not-a-uuid"}}, {Subnet: servergroup.Filter{Name: "v6"}}}
	assert.Equal(t, []string{"cluster.port.network", "cluster.port.fixedIPs[0].subnet.id"}, refused(t, p))
}

func TestLearnReadsTheOlderAPIVersion(t *testing.T) {
	sets := fieldtest.Live(build(t, worker, provider(openstack.Pool{})))
	raw := &sets[0].Spec.Template.Spec.ProviderSpec.Value.Raw
	*raw = bytes.Replace(*raw, []byte(`"machine.openshift.io/v1alpha1"`), []byte(`"openstackproviderconfig.openshift.io/v1alpha1","floatingIP":"192.0.2.1","trunk":true`), 1)

	learned, err := openstack.Learn(sets)
	require.NoError(t, err)
	assert.Equal(t, "rhcos", learned.Provider.Image.Name)
	assert.True(t, learned.Provider.Cluster.Trunk)
	assert.Equal(t, []string{"spec.template.spec.providerSpec.value.floatingIP"}, learned.Dropped)
}

func TestLearnTakesAVolumeWithNoZoneOrType(t *testing.T) {
	pool := openstack.Pool{Zones: []string{"a", "b"}, RootVolume: &openstack.RootVolume{SizeGiB: 100, Types: []string{"fast", ""}, AllowDefaults: true}}
	learned, err := openstack.Learn(fieldtest.Live(build(t, worker, provider(pool))))
	require.NoError(t, err)
	assert.Empty(t, learned.Dropped)
	assert.Equal(t, pool.RootVolume, learned.Provider.Pool.RootVolume)
}

func TestLearnLeavesOutASetThatThePoolCannotHold(t *testing.T) {
	zoned := build(t, machineset.Pool{Name: "worker", Replicas: new(int32(2))}, provider(openstack.Pool{Zones: []string{"a"}}))
	learned, err := openstack.Learn(fieldtest.Live(zoned, build(t, worker, provider(openstack.Pool{}))))
	require.NoError(t, err)
	assert.Equal(t, []string{"spec.template.spec.providerSpec.value"}, learned.Dropped)
	assert.Equal(t, map[string]int32{"demo-worker-0": 2}, fieldtest.Replicas(build(t, learned.Pool, learned.Provider)))
}

func TestAGroupInTwoLetterCasesGivesAWarning(t *testing.T) {
	const id = "0a1b2c3d-aaaa-4bbb-8ccc-0123456789ab"
	p := machinesettest.OpenStack()
	p.Pool.AdditionalSecurityGroupIDs = []string{id, strings.ToUpper(id)}
	result, err := machineset.Build(machinesettest.Pool(), p, machineset.Options{})
	require.NoError(t, err)
	assert.Equal(t, []string{"pool.platform.openstack.additionalSecurityGroupIDs[1]"}, fieldtest.Warned(result))
}
