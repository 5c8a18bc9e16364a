package lossless

import (
	"maps"
	"slices"
)

// State is what a plain round trip does to one document. Both halves are cut
// down to the fields where they differ; a list that differs is kept whole. The
// zero value restores nothing.
type State struct {
	// Original is what the document held.
	Original map[string]any
	// Plain is what the plain round trip gave in its place.
	Plain map[string]any
}

// IsZero reports whether there is nothing to restore.
func (s State) IsZero() bool { return len(s.Original) == 0 && len(s.Plain) == 0 }

// Save records how plain, the result of converting original there and back,
// differs from original. The comparison is exact: null, an empty list and a
// missing key all differ. Give Restore the same units.
func Save(original, plain map[string]any, units Units) State {
	state := differences(original, plain)
	for _, u := range units {
		if len(u.anchor) > 0 || !u.differs(original, plain, Equal) {
			continue
		}
		// An edit to a field that lost nothing must be noticed too.
		for _, field := range u.fields {
			state.keep(original, plain, field)
		}
	}
	return state
}

func differences(original, plain map[string]any) State {
	var state State
	for key, was := range original {
		is := lookup(plain, key)
		if x, y, ok := both[map[string]any](was, is); ok {
			if below := differences(x, y); !below.IsZero() {
				state.put(key, below.Original, below.Plain)
			}
		} else if !Equal(was, is) {
			state.put(key, was, is)
		}
	}
	for key, is := range plain {
		if _, ok := original[key]; !ok {
			state.put(key, absent{}, is)
		}
	}
	return state
}

func (s *State) put(key string, original, plain any) {
	if s.Original == nil {
		s.Original, s.Plain = map[string]any{}, map[string]any{}
	}
	store(s.Original, key, original)
	store(s.Plain, key, plain)
}

// Remember returns s with a field of original in both halves. That changes
// nothing that Restore does, and lets a reader of the state see the value.
func (s State) Remember(original map[string]any, field ...string) State {
	s.keep(original, original, field)
	return s
}

// keep records a field in both halves, whether or not it differs.
func (s *State) keep(original, plain map[string]any, field []string) {
	s.Original, _ = withValue(s.Original, field, valueAt(original, field)).(map[string]any)
	s.Plain, _ = withValue(s.Plain, field, valueAt(plain, field)).(map[string]any)
}

// Restore returns plain, a fresh plain conversion, with the original values
// put back wherever nobody has edited since Save.
//
// Nothing comes back under an object that was removed, or in a unit that was
// edited. List items keep their saved fields when they are moved or edited, for
// as long as it is certain which item is which. doubts are the sorted paths of
// the lists in which it was not, and something saved was left out.
func (s State) Restore(plain map[string]any, shape Shape) (restored map[string]any, doubts []string) {
	if s.IsZero() {
		return plain, nil
	}
	m := merger{shape: shape, path: make([]string, 0, 16), doubts: &doubts}
	restored, _ = m.item(s.Plain, s.Original, plain).(map[string]any)
	slices.Sort(doubts)
	return restored, doubts
}

// A merger merges three forms of a value: base is what the plain conversion
// gave when original was saved, and current is what it gives now.
type merger struct {
	shape  Shape
	path   []string
	doubts *[]string
}

func (m merger) enter(step string) merger {
	m.path = append(m.path, step)
	return m
}

// item merges a place where units are anchored: the document or a list item.
func (m merger) item(base, original, current any) any {
	merged := m.value(base, original, current)
	for _, u := range m.shape.Units {
		if !slices.Equal(u.anchor, m.path) || !u.differs(base, current, unedited) {
			continue
		}
		for _, field := range u.fields {
			if edit := valueAt(current, field); !Equal(edit, valueAt(merged, field)) {
				merged = withValue(merged, field, edit)
			}
		}
	}
	return merged
}

func (m merger) value(base, original, current any) any {
	if was, is, ok := both[map[string]any](original, current); ok {
		if object, ok := base.(map[string]any); ok || isBlank(base) {
			return m.object(object, was, is)
		}
	}
	if unedited(base, current) {
		return original
	}
	if was, ok := original.([]any); ok && isList(base) && isList(current) {
		from, _ := base.([]any)
		is, _ := current.([]any)
		if merged := m.enter(EachItem).list(from, was, is); len(merged) > 0 {
			return merged
		}
	}
	return current
}

func isList(value any) bool {
	_, ok := value.([]any)
	return ok || isBlank(value)
}

func (m merger) object(base, original, current map[string]any) map[string]any {
	merged := make(map[string]any, len(current)+len(original))
	maps.Copy(merged, current)
	for key, was := range original {
		store(merged, key, m.enter(key).value(lookup(base, key), was, lookup(current, key)))
	}
	for key, invented := range base {
		if _, ok := original[key]; !ok && unedited(invented, lookup(current, key)) {
			delete(merged, key)
		}
	}
	return merged
}
