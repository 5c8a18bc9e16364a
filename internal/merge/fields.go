// Package merge is a three-way merge of decoded JSON: what is live, what is
// wanted, and the names of the fields that were written last time. What nobody
// wants and was not written stays. It needs no schema, so it also works inside
// provider specs, which server-side apply treats as one value.
package merge

import "github.com/poolwright/poolwright/internal/jsonpath"

// Fields is the tree of an object's keys, without their values. The items of a
// list with identities are under those identities; those of any other list share
// the key "[]". It is stored in users' clusters.
type Fields map[string]Fields

const anyItem = "[]"

// FieldsOf returns the fields that a value sets.
func (r Rules) FieldsOf(object map[string]any) Fields {
	fields := Fields{}
	r.addFields(fields, "", object)
	return fields
}

func (r Rules) addFields(f Fields, key string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for name, child := range v {
			r.addFields(f.child(name), name, child)
		}
	case []any:
		for _, item := range v {
			if id, ok := r.identity(key, item); ok {
				r.addFields(f.child(id), "", item)
			} else if _, ok := item.(map[string]any); ok {
				r.addFields(f.child(anyItem), "", item)
			}
		}
	}
}

// Claim adds the field at a path, in which any one item stands for all of its list.
func (f Fields) Claim(path jsonpath.Path) {
	for _, step := range path {
		name := step.Key
		if step.InList {
			name = anyItem
		}
		f = f.child(name)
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

func (f Fields) child(name string) Fields {
	if f[name] == nil {
		f[name] = Fields{}
	}
	return f[name]
}
