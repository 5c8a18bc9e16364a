package machineapi

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/internal/decode"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// ClusterAPISet is a Cluster API MachineSet and the template that it refers to.
type ClusterAPISet struct {
	MachineSet *clusterv1.MachineSet
	// Template points to the provider's own type, such as CAPA's v1beta2 AWSMachineTemplate,
	// or a v1beta1 AzureMachineTemplate, GCPMachineTemplate or OpenStackMachineTemplate.
	Template machineset.Object
}

var (
	machineAPISetKind = machinev1beta1.GroupVersion.WithKind("MachineSet")
	clusterAPISetKind = clusterv1.GroupVersion.WithKind("MachineSet")
)

// machineSpecOf returns a spec that points into s.Template.
func (c *converter) machineSpecOf(s ClusterAPISet) MachineSpec {
	spec, machine := c.cloud.template.specIn(s.Template), &s.MachineSet.Spec.Template.Spec
	spec.FailureDomain, spec.UserDataSecret = machine.FailureDomain, valueOf(machine.Bootstrap.DataSecretName)
	return spec
}

func (c *converter) setMachineSpec(s ClusterAPISet, spec MachineSpec) {
	c.cloud.template.setSpec(s.Template, spec)
	machine := &s.MachineSet.Spec.Template.Spec
	machine.FailureDomain = spec.FailureDomain
	if spec.UserDataSecret != "" || !machine.Bootstrap.ConfigRef.IsDefined() {
		machine.Bootstrap.DataSecretName = &spec.UserDataSecret
	}
}

// deadSetKeys have no effect, and stand in manifests that older tools wrote.
var deadSetKeys = []string{
	"spec.template.metadata.creationTimestamp",
	"spec.template.spec.metadata.creationTimestamp",
	"spec.template.spec.versions",
}

// read returns a copy of obj, typed like empty and with only what its author
// wrote. It reports whether that went well.
func read[T machineset.Object](c *converter, obj runtime.Object, kind schema.GroupVersionKind, empty T, path *field.Path) (T, bool) {
	given, err := object.KindOf(obj)
	if err != nil {
		c.fail(field.Required(path.Child("kind"), "a "+kind.Kind+" is needed, but "+err.Error()))
		return empty, false
	}
	if given != kind {
		describe := func(k schema.GroupVersionKind) string { return k.GroupVersion().String() + " " + k.Kind }
		c.fail(field.NotSupported(path.Child("kind"), describe(given), []string{describe(kind)}))
		return empty, false
	}
	typed := empty
	if reflect.TypeOf(obj) == reflect.TypeOf(empty) {
		typed, _ = obj.DeepCopyObject().(T)
	} else if !c.decodeObject(obj, empty, path) {
		return empty, false
	}
	c.keepAuthored(typed, kind)
	if name, at := typed.GetName(), path.Child("metadata", "name"); name == "" {
		c.fail(field.Required(at, "the converted objects are named after it"))
	} else {
		c.errs.Syntax(at, "", name, validation.IsDNS1123Subdomain(name))
	}
	return typed, true
}

func (c *converter) decodeObject(obj runtime.Object, into any, path *field.Path) bool {
	if given, ok := obj.(runtime.Unstructured); ok {
		content := maps.Clone(given.UnstructuredContent())
		delete(content, "status")
		obj = &unstructured.Unstructured{Object: content}
	}
	data, err := json.Marshal(obj)
	if err != nil {
		c.fail(field.Invalid(path, field.OmitValueType{}, err.Error()))
		return false
	}
	keys, errs := decode.JSON(data, into, path)
	c.fail(errs...)
	unknown := make([]*field.Path, len(keys))
	for i, key := range keys {
		unknown[i] = key.Path
	}
	c.loseUnknown(unknown, path, deadSetKeys)
	return len(errs) == 0
}

// keepAuthored clears all that ties an object to its life on a server.
func (c *converter) keepAuthored(obj machineset.Object, kind schema.GroupVersionKind) {
	obj.GetObjectKind().SetGroupVersionKind(kind)
	if accessor, ok := obj.(metav1.ObjectMetaAccessor); ok {
		meta, _ := accessor.GetObjectMeta().(*metav1.ObjectMeta)
		*meta = metav1.ObjectMeta{
			Name: meta.Name, GenerateName: meta.GenerateName, Namespace: meta.Namespace,
			Labels: meta.Labels, Annotations: meta.Annotations,
			Finalizers: slices.DeleteFunc(meta.Finalizers, func(name string) bool { return strings.Contains(name, clusterAPIDomain) }),
		}
	}
	switch o := obj.(type) {
	case *machinev1beta1.MachineSet:
		o.Status = machinev1beta1.MachineSetStatus{}
	case *clusterv1.MachineSet:
		o.Status = clusterv1.MachineSetStatus{}
	default:
		c.cloud.template.clearStatus(obj)
	}
}

// templatePaths returns the root of a source template's paths, and that of its machine spec.
func (c *converter) templatePaths(root *field.Path) (template, spec *field.Path) {
	template = root.Child(c.cloud.templateKind.Kind)
	return template, template.Child("spec", "template", "spec")
}
