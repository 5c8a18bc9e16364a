package clusterapi

import (
	"maps"
	"math"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// convertHealthCheck puts the check beside set, which is any of the pool's.
func (b *builder) convertHealthCheck(source *machinev1beta1.MachineHealthCheck, set machineset.Object) *clusterv1.MachineHealthCheck {
	clusterName := set.GetLabels()[names.ClusterAPIClusterLabel]
	ofSets := source.Spec.Selector.MatchExpressions[0]
	ofSets.Key = b.options.identityLabel()
	health := &clusterv1.MachineHealthCheck{
		ObjectMeta: metav1.ObjectMeta{Namespace: set.GetNamespace(), Name: source.Name, Labels: maps.Clone(set.GetLabels())},
		Spec: clusterv1.MachineHealthCheckSpec{
			ClusterName: clusterName,
			Selector: metav1.LabelSelector{
				MatchLabels:      map[string]string{names.ClusterAPIClusterLabel: clusterName},
				MatchExpressions: []metav1.LabelSelectorRequirement{ofSets},
			},
		},
	}
	health.SetGroupVersionKind(clusterv1.GroupVersion.WithKind("MachineHealthCheck"))
	health.Spec.Remediation.TriggerIf.UnhealthyLessThanOrEqualTo = source.Spec.MaxUnhealthy
	checks := &health.Spec.Checks
	if timeout := source.Spec.NodeStartupTimeout; timeout != nil {
		checks.NodeStartupTimeoutSeconds = seconds(*timeout)
	}
	for _, condition := range source.Spec.UnhealthyConditions {
		checks.UnhealthyNodeConditions = append(checks.UnhealthyNodeConditions,
			clusterv1.UnhealthyNodeCondition{Type: condition.Type, Status: condition.Status, TimeoutSeconds: seconds(condition.Timeout)})
	}
	return health
}

// seconds rounds up, so that no machine is replaced sooner than the pool says.
func seconds(timeout metav1.Duration) *int32 {
	return new(int32(min(math.Ceil(timeout.Seconds()), math.MaxInt32)))
}
