package machineapi

import (
	"maps"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/names"
)

// roleIn returns the role that labels name: the first of preferred that they
// have, else worker, else the first in order.
func roleIn(labels map[string]string, preferred ...string) string {
	for _, role := range append(preferred, "worker") {
		if _, ok := labels[names.NodeRolePrefix+role]; ok {
			return role
		}
	}
	first := ""
	for key := range labels {
		if role, ok := strings.CutPrefix(key, names.NodeRolePrefix); ok && (first == "" || role < first) {
			first = role
		}
	}
	return first
}

func withRole(labels map[string]string, role string) map[string]string {
	if role == "" {
		return labels
	}
	return withDefault(withDefault(labels, names.RoleLabel, role), names.TypeLabel, role)
}

// machineAPILabels returns a copy of a set's own labels, or of its selector's,
// without Cluster API's keys and with one node role as the role labels.
func machineAPILabels(labels map[string]string) map[string]string {
	converted := maps.Clone(labels)
	maps.DeleteFunc(converted, func(key, _ string) bool { return isClusterAPIKey(key) })
	if role := roleIn(labels); role != "" && labels[names.NodeRolePrefix+role] == "" {
		delete(converted, names.NodeRolePrefix+role)
		return withRole(converted, role)
	}
	return converted
}

func (c *converter) machineAPISetLabels(labels map[string]string) map[string]string {
	return withDefault(machineAPILabels(labels), names.ClusterLabel, c.infraID)
}

func machineAPIAnnotations(annotations map[string]string) map[string]string {
	var converted map[string]string
	for key, value := range annotations {
		if renamed := renamedAnnotations.back(key); renamed != "" {
			converted = with(converted, renamed, value)
		} else if !isClusterAPIKey(key) && !slices.Contains(ownedMarks, key) {
			converted = withDefault(converted, key, value)
		}
	}
	return converted
}

// machineAPISelector puts Machine API's cluster and set labels in the place of
// Cluster API's, so that the set never selects more Machines than its own.
func (c *converter) machineAPISelector(from *clusterv1.MachineSet) (selector metav1.LabelSelector, added map[string]string) {
	selector = *from.Spec.Selector.DeepCopy()
	selector.MatchLabels = machineAPILabels(selector.MatchLabels)
	selector.MatchExpressions = slices.DeleteFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool { return isClusterAPIKey(e.Key) })

	narrowed := len(selector.MatchExpressions) < len(from.Spec.Selector.MatchExpressions)
	for key := range from.Spec.Selector.MatchLabels {
		// Cluster API's controller adds the cluster's name to every selector, and Machine API has one cluster.
		narrowed = narrowed || isClusterAPIKey(key) && key != names.ClusterAPIClusterLabel
	}
	// Cluster API's webhook fills an empty selector; Machine API's would match everything.
	if !narrowed && len(selector.MatchLabels)+len(selector.MatchExpressions) > 0 {
		return selector, nil
	}
	added = map[string]string{names.ClusterLabel: c.infraID, names.MachineSetLabel: names.Fit(from.Name, names.MaxLabelValue)}
	for key := range added {
		if value, ok := from.Spec.Template.Labels[key]; ok {
			added[key] = value
		}
		selector.MatchLabels = withDefault(selector.MatchLabels, key, added[key])
	}
	return selector, added
}

// setMachineAPIMarks gives the Node the marks that Cluster API would, and the Machine the rest.
func (c *converter) setMachineAPIMarks(set *machinev1beta1.MachineSet, from *clusterv1.MachineSet, path *field.Path) {
	machine, node := &set.Spec.Template.ObjectMeta, &set.Spec.Template.Spec.ObjectMeta
	set.Spec.Selector, machine.Labels = c.machineAPISelector(from)
	for key, value := range from.Spec.Template.Labels {
		if labelReachesNode(key) {
			node.Labels = with(node.Labels, key, value)
		}
		if selects(&set.Spec.Selector, key) || !labelReachesNode(key) && !isClusterAPIKey(key) {
			machine.Labels = with(machine.Labels, key, value)
		}
	}
	role := roleIn(from.Spec.Template.Labels, set.Spec.Selector.MatchLabels[names.RoleLabel], set.Labels[names.RoleLabel])
	machine.Labels = withDefault(withRole(machine.Labels, role), names.ClusterLabel, c.infraID)

	annotations := from.Spec.Template.Annotations
	for key, value := range machineAPIAnnotations(annotations) {
		if annotationReachesNode(key) {
			node.Annotations = with(node.Annotations, key, value)
		} else {
			machine.Annotations = with(machine.Annotations, key, value)
		}
	}
	set.Spec.Template.Spec.LifecycleHooks = machinev1beta1.LifecycleHooks{
		PreDrain:     c.hooksIn(annotations, preDrainPrefix, path.Child("annotations")),
		PreTerminate: c.hooksIn(annotations, preTerminatePrefix, path.Child("annotations")),
	}
}

func (c *converter) hooksIn(annotations map[string]string, prefix string, path *field.Path) []machinev1beta1.LifecycleHook {
	var hooks []machinev1beta1.LifecycleHook
	for key, owner := range annotations {
		name, isHook := strings.CutPrefix(key, prefix)
		if isHook && (len(name) < 3 || len(owner) < 3 || len(owner) > 512) {
			c.lose(path.Key(key), "a Machine API hook needs a name of 3 or more characters, and an owner of 3 to 512")
		} else if isHook {
			hooks = append(hooks, machinev1beta1.LifecycleHook{Name: name, Owner: owner})
		}
	}
	slices.SortFunc(hooks, func(a, b machinev1beta1.LifecycleHook) int { return strings.Compare(a.Name, b.Name) })
	return hooks
}
