package machineset_test

import (
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
)

func build(t *testing.T, pool machineset.Pool, provider machineset.Provider) machineset.Result {
	t.Helper()
	result, err := machineset.Build(pool, provider, machineset.Options{})
	require.NoError(t, err)
	return result
}

// These keys and values are stored in users' clusters.
func TestLabelsAndMarksArePinned(t *testing.T) {
	pool := machineset.Pool{Name: "gpu", Role: "infra", OSStream: "rhel-10", MachineLabels: map[string]string{"team": "ml"}, NodeLabels: map[string]string{"disk": "fast"}}
	set := build(t, pool, racks{"a"}).MachineSets()[0]

	assert.Equal(t, "openshift-machine-api/demo-gpu-a", set.Namespace+"/"+set.Name)
	assert.Equal(t, map[string]string{
		"machine.openshift.io/cluster-api-cluster":   "demo",
		"machineconfiguration.openshift.io/osstream": "rhel-10",
		"poolwright.io/pool":                         "gpu",
	}, set.Labels)
	assert.Equal(t, map[string]string{"poolwright.io/failure-domain": "a"}, set.Annotations)
	assert.Equal(t, map[string]string{
		"machine.openshift.io/cluster-api-cluster":    "demo",
		"machine.openshift.io/cluster-api-machineset": "demo-gpu-a",
	}, set.Spec.Selector.MatchLabels)
	assert.Equal(t, map[string]string{
		"machine.openshift.io/cluster-api-cluster":      "demo",
		"machine.openshift.io/cluster-api-machineset":   "demo-gpu-a",
		"machine.openshift.io/cluster-api-machine-role": "infra",
		"machine.openshift.io/cluster-api-machine-type": "infra",
		"machineconfiguration.openshift.io/osstream":    "rhel-10",
		"team": "ml",
	}, set.Spec.Template.Labels)
	assert.Equal(t, map[string]string{"disk": "fast"}, set.Spec.Template.Spec.Labels)
}

func TestLongNamesArePinned(t *testing.T) {
	result := build(t, machineset.Pool{Name: strings.Repeat("p", 63)}, racks{"a", "b"})
	start := "demo-" + strings.Repeat("p", 49)
	assert.Equal(t, map[string]int32{start + "-22ae60e5": 2, start + "-2f028808": 1}, fieldtest.Replicas(result))
}

func TestReplicas(t *testing.T) {
	t.Run("three by default", func(t *testing.T) {
		assert.Equal(t, map[string]int32{"demo-w-a": 2, "demo-w-b": 1}, fieldtest.Replicas(build(t, machineset.Pool{Name: "w"}, racks{"a", "b"})))
	})
	t.Run("zero means zero, and the sets are still written", func(t *testing.T) {
		assert.Equal(t, map[string]int32{"demo-w-a": 0, "demo-w-b": 0}, fieldtest.Replicas(build(t, machineset.Pool{Name: "w", Replicas: new(int32(0))}, racks{"a", "b"})))
	})
}

func TestTaintsAreKnownByKeyAndEffect(t *testing.T) {
	schedule, execute := corev1.Taint{Key: "k", Effect: corev1.TaintEffectNoSchedule}, corev1.Taint{Key: "k", Effect: corev1.TaintEffectNoExecute}
	result := build(t, machineset.Pool{Name: "w", Taints: []corev1.Taint{schedule, execute, schedule}}, racks{"a"})
	assert.Equal(t, []corev1.Taint{schedule, execute}, result.MachineSets()[0].Spec.Template.Spec.Taints)
}

