package lossless

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// EachItem is the step of a path that enters every item of a list.
const EachItem = "[*]"

// Units are groups of fields that stand or fall together: an edit to one
// discards what was saved for all. The zero value has none.
type Units []unit

type unit struct {
	// anchor leads to the list items that each hold one such unit. It is empty
	// for a unit of the whole document.
	anchor []string
	// fields start at the anchor, and enter no list.
	fields [][]string
}

// ParseUnits reads groups of paths such as spec.serverGroup,
// spec.ports[*].network or metadata.labels[example.com/tier]. A path covers
// everything below it. The paths of one group must lie in the same list item,
// or all outside lists.
func ParseUnits(groups ...[]string) (Units, error) {
	units := make(Units, len(groups))
	for i, paths := range groups {
		for j, path := range paths {
			anchor, field, err := parsePath(path)
			if err != nil {
				return nil, err
			}
			if j > 0 && !slices.Equal(anchor, units[i].anchor) {
				return nil, fmt.Errorf("%q and %q are not in the same list item: name the whole list instead", paths[0], path)
			}
			units[i] = unit{anchor: anchor, fields: append(units[i].fields, field)}
		}
	}
	return units, nil
}

// MustParseUnits is ParseUnits for constant paths. It panics on a bad one.
func MustParseUnits(groups ...[]string) Units {
	units, err := ParseUnits(groups...)
	if err != nil {
		panic(err)
	}
	return units
}

var pathStep = regexp.MustCompile(`^(?:\.([^.\[\]\s]+)|(\[\*\])|\[([^\[\]]*[^\[\]0-9][^\[\]]*)\])`)

// SplitPath gives the steps of a unit's path: keys, and "[*]" for list items.
func SplitPath(path string) ([]string, error) {
	var steps []string
	for rest := "." + path; rest != ""; {
		match := pathStep.FindStringSubmatch(rest)
		if match == nil {
			return nil, fmt.Errorf("%q is not a path: write it like spec.serverGroup or spec.ports[*].network", path)
		}
		steps = append(steps, strings.Join(match[1:], ""))
		rest = rest[len(match[0]):]
	}
	return steps, nil
}

func parsePath(path string) (anchor, field []string, err error) {
	steps, err := SplitPath(path)
	if err != nil {
		return nil, nil, err
	}
	start := len(steps)
	for start > 0 && steps[start-1] != EachItem {
		start--
	}
	return steps[:start], steps[start:], nil
}

// differs reports whether any of the unit's fields differs between a and b.
func (u unit) differs(a, b any, same func(a, b any) bool) bool {
	return slices.ContainsFunc(u.fields, func(field []string) bool {
		return !same(valueAt(a, field), valueAt(b, field))
	})
}

func valueAt(value any, path []string) any {
	for _, key := range path {
		object, _ := value.(map[string]any)
		value = lookup(object, key)
	}
	return value
}

// withValue returns root with value at path, copying the objects on the way.
func withValue(root any, path []string, value any) any {
	if len(path) == 0 {
		return value
	}
	object, ok := root.(map[string]any)
	if !ok && isAbsent(value) {
		return root
	}
	copied := make(map[string]any, len(object)+1)
	maps.Copy(copied, object)
	store(copied, path[0], withValue(lookup(object, path[0]), path[1:], value))
	return copied
}

// joinPath names the list whose items path enters.
func joinPath(path []string) string {
	joined := ""
	for _, step := range path[:len(path)-1] {
		if step == EachItem {
			joined += step
		} else {
			joined = childPath(joined, step)
		}
	}
	return joined
}
