package machineset

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// FieldErrors is every problem with a spec. Get it with errors.As; it is a
// field.ErrorList, as apierrors.NewInvalid takes in a webhook.
//
// Paths start at the pool's root, except for facts that the pool's author does
// not control: those start with "cluster" or "image".
type FieldErrors field.ErrorList

const maxErrorLines = 100

// Error gives one problem per line, and after the first 100 only counts them.
func (e FieldErrors) Error() string {
	errs := e.Unwrap()
	var lines []string
	for _, err := range errs[:min(len(errs), maxErrorLines)] {
		lines = append(lines, err.Error())
	}
	if more := len(errs) - len(lines); more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.As reach a *field.Error.
func (e FieldErrors) Unwrap() []error {
	errs := make([]error, 0, len(e))
	for _, err := range e {
		if err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}
