package openstackclient_test

import (
	"slices"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/quota"
	"github.com/poolwright/poolwright/servergroup"
)

const (
	novaZones   = "/os-availability-zone"
	cinderZones = "/cinder/os-availability-zone"
)

func factsCloud(t *testing.T, changes canned) openstackclient.Client {
	replies := canned{
		"/flavors/detail":          named["/flavors/detail"],
		"/flavors/detail?marker=1": named["/flavors/detail?marker=1"],
		novaZones: `{"availabilityZoneInfo": [{"zoneName": "az2", "zoneState": {"available": true}, "hosts": null},
			{"zoneName": "down", "zoneState": {"available": false}}, {"zoneName": "az1", "zoneState": {"available": true}}]}`,
		cinderZones:         `{"availabilityZoneInfo": [{"zoneName": "nova", "zoneState": {"available": true}}, {"zoneName": "old", "zoneState": {"available": false}}]}`,
		"/subnets?name=v6":  `{"subnets": [{"id": "s6", "name": "v6", "network_id": "n1"}]}`,
		"/subnets?id=s6":    `{"subnets": [{"id": "s6", "name": "v6", "network_id": "n1"}]}`,
		"/subnets?id=s4":    `{"subnets": [{"id": "s4", "name": "v4", "network_id": "n1"}]}`,
		"/subnets?id=other": `{"subnets": [{"id": "other", "network_id": "n2"}]}`,
		"/subnets?id=gone":  `{"subnets": []}`,
	}
	return cloudWith(t, replies, changes)
}

func withSubnets(subnets ...servergroup.Filter) openstack.Cluster {
	port := &openstack.Port{}
	for _, subnet := range subnets {
		port.FixedIPs = append(port.FixedIPs, openstack.FixedIP{Subnet: subnet})
	}
	return openstack.Cluster{InfraID: "prod", Port: port}
}

func TestQuotaKnowsAFlavorByItsID(t *testing.T) {
	types, err := factsCloud(t, nil).InstanceTypes(t.Context())
	require.NoError(t, err)
	machines := []quota.MachineInfo{{Name: "m", Platform: configv1.OpenStackPlatformType, InstanceType: "2", Replicas: 1}}

	report := quota.Check(machines, []quota.Limit{{Quota: quota.OpenStackCores, Max: 7}}, quota.Options{InstanceTypes: types})
	cores := slices.IndexFunc(report.Rows, func(row quota.Row) bool { return row.Quota == quota.OpenStackCores })
	require.GreaterOrEqual(t, cores, 0)
	assert.Equal(t, quota.Short, report.Rows[cores].Outcome)
}

func TestCluster(t *testing.T) {
	v4, v6 := servergroup.Filter{ID: "s4"}, servergroup.Filter{Name: "v6"}

	t.Run("it fills in the facts and leaves its input alone", func(t *testing.T) {
		given := withSubnets(v4, v6)
		cluster, err := factsCloud(t, nil).Cluster(t.Context(), given)
		require.NoError(t, err)
		assert.Equal(t, openstack.Cluster{
			InfraID:                "prod",
			Zones:                  []string{"az1", "az2", "down"},
			UnavailableZones:       []string{"down"},
			UnavailableVolumeZones: []string{"old"},
			VolumeZones:            []string{"nova", "old"},
			InstanceTypes:          []machineset.InstanceType{{ID: "2", Name: "one", VCPUs: 8, MemoryMiB: 16384}, {ID: "1", Name: "small", VCPUs: 1, MemoryMiB: 2048}},
			Port:                   &openstack.Port{Network: servergroup.Filter{ID: "n1"}, FixedIPs: []openstack.FixedIP{{Subnet: v4}, {Subnet: v6}}},
		}, cluster)
		assert.Equal(t, withSubnets(v4, v6), given)
	})

	t.Run("one subnet needs no network", func(t *testing.T) {
		cluster, err := factsCloud(t, nil).Cluster(t.Context(), withSubnets(v4))
		require.NoError(t, err)
		assert.Equal(t, withSubnets(v4).Port, cluster.Port)
	})

	t.Run("zones that cannot be listed stay as they were", func(t *testing.T) {
		client := factsCloud(t, canned{novaZones: "403"})
		client.BlockStorage = nil
		cluster, err := client.Cluster(t.Context(), openstack.Cluster{Zones: []string{"mine"}})
		require.NoError(t, err)
		assert.Equal(t, []string{"mine"}, cluster.Zones)
		assert.Empty(t, cluster.VolumeZones)
	})

	for want, tc := range map[string]struct {
		changes canned
		subnet  servergroup.Filter
	}{
		"listing flavors":          {canned{"/flavors/detail?marker=1": "500"}, v6},
		"listing compute zones":    {canned{novaZones: "500"}, v6},
		"listing volume zones":     {canned{cinderZones: "500"}, v6},
		`Subnet "v6": no match`:    {canned{"/subnets?name=v6": `{"subnets": []}`}, v6},
		`subnet "gone": not found`: {nil, servergroup.Filter{ID: "gone"}},
		"different networks":       {nil, servergroup.Filter{ID: "other"}},
		"neither an ID nor a name": {},
	} {
		t.Run("it fails with "+want, func(t *testing.T) {
			_, err := factsCloud(t, tc.changes).Cluster(t.Context(), withSubnets(v4, tc.subnet))
			assert.ErrorContains(t, err, want)
		})
	}
}
