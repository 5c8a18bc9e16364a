package quota_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/quota"
)

func TestHeadroom(t *testing.T) {
	azure := func(cores, family int64) []quota.Limit {
		return []quota.Limit{{Quota: "cores", Max: cores, InUse: 24}, {Quota: "standardDSv3Family", Max: family, InUse: 24}, {Quota: "virtualMachines", Max: quota.Unlimited}}
	}
	pool := list(onAzure("a", "Standard_D8s_v3", 2), onAzure("b", "Standard_D8s_v3", 1))
	groups := []quota.Limit{{Quota: quota.OpenStackServerGroupMembers, Max: 10, InUseBy: map[string]int64{"a": 8, "b": 7}}}
	for _, name := range []quota.Name{"instances", "cores", "ram", "port"} {
		groups = append(groups, quota.Limit{Quota: name, Max: quota.Unlimited})
	}
	fits := func(machines int32, name quota.Name, scope string) quota.Room {
		return quota.Room{Machines: machines, Quota: name, Scope: scope, Outcome: quota.Fits, Reason: quota.ReasonWithinLimit}
	}
	for name, test := range map[string]struct {
		pool   []quota.MachineInfo
		limits []quota.Limit
		want   quota.Room
	}{
		"the region binds":            {pool, azure(63, 999), fits(4, "cores", "")},
		"the family binds":            {pool, azure(999, 40), fits(2, "standardDSv3Family", "")},
		"nothing binds":               {pool, azure(quota.Unlimited, quota.Unlimited), fits(quota.Unlimited, "", "")},
		"an empty set can grow":       {list(onAzure("a", "Standard_D8s_v3", 0)), azure(40, 999), fits(2, "cores", "")},
		"the smallest set goes first": {list(onOpenStack("a", "a", 8), onOpenStack("b", "b", 7)), groups, fits(5, "server_group_members", "a")},
		"overdrawn is none":           {pool, azure(10, 999), quota.Room{Quota: "cores", Outcome: quota.Short, Reason: quota.ReasonOverLimit}},
		"none, whatever is unknown":   {pool, azure(24, 0)[:1], quota.Room{Quota: "cores", Outcome: quota.Short, Reason: quota.ReasonOverLimit}},
		"an unknown quota may bind":   {pool, azure(999, 0)[:1], quota.Room{Quota: "standardDSv3Family", Outcome: quota.Unknown, Reason: quota.ReasonNotReported}},
		"an unknown type":             {list(onAWS("a", "m99.big", 1)), nil, quota.Room{Quota: standard, Outcome: quota.Unknown, Reason: quota.ReasonUnknownInstanceType}},
		"no sets":                     {nil, nil, quota.Room{Outcome: quota.Unknown, Reason: quota.ReasonNotChecked}},
		"the largest set there is":    {list(onAWS("a", "m5.xlarge", math.MaxInt32)), nil, quota.Room{Outcome: quota.Short, Reason: quota.ReasonOverLimit}},
	} {
		t.Run(name, func(t *testing.T) {
			got := quota.Headroom(test.pool, test.limits, sized)
			assert.NotEmpty(t, got.Message)
			got.Message = ""
			assert.Equal(t, test.want, got)
		})
	}
}
