package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// standsAside picks one of a mirrored pair, both of which carry our marks, to stand for it.
func (m *matcher) standsAside(set *item) bool {
	twin := m.objects.get(set.id.Twin())
	if twin == nil || !m.objects.isOurs(twin) || twin.pool() != set.pool() {
		return false
	}
	machineAPI, clusterAPI := set, twin
	if set.id.IsClusterAPI() {
		machineAPI, clusterAPI = twin, set
	}
	if m.setKind.GroupKind == object.MachineAPISet || m.objects.isMirror(clusterAPI) {
		return set != machineAPI
	}
	return set != clusterAPI
}

// checkKinds refuses a pool whose machines run as another kind of set than it was built as.
func (m *matcher) checkKinds(sets []*item) {
	runsAsWanted := slices.ContainsFunc(sets, func(set *item) bool { return !m.isOfOtherKind(set) })
	i := slices.IndexFunc(sets, func(set *item) bool { return m.isOfOtherKind(set) && (!runsAsWanted || !m.isLeftBehind(set)) })
	if m.refused = i >= 0; !m.refused {
		return
	}
	if runsAsWanted && m.isLoneMirror(sets[i]) {
		m.notes.add(Refused, ReasonNotAuthoritative, sets[i].id,
			"its twin in the other API is gone; delete this mirror if it runs no machines, and the pool goes on")
		return
	}
	m.notes.add(Refused, ReasonManagementChanged, sets[i].id, fmt.Sprintf(
		"the pool runs as %s and cannot become %s without losing its machines; change it back, or make a new pool that replaces this one",
		sets[i].id.GroupKind, m.setKind.GroupKind))
}

func (p *pool) isOfOtherKind(set *item) bool {
	return !p.deleted() && set.id.GroupKind != p.setKind.GroupKind
}

func (m *matcher) isLoneMirror(set *item) bool {
	return m.objects.isMirror(set) && m.objects.get(set.id.Twin()) == nil
}

// isLeftBehind says that a set is the mirror of one that has left with its zone.
// In any other zone its replicas would be taken for running machines.
func (m *matcher) isLeftBehind(set *item) bool {
	if !m.isLoneMirror(set) || m.builds(set.domain()) {
		return false
	}
	stored, _ := readRecord(set.Object)
	return stored.Version > 0 && m.result.Excludes(machineset.FailureDomain{Key: set.domain(), Zone: stored.Zone})
}

// checkClusterName refuses a pool that has no sets because it runs under another cluster name,
// as a Cluster API pool with a name of its own does once that name or its API changes.
func (m *matcher) checkClusterName(sets []*item) {
	if m.deleted() || len(sets) > 0 {
		return
	}
	infraID := m.result.Cluster.InfraID
	others := slices.DeleteFunc(slices.Clone(m.objects.byPoolName[m.key.name]), func(set *item) bool {
		if !set.id.IsClusterAPI() || set.pool() == m.key || set.terminating() || m.planned[set.pool()] {
			return true
		}
		stored, _ := readRecord(set.Object)
		if stored.Version == 0 || stored.isFirstRelease() {
			return !strings.HasPrefix(set.id.Name, infraID+"-"+m.key.name)
		}
		return cmp.Or(stored.InfraID, set.pool().cluster) != infraID
	})
	if m.refused = len(others) > 0; m.refused {
		set := slices.MinFunc(others, oldestFirst)
		m.notes.add(Refused, ReasonManagementChanged, set.id, fmt.Sprintf(
			"the pool runs as %s in cluster %q, and would start a second fleet as %s in %q; change it back, or make a new pool and then delete this one",
			set.id.GroupKind, set.pool().cluster, m.setKind.GroupKind, m.key.cluster))
	}
}
