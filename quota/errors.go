package quota

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/object"
)

var (
	// ErrUnsupported is the cause for machines of an unknown platform, or of a kind that cannot be counted.
	ErrUnsupported = errors.New("cannot be counted")
	// ErrNoTemplate is the cause for a Cluster API object whose infrastructure object is not in the list.
	ErrNoTemplate = errors.New("is not among the objects")
)

// An ObjectError says which object could not be read, and why.
type ObjectError struct {
	// Index is the object's place in the list. Kind and Name are empty if it has none.
	Index      int
	Kind, Name string
	Err        error
}

func (e *ObjectError) Error() string {
	if e == nil {
		return "<nil>"
	}
	if e.Kind == "" || e.Name == "" {
		return fmt.Sprintf("the object at index %d: %v", e.Index, e.Err)
	}
	return fmt.Sprintf("%s %q: %v", e.Kind, e.Name, e.Err)
}

// Unwrap returns the cause.
func (e *ObjectError) Unwrap() error {
	if e == nil {
		return nil
	}
	return e.Err
}

func newObjectError(obj runtime.Object, index int, cause error) error {
	id, _ := object.Identify(obj) // whatever it knows; its error is the cause already
	return &ObjectError{Index: index, Kind: id.Kind, Name: id.Name, Err: cause}
}
