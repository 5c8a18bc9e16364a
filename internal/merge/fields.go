// Package merge is a three-way merge of decoded JSON: what is live, what is
// wanted, and the names of the fields that were wanted last time. What nobody
// wants and was not written stays, and a [Default] only fills gaps. It needs no
// schema, so it also works inside provider specs, which server-side apply treats
// as one value.
package merge

import (
	"strconv"
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// Fields is the tree of an object's keys, without their values. It is stored in
// users' clusters, and docs/adoption.md has its format.
type Fields map[string]Fields

// The keys that are not an object's own.
const (
	anyItem     = "[]" // holds the fields of all the items of a list that is one value
	itemMark    = "#"  // starts the key of one item, in a list that others may add to
	defaultMark = "?"  // is among the fields of a default, and holds the digest of its value
)

// FieldsOf returns the fields that a wanted object sets.
func (r Rules) FieldsOf(want map[string]any) Fields {
	fields := Fields{}
	merger{Rules: r}.addFields(fields, "", want)
	return fields
}

func (m merger) addFields(f Fields, key string, value any) {
	switch v := m.byItem(key, value).(type) {
	case Default:
		m.addFields(f, key, v.Value)
		if mark := f.child(defaultMark); !v.Lasting {
			mark.child(digest(v.Value))
		}
	case map[string]any:
		for name, child := range v {
			m.addFields(f.child(name), name, child)
		}
	case []any:
		for i, name := range m.itemKeys(key, v) {
			if name != "" && v[i] != nil {
				m.inItem().addFields(f.child(name), "", v[i])
			}
		}
	}
}

// itemKeys returns the keys under which a list's items are recorded, or "" for one that is not.
func (m merger) itemKeys(key string, list []any) []string {
	if m.isItemized(key, list) {
		return numbered(m.subjectsOf(list))
	}
	keys := make([]string, len(list))
	for i, item := range list {
		item = Plain(item)
		if id, ok := m.identity(key, item); ok {
			keys[i] = id
		} else if _, ok := item.(map[string]any); ok {
			keys[i] = anyItem
		}
	}
	return keys
}

// Claim adds the field at a path of keys.
func (f Fields) Claim(path jsonpath.Path) {
	for _, step := range path {
		f = f.child(step.Key)
	}
}

// Has says that the field at a path is among them.
func (f Fields) Has(path []string) bool {
	for _, name := range path {
		var found bool
		if f, found = f[name]; !found {
			return false
		}
	}
	return true
}

// States says that the field at a path of keys is among them, and not as a default.
func (f Fields) States(path jsonpath.Path) bool {
	for _, step := range path {
		last := f.claim(step.Key)
		if f = last.Fields; !last.made || last.isDefault() {
			return false
		}
	}
	return true
}

// Covers says that fields which the first release stored have all that next states.
// That release marked no defaults, and took every list without identities for one value.
func (f Fields) Covers(next Fields) bool {
	for name, child := range next {
		isItem := strings.HasPrefix(name, itemMark)
		if child.isDefault() || isItem && len(child) == 0 {
			continue
		}
		if isItem {
			name = anyItem
		}
		if stored, found := f[name]; !found && len(child) == 0 || !stored.Covers(child) {
			return false
		}
	}
	return true
}

func (f Fields) isDefault() bool {
	_, marked := f[defaultMark]
	return marked
}

func (f Fields) child(name string) Fields {
	if f[name] == nil {
		f[name] = Fields{}
	}
	return f[name]
}

// IsEntry says that a path ends at one item of a list or one entry of a map, as tags[2] and tags[team] do.
func IsEntry(path string) bool { return strings.HasSuffix(path, "]") }

// Disown takes an entry out of a wanted object, in place, so that [Rules.FieldsOf] does not
// claim it. A list keeps a nil there. A map's key is taken as it is, whatever its characters.
func Disown(want map[string]any, entry string) {
	for i, char := range entry {
		if char != '[' {
			continue
		}
		key := strings.TrimSuffix(entry[i+1:], "]")
		switch container := jsonpath.Parse(entry[:i]).Get(want).(type) {
		case map[string]any:
			delete(container, key)
			return
		case []any:
			if index, err := strconv.Atoi(key); err == nil && index >= 0 && index < len(container) {
				container[index] = nil
				return
			}
		}
	}
}
