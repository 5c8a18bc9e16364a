package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

func readInfrastructure(s cli.Streams, file string) (*configv1.Infrastructure, error) {
	objects, err := s.ReadObjects(file, sampleInfrastructure)
	if err != nil {
		return nil, err
	}
	if len(objects) != 1 || objects[0].GetObjectKind().GroupVersionKind().Kind != "Infrastructure" {
		return nil, fmt.Errorf("%s must hold one object, of kind Infrastructure", cli.Label(file))
	}
	infrastructure := &configv1.Infrastructure{}
	data, err := json.Marshal(objects[0])
	if err == nil {
		err = json.Unmarshal(data, infrastructure)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cli.Label(file), err)
	}
	return infrastructure, nil
}

type templateKey struct{ kind, namespace, name string }

type templates map[templateKey]*unstructured.Unstructured

// unconvertible kinds run workers, so output without them would look whole and lack machines.
var unconvertible = []string{"machinedeployment", "machinepool"}

func readSets(s cli.Streams, file string) (sets []*unstructured.Unstructured, found templates, err error) {
	objects, err := s.ReadObjects(file, sampleSet)
	if err != nil {
		return nil, nil, err
	}
	found = templates{}
	var refusals []error
	for _, item := range objects {
		switch obj, _ := item.(*unstructured.Unstructured); {
		case obj.GetKind() == "MachineSet":
			sets = append(sets, obj)
		case strings.HasSuffix(obj.GetKind(), "MachineTemplate"):
			found[templateKey{obj.GetKind(), obj.GetNamespace(), obj.GetName()}] = obj
		case slices.Contains(unconvertible, strings.ToLower(obj.GetKind())):
			refusals = append(refusals, fmt.Errorf("%s %q is not converted, since Machine API has no such kind; give a MachineSet in its place", obj.GetKind(), obj.GetName()))
		case strings.EqualFold(obj.GetKind(), "MachineSet"):
			refusals = append(refusals, fmt.Errorf("the kind of %q is spelt %s; write MachineSet", obj.GetName(), obj.GetKind()))
		default:
			s.Notef("skipping %s %q: only MachineSets are converted", obj.GetKind(), obj.GetName())
		}
	}
	if len(refusals) > 0 {
		return nil, nil, errors.Join(refusals...)
	}
	if len(sets) == 0 {
		return nil, nil, fmt.Errorf("%s holds no MachineSet", cli.Label(file))
	}
	return sets, found, nil
}

// of returns the template that a Cluster API set refers to.
func (t templates) of(set *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	reference := func(key string) string {
		value, _, _ := unstructured.NestedString(set.Object, "spec", "template", "spec", "infrastructureRef", key)
		return value
	}
	key := templateKey{reference("kind"), set.GetNamespace(), reference("name")}
	if key.name == "" {
		return nil, fmt.Errorf("it is of %s, not machine.openshift.io/v1beta1, and has no spec.template.spec.infrastructureRef", set.GetAPIVersion())
	}
	if t[key] == nil {
		return nil, fmt.Errorf("its template, %s %q in namespace %q, is not in the input; add it", key.kind, key.name, key.namespace)
	}
	return t[key], nil
}
