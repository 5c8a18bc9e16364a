package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// A livePool is a pool with what it has in the cluster beside its sets.
type livePool struct {
	*pool
	templates, healthChecks []*item
	// orphans are the autoscalers whose sets are gone.
	orphans []*item
	// marks are the writes that adopt objects. If there are any, the pool gets no others in this plan.
	marks []Write
	// refused says that the pool runs as another kind of set, so all its domains hold everything.
	refused bool
}

func (p *livePool) adopting() bool { return len(p.marks) > 0 }

// A matchedPool has the built domains in the build's order, and then those that are only live.
type matchedPool struct {
	*livePool
	domains []domain
	notes   noteList
}

// A matcher makes one matchedPool.
type matcher struct {
	matchedPool
	objects  *index
	reserved map[object.ID]bool // the names of the sets that any pool will create
	planned  map[poolKey]bool   // all the pools that are wanted or deleted
}

// match is the second stage. It pairs failure domains with live sets or free
// names, and also returns the objects as they will be once adopted.
func match(pools []*pool, listed *index) ([]matchedPool, *index) {
	objects, reserved := index{listed.listing, map[object.ID]*item{}}, map[object.ID]bool{}
	matchers := make([]*matcher, len(pools))
	planned := make(map[poolKey]bool, len(pools))
	for _, p := range pools {
		planned[p.key] = true
	}
	for i, p := range pools {
		matchers[i] = &matcher{matchedPool{livePool: &livePool{pool: p}}, &objects, reserved, planned}
		matchers[i].matchSets()
	}
	// Each step sees all pools through the one before, since they share names.
	steps := []func(*matcher){(*matcher).adopt, (*matcher).findRetired, (*matcher).claimNames, (*matcher).pickFreeNames, (*matcher).matchDependents}
	for _, step := range steps {
		for _, m := range matchers {
			if !m.refused {
				step(m)
			}
		}
	}
	matched := make([]matchedPool, len(pools))
	for i, m := range matchers {
		matched[i] = m.matchedPool
	}
	return matched, &objects
}

// matchSets pairs the pool's own live sets with its failure domains.
func (m *matcher) matchSets() {
	for _, built := range m.sets {
		m.domains = append(m.domains, domain{FailureDomain: built.FailureDomain, id: built.set.id, want: built})
	}
	sets := slices.DeleteFunc(m.ours(object.ID.IsSet), m.standsAside)
	m.checkKinds(sets)
	m.checkClusterName(sets)
	m.followSubnets(sets)
	for _, set := range sets {
		i := indexOfDomain(m.domains, set.domain())
		if i < 0 {
			i, m.domains = len(m.domains), append(m.domains, domain{FailureDomain: machineset.FailureDomain{Key: set.domain()}})
		}
		d := &m.domains[i]
		if d.live == nil {
			m.attach(d, set)
			continue
		}
		m.notes.add(Refused, ReasonDuplicate, set.id, fmt.Sprintf(
			"it has the same marks as the older %s; if it is a copy, remove its annotation %s", d.live, OwnerAnnotation))
		if d.leaving {
			d.hold = holdEverything // Once the original had gone, the copy would be taken for it.
		}
	}
	for i := range m.domains {
		if m.refused {
			m.domains[i].hold = holdEverything
		}
	}
}

// matchDependents finds the pool's templates and autoscalers, and gives each built set its final name.
func (m *matcher) matchDependents() {
	m.templates = m.ours(object.ID.IsTemplate)
	m.healthChecks = m.ours(isHealthCheck)
	m.matchAutoscalers()
	for i := range m.domains {
		if d := &m.domains[i]; d.want != nil {
			d.want = d.want.named(d.id.Name)
		}
	}
}

