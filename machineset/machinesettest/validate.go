package machinesettest

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/decode"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/internal/refusal"
)

// Validate returns every way in which objects, such as a Result's, are not fit to
// create together, or nil. Each line names an object and, with a *field.Error that
// errors.As finds, a field. It checks that:
//
//   - apiVersion and kind are set, metadata is valid, and no name is used twice;
//   - a set selects its own machines and no other set's;
//   - replicas, autoscaling bounds, labels and taints are valid;
//   - a provider spec is there and, on AWS, Azure, GCP and OpenStack, its values have the right types;
//   - a provider spec breaks none of the rules of Machine API's webhooks and of the cloud that a build knows;
//   - the templates and sets that objects refer to are among them.
//
// It does not know a CRD's schema. Later releases may find more faults.
func Validate[T runtime.Object](objects []T) error {
	var errs []error
	all := make([]*unstructured.Unstructured, 0, len(objects))
	for i, obj := range objects {
		read, err := object.Copy(obj)
		if err == nil {
			_, err = object.Identify(obj)
		}
		if err == nil && obj.GetObjectKind().GroupVersionKind() != read.GroupVersionKind() {
			err = errors.New("the object lacks apiVersion or kind; set both")
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("object %d: %w", i+1, err))
			continue
		}
		all = append(all, read)
	}
	for i, obj := range all {
		for _, problem := range append(validate(obj, without(all, i)), refusals(obj)...) {
			errs = append(errs, fmt.Errorf("%s: %w", object.Describe(obj), problem))
		}
	}
	return errors.Join(errs...)
}

var (
	metadataPath = field.NewPath("metadata")
	specPath     = field.NewPath("spec")
	machinePath  = specPath.Child("template", "spec")
)

func validate(obj *unstructured.Unstructured, others []*unstructured.Unstructured) field.ErrorList {
	var metadata metav1.ObjectMeta
	errs := read(obj.Object["metadata"], &metadata, metadataPath)
	if len(errs) == 0 {
		errs = apivalidation.ValidateObjectMeta(&metadata, true, apivalidation.NameIsDNSSubdomain, metadataPath)
	}
	if indexOf(others, idOf(obj)) >= 0 {
		errs = append(errs, field.Duplicate(metadataPath.Child("name"), obj.GetName()))
	}
	switch {
	case isSet(obj):
		errs = append(errs, validateSet(obj, others)...)
	case isTemplate(obj):
		if len(viewOf(obj).MachineSpec()) == 0 {
			errs = append(errs, field.Required(machinePath, ""))
		}
	case idOf(obj).IsAutoscaler():
		errs = append(errs, validateAutoscaler(obj, others)...)
	case idOf(obj).GroupKind == object.MachineAPIMachine:
		errs = append(errs, validateProviderSpec(viewOf(obj).MachineSpec(), idOf(obj).MachineSpecPath().Field())...)
	}
	// Labels come from maps, so their faults would be in any order.
	slices.SortStableFunc(errs, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return errs
}

// refusals is apart from validate, since a Cluster has no webhooks and takes such objects.
func refusals(obj *unstructured.Unstructured) field.ErrorList {
	keys, setName := []string{"spec", "providerSpec", "value"}, ""
	if isSet(obj) {
		keys, setName = append([]string{"spec", "template"}, keys...), obj.GetName()
	}
	value, _, _ := unstructured.NestedFieldNoCopy(obj.Object, keys...)
	raw, err := utiljson.Marshal(value)
	if err != nil {
		return nil // validate reports it
	}
	return refusal.MachineAPI(setName, raw, field.NewPath(keys[0], keys[1:]...)).All()
}

// read decodes as strictly as an API server does.
func read(value, into any, path *field.Path) field.ErrorList {
	data, err := utiljson.Marshal(value)
	if err == nil {
		err = utiljson.Unmarshal(data, into)
	}
	if err == nil {
		return nil
	}
	detail := err.Error()
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		detail = fmt.Sprintf("a JSON %s does not fit the field's type", mistyped.Value)
		if mistyped.Field != "" {
			path = path.Child(mistyped.Field)
		}
	}
	return field.ErrorList{field.TypeInvalid(path, field.OmitValueType{}, detail)}
}

func validateAutoscaler(autoscaler *unstructured.Unstructured, others []*unstructured.Unstructured) field.ErrorList {
	var spec struct {
		Min int32 `json:"minReplicas"`
		Max int32 `json:"maxReplicas"`
	}
	if errs := read(autoscaler.Object["spec"], &spec, specPath); len(errs) > 0 {
		return errs
	}
	errs := apivalidation.ValidateNonnegativeField(int64(spec.Min), specPath.Child("minReplicas"))
	if spec.Max < max(spec.Min, 1) {
		errs = append(errs, field.Invalid(specPath.Child("maxReplicas"), spec.Max, "must be at least 1, and at least minReplicas"))
	}
	if target := targetOf(autoscaler); indexOf(others, target) < 0 {
		errs = append(errs, field.NotFound(specPath.Child("scaleTargetRef", "name"), target.Name))
	}
	return errs
}

func validateProviderSpec(value map[string]any, path *field.Path) field.ErrorList {
	if len(value) == 0 {
		return field.ErrorList{field.Required(path, "")}
	}
	var typed any
	switch cloud.OfProviderSpec(value).Cloud.Platform {
	case configv1.AWSPlatformType:
		typed = &machinev1beta1.AWSMachineProviderConfig{}
	case configv1.AzurePlatformType:
		typed = &machinev1beta1.AzureMachineProviderSpec{}
	case configv1.GCPPlatformType:
		typed = &machinev1beta1.GCPMachineProviderSpec{}
	case configv1.OpenStackPlatformType:
		typed = &machinev1alpha1.OpenstackProviderSpec{}
	default:
		return nil
	}
	raw, err := utiljson.Marshal(value)
	if err != nil {
		return field.ErrorList{field.InternalError(path, err)}
	}
	_, errs := decode.JSON(raw, typed, path) // an unknown key may be a newer API's
	return errs
}
