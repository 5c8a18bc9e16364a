package machinesettest

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/object"
)

// Validate returns every way in which objects, such as a Result's, are not fit to
// create together, or nil. It checks metadata, and that no name is used twice; that a
// set selects its own machines and no other set's, and has valid replicas and
// taints; and that provider specs, templates and autoscalers' targets are there.
// It does not know the providers' schemas.
func Validate[T runtime.Object](objects []T) error {
	var errs []error
	all := make([]*unstructured.Unstructured, 0, len(objects))
	for i, obj := range objects {
		read, err := object.Copy(obj)
		if err == nil && obj.GetObjectKind().GroupVersionKind().Kind == "" {
			err = errors.New("it lacks apiVersion or kind; set both")
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("object %d: %w", i+1, err))
			continue
		}
		all = append(all, read)
	}
	for i, obj := range all {
		errs = append(errs, describe(obj, validate(obj, slices.Concat(all[:i], all[i+1:]))))
	}
	return errors.Join(errs...)
}

func describe(obj *unstructured.Unstructured, problems field.ErrorList) error {
	errs := make([]error, len(problems))
	for i, problem := range problems {
		errs[i] = fmt.Errorf("%s: %w", object.Describe(obj), problem)
	}
	return errors.Join(errs...)
}

type objectID struct {
	schema.GroupKind
	namespace, name string
}

func idOf(obj *unstructured.Unstructured) objectID {
	return objectID{obj.GroupVersionKind().GroupKind(), obj.GetNamespace(), obj.GetName()}
}

func isSet(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == "MachineSet" || obj.GetKind() == "MachineDeployment"
}

func has(objects []*unstructured.Unstructured, id objectID) bool {
	return slices.ContainsFunc(objects, func(obj *unstructured.Unstructured) bool { return idOf(obj) == id })
}

// spec holds the fields that are checked, of all the kinds together.
type spec struct {
	Replicas *int32               `json:"replicas"`
	Selector metav1.LabelSelector `json:"selector"`
	Template struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			Metadata          metav1.ObjectMeta `json:"metadata"`
			Taints            []corev1.Taint    `json:"taints"`
			InfrastructureRef reference         `json:"infrastructureRef"`
			ProviderSpec      struct {
				Value map[string]any `json:"value"`
			} `json:"providerSpec"`
		} `json:"spec"`
	} `json:"template"`

	MinReplicas    int32     `json:"minReplicas"`
	MaxReplicas    int32     `json:"maxReplicas"`
	ScaleTargetRef reference `json:"scaleTargetRef"`
}

type reference struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

func specOf(obj *unstructured.Unstructured) (s spec, err error) {
	content, _ := obj.Object["spec"].(map[string]any)
	return s, runtime.DefaultUnstructuredConverter.FromUnstructured(content, &s)
}

func (s spec) templateID(namespace string) objectID {
	ref := s.Template.Spec.InfrastructureRef
	return objectID{schema.GroupKind{Group: object.InfrastructureGroup, Kind: ref.Kind}, namespace, ref.Name}
}

var (
	specPath    = field.NewPath("spec")
	machinePath = specPath.Child("template", "spec")
)

func validate(obj *unstructured.Unstructured, others []*unstructured.Unstructured) field.ErrorList {
	errs := apivalidation.ValidateObjectMetaAccessor(obj, true, apivalidation.NameIsDNSSubdomain, field.NewPath("metadata"))
	if has(others, idOf(obj)) {
		errs = append(errs, field.Duplicate(field.NewPath("metadata", "name"), obj.GetName()))
	}
	if !isSet(obj) && obj.GetKind() != "MachineAutoscaler" {
		return errs
	}
	s, err := specOf(obj)
	switch {
	case err != nil:
		return append(errs, field.TypeInvalid(specPath, field.OmitValueType{}, err.Error()))
	case isSet(obj):
		return slices.Concat(errs, validateSelector(obj, s, others), validateMachines(obj, s, others))
	}
	if s.MinReplicas < 0 || s.MaxReplicas < max(s.MinReplicas, 1) {
		errs = append(errs, field.Invalid(specPath.Child("maxReplicas"), s.MaxReplicas, "must be at least 1 and minReplicas, which must not be negative"))
	}
	if !has(others, objectID{schema.GroupKind{Group: object.MachineAPIGroup, Kind: s.ScaleTargetRef.Kind}, obj.GetNamespace(), s.ScaleTargetRef.Name}) {
		errs = append(errs, field.NotFound(specPath.Child("scaleTargetRef", "name"), s.ScaleTargetRef.Name))
	}
	return errs
}

func validateSelector(set *unstructured.Unstructured, s spec, others []*unstructured.Unstructured) field.ErrorList {
	invalid := func(detail string) field.ErrorList {
		return field.ErrorList{field.Invalid(specPath.Child("selector"), metav1.FormatLabelSelector(&s.Selector), detail)}
	}
	selector, err := metav1.LabelSelectorAsSelector(&s.Selector)
	switch {
	case err != nil:
		return invalid(err.Error())
	case selector.Empty():
		return invalid("must not be empty")
	case !selector.Matches(labels.Set(s.Template.Metadata.Labels)):
		return invalid("does not match spec.template.metadata.labels")
	}
	for _, other := range others {
		if idOf(other).GroupKind != idOf(set).GroupKind || other.GetNamespace() != set.GetNamespace() || other.GetName() == set.GetName() {
			continue
		}
		if theirs, _, _ := unstructured.NestedStringMap(other.Object, "spec", "template", "metadata", "labels"); selector.Matches(labels.Set(theirs)) {
			return invalid("also matches the machines of " + object.Describe(other))
		}
	}
	return nil
}

var taintEffects = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}

func validateMachines(set *unstructured.Unstructured, s spec, others []*unstructured.Unstructured) field.ErrorList {
	machine := s.Template.Spec
	errs := slices.Concat(
		metavalidation.ValidateLabels(s.Template.Metadata.Labels, specPath.Child("template", "metadata", "labels")),
		metavalidation.ValidateLabels(machine.Metadata.Labels, machinePath.Child("metadata", "labels")),
	)
	if s.Replicas != nil {
		errs = append(errs, apivalidation.ValidateNonnegativeField(int64(*s.Replicas), specPath.Child("replicas"))...)
	}
	for i, taint := range machine.Taints {
		path := machinePath.Child("taints").Index(i)
		errs = append(errs, metavalidation.ValidateLabels(map[string]string{taint.Key: taint.Value}, path)...)
		if !slices.Contains(taintEffects, taint.Effect) {
			errs = append(errs, field.NotSupported(path.Child("effect"), taint.Effect, taintEffects))
		}
		if slices.ContainsFunc(machine.Taints[:i], func(earlier corev1.Taint) bool { return earlier.MatchTaint(&taint) }) {
			errs = append(errs, field.Duplicate(path, taint.ToString()))
		}
	}
	if idOf(set).Group == object.MachineAPIGroup {
		if len(machine.ProviderSpec.Value) == 0 {
			errs = append(errs, field.Required(machinePath.Child("providerSpec", "value"), ""))
		}
	} else if !has(others, s.templateID(set.GetNamespace())) {
		errs = append(errs, field.NotFound(machinePath.Child("infrastructureRef", "name"), machine.InfrastructureRef.Name))
	}
	return errs
}
