package openstackclient_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/quota"
)

const (
	novaLimits    = "/limits"
	groupList     = "/os-server-groups?offset=0"
	cinderQuotas  = "/cinder/os-quota-sets/demo?usage=true"
	cinderLimits  = "/cinder/limits"
	neutronQuotas = "/quotas/demo/details"
)

var limited = canned{
	novaLimits: `{"limits": {"rate": [], "absolute": {
		"maxTotalInstances": 0, "totalInstancesUsed": 4, "maxTotalCores": -1, "totalCoresUsed": 8,
		"maxTotalRAMSize": 51200, "totalRAMUsed": 16384, "maxServerGroups": 2, "totalServerGroupsUsed": 3,
		"maxServerGroupMembers": 10, "maxSecurityGroups": -1, "totalSecurityGroupsUsed": 0}}}`,
	groupList: `{"server_groups": [{"id": "1", "name": "dup", "members": ["a", "b"]},
		{"id": "2", "name": "dup", "members": ["c"]}, {"id": "3", "name": "empty", "members": []}]}`,
	"/os-server-groups?offset=3": `{"server_groups": []}`,
	cinderQuotas: `{"quota_set": {"id": "demo",
		"volumes": {"limit": 10, "in_use": 3, "reserved": 1}, "gigabytes": {"limit": 1000, "in_use": 300, "reserved": 100},
		"volumes_ssd": {"limit": -1, "in_use": 1, "reserved": 0}, "gigabytes_ssd": {"limit": 200, "in_use": 100, "reserved": 0},
		"snapshots": {"limit": 10, "in_use": 0, "reserved": 0}}}`,
	cinderLimits: `{"limits": {"absolute": {"maxTotalVolumes": 10, "totalVolumesUsed": 3, "maxTotalVolumeGigabytes": 1000, "totalGigabytesUsed": 300}}}`,
	neutronQuotas: `{"quota": {"port": {"limit": 500, "used": 20, "reserved": "2"}, "network": {"limit": 100, "used": 1, "reserved": 0},
		"subnet": {"limit": 100, "used": 2, "reserved": 0}, "router": {"limit": 10, "used": 1, "reserved": 0},
		"floatingip": {"limit": -2, "used": 2, "reserved": 0}, "security_group": {"limit": 10, "used": 3, "reserved": 0},
		"security_group_rule": {"limit": 100, "used": 60, "reserved": 0}, "rbac_policy": {"limit": 10, "used": 0, "reserved": 0}}}`,
}

// cloudWith serves base with changes, and Cinder under /cinder/, since some of
// its paths are also Nova's.
func cloudWith(t testing.TB, base, changes canned) openstackclient.Client {
	replies := maps.Clone(base)
	maps.Copy(replies, changes)
	client := cloudOf(t, replies)
	cinder := *client.BlockStorage
	cinder.Endpoint += "cinder/"
	client.BlockStorage = &cinder
	return client
}

func TestLimits(t *testing.T) {
	limits, err := cloudWith(t, limited, nil).Limits(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []quota.Limit{
		{Quota: "instances", Max: 0, InUse: 4},
		{Quota: "cores", Max: quota.Unlimited, InUse: 8},
		{Quota: "ram", Max: 51200, InUse: 16384},
		{Quota: "server_groups", Max: 2, InUse: 3},
		{Quota: "server_group_members", Max: 10, InUseBy: map[string]int64{"1": 2, "2": 1, "3": 0, "dup": 2, "empty": 0}},
		{Quota: "volumes", Max: 10, InUse: 4},
		{Quota: "gigabytes", Max: 1000, InUse: 400},
		{Quota: "gigabytes_ssd", Max: 200, InUse: 100},
		{Quota: "volumes_ssd", Max: quota.Unlimited, InUse: 1},
		{Quota: "port", Max: 500, InUse: 22},
		{Quota: "network", Max: 100, InUse: 1},
		{Quota: "subnet", Max: 100, InUse: 2},
		{Quota: "router", Max: 10, InUse: 1},
		{Quota: "floatingip", Max: quota.Unlimited, InUse: 2},
		{Quota: "security_group", Max: 10, InUse: 3},
		{Quota: "security_group_rule", Max: 100, InUse: 60},
	}, limits)
}

