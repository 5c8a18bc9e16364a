package lossless

import (
	"maps"
	"slices"
)

// RestoreChecked is Restore, but puts back only what accept allows. It catches
// what comparing paths cannot: a saved field that would override an edit to a
// different field, or saved data that no longer decodes. accept typically
// converts its argument forward again and asks [Agrees].
//
// accept is called once if it allows everything, and not at all if there is
// nothing to put back. plain itself is taken to be acceptable.
func (s State) RestoreChecked(plain map[string]any, shape Shape, accept func(map[string]any) bool) (restored map[string]any, doubts []string) {
	restored, doubts = s.Restore(plain, shape)
	if Equal(restored, plain) || accept(restored) {
		return restored, doubts
	}
	t := trial{accepted: plain, restored: restored, accept: accept}
	refused := t.try(groupByUnit(changedPaths(nil, nil, plain, restored), shape.Units))
	// A change may have been refused only for want of a later one.
	t.try(refused)
	return t.accepted, doubts
}

// A change is the paths that are put back together or not at all.
type change [][]string

type trial struct {
	accepted, restored map[string]any
	accept             func(map[string]any) bool
}

// try applies as many changes as it can, by halves, and returns the others.
func (t *trial) try(changes []change) (refused []change) {
	if len(changes) == 0 {
		return nil
	}
	candidate := overlay(t.accepted, t.restored, slices.Concat(changes...))
	if t.accept(candidate) {
		t.accepted = candidate
		return nil
	}
	if len(changes) == 1 {
		return changes
	}
	half := len(changes) / 2
	return slices.Concat(t.try(changes[:half]), t.try(changes[half:]))
}

// overlay returns base with source's values at paths, which lead through
// objects in both. It copies each of those objects once.
func overlay(base, source map[string]any, paths [][]string) map[string]any {
	merged := make(map[string]any, len(base))
	maps.Copy(merged, base)
	below := map[string][][]string{}
	for _, path := range paths {
		if key := path[0]; len(path) == 1 {
			store(merged, key, lookup(source, key))
		} else {
			below[key] = append(below[key], path[1:])
		}
	}
	for key, paths := range below {
		x, y, _ := both[map[string]any](base[key], source[key])
		merged[key] = overlay(x, y, paths)
	}
	return merged
}

func changedPaths(found [][]string, path []string, a, b any) [][]string {
	if x, y, ok := both[map[string]any](a, b); ok {
		for _, key := range keysOfEither(x, y) {
			found = changedPaths(found, append(path, key), lookup(x, key), lookup(y, key))
		}
	} else if !Equal(a, b) {
		found = append(found, slices.Clone(path))
	}
	return found
}

// maxChanges bounds the calls to accept, each of which costs a conversion.
const maxChanges = 128

func groupByUnit(paths [][]string, units Units) []change {
	inUnits := make([]change, len(units))
	var alone [][]string
	for _, path := range paths {
		if i := slices.IndexFunc(units, func(u unit) bool { return u.touches(path) }); i >= 0 {
			inUnits[i] = append(inUnits[i], path)
		} else {
			alone = append(alone, path)
		}
	}
	changes := slices.DeleteFunc(inUnits, func(c change) bool { return len(c) == 0 })
	for chunk := range slices.Chunk(alone, 1+len(alone)/maxChanges) {
		changes = append(changes, chunk)
	}
	return changes
}

func (u unit) touches(path []string) bool {
	return len(u.anchor) == 0 && slices.ContainsFunc(u.fields, func(field []string) bool {
		n := min(len(field), len(path))
		return slices.Equal(field[:n], path[:n])
	})
}

// Agrees reports whether converting a restored document forward again hides no
// edit. got is that conversion, edited is the document that was converted back,
// and plain is edited's own plain round trip. Every field of got must match one
// of the two.
func Agrees(got, edited, plain any) bool {
	if unedited(got, edited) || unedited(got, plain) {
		return true
	}
	if object, first, ok := both[map[string]any](got, edited); ok {
		second, _ := plain.(map[string]any)
		for _, key := range keysOfEither(object, first) {
			if !Agrees(lookup(object, key), lookup(first, key), lookup(second, key)) {
				return false
			}
		}
		return true
	}
	list, first, ok := both[[]any](got, edited)
	second, _ := plain.([]any)
	if !ok || len(list) != len(first) {
		return false
	}
	if len(second) != len(first) {
		second = first
	}
	for i := range list {
		if !Agrees(list[i], first[i], second[i]) {
			return false
		}
	}
	return true
}
