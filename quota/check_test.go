package quota_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"

	"github.com/poolwright/poolwright/quota"
)

func TestCheckJudgesSixteenVCPUs(t *testing.T) {
	for name, test := range map[string]struct {
		limit   quota.Limit
		outcome quota.Outcome
		reason  quota.Reason
		status  metav1.ConditionStatus
		message string
	}{
		"unlimited fits":           {quota.Limit{Max: quota.Unlimited, InUse: 40}, quota.Fits, quota.ReasonWithinLimit, "True", "fit the quota"},
		"more than a fifth left":   {quota.Limit{Max: 100, InUse: 63}, quota.Fits, quota.ReasonWithinLimit, "True", "fit the quota"},
		"a fifth left is low":      {quota.Limit{Max: 100, InUse: 64}, quota.Low, quota.ReasonNearLimit, "True", "20 would be left"},
		"a fifth is rounded up":    {quota.Limit{Max: 21}, quota.Low, quota.ReasonNearLimit, "True", "5 would be left"},
		"an exact fit is low":      {quota.Limit{Max: 16}, quota.Low, quota.ReasonNearLimit, "True", "0 would be left"},
		"usage counts":             {quota.Limit{Max: 100, InUse: 90}, quota.Short, quota.ReasonOverLimit, "False", "16 needed, 90 in use, limit 100; raise it to at least 106"},
		"zero is none":             {quota.Limit{}, quota.Short, quota.ReasonOverLimit, "False", "limit 0; raise it to at least 16"},
		"overdrawn":                {quota.Limit{Max: 3, InUse: 10}, quota.Short, quota.ReasonOverLimit, "False", "at least 26"},
		"a default is called one":  {quota.Limit{Max: 5, Default: true}, quota.Short, quota.ReasonOverLimit, "False", "default limit 5"},
		"only -1 is unlimited":     {quota.Limit{Max: -16}, quota.Unknown, quota.ReasonNotReadable, "Unknown", "negative number"},
		"nor is usage negative":    {quota.Limit{Max: 99, InUse: -90}, quota.Unknown, quota.ReasonNotReadable, "Unknown", "negative number"},
		"not even in one zone":     {quota.Limit{Max: 99, InUseBy: map[string]int64{"a": -1}}, quota.Unknown, quota.ReasonNotReadable, "Unknown", "negative number"},
		"an unread limit is moot":  {quota.Limit{Max: 999, Unknown: "denied"}, quota.Unknown, quota.ReasonNotReadable, "Unknown", "could not be read: denied"},
		"an absent one is no pass": {quota.Limit{Quota: "other", Max: 999}, quota.Unknown, quota.ReasonNotReported, "Unknown", "not among the limits"},
	} {
		t.Run(name, func(t *testing.T) {
			if test.limit.Quota == "" {
				test.limit.Quota = "EC2/l-1216c47a"
			}
			report := quota.Check(list(onAWS("a", "m5.xlarge", 4)), []quota.Limit{test.limit}, sized)
			require.Len(t, report.Rows, 1)
			assert.Equal(t, test.outcome, report.Outcome())
			assert.Equal(t, test.reason, report.Rows[0].Reason)
			condition := report.Condition()
			assert.Contains(t, condition.Message, test.message)
			assert.Equal(t, metav1.Condition{Type: "WithinQuota", Status: test.status, Reason: string(test.reason), Message: condition.Message}, condition)
		})
	}
}

