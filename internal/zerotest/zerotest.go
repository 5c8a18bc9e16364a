// Package zerotest checks the promise that nothing panics, with every combination
// of empty arguments, and with documents in which one field is empty or extreme.
package zerotest

import (
	"context"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Functions calls each function.
func Functions(t *testing.T, functions ...any) {
	t.Helper()
	for _, function := range functions {
		value := reflect.ValueOf(function)
		callWithEach(t, runtime.FuncForPC(value.Pointer()).Name(), value, nil)
	}
}

// Methods calls each method of each receiver, but for the generated DeepCopyInto.
// A struct stands for all the empty values of its type.
func Methods(t *testing.T, receivers ...any) {
	t.Helper()
	for _, receiver := range receivers {
		values := []reflect.Value{reflect.ValueOf(receiver)}
		if values[0].Kind() == reflect.Struct {
			values = append(values, withOneEmptyField(values[0].Type())...)
		}
		for _, value := range values {
			for method, bound := range value.Methods() {
				if method.Name != "DeepCopyInto" {
					callWithEach(t, fmt.Sprintf("%T%+v.%s", receiver, value, method.Name), bound, nil)
				}
			}
		}
	}
}

func callWithEach(t *testing.T, name string, function reflect.Value, chosen []reflect.Value) {
	t.Helper()
	signature := function.Type()
	if len(chosen) < signature.NumIn() {
		for _, next := range emptyValues(t, signature.In(len(chosen))) {
			callWithEach(t, name, function, append(slices.Clip(chosen), next))
		}
		return
	}
	call := function.Call
	if signature.IsVariadic() {
		call = function.CallSlice
	}
	assert.NotPanics(t, func() { call(chosen) }, "%s with %v", name, chosen)
}

// emptyValues returns a type's zero value, and its other values that hold nothing but empty ones.
func emptyValues(t *testing.T, of reflect.Type) []reflect.Value {
	values := []reflect.Value{reflect.Zero(of)}
	switch {
	case of == reflect.TypeFor[context.Context]():
		return []reflect.Value{reflect.ValueOf(t.Context())}
	case of.Kind() == reflect.Pointer:
		values = append(values, reflect.New(of.Elem()))
	case of.Kind() == reflect.Slice:
		for _, item := range emptyValues(t, of.Elem()) {
			values = append(values, reflect.Append(reflect.Zero(of), item))
		}
	case of.Kind() == reflect.Interface && reflect.TypeFor[*unstructured.Unstructured]().Implements(of):
		values = append(values, emptyValues(t, reflect.TypeFor[*unstructured.Unstructured]())...)
	case of.Kind() == reflect.Struct:
		values = append(values, withOneEmptyField(of)...)
	}
	return values
}

// withOneEmptyField goes one level deep, since types can hold themselves.
func withOneEmptyField(of reflect.Type) (values []reflect.Value) {
	for field := range of.Fields() {
		value := reflect.New(of).Elem()
		switch own := value.FieldByIndex(field.Index); {
		case !field.IsExported():
			continue
		case own.Kind() == reflect.Slice:
			own.Set(reflect.MakeSlice(field.Type, 1, 1))
		case own.Kind() == reflect.Pointer:
			own.Set(reflect.New(field.Type.Elem()))
		default:
			continue
		}
		values = append(values, value)
	}
	return values
}
