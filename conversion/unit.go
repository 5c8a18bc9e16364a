package conversion

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/decode"
	"github.com/poolwright/poolwright/internal/lossless"
)

// A Unit lists the JSON paths of fields that stand or fall together: after an
// edit to any of them, nothing saved for the others comes back.
//
// A path covers everything below it, so Unit{"spec.serverGroup"} ties a group's
// ID to its name. [*] enters each item of a list, as in "spec.ports[*].network",
// and then all the unit's paths must lie in that same item. A key that holds a
// dot goes in brackets: "metadata.labels[example.com/tier]".
type Unit []string

func parseUnits(units []Unit, root reflect.Type, path *field.Path) (lossless.Units, field.ErrorList) {
	var parsed lossless.Units
	var errs field.ErrorList
	for i, unit := range units {
		one, err := lossless.ParseUnits(unit)
		if err != nil {
			errs = append(errs, field.Invalid(path.Index(i), []string(unit), err.Error()))
			continue
		}
		parsed = append(parsed, one...)
		errs = append(errs, findFields(root, unit, path.Index(i))...)
	}
	return parsed, errs
}

func findFields(root reflect.Type, members []string, path *field.Path) (errs field.ErrorList) {
	for i, member := range members {
		if err := findField(root, member); err != nil {
			errs = append(errs, field.Invalid(path.Index(i), member, err.Error()))
		}
	}
	return errs
}

// findField follows a path through a Go type, since a misspelt path would
// otherwise just never match.
func findField(t reflect.Type, path string) error {
	steps, err := lossless.SplitPath(path)
	if err != nil {
		return err
	}
	for _, step := range steps {
		t = dereference(t)
		isList := t.Kind() == reflect.Slice || t.Kind() == reflect.Array
		switch {
		case t.Kind() == reflect.Interface || reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()):
			return nil // Its JSON can have any shape.
		case isList && step != lossless.EachItem:
			return fmt.Errorf("%q follows a list: put [*] before it", step)
		case isList, t.Kind() == reflect.Map && step != lossless.EachItem:
			t = t.Elem()
		case t.Kind() == reflect.Struct:
			next, known := decode.FieldType(t, step)
			if next == nil {
				return fmt.Errorf("%s has no field %q; it has %s", t, step, strings.Join(known, ", "))
			}
			t = next
		default:
			return fmt.Errorf("a %s has no %q in it", t, step)
		}
	}
	return nil
}

func dereference(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return t
}
