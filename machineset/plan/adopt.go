package plan

import (
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

const hivePoolLabel = "hive.openshift.io/machine-pool"

// isVacant says that a domain is to get a set, and has none.
func (d domain) isVacant() bool { return d.live == nil && d.hold != holdEverything }

// adopt gives the failure domains that have no set the ones that the caller asked for.
func (m *matcher) adopt() {
	if m.deleted() {
		return
	}
	for _, name := range m.options.AdoptNames[m.key.name] {
		m.adoptListed(m.setKind.Named(name))
	}
	for i := range m.domains {
		d := &m.domains[i]
		if set := m.objects.get(d.id); m.options.Adopt && d.isVacant() && set != nil && !m.objects.isOurs(set) {
			m.adoptAs(d, set)
		}
	}
	m.noteUnknownNames()
}

// noteUnknownNames catches a misspelling while it matters. Later the name may be that of a set which has left.
func (m *matcher) noteUnknownNames() {
	if !slices.ContainsFunc(m.domains, func(d domain) bool { return d.live == nil }) {
		return
	}
	for _, name := range m.options.AdoptNames[m.key.name] {
		if id := m.setKind.Named(name); m.objects.get(id) == nil {
			m.notes.add(Kept, ReasonNotAdoptable, id,
				"there is no such set to adopt, so the pool makes its own; check the name, or take it off the list")
		}
	}
}

func (m *matcher) adoptListed(id object.ID) {
	set := m.objects.get(id)
	if set == nil || m.objects.isOurs(set) && set.pool() == m.key {
		return
	}
	for i := range m.domains {
		if d := &m.domains[i]; d.isVacant() && m.isAt(d, set) {
			m.adoptAs(d, set)
			return
		}
	}
	m.notes.add(Refused, ReasonNotAdoptable, id,
		"the set is in none of the pool's failure domains that lack one; add its zone to the pool, or take it off the list")
}

func (m *matcher) adoptAs(d *domain, set *item) {
	obstacle := m.obstacle(set)
	architecture, _ := machineset.ParseArchitecture(names.CapacityArchitecture(set.GetAnnotations()))
	switch err := m.checkReadable(set); {
	case obstacle != "":
	case m.objects.isMirror(set):
		obstacle = "it is paused or only mirrors its twin in the other API"
	case err != nil:
		obstacle = err.Error()
	case !m.isAt(d, set):
		obstacle = fmt.Sprintf("it is not in failure domain %q", d.Key)
	case architecture != "" && architecture != m.result.Pool.Architecture:
		// The next plan would give it the pool's image, and keep an instance type that cannot boot that.
		obstacle = fmt.Sprintf("its machines are %s, as its annotation %s says, and the pool's are %s; give the pool that architecture",
			architecture, names.CapacityLabels, m.result.Pool.Architecture)
	}
	if obstacle != "" {
		m.holdAll(d, Refused, ReasonNotAdoptable, set.id, "the set cannot be adopted: "+obstacle)
		return
	}
	template := m.objects.get(set.templateID())
	if template != nil && d.want.template != nil && !m.objects.isOurs(template) && m.obstacle(template) == "" {
		m.mark(d.Key, template, record{Fields: merge.Kubernetes.FieldsOf(m.owned(d.Key, d.want.template))})
	}
	// The record names what the pool asks for, since from now on that is ours to withdraw.
	m.attach(d, m.mark(d.Key, set, record{
		Zone: d.Zone, Architecture: m.result.Pool.Architecture, Autoscaled: m.autoscaled && set.id.IsClusterAPI(),
		Fields: merge.Kubernetes.FieldsOf(m.ownedOfSet(d.want, set)), MachineSpec: d.want.specFields(),
	}))
}

// obstacle says why an object is someone else's, or returns "".
func (p *pool) obstacle(it *item) string {
	owner, key := ownerPath.Text(it.Object), it.pool()
	switch {
	case it.terminating():
		return "it is being deleted"
	case key.cluster != p.key.cluster && (key.cluster != "" || it.id.IsSet()):
		return fmt.Sprintf("it belongs to cluster %q", key.cluster)
	case jsonpath.Label(hivePoolLabel).Get(it.Object) != nil:
		return "Hive manages it, as its label " + hivePoolLabel + " says"
	case owner != "" && owner != p.options.Owner:
		return fmt.Sprintf("its owner is %q", owner)
	case key.name != "" && key.name != p.key.name:
		return fmt.Sprintf("it belongs to pool %q", key.name)
	}
	for _, ref := range it.GetOwnerReferences() {
		// Cluster API makes the Cluster an owner of everything in it.
		if ref.Kind != "Cluster" || ref.Controller != nil && *ref.Controller {
			return fmt.Sprintf("%s %q owns it", ref.Kind, ref.Name)
		}
	}
	return ""
}

// mark adds the write that makes an object ours, and returns the object as it will then be.
func (m *matcher) mark(domainKey string, it *item, r record) *item {
	marked := newItem(it.DeepCopy())
	m.stamp(domainKey, it.id, marked.Object)
	r.store(marked.Object)
	m.marks = append(m.marks, Write{
		Action: Update, Object: marked.DeepCopy(), Reason: ReasonAdopted, Message: "only marks it as ours",
		Fields: merge.Kubernetes.Paths(it.Object, marked.Object), Effect: NoMachines,
	})
	m.objects.adopted[it.id] = marked
	return marked
}