func TestUnreadableLimitsAreUnknown(t *testing.T) {
	var (
		nova    = []quota.Name{"instances", "cores", "ram", "server_groups", "server_group_members"}
		cinder  = []quota.Name{"volumes", "gigabytes"}
		neutron = []quota.Name{"port", "network", "subnet", "router", "floatingip", "security_group", "security_group_rule"}
	)
	for name, tc := range map[string]struct {
		changes canned
		edit    func(*openstackclient.Client)
		unknown []quota.Name
		why     string
	}{
		"Nova denies":                       {changes: canned{novaLimits: "403"}, unknown: nova, why: "Nova: permission denied"},
		"Nova denies the groups":            {changes: canned{groupList: "403"}, unknown: nova[4:], why: "Nova: permission denied"},
		"Cinder denies only the quota set":  {changes: canned{cinderQuotas: "403"}},
		"Cinder denies both calls":          {changes: canned{cinderQuotas: "403", cinderLimits: "403"}, unknown: cinder, why: "Cinder: permission denied"},
		"Neutron lacks the quota extension": {changes: canned{neutronQuotas: ""}, unknown: neutron, why: "Neutron: the call is not offered"},
		"an absent number is not zero": {
			changes: canned{novaLimits: `{"limits": {"absolute": {"maxTotalInstances": 1, "totalInstancesUsed": 0,
				"maxTotalCores": 20, "totalRAMUsed": 0, "maxServerGroups": null, "totalServerGroupsUsed": 0}}}`},
			unknown: nova[1:], why: "Nova: not reported",
		},
		"a limit without its usage": {
			changes: canned{cinderQuotas: `{"quota_set": {"volumes": 10, "gigabytes": {"limit": 1000}}}`},
			unknown: cinder, why: "Cinder: not reported",
		},
		"the cloud has no Cinder": {
			edit:    func(c *openstackclient.Client) { c.BlockStorage = nil },
			unknown: cinder, why: "Cinder: no such service: Client.BlockStorage is not set",
		},
		"only Neutron needs the project": {
			edit:    func(c *openstackclient.Client) { c.ProjectID = "" },
			unknown: neutron, why: "Neutron: the project is not known; set Client.ProjectID",
		},
	} {
		t.Run(name, func(t *testing.T) {
			client := cloudWith(t, limited, tc.changes)
			if tc.edit != nil {
				tc.edit(&client)
			}
			limits, err := client.Limits(t.Context())
			require.NoError(t, err)
			var unknown []quota.Name
			for _, limit := range limits {
				if limit.Unknown != "" {
					unknown = append(unknown, limit.Quota)
					assert.Equal(t, tc.why, limit.Unknown)
				}
			}
			assert.Equal(t, tc.unknown, unknown)
		})
	}
}

func TestCinderLimitsWithoutTheQuotaSet(t *testing.T) {
	limits, err := cloudWith(t, limited, canned{cinderQuotas: "403"}).Limits(t.Context())
	require.NoError(t, err)
	assert.Subset(t, limits, []quota.Limit{{Quota: "volumes", Max: 10, InUse: 3}, {Quota: "gigabytes", Max: 1000, InUse: 300}})
}

func TestLimitsFailWhenAServiceDoes(t *testing.T) {
	for uri, service := range map[string]string{novaLimits: "Nova", groupList: "Nova", cinderQuotas: "Cinder", neutronQuotas: "Neutron"} {
		limits, err := cloudWith(t, limited, canned{uri: "500"}).Limits(t.Context())
		assert.ErrorContains(t, err, "limits of "+service)
		assert.Nil(t, limits)
	}
}
