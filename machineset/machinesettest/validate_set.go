package machinesettest

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

// setSpec holds the fields that are checked, of both APIs together.
type setSpec struct {
	Replicas int32                `json:"replicas"`
	Selector metav1.LabelSelector `json:"selector"`
	Template struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			Metadata     metav1.ObjectMeta `json:"metadata"`
			Taints       []corev1.Taint    `json:"taints"`
			ProviderSpec struct {
				Value map[string]any `json:"value"`
			} `json:"providerSpec"`
		} `json:"spec"`
	} `json:"template"`
}

func validateSet(set *unstructured.Unstructured, others []*unstructured.Unstructured) field.ErrorList {
	var spec setSpec
	if errs := read(set.Object["spec"], &spec, specPath); len(errs) > 0 {
		return errs
	}
	machine := spec.Template.Spec
	errs := slices.Concat(
		apivalidation.ValidateNonnegativeField(int64(spec.Replicas), specPath.Child("replicas")),
		validateSelector(set, spec, others),
		metavalidation.ValidateLabels(spec.Template.Metadata.Labels, specPath.Child("template", "metadata", "labels")),
		metavalidation.ValidateLabels(machine.Metadata.Labels, machinePath.Child("metadata", "labels")),
		validateTaints(machine.Taints),
	)
	if idOf(set).Group == object.MachineAPIGroup {
		return append(errs, validateProviderSpec(machine.ProviderSpec.Value, machinePath.Child("providerSpec", "value"))...)
	}
	if template := templateOf(set); indexOf(others, template) < 0 {
		errs = append(errs, field.NotFound(machinePath.Child("infrastructureRef", "name"), template.Name))
	}
	return append(errs, validateBounds(set.GetAnnotations())...)
}

func validateSelector(set *unstructured.Unstructured, spec setSpec, others []*unstructured.Unstructured) field.ErrorList {
	invalid := func(detail string) field.ErrorList {
		return field.ErrorList{field.Invalid(specPath.Child("selector"), field.OmitValueType{}, detail)}
	}
	selector, err := metav1.LabelSelectorAsSelector(&spec.Selector)
	switch {
	case err != nil:
		return invalid(err.Error())
	case selector.Empty():
		return invalid("must not be empty")
	case !selector.Matches(labels.Set(spec.Template.Metadata.Labels)):
		return invalid("does not match spec.template.metadata.labels")
	}
	id := idOf(set)
	for _, other := range others {
		if rival := idOf(other); rival.GroupKind != id.GroupKind || rival.Namespace != id.Namespace || rival.Name == id.Name {
			continue
		}
		if theirs, _, _ := unstructured.NestedStringMap(other.Object, "spec", "template", "metadata", "labels"); selector.Matches(labels.Set(theirs)) {
			return invalid("also matches the machines of " + object.Describe(other))
		}
	}
	return nil
}

var taintEffects = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute}

func validateTaints(taints []corev1.Taint) field.ErrorList {
	var errs field.ErrorList
	for i, taint := range taints {
		path := machinePath.Child("taints").Index(i)
		errs = append(errs, metavalidation.ValidateLabels(map[string]string{taint.Key: taint.Value}, path)...)
		if !slices.Contains(taintEffects, taint.Effect) {
			errs = append(errs, field.NotSupported(path.Child("effect"), taint.Effect, taintEffects))
		}
		if slices.ContainsFunc(taints[:i], func(earlier corev1.Taint) bool { return earlier.MatchTaint(&taint) }) {
			errs = append(errs, field.Duplicate(path, taint.ToString()))
		}
	}
	return errs
}

// validateBounds checks the cluster autoscaler's annotations on a Cluster API set.
func validateBounds(annotations map[string]string) field.ErrorList {
	if annotations[names.ClusterAPIMinSize] == "" && annotations[names.ClusterAPIMaxSize] == "" {
		return nil
	}
	var least int64
	for _, key := range []string{names.ClusterAPIMinSize, names.ClusterAPIMaxSize} {
		bound, err := strconv.ParseInt(annotations[key], 10, 32)
		if err != nil || bound < least {
			detail := "must be a whole number of at least " + strconv.FormatInt(least, 10)
			return field.ErrorList{field.Invalid(metadataPath.Child("annotations").Key(key), annotations[key], detail)}
		}
		least = bound
	}
	return nil
}
