package apiserver_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

// tester is a *testing.T or a *rapid.T.
type tester interface {
	require.TestingT
	Context() context.Context
}

// A gate is an empty namespace behind one platform's webhooks.
type gate struct {
	t         tester
	platform  configv1.PlatformType
	namespace string
}

func newGate(t tester, platform configv1.PlatformType) gate {
	namespace, err := withWebhooks.AddNamespace(t.Context(), platform)
	require.NoError(t, err)
	return gate{t: t, platform: platform, namespace: namespace}
}

// create stores objects, each after those that it refers to, and tries a Machine of each set.
func (g gate) create(objects ...runtime.Object) error {
	for _, obj := range objects {
		sent, err := object.Copy(obj)
		require.NoError(g.t, err)
		sent.SetNamespace(g.namespace)
		if err := withWebhooks.Client.Create(g.t.Context(), sent); err != nil {
			return err
		}
		if _, err := g.tryMachine(sent); err != nil {
			return err
		}
	}
	return nil
}

// tryMachine sends the machine that a controller would make of a set or a template. Some rules apply only there.
func (g gate) tryMachine(source *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	template, _, _ := unstructured.NestedMap(source.Object, "spec", "template")
	machine := &unstructured.Unstructured{Object: template}
	switch kind := source.GetKind(); {
	case kind == "MachineSet", kind == "MachineDeployment":
		machine.SetKind("Machine")
	case strings.HasSuffix(kind, "MachineTemplate"):
		machine.SetKind(strings.TrimSuffix(kind, "Template"))
	default:
		return nil, nil
	}
	machine.SetAPIVersion(source.GetAPIVersion())
	machine.SetNamespace(g.namespace)
	machine.SetGenerateName(source.GetName() + "-")
	if err := withWebhooks.Client.Create(g.t.Context(), machine, client.DryRunAll); err != nil {
		return nil, fmt.Errorf("a machine of %s: %w", object.Describe(source), err)
	}
	return machine, nil
}

func (g gate) kube() kubeclient.Client {
	return kubeclient.New(withWebhooks.Client, kubeclient.Options{Namespace: g.namespace, HealthChecks: true})
}

func (g gate) list() []*unstructured.Unstructured {
	live, err := g.kube().List(g.t.Context(), g.platform)
	require.NoError(g.t, err)
	return live
}

// apply makes one plan and its writes.
func (g gate) apply(want machineset.Result, options plan.Options) plan.Plan {
	for _, obj := range want.Objects() {
		obj.SetNamespace(g.namespace)
	}
	changes, err := plan.Diff([]machineset.Result{want}, g.list(), options)
	require.NoError(g.t, err)
	_, err = g.kube().Apply(g.t.Context(), changes)
	require.NoError(g.t, err)
	for _, write := range changes.Writes {
		if write.Action != plan.Delete {
			written, err := object.Copy(write.Object)
			require.NoError(g.t, err)
			_, err = g.tryMachine(written)
			require.NoError(g.t, err)
		}
	}
	return changes
}

// requireNewMachinesUpToDate holds what Machine API's webhook adds to a Machine, which must not start a rollout.
func (g gate) requireNewMachinesUpToDate(want machineset.Result) {
	if len(want.MachineSets()) == 0 {
		return
	}
	live := slices.DeleteFunc(g.list(), func(obj *unstructured.Unstructured) bool { return obj.GetKind() != "MachineSet" })
	var machines int32
	for _, set := range live {
		if replicas, _, _ := unstructured.NestedInt64(set.Object, "spec", "replicas"); replicas == 0 {
			continue
		}
		machine, err := g.tryMachine(set)
		require.NoError(g.t, err)
		machine.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(set, set.GroupVersionKind())})
		live, machines = append(live, machine), machines+1
	}
	changes, err := plan.Diff([]machineset.Result{want}, live, plan.Options{})
	require.NoError(g.t, err)
	require.Equal(g.t, machines, ptr.Deref(changes.Pools[0].UpToDate, 0), changes.Pools[0].Rollout.Message)
}

// admit creates a pool, and checks that what the webhooks add leaves the next plan empty.
func (g gate) admit(want machineset.Result) {
	require.NotEmpty(g.t, g.apply(want, plan.Options{}).Writes)
	next := g.apply(want, plan.Options{})
	require.True(g.t, next.Done(), "the next plan:\n%s", next)
	g.requireNewMachinesUpToDate(want)
}
