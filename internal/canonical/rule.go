package canonical

import "strings"

// A table lists where one kind departs from the general rules. Its paths join
// keys with dots, and "[]" stands for every item of a list.
type table struct {
	ignored    []string       // says nothing about the machine
	meaningful []string       // a zero or empty value differs from no value
	unordered  []string       // lists whose order means nothing
	verbatim   []string       // maps of the user's own keys, where an empty value counts
	text       []string       // strings that people also write as numbers
	anyCase    []string       // keys that people also write in another letter case
	generated  []string       // top-level keys that a webhook fills at random when unset
	defaults   map[string]any // what a server writes when there is no value

	// finish applies, to the form, the defaults that depend on other fields.
	finish func(form map[string]any)
}

// A rule is what a table says about one place in a spec.
type rule struct {
	ignored, meaningful, unordered, verbatim, text, anyCase bool

	byDefault any
	fields    map[string]*rule
	items     *rule
}

// general is the rule of every place that no table mentions.
var general = &rule{}

// kindRules is a table made ready for walking a spec.
type kindRules struct {
	root      *rule
	generated []string
	finish    func(form map[string]any)
}

var kinds = map[string]kindRules{
	"AWSMachineTemplate":       awsTemplate.compile(),
	"AzureMachineTemplate":     azureTemplate.compile(),
	"OpenStackMachineTemplate": openStackTemplate.compile(),
	"AWSMachineProviderConfig": awsProviderSpec.compile(),
	"AzureMachineProviderSpec": azureProviderSpec.compile(),
	"OpenstackProviderSpec":    openStackProviderSpec.compile(),
}

func rulesOf(kind string) kindRules {
	if rules, ok := kinds[kind]; ok {
		return rules
	}
	return kindRules{root: general}
}

func (t table) compile() kindRules {
	root := &rule{}
	mark := func(paths []string, set func(*rule)) {
		for _, path := range paths {
			set(root.at(path))
		}
	}
	mark(t.ignored, func(r *rule) { r.ignored = true })
	mark(t.meaningful, func(r *rule) { r.meaningful = true })
	mark(t.unordered, func(r *rule) { r.unordered = true })
	mark(t.verbatim, func(r *rule) { r.verbatim = true })
	mark(t.text, func(r *rule) { r.text = true })
	mark(t.anyCase, func(r *rule) { r.anyCase = true })
	for path, value := range t.defaults {
		root.at(path).byDefault = value
	}
	return kindRules{root: root, generated: t.generated, finish: t.finish}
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

// under returns the path of each key below each parent.
func under(parents []string, keys ...string) []string {
	var paths []string
	for _, parent := range parents {
		for _, key := range keys {
			paths = append(paths, parent+"."+key)
		}
	}
	return paths
}
