package bootimage

import (
	"cmp"
	"encoding/json"
	"reflect"

	machinev1 "github.com/openshift/api/machine/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// change applies the swaps to copies, and returns those as an Updated decision.
func (s *candidate) change(swaps []swap) (Decision, error) {
	d := Decision{
		Outcome: Updated, Reason: ReasonOutdated, From: swaps[0].from, To: swaps[0].to,
		ReplacesMachines: s.replacesMachines(), UserDataSecret: s.userDataSecret(),
	}
	resourceVersion := s.metadata.Text("resourceVersion")
	if len(s.errs) > 0 {
		return Decision{}, machineset.FieldErrors(s.errs)
	}
	effect := "running machines are kept"
	if d.ReplacesMachines {
		effect = "applying this replaces its running machines"
	}
	d.Message = s.String() + " moves from " + d.From + " to " + d.To + "; " + effect

	edited := s.editable()
	var err error
	if s.IsClusterAPI() {
		if d.Template, err = edited.replaceTemplate(swaps); err != nil {
			return Decision{}, err
		}
	} else {
		edited.apply(swaps)
	}
	patch := map[string]any{"spec": mergePatch(s.setSpec.Fields, edited.setSpec.Fields)}
	if resourceVersion != "" {
		patch["metadata"] = map[string]any{"resourceVersion": resourceVersion}
	}
	if d.Patch, err = json.Marshal(patch); err != nil {
		return Decision{}, err
	}
	d.Object, err = like(s.givenSet, edited.Content)
	return d, err
}

func (s *candidate) apply(swaps []swap) {
	for _, w := range swaps {
		w.apply(s)
	}
}

// replaceTemplate turns our copy of the template into one to create, and points the set at it.
func (s *candidate) replaceTemplate(swaps []swap) (machineset.Object, error) {
	metadata := s.template.Child("metadata")
	oldName := metadata.Text("name")
	// The new name is the one that a fresh build would give, so it leaves out what a webhook generated.
	written := s.row.Canonical.AsWritten(oldName, s.spec.Fields)
	var generated []string
	for key := range s.spec.Fields {
		if _, kept := written[key]; !kept {
			generated = append(generated, key)
		}
	}
	s.apply(swaps)
	hashed := runtime.DeepCopyJSON(s.spec.Fields)
	for _, key := range generated {
		delete(hashed, key)
	}
	name := s.row.Canonical.Rename(oldName, hashed)

	fresh := map[string]any{"name": name}
	delete(metadata.Child("annotations").Fields, corev1.LastAppliedConfigAnnotation)
	for _, key := range []string{"namespace", "labels", "annotations", "ownerReferences"} {
		if value := metadata.Get(key); value != nil {
			fresh[key] = value
		}
	}
	s.template.Set("metadata", fresh)
	s.template.Clear("status")
	ref := s.root().At(s.TemplateRefPath())
	ref.Set("name", name)
	ref.Clear("uid", "resourceVersion") // a v1beta1 reference can pin the old template
	return like(s.givenTemplate, s.template.Fields)
}

func (s *candidate) replacesMachines() bool {
	active := s.GroupKind == object.ControlPlaneMachineSet && s.setSpec.Text("state") == string(machinev1.ControlPlaneMachineSetStateActive)
	if !active && s.GroupKind != object.MachineDeployment {
		return false
	}
	// Cluster API moved the strategy under rollout in v1beta2.
	return cmp.Or(s.setSpec.Child("rollout", "strategy").Text("type"), s.setSpec.Child("strategy").Text("type")) != "OnDelete"
}

func (s *candidate) userDataSecret() string {
	if s.IsClusterAPI() {
		return s.machineSpec.Child("bootstrap").Text("dataSecretName")
	}
	return s.spec.Child("userDataSecret").Text("name")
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
