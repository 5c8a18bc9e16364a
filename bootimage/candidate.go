package bootimage

import (
	"cmp"
	"fmt"
	"maps"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

// isCandidate says that objects of a kind have a boot image to decide on.
func isCandidate(id object.ID) bool {
	return id.IsSet() || id.GroupKind == object.ControlPlaneMachineSet
}

// others finds the objects that came with a set. It returns nil for one that did not.
type others func(object.ID) runtime.Object

// A candidate is the set being decided on. Its nodes may be the caller's memory: see [candidate.editable].
type candidate struct {
	object.View
	streams *Streams
	options Options

	givenSet, givenTemplate runtime.Object
	errs                    field.ErrorList

	metadata, labels, setSpec jsonpath.Node
	// machineLabels and machineSpec are from the set's template for Machines; template is Cluster API's separate object.
	machineLabels, machineSpec, template jsonpath.Node
	// spec is the provider spec, or the machine spec in template.
	spec     jsonpath.Node
	specKind string
	row      *cloud.Spec
}

func (s *candidate) platform() configv1.PlatformType { return s.row.Cloud.Platform }

func readSet(set runtime.Object) (*candidate, error) {
	view, err := object.Open(set)
	if err != nil {
		return nil, err
	}
	if !isCandidate(view.ID) {
		return nil, fmt.Errorf("%s of %s has no boot image; give a MachineSet, ControlPlaneMachineSet or MachineDeployment", view.ID, view.Group)
	}
	s := &candidate{View: view, givenSet: set, row: cloud.Unknown}
	s.metadata, s.setSpec = s.root().Child("metadata"), s.root().Child("spec")
	machine := s.root().At(s.MachinePath())
	s.labels, s.machineLabels, s.machineSpec = s.metadata.Child("labels"), machine.Child("metadata", "labels"), machine.Child("spec")
	return s, nil
}

func (s *candidate) root() jsonpath.Node { return jsonpath.Root(s.Content, nil, &s.errs) }

func (s *candidate) openProviderSpec() {
	s.spec = s.root().At(s.MachineSpecPath()).AnyCase()
	if len(s.spec.Fields) == 0 {
		s.errs = append(s.errs, field.Required(s.spec.Path(), "the object has no provider spec"))
	}
	s.specKind, s.row = s.spec.Text("kind"), cloud.OfProviderSpec(s.spec.Fields)
}

func (s *candidate) findTemplate(find others) {
	id, path := s.Template(), s.root().At(s.TemplateRefPath()).Path()
	s.givenTemplate = find(id)
	template, err := object.Open(s.givenTemplate)
	switch {
	case id.Kind == "" || id.Name == "":
		s.errs = append(s.errs, field.Required(path, "the set must name its machine template's kind and name"))
	case object.IsNil(s.givenTemplate):
		s.errs = append(s.errs, field.Invalid(path.Child("name"), id.Name, "give this "+id.Kind+" together with the set"))
	case err != nil:
		s.errs = append(s.errs, field.Invalid(path.Child("name"), id.Name, err.Error()))
	case template.ID != id:
		s.errs = append(s.errs, field.Invalid(path.Child("name"), id.Name, fmt.Sprintf(
			"give this %s of namespace %q, not %s of namespace %q", id.Kind, id.Namespace, template.ID, template.Namespace)))
	default:
		s.openTemplate(template.Content)
	}
}

func (s *candidate) openTemplate(content map[string]any) {
	id := s.Template()
	s.template = jsonpath.Root(content, field.NewPath(id.Kind), &s.errs)
	s.spec, s.specKind, s.row = s.template.At(id.MachineSpecPath()), id.Kind, cloud.OfKind(id.Kind)
	if len(s.spec.Fields) == 0 && s.row.Known() {
		s.errs = append(s.errs, field.Required(s.spec.Path(), "the template has no machine spec"))
	}
}

// editable returns a candidate whose setSpec, spec and template are free to be changed.
func (s *candidate) editable() *candidate {
	edited := *s
	if _, shared := s.givenSet.(runtime.Unstructured); shared {
		edited.Content = runtime.DeepCopyJSON(s.Content)
	} else { // converted for us, so only the spec that a patch compares must stay as it was
		edited.Content = maps.Clone(s.Content)
		edited.Content["spec"] = runtime.DeepCopyJSON(s.setSpec.Fields)
	}
	edited.setSpec = edited.root().Child("spec")
	if s.IsClusterAPI() {
		edited.openTemplate(runtime.DeepCopyJSON(s.template.Fields))
	} else {
		edited.openProviderSpec()
	}
	return &edited
}

// label prefers the set's own label to its machines'.
func (s *candidate) label(key string) string {
	return cmp.Or(s.labels.Text(key), s.machineLabels.Text(key))
}

func (s *candidate) infraID() string {
	return cmp.Or(s.options.InfraID, s.label(names.ClusterLabel), s.setSpec.Text("clusterName"))
}
