package zerotest

import (
	"encoding/json"
	"iter"
	"maps"
	"math"
	"reflect"
	"strings"
)

// OddDocuments yields a JSON document again and again, each time with one of the
// fields that its Go type has, at any depth, made null, empty or extreme. Mutating
// bytes, as a fuzzer does, seldom makes such a document.
func OddDocuments(document []byte, of reflect.Type) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var usual any
		_ = json.Unmarshal(document, &usual) // Without one, the odd field stands alone.
		for _, odd := range oddValues(usual, of) {
			if data, _ := json.Marshal(odd); !yield(data) {
				return
			}
		}
	}
}

func oddValues(usual any, of reflect.Type) []any {
	switch {
	case of.Kind() == reflect.Pointer:
		return oddValues(usual, of.Elem())
	case reflect.PointerTo(of).Implements(reflect.TypeFor[json.Unmarshaler]()): // a quantity, most often
		return []any{nil, -1, "8Ei"}
	case of.Kind() == reflect.Struct:
		return append(oddFields(usual, of), nil, map[string]any{})
	case of.Kind() == reflect.Slice:
		var first any
		if list, _ := usual.([]any); len(list) > 0 {
			first = list[0]
		}
		values := []any{nil, []any{}, []any{first, first}}
		for _, item := range oddValues(first, of.Elem()) {
			values = append(values, []any{item})
		}
		return values
	case of.Kind() == reflect.Map:
		return []any{nil, map[string]any{"": nil}}
	case of.Kind() == reflect.String:
		return []any{"", "/"}
	case of.Kind() == reflect.Bool:
		return []any{usual != true}
	case of.Kind() == reflect.Int64:
		return []any{0, -1, int64(math.MaxInt64)}
	}
	return []any{0, -1, math.MaxInt32}
}

func oddFields(usual any, of reflect.Type) (values []any) {
	object, _ := usual.(map[string]any)
	for field := range of.Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case !field.IsExported() || key == "-" || key == "metadata":
			continue
		case key == "" && field.Anonymous:
			values = append(values, oddValues(usual, field.Type)...)
			continue
		case key == "":
			key = field.Name
		}
		for _, value := range oddValues(object[key], field.Type) {
			changed := map[string]any{}
			maps.Copy(changed, object)
			changed[key] = value
			values = append(values, changed)
		}
	}
	return values
}
