package plan

import (
	"fmt"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/canonical"
)

// resolveTemplate finds the template that holds a member's machine spec, or names a new one.
func (p *pool) resolveTemplate(m *member) {
	kind := m.want.template.id
	if m.live != nil && m.live.templateID().named("") == kind.named("") && m.live.templateID().name != "" {
		current := p.index.byID[m.live.templateID()]
		// A template that has gone comes back under its old name, since a new name would replace machines.
		if current == nil || len(m.spec.changed) == 0 && !current.terminating() {
			m.spec.template, m.spec.newTemplate = m.live.templateID().name, current == nil
			return
		}
		if len(m.spec.changed) == 0 {
			m.spec.template = current.id.name
			p.note(Held, ReasonTerminating, current.id, "the template is being deleted, and will be made again")
			return
		}
	}
	holds := func(template *item) bool {
		return template.id.GroupKind == kind.GroupKind && !template.terminating() &&
			len(canonical.Diff(kind.Kind, templateSpecPath.object(template.Object), m.spec.value)) == 0
	}
	for _, template := range p.templates {
		if template.domain() == m.domain.Key && holds(template) {
			m.spec.template = template.id.name
			return
		}
	}
	for attempt := 1; ; attempt++ {
		stem := m.name
		if attempt > 1 {
			stem += "-" + strconv.Itoa(attempt)
		}
		id := kind.named(canonical.TemplateName(stem, kind.Kind, m.spec.value))
		switch holder := p.index.byID[id]; {
		case holder == nil || holds(holder):
			m.spec.template, m.spec.newTemplate = id.name, holder == nil
			return
		case !p.index.isOurs(holder):
			p.refuseTemplate(m, id)
			return
		}
	}
}

func (p *pool) refuseTemplate(m *member, id objectID) {
	message := fmt.Sprintf("a different template that is not ours has the name that set %q needs; delete it", m.name)
	if m.live == nil {
		p.block(m, Refused, ReasonNameTaken, id, message)
		return
	}
	p.note(Refused, ReasonNameTaken, id, message)
	m.spec = machineSpec{
		fields: m.record.MachineSpec, architecture: m.record.Architecture, template: m.live.templateID().name,
		liveType: m.spec.liveType, builtType: m.spec.builtType, nextType: m.spec.liveType,
	}
}

// writeTemplate creates a member's template or updates its metadata, and returns it as it will be.
func (p *pool) writeTemplate(m *member) *item {
	want := m.want.template
	id := want.id.named(m.spec.template)
	template := p.index.byID[id]
	if template == nil && m.spec.newTemplate {
		want.SetName(id.name)
		templateSpecPath.set(want.Object, runtime.DeepCopyJSON(m.spec.value))
		template = newItem(want.Unstructured)
		p.create(preparing, m, template, fmt.Sprintf("holds the machine spec of %q", m.name))
		p.index.byID[id] = template // another set that refers to it must not make it again
	} else if template != nil && slices.Contains(p.templates, template) && template.domain() == m.domain.Key && !template.terminating() {
		p.update(changing, template, p.owned(m, want))
	}
	return template
}

// refer moves a set's reference from one template to another, or with the zero ID to none.
func (p *pool) refer(m *member, to objectID) {
	if p.adopting {
		return
	}
	set := m.live
	if set == nil {
		set = m.want.set
	} else {
		from := set.templateID()
		p.index.users[from] = slices.DeleteFunc(p.index.users[from], func(user *item) bool { return user == set })
	}
	if to != (objectID{}) {
		p.index.users[to] = append(p.index.users[to], set)
	}
}

// sweepTemplates deletes the pool's templates that no set will refer to after the writes before.
func (p *pool) sweepTemplates() {
	for _, template := range p.templates {
		users := p.index.users[template.id]
		if p.adopting { // so refer has moved nothing, but the next plan will
			users = slices.DeleteFunc(slices.Clone(users), func(set *item) bool {
				return slices.ContainsFunc(p.members, func(m *member) bool { return m.live == set })
			})
		}
		switch {
		case slices.ContainsFunc(p.members, func(m *member) bool { return p.needs(m, template) }):
		case len(users) > 0:
			user, outcome := slices.MinFunc(users, oldestFirst), Kept
			if !slices.ContainsFunc(users, func(set *item) bool { return !set.inDeployment() && !set.terminating() }) {
				outcome = Held
			}
			p.note(outcome, ReasonTemplateInUse, template.id, fmt.Sprintf("%s still refers to it", user))
		case template.terminating():
			p.note(Held, ReasonTerminating, template.id, "the template is being deleted")
		default:
			p.delete(sweeping, template, ReasonUnused, "no set refers to it", 0)
		}
	}
}

// needs says that a member's set refers to a template after this plan, or is not ours to change.
func (p *pool) needs(m *member, template *item) bool {
	switch {
	case m.blocked && template.domain() == m.domain.Key:
		return true
	case m.want != nil && !m.blocked:
		return m.spec.template == template.id.name
	}
	return m.live != nil && slices.Contains(p.index.users[template.id], m.live)
}
