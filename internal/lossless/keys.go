package lossless

import (
	"fmt"
	"slices"
)

// Shape is what is known about a document beyond its JSON. The zero value is nothing.
type Shape struct {
	Units Units
	Keys  Keys
}

// Keys say which fields identify the items of lists. A list without one is
// keyed by "name", as far as its items have that.
type Keys []listKey

// A listKey has the form of a unit in each item. Its zero value stands for "name".
type listKey unit

// ParseKeys reads groups of paths such as spec.disks[*].device. The paths of one
// group lie in the same list item, and together identify it.
func ParseKeys(groups ...[]string) (Keys, error) {
	units, err := ParseUnits(groups...)
	if err != nil {
		return nil, err
	}
	keys := make(Keys, len(units))
	for i, u := range units {
		if len(u.anchor) == 0 || slices.ContainsFunc(u.fields, func(field []string) bool { return len(field) == 0 }) {
			return nil, fmt.Errorf("%q is no field of a list's items: write it like spec.disks[*].device", groups[i])
		}
		keys[i] = listKey(u)
	}
	return keys, nil
}

// MustParseKeys is ParseKeys for constant paths. It panics on a bad one.
func MustParseKeys(groups ...[]string) Keys {
	keys, err := ParseKeys(groups...)
	if err != nil {
		panic(err)
	}
	return keys
}

// Has reports whether k already has a key for the list of one of others.
func (k Keys) Has(others Keys) bool {
	return slices.ContainsFunc(others, func(other listKey) bool { return k.at(other.anchor).fields != nil })
}

func (k Keys) at(items []string) listKey {
	if i := slices.IndexFunc(k, func(key listKey) bool { return slices.Equal(key.anchor, items) }); i >= 0 {
		return k[i]
	}
	return listKey{}
}

// of returns an item's identity. A key that is not set is one too: it marks EC2's root device.
func (k listKey) of(item any) (id string, ok bool) {
	if k.fields == nil {
		id, ok = valueAt(item, []string{"name"}).(string)
		return id, ok
	}
	var written []byte
	for _, field := range k.fields {
		written = append(Append(written, valueAt(item, field)), ',')
	}
	return string(written), true
}

func (k listKey) tellsApart(a, b any) bool {
	x, first := k.of(a)
	y, second := k.of(b)
	return first && second && x != y
}

// index gives the positions of the items of each identity.
func (k listKey) index(items []any) map[string][]int {
	positions := map[string][]int{}
	for i, item := range items {
		if id, ok := k.of(item); ok {
			positions[id] = append(positions[id], i)
		}
	}
	return positions
}
