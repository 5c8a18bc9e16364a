package bootimage

import (
	"slices"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

var managedKinds = map[operatorv1.MachineManagerMachineSetsResourceType]schema.GroupKind{
	operatorv1.MachineSets:             object.MachineAPISet,
	operatorv1.ControlPlaneMachineSets: object.ControlPlaneMachineSet,
}

// Enrolled returns those of objects, in order and not copied, that the cluster's
// MachineConfiguration opts in to boot image updates. It reads the first of these
// that is set; an empty list is set, and enrols nothing:
//
//  1. status.managedBootImagesStatus, which the Machine Config Operator resolved.
//  2. spec.managedBootImages.
//  3. The default, also for a nil config: every MachineSet on AWS, Azure, GCP and
//     vSphere, and no ControlPlaneMachineSet.
//
// That API cannot name Cluster API objects, so none is enrolled. Of the options,
// only AzureStack matters: it turns the default off. A bad selection is reported
// as [machineset.FieldErrors].
func Enrolled[T runtime.Object](config *operatorv1.MachineConfiguration, objects []T, options Options) ([]T, error) {
	selectors, err := selectorsOf(config)
	if err != nil {
		return nil, err
	}
	var enrolled []T
	for _, obj := range objects {
		id, err := object.Identify(obj)
		if err != nil {
			return nil, err
		}
		in := false
		if selectors == nil {
			in = id.GroupKind == object.MachineAPISet && !options.AzureStack && enrolledByDefault(obj)
		} else if labelled, ok := any(obj).(metav1.Object); ok {
			selector := selectors[id.GroupKind]
			in = selector != nil && selector.Matches(labels.Set(labelled.GetLabels()))
		}
		if in {
			enrolled = append(enrolled, obj)
		}
	}
	return enrolled, nil
}

var enrolledPlatforms = []configv1.PlatformType{
	configv1.AWSPlatformType, configv1.AzurePlatformType, configv1.GCPPlatformType, configv1.VSpherePlatformType,
}

// enrolledByDefault includes a set whose platform cannot be read, so that Update reports it.
func enrolledByDefault(set runtime.Object) bool {
	s, err := readSet(set)
	if err != nil {
		return true
	}
	s.openProviderSpec()
	return len(s.errs) > 0 || slices.Contains(enrolledPlatforms, s.platform())
}

// selectorsOf returns nil if config has no opinion.
func selectorsOf(config *operatorv1.MachineConfiguration) (map[schema.GroupKind]labels.Selector, error) {
	if config == nil {
		return nil, nil
	}
	managers, path := config.Status.ManagedBootImagesStatus.MachineManagers, field.NewPath("status", "managedBootImagesStatus", "machineManagers")
	if managers == nil {
		managers, path = config.Spec.ManagedBootImages.MachineManagers, field.NewPath("spec", "managedBootImages", "machineManagers")
	}
	if managers == nil {
		return nil, nil
	}
	selectors := map[schema.GroupKind]labels.Selector{}
	var errs machineset.FieldErrors
	for i, manager := range managers {
		kind, known := managedKinds[manager.Resource]
		if !known || manager.APIGroup != operatorv1.MachineAPI {
			continue // a later release may manage more
		}
		selector, err := selectorOf(manager, path.Index(i).Child("selection"))
		if _, repeated := selectors[kind]; repeated {
			err = field.Duplicate(path.Index(i).Child("resource"), string(manager.Resource))
		}
		if selectors[kind] = selector; err != nil {
			errs = append(errs, err)
		}
	}
	if len(errs) > 0 {
		return nil, errs
	}
	return selectors, nil
}

func selectorOf(manager operatorv1.MachineManager, path *field.Path) (labels.Selector, *field.Error) {
	modes := []operatorv1.MachineManagerSelectorMode{operatorv1.All, operatorv1.None}
	if manager.Resource == operatorv1.MachineSets {
		modes = append(modes, operatorv1.Partial)
	}
	switch mode := manager.Selection.Mode; {
	case mode == operatorv1.All:
		return labels.Everything(), nil
	case mode == operatorv1.None:
		return labels.Nothing(), nil
	case !slices.Contains(modes, mode):
		return nil, field.NotSupported(path.Child("mode"), string(mode), modes)
	}
	path = path.Child("partial", "machineResourceSelector")
	given := orZero(manager.Selection.Partial).MachineResourceSelector
	if given == nil {
		return nil, field.Required(path, "mode Partial needs a label selector")
	}
	selector, err := metav1.LabelSelectorAsSelector(given)
	if err != nil {
		return nil, field.Invalid(path, field.OmitValueType{}, err.Error())
	}
	return selector, nil
}