func TestBadPools(t *testing.T) {
	for name, c := range map[string]struct {
		pool machineset.Pool
		want []string
	}{
		"no name":           {machineset.Pool{}, []string{"spec.name"}},
		"a malformed name":  {machineset.Pool{Name: "GPU_pool"}, []string{"spec.name"}},
		"a name too long":   {machineset.Pool{Name: strings.Repeat("p", 64)}, []string{"spec.name"}},
		"negative replicas": {machineset.Pool{Name: "w", Replicas: new(int32(-4))}, []string{"spec.replicas"}},
		"replicas and bounds": {machineset.Pool{Name: "w", Replicas: new(int32(1)), Autoscaling: &machineset.Autoscaling{Max: 1}},
			[]string{"spec.replicas"}},
		"bounds the wrong way round": {machineset.Pool{Name: "w", Autoscaling: &machineset.Autoscaling{Min: 2, Max: 1}}, []string{"spec.autoscaling.max"}},
		"a negative minimum":         {machineset.Pool{Name: "w", Autoscaling: &machineset.Autoscaling{Min: -1}}, []string{"spec.autoscaling.min"}},
		"management misspelt":        {machineset.Pool{Name: "w", Management: "clusterapi"}, []string{"spec.management"}},
		"a Cluster API pool":         {machineset.Pool{Name: "w", Management: machineset.ClusterAPI}, []string{"spec.management"}},
		"the control plane's role":   {machineset.Pool{Name: "w", Role: "master"}, []string{"spec.role"}},
		"a selector label": {machineset.Pool{Name: "w", MachineLabels: map[string]string{"machine.openshift.io/cluster-api-machineset": "x"}},
			[]string{"spec.machineLabels[machine.openshift.io/cluster-api-machineset]"}},
		"one taint with two values": {machineset.Pool{Name: "w", Taints: []corev1.Taint{{Key: "k", Value: "1", Effect: "NoSchedule"}, {Key: "k", Effect: "NoSchedule"}}},
			[]string{"spec.taints[1].value"}},
		"everything at once": {machineset.Pool{Name: "w", Role: "a b", OSStream: "a b", Architecture: "x86", NodeLabels: map[string]string{"k": "a b"}, Taints: []corev1.Taint{{}}},
			[]string{"spec.role", "spec.osStream", "spec.architecture", "spec.nodeLabels[k]", "spec.taints[0].key", "spec.taints[0].effect"}},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := machineset.Build(c.pool, racks{"a"}, machineset.Options{Path: field.NewPath("spec")})
			assert.Equal(t, c.want, fieldtest.Fields(t, err))
			assert.Empty(t, result.Objects())
			var first *field.Error
			assert.ErrorAs(t, err, &first)
		})
	}
}

func TestArchitectureMustAgree(t *testing.T) {
	for name, provider := range map[string]edited{
		"with the image":         func(l *machineset.Layout) { l.ImageArchitecture = machineset.AMD64 },
		"with the instance type": func(l *machineset.Layout) { l.Placements[0].InstanceType.Architecture = machineset.AMD64 },
	} {
		t.Run(name, func(t *testing.T) {
			_, err := machineset.Build(machineset.Pool{Name: "w", Architecture: machineset.ARM64}, provider, machineset.Options{})
			assert.Equal(t, []string{"pool.architecture"}, fieldtest.Fields(t, err))
		})
	}
}

func TestExcludes(t *testing.T) {
	pool, gone := machineset.Pool{Name: "w"}, machineset.FailureDomain{Key: "c", Zone: "c"}
	named := build(t, pool, edited(func(l *machineset.Layout) { l.Scope.Zones = []string{"a", "b"} }))
	exact := build(t, pool, edited(func(l *machineset.Layout) { l.Scope.Exact = true }))
	secondInA := machineset.FailureDomain{Key: "a/2", Zone: "a"}

	assert.False(t, build(t, pool, racks{"a"}).Excludes(gone), "the facts chose the zones")
	assert.True(t, named.Excludes(gone))
	assert.False(t, named.Excludes(secondInA), "the pool still names that zone")
	assert.True(t, exact.Excludes(secondInA))
	assert.False(t, exact.Excludes(machineset.FailureDomain{Key: "a", Zone: "a"}))
	assert.False(t, machineset.Result{Scope: machineset.Scope{Exact: true}}.Excludes(gone), "an empty result rules nothing out")
}

func TestDefaultManagement(t *testing.T) {
	gates := []configv1.FeatureGateName{"ClusterAPIMachineManagementAWS", "ClusterAPIMachineManagementAzure"}
	assert.Equal(t, machineset.ClusterAPI, machineset.DefaultManagement(configv1.AWSPlatformType, gates))
	assert.Equal(t, machineset.MachineAPI, machineset.DefaultManagement(configv1.AWSPlatformType, nil))
	assert.Equal(t, machineset.MachineAPI, machineset.DefaultManagement(configv1.AzurePlatformType, gates))
}

func TestParseArchitecture(t *testing.T) {
	for name, want := range map[string]machineset.Architecture{"x86_64": "amd64", "AArch64": "arm64", "arm64": "arm64", "s390x": "s390x"} {
		got, err := machineset.ParseArchitecture(name)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := machineset.ParseArchitecture("")
	assert.ErrorContains(t, err, "amd64")
}
