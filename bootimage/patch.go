package bootimage

import (
	"maps"
	"slices"
)

// mergePatch returns the JSON merge patch (RFC 7386) from one object to another.
func mergePatch(before, after map[string]any) map[string]any {
	var patch map[string]any
	put := func(key string, value any) {
		if patch == nil {
			patch = map[string]any{}
		}
		patch[key] = value
	}
	for key := range before {
		if _, kept := after[key]; !kept {
			put(key, nil)
		}
	}
	for key, value := range after {
		was, wasObject := before[key].(map[string]any)
		if is, isObject := value.(map[string]any); wasObject && isObject {
			if nested := mergePatch(was, is); nested != nil {
				put(key, nested)
			}
		} else if !sameJSON(before[key], value) {
			put(key, value)
		}
	}
	return patch
}

// sameJSON is reflect.DeepEqual without its allocations.
func sameJSON(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, sameJSON)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, sameJSON)
	}
	return a == b
}
