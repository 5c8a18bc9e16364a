package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

const hivePoolLabel = "hive.openshift.io/machine-pool"

// isVacant says that a domain is to get a set, and has none.
func (d domain) isVacant() bool { return d.live == nil && d.hold != holdEverything }

// adopt gives the failure domains that have no set the ones that the caller asked for.
func (m *matcher) adopt() {
	if m.deleted() {
		m.adoptToDelete()
	} else {
		m.adoptListed()
		m.adoptLabelled()
		m.adoptByName()
		m.noteLookalikes()
	}
	m.adoptAutoscalers()
}

func (m *matcher) adoptListed() {
	var unknown []object.ID
	for _, name := range m.options.AdoptNames[m.key.name] {
		if set := m.objects.get(m.setKind.Named(name)); set == nil {
			unknown = append(unknown, m.setKind.Named(name))
		} else if !m.has(set) {
			m.adoptWhereItRuns(set, "take it off the list")
		}
	}
	// A misspelling is caught while it matters. Later the name may be that of a set which has left.
	if slices.ContainsFunc(m.domains, func(d domain) bool { return d.live == nil && !m.adoptsByName(d) }) {
		for _, id := range unknown {
			m.notes.add(Kept, ReasonNotAdoptable, id, "there is no such set to adopt, so the pool makes its own; check the name, or take it off the list")
		}
	}
}

// has says that an object is already the pool's.
func (m *matcher) has(it *item) bool { return m.objects.isOurs(it) && it.pool() == m.key }

func (m *matcher) adoptsByName(d domain) bool { return m.options.Adopt && m.objects.get(d.id) != nil }

// adoptByName takes the set that has a domain's built name. Names that end in an
// index follow the order of the zones, so there any index will do if the set is in the domain.
func (m *matcher) adoptByName() {
	if !m.options.Adopt {
		return
	}
	atOwnName := func(d *domain) *item {
		if set := m.objects.get(d.id); d.isVacant() && set != nil && !m.objects.isOurs(set) {
			return set
		}
		return nil
	}
	for i := range m.domains {
		if d, set := &m.domains[i], atOwnName(&m.domains[i]); set != nil && slices.Equal(m.vacanciesFor(set), []*domain{d}) {
			m.adoptAs(d, set)
		}
	}
	for i := range m.domains {
		if d := &m.domains[i]; d.isVacant() {
			isOurName := m.sharesNamesWith(*d)
			for _, set := range m.strangers() {
				if !isOurName(set.id.Name) {
					continue
				}
				if domains := m.vacanciesFor(set); len(domains) == 1 && domains[0] == d && m.obstacle(set) == "" {
					m.adoptAs(d, set)
				}
			}
		}
	}
	for i := range m.domains {
		if set := atOwnName(&m.domains[i]); set != nil && len(m.vacanciesFor(set)) > 1 && m.isAt(&m.domains[i], set) {
			m.adoptWhereItRuns(set, "make the domains differ")
		} else if set != nil {
			m.adoptAs(&m.domains[i], set)
		}
	}
}

// strangers returns the sets of the pool's kind and namespace that are not ours, oldest first.
func (m *matcher) strangers() []*item {
	return slices.DeleteFunc(slices.Clone(m.objects.othersSets(m.setKind)), func(set *item) bool { return m.objects.adopted[set.id] != nil })
}

// vacanciesFor returns the domains without a set that a set may be in.
func (m *matcher) vacanciesFor(set *item) (domains []*domain) {
	for i := range m.domains {
		if d := &m.domains[i]; d.isVacant() && m.isAt(d, set) {
			if d.id == set.id && m.nameTells(d) {
				return []*domain{d}
			}
			domains = append(domains, d)
		}
	}
	return domains
}

// nameTells says that a set with a domain's name is in that domain, and not in another at the same site.
func (m *matcher) nameTells(d *domain) bool {
	meaning, _ := specOf(d.want.set, d.want.template)
	return !meaning.SiteAlone || m.result.Pool.SetNames.Name(m.key.name, d.FailureDomain) == d.id.Name
}

