package bootimage

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/internal/providerspec"
)

var (
	machineAPISet        = schema.GroupKind{Group: object.MachineAPIGroup, Kind: "MachineSet"}
	controlPlaneSet      = schema.GroupKind{Group: object.MachineAPIGroup, Kind: "ControlPlaneMachineSet"}
	clusterAPISet        = schema.GroupKind{Group: object.ClusterAPIGroup, Kind: "MachineSet"}
	clusterAPIDeployment = schema.GroupKind{Group: object.ClusterAPIGroup, Kind: "MachineDeployment"}
)

func isSet(kind schema.GroupKind) bool {
	return kind == machineAPISet || kind == controlPlaneSet || kind == clusterAPISet || kind == clusterAPIDeployment
}

// refuseList keeps a list from passing for an unrelated object, with its sets overlooked.
func refuseList(kind string) error {
	if strings.HasSuffix(kind, "List") {
		return fmt.Errorf("a %s has no boot image; give its items", kind)
	}
	return nil
}

type templateKey struct{ kind, namespace, name string }

// A subject is the set being decided on. Its nodes are copies, free to be changed.
type subject struct {
	streams *Streams
	options Options

	givenSet, givenTemplate runtime.Object
	kind                    schema.GroupKind
	namespace, name         string
	errs                    field.ErrorList

	set, metadata, labels, setSpec node
	// machine is the set's template for Machines; template is Cluster API's separate object.
	machine, machineLabels, machineSpec, template node
	// spec is the provider spec, or the machine spec in template.
	spec     node
	specKind string
	platform configv1.PlatformType
}

func (s *subject) String() string { return s.kind.Kind + " " + strconv.Quote(s.name) }

func (s *subject) isClusterAPI() bool { return s.kind.Group == object.ClusterAPIGroup }

func readSet(set runtime.Object) (*subject, error) {
	copied, err := object.Copy(set)
	if err != nil {
		return nil, err
	}
	kind := copied.GroupVersionKind()
	if err := refuseList(kind.Kind); err != nil {
		return nil, err
	}
	if !isSet(kind.GroupKind()) {
		return nil, fmt.Errorf("%s of %s has no boot image; give a MachineSet, ControlPlaneMachineSet or MachineDeployment",
			object.Describe(copied), kind.GroupVersion())
	}
	s := &subject{givenSet: set, kind: kind.GroupKind()}
	s.set = node{fields: copied.Object, errs: &s.errs}
	s.metadata, s.setSpec = s.set.child("metadata"), s.set.child("spec")
	s.namespace, s.name, s.labels = s.metadata.text("namespace"), s.metadata.text("name"), s.metadata.child("labels")
	s.machine = s.setSpec.child("template")
	if s.kind == controlPlaneSet {
		s.machine = s.machine.child(string(machinev1.OpenShiftMachineV1Beta1MachineType))
	}
	s.machineLabels = s.machine.child("metadata", "labels")
	s.machineSpec = s.machine.child("spec")
	return s, nil
}

func (s *subject) readProviderSpec() {
	s.spec = s.machineSpec.child("providerSpec", "value")
	s.spec.anyCase = true
	if len(s.spec.fields) == 0 {
		s.errs = append(s.errs, field.Required(s.spec.path, "the object has no provider spec"))
	}
	s.specKind = s.spec.text("kind")
	s.platform = platformOf(s.specKind, s.spec)
}

func (s *subject) readTemplate(templates func(templateKey) runtime.Object) {
	ref := s.machineSpec.child("infrastructureRef")
	key := templateKey{ref.text("kind"), s.namespace, ref.text("name")}
	s.givenTemplate = templates(key)
	copied, err := object.Copy(s.givenTemplate)
	switch {
	case key.kind == "" || key.name == "":
		s.errs = append(s.errs, field.Required(ref.path, "the set must name its machine template's kind and name"))
	case object.IsNil(s.givenTemplate):
		s.errs = append(s.errs, field.Invalid(ref.path.Child("name"), key.name, "give this "+key.kind+" together with the set"))
	case err != nil:
		s.errs = append(s.errs, field.Invalid(ref.path.Child("name"), key.name, err.Error()))
	case key != templateKey{copied.GetKind(), copied.GetNamespace(), copied.GetName()}:
		s.errs = append(s.errs, field.Invalid(ref.path.Child("name"), key.name, fmt.Sprintf(
			"give this %s of namespace %q, not %s of namespace %q", key.kind, key.namespace, object.Describe(copied), copied.GetNamespace())))
	default:
		s.template = node{fields: copied.Object, path: field.NewPath(key.kind), errs: &s.errs}
		s.spec = s.template.child("spec", "template", "spec")
		s.specKind, s.platform = key.kind, providerspec.Platform(key.kind)
		if len(s.spec.fields) == 0 && s.platform != "" {
			s.errs = append(s.errs, field.Required(s.spec.path, "the template has no machine spec"))
		}
	}
}

// label prefers the set's own label to its machines'.
func (s *subject) label(key string) string {
	return cmp.Or(s.labels.text(key), s.machineLabels.text(key))
}

func (s *subject) infraID() string {
	return cmp.Or(s.options.InfraID, s.label(names.ClusterLabel), s.setSpec.text("clusterName"))
}
