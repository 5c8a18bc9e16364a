package plan

import (
	"cmp"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan/internal/merge"
)

const hivePoolLabel = "hive.openshift.io/machine-pool"

// adopt gives the failure domains that have no set the ones that the caller asked for.
func (p *pool) adopt() {
	if p.deleted() {
		return
	}
	for _, name := range p.options.AdoptNames[p.key.name] {
		p.adoptListed(p.setKind.named(name))
	}
	for _, m := range p.members {
		if !p.options.Adopt || m.live != nil || m.blocked {
			continue
		}
		if set := p.index.byID[p.setID(m)]; set != nil && !p.index.isOurs(set) {
			p.adoptAs(m, set)
		}
	}
	p.adopting = slices.ContainsFunc(p.members, func(m *member) bool { return m.adopted })
	p.noteUnknownNames()
}

// noteUnknownNames catches a misspelling while it matters. Later the name may be that of a set which has left.
func (p *pool) noteUnknownNames() {
	if !slices.ContainsFunc(p.members, func(m *member) bool { return m.live == nil }) {
		return
	}
	for _, name := range p.options.AdoptNames[p.key.name] {
		if id := p.setKind.named(name); p.index.byID[id] == nil {
			p.note(Kept, ReasonNotAdoptable, id, "there is no such set to adopt, so the pool makes its own; check the name, or take it off the list")
		}
	}
}

func (p *pool) adoptListed(id objectID) {
	set := p.index.byID[id]
	if set == nil || p.index.isOurs(set) && set.pool() == p.key {
		return
	}
	for _, m := range p.members {
		if m.want != nil && m.live == nil && !m.blocked && p.isAt(m, set) {
			p.adoptAs(m, set)
			return
		}
	}
	p.note(Refused, ReasonNotAdoptable, id, "the set is in none of the pool's failure domains that lack one; add its zone to the pool, or take it off the list")
}

func (p *pool) adoptAs(m *member, set *item) {
	obstacle := p.obstacle(set)
	architecture, _ := machineset.ParseArchitecture(names.CapacityArchitecture(set.GetAnnotations()))
	switch err := p.checkReadable(set); {
	case obstacle != "":
	case p.index.isMirror(set):
		obstacle = "it is paused or only mirrors its twin in the other API"
	case err != nil:
		obstacle = err.Error()
	case !p.isAt(m, set):
		obstacle = fmt.Sprintf("it is not in failure domain %q", m.domain.Key)
	case architecture != "" && architecture != p.result.Pool.Architecture:
		// The next plan would give it the pool's image, and keep an instance type that cannot boot that.
		obstacle = fmt.Sprintf("its machines are %s, as its annotation %s says, and the pool's are %s; give the pool that architecture",
			architecture, names.CapacityLabels, p.result.Pool.Architecture)
	}
	if obstacle != "" {
		p.block(m, Refused, ReasonNotAdoptable, set.id, "the set cannot be adopted: "+obstacle)
		return
	}
	if template := p.index.byID[set.templateID()]; template != nil && m.want.template != nil && !p.index.isOurs(template) && p.obstacle(template) == "" {
		p.mark(m, template, record{Fields: merge.FieldsOf(p.owned(m, m.want.template))})
	}
	// The record names what the pool asks for, since from now on that is ours to withdraw.
	m.live, m.adopted = set, true
	rename(m.want.set, set.id.name)
	p.mark(m, set, record{
		Zone: m.domain.Zone, Architecture: p.result.Pool.Architecture, Autoscaled: p.autoscaled && set.id.isClusterAPI(),
		Fields: merge.FieldsOf(p.ownedOfSet(m)), MachineSpec: p.specFields(m),
	})
	p.attach(m, set)
}

// obstacle says why an object is someone else's, or returns "".
func (p *pool) obstacle(it *item) string {
	owner, key := ownerPath.text(it.Object), it.pool()
	switch {
	case it.terminating():
		return "it is being deleted"
	case key.cluster != p.key.cluster && (key.cluster != "" || it.id.isSet()):
		return fmt.Sprintf("it belongs to cluster %q", key.cluster)
	case labelPath(hivePoolLabel).get(it.Object) != nil:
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

// mark writes our marks, and from then on treats the object as if that had been done.
func (p *pool) mark(m *member, it *item, r record) {
	marked := it.DeepCopy()
	p.stamp(m, it.id, marked.Object)
	r.store(marked.Object)
	p.write(preparing, Write{
		Action: Update, Object: marked.DeepCopy(), Reason: ReasonAdopted, Message: "only marks it as ours",
		Fields: merge.Paths(it.Object, marked.Object), Effect: NoMachines,
	})
	it.Unstructured = marked
	p.index.byPool[p.key] = append(p.index.byPool[p.key], it)
}

// isAt says that a set, which may have no marks, runs its machines in a member's failure domain.
func (p *pool) isAt(m *member, set *item) bool {
	template := p.index.byID[set.templateID()]
	live, want := siteOf(set, template), siteOf(m.want.set, m.want.template)
	if want.zone != m.domain.Zone {
		// This is a cloud whose zones we cannot find, so nothing less than the same spec will do.
		kind, spec := specOf(m.want.set, m.want.template)
		_, liveSpec := specOf(set, template)
		return len(canonical.Diff(kind, liveSpec, spec)) == 0
	}
	if !slices.ContainsFunc(p.members, func(other *member) bool {
		return other != m && other.want != nil && other.domain.Zone == m.domain.Zone
	}) {
		live.subnet = want.subnet
	}
	return live == want
}

// A site is where a set's own spec puts its machines.
type site struct{ zone, subnet, volumeZone, volumeType string }

func siteOf(set, template *item) site {
	kind, spec := specOf(set, template)
	first := func(paths ...string) string {
		for _, text := range paths {
			switch value := parsePath(text).get(spec).(type) {
			case string, int64:
				if value != "" {
					return fmt.Sprint(value)
				}
			}
		}
		return ""
	}
	found := site{
		zone:   cmp.Or(parsePath("spec.template.spec.failureDomain").text(set.Object), first("placement.availabilityZone", "zone", "availabilityZone", "failureDomain")),
		subnet: first("subnet", "networkInterfaces[0].subnetName", "subnetName"),
	}
	if providerspec.Platform(kind) == configv1.OpenStackPlatformType {
		found.volumeZone = first("rootVolume.availabilityZone", "rootVolume.availabilityZone.name")
		found.volumeType = first("rootVolume.volumeType", "rootVolume.type")
	}
	return found
}
