package machineset_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
)

func TestAShareOfZeroGetsNoAutoscaler(t *testing.T) {
	result := build(t, machineset.Pool{Name: "w", Autoscaling: &machineset.Autoscaling{Max: 2}}, racks{"a", "b", "c"})

	assert.Equal(t, &machineset.Autoscaling{}, result.Sets[2].Autoscaling)
	assert.Nil(t, result.Sets[2].Autoscaler)
	assert.Len(t, result.Objects(), 5)
	autoscaler, err := json.Marshal(result.Sets[1].Autoscaler)
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"apiVersion": "autoscaling.openshift.io/v1beta1", "kind": "MachineAutoscaler",
		"metadata": {
			"name": "demo-w-b", "namespace": "openshift-machine-api",
			"labels": {"machine.openshift.io/cluster-api-cluster": "demo", "poolwright.io/pool": "w"},
			"annotations": {"poolwright.io/failure-domain": "b"}
		},
		"spec": {
			"minReplicas": 0, "maxReplicas": 1,
			"scaleTargetRef": {"apiVersion": "machine.openshift.io/v1beta1", "kind": "MachineSet", "name": "demo-w-b"}
		}
	}`, string(autoscaler))
}

func TestAnAutoscaledPoolStartsAtItsMinimum(t *testing.T) {
	result := build(t, machineset.Pool{Name: "w", Autoscaling: &machineset.Autoscaling{Min: 3, Max: 6}}, racks{"a", "b"})
	assert.Equal(t, map[string]int32{"demo-w-a": 2, "demo-w-b": 1}, fieldtest.Replicas(result))
}

func TestCapacityForScalingFromZero(t *testing.T) {
	pool := machineset.Pool{
		Name: "w", Architecture: machineset.ARM64, Autoscaling: &machineset.Autoscaling{Max: 2},
		NodeLabels: map[string]string{"team": "ml"},
		Taints:     []corev1.Taint{{Key: "gpu", Value: "yes", Effect: "NoSchedule"}, {Key: "spot", Effect: "NoExecute"}},
	}
	sets := build(t, pool, edited(func(l *machineset.Layout) {
		l.Placements[0].InstanceType = machineset.InstanceType{Name: "big", VCPUs: 8, MemoryMiB: 32768, GPUs: 1}
	})).MachineSets()

	assert.Equal(t, map[string]string{
		"poolwright.io/failure-domain":                        "a",
		"machine.openshift.io/vCPU":                           "8",
		"machine.openshift.io/memoryMb":                       "32768",
		"machine.openshift.io/GPU":                            "1",
		"capacity.cluster-autoscaler.kubernetes.io/cpu":       "8",
		"capacity.cluster-autoscaler.kubernetes.io/memory":    "32768Mi",
		"capacity.cluster-autoscaler.kubernetes.io/gpu-count": "1",
		"capacity.cluster-autoscaler.kubernetes.io/gpu-type":  "nvidia.com/gpu",
		"capacity.cluster-autoscaler.kubernetes.io/labels":    "kubernetes.io/arch=arm64,team=ml",
		"capacity.cluster-autoscaler.kubernetes.io/taints":    "gpu=yes:NoSchedule,spot:NoExecute",
	}, sets[0].Annotations)
	assert.Len(t, sets[1].Annotations, 1, "nothing is made up for a type that is not known")
}

func TestOnlyAPoolWhoseSetsCanBeEmptyDescribesItsDiskAndZone(t *testing.T) {
	const disk, labels = "capacity.cluster-autoscaler.kubernetes.io/ephemeral-disk", "capacity.cluster-autoscaler.kubernetes.io/labels"
	provider := edited(func(l *machineset.Layout) {
		l.Placements[0].InstanceType = machineset.InstanceType{Name: "g4ad.xlarge", VCPUs: 4, MemoryMiB: 16384, GPUs: 1}
		l.Placements[0].DiskGiB, l.Placements[0].CloudLabels = 120, map[string]string{corev1.LabelTopologyZone: "a"}
	})
	annotations := func(least int32) map[string]string {
		pool := machineset.Pool{Name: "w", Autoscaling: &machineset.Autoscaling{Min: least, Max: 9}}
		return build(t, pool, provider).MachineSets()[0].Annotations
	}
	assert.Subset(t, annotations(1), map[string]string{
		disk: "120Gi", labels: "kubernetes.io/arch=amd64,topology.kubernetes.io/zone=a",
		"capacity.cluster-autoscaler.kubernetes.io/gpu-type": "amd.com/gpu",
	})
	assert.NotContains(t, annotations(9), disk)
	assert.Equal(t, "kubernetes.io/arch=amd64", annotations(9)[labels])
}
