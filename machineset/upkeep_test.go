package machineset_test

import (
	"encoding/json"
	"testing"
	"time"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
)

func TestOneHealthCheckCoversAllOfAPoolsSets(t *testing.T) {
	result := build(t, machineset.Pool{Name: "w", HealthCheck: &machineset.HealthCheck{MaxUnhealthy: new(intstr.FromString("40%"))}}, racks{"b", "a"})

	require.Len(t, result.Objects(), 3)
	assert.Same(t, result.HealthCheck, result.Objects()[2])
	check := result.HealthCheck.(*machinev1beta1.MachineHealthCheck)
	assert.Equal(t, "openshift-machine-api/demo-w", check.Namespace+"/"+check.Name)
	assert.Equal(t, "w", check.Labels[machineset.PoolLabel])
	spec, err := json.Marshal(check.Spec)
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"selector": {
			"matchLabels": {"machine.openshift.io/cluster-api-cluster": "demo"},
			"matchExpressions": [{"key": "machine.openshift.io/cluster-api-machineset", "operator": "In", "values": ["demo-w-a", "demo-w-b"]}]
		},
		"unhealthyConditions": [{"type": "Ready", "status": "False", "timeout": "5m0s"}, {"type": "Ready", "status": "Unknown", "timeout": "5m0s"}],
		"maxUnhealthy": "40%"
	}`, string(spec))
}

func TestDeletionOrderIsWrittenOnlyIfChosen(t *testing.T) {
	pool := machineset.Pool{Name: "w"}
	assert.Empty(t, build(t, pool, racks{"a"}).MachineSets()[0].Spec.DeletePolicy)
	pool.Deletion.Order = machineset.DeleteOldest
	assert.Equal(t, "Oldest", build(t, pool, racks{"a"}).MachineSets()[0].Spec.DeletePolicy)
}

func TestKeptNamesServeOnlyThePoolThatTheyAreFor(t *testing.T) {
	pool := machineset.Pool{Name: "w", SetNames: &machineset.SetNames{Pool: "w", ByFailureDomain: map[string]string{"a": "older"}}}
	assert.Equal(t, map[string]int32{"older": 2, "demo-w-b": 1}, fieldtest.Replicas(build(t, pool, racks{"a", "b"})))
	pool.Name = "copy"
	assert.Equal(t, map[string]int32{"demo-copy-a": 2, "demo-copy-b": 1}, fieldtest.Replicas(build(t, pool, racks{"a", "b"})))
}

func TestBadUpkeepIsRefused(t *testing.T) {
	kubeadm := &machineset.BootstrapConfigRef{APIGroup: "bootstrap.cluster.x-k8s.io", Kind: "KubeadmConfigTemplate", Name: "w"}
	for path, pool := range map[string]machineset.Pool{
		"healthCheck.maxUnhealthy":       {HealthCheck: &machineset.HealthCheck{MaxUnhealthy: new(intstr.FromString("101%"))}},
		"healthCheck.nodeStartupTimeout": {HealthCheck: &machineset.HealthCheck{NodeStartupTimeout: &metav1.Duration{Duration: time.Second}}},
		"healthCheck.unhealthyConditions[0].status": {HealthCheck: &machineset.HealthCheck{
			UnhealthyConditions: []machinev1beta1.UnhealthyCondition{{Type: "Ready", Status: "True"}},
		}},
		"deletion.order":                   {Deletion: machineset.Deletion{Order: "oldest"}},
		"deletion.nodeDrainTimeoutSeconds": {Deletion: machineset.Deletion{NodeDrainTimeoutSeconds: new(int32(600))}},
		"kubernetesVersion":                {KubernetesVersion: "v1.34.2"},
		"bootstrapConfigRef":               {BootstrapConfigRef: kubeadm},
		"userDataSecret":                   {UserDataSecret: "Not/a/name"},
		"osStream":                         {OperatingSystem: machineset.Windows, OSStream: "rhel-10"},
		"setNames.byFailureDomain[b]":      {SetNames: &machineset.SetNames{Pool: "w", ByFailureDomain: map[string]string{"b": "demo-w-a"}}},
	} {
		t.Run(path, func(t *testing.T) {
			pool.Name = "w"
			_, err := machineset.Build(pool, racks{"a", "b"}, machineset.Options{})
			assert.Equal(t, []string{"pool." + path}, fieldtest.Fields(t, err))
		})
	}
}

func TestClusterAPIFieldsAreValidated(t *testing.T) {
	pool := machineset.Pool{
		Name: "w", Management: machineset.ClusterAPI, KubernetesVersion: "v1.34.2",
		BootstrapConfigRef: &machineset.BootstrapConfigRef{APIGroup: "bootstrap.cluster.x-k8s.io", Kind: "KubeadmConfigTemplate", Name: "w"},
	}
	assert.Empty(t, pool.Validate(nil))

	pool.KubernetesVersion, pool.UserDataSecret, pool.BootstrapConfigRef.Kind = "1.34", "own", "KubeadmConfig"
	assert.Equal(t, []string{"kubernetesVersion", "userDataSecret", "bootstrapConfigRef.kind"}, fieldtest.Fields(t, machineset.FieldErrors(pool.Validate(nil))))
}
