package merge

import (
	"maps"
	"slices"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/object"
)

// Object returns live with every field that want states, and without the fields in wrote
// that want lacks. The arguments are not changed, but the result shares memory with them.
func (r Rules) Object(live, want map[string]any, wrote Fields) map[string]any {
	return merger{Rules: r}.object("", live, want, wrote)
}

// A merger applies rules at one depth.
type merger struct {
	Rules
	// withinItem says that the values are part of a list's item, whose own lists are one value each.
	withinItem bool
}

func (m merger) inItem() merger { return merger{m.Rules, true} }

// value returns what a field or item becomes, or nil if it is to be absent.
func (m merger) value(key string, live, want any, last claim) any {
	want = m.byItem(key, want)
	if live == nil && !m.asks(key, want, last) {
		return nil
	}
	switch wanted := want.(type) {
	case Default:
		if !wanted.applies(live, last) {
			return live
		}
		return m.value(key, live, wanted.Value, last)
	case map[string]any:
		if current, ok := live.(map[string]any); ok {
			return m.object(key, current, wanted, last.Fields)
		}
		return Plain(wanted) // What is new gets its defaults too.
	case []any:
		current, _ := live.([]any)
		return m.list(key, current, wanted, last)
	}
	return want
}

func (m merger) object(key string, live, want map[string]any, wrote Fields) map[string]any {
	merged := make(map[string]any, max(len(live), len(want)))
	maps.Copy(merged, live)
	for name := range wrote {
		if _, wanted := want[name]; wanted || name == defaultMark {
			continue
		}
		if rest := m.withdraw(name, live[name], wrote.claim(name)); isEmpty(rest) {
			delete(merged, name)
		} else {
			merged[name] = rest
		}
	}
	for name, wanted := range want {
		if d, isDefault := wanted.(Default); isDefault && (d.Value == nil || live[name] == nil && m.isSpelledOtherwise(key, name, merged, want)) {
			continue
		}
		if value := m.value(name, live[name], wanted, wrote.claim(name)); value != nil {
			merged[name] = value
			m.displace(key, name, live, want, merged)
		}
	}
	if key == "" && !m.withinItem {
		return m.resolveSpec(live, want, merged)
	}
	return m.resolveConflicts(key, live, want, merged)
}

// displace removes the other spellings and the companions of a field that changes.
func (m merger) displace(key, name string, live, want, merged map[string]any) {
	others := conventions.Displaces[name]
	if m.Displaces[name] != nil && !sameMeaning(live[name], merged[name]) {
		others = m.Displaces[name]
	}
	for _, other := range others {
		// A lost fact's companion goes too: it has nothing to write in its place.
		if Plain(want[other]) == nil && !m.isFreeForm(key) {
			delete(merged, other)
		}
	}
}

// isSpelledOtherwise says that an object keeps a field which the named one would displace.
func (m merger) isSpelledOtherwise(key, name string, merged, want map[string]any) bool {
	return !m.isFreeForm(key) && slices.ContainsFunc(m.Displaces[name], func(other string) bool {
		_, wanted := want[other]
		return !wanted && !sameMeaning(merged[other], nil)
	})
}

// withdraw returns what other writers leave of a field that is no longer wanted.
func (m merger) withdraw(key string, live any, last claim) any {
	switch current := live.(type) {
	case map[string]any:
		if m.isFreeForm(key) || slices.Contains(sharedContainers, key) {
			return m.object(key, current, nil, last.Fields)
		}
	case []any:
		if m.isShared(key, current) || m.isItemized(key, current) {
			return m.list(key, current, nil, last)
		}
	}
	return nil
}

func sameMeaning(a, b any) bool {
	return object.EqualJSON(a, b) || len(canonical.General.Diff(map[string]any{"": a}, map[string]any{"": b})) == 0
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
