package object

import (
	"maps"
	"slices"
)

// EqualJSON is reflect.DeepEqual for decoded JSON, without its allocations.
func EqualJSON(a, b any) bool {
	switch a := a.(type) {
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, EqualJSON)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, EqualJSON)
	}
	return a == b
}
