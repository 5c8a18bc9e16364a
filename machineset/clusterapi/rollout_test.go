package clusterapi_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/intstr"
	"pgregory.net/rapid"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
)

func rollout(surge, unavailable string) *clusterapi.Rollout {
	parse := func(bound string) *intstr.IntOrString {
		if bound == "" {
			return nil
		}
		return new(intstr.Parse(bound))
	}
	return &clusterapi.Rollout{MaxSurge: parse(surge), MaxUnavailable: parse(unavailable)}
}

func paceOf(set machineset.Set) clusterv1.MachineDeploymentRolloutStrategyRollingUpdate {
	return set.Object.(*clusterv1.MachineDeployment).Spec.Rollout.Strategy.RollingUpdate
}

func paces(result machineset.Result) []string {
	var paces []string
	for _, set := range result.Sets {
		paces = append(paces, fmt.Sprintf("+%s -%s", paceOf(set).MaxSurge, paceOf(set).MaxUnavailable))
	}
	return paces
}

func TestDeploymentsForAHostedCluster(t *testing.T) {
	result := build(t, workers(), onAWS("a"), clusterapi.Options{Namespace: "clusters-blue", ClusterName: "blue", Deployments: &clusterapi.Rollout{}})
	deployment, template := result.Sets[0].Object.(*clusterv1.MachineDeployment), result.Sets[0].Template

	assert.Equal(t, "cluster.x-k8s.io/v1beta2 MachineDeployment", deployment.APIVersion+" "+deployment.Kind)
	assert.Equal(t, map[string]string{"cluster.x-k8s.io/cluster-name": "blue", "cluster.x-k8s.io/deployment-name": deployment.Name}, deployment.Spec.Selector.MatchLabels)
	assert.Subset(t, deployment.Spec.Template.Labels, deployment.Spec.Selector.MatchLabels)
	assert.NotContains(t, deployment.Spec.Template.Labels, "cluster.x-k8s.io/set-name")
	assert.Equal(t, []string{"blue", "blue", "blue"}, []string{deployment.Spec.ClusterName, deployment.Spec.Template.Spec.ClusterName, template.GetLabels()["cluster.x-k8s.io/cluster-name"]})
	assert.Equal(t, slices.Repeat([]string{"clusters-blue"}, 3), []string{deployment.Namespace, template.GetNamespace(), result.Secrets[0].Namespace})
	assert.EqualValues(t, 3, *deployment.Spec.Replicas)
}

func TestRolloutsAreSplitOverZones(t *testing.T) {
	for _, tc := range []struct {
		surge, unavailable string
		want               []string
		raised             string
	}{
		{"", "", []string{"+1 -0", "+1 -0", "+1 -0"}, ""},
		{"4", "0", []string{"+2 -0", "+1 -0", "+1 -0"}, ""},
		{"2", "1", []string{"+1 -0", "+1 -0", "+0 -1"}, ""},
		{"1", "0", []string{"+1 -0", "+1 -0", "+1 -0"}, "pool.rollout.maxSurge"},
		{"0", "1", []string{"+0 -1", "+0 -1", "+0 -1"}, "pool.rollout.maxUnavailable"},
		{"10%", "10%", []string{"+10% -10%", "+10% -10%", "+10% -10%"}, ""},
		{"0%", "25%", []string{"+0% -25%", "+0% -1", "+0% -1"}, "pool.rollout.maxUnavailable"},
	} {
		t.Run(fmt.Sprintf("surge %q, unavailable %q", tc.surge, tc.unavailable), func(t *testing.T) {
			pool := workers()
			pool.Replicas = new(int32(10))
			result := build(t, pool, onAWS("a", "b", "c"), clusterapi.Options{Deployments: rollout(tc.surge, tc.unavailable)})
			assert.Equal(t, tc.want, paces(result))
			if tc.raised == "" {
				assert.Empty(t, result.Warnings)
			} else {
				assert.Equal(t, []string{tc.raised}, warned(result))
			}
		})
	}
}

func TestAnAutoscaledZoneCanSurgeAtItsMinimum(t *testing.T) {
	pool := workers()
	pool.Autoscaling = &machineset.Autoscaling{Min: 2, Max: 40}
	at := func(surge string) []string {
		return paces(build(t, pool, onAWS("a", "b"), clusterapi.Options{Deployments: rollout(surge, "10%")}))
	}
	assert.Equal(t, []string{"+1 -10%", "+1 -10%"}, at("1"))
	assert.Equal(t, []string{"+0 -10%", "+0 -10%"}, at("0"))
}

func TestReorderingZonesKeepsEachZonesPace(t *testing.T) {
	options := clusterapi.Options{Deployments: rollout("4", "1")}
	reordered := paces(build(t, workers(), onAWS("c", "b", "a"), options))
	slices.Reverse(reordered)
	assert.Equal(t, paces(build(t, workers(), onAWS("a", "b", "c"), options)), reordered)
}

func TestNoZoneIsLeftWithBothAtZero(t *testing.T) {
	bounds := rapid.SampledFrom([]string{"", "0", "1", "2", "7", "0%", "1%", "34%", "100%"})
	proptest.Check(t, func(t *rapid.T) {
		wanted := rollout(bounds.Draw(t, "surge"), bounds.Draw(t, "unavailable"))
		if len(wanted.Validate(nil)) > 0 {
			t.Skip("both are zero")
		}
		pool := workers()
		pool.Replicas = new(rapid.Int32Range(0, 40).Draw(t, "replicas"))
		zones := []string{"a", "b", "c", "d"}[rapid.IntRange(0, 3).Draw(t, "skipped"):]
		for _, set := range build(t, pool, onAWS(zones...), clusterapi.Options{Deployments: wanted}).Sets {
			surge, err := intstr.GetScaledValueFromIntOrPercent(paceOf(set).MaxSurge, int(max(set.Replicas, 1)), true)
			require.NoError(t, err)
			unavailable, err := intstr.GetScaledValueFromIntOrPercent(paceOf(set).MaxUnavailable, int(max(set.Replicas, 1)), false)
			require.NoError(t, err)
			require.Positive(t, surge+unavailable)
		}
	})
}

func TestBadRolloutsAreRefused(t *testing.T) {
	for _, tc := range [][3]string{
		{"-1", "", "maxSurge"}, {"ten%", "", "maxSurge"}, {"%", "", "maxSurge"}, {"-5%", "", "maxSurge"}, {"99999999999%", "", "maxSurge"},
		{"0", "", "maxSurge"}, {"0%", "0", "maxSurge"}, {"", "101%", "maxUnavailable"}, {"", "2.5%", "maxUnavailable"},
	} {
		if errs := rollout(tc[0], tc[1]).Validate(nil); assert.Len(t, errs, 1, tc) {
			assert.Equal(t, tc[2], errs[0].Field)
		}
	}
	assert.Empty(t, clusterapi.Rollout{}.Validate(nil))
}
