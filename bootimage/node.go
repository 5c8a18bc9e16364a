package bootimage

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A node is a JSON object inside our own copy of a Kubernetes object. Working on
// JSON keeps unknown fields and adds no zero values. What is absent or null reads
// as empty; what has the wrong type does too, and is noted in errs.
type node struct {
	fields map[string]any
	path   *field.Path
	// anyCase is set inside a provider spec, whose readers ignore the case of keys.
	anyCase bool
	errs    *field.ErrorList
}

// spelling returns key as this object writes it.
func (n node) spelling(key string) string {
	if _, exact := n.fields[key]; exact || !n.anyCase {
		return key
	}
	found := ""
	for written := range n.fields {
		if strings.EqualFold(written, key) {
			found = max(found, written)
		}
	}
	if found == "" {
		return key
	}
	return found
}

func (n node) get(key string) any { return n.fields[n.spelling(key)] }

func (n node) set(key string, value any) { n.fields[n.spelling(key)] = value }

// clear removes keys that hold something, and leaves the empty strings that the
// API's Go types write.
func (n node) clear(keys ...string) {
	for _, key := range keys {
		if n.get(key) != "" {
			delete(n.fields, n.spelling(key))
		}
	}
}

func (n node) child(keys ...string) node {
	for _, key := range keys {
		n = n.object(n.get(key), n.path.Child(key))
	}
	return n
}

func (n node) items(key string) []node {
	value := n.get(key)
	if value == nil {
		return nil
	}
	list, ok := value.([]any)
	if !ok {
		n.refuse(n.path.Child(key), "must be a list")
	}
	items := make([]node, len(list))
	for i, item := range list {
		items[i] = n.object(item, n.path.Child(key).Index(i))
	}
	return items
}

func (n node) object(value any, path *field.Path) node {
	fields, ok := value.(map[string]any)
	if !ok && value != nil {
		n.refuse(path, "must be a mapping of keys to values")
	}
	n.fields, n.path = fields, path
	return n
}

// text lets a number or boolean stand for a string, as YAML authors leave the quotes out.
func (n node) text(key string) string {
	switch value := n.get(key).(type) {
	case nil:
	case string:
		return value
	case bool, int64, float64:
		return fmt.Sprint(value)
	default:
		n.refuse(n.path.Child(key), "must be text")
	}
	return ""
}

func (n node) flag(key string) bool {
	value := n.get(key)
	set, ok := value.(bool)
	if !ok && value != nil {
		n.refuse(n.path.Child(key), "must be true or false, without quotes")
	}
	return set
}

func (n node) refuse(path *field.Path, detail string) {
	*n.errs = append(*n.errs, field.TypeInvalid(path, field.OmitValueType{}, detail))
}
