package object_test

import (
	"testing"

	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/object"
)

func TestAnEmptyTypeMetaIsFilledFromTheGoType(t *testing.T) {
	set := &machinev1.ControlPlaneMachineSet{}
	read, err := object.Read(set)
	require.NoError(t, err)
	assert.Equal(t, "machine.openshift.io/v1, Kind=ControlPlaneMachineSet", read.GroupVersionKind().String())
	assert.Empty(t, set.Kind)
}

func TestObjectsWithNoKind(t *testing.T) {
	for _, obj := range []runtime.Object{nil, (*machinev1beta1.MachineSet)(nil), &unstructured.Unstructured{}, &runtime.Unknown{}} {
		_, err := object.Copy(obj)
		assert.Error(t, err)
	}
}

func TestCopyTakesValuesWrittenByHand(t *testing.T) {
	spec := map[string]any{"replicas": 3}
	copied, err := object.Copy(&unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "Thing", "spec": spec}})
	require.NoError(t, err)
	clear(spec)
	assert.Equal(t, map[string]any{"replicas": int64(3)}, copied.Object["spec"])
}