// ours returns the pool's live objects of some kinds, oldest first.
func (m *matcher) ours(kinds func(object.ID) bool) []*item {
	candidates := slices.Clone(m.objects.byPool[m.key])
	if infraID := m.result.Cluster.InfraID; infraID != m.key.cluster {
		// A Cluster API pool with a cluster name of its own may have run as Machine API.
		for _, it := range m.objects.byPool[poolKey{infraID, m.key.name}] {
			if it.id.GroupKind == object.MachineAPISet {
				candidates = append(candidates, it)
			}
		}
	}
	for _, mark := range m.marks {
		candidates = append(candidates, m.objects.get(idOf(mark.Object)))
	}
	found := slices.DeleteFunc(candidates, func(it *item) bool {
		otherAPI := !m.deleted() && it.id.IsSet() && it.id.IsClusterAPI() != m.setKind.IsClusterAPI()
		return !kinds(it.id) || !otherAPI && m.namespace != "" && it.id.Namespace != m.namespace
	})
	slices.SortFunc(found, oldestFirst)
	return found
}

// attach makes a live set of ours the domain's, and finds out whether it can be written.
func (m *matcher) attach(d *domain, set *item) {
	d.id, d.live, d.template = set.id, set, m.objects.get(set.templateID())
	var recordErr error
	d.record, recordErr = readRecord(set.Object)
	d.now.Replicas, _ = set.replicas()
	if d.want == nil {
		m.placeUnbuilt(d)
	}
	switch err := cmp.Or(recordErr, m.checkReadable(set)); {
	case m.refused:
	case set.terminating():
		d.now.Replicas = 0
		m.holdAll(d, Held, ReasonTerminating, set.id, "the set is being deleted")
	case m.isOfOtherKind(set):
		m.holdAll(d, Refused, ReasonNotAuthoritative, set.id,
			"its twin in the other API has left the pool; delete this mirror if it runs no machines")
	case m.objects.isMirror(set):
		m.holdAll(d, Refused, ReasonNotAuthoritative, set.id,
			"the set is paused or only mirrors its twin in the other API; see the Machine API set's spec.authoritativeAPI")
	case err != nil:
		m.holdAll(d, Refused, ReasonUnreadable, set.id, err.Error())
	case d.want == nil && !d.leaving:
		m.notes.add(Kept, ReasonNotInFacts, set.id, fmt.Sprintf("the facts no longer have failure domain %q, "+
			"but the pool does not exclude it; to remove the set, name the pool's zones without it", d.Key))
	case d.want != nil && d.isAdopted() && slices.Contains(d.want.UnstatedInSet, replicasPath.String()):
		d.hold = max(d.hold, holdSize)
	}
}

// holdAll leaves a domain as it is, and says why.
func (m *matcher) holdAll(d *domain, outcome Outcome, reason Reason, id object.ID, message string) {
	d.hold = holdEverything
	m.notes.add(outcome, reason, id, message)
}

// checkReadable refuses a set that, compared with a built one, would show differences that are not there.
func (m *matcher) checkReadable(set *item) error {
	if _, ok := set.replicas(); !ok {
		return fmt.Errorf("spec.replicas is %#v; it must be a number of machines, without quotes", replicasPath.Get(set.Object))
	}
	if m.deleted() {
		return nil
	}
	want, template := m.sets[0], m.objects.get(set.templateID())
	switch {
	case jsonpath.Keys("spec").Object(set.Object) == nil:
		return errors.New("the set has no spec; list whole objects, not only their metadata")
	case set.GetAPIVersion() != want.set.GetAPIVersion():
		return fmt.Errorf("the set was read as %s; list it as %s", set.GetAPIVersion(), want.set.GetAPIVersion())
	case template == nil || want.template == nil:
		return nil
	case templateSpecPath.Object(template.Object) == nil:
		return fmt.Errorf("its %s has no spec; list whole objects, not only their metadata", template)
	case template.GetAPIVersion() != want.template.GetAPIVersion():
		return fmt.Errorf("its %s was read as %s; list it as %s", template, template.GetAPIVersion(), want.template.GetAPIVersion())
	}
	return nil
}

// placeUnbuilt finds the zone of a set that was not built, and decides whether it leaves.
func (m *matcher) placeUnbuilt(d *domain) {
	zoneKnown := d.record.Version > 0
	if d.Zone = d.record.Zone; !zoneKnown {
		d.Zone = siteOf(d.live, d.template).Zone
		zoneKnown = d.Zone != "" || m.result.Scope.Exact
	}
	d.leaving = m.deleted() || zoneKnown && (m.result.Scope.Exact || m.result.Excludes(d.FailureDomain))
}
