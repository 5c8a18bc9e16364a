// Package object is the one reader of Kubernetes objects by field path. It takes
// typed or unstructured objects, so that its callers need no provider's Go types
// and keep the fields that they do not know.
package object

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// ErrNil is returned for a nil object.
var ErrNil = errors.New("the object is nil")

// IsNil also sees a nil pointer inside the interface.
func IsNil(obj runtime.Object) bool {
	value := reflect.ValueOf(obj)
	return obj == nil || value.Kind() == reflect.Pointer && value.IsNil()
}

// Read returns obj as unstructured data with apiVersion and kind set. The result
// may share memory with obj: use Copy for one that will be changed or returned.
func Read(obj runtime.Object) (*unstructured.Unstructured, error) {
	kind, err := KindOf(obj)
	if err != nil {
		return nil, err
	}
	if given, ok := obj.(runtime.Unstructured); ok {
		return &unstructured.Unstructured{Object: given.UnstructuredContent()}, nil
	}
	content, err := throughJSON(obj)
	if err != nil {
		return nil, fmt.Errorf("reading a %s: %w", kind.Kind, err)
	}
	read := &unstructured.Unstructured{Object: content}
	read.SetGroupVersionKind(kind)
	return read, nil
}

// Copy is Read with a result that shares nothing with obj and holds only JSON's
// types, even if obj was written by hand with an int or a []string in it.
func Copy(obj runtime.Object) (*unstructured.Unstructured, error) {
	read, err := Read(obj)
	if _, shared := obj.(runtime.Unstructured); err != nil || !shared {
		return read, err
	}
	if isPlain(read.Object, 0) {
		return read.DeepCopy(), nil
	}
	content, err := throughJSON(read.Object)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", Describe(read), err)
	}
	return &unstructured.Unstructured{Object: content}, nil
}

// throughJSON gives what a server would be sent. The runtime package's converter takes nearly twice the allocations.
func throughJSON(value any) (map[string]any, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	decoded, err := jsonpath.Raw(data).Decode()
	content, _ := decoded.(map[string]any)
	return content, err
}

// Describe names an object for a message, as in `MachineSet "demo-worker-a"`.
func Describe(obj *unstructured.Unstructured) string {
	return fmt.Sprintf("%s %q", obj.GetKind(), obj.GetName())
}
