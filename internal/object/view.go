package object

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// A View is an object as JSON, for reading. Content holds only JSON's types, and may
// be the caller's own memory: take runtime.DeepCopyJSON of it before any change.
type View struct {
	ID
	Content map[string]any
}

// Open identifies an object and gives its content. It copies no unstructured object
// that came from a server or a decoder. A typed one has to be converted, so
// pick out those that matter with [Identify], [Label] and [Annotation] first.
func Open(obj runtime.Object) (View, error) {
	id, err := Identify(obj)
	if err != nil {
		return View{ID: id}, err
	}
	if given, ok := obj.(runtime.Unstructured); ok && isPlain(given.UnstructuredContent(), 0) {
		return View{id, given.UnstructuredContent()}, nil
	}
	copied, err := Copy(obj)
	if err != nil {
		return View{ID: id}, err
	}
	return View{id, copied.Object}, nil
}

// Label returns one label of a typed or unstructured object, without allocating.
func Label(obj runtime.Object, key string) string {
	return metadataEntry(obj, "labels", key, metav1.Object.GetLabels)
}

// Annotation returns one annotation of a typed or unstructured object, without allocating.
func Annotation(obj runtime.Object, key string) string {
	return metadataEntry(obj, "annotations", key, metav1.Object.GetAnnotations)
}

func metadataEntry(obj runtime.Object, block, key string, typed func(metav1.Object) map[string]string) string {
	switch obj := obj.(type) {
	case runtime.Unstructured:
		entries := jsonpath.Path{{Key: "metadata"}, {Key: block}}.Get(obj.UnstructuredContent())
		if handWritten, ok := entries.(map[string]string); ok {
			return handWritten[key]
		}
		return jsonpath.Path{{Key: key}}.Text(entries)
	case metav1.Object:
		return typed(obj)[key]
	}
	return ""
}

// Label returns one of the object's own labels.
func (v View) Label(key string) string { return jsonpath.Label(key).Text(v.Content) }

// Annotation returns one of the object's own annotations.
func (v View) Annotation(key string) string { return jsonpath.Annotation(key).Text(v.Content) }

const controlPlaneMachineKey = "machines_v1beta1_machine_openshift_io"

// A layout is where one kind keeps things.
type layout struct {
	machine     jsonpath.Path
	machineSpec jsonpath.Path
	templateRef jsonpath.Places
}

func machineAPILayout(machine ...string) layout {
	path := jsonpath.Keys(machine...)
	return layout{machine: path, machineSpec: path.Child("spec", "providerSpec", "value")}
}

func clusterAPILayout(machine ...string) layout {
	path := jsonpath.Keys(machine...)
	return layout{machine: path, templateRef: jsonpath.Places{path.Child("spec", "infrastructureRef")}}
}

var (
	layouts = map[schema.GroupKind]layout{
		MachineAPIMachine:      machineAPILayout(),
		MachineAPISet:          machineAPILayout("spec", "template"),
		ControlPlaneMachineSet: machineAPILayout("spec", "template", controlPlaneMachineKey),
		ClusterAPIMachine:      clusterAPILayout(),
		ClusterAPISet:          clusterAPILayout("spec", "template"),
		MachineDeployment:      clusterAPILayout("spec", "template"),
		KubeadmControlPlane: {
			machine: jsonpath.Parse("spec.machineTemplate"),
			templateRef: jsonpath.Places{
				jsonpath.Parse("spec.machineTemplate.spec.infrastructureRef"),
				jsonpath.Parse("spec.machineTemplate.infrastructureRef"), // v1beta1
			},
		},
	}
	templateSpecPath = jsonpath.Parse("spec.template.spec")
	specPath         = jsonpath.Keys("spec")
)

// MachinePath returns where a set or control plane has the metadata and spec of its
// Machines. For a Machine it is empty, which leads to the object itself.
func (id ID) MachinePath() jsonpath.Path { return layouts[id.GroupKind].machine }

// MachineSpecPath returns where an object has a cloud's description of a machine: a
// provider spec, or the spec in a template or an infrastructure machine. It is nil
// for other kinds, and so for Cluster API's sets, which have a [View.Template].
func (id ID) MachineSpecPath() jsonpath.Path {
	switch {
	case id.IsTemplate():
		return templateSpecPath
	case id.IsInfrastructureMachine():
		return specPath
	}
	return layouts[id.GroupKind].machineSpec
}

// MachineSpec returns what is at [ID.MachineSpecPath], or nil.
func (v View) MachineSpec() map[string]any {
	if path := v.MachineSpecPath(); path != nil {
		return path.Object(v.Content)
	}
	return nil
}

// TemplateRefPath returns where a Cluster API object has, or should have, its
// infrastructureRef. It is nil for other kinds.
func (v View) TemplateRefPath() jsonpath.Path {
	places := layouts[v.GroupKind].templateRef
	if path, found := places.Find(v.Content); found || len(places) == 0 {
		return path
	}
	return places[0]
}

// Template returns what the infrastructureRef names: a set's template, or a Machine's
// infrastructure machine. Kind and Name are empty if it names nothing.
func (v View) Template() ID {
	id := ID{GroupKind: schema.GroupKind{Group: InfrastructureGroup}, Namespace: v.Namespace}
	if path := v.TemplateRefPath(); path != nil {
		ref := path.Object(v.Content)
		id.Kind, id.Name = jsonpath.Path{{Key: "kind"}}.Text(ref), jsonpath.Path{{Key: "name"}}.Text(ref)
	}
	return id
}
