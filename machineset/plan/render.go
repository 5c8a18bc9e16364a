package plan

import (
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/object"
)

// A step is a write, with what the last stage needs to place and count it.
type step struct {
	Write
	phase phase
	// template is the one that the written set will refer to, if it is known.
	template *item
	// replaced is how many machines the write replaces.
	replaced int32
	// demand is how many machines of the written spec it asks the cloud for.
	demand int32
	// owed is how many it removes for a later plan to make again, as another instance type.
	owed int32
}

type renderedPool struct {
	*livePool
	steps  []step
	notes  noteList
	status PoolStatus
}

// A renderer makes one renderedPool.
type renderer struct {
	renderedPool
	domains []sizedDomain
	objects *index
	// created has the templates that any pool makes, since several sets may refer to one.
	created map[object.ID]*item
}

// render is the fifth stage. It makes the writes that bring each domain to its spec and size.
func render(pools []sizedPool, objects *index) []renderedPool {
	rendered, created, references := make([]renderedPool, len(pools)), map[object.ID]*item{}, finalReferences(pools)
	for i, p := range pools {
		r := renderer{renderedPool{livePool: p.livePool, notes: slices.Clone(p.notes), status: p.status()}, p.domains, objects, created}
		for _, autoscaler := range p.orphans {
			r.delete(preparing, autoscaler, ReasonUnused, "its set is gone", 0)
		}
		for _, d := range p.domains {
			if d.hold != holdEverything {
				r.renderDomain(d)
			}
		}
		if p.deleted() {
			if set, found := objects.orphanedBy(p.pool); found {
				r.notes.add(Held, ReasonTerminating, set, "the set is gone, and its Machines are still being deleted")
			}
		}
		r.renderHealthCheck()
		r.sweepTemplates(references)
		rendered[i] = r.renderedPool
	}
	return rendered
}

// departs says that this plan deletes the domain's set.
func (d sizedDomain) departs() bool {
	return d.leaving && d.hold != holdEverything && d.size.Next.Replicas == 0
}

// phase returns when the domain's set is written.
func (d sizedDomain) phase() phase {
	switch {
	case d.size.Paced:
		return surging
	case d.live == nil || d.size.Next.Replicas > d.now.Replicas:
		return growing
	case d.size.Next.Replicas < d.now.Replicas:
		return shrinking
	}
	return changing
}

// renderDomain writes a set, after its template. Its autoscaler goes after a new
// set, which it refers to, and before a live one, whose replicas it would undo.
func (r *renderer) renderDomain(d sizedDomain) {
	var template *item
	if d.want != nil && d.want.template != nil {
		template = r.renderTemplate(d)
	}
	switch {
	case d.live == nil:
		r.createSet(d, template)
		r.renderAutoscaler(d.phase(), d, d.size.Next.Bounds)
	case d.departs():
		r.renderAutoscaler(shrinking, d, nil)
		r.delete(shrinking, d.live, ReasonZoneRemoved, fmt.Sprintf("the pool no longer has failure domain %q", d.Key), d.now.Replicas)
	default:
		r.renderMachines(d)
		r.renderAutoscaler(d.phase(), d, d.size.Next.Bounds)
		r.updateSet(d, template)
	}
}

// renderTemplate creates a domain's template or updates its metadata, and returns it as it will be.
func (r *renderer) renderTemplate(d sizedDomain) *item {
	id := d.want.template.id.Named(d.spec.template)
	switch template := r.objects.get(id); {
	case template != nil:
		// A held set's template has an earlier spec, which the built metadata does not describe.
		if !d.held && slices.Contains(r.templates, template) && template.domain() == d.Key && !template.terminating() {
			r.update(changing, template, r.owned(d.Key, d.want.template))
		}
		return template
	case d.spec.newTemplate && r.created[id] == nil:
		want := d.want.template.DeepCopy()
		want.SetName(id.Name)
		templateSpecPath.Set(want.Object, d.spec.value)
		r.created[id] = newItem(want)
		r.create(preparing, d.Key, r.created[id], fmt.Sprintf("holds the machine spec of %q", d.id.Name))
	}
	return r.created[id]
}
