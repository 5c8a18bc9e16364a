package canonical

import (
	"cmp"
	"strings"
)

// A Table lists where one kind of spec departs from the general rules. Its paths
// join keys with dots, and "[]" stands for every item of a list.
type Table struct {
	Ignored    []string       // says nothing about the machine
	Meaningful []string       // a zero or empty value differs from no value
	Required   []string       // the schema needs the key, even with an empty value; this changes no name
	Unordered  []string       // lists whose order means nothing
	Verbatim   []string       // maps of the user's own keys, where an empty value counts
	Text       []string       // strings that people also write as numbers
	Quantities []string       // Kubernetes quantities, where 2048Mi is 2Gi
	AnyCase    []string       // keys that people also write in another letter case
	Generated  []string       // top-level keys that a webhook fills at random when unset
	Defaults   map[string]any // what a server writes when there is no value; numbers are int64

	// Finish applies, to the form, the defaults that depend on other fields.
	Finish func(form map[string]any)

	// NotInNames keeps the table out of template names. It is for a kind whose
	// templates were named by the general rules before it had a table.
	NotInNames bool
}

// A rule is what a table says about one place in a spec.
type rule struct {
	ignored, meaningful, required, unordered, verbatim, text, quantity, anyCase bool

	byDefault any
	fields    map[string]*rule
	items     *rule
}

// general is the rule of every place that no table mentions.
var general = &rule{}

// Rules are a [Table] made ready for walking a spec. The zero value has the general rules alone.
type Rules struct {
	compiled   *rule
	generated  []string
	finish     func(form map[string]any)
	notInNames bool
}

// General has no exceptions.
var General Rules

func (r Rules) root() *rule { return cmp.Or(r.compiled, general) }

// Compile returns the table's rules.
func (t Table) Compile() Rules {
	root := &rule{}
	mark := func(paths []string, set func(*rule)) {
		for _, path := range paths {
			set(root.at(path))
		}
	}
	mark(t.Ignored, func(r *rule) { r.ignored = true })
	mark(t.Meaningful, func(r *rule) { r.meaningful = true })
	mark(t.Required, func(r *rule) { r.required = true })
	mark(t.Unordered, func(r *rule) { r.unordered = true })
	mark(t.Verbatim, func(r *rule) { r.verbatim = true })
	mark(t.Text, func(r *rule) { r.text = true })
	mark(t.Quantities, func(r *rule) { r.quantity = true })
	mark(t.AnyCase, func(r *rule) { r.anyCase = true })
	for path, value := range t.Defaults {
		root.at(path).byDefault = value
	}
	return Rules{compiled: root, generated: t.Generated, finish: t.Finish, notInNames: t.NotInNames}
}

// at returns the rule at a table's path, adding it if need be.
func (r *rule) at(path string) *rule {
	for step := range strings.SplitSeq(path, ".") {
		key, isList := strings.CutSuffix(step, "[]")
		if r.fields == nil {
			r.fields = map[string]*rule{}
		}
		if r.fields[key] == nil {
			r.fields[key] = &rule{}
		}
		r = r.fields[key]
		if isList {
			if r.items == nil {
				r.items = &rule{}
			}
			r = r.items
		}
	}
	return r
}

// field returns the proper spelling of a key, and its rule.
func (r *rule) field(key string) (string, *rule) {
	if child, ok := r.fields[key]; ok {
		return key, child
	}
	for name, child := range r.fields {
		if child.anyCase && strings.EqualFold(name, key) {
			return name, child
		}
	}
	return key, general
}

func (r *rule) item() *rule {
	if r.items == nil {
		return general
	}
	return r.items
}

// Under returns the path of each key below each parent.
func Under(parents []string, keys ...string) []string {
	var paths []string
	for _, parent := range parents {
		for _, key := range keys {
			paths = append(paths, parent+"."+key)
		}
	}
	return paths
}
