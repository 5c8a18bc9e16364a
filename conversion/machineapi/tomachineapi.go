package machineapi

import (
	"cmp"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/names"
)

// ToMachineAPI converts a cluster.x-k8s.io MachineSet, of v1beta1 or v1beta2, and the
// template that it refers to, typed or unstructured, to a Machine API MachineSet.
//
// The result is paused by spec.authoritativeAPI: ClusterAPI, a field that needs
// the cluster's MachineAPIMigration feature gate. If set came from
// [ToClusterAPI], the original returns, with the edits made since; it is
// unpaused only if it was, and set is still paused.
//
// Errors and losses are as for [ToClusterAPI]. The options ClusterName and
// Customize have no effect.
func ToMachineAPI(set, template runtime.Object, cluster Cluster, options Options) (*machinev1beta1.MachineSet, []Loss, error) {
	c, err := newConverter(cluster)
	if err != nil {
		return nil, nil, err
	}
	c.validateOptions(options)
	var result *machinev1beta1.MachineSet
	wasV1beta1 := isV1beta1(set)
	if wasV1beta1 {
		set = c.fromV1beta1(set, options.Path)
	}
	if source, ok := c.readClusterAPI(set, template, options.Path); ok {
		result = c.toMachineAPI(source, options)
	}
	if wasV1beta1 {
		c.restateAsV1beta1(options.Path)
	}
	losses, err := c.verdict(options)
	if err != nil {
		return nil, losses, err
	}
	return result, losses, nil
}

func (c *converter) readClusterAPI(set, template runtime.Object, root *field.Path) (source ClusterAPISet, ok bool) {
	templatePath, _ := c.templatePaths(root)
	var setOK, templateOK bool
	source.MachineSet, setOK = read(c, set, clusterAPISetKind, &clusterv1.MachineSet{}, root)
	source.Template, templateOK = read(c, template, c.cloud.templateKind, c.cloud.template.empty(), templatePath)
	if !setOK || !templateOK {
		return source, false
	}
	kind, name := c.cloud.templateKind.Kind, source.Template.GetName()
	if ref := source.MachineSet.Spec.Template.Spec.InfrastructureRef; ref.Kind != kind || ref.Name != name {
		c.fail(field.Invalid(root.Child("spec", "template", "spec", "infrastructureRef"), ref.Kind+"/"+ref.Name,
			"the template given is "+kind+"/"+name+"; give the one that the set refers to"))
	}
	if c.cloud.dropGenerated != nil {
		c.cloud.dropGenerated(c, c.machineSpecOf(source), name)
	}
	return source, true
}

func (c *converter) toMachineAPI(source ClusterAPISet, options Options) *machinev1beta1.MachineSet {
	saved := c.takeSaved(source.MachineSet, options.Path)
	_, specPath := c.templatePaths(options.Path)
	if saved[machineAPIVersion].IsZero() {
		c.noteDifferences(c.machineSpecOf(source), specPath)
	} else {
		c.azureCluster, c.gcpCluster = azureCluster{}, gcpCluster{} // The original's values return instead.
	}
	result := c.plainMachineAPI(source, options.Path)
	if len(c.errs) > 0 {
		return nil
	}
	c.findMachineSpecLosses(c.machineSpecOf(source), specPath)
	c.loseRejectedByMachineAPI(result.Name, result.Spec.Template.Spec.ProviderSpec, specPath)
	result = c.restoreMachineAPI(result, source, saved[machineAPIVersion], options.Path)
	result.Namespace = cmp.Or(options.Namespace, result.Namespace)

	_, sourcePaused := source.MachineSet.Annotations[clusterv1.PausedAnnotation]
	if options.Unpaused {
		unpauseMachineAPI(result)
	} else if !sourcePaused {
		pauseMachineAPI(result)
	}
	c.saveClusterAPI(result, source, saved, options)
	return result
}

