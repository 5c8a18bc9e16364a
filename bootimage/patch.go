package bootimage

import "github.com/poolwright/poolwright/internal/object"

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
		} else if !object.EqualJSON(before[key], value) {
			put(key, value)
		}
	}
	return patch
}
