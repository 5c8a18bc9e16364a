// Package merge is a three-way merge of decoded JSON: what is live, what is
// wanted, and the names of the fields that were written last time. What nobody
// wants and was not written stays. It needs no schema, so it also works inside
// provider specs, which server-side apply treats as one value.
package merge

import (
	"fmt"
	"strings"
)

// Fields is the tree of an object's keys, without their values. The items of a
// list with identities are under those identities; those of any other list share
// the key "[]". It is stored in users' clusters.
type Fields map[string]Fields

const anyItem = "[]"

// FieldsOf returns the fields that a value sets.
func FieldsOf(object map[string]any) Fields {
	fields := Fields{}
	fields.add("", object)
	return fields
}

func (f Fields) add(key string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for name, child := range v {
			f.child(name).add(name, child)
		}
	case []any:
		for _, item := range v {
			if id, ok := identity(key, item); ok {
				f.child(id).add("", item)
			} else if _, ok := item.(map[string]any); ok {
				f.child(anyItem).add("", item)
			}
		}
	}
}

// Claim adds the field at a path, in which an int stands for a list's items.
func (f Fields) Claim(path []any) {
	for _, step := range path {
		name, isKey := step.(string)
		if !isKey {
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

// identityKeys names the lists that several writers share, and the fields that tell their items apart.
var identityKeys = map[string][]string{
	"taints":          {"key", "effect"},
	"ownerReferences": {"uid"},
	"tags":            {"name"},
	"serverMetadata":  {"key"},
}

// identity returns what an item of a shared list is known by.
func identity(list string, item any) (string, bool) {
	if name, ok := item.(string); ok && (list == "finalizers" || list == "tags") {
		return name, true
	}
	object, isObject := item.(map[string]any)
	keys := identityKeys[list]
	if !isObject || keys == nil {
		return "", false
	}
	parts := make([]string, len(keys))
	for i, key := range keys {
		parts[i] = fmt.Sprint(object[key])
	}
	return strings.Join(parts, ":"), true
}
