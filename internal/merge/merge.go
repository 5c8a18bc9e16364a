package merge

import (
	"maps"
	"slices"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/object"
)

// Object returns live with every field of want, and without the fields in wrote
// that want lacks. The arguments are not changed, but the result shares memory with them.
func (r Rules) Object(live, want map[string]any, wrote Fields) map[string]any {
	return r.mergeObject("", live, want, wrote)
}

func (r Rules) mergeValue(key string, live, want any, wrote Fields) any {
	switch wanted := want.(type) {
	case map[string]any:
		current, _ := live.(map[string]any)
		return r.mergeObject(key, current, wanted, wrote)
	case []any:
		current, _ := live.([]any)
		if len(wanted) > 0 {
			if _, ok := r.identity(key, wanted[0]); ok {
				return r.mergeSharedList(key, current, wanted, wrote)
			}
		}
		return r.mergeOwnList(current, wanted, wrote[anyItem])
	}
	return want
}

func (r Rules) mergeObject(key string, live, want map[string]any, wrote Fields) map[string]any {
	merged := make(map[string]any, max(len(live), len(want)))
	maps.Copy(merged, live)
	for name, fields := range wrote {
		if _, wanted := want[name]; wanted {
			continue
		}
		if rest := r.withdraw(name, live[name], fields); isEmpty(rest) {
			delete(merged, name)
		} else {
			merged[name] = rest
		}
	}
	if !r.isFreeForm(key) {
		for name := range want {
			for _, other := range r.displaced(name) {
				delete(merged, other)
			}
		}
	}
	for name, value := range want {
		merged[name] = r.mergeValue(name, live[name], value, wrote[name])
	}
	return merged
}

// withdraw returns what other writers leave of a field that is no longer wanted.
func (r Rules) withdraw(key string, live any, wrote Fields) any {
	if !r.isFreeForm(key) && !slices.Contains(sharedContainers, key) {
		return nil
	}
	switch current := live.(type) {
	case map[string]any:
		return r.mergeObject(key, current, nil, wrote)
	case []any:
		return r.mergeSharedList(key, current, nil, wrote)
	}
	return nil
}

// mergeSharedList keeps the live order, and other people's items.
func (r Rules) mergeSharedList(key string, live, want []any, wrote Fields) []any {
	wanted := make(map[string]any, len(want))
	for _, item := range want {
		id, _ := r.identity(key, item)
		wanted[id] = item
	}
	merged := make([]any, 0, max(len(live), len(want)))
	placed := make(map[string]bool, len(want))
	for _, item := range slices.Concat(live, want) {
		id, _ := r.identity(key, item)
		_, written := wrote[id]
		switch next, isWanted := wanted[id]; {
		case isWanted && !placed[id]:
			placed[id] = true
			merged = append(merged, r.mergeValue("", item, next, wrote[id]))
		case !isWanted && !written:
			merged = append(merged, item)
		}
	}
	return merged
}

// mergeOwnList returns the wanted items in their order. Each keeps the unknown
// fields of the live item that already says the same, or else of the one in its place.
func (r Rules) mergeOwnList(live, want []any, wrote Fields) []any {
	merged := make([]any, len(want))
	taken := make([]bool, len(live))
	for i, item := range want {
		for offset := range live {
			j := (i + offset) % len(live)
			if !taken[j] && sameMeaning(live[j], r.mergeValue("", live[j], item, wrote)) {
				merged[i], taken[j] = r.mergeValue("", live[j], item, wrote), true
				break
			}
		}
	}
	for i, item := range want {
		switch {
		case merged[i] != nil:
		case i < len(live) && !taken[i] && r.sameSubject(live[i], item):
			merged[i] = r.mergeValue("", live[i], item, wrote)
		default:
			merged[i] = item
		}
	}
	return merged
}

func sameMeaning(a, b any) bool {
	return object.EqualJSON(a, b) || len(canonical.General.Diff(map[string]any{"": a}, map[string]any{"": b})) == 0
}

// sameSubject says that two items are about the same disk, network or group.
func (r Rules) sameSubject(a, b any) bool {
	objectA, _ := a.(map[string]any)
	objectB, _ := b.(map[string]any)
	for _, key := range r.Subjects {
		if !sameMeaning(objectA[key], objectB[key]) {
			return false
		}
	}
	return true
}

func isEmpty(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return value == nil
}