// pauseMachineAPI also writes the default that a server which can pause a set gives its machines.
func pauseMachineAPI(set *machinev1beta1.MachineSet) {
	machine := &set.Spec.Template.Spec
	set.Spec.AuthoritativeAPI = machinev1beta1.MachineAuthorityClusterAPI
	machine.AuthoritativeAPI = cmp.Or(machine.AuthoritativeAPI, machinev1beta1.MachineAuthorityMachineAPI)
}

// unpauseMachineAPI leaves the defaults out, since other servers know neither field.
func unpauseMachineAPI(set *machinev1beta1.MachineSet) {
	if set.Spec.AuthoritativeAPI != machinev1beta1.MachineAuthorityClusterAPI {
		return
	}
	set.Spec.AuthoritativeAPI = ""
	if machine := &set.Spec.Template.Spec; machine.AuthoritativeAPI == machinev1beta1.MachineAuthorityMachineAPI {
		machine.AuthoritativeAPI = ""
	}
}

// plainMachineAPI maps the fields. The result is paused.
func (c *converter) plainMachineAPI(source ClusterAPISet, root *field.Path) *machinev1beta1.MachineSet {
	from := source.MachineSet
	path, machine := root.Child("spec", "template", "spec"), &from.Spec.Template.Spec
	set := &machinev1beta1.MachineSet{
		ObjectMeta: metav1.ObjectMeta{
			Name:        from.Name,
			Namespace:   names.MachineAPINamespace,
			Labels:      c.machineAPISetLabels(from.Labels),
			Annotations: machineAPIAnnotations(from.Annotations),
		},
		Spec: machinev1beta1.MachineSetSpec{
			Replicas:        clonePointer(from.Spec.Replicas),
			MinReadySeconds: valueOf(machine.MinReadySeconds),
			DeletePolicy:    oneOf(c, root.Child("spec", "deletion", "order"), string(from.Spec.Deletion.Order), deletionOrders...),
		},
	}
	set.SetGroupVersionKind(machineAPISetKind)
	pauseMachineAPI(set)
	c.setMachineAPIMarks(set, from, root.Child("spec", "template", "metadata"))

	templatePath, specPath := c.templatePaths(root)
	to := &set.Spec.Template.Spec
	to.ProviderID = nilIfZero(machine.ProviderID)
	to.Taints = c.machineAPITaints(machine.Taints, path.Child("taints"))
	to.ProviderSpec = c.providerSpec(c.machineSpecOf(source), specPath)

	c.loseClusterAPIOnly(from, root)
	if c.cloud.template.hasMachineMetadata(source.Template) {
		c.note(templatePath.Child("spec", "template", "metadata"), "Machine API has no infrastructure machine to put this on")
	}
	return set
}

// defaultNodeDeletionTimeout is what Cluster API gives a Machine that names none.
const defaultNodeDeletionTimeout = 10

func (c *converter) loseClusterAPIOnly(set *clusterv1.MachineSet, root *field.Path) {
	machine := &set.Spec.Template.Spec
	nodeDeletion := machine.Deletion.NodeDeletionTimeoutSeconds
	c.loseFields(root.Child("spec", "template", "spec"), present{
		"version":                                 machine.Version != "",
		"readinessGates":                          len(machine.ReadinessGates) > 0,
		"bootstrap.configRef":                     machine.Bootstrap.ConfigRef.IsDefined(),
		"deletion.nodeDrainTimeoutSeconds":        valueOf(machine.Deletion.NodeDrainTimeoutSeconds) != 0,
		"deletion.nodeVolumeDetachTimeoutSeconds": valueOf(machine.Deletion.NodeVolumeDetachTimeoutSeconds) != 0,
		"deletion.nodeDeletionTimeoutSeconds":     nodeDeletion != nil && *nodeDeletion != defaultNodeDeletionTimeout,
	})
	if set.Spec.MachineNaming.Template != "" {
		c.note(root.Child("spec", "machineNaming"), "Machine API names each machine after its set")
	}
}
