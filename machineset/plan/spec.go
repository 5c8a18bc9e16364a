package plan

import (
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan/internal/merge"
)

// A machineSpec is what a member's new machines will be: a provider spec, or a template's spec.
type machineSpec struct {
	value   map[string]any
	changed []string     // where it differs from the live one
	fields  merge.Fields // what we ask for

	architecture machineset.Architecture

	template    string // the Cluster API template that holds it
	newTemplate bool
	// The instance types of the live spec, the built one and value.
	liveType, builtType, nextType string
}

// specOf returns a set's machine spec, and the kind that gives its meaning. The template may be nil.
func specOf(set, template *item) (kind string, spec map[string]any) {
	if !set.id.isClusterAPI() {
		spec = providerSpecPath.object(set.Object)
		return path{"kind"}.text(spec), spec
	}
	if template == nil {
		return "", nil
	}
	return template.id.Kind, templateSpecPath.object(template.Object)
}

func instanceTypeOf(spec map[string]any) string {
	return path{"instanceType"}.text(spec) + path{"vmSize"}.text(spec) + path{"flavor"}.text(spec)
}

// specFields returns the fields that a member asks for. A defaulted one counts
// even when it is empty, so that the record does not follow the facts.
func (p *pool) specFields(m *member) merge.Fields {
	fields := merge.FieldsOf(canonical.Trim(specOf(m.want.set, m.want.template)))
	for _, text := range m.want.defaulted {
		fields.Claim(parsePath(text))
	}
	return fields
}

// resolveSpec merges the built machine spec into the live one.
func (p *pool) resolveSpec(m *member) {
	rename(m.want.set, m.name)
	kind, built := specOf(m.want.set, m.want.template)
	var live map[string]any
	if m.live != nil {
		template := p.index.byID[m.live.templateID()]
		if _, live = specOf(m.live, template); template != nil {
			live = canonical.AsWritten(template.id.name, kind, live)
		}
	}
	m.spec = machineSpec{
		value: built, fields: p.specFields(m), architecture: p.result.Pool.Architecture,
		liveType: instanceTypeOf(live), builtType: instanceTypeOf(built),
	}
	if live != nil {
		m.spec.value, m.spec.changed = p.mergeSpec(m, kind, live, built)
	} else if m.live != nil {
		m.spec.changed = canonical.Diff(kind, nil, built)
	}
	m.spec.nextType = instanceTypeOf(m.spec.value)
	if m.want.template != nil {
		p.resolveTemplate(m)
	}
}

// mergeSpec returns the spec to have, and where it differs from the live one.
func (p *pool) mergeSpec(m *member, kind string, live, built map[string]any) (spec map[string]any, changed []string) {
	if len(canonical.Diff(kind, live, built)) == 0 {
		return live, nil
	}
	want := runtime.DeepCopyJSON(built)
	if architecture := m.record.Architecture; architecture == "" || architecture == p.result.Pool.Architecture {
		keepDefaults(want, live, m.want.defaulted)
		if moved := canonical.Diff(kind, built, want); len(moved) > 0 {
			p.note(Kept, ReasonDefaultMoved, m.live.id, "this was left to a default, which has moved; set it explicitly to change it", moved...)
		}
		if p.options.KeepImage {
			keepImage(want, live)
		}
	}
	merged := merge.Object(live, canonical.Trim(kind, want), m.record.MachineSpec)
	foreign := canonical.Diff(kind, want, merged)
	if len(foreign) > 0 {
		p.note(Kept, ReasonForeignFields, m.live.id, "the pool does not ask for these fields of the machine spec, and did not write them", foreign...)
	}
	switch changed = canonical.Diff(kind, live, merged); {
	case len(changed) == 0:
		return live, nil
	case len(foreign) == 0 && m.want.template != nil:
		return want, changed // with the empty values that a template's schema may require
	}
	return merged, changed
}

// keepDefaults gives the defaulted fields their live values.
func keepDefaults(want, live map[string]any, defaulted []string) {
	typeIsChosen := !slices.ContainsFunc(defaulted, func(text string) bool { return text == "instanceType" || text == "vmSize" || text == "flavor" })
	resized := typeIsChosen && instanceTypeOf(want) != instanceTypeOf(live)
	for _, text := range defaulted {
		// A new size may not support what the old one did.
		if resized && strings.HasSuffix(text, "acceleratedNetworking") {
			continue
		}
		field := parsePath(text)
		field.set(want, runtime.DeepCopyJSONValue(field.get(live)))
	}
}

// keepImage gives want the live image. Machine API on OpenStack has it in the root volume, if there is one.
func keepImage(want, live map[string]any) {
	places := []path{{"ami"}, {"rootVolume", "sourceUUID"}, {"image"}}
	find := func(spec map[string]any) int {
		return slices.IndexFunc(places, func(place path) bool { return place.get(spec) != nil && place.get(spec) != "" })
	}
	from, to := find(live), find(want)
	if from >= 0 && to >= 0 && reflect.TypeOf(places[from].get(live)) == reflect.TypeOf(places[to].get(want)) {
		places[to].set(want, runtime.DeepCopyJSONValue(places[from].get(live)))
	}
}
