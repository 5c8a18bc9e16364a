package machineapi

import (
	"maps"
	"slices"
	"strconv"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/names"
)

// rolesAsNodeRoles returns a copy of labels with Machine API's two role labels
// as node-role labels. One that an expression of selector tests is kept as well.
func rolesAsNodeRoles(labels map[string]string, selector *metav1.LabelSelector) map[string]string {
	converted := maps.Clone(labels)
	for _, key := range roleLabels {
		if role := labels[key]; role != "" {
			converted[names.NodeRolePrefix+role] = ""
			if !hasExpression(selector, key) {
				delete(converted, key)
			}
		}
	}
	return converted
}

func (c *converter) clusterAPISelector(selector metav1.LabelSelector) metav1.LabelSelector {
	converted := selector.DeepCopy()
	converted.MatchLabels = rolesAsNodeRoles(selector.MatchLabels, nil)
	if _, tested := converted.MatchLabels[names.ClusterAPIClusterLabel]; tested {
		converted.MatchLabels[names.ClusterAPIClusterLabel] = c.infraID
	}
	return *converted
}

func clusterAPIAnnotations(annotations map[string]string) map[string]string {
	var converted map[string]string
	for key, value := range annotations {
		if renamed, ok := renamedAnnotations[key]; ok {
			converted = with(converted, renamed, value)
		} else if !slices.Contains(ownedMarks, key) {
			converted = withDefault(converted, key, value)
		}
	}
	return converted
}

// clusterAPISetAnnotations adds the keys that the autoscaler reads to scale a
// Cluster API set up from zero.
func clusterAPISetAnnotations(annotations map[string]string) map[string]string {
	converted := clusterAPIAnnotations(annotations)
	if cpus := annotations[names.MachineAPICPU]; cpus != "" {
		converted = withDefault(converted, names.CapacityCPU, cpus)
	}
	if mebibytes := annotations[names.MachineAPIMemory]; mebibytes != "" {
		converted = withDefault(converted, names.CapacityMemory, mebibytes+"Mi")
	}
	if gpus := annotations[names.MachineAPIGPUs]; gpus != "" && gpus != "0" {
		converted = withDefault(converted, names.CapacityGPUs, gpus)
	}
	return converted
}

// clusterAPIMarks merges the marks for the Machine and those for the Node.
func (c *converter) clusterAPIMarks(source *machinev1beta1.MachineSet, selector *metav1.LabelSelector, path *field.Path) clusterv1.ObjectMeta {
	machine, node := &source.Spec.Template.ObjectMeta, &source.Spec.Template.Spec.ObjectMeta
	machinePath, nodePath := path.Child("metadata"), path.Child("spec", "metadata")
	c.noteIdentity(machine, machinePath)
	c.noteIdentity(node, nodePath)

	labels := with(rolesAsNodeRoles(machine.Labels, selector), names.ClusterAPIClusterLabel, c.infraID)
	maps.DeleteFunc(labels, func(key, _ string) bool { return slices.Contains(ownedMarks, key) && !selects(selector, key) })
	for key, value := range node.Labels {
		at := nodePath.Child("labels").Key(key)
		if current, ok := labels[key]; (key == names.ClusterAPIClusterLabel || selects(selector, key)) && (!ok || current != value) {
			c.lose(at, "Cluster API has one value for Machine and Node, and the set finds its Machines by this label")
			continue
		}
		labels[key] = value
		if !labelReachesNode(key) {
			c.note(at, "reaches the Node only if Cluster API's --additional-sync-machine-labels matches it")
		}
	}

	annotations := clusterAPIAnnotations(machine.Annotations)
	for key, value := range node.Annotations {
		annotations = with(annotations, key, value)
		if !annotationReachesNode(key) {
			c.note(nodePath.Child("annotations").Key(key), "reaches the Node only if Cluster API's --additional-sync-machine-annotations matches it")
		}
	}
	c.noteLeaks(machine.Labels, node.Labels, labelReachesNode, machinePath.Child("labels"))
	c.noteLeaks(machine.Annotations, node.Annotations, annotationReachesNode, machinePath.Child("annotations"))
	c.noteOverridden(machine.Labels, labels, machinePath.Child("labels"))
	c.noteOverridden(machine.Annotations, annotations, machinePath.Child("annotations"))

	hooks, hooksPath := source.Spec.Template.Spec.LifecycleHooks, path.Child("spec", "lifecycleHooks")
	annotations = c.withHooks(annotations, hooks.PreDrain, preDrainPrefix, hooksPath.Child("preDrain"))
	annotations = c.withHooks(annotations, hooks.PreTerminate, preTerminatePrefix, hooksPath.Child("preTerminate"))
	return clusterv1.ObjectMeta{Labels: labels, Annotations: annotations}
}

func (c *converter) noteIdentity(meta *machinev1beta1.ObjectMeta, path *field.Path) {
	c.noteIgnored(path, present{
		"name": meta.Name != "", "generateName": meta.GenerateName != "",
		"namespace": meta.Namespace != "", "ownerReferences": len(meta.OwnerReferences) > 0,
	})
}

func (c *converter) noteLeaks(onMachine, onNode map[string]string, reachesNode func(key string) bool, path *field.Path) {
	for key := range onMachine {
		if _, meant := onNode[key]; !meant && reachesNode(key) {
			c.note(path.Key(key), "Cluster API puts this on the Node as well as on the Machine")
		}
	}
}

func (c *converter) noteOverridden(onMachine, merged map[string]string, path *field.Path) {
	for key, value := range onMachine {
		if now, ok := merged[key]; ok && now != value {
			c.note(path.Key(key), "becomes "+strconv.Quote(now)+": Cluster API has one value for Machine and Node")
		}
	}
}

const (
	preDrainPrefix     = clusterv1.PreDrainDeleteHookAnnotationPrefix + "/"
	preTerminatePrefix = clusterv1.PreTerminateDeleteHookAnnotationPrefix + "/"
)

func (c *converter) withHooks(annotations map[string]string, hooks []machinev1beta1.LifecycleHook, prefix string, path *field.Path) map[string]string {
	for i, hook := range hooks {
		if len(validation.IsQualifiedName(prefix+hook.Name)) > 0 {
			c.lose(path.Index(i), "a Cluster API hook's name ends an annotation key: at most 63 characters, and no slash")
			continue
		}
		annotations = with(annotations, prefix+hook.Name, hook.Owner)
	}
	return annotations
}