func TestCheckNeverPassesWhatItCannotCount(t *testing.T) {
	var limits []quota.Limit
	for _, name := range []quota.Name{standard, "cores", "virtualMachines", "instances", "ram", "port", "volumes", "gigabytes", "vpc/L-F678F1CE", "vpc/L-A4707A72", "ec2/L-0263D0A3"} {
		limits = append(limits, quota.Limit{Quota: name, Max: quota.Unlimited})
	}
	change := func(change func(*quota.MachineInfo)) quota.MachineInfo {
		return with(onAWS("a", "m5.xlarge", 1), change)
	}
	for name, test := range map[string]struct {
		machine quota.MachineInfo
		options quota.Options
		reason  quota.Reason
	}{
		"a size that is not listed": {onAWS("a", "m99.big", 1), sized, quota.ReasonUnknownInstanceType},
		"a family that is new":      {onAWS("a", "mx1.big", 1), sized, quota.ReasonUnknownInstanceType},
		"an Azure size":             {onAzure("a", "Standard_New", 1), sized, quota.ReasonUnknownInstanceType},
		"an Azure family":           {onAzure("a", "m5.xlarge", 1), sized, quota.ReasonUnknownInstanceType},
		"a flavor's memory":         {with(onOpenStack("a", "", 1), func(m *quota.MachineInfo) { m.InstanceType = "m5.xlarge" }), sized, quota.ReasonUnknownInstanceType},
		"a volume with no size":     {with(onOpenStack("a", "", 1), func(m *quota.MachineInfo) { m.Disks = []quota.Disk{{}} }), sized, quota.ReasonNotChecked},
		"a capacity block":          {change(func(m *quota.MachineInfo) { m.Market = quota.CapacityBlock }), sized, quota.ReasonNotChecked},
		"a dedicated host":          {change(func(m *quota.MachineInfo) { m.Market = quota.DedicatedHost }), sized, quota.ReasonNotChecked},
		"a volume type":             {change(func(m *quota.MachineInfo) { m.Disks = []quota.Disk{{Type: "gp9"}} }), sized, quota.ReasonNotChecked},
		"a restricted size":         {onAzure("a", "Standard_Banned", 1), sized, quota.ReasonNotOffered},
		"a size with no spot":       {spot(onAzure("a", "Standard_B20ms", 1)), sized, quota.ReasonNotOffered},
		"another platform":          {change(func(m *quota.MachineInfo) { m.Platform = "PowerVS" }), sized, quota.ReasonNotChecked},
		"the zero machine":          {quota.MachineInfo{Name: "a", Replicas: 1}, sized, quota.ReasonNotChecked},
		"negative replicas":         {onAWS("a", "m5.xlarge", -1), sized, quota.ReasonNotChecked},
		"a lone bootstrap machine":  {onAWS("a", "m5.xlarge", 1), quota.Options{InstanceTypes: types, Bootstrap: true}, quota.ReasonNotChecked},
		"a network with no zones":   {onAWS("a", "m5.xlarge", 1), quota.Options{InstanceTypes: types, NewNetwork: true}, quota.ReasonNotChecked},
	} {
		t.Run(name, func(t *testing.T) {
			report := quota.Check(list(test.machine), limits, test.options)
			assert.Equal(t, quota.Unknown, report.Outcome())
			assert.EqualValues(t, test.reason, report.Condition().Reason)
		})
	}
}

