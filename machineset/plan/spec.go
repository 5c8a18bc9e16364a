package plan

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/machineset"
)

// A machineSpec is what a set's new machines will be: a provider spec, or a template's spec.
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

// A specifiedDomain has a zero spec if it is not built, or holds everything.
type specifiedDomain struct {
	domain
	spec machineSpec
}

// withLiveSpec returns a live domain that keeps its machine spec and template. Its
// record stays as it is, so a later plan still finds the change.
func (d specifiedDomain) withLiveSpec() specifiedDomain {
	_, live := specOf(d.live, d.template)
	d.spec = machineSpec{
		value: live, fields: d.record.MachineSpec, architecture: d.record.Architecture, template: d.live.templateID().Name,
		liveType: d.spec.liveType, builtType: d.spec.builtType, nextType: d.spec.liveType,
	}
	return d
}

type specifiedPool struct {
	*livePool
	domains []specifiedDomain
	notes   noteList
}

// A specifier makes one specifiedPool.
type specifier struct {
	specifiedPool
	objects *index
}

// resolveSpecs is the third stage. It merges each built machine spec into the live one, and chooses its template.
func resolveSpecs(pools []matchedPool, objects *index) []specifiedPool {
	specified := make([]specifiedPool, len(pools))
	for i, p := range pools {
		s := specifier{specifiedPool{livePool: p.livePool, notes: slices.Clone(p.notes)}, objects}
		for _, d := range p.domains {
			s.domains = append(s.domains, s.resolve(d))
		}
		specified[i] = s.specifiedPool
	}
	return specified
}

func (s *specifier) resolve(d domain) specifiedDomain {
	if d.want == nil || d.hold == holdEverything {
		return specifiedDomain{domain: d}
	}
	meaning, built := specOf(d.want.set, d.want.template)
	var live map[string]any
	if d.live != nil {
		if _, live = specOf(d.live, d.template); d.template != nil {
			live = meaning.Canonical.AsWritten(d.template.id.Name, live)
		}
	}
	spec := machineSpec{
		value: built, fields: d.want.specFields(), architecture: s.result.Pool.Architecture,
		liveType: meaning.TypeOf(live), builtType: meaning.TypeOf(built),
	}
	if live != nil {
		spec.value, spec.changed = s.mergeSpec(d, meaning, live, built)
	} else if d.live != nil {
		spec.changed = meaning.Canonical.Diff(nil, built)
	}
	spec.nextType = meaning.TypeOf(spec.value)
	if d.want.template == nil {
		return specifiedDomain{d, spec}
	}
	return s.chooseTemplate(specifiedDomain{d, spec})
}

// specOf returns a set's machine spec, and what gives it its meaning. The template may be nil.
func specOf(set, template *item) (meaning *cloud.Spec, spec map[string]any) {
	if set.id.IsClusterAPI() {
		return cloud.OfKind(set.templateID().Kind), template.view().MachineSpec()
	}
	spec = set.view().MachineSpec()
	return cloud.OfObject(set.view()), spec
}

// specFields returns the fields that a built set asks for. A defaulted one counts
// even when it is empty, so that the record does not follow the facts.
func (b *builtSet) specFields() merge.Fields {
	meaning, spec := specOf(b.set, b.template)
	fields := meaning.Merge.FieldsOf(meaning.Canonical.Trim(spec))
	for _, text := range b.Defaulted {
		fields.Claim(jsonpath.Parse(text))
	}
	return fields
}

// mergeSpec returns the spec to have, and where it differs from the live one.
func (s *specifier) mergeSpec(d domain, meaning *cloud.Spec, live, built map[string]any) (spec map[string]any, changed []string) {
	if len(meaning.Canonical.Diff(live, built)) == 0 {
		return live, nil
	}
	want := runtime.DeepCopyJSON(built)
	if architecture := d.record.Architecture; architecture == "" || architecture == s.result.Pool.Architecture {
		keepDefaults(meaning, want, live, d.want.Defaulted)
		if moved := meaning.Canonical.Diff(built, want); len(moved) > 0 {
			s.notes.add(Kept, ReasonDefaultMoved, d.id, "this was left to a default, which has moved; set it explicitly to change it", moved...)
		}
		if s.options.KeepImage {
			keepImage(meaning, want, live)
		}
	}
	merged := meaning.Merge.Object(live, meaning.Canonical.Trim(want), d.record.MachineSpec)
	foreign := meaning.Canonical.Diff(want, merged)
	if len(foreign) > 0 {
		s.notes.add(Kept, ReasonForeignFields, d.id, "the pool does not ask for these fields of the machine spec, and did not write them", foreign...)
	}
	switch changed = meaning.Canonical.Diff(live, merged); {
	case len(changed) == 0:
		return live, nil
	case len(foreign) == 0 && d.want.template != nil:
		return want, changed // with the empty values that a template's schema may require
	}
	return merged, changed
}

// keepDefaults gives the defaulted fields their live values.
func keepDefaults(meaning *cloud.Spec, want, live map[string]any, defaulted []string) {
	typeIsChosen := !slices.ContainsFunc(defaulted, meaning.InstanceType.Has)
	resized := typeIsChosen && meaning.TypeOf(want) != meaning.TypeOf(live)
	for _, text := range defaulted {
		// A new size may not support what the old one did.
		if resized && meaning.FollowsType.Has(text) {
			continue
		}
		field := jsonpath.Parse(text)
		field.Set(want, runtime.DeepCopyJSONValue(field.Get(live)))
	}
}

// keepImage gives want the live image. The two may have it in different places.
func keepImage(meaning *cloud.Spec, want, live map[string]any) {
	from, had := meaning.Image.Find(live)
	to, has := meaning.Image.Find(want)
	if had && has && reflect.TypeOf(from.Get(live)) == reflect.TypeOf(to.Get(want)) {
		to.Set(want, runtime.DeepCopyJSONValue(from.Get(live)))
	}
}
