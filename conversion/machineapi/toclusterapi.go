package machineapi

import (
	"cmp"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/names"
)

// ToClusterAPI converts a machine.openshift.io/v1beta1 MachineSet, typed or
// unstructured, to a cluster.x-k8s.io/v1beta2 MachineSet and its template.
//
// The set is paused by the annotation cluster.x-k8s.io/paused. The template's
// name is the set's, followed by a hash of the machine spec that stays the same
// between releases. If set came from [ToMachineAPI], the original objects
// return, with the edits made since; they are unpaused only if they were, and
// set is still paused.
//
// Bad input gives [machineset.FieldErrors]. A refusal wraps [ErrLoss] and
// comes with the losses, which are sorted by path.
func ToClusterAPI(set runtime.Object, cluster Cluster, options Options) (ClusterAPISet, []Loss, error) {
	c, err := newConverter(cluster)
	if err != nil {
		return ClusterAPISet{}, nil, err
	}
	c.validateOptions(options)
	var result ClusterAPISet
	if source, ok := read(c, set, machineAPISetKind, &machinev1beta1.MachineSet{}, options.Path); ok {
		result = c.toClusterAPI(source, options)
	}
	losses, err := c.verdict(options)
	if err != nil {
		return ClusterAPISet{}, losses, err
	}
	return result, losses, nil
}

func (c *converter) toClusterAPI(source *machinev1beta1.MachineSet, options Options) ClusterAPISet {
	saved := c.takeSaved(source, options.Path)
	result := c.plainClusterAPI(source, options.Path)
	if len(c.errs) > 0 {
		return result
	}
	result = c.restoreClusterAPI(result, source, saved[clusterAPIVersion], options.Path)
	// An original returns as it was.
	if result.Template.GetName() == "" {
		c.correct(c.machineSpecOf(result), source.Spec.Template.Spec.ProviderSpec, options.Path.Child(providerSpecPath))
	}
	if saved[clusterAPIVersion].IsZero() || source.Annotations[names.CapacityGPUs] == "" {
		c.nameGPUs(result)
	}
	if options.Customize != nil {
		spec := c.machineSpecOf(result)
		if options.Customize(&spec); !c.requirePlatform(spec, options.Path) {
			return result
		}
		c.setMachineSpec(result, c.cloud.template.deepCopy(spec))
		result.Template.SetName("")
	}
	if result.Template.GetName() == "" {
		result.Template.SetName(c.templateName(result))
	}
	result.MachineSet.Spec.Template.Spec.InfrastructureRef.Name = result.Template.GetName()
	result.moveTo(options.Namespace, options.ClusterName)
	c.refuseForbidden(result, options.Path)
	c.loseRejected(source.Name, c.machineSpecOf(result), source.Spec.Template.Spec.ProviderSpec, options.Path.Child(providerSpecPath))

	if options.Unpaused {
		delete(result.MachineSet.Annotations, clusterv1.PausedAnnotation)
	} else if source.Spec.AuthoritativeAPI != machinev1beta1.MachineAuthorityClusterAPI {
		pauseClusterAPI(result.MachineSet)
	}
	c.saveMachineAPI(result, source, saved, options)
	return result
}

const providerSpecPath = "spec.template.spec.providerSpec.value"

func (c *converter) validateOptions(options Options) {
	if name := options.Namespace; name != "" {
		c.errs.Syntax(field.NewPath("Options"), "Namespace", name, validation.IsDNS1123Label(name))
	}
	if name := options.ClusterName; name != "" {
		c.errs.Syntax(field.NewPath("Options"), "ClusterName", name, append(validation.IsDNS1123Subdomain(name), validation.IsValidLabelValue(name)...))
	}
}

// correctedClusterAPI is what a set with no saved state becomes.
func (c *converter) correctedClusterAPI(source *machinev1beta1.MachineSet) ClusterAPISet {
	result := c.plainClusterAPI(source, nil)
	c.correctAll(result, source)
	return result
}

// correctAll edits a plain conversion in place, and reports whether it had to.
func (c *converter) correctAll(plain ClusterAPISet, source *machinev1beta1.MachineSet) (changed bool) {
	if len(c.errs) > 0 {
		return false
	}
	notes, annotations := len(c.losses), len(plain.MachineSet.Annotations)
	c.correct(c.machineSpecOf(plain), source.Spec.Template.Spec.ProviderSpec, nil)
	c.nameGPUs(plain)
	return len(c.losses) > notes || len(plain.MachineSet.Annotations) > annotations
}