func TestCheck(t *testing.T) {
	t.Run("what is known can be short already", func(t *testing.T) {
		machines := list(onAWS("a", "m5.xlarge", 4), onAWS("b", "m99.big", 1), onAWS("c", "mac1.metal", 1))
		assert.Equal(t, quota.Short, quota.Check(machines, []quota.Limit{{Quota: standard, Max: 15}}, sized).Outcome())
		assert.Contains(t, quota.Check(machines, []quota.Limit{{Quota: standard, Max: 99}}, sized).String(), "16+?")
	})
	t.Run("needing nothing fits, even on an overdrawn quota", func(t *testing.T) {
		report := quota.Check(list(onAWS("a", "m5.xlarge", 0)), []quota.Limit{{Quota: standard, InUse: 9}}, sized)
		assert.Equal(t, quota.Fits, report.Outcome())
		assert.Equal(t, "No quota is needed.\n", report.String())
	})
	t.Run("a later limit overrides an earlier one", func(t *testing.T) {
		assert.Equal(t, quota.Fits, quota.Check(list(onAWS("a", "m5.xlarge", 1)), []quota.Limit{{Quota: standard}, {Quota: standard, Max: 99}}, sized).Outcome())
	})
	t.Run("a nameless unknown limit speaks for those not listed", func(t *testing.T) {
		report := quota.Check(list(onAzure("a", "Standard_D8s_v3", 1)), []quota.Limit{{Unknown: "denied"}, {Quota: "cores", Max: 99}}, sized)
		assert.Equal(t, quota.Fits, rowOf(t, report, "cores", "").Outcome)
		assert.Equal(t, quota.ReasonNotReadable, rowOf(t, report, "virtualMachines", "").Reason)
		assert.Equal(t, "limits could not be read: denied", report.Condition().Message, "it is said once")
	})
	t.Run("storage is raised in whole TiB", func(t *testing.T) {
		m := with(onAWS("a", "m5.xlarge", 3), func(m *quota.MachineInfo) { m.Disks = []quota.Disk{{Type: "gp3", SizeGiB: 400}} })
		row := rowOf(t, quota.Check(list(m), []quota.Limit{{Quota: gp3, Max: 1024}}, sized), gp3, "")
		assert.EqualValues(t, 1200, row.RaiseTo)
		assert.Contains(t, row.Message, "1200 GiB (2 TiB)")
	})
	t.Run("P5 spot has its own quota only where the account lists one", func(t *testing.T) {
		machines := list(spot(onAWS("a", "p5.48xlarge", 1)), spot(onAWS("b", "p4d.24xlarge", 1)))
		assert.EqualValues(t, 288, rowOf(t, quota.Check(machines, nil, sized), "ec2/L-7212CCBC", "").Need)
		report := quota.Check(machines, []quota.Limit{{Quota: "ec2/L-C4BD4855"}}, sized)
		assert.EqualValues(t, 96, rowOf(t, report, "ec2/L-7212CCBC", "").Need)
		assert.EqualValues(t, 192, rowOf(t, report, "ec2/L-C4BD4855", "").Need)
	})
	t.Run("members are checked for each group, and a group that exists is not new", func(t *testing.T) {
		limits := []quota.Limit{{Quota: quota.OpenStackServerGroupMembers, Max: 10, InUseBy: map[string]int64{"full": 8, "empty": 0}}}
		report := quota.Check(list(onOpenStack("a", "full", 3), onOpenStack("b", "empty", 7), onOpenStack("c", "new", 7)), limits, sized)
		assert.EqualValues(t, 11, rowOf(t, report, quota.OpenStackServerGroupMembers, "full").RaiseTo)
		assert.Equal(t, quota.Fits, rowOf(t, report, quota.OpenStackServerGroupMembers, "empty").Outcome)
		assert.Equal(t, quota.Fits, rowOf(t, report, quota.OpenStackServerGroupMembers, "new").Outcome)
		assert.Equal(t, []string{"c"}, rowOf(t, report, quota.OpenStackServerGroups, "").By)
	})
	t.Run("a volume type's own limits are checked", func(t *testing.T) {
		m := with(onOpenStack("a", "", 3), func(m *quota.MachineInfo) { m.Disks = []quota.Disk{{Type: "ssd", SizeGiB: 100}} })
		report := quota.Check(list(m), []quota.Limit{{Quota: "volumes_ssd", Max: 2}, {Quota: "gigabytes_ssd", Max: 200}}, sized)
		assert.EqualValues(t, 3, rowOf(t, report, "volumes_ssd", "").RaiseTo)
		assert.EqualValues(t, 300, rowOf(t, report, "gigabytes_ssd", "").RaiseTo)
	})
	t.Run("a huge report still makes a valid condition", func(t *testing.T) {
		var machines []quota.MachineInfo
		for i := range 100 {
			machines = append(machines, onAWS("a", fmt.Sprint(strings.Repeat("é", 9999), i), 1))
		}
		condition := quota.Check(machines, nil, sized).Condition()
		condition.LastTransitionTime = metav1.Unix(1, 0)
		assert.Empty(t, metavalidation.ValidateCondition(condition, nil))
	})
}
