package jsonpath

import (
	"math"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// A Node is a mapping in a document whose types are not to be trusted. What is absent
// or null reads as empty. What has the wrong type does too, and is noted as a field error.
type Node struct {
	// Fields is the mapping itself, or nil if there is none.
	Fields map[string]any

	// parent and key give the path, which costs an allocation, only when it is needed.
	parent  *field.Path
	key     string
	anyCase bool
	errs    *field.ErrorList
}

// Root returns the node of a whole document. Path, which may be nil, starts the paths in errs.
func Root(document map[string]any, path *field.Path, errs *field.ErrorList) Node {
	return Node{Fields: document, parent: path, errs: errs}
}

// Path returns where the node is in its document.
func (n Node) Path() *field.Path {
	if n.key == "" {
		return n.parent
	}
	return n.parent.Child(n.key)
}

// AnyCase returns a node that finds keys in any letter case, at any depth.
func (n Node) AnyCase() Node {
	n.anyCase = true
	return n
}

func (n Node) spelling(key string) string {
	return Step{Key: key, anyCase: n.anyCase}.spelling(n.Fields)
}

// Get returns the value under a key, whatever its type.
func (n Node) Get(key string) any { return n.Fields[n.spelling(key)] }

// Has says that a key has a value other than null.
func (n Node) Has(key string) bool { return n.Get(key) != nil }

// Set stores a value under a key, as the node spells it. The mapping must exist.
func (n Node) Set(key string, value any) { n.Fields[n.spelling(key)] = value }

// Clear removes keys that hold something, and leaves the empty strings that the API's Go types write.
func (n Node) Clear(keys ...string) {
	for _, key := range keys {
		if n.Get(key) != "" {
			delete(n.Fields, n.spelling(key))
		}
	}
}

// Child returns the mapping under some keys.
func (n Node) Child(keys ...string) Node {
	for _, key := range keys {
		n = n.mapping(n.Get(key), n.Path(), key)
	}
	return n
}

// At returns the mapping at a path of keys.
func (n Node) At(path Path) Node {
	for _, step := range path {
		n = n.Child(step.Key)
	}
	return n
}

// Items returns the mappings in a list.
func (n Node) Items(key string) []Node {
	list := read[[]any](n, key, "must be a list")
	items := make([]Node, len(list))
	for i, item := range list {
		items[i] = n.mapping(item, n.Path().Child(key).Index(i), "")
	}
	return items
}

// Text lets a number or boolean stand for a string, as [Path.Text] does.
func (n Node) Text(key string) string {
	switch value := n.Get(key); value.(type) {
	case map[string]any, []any:
		n.refuse(n.Path().Child(key), "must be text")
		return ""
	default:
		return text(value)
	}
}

// Flag returns a boolean.
func (n Node) Flag(key string) bool {
	return read[bool](n, key, "must be true or false, without quotes")
}

// Int returns a whole number.
func (n Node) Int(key string) int64 {
	return read[int64](n, key, "must be a whole number, without quotes")
}

// Count returns a number of machines, or fallback if there is none.
func (n Node) Count(key string, fallback int32) int32 {
	if !n.Has(key) {
		return fallback
	}
	number := n.Int(key)
	if number < 0 || number > math.MaxInt32 {
		n.Fail(field.Invalid(n.Path().Child(key), number, "must not be negative, nor above 2147483647"))
		return 0
	}
	return int32(number)
}

// Fail notes an error of the reader's own.
func (n Node) Fail(err *field.Error) { *n.errs = append(*n.errs, err) }

func read[T any](n Node, key, requirement string) T {
	value := n.Get(key)
	typed, ok := value.(T)
	if !ok && value != nil {
		n.refuse(n.Path().Child(key), requirement)
	}
	return typed
}

func (n Node) mapping(value any, parent *field.Path, key string) Node {
	fields, ok := value.(map[string]any)
	n.Fields, n.parent, n.key = fields, parent, key
	if !ok && value != nil {
		n.refuse(n.Path(), "must be a mapping of keys to values")
	}
	return n
}

func (n Node) refuse(path *field.Path, detail string) {
	n.Fail(field.TypeInvalid(path, field.OmitValueType{}, detail))
}