func (m *matcher) adoptWhereItRuns(set *item, otherCure string) {
	switch domains := m.vacanciesFor(set); len(domains) {
	case 0:
		m.notes.add(Refused, ReasonNotAdoptable, set.id,
			"the set is in none of the pool's failure domains that lack one; add its zone to the pool, or "+otherCure)
	case 1:
		m.adoptAs(domains[0], set)
	default:
		for _, d := range domains {
			d.hold = holdEverything
		}
		m.notes.add(Refused, ReasonNotAdoptable, set.id, fmt.Sprintf(
			"the set could be in failure domain %q or %q; give the pool's setNames its name for the right one, or %s", domains[0].Key, domains[1].Key, otherCure))
	}
}

func (m *matcher) adoptAs(d *domain, set *item) {
	obstacle := m.obstacle(set)
	switch err := m.checkReadable(set); {
	case obstacle != "":
	case m.objects.isMirror(set):
		obstacle = "it is paused or only mirrors its twin in the other API"
	case err != nil:
		obstacle = err.Error()
	case !m.isAt(d, set):
		obstacle = fmt.Sprintf("it is not in failure domain %q", d.Key)
	default:
		obstacle = m.checkArchitecture(d, set)
	}
	if obstacle != "" {
		m.holdAll(d, Refused, ReasonNotAdoptable, set.id, "the set cannot be adopted: "+obstacle)
		return
	}
	template := m.objects.get(set.templateID())
	if template != nil && d.want.template != nil && !m.objects.isOurs(template) && m.obstacle(template) == "" {
		m.mark(d.Key, template, record{Fields: merge.Kubernetes.FieldsOf(m.owned(d.Key, d.want.template))})
	}
	m.attach(d, m.mark(d.Key, set, m.firstRecord(*d, set, template)))
}

// firstRecord names what the pool asks of a set that it adopts, since from now on that is ours to withdraw.
func (m *matcher) firstRecord(d domain, set, template *item) record {
	d.live, d.template = set, template
	spec := machineSpec{architecture: m.result.Pool.Architecture, record: m.askFor(d).record}
	if spec.record.OSStream != "" {
		spec.record.OSStream = cmp.Or(set.view().Label(names.OSStreamLabel), spec.record.OSStream)
	}
	first := m.recordOf(specifiedDomain{d, spec}, m.markDefaults(d, m.ownedOfSet(d.want.named(set.id.Name), set)))
	first.Autoscaled = m.autoscaled && set.id.IsClusterAPI()
	m.options.Takeover.Wrote[m.key.name].claim(first.Fields, set.id)
	return first
}

// checkArchitecture keeps the next plan from giving a set an image that its instance type cannot boot.
func (m *matcher) checkArchitecture(d *domain, set *item) (obstacle string) {
	meaning, _ := specOf(d.want.set, d.want.template)
	evidence := cloud.Evidence{Annotations: set.GetAnnotations()}
	_, evidence.Spec = specOf(set, m.objects.get(set.templateID()))
	if facts := d.want.InstanceType; facts.Name == meaning.TypeOf(evidence.Spec) {
		evidence.OfType = facts.Architecture
	}
	switch architecture, err := meaning.Architecture(evidence); {
	case err != nil:
		return err.Error()
	case architecture != "" && architecture != m.result.Pool.Architecture:
		return fmt.Sprintf("its machines are %s, and the pool's are %s; give the pool that architecture", architecture, m.result.Pool.Architecture)
	}
	return ""
}

// obstacle says why an object is someone else's, or returns "".
func (m *matcher) obstacle(it *item) string {
	owner, cluster, poolName := ownerPath.Text(it.Object), it.cluster(), it.pool().name
	switch {
	case it.terminating():
		return "it is being deleted"
	case cluster != m.key.cluster && (cluster != "" || it.id.IsSet()):
		return fmt.Sprintf("it belongs to cluster %q", cluster)
	case jsonpath.Label(hivePoolLabel).Get(it.Object) != nil && m.options.Takeover.PoolLabel != hivePoolLabel:
		return "Hive manages it, as its label " + hivePoolLabel + " says"
	case owner != "" && !m.objects.isOwner(owner):
		return fmt.Sprintf("its owner is %q", owner)
	case poolName != "" && poolName != m.key.name:
		return fmt.Sprintf("it belongs to pool %q", poolName)
	}
	if labelled := m.formerPool(it); labelled != "" && labelled != m.key.name {
		return fmt.Sprintf("it belongs to pool %q", labelled)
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
