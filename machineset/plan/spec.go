package plan

import (
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/machineset"
)

// A machineSpec is what a set's new machines will be: a provider spec, or a template's spec.
type machineSpec struct {
	value   map[string]any
	changed []string // where it differs from the live one
	// kept is where it differs from the built one, because live values stay.
	kept []string
	// revertsImage says that it undoes someone else's change of the boot image.
	revertsImage bool

	architecture machineset.Architecture
	record       specRecord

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
		value: live, record: d.record.specRecord, architecture: d.record.Architecture, template: d.live.templateID().Name,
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
			s.domains = append(s.domains, s.resolve(p.withoutGuesses(d).withChoicesKept()))
		}
		s.noteUnlikeSiblings()
		specified[i] = s.specifiedPool
	}
	return specified
}

// specOf returns a set's machine spec, and what gives it its meaning. The template may be nil.
func specOf(set, template *item) (meaning *cloud.Spec, spec map[string]any) {
	if set.id.IsClusterAPI() {
		return cloud.OfKind(set.templateID().Kind), template.view().MachineSpec()
	}
	spec = set.view().MachineSpec()
	return cloud.OfObject(set.view()), spec
}

func (s *specifier) resolve(d domain) specifiedDomain {
	if d.want == nil || d.hold == holdEverything {
		return specifiedDomain{domain: d}
	}
	ask := s.askFor(d)
	spec := machineSpec{value: ask.built, architecture: s.result.Pool.Architecture, record: ask.record}
	if ask.live != nil {
		spec = s.mergeSpec(d, ask, spec)
	} else if d.live != nil {
		spec.changed = ask.Canonical.Diff(nil, ask.built)
	}
	spec.liveType, spec.builtType, spec.nextType = ask.TypeOf(ask.live), ask.TypeOf(ask.built), ask.TypeOf(spec.value)
	switch specified := (specifiedDomain{d, spec}); {
	case s.options.Takeover.KeepMachineSpecs && ask.live != nil:
		return specified.withLiveSpec()
	case len(spec.changed) > 0 && ask.onlyAppliesNewRules(d):
		s.notes.add(Kept, ReasonForeignFields, d.id,
			"an earlier release kept these fields against the pool; they go with the pool's next change of machine spec", spec.changed...)
		return specified.withLiveSpec()
	case d.want.template != nil:
		return s.chooseTemplate(specified)
	default:
		return specified
	}
}

// mergeSpec gives spec the value to have, and says how that differs from the live and the built one.
func (s *specifier) mergeSpec(d domain, ask specRequest, spec machineSpec) machineSpec {
	differences := ask.Canonical.Diff
	merged := ask.live
	if len(differences(ask.live, ask.built)) > 0 {
		merged = ask.mergeInto(d)
		spec.kept = differences(ask.built, merged)
	}
	switch spec.changed = differences(ask.live, merged); {
	case len(spec.changed) == 0:
		spec.value = ask.live
	case len(spec.kept) > 0 || d.want.template == nil:
		spec.value = merged
	} // Otherwise the built spec serves, with the empty values that a template's schema may require.

	image, _ := ask.Image.Find(ask.built)
	spec.revertsImage = d.record.ImageDigest != "" && d.record.ImageDigest == spec.record.ImageDigest && slices.ContainsFunc(spec.changed, func(field string) bool {
		return isWithin(field, image.Numbered(merged).String())
	})
	spec.kept = s.noteKept(d, ask, spec.kept)
	return spec
}

// noteKept tells why each live value stays. It returns those of the fields that are not left to an image updater.
func (s *specifier) noteKept(d domain, ask specRequest, kept []string) []string {
	if s.options.Takeover.KeepMachineSpecs {
		return nil
	}
	var image, moved, foreign []string
	for _, field := range kept {
		switch {
		case (ask.keptImage != nil || ask.keepsNoImage) && isWithin(field, ask.imageField()):
			image = append(image, field)
		case slices.ContainsFunc(slices.Concat(d.want.Defaulted, d.lostFacts()), func(path string) bool { return isWithin(field, path) }):
			moved = append(moved, field)
		default:
			foreign = append(foreign, field)
		}
	}
	if len(image) > 0 && ask.staysWindows {
		s.notes.add(Kept, ReasonImageKept, d.id, "the set runs Windows and the pool does not say so; state the pool's operatingSystem to write its image", image...)
	}
	if len(image) > 0 && s.result.OwnImage {
		s.notes.add(Kept, ReasonImageKept, d.id, "the pool names another image, which KeepImage sets aside; plan this pool without it to write that image", image...)
	}
	if len(moved) > 0 {
		s.notes.add(Kept, ReasonDefaultMoved, d.id, "this was left to a default, which has moved; set it explicitly to change it", moved...)
	}
	if len(foreign) > 0 {
		s.notes.add(Kept, ReasonForeignFields, d.id, "the pool does not ask for these fields of the machine spec, and did not write them", foreign...)
	}
	return append(moved, foreign...)
}

// noteUnlikeSiblings warns that a new set gets defaults where the pool's adopted sets have values of their own.
func (s *specifier) noteUnlikeSiblings() {
	var fields []string
	for _, d := range s.domains {
		if d.isAdopted() {
			fields = append(fields, d.spec.kept...)
		}
	}
	slices.Sort(fields)
	fields = slices.Compact(fields)
	for _, d := range s.domains {
		if d.isVacant() && len(fields) > 0 {
			s.notes.add(Kept, ReasonUnlikeSiblings, d.id,
				"this new set gets defaults where the pool's adopted sets have other values; state them in the pool to make the sets alike", slices.Clone(fields)...)
		}
	}
}

// isWithin says that a field is the one at a path, or lies below it.
func isWithin(field, path string) bool {
	rest, ok := strings.CutPrefix(field, path)
	return ok && path != "" && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
