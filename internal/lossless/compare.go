package lossless

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// absent stands for a missing key, so that it can be told from null.
type absent struct{}

func isAbsent(value any) bool {
	_, ok := value.(absent)
	return ok
}

func lookup(object map[string]any, key string) any {
	if value, ok := object[key]; ok {
		return value
	}
	return absent{}
}

func store(object map[string]any, key string, value any) {
	if isAbsent(value) {
		delete(object, key)
		return
	}
	object[key] = value
}

// isBlank is true of the forms that storage and omitempty turn into each
// other. An empty object is not one of them: it can switch a feature on.
func isBlank(value any) bool {
	switch v := value.(type) {
	case nil, absent:
		return true
	case []any:
		return len(v) == 0
	}
	return false
}

// Equal reports whether two decoded JSON values are the same. Numbers are
// compared by value, whatever their Go type.
func Equal(a, b any) bool { return equal(a, b, false) }

// unedited is Equal, except that null, an empty list and no key are alike.
func unedited(a, b any) bool { return equal(a, b, true) }

func equal(a, b any, blanksAlike bool) bool {
	if blanksAlike && isBlank(a) && isBlank(b) {
		return true
	}
	switch x := a.(type) {
	case map[string]any:
		y, ok := b.(map[string]any)
		return ok && equalObjects(x, y, blanksAlike)
	case []any:
		y, ok := b.([]any)
		return ok && slices.EqualFunc(x, y, func(p, q any) bool { return equal(p, q, blanksAlike) })
	case nil, absent, string, bool:
		return a == b
	}
	if x, ok := a.(int64); ok {
		if y, ok := b.(int64); ok {
			return x == y
		}
	}
	var x, y [32]byte
	left, isNumber := appendNumber(x[:0], a)
	right, alsoNumber := appendNumber(y[:0], b)
	return isNumber && alsoNumber && string(left) == string(right)
}

func equalObjects(a, b map[string]any, blanksAlike bool) bool {
	for key, value := range a {
		if !equal(value, lookup(b, key), blanksAlike) {
			return false
		}
	}
	for key, value := range b {
		if _, ok := a[key]; !ok && !equal(absent{}, value, blanksAlike) {
			return false
		}
	}
	return true
}

// appendNumber writes a number in one spelling for all of its Go types.
func appendNumber(out []byte, value any) (_ []byte, isNumber bool) {
	if text, ok := value.(json.Number); ok {
		value = narrow(text)
	}
	switch v := value.(type) {
	case int64:
		return strconv.AppendInt(out, v, 10), true
	case int32:
		return strconv.AppendInt(out, int64(v), 10), true
	case int:
		return strconv.AppendInt(out, int64(v), 10), true
	case float64:
		return strconv.AppendFloat(out, v, 'f', -1, 64), true
	case json.Number:
		return append(out, v...), true
	}
	return out, false
}

// A Difference is one place where two documents disagree.
type Difference struct {
	// Path reads like a field.Path: spec.ports[0].tags, metadata.labels[a.b/c].
	Path string
	// A and B are the two values as JSON, or "" where there is none.
	A, B string
}

// Diff lists the deepest places where a and b differ, in key order. Lists of
// equal length are compared item by item, others as a whole.
func Diff(a, b map[string]any) []Difference {
	return diff(nil, "", a, b)
}

func diff(found []Difference, path string, a, b any) []Difference {
	if Equal(a, b) {
		return found
	}
	if x, y, ok := both[map[string]any](a, b); ok {
		for _, key := range keysOfEither(x, y) {
			found = diff(found, childPath(path, key), lookup(x, key), lookup(y, key))
		}
		return found
	}
	if x, y, ok := both[[]any](a, b); ok && len(x) == len(y) {
		for i := range x {
			found = diff(found, path+"["+strconv.Itoa(i)+"]", x[i], y[i])
		}
		return found
	}
	return append(found, Difference{Path: path, A: text(a), B: text(b)})
}

func both[T any](a, b any) (x, y T, ok bool) {
	x, first := a.(T)
	y, second := b.(T)
	return x, y, first && second
}

func keysOfEither(a, b map[string]any) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

func childPath(path, key string) string {
	switch {
	case key == "" || strings.ContainsAny(key, ".[]/ "):
		return path + "[" + key + "]"
	case path == "":
		return key
	}
	return path + "." + key
}

func text(value any) string {
	if isAbsent(value) {
		return ""
	}
	return string(Append(nil, value))
}
