// Package check gathers field errors. A field is named by its parent's path and
// a dotted name, so that valid input costs no allocation for paths never shown.
package check

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// The roots of errors in facts, as opposed to errors in a pool.
var (
	Cluster = field.NewPath("cluster")
	Image   = field.NewPath("image")
)

// Errors is a field.ErrorList that is being gathered.
type Errors field.ErrorList

// Join is list.ToAggregate, except that errors.As can reach each *field.Error.
func Join(list field.ErrorList) error {
	errs := make([]error, len(list))
	for i, err := range list {
		errs[i] = err
	}
	return errors.Join(errs...)
}

func child(parent *field.Path, name string) *field.Path {
	if name == "" {
		return parent
	}
	return parent.Child(name)
}

// Required reports a missing field, with how to supply it.
func (e *Errors) Required(parent *field.Path, name, cure string) {
	*e = append(*e, field.Required(child(parent, name), cure))
}

// Invalid reports a wrong value.
func (e *Errors) Invalid(parent *field.Path, name string, value any, cure string) {
	*e = append(*e, field.Invalid(child(parent, name), value, cure))
}

// Forbidden reports a field that cannot be used here.
func (e *Errors) Forbidden(parent *field.Path, name, cure string) {
	*e = append(*e, field.Forbidden(child(parent, name), cure))
}

// Syntax reports the complaints of one of apimachinery's validation functions, if it had any.
func (e *Errors) Syntax(parent *field.Path, name, value string, complaints []string) {
	if len(complaints) > 0 {
		e.Invalid(parent, name, value, strings.Join(complaints, "; "))
	}
}

// Labels checks keys and values, in the order of the keys.
func (e *Errors) Labels(parent *field.Path, name string, labels map[string]string) {
	for _, key := range SortedKeys(labels) {
		if complaints := append(validation.IsQualifiedName(key), validation.IsValidLabelValue(labels[key])...); len(complaints) > 0 {
			e.Syntax(parent.Child(name).Key(key), "", key+"="+labels[key], complaints)
		}
	}
}

// InfraID checks the name that starts every set's name and is a label's value.
func (e *Errors) InfraID(infraID string) {
	switch {
	case infraID == "":
		e.Required(Cluster, "infraID", "give the status.infrastructureName of the cluster's Infrastructure object")
	case len(infraID) > validation.LabelValueMaxLength:
		e.Invalid(Cluster, "infraID", infraID, validation.MaxLenError(validation.LabelValueMaxLength))
	default:
		e.Syntax(Cluster, "infraID", infraID, validation.IsDNS1123Subdomain(infraID))
	}
}

// AtMost reports a list that is over its limit, and says whether it is within it.
func (e *Errors) AtMost(parent *field.Path, name string, count, limit int) bool {
	if count > limit {
		*e = append(*e, field.TooMany(child(parent, name), count, limit))
	}
	return count <= limit
}

// Distinct reports empty and repeated items. A list over the limit is refused unread.
func (e *Errors) Distinct(parent *field.Path, name string, items []string, limit int) {
	if !e.AtMost(parent, name, len(items), limit) {
		return
	}
	for i, item := range items {
		if item == "" {
			e.Required(parent.Child(name).Index(i), "", "fill in or remove the empty item")
		} else if slices.Contains(items[:i], item) {
			*e = append(*e, field.Duplicate(parent.Child(name).Index(i), item))
		}
	}
}

// OneOf reports a value that is neither empty nor one of the choices.
func OneOf[T ~string](e *Errors, parent *field.Path, name string, value T, choices ...T) {
	if value != "" {
		RequiredOneOf(e, parent, name, value, choices...)
	}
}

// RequiredOneOf reports a value that is not one of the choices.
func RequiredOneOf[T ~string](e *Errors, parent *field.Path, name string, value T, choices ...T) {
	if !slices.Contains(choices, value) {
		*e = append(*e, field.NotSupported(child(parent, name), string(value), slices.Clone(choices)))
	}
}

// SortedKeys keeps errors and output in the same order on every run.
func SortedKeys[V any](m map[string]V) []string {
	if len(m) == 0 {
		return nil
	}
	keys := slices.AppendSeq(make([]string, 0, len(m)), maps.Keys(m))
	slices.Sort(keys)
	return keys
}