// plainClusterAPI maps the fields. The result is paused, and its template has no name yet.
// Stored sets hold their differences from it, so it must give the same in every release.
func (c *converter) plainClusterAPI(source *machinev1beta1.MachineSet, root *field.Path) ClusterAPISet {
	path, machine := root.Child("spec", "template", "spec"), &source.Spec.Template.Spec
	set := &clusterv1.MachineSet{
		ObjectMeta: metav1.ObjectMeta{
			Name:        source.Name,
			Namespace:   names.ClusterAPINamespace,
			Labels:      with(rolesAsNodeRoles(source.Labels, nil), names.ClusterAPIClusterLabel, c.infraID),
			Annotations: clusterAPISetAnnotations(source.Annotations),
		},
		Spec: clusterv1.MachineSetSpec{
			ClusterName: c.infraID,
			Replicas:    clonePointer(source.Spec.Replicas),
			Selector:    c.clusterAPISelector(source.Spec.Selector),
			// Cluster API's webhook would write the default, and it would then look like an edit.
			Deletion: clusterv1.MachineSetDeletionSpec{Order: clusterv1.MachineSetDeletionOrder(
				cmp.Or(oneOf(c, root.Child("spec", "deletePolicy"), source.Spec.DeletePolicy, deletionOrders...), "Random"))},
		},
	}
	set.SetGroupVersionKind(clusterAPISetKind)
	pauseClusterAPI(set)
	set.Spec.Template = clusterv1.MachineTemplateSpec{
		ObjectMeta: c.clusterAPIMarks(source, &set.Spec.Selector, root.Child("spec", "template")),
		Spec: clusterv1.MachineSpec{
			ClusterName:       c.infraID,
			InfrastructureRef: clusterv1.ContractVersionedObjectReference{APIGroup: c.cloud.templateKind.Group, Kind: c.cloud.templateKind.Kind},
			MinReadySeconds:   nilIfZero(max(source.Spec.MinReadySeconds, 0)),
			ProviderID:        valueOf(machine.ProviderID),
			Taints:            c.clusterAPITaints(machine.Taints, path.Child("taints")),
		},
	}

	result := ClusterAPISet{MachineSet: set, Template: c.cloud.template.empty()}
	result.Template.GetObjectKind().SetGroupVersionKind(c.cloud.templateKind)
	result.Template.SetNamespace(set.Namespace)
	result.Template.SetLabels(map[string]string{names.ClusterAPIClusterLabel: c.infraID})
	c.setMachineSpec(result, c.machineSpec(machine.ProviderSpec, root.Child(providerSpecPath)))
	return result
}

// nameGPUs adds the GPUs' resource name, without which the autoscaler ignores their count.
func (c *converter) nameGPUs(s ClusterAPISet) {
	annotations := s.MachineSet.Annotations
	if gpus := annotations[names.CapacityGPUs]; gpus == "" || gpus == "0" || annotations[names.CapacityGPUType] != "" {
		return
	}
	instanceType := c.row.InstanceType.Text(c.specDocument(c.machineSpecOf(s)))
	annotations[names.CapacityGPUType] = names.GPUResource(instanceType)
}

var deletionOrders = []string{"Random", "Newest", "Oldest"}

func pauseClusterAPI(set *clusterv1.MachineSet) {
	if _, paused := set.Annotations[clusterv1.PausedAnnotation]; !paused {
		set.Annotations = with(set.Annotations, clusterv1.PausedAnnotation, "")
	}
}

func (c *converter) templateName(s ClusterAPISet) string {
	return c.row.Canonical.TemplateName(s.MachineSet.Name, c.specDocument(c.machineSpecOf(s)))
}

// moveTo sets the namespace and the cluster's name, if they are not empty.
func (s ClusterAPISet) moveTo(namespace, clusterName string) {
	if namespace != "" {
		s.MachineSet.Namespace = namespace
		s.Template.SetNamespace(namespace)
	}
	if clusterName == "" {
		return
	}
	spec := &s.MachineSet.Spec
	spec.ClusterName, spec.Template.Spec.ClusterName = clusterName, clusterName
	for _, labels := range []map[string]string{s.MachineSet.Labels, spec.Selector.MatchLabels, spec.Template.Labels, s.Template.GetLabels()} {
		if _, ok := labels[names.ClusterAPIClusterLabel]; ok {
			labels[names.ClusterAPIClusterLabel] = clusterName
		}
	}
}

// refuseForbidden applies OpenShift's admission policies. The mapping sets none
// of these fields, but Options.Customize or saved state could.
func (c *converter) refuseForbidden(s ClusterAPISet, root *field.Path) {
	if s.MachineSet.Namespace != names.ClusterAPINamespace {
		return
	}
	forbid := func(path *field.Path, fields present) {
		fields.each(func(key string) {
			c.fail(field.Forbidden(path.Child(key), "OpenShift forbids it in "+names.ClusterAPINamespace+"; leave it unset, or choose another namespace"))
		})
	}
	machine := &s.MachineSet.Spec.Template.Spec
	forbid(root.Child("spec", "template", "spec"), present{"version": machine.Version != "", "readinessGates": len(machine.ReadinessGates) > 0})
	if c.cloud.forbidden != nil {
		_, path := c.templatePaths(root)
		forbid(path, c.cloud.forbidden(c.machineSpecOf(s)))
	}
}
