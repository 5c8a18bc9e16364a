package decode

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// fields are a struct's JSON keys, with those of the structs that it embeds.
type fields struct {
	names []string
	types map[string]reflect.Type
}

var fieldsByType sync.Map

func fieldsOf(structType reflect.Type) *fields {
	if cached, ok := fieldsByType.Load(structType); ok {
		return cached.(*fields)
	}
	types := map[string]reflect.Type{}
	for member := range structType.Fields() {
		name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
		switch {
		case name == "" && member.Anonymous && member.Type.Kind() == reflect.Struct:
			for inherited, inheritedType := range fieldsOf(member.Type).types {
				if types[inherited] == nil {
					types[inherited] = inheritedType
				}
			}
		case name == "-" || !member.IsExported():
		case name == "":
			types[member.Name] = member.Type
		default:
			types[name] = member.Type
		}
	}
	found := &fields{names: slices.Sorted(maps.Keys(types)), types: types}
	fieldsByType.Store(structType, found)
	return found
}

func (f *fields) match(key string) (name string, ok bool) {
	if _, ok := f.types[key]; ok {
		return key, true
	}
	for _, name := range f.names {
		if strings.EqualFold(name, key) {
			return name, true
		}
	}
	return "", false
}

// nearest returns the name that key differs from by one letter, or by two that
// changed places.
func (f *fields) nearest(key string) string {
	key = strings.ToLower(key)
	for _, name := range f.names {
		a, b := strings.ToLower(name), key
		for a != "" && b != "" && a[0] == b[0] {
			a, b = a[1:], b[1:]
		}
		for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
			a, b = a[:len(a)-1], b[:len(b)-1]
		}
		if max(len(a), len(b)) == 1 || len(a) == 2 && b == a[1:]+a[:1] {
			return name
		}
	}
	return ""
}
