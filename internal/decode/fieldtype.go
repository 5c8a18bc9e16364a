package decode

import (
	"reflect"
	"slices"
)

// FieldType returns the type of the struct's field that has exactly this JSON
// key. If there is none, it returns nil and the keys that the struct does have.
func FieldType(structType reflect.Type, key string) (_ reflect.Type, known []string) {
	fields := fieldsOf(structType)
	if found, ok := fields.types[key]; ok {
		return found, nil
	}
	return nil, slices.Clone(fields.names)
}
