package openstack_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/quota"
	"github.com/poolwright/poolwright/servergroup"
)

func TestFromCredentialsToGroupsAndQuota(t *testing.T) {
	p := newProject(t)
	p.addFlavor(t, machineset.InstanceType{Name: "m1.xlarge", VCPUs: 8, MemoryMiB: 16384}, true)

	cluster, err := p.Cluster(t.Context(), openstack.Cluster{InfraID: "prod"})
	require.NoError(t, err)
	assert.Equal(t, []string{"nova"}, cluster.Zones)

	built, err := machineset.Build(machineset.Pool{Name: "worker", Replicas: new(int32(3))}, openstack.Provider{
		Cluster: cluster,
		Image:   machineset.Image{Name: "rhcos"},
		Pool:    openstack.Pool{InstanceType: "m1.xlarge", Zones: cluster.Zones, ServerGroupPolicy: servergroup.AntiAffinity},
	}, machineset.Options{})
	require.NoError(t, err)

	ensured := p.ensure(t, nil, openstack.ServerGroups(built.ServerGroups)...)
	id, err := ensured.Plan.ID("prod-worker-nova")
	require.NoError(t, err)
	group, err := p.ServerGroup(t.Context(), id)
	require.NoError(t, err)
	assert.Equal(t, servergroup.AntiAffinity, group.Policy)

	inUse, err := servergroup.InUse(built.Objects())
	require.NoError(t, err)
	kept, err := p.EnsureServerGroups(t.Context(), nil, servergroup.Options{Created: ensured.Created, InUse: inUse})
	require.NoError(t, err)
	assert.Equal(t, []string{id}, kept.Created, "the sets name the group")

	machines, err := quota.Machines(built.Objects())
	require.NoError(t, err)
	limits, err := p.Limits(t.Context())
	require.NoError(t, err)
	outcomes := map[quota.Name]quota.Outcome{}
	for _, row := range quota.Check(machines, limits, quota.Options{InstanceTypes: cluster.InstanceTypes}).Rows {
		outcomes[row.Quota] = row.Outcome
	}
	assert.Equal(t, map[quota.Name]quota.Outcome{
		quota.OpenStackInstances:          quota.Fits,
		quota.OpenStackCores:              quota.Short, // 24 of 20
		quota.OpenStackRAM:                quota.Low,   // 48 of 50 GiB
		quota.OpenStackServerGroupMembers: quota.Fits,
		quota.OpenStackPorts:              quota.Unknown, // no Neutron
	}, outcomes)
}
