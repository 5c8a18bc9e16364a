package plan

import (
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/object"
)

// nextTemplate returns the template that a domain's set refers to after this plan, or the zero ID.
func (d sizedDomain) nextTemplate() object.ID {
	switch {
	case d.want != nil && d.want.template != nil && d.hold != holdEverything:
		return d.want.template.id.Named(d.spec.template)
	case d.live == nil || d.departs() && len(d.live.GetFinalizers()) == 0: // With one, the set outlives its delete.
		return object.ID{}
	}
	return d.live.templateID()
}

// references tells which templates the planned sets refer to after this plan.
type references struct {
	planned map[object.ID]bool    // the sets
	users   map[object.ID][]*item // by template
}

// finalReferences leaves out the pools that adopt, whose sets stay as they are for one more plan.
func finalReferences(pools []sizedPool) references {
	final := references{map[object.ID]bool{}, map[object.ID][]*item{}}
	for _, p := range pools {
		for _, d := range p.domains {
			if p.adopting() || !d.id.IsClusterAPI() || d.hold == holdEverything {
				continue
			}
			set, template := d.live, d.nextTemplate()
			if set == nil {
				set = d.want.set
			}
			final.planned[d.id], final.users[template] = true, append(final.users[template], set)
		}
	}
	return final
}

// sweepTemplates deletes the pool's templates that no set will refer to.
func (r *renderer) sweepTemplates(final references) {
	for _, template := range r.templates {
		if slices.ContainsFunc(r.domains, func(d sizedDomain) bool {
			return d.hold == holdEverything && template.domain() == d.Key || d.nextTemplate() == template.id
		}) {
			continue
		}
		users := slices.Concat(final.users[template.id], slices.DeleteFunc(slices.Clone(r.objects.usersOf(template.id)), func(set *item) bool {
			return final.planned[set.id] || slices.ContainsFunc(r.domains, func(d sizedDomain) bool { return d.id == set.id })
		}))
		switch {
		case len(users) > 0:
			user, outcome := slices.MinFunc(users, oldestFirst), Kept
			if !slices.ContainsFunc(users, func(set *item) bool { return !set.inDeployment() && !set.terminating() }) {
				outcome = Held
			}
			r.notes.add(outcome, ReasonTemplateInUse, template.id, fmt.Sprintf("%s still refers to it", user))
		case template.terminating():
			r.notes.add(Held, ReasonTerminating, template.id, "the template is being deleted")
		default:
			r.delete(sweeping, template, ReasonUnused, "no set refers to it", 0)
		}
	}
}
