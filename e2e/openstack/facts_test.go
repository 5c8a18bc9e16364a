package openstack_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/flavors"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/quotasets"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
	"github.com/poolwright/poolwright/servergroup"
)

// addFlavor creates a flavor for the length of the test.
func (p project) addFlavor(t *testing.T, size machineset.InstanceType, public bool) string {
	t.Helper()
	flavor, err := flavors.Create(t.Context(), p.admin.Compute, flavors.CreateOpts{
		Name: size.Name, VCPUs: int(size.VCPUs), RAM: int(size.MemoryMiB), Disk: new(100), IsPublic: &public,
	}).Extract()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, flavors.Delete(context.Background(), p.admin.Compute, flavor.ID).Err) })
	return flavor.ID
}

func TestFlavors(t *testing.T) {
	p := newProject(t)
	var want []machineset.InstanceType
	for i := range int64(7) {
		want = append(want, machineset.InstanceType{Name: fmt.Sprint("m", i), VCPUs: i + 1, MemoryMiB: 2048 << i})
		want[i].ID = p.addFlavor(t, want[i], true)
	}
	p.addFlavor(t, machineset.InstanceType{Name: "private", VCPUs: 1, MemoryMiB: 1}, false)

	types, err := p.InstanceTypes(t.Context())
	require.NoError(t, err)
	assert.Equal(t, want, types)

	id, err := p.Resolve(t.Context(), servergroup.KindFlavor, servergroup.Filter{Name: "m6"})
	require.NoError(t, err)
	assert.Equal(t, want[6].ID, id)
	_, err = p.Resolve(t.Context(), servergroup.KindFlavor, servergroup.Filter{Name: "private"})
	assert.ErrorIs(t, err, servergroup.ErrNoMatch)
}

func TestLimits(t *testing.T) {
	p := newProject(t)
	busy, idle := p.addGroup(t, "busy"), p.addGroup(t, "idle")
	p.addServer(t, busy, 4, 8192)
	p.setQuota(t, quotasets.UpdateOpts{Cores: new(-1), Instances: new(0), ServerGroups: new(1)})

	limits, err := p.Limits(t.Context())
	require.NoError(t, err)

	assert.Equal(t, []quota.Limit{
		{Quota: quota.OpenStackInstances, Max: 0, InUse: 1},
		{Quota: quota.OpenStackCores, Max: quota.Unlimited, InUse: 4},
		{Quota: quota.OpenStackRAM, Max: 51200, InUse: 8192},
		{Quota: quota.OpenStackServerGroups, Max: 1, InUse: 2},
		{Quota: quota.OpenStackServerGroupMembers, Max: 10, InUseBy: map[string]int64{"busy": 1, busy: 1, "idle": 0, idle: 0}},
	}, limits[:5])
	require.NotEmpty(t, limits[5:])
	for _, limit := range limits[5:] {
		assert.Contains(t, limit.Unknown, "no such service", "this cloud has no Cinder or Neutron")
	}
}
