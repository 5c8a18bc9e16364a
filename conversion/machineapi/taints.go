package machineapi

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/names"
)

const maxClusterAPITaints = 64

func (c *converter) clusterAPITaints(taints []corev1.Taint, path *field.Path) []clusterv1.MachineTaint {
	var converted []clusterv1.MachineTaint
	for i, taint := range taints {
		at := path.Index(i)
		effects := []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}
		if !slices.Contains(effects, taint.Effect) {
			c.fail(field.NotSupported(at.Child("effect"), string(taint.Effect), effects))
		}
		c.errs.Syntax(at, "key", taint.Key, validation.IsQualifiedName(taint.Key))
		c.errs.Syntax(at, "value", taint.Value, validation.IsValidLabelValue(taint.Value))
		c.noteIgnored(at, present{"timeAdded": taint.TimeAdded != nil})
		switch {
		case slices.ContainsFunc(converted, func(t clusterv1.MachineTaint) bool { return t.Key == taint.Key && t.Effect == taint.Effect }):
			c.note(at, "left out; an earlier taint has its key and effect")
		case isReservedTaint(taint.Key):
			c.lose(at, "Cluster API does not allow the key "+taint.Key)
		case len(converted) == maxClusterAPITaints:
			c.lose(at, "Cluster API allows 64 taints")
		default:
			converted = append(converted, clusterv1.MachineTaint{
				Key: taint.Key, Value: taint.Value, Effect: taint.Effect, Propagation: clusterv1.MachineTaintPropagationAlways,
			})
		}
	}
	if len(converted) > 0 {
		c.note(path, "needs Cluster API's MachineTaintPropagation feature gate; without it the set is rejected")
	}
	return converted
}

func isReservedTaint(key string) bool {
	return key == clusterv1.NodeUninitializedTaint.Key || key == clusterv1.NodeOutdatedRevisionTaint.Key ||
		key == names.NodeRolePrefix+"master" || key == names.NodeRolePrefix+"control-plane" ||
		strings.HasPrefix(key, "node.kubernetes.io/") && key != corev1.TaintNodeOutOfService ||
		strings.HasPrefix(key, "node.cloudprovider.kubernetes.io/")
}

func (c *converter) machineAPITaints(taints []clusterv1.MachineTaint, path *field.Path) []corev1.Taint {
	var converted []corev1.Taint
	for i, taint := range taints {
		if taint.Propagation == clusterv1.MachineTaintPropagationOnInitialization {
			c.lose(path.Index(i).Child("propagation"), "Machine API puts a taint back whenever it is removed")
		}
		converted = append(converted, corev1.Taint{Key: taint.Key, Value: taint.Value, Effect: taint.Effect})
	}
	return converted
}
