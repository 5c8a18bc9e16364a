package openstack_test

import (
	"fmt"
	"testing"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/servergroup"
)

const (
	inPool = "pool.platform.openstack."
	someID = "11111111-2222-4333-8444-555555555555"
)

func TestOnlyDefaultsAreUnstated(t *testing.T) {
	always := []string{"cloudName", "cloudsSecret.name", "cloudsSecret.namespace", "configDrive", "serverMetadata.openshiftClusterID", "userDataSecret.name"}
	assert.ElementsMatch(t, append(always, "networks", "securityGroups", "serverGroupName", "serverMetadata.Name", "tags"),
		build(t, worker, provider(openstack.Pool{})).Sets[0].Unstated)

	set := build(t, worker, provider(openstack.Pool{
		AdditionalNetworkIDs: []string{someID}, SecurityGroups: []machinev1alpha1.SecurityGroupParam{{Name: "own"}},
		ServerGroup: &servergroup.Filter{}, ServerMetadata: map[string]string{"Name": "own"}, Tags: []string{"own"},
	})).Sets[0]
	assert.ElementsMatch(t, append(always, "networks[0]", "tags[0]"), set.Unstated)
	assert.Equal(t, []string{"serverGroupName", "serverGroupID"}, set.Cleared)
}

func TestARunningPoolIsRestrictedInAZoneThatDropsOut(t *testing.T) {
	running := machineset.Options{Running: true}
	p := provider(openstack.Pool{Zones: []string{"a", "b"}, RootVolume: &openstack.RootVolume{SizeGiB: 25, Types: []string{"t"}, Zones: []string{"x", "y"}}})
	p.Cluster.Zones = []string{"a"}
	assert.Equal(t, []string{"b/y/t"}, fieldtest.Restricted(fieldtest.Tolerated(t, worker, p, running, inPool+"zones[1]")))
	p.Cluster.Zones, p.Cluster.VolumeZones = nil, []string{"y"}
	assert.Equal(t, []string{"a/x/t"}, fieldtest.Restricted(fieldtest.Tolerated(t, worker, p, running, inPool+"rootVolume.zones[0]")))
}

func TestLenientTakesASmallVolume(t *testing.T) {
	p := provider(openstack.Pool{RootVolume: &openstack.RootVolume{SizeGiB: 20, Types: []string{"t"}}})
	result := fieldtest.Tolerated(t, worker, p, machineset.Options{Lenient: true}, inPool+"rootVolume.size")
	assert.Equal(t, 20, fieldtest.Specs[spec](t, result)[0].RootVolume.Size)
}

func TestAVolumeCanLeaveItsZoneAndTypeOpen(t *testing.T) {
	specs := fieldtest.Specs[spec](t, build(t, worker, provider(openstack.Pool{
		Zones: []string{"a", "b"}, RootVolume: &openstack.RootVolume{SizeGiB: 25, Types: []string{"", "fast"}, AllowDefaults: true},
	})))
	assert.Equal(t, &machinev1alpha1.RootVolume{SourceUUID: "rhcos", Size: 25}, specs[0].RootVolume)
	assert.Equal(t, "fast", specs[1].RootVolume.VolumeType)
}

func TestAPoolsOwnNetwork(t *testing.T) {
	p := provider(openstack.Pool{Networks: []machinev1alpha1.NetworkParam{{UUID: someID}}})
	p.Cluster.Networks, p.Cluster.PrimarySubnet = []machinev1alpha1.NetworkParam{{UUID: "shared"}}, "shared"
	got := fieldtest.Specs[spec](t, build(t, worker, p))[0]
	assert.Equal(t, p.Pool.Networks, got.Networks)
	assert.Empty(t, got.PrimarySubnet)

	p.Pool.Networks[0].UUID = ""
	assert.Equal(t, []string{inPool + "networks[0]"}, refused(t, p))
}

func TestTagsLeaveRoomForTheProviders(t *testing.T) {
	p := provider(openstack.Pool{})
	for i := range 47 {
		p.Pool.Tags = append(p.Pool.Tags, fmt.Sprint("tag", i))
	}
	assert.Len(t, fieldtest.Specs[spec](t, build(t, worker, p))[0].Tags, 48)
	p.Pool.Tags = append(p.Pool.Tags, "one-more")
	assert.Equal(t, []string{inPool + "tags"}, refused(t, p))
}

func TestAnUnavailableZoneIsRestrictedButNoError(t *testing.T) {
	p := provider(openstack.Pool{Zones: []string{"a", "b", "c"}, RootVolume: &openstack.RootVolume{SizeGiB: 100, Types: []string{"t"}, Zones: []string{"x", "y", "z"}}})
	p.Cluster.UnavailableZones, p.Cluster.UnavailableVolumeZones = []string{"a", "other"}, []string{"z"}
	result := build(t, worker, p)
	assert.Len(t, result.Sets, 3)
	assert.Equal(t, []string{"a/x/t", "c/z/t"}, fieldtest.Restricted(result))
	assert.Subset(t, fieldtest.Warned(result), []string{inPool + "zones", inPool + "rootVolume.zones"})
}
