package plan

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/object"
)

// chooseTemplate finds the template that holds a domain's machine spec, or names a new one.
func (s *specifier) chooseTemplate(d specifiedDomain) specifiedDomain {
	kind := d.want.template.id
	if d.live != nil && d.live.templateID().Named("") == kind.Named("") && d.live.templateID().Name != "" {
		if d.template == nil && s.restoresTemplate(d) || d.template != nil && len(d.spec.changed) == 0 {
			d.spec.template, d.spec.newTemplate = d.live.templateID().Name, d.template == nil
			if d.template != nil && d.template.terminating() {
				s.notes.add(Held, ReasonTerminating, d.template.id, "the template is being deleted, and will be made again")
			}
			return d
		}
	}
	holds := func(template *item) bool {
		return template.id.GroupKind == kind.GroupKind && !template.terminating() &&
			len(cloud.OfKind(kind.Kind).Canonical.Diff(templateSpecPath.Object(template.Object), d.spec.value)) == 0
	}
	for _, template := range s.templates {
		if template.domain() == d.Key && holds(template) {
			d.spec.template = template.id.Name
			return d
		}
	}
	for attempt := 1; ; attempt++ {
		stem := d.id.Name
		if attempt > 1 {
			stem += "-" + strconv.Itoa(attempt)
		}
		id := kind.Named(cloud.OfKind(kind.Kind).Canonical.TemplateName(stem, d.spec.value))
		switch holder := s.objects.get(id); {
		case holder == nil || holds(holder):
			d.spec.template, d.spec.newTemplate = id.Name, holder == nil
			return d
		case !s.objects.isOurs(holder):
			return s.refuseTemplate(d, id)
		}
	}
}

func (s *specifier) refuseTemplate(d specifiedDomain, id object.ID) specifiedDomain {
	s.notes.add(Refused, ReasonNameTaken, id,
		fmt.Sprintf("a different template that is not ours has the name that set %q needs; delete it", d.id.Name))
	if d.live != nil {
		return d.withLiveSpec()
	}
	d.hold, d.spec = holdEverything, machineSpec{}
	return d
}

// restoresTemplate says that a template which has gone comes back under its old name, since
// a new name would replace machines. It does unless the pool has been edited since.
func (s *specifier) restoresTemplate(d specifiedDomain) bool {
	lost := d.live.templateID()
	meaning := cloud.OfKind(lost.Kind)
	if meaning.Canonical.Rename(lost.Name, d.spec.value) == lost.Name {
		return true // The name's hash is that of the built spec.
	}
	last, next := d.record.specRecord, d.spec.record
	edited := last.Digest != next.Digest || last.ImageDigest != next.ImageDigest && last.ImageDigest != "" && next.ImageDigest != ""
	if last.Digest == "" {
		// All that is left to go by is the name, if it has our hash and no live value can have gone into that.
		edited = canonical.HasOurHash(lost.Name) && !s.options.KeepImage && !slices.ContainsFunc(d.want.Defaulted, meaning.InstanceType.Has)
	}
	if edited && !s.options.Takeover.KeepMachineSpecs {
		return false
	}
	s.notes.add(Kept, ReasonTemplateLost, lost,
		"the template is gone, and comes back as the pool builds it; any value that the pool does not state may differ from the running machines'")
	return true
}
