package clusterapi_test

import (
	"testing"
	"time"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
)

var upstream = clusterapi.Options{Namespace: "default", ClusterName: "blue"}

func withDeployments(options clusterapi.Options, rollout clusterapi.Rollout) clusterapi.Options {
	options.Deployments = &rollout
	return options
}

func machineTemplateOf(set machineset.Set) (clusterv1.MachineTemplateSpec, clusterv1.MachineSetDeletionOrder) {
	if deployment, ok := set.Object.(*clusterv1.MachineDeployment); ok {
		return deployment.Spec.Template, deployment.Spec.Deletion.Order
	}
	spec := set.Object.(*clusterv1.MachineSet).Spec
	return spec.Template, spec.Deletion.Order
}

func TestFieldsThatOnlyClusterAPIHasReachEveryMachine(t *testing.T) {
	pool := workers()
	pool.KubernetesVersion = "v1.34.2"
	pool.BootstrapConfigRef = &machineset.BootstrapConfigRef{APIGroup: "bootstrap.cluster.x-k8s.io", Kind: "KubeadmConfigTemplate", Name: "workers"}
	pool.Deletion = machineset.Deletion{
		Order: machineset.DeleteOldest, NodeDrainTimeoutSeconds: new(int32(1)), NodeVolumeDetachTimeoutSeconds: new(int32(2)), NodeDeletionTimeoutSeconds: new(int32(0)),
	}
	for _, options := range []clusterapi.Options{upstream, withDeployments(upstream, clusterapi.Rollout{})} {
		result := build(t, pool, onAWS("a", "b"), options)
		for _, set := range result.Sets {
			template, order := machineTemplateOf(set)
			assert.EqualValues(t, "Oldest", order)
			assert.Equal(t, "v1.34.2", template.Spec.Version)
			assert.Equal(t, clusterv1.Bootstrap{ConfigRef: clusterv1.ContractVersionedObjectReference{
				APIGroup: "bootstrap.cluster.x-k8s.io", Kind: "KubeadmConfigTemplate", Name: "workers",
			}}, template.Spec.Bootstrap)
			assert.Equal(t, clusterv1.MachineDeletionSpec{
				NodeDrainTimeoutSeconds: new(int32(1)), NodeVolumeDetachTimeoutSeconds: new(int32(2)), NodeDeletionTimeoutSeconds: new(int32(0)),
			}, template.Spec.Deletion)
			assert.NotSame(t, pool.Deletion.NodeDrainTimeoutSeconds, template.Spec.Deletion.NodeDrainTimeoutSeconds)
			assert.NotContains(t, set.Unstated, "bootstrap.dataSecretName")
		}
		assert.Nil(t, awsSpec(result).Ignition, "CAPA takes it only behind a feature gate")
		assert.Empty(t, result.Secrets)
		assert.Equal(t, pool.Deletion, result.Pool.Deletion)
		assert.Equal(t, pool.BootstrapConfigRef, result.Pool.BootstrapConfigRef)
	}
}

func TestBadValuesInThoseFieldsComeWithTheOtherErrors(t *testing.T) {
	pool := workers()
	pool.Replicas, pool.KubernetesVersion, pool.Deletion.NodeDrainTimeoutSeconds = new(int32(-1)), "latest", new(int32(-1))
	assert.ElementsMatch(t, []string{"pool.replicas", "pool.kubernetesVersion", "pool.deletion.nodeDrainTimeoutSeconds"}, refused(t, pool, onAWS("a"), upstream))

	pool = workers()
	pool.KubernetesVersion = "v1.34.2"
	assert.Equal(t, []string{"pool.kubernetesVersion"}, refused(t, pool, onAWS("a"), clusterapi.Options{}), "OpenShift's policy")
}

func TestAHealthCheckSelectsThePoolsMachinesAndNoOthers(t *testing.T) {
	pool := workers()
	pool.HealthCheck = &machineset.HealthCheck{
		MaxUnhealthy:        new(intstr.FromString("40%")),
		NodeStartupTimeout:  &metav1.Duration{},
		UnhealthyConditions: []machinev1beta1.UnhealthyCondition{{Type: "Ready", Status: "Unknown", Timeout: metav1.Duration{Duration: 1500 * time.Millisecond}}},
	}
	for _, options := range []clusterapi.Options{upstream, withDeployments(upstream, clusterapi.Rollout{})} {
		result := build(t, pool, onAWS("a", "b"), options)
		health := result.HealthCheck.(*clusterv1.MachineHealthCheck)
		assert.Equal(t, []string{"default", "blue", "worker"}, []string{health.Namespace, health.Spec.ClusterName, health.Labels[machineset.PoolLabel]})
		assert.Equal(t, clusterv1.MachineHealthCheckChecks{
			NodeStartupTimeoutSeconds: new(int32(0)),
			UnhealthyNodeConditions:   []clusterv1.UnhealthyNodeCondition{{Type: "Ready", Status: "Unknown", TimeoutSeconds: new(int32(2))}},
		}, health.Spec.Checks)
		assert.Equal(t, "40%", health.Spec.Remediation.TriggerIf.UnhealthyLessThanOrEqualTo.String())

		selector, err := metav1.LabelSelectorAsSelector(&health.Spec.Selector)
		require.NoError(t, err)
		other := build(t, machineset.Pool{Name: "other", Role: "worker", Management: machineset.ClusterAPI}, onAWS("a"), options)
		for i, set := range append(result.Sets, other.Sets...) {
			template, _ := machineTemplateOf(set)
			assert.Equal(t, i < 2, selector.Matches(labels.Set(template.Labels)))
		}
		assert.Nil(t, other.HealthCheck)
	}
}

func TestOnDeleteTakesNoBounds(t *testing.T) {
	result := build(t, workers(), onAWS("a", "b"), withDeployments(upstream, clusterapi.Rollout{Strategy: clusterapi.OnDelete}))
	assert.Equal(t, clusterv1.MachineDeploymentRolloutStrategy{Type: "OnDelete"}, result.Sets[1].Object.(*clusterv1.MachineDeployment).Spec.Rollout.Strategy)

	one := new(intstr.FromInt32(1))
	assert.Equal(t, []string{"pool.rollout.maxSurge", "pool.rollout.maxUnavailable"},
		refused(t, workers(), onAWS("a"), withDeployments(upstream, clusterapi.Rollout{Strategy: clusterapi.OnDelete, MaxSurge: one, MaxUnavailable: one})))
	assert.Equal(t, []string{"pool.rollout.strategy"}, refused(t, workers(), onAWS("a"), withDeployments(upstream, clusterapi.Rollout{Strategy: "Recreate"})))
}

func TestDeploymentsOnMachineAPIGiveAWarning(t *testing.T) {
	result := build(t, machineset.Pool{Name: "worker"}, onAWS("a"), clusterapi.Options{Deployments: &clusterapi.Rollout{}})
	assert.Equal(t, []string{"pool.rollout"}, warned(result))
}
