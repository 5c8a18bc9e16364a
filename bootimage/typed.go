package bootimage

import (
	"encoding/json"
	"reflect"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/machineset"
)

// trimmed leaves out of a typed Machine API set the bulky parts that no rule
// reads, since converting it is most of what a decision costs. changedSet
// therefore starts again from the whole set.
func trimmed(set runtime.Object) runtime.Object {
	switch set := set.(type) {
	case *machinev1beta1.MachineSet:
		if set != nil {
			view := *set
			view.ObjectMeta, view.Spec.Selector = trimmedMeta(set.ObjectMeta), metav1.LabelSelector{}
			view.Status = machinev1beta1.MachineSetStatus{AuthoritativeAPI: set.Status.AuthoritativeAPI}
			return &view
		}
	case *machinev1.ControlPlaneMachineSet:
		if set != nil {
			view := *set
			view.ObjectMeta, view.Spec.Selector = trimmedMeta(set.ObjectMeta), metav1.LabelSelector{}
			view.Status = machinev1.ControlPlaneMachineSetStatus{}
			return &view
		}
	}
	return set
}

func trimmedMeta(meta metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: meta.Name, Namespace: meta.Namespace, ResourceVersion: meta.ResourceVersion,
		Labels: meta.Labels, Annotations: meta.Annotations, OwnerReferences: meta.OwnerReferences,
	}
}

// changedSet returns our edited copy in the caller's Go type.
func (s *subject) changedSet() (changed machineset.Object, err error) {
	var providerSpec *runtime.RawExtension
	switch given := s.givenSet.(type) {
	case *machinev1beta1.MachineSet:
		set := given.DeepCopy()
		set.SetGroupVersionKind(machinev1beta1.GroupVersion.WithKind(machineAPISet.Kind))
		changed, providerSpec = set, set.Spec.Template.Spec.ProviderSpec.Value
	case *machinev1.ControlPlaneMachineSet:
		set := given.DeepCopy()
		set.SetGroupVersionKind(machinev1.GroupVersion.WithKind(controlPlaneSet.Kind))
		changed, providerSpec = set, orZero(set.Spec.Template.OpenShiftMachineV1Beta1Machine).Spec.ProviderSpec.Value
	}
	if providerSpec == nil {
		return like(s.givenSet, s.set.fields)
	}
	providerSpec.Object = nil
	providerSpec.Raw, err = json.Marshal(s.spec.fields)
	return changed, err
}

// like returns content as an object of the same Go type as given.
func like(given runtime.Object, content map[string]any) (machineset.Object, error) {
	typed, ok := reflect.New(reflect.Indirect(reflect.ValueOf(given)).Type()).Interface().(machineset.Object)
	if _, untyped := given.(runtime.Unstructured); untyped || !ok {
		return &unstructured.Unstructured{Object: content}, nil
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, typed); err != nil {
		return nil, err
	}
	return typed, nil
}
