package merge

import (
	"maps"
	"slices"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/jsonpath"
)

// A Default stands, in a wanted object, for a value that nobody stated. It fills a
// gap, and takes the place of what we wrote ourselves, but never of someone else's value.
type Default struct {
	Value any
	// Lasting keeps the live value even where we wrote it, as when a fact has gone missing.
	Lasting bool
	// Restores brings the value back if someone removes it, as on an object that we made.
	Restores bool
}

// MarkDefaults turns the values at some paths of want into Defaults, in place. The
// map says which are Lasting, and want need not have those. No list item is restored,
// since it may have been traded for another.
func MarkDefaults(want map[string]any, paths map[string]bool, restores bool) {
	// What lies below a path sorts after it, and is marked first.
	for _, text := range slices.Backward(slices.Sorted(maps.Keys(paths))) {
		path := jsonpath.Parse(text)
		if value := path.Get(want); len(path) > 0 && (value != nil || paths[text]) {
			path.Set(want, Default{Value: value, Lasting: paths[text], Restores: restores && !path[len(path)-1].InList})
		}
	}
}

// Plain returns a wanted value with the values of its Defaults. It copies only what holds one.
func Plain(want any) any {
	if !holdsDefault(want) {
		return want
	}
	return mapDefaults(want, func(d Default) any { return Plain(d.Value) })
}

// Stated returns a wanted value with nil for each of its Defaults.
func Stated(want any) any { return mapDefaults(want, func(Default) any { return nil }) }

func mapDefaults(want any, replace func(Default) any) any {
	switch v := want.(type) {
	case Default:
		return replace(v)
	case map[string]any:
		object := make(map[string]any, len(v))
		for name, child := range v {
			if child = mapDefaults(child, replace); child != nil {
				object[name] = child
			}
		}
		return object
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = mapDefaults(item, replace)
		}
		return list
	}
	return want
}

func holdsDefault(want any) bool {
	switch v := want.(type) {
	case Default:
		return true
	case []any:
		return slices.ContainsFunc(v, holdsDefault)
	case map[string]any:
		for _, child := range v {
			if holdsDefault(child) {
				return true
			}
		}
	}
	return false
}

func digest(want any) string { return canonical.Digest(Plain(want)) }

// A claim is what the last record says of one field or item.
type claim struct {
	Fields
	// made says that it was wanted, and open that it was not although its neighbours were.
	made, open bool
}

func (f Fields) claim(name string) claim {
	fields, made := f[name]
	return claim{fields, made, !made && f != nil}
}

// applies says that the default is to be written over a live value, which may be nil.
func (d Default) applies(live any, last claim) bool {
	switch {
	case d.Lasting:
		return false
	case live == nil && d.Restores:
		return true
	case !last.made:
		return last.open && live == nil
	case !last.isDefault():
		return true // It was stated, so the live value is ours.
	}
	_, isOurs := last.Fields[defaultMark][digest(live)]
	return isOurs && live != nil
}

// asks says that a wanted value has something to write where nothing is live.
func (m merger) asks(key string, want any, last claim) bool {
	switch v := m.byItem(key, want).(type) {
	case Default:
		return v.Value != nil && v.applies(nil, last)
	case map[string]any:
		for name, child := range v {
			if m.asks(name, child, last.claim(name)) {
				return true
			}
		}
		return len(v) == 0 || slices.Contains(m.Switches, key)
	case []any:
		for i, name := range m.itemKeys(key, v) {
			if m.inItem().asks("", v[i], last.item(name)) {
				return true
			}
		}
		return len(v) == 0
	}
	return true
}

// byItem hands a list's Default down to its items, if those are merged one by one.
func (m merger) byItem(key string, want any) any {
	whole, _ := want.(Default)
	list, _ := whole.Value.([]any)
	if len(list) == 0 || !m.isShared(key, list) && !m.isItemized(key, list) {
		return want
	}
	items := make([]any, len(list))
	for i, item := range list {
		if own, ok := item.(Default); ok {
			items[i] = Default{Value: own.Value, Lasting: own.Lasting || whole.Lasting}
		} else {
			items[i] = Default{Value: item, Lasting: whole.Lasting}
		}
	}
	return items
}
