package quota

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

// controlPlaneReplicas is the API server's default for a ControlPlaneMachineSet.
const controlPlaneReplicas = 3

// readSize fills in a set's replicas, maximum and surge.
func (v *inventory) readSize(set object.View, root jsonpath.Node, info *MachineInfo) {
	spec, annotations := root.Child("spec"), root.Child("metadata", "annotations")
	byDefault := int32(1)
	switch {
	case set.GroupKind == object.ControlPlaneMachineSet:
		byDefault = controlPlaneReplicas
	case set.IsSet() && set.IsClusterAPI() && !spec.Has("replicas") &&
		annotations.Has(names.ClusterAPIMinSize) && annotations.Has(names.ClusterAPIMaxSize):
		byDefault = annotatedSize(annotations, names.ClusterAPIMinSize)
	}
	info.Replicas = spec.Count("replicas", byDefault)

	most, scaled := v.maxima[keyOf("", set.Kind, set.Namespace, set.Name)]
	switch {
	case scaled:
	case set.IsClusterAPI():
		most = annotatedSize(annotations, names.ClusterAPIMaxSize, names.MachineAPIMaxSize)
	default:
		most = annotatedSize(annotations, names.MachineAPIMaxSize, names.ClusterAPIMaxSize)
	}
	info.MaxReplicas = most

	if set.GroupKind == object.MachineDeployment || set.IsControlPlane() && spec.Text("state") != "Inactive" {
		info.Surge = surge(spec, max(info.Replicas, most))
	}
}

// annotatedSize reads the first of keys that is there, or returns 0.
func annotatedSize(annotations jsonpath.Node, keys ...string) int32 {
	i := slices.IndexFunc(keys, annotations.Has)
	if i < 0 {
		return 0
	}
	text := annotations.Text(keys[i])
	size, err := strconv.ParseInt(text, 10, 32)
	if err != nil || size < 0 {
		annotations.Fail(field.Invalid(annotations.Path().Key(keys[i]), text, "must be a number of machines"))
		return 0
	}
	return int32(size)
}

// surge is 1 for a rolling update that does not say otherwise.
func surge(spec jsonpath.Node, replicas int32) int32 {
	strategy := spec.Child("rollout", "strategy")
	for _, older := range []string{"strategy", "rolloutStrategy"} {
		if len(strategy.Fields) == 0 {
			strategy = spec.Child(older)
		}
	}
	if cmp.Or(strategy.Text("type"), "RollingUpdate") != "RollingUpdate" {
		return 0
	}
	rolling := strategy.Child("rollingUpdate")
	given := cmp.Or(rolling.Text("maxSurge"), "1")
	value := intstr.FromString(given)
	if count, err := strconv.ParseInt(given, 10, 32); err == nil {
		value = intstr.FromInt32(int32(count))
	}
	machines, err := intstr.GetScaledValueFromIntOrPercent(&value, int(replicas), true)
	if err != nil || machines < 0 || machines > math.MaxInt32 {
		rolling.Fail(field.Invalid(rolling.Path().Child("maxSurge"), given, "must be a number of machines or a percentage"))
		return 0
	}
	return int32(machines)
}
