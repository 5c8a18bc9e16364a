package apiserver_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/internal/lossless"
	"github.com/poolwright/poolwright/internal/object"
)

// store creates an object until the test ends. It returns what a client then
// reads, and the paths at which that differs from what was sent.
func store(t *testing.T, c client.Client, obj runtime.Object) (stored *unstructured.Unstructured, changed []string) {
	t.Helper()
	require.NotEmpty(t, obj.GetObjectKind().GroupVersionKind().Kind, "objects come ready to apply")
	sent, err := object.Copy(obj)
	require.NoError(t, err)
	require.NoError(t, c.Create(t.Context(), sent.DeepCopy()), object.Describe(sent))
	t.Cleanup(func() { assert.NoError(t, c.Delete(context.Background(), sent)) })

	stored = &unstructured.Unstructured{}
	stored.SetGroupVersionKind(sent.GroupVersionKind())
	require.NoError(t, c.Get(t.Context(), client.ObjectKeyFromObject(sent), stored))
	for _, difference := range lossless.Diff(authored(sent), authored(stored)) {
		changed = append(changed, difference.Path)
	}
	return stored, changed
}

// authored leaves out what belongs to the server.
func authored(obj *unstructured.Unstructured) map[string]any {
	obj = obj.DeepCopy()
	obj.SetUID("")
	obj.SetResourceVersion("")
	obj.SetGeneration(0)
	obj.SetCreationTimestamp(metav1.Time{})
	obj.SetManagedFields(nil)
	delete(obj.Object, "status")
	return obj.Object
}

func storeUnchanged(t *testing.T, obj runtime.Object) *unstructured.Unstructured {
	t.Helper()
	stored, changed := store(t, server.Client, obj)
	assert.Empty(t, changed, "the server changed %s", object.Describe(stored))
	return stored
}

func storeAllUnchanged[T runtime.Object](t *testing.T, objects []T) {
	t.Helper()
	require.NotEmpty(t, objects)
	for _, obj := range objects {
		storeUnchanged(t, obj)
	}
}

// The other tests prove nothing unless these two faults show.
func TestTheServerIsStrictAndItsDefaultsAreSeen(t *testing.T) {
	template := func(spec map[string]any) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2",
			"kind":       "AWSMachineTemplate",
			"metadata":   map[string]any{"name": "probe", "namespace": "openshift-cluster-api"},
			"spec":       map[string]any{"template": map[string]any{"spec": spec}},
		}}
	}
	err := server.Client.Create(t.Context(), template(map[string]any{"instanceType": "m6i.xlarge", "misspelt": true}))
	assert.ErrorContains(t, err, `unknown field "spec.template.spec.misspelt"`)

	_, changed := store(t, server.Client, template(map[string]any{"instanceType": "m6i.xlarge"}))
	assert.Equal(t, []string{"spec.template.spec.hostAffinity"}, changed)
}
