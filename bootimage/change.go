package bootimage

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"

	machinev1 "github.com/openshift/api/machine/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/machineset"
)

// change applies the swaps to our copies and returns those as an Updated decision.
func (s *subject) change(swaps []swap) (Decision, error) {
	d := Decision{
		Outcome: Updated, Reason: ReasonOutdated, From: swaps[0].from, To: swaps[0].to,
		ReplacesMachines: s.replacesMachines(), UserDataSecret: s.userDataSecret(),
	}
	resourceVersion := s.metadata.text("resourceVersion")
	if len(s.errs) > 0 {
		return Decision{}, machineset.FieldErrors(s.errs)
	}
	effect := "running machines are kept"
	if d.ReplacesMachines {
		effect = "applying this replaces its running machines"
	}
	d.Message = fmt.Sprintf("%s moves from %s to %s; %s", s, d.From, d.To, effect)

	before := runtime.DeepCopyJSON(s.setSpec.fields)
	var err error
	if s.isClusterAPI() {
		if d.Template, err = s.replaceTemplate(swaps); err != nil {
			return Decision{}, err
		}
	} else {
		applyAll(swaps)
	}
	patch := map[string]any{"spec": mergePatch(before, s.setSpec.fields)}
	if resourceVersion != "" {
		patch["metadata"] = map[string]any{"resourceVersion": resourceVersion}
	}
	if d.Patch, err = json.Marshal(patch); err != nil {
		return Decision{}, err
	}
	d.Object, err = like(s.givenSet, s.set.fields)
	return d, err
}

func applyAll(swaps []swap) {
	for _, w := range swaps {
		w.apply()
	}
}

// replaceTemplate turns our copy of the template into one to create, and points the set at it.
func (s *subject) replaceTemplate(swaps []swap) (machineset.Object, error) {
	metadata := s.template.child("metadata")
	oldName := metadata.text("name")
	// The new name is the one that a fresh build would give, so it leaves out what a webhook generated.
	written := cloud.OfKind(s.specKind).Canonical.AsWritten(oldName, s.spec.fields)
	var generated []string
	for key := range s.spec.fields {
		if _, kept := written[key]; !kept {
			generated = append(generated, key)
		}
	}
	applyAll(swaps)
	hashed := runtime.DeepCopyJSON(s.spec.fields)
	for _, key := range generated {
		delete(hashed, key)
	}
	name := cloud.OfKind(s.specKind).Canonical.Rename(oldName, hashed)

	fresh := map[string]any{"name": name}
	delete(metadata.child("annotations").fields, corev1.LastAppliedConfigAnnotation)
	for _, key := range []string{"namespace", "labels", "annotations", "ownerReferences"} {
		if value := metadata.get(key); value != nil {
			fresh[key] = value
		}
	}
	s.template.set("metadata", fresh)
	s.template.clear("status")
	ref := s.machineSpec.child("infrastructureRef")
	ref.set("name", name)
	ref.clear("uid", "resourceVersion") // a v1beta1 reference can pin the old template
	return like(s.givenTemplate, s.template.fields)
}

func (s *subject) replacesMachines() bool {
	active := s.kind == controlPlaneSet && s.setSpec.text("state") == string(machinev1.ControlPlaneMachineSetStateActive)
	if !active && s.kind != clusterAPIDeployment {
		return false
	}
	// Cluster API moved the strategy under rollout in v1beta2.
	return cmp.Or(s.setSpec.child("rollout", "strategy").text("type"), s.setSpec.child("strategy").text("type")) != "OnDelete"
}

func (s *subject) userDataSecret() string {
	if s.isClusterAPI() {
		return s.machineSpec.child("bootstrap").text("dataSecretName")
	}
	return s.spec.child("userDataSecret").text("name")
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
