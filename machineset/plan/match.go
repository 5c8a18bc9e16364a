package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/machineset"
)

// match pairs the pool's live sets with its failure domains.
func (p *pool) match() {
	sets := slices.DeleteFunc(p.ours(objectID.isSet), p.standsAside)
	runsAsWanted := slices.ContainsFunc(sets, func(set *item) bool { return !p.isOfOtherKind(set) })
	for _, set := range sets {
		if p.isOfOtherKind(set) && (!runsAsWanted || !p.isLeftBehind(set)) {
			p.refuseOtherKind(set, runsAsWanted)
			break
		}
	}
	for _, set := range sets {
		m := p.member(set.domain())
		if m == nil {
			m = &member{domain: machineset.FailureDomain{Key: set.domain()}}
			p.members = append(p.members, m)
		}
		if m.live == nil {
			p.attach(m, set)
			continue
		}
		p.note(Refused, ReasonDuplicate, set.id, fmt.Sprintf("it has the same marks as the older %s; if it is a copy, remove its annotation %s", m.live, OwnerAnnotation))
		if m.leaving {
			// Once the original had gone, the copy would be taken for it.
			m.blocked, m.frozen = true, true
		}
	}
	if !p.refused {
		p.adopt()
		p.templates = p.ours(objectID.isTemplate)
	}
}

// ours returns the pool's live objects of some kinds, oldest first.
func (p *pool) ours(kinds func(objectID) bool) []*item {
	candidates := p.index.byPool[p.key]
	if infraID := p.result.Cluster.InfraID; infraID != p.key.cluster {
		// A Cluster API pool with a cluster name of its own may have run as Machine API.
		for _, it := range p.index.byPool[poolKey{infraID, p.key.name}] {
			if it.id.GroupKind == machineAPISet {
				candidates = append(slices.Clip(candidates), it)
			}
		}
	}
	var found []*item
	for _, it := range candidates {
		otherAPI := !p.deleted() && it.id.isSet() && it.id.isClusterAPI() != p.setKind.isClusterAPI()
		if kinds(it.id) && (otherAPI || p.namespace == "" || it.id.namespace == p.namespace) {
			found = append(found, it)
		}
	}
	slices.SortFunc(found, oldestFirst)
	return found
}

// standsAside picks one of a mirrored pair, both of which carry our marks, to stand for it.
func (p *pool) standsAside(set *item) bool {
	twin := p.index.byID[set.id.twin()]
	if twin == nil || !p.index.isOurs(twin) || twin.pool() != set.pool() {
		return false
	}
	machineAPI, clusterAPI := set, twin
	if set.id.isClusterAPI() {
		machineAPI, clusterAPI = twin, set
	}
	if p.setKind.GroupKind == machineAPISet || p.index.isMirror(clusterAPI) {
		return set != machineAPI
	}
	return set != clusterAPI
}

func (p *pool) isOfOtherKind(set *item) bool {
	return !p.deleted() && set.id.GroupKind != p.setKind.GroupKind
}

func (p *pool) isLoneMirror(set *item) bool {
	return p.index.isMirror(set) && p.index.byID[set.id.twin()] == nil
}

// isLeftBehind says that a set is the mirror of one that has left with its zone.
// In any other zone its replicas would be taken for running machines.
func (p *pool) isLeftBehind(set *item) bool {
	if !p.isLoneMirror(set) || p.member(set.domain()) != nil {
		return false
	}
	stored, _ := readRecord(set.Object)
	return stored.Version > 0 && p.result.Excludes(machineset.FailureDomain{Key: set.domain(), Zone: stored.Zone})
}

func (p *pool) refuseOtherKind(set *item, runsAsWanted bool) {
	p.refused = true
	if runsAsWanted && p.isLoneMirror(set) {
		p.note(Refused, ReasonNotAuthoritative, set.id, "its twin in the other API is gone; delete this mirror if it runs no machines, and the pool goes on")
		return
	}
	p.note(Refused, ReasonManagementChanged, set.id, fmt.Sprintf(
		"the pool runs as %s and cannot become %s without losing its machines; change it back, or make a new pool and then delete this one",
		set.id.GroupKind, p.setKind.GroupKind))
}

// attach makes a live set of ours the member's, and finds out whether it can be written.
func (p *pool) attach(m *member, set *item) {
	m.live, m.name = set, set.id.name
	var recordErr error
	m.record, recordErr = readRecord(set.Object)
	m.now.replicas, _ = set.replicas()
	if m.want == nil {
		p.placeUnwanted(m)
	}
	switch err := cmp.Or(recordErr, p.checkReadable(set)); {
	case p.refused:
	case set.terminating():
		m.now.replicas = 0
		p.block(m, Held, ReasonTerminating, set.id, "the set is being deleted")
	case p.isOfOtherKind(set):
		p.block(m, Refused, ReasonNotAuthoritative, set.id, "its twin in the other API has left the pool; delete this mirror if it runs no machines")
	case p.index.isMirror(set):
		p.block(m, Refused, ReasonNotAuthoritative, set.id, "the set is paused or only mirrors its twin in the other API; see the Machine API set's spec.authoritativeAPI")
	case err != nil:
		p.block(m, Refused, ReasonUnreadable, set.id, err.Error())
	case m.want == nil && !m.leaving:
		p.note(Kept, ReasonNotInFacts, set.id, fmt.Sprintf("the facts no longer have failure domain %q, but the pool does not exclude it; to remove the set, name the pool's zones without it", m.domain.Key))
	}
}

// checkReadable refuses a set that, compared with a built one, would show differences that are not there.
func (p *pool) checkReadable(set *item) error {
	if _, ok := set.replicas(); !ok {
		return fmt.Errorf("spec.replicas is %#v; it must be a number of machines, without quotes", replicasPath.get(set.Object))
	}
	if p.deleted() {
		return nil
	}
	want, template := p.members[0].want, p.index.byID[set.templateID()]
	switch {
	case (path{"spec"}).object(set.Object) == nil:
		return errors.New("the set has no spec; list whole objects, not only their metadata")
	case set.GetAPIVersion() != want.set.GetAPIVersion():
		return fmt.Errorf("the set was read as %s; list it as %s", set.GetAPIVersion(), want.set.GetAPIVersion())
	case template == nil || want.template == nil:
		return nil
	case templateSpecPath.object(template.Object) == nil:
		return fmt.Errorf("its %s has no spec; list whole objects, not only their metadata", template)
	case template.GetAPIVersion() != want.template.GetAPIVersion():
		return fmt.Errorf("its %s was read as %s; list it as %s", template, template.GetAPIVersion(), want.template.GetAPIVersion())
	}
	return nil
}

// placeUnwanted decides whether a set that was not built leaves.
func (p *pool) placeUnwanted(m *member) {
	zoneKnown := m.record.Version > 0
	if m.domain.Zone = m.record.Zone; !zoneKnown {
		m.domain.Zone = siteOf(m.live, p.index.byID[m.live.templateID()]).zone
		zoneKnown = m.domain.Zone != "" || p.result.Scope.Exact
	}
	m.leaving = p.deleted() || zoneKnown && p.result.Excludes(m.domain)
}
