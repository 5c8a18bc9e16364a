package nodepool

import (
	"context"
	"slices"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

// A fixture is one NodePool in an installed cluster, in a fake client.
type fixture struct {
	*testing.T
	client client.WithWatch
	facts  Facts
	key    client.ObjectKey
}

func newFixture(t *testing.T, change func(*Spec)) *fixture {
	return newFixtureOn(t, machinesettest.AWS(), change)
}

func newFixtureOn(t *testing.T, provider machineset.Provider, change func(*Spec)) *fixture {
	scheme := runtime.NewScheme()
	require.NoError(t, AddToScheme(scheme))
	installed, err := machinesettest.Installed(provider)
	require.NoError(t, err)
	f := &fixture{T: t, client: fake.NewClientBuilder().WithScheme(scheme).WithRuntimeObjects(installed...).WithStatusSubresource(&NodePool{}).Build()}
	return f.withPool("default", "web", change)
}

// withPool adds a NodePool to the same cluster.
func (f fixture) withPool(namespace, name string, change func(*Spec)) *fixture {
	pool := &NodePool{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	change(&pool.Spec)
	require.NoError(f, f.client.Create(f.Context(), pool))
	f.key = client.ObjectKeyFromObject(pool)
	return &f
}

func defaults(*Spec) {}

func (f *fixture) reconcile(calls interceptor.Funcs) error {
	r := &Reconciler{Client: interceptor.NewClient(f.client, calls), Facts: f.facts}
	_, err := reconcile.AsReconciler(r.Client, r).Reconcile(log.IntoContext(f.Context(), logr.Discard()), reconcile.Request{NamespacedName: f.key})
	return err
}

// settle reconciles to write and again to report, and checks that a third time writes nothing.
func (f *fixture) settle() {
	f.Helper()
	require.NoError(f, f.reconcile(interceptor.Funcs{}))
	require.NoError(f, f.reconcile(interceptor.Funcs{}))
	require.NoError(f, f.reconcile(onWrite(func(obj client.Object) error {
		f.Errorf("a settled pool wrote %s", obj.GetName())
		return nil
	})))
}

// onWrite calls a function before each write, which an error from it stops.
func onWrite(before func(client.Object) error) interceptor.Funcs {
	guarded := func(obj client.Object, write func() error) error {
		if err := before(obj); err != nil {
			return err
		}
		return write()
	}
	return interceptor.Funcs{
		Create: func(ctx context.Context, c client.WithWatch, obj client.Object, options ...client.CreateOption) error {
			return guarded(obj, func() error { return c.Create(ctx, obj, options...) })
		},
		Update: func(ctx context.Context, c client.WithWatch, obj client.Object, options ...client.UpdateOption) error {
			return guarded(obj, func() error { return c.Update(ctx, obj, options...) })
		},
		Delete: func(ctx context.Context, c client.WithWatch, obj client.Object, options ...client.DeleteOption) error {
			return guarded(obj, func() error { return c.Delete(ctx, obj, options...) })
		},
		Patch: func(ctx context.Context, c client.WithWatch, obj client.Object, patch client.Patch, options ...client.PatchOption) error {
			return guarded(obj, func() error { return c.Patch(ctx, obj, patch, options...) })
		},
		SubResourceUpdate: func(ctx context.Context, c client.Client, name string, obj client.Object, options ...client.SubResourceUpdateOption) error {
			return guarded(obj, func() error { return c.SubResource(name).Update(ctx, obj, options...) })
		},
	}
}

func (f *fixture) pool() *NodePool {
	pool := &NodePool{}
	require.NoError(f, f.client.Get(f.Context(), f.key, pool))
	return pool
}

func (f *fixture) edit(change func(*Spec)) {
	pool := f.pool()
	change(&pool.Spec)
	pool.Generation++
	require.NoError(f, f.client.Update(f.Context(), pool))
}

func (f *fixture) delete() { require.NoError(f, f.client.Delete(f.Context(), f.pool())) }

func (f *fixture) exists() bool {
	err := f.client.Get(f.Context(), f.key, &NodePool{})
	require.NoError(f, client.IgnoreNotFound(err))
	return err == nil
}

func (f *fixture) condition(conditionType string) metav1.Condition {
	f.Helper()
	condition := meta.FindStatusCondition(f.pool().Status.Conditions, conditionType)
	require.NotNil(f, condition, conditionType)
	return *condition
}

// live leaves out the installer's sets.
func (f *fixture) live() []*unstructured.Unstructured {
	cluster, err := (&Reconciler{Client: f.client, Facts: f.facts}).kube().Read(f.Context())
	require.NoError(f, err)
	return slices.DeleteFunc(cluster.Live, func(obj *unstructured.Unstructured) bool { return obj.GetAnnotations()[plan.OwnerAnnotation] == "" })
}

// machines counts the machines that the live sets ask for, by instance type.
func (f *fixture) machines() map[string]int32 {
	sets, err := quota.Machines(f.live())
	require.NoError(f, err)
	counts := map[string]int32{}
	for _, set := range sets {
		counts[set.InstanceType] += set.Replicas
	}
	return counts
}

// installersSpecs returns the specs of the worker sets, whoever owns them.
func (f *fixture) installersSpecs() map[string]any {
	cluster, err := (&Reconciler{Client: f.client}).kube().Read(f.Context())
	require.NoError(f, err)
	specs := map[string]any{}
	for _, set := range cluster.Live {
		specs[set.GetName()] = set.Object["spec"]
	}
	return specs
}

// runMachine gives a Machine API set one ready Machine.
func (f *fixture) runMachine(set *unstructured.Unstructured) {
	// The fake client gives no UID, so the set is made again with one.
	require.NoError(f, f.client.Delete(f.Context(), set))
	set.SetUID("set")
	set.SetResourceVersion("")
	set.Object["status"] = map[string]any{"replicas": int64(1), "readyReplicas": int64(1)}
	require.NoError(f, f.client.Create(f.Context(), set))

	template, _, _ := unstructured.NestedMap(set.Object, "spec", "template")
	machine := &unstructured.Unstructured{Object: template}
	machine.SetGroupVersionKind(set.GroupVersionKind().GroupVersion().WithKind("Machine"))
	machine.SetNamespace(set.GetNamespace())
	machine.SetName(set.GetName() + "-abcde")
	machine.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(set, set.GroupVersionKind())})
	machine.Object["status"] = map[string]any{"phase": "Running", "nodeRef": map[string]any{"name": "node"}}
	require.NoError(f, f.client.Create(f.Context(), machine))
}
