package plan

import (
	"cmp"
	"maps"
)

// retiredNames maps the failure domains that have left a pool to the names of their sets.
//
// Only a pool whose sets are numbered has any. It gives no other domain such a name, so
// that lists from before and after a set's deletion lead to the same name for a new one.
type retiredNames map[string]string

// findRetired gathers the pool's retired names, and sees to it that a set which stays will record each.
func (m *matcher) findRetired() {
	if m.deleted() {
		return
	}
	_, indexed := m.indexedStem()
	all, recorded := retiredNames{}, retiredNames{}
	var keeper *domain
	for i := range m.domains {
		d := &m.domains[i]
		maps.Copy(all, d.record.Retired)
		if d.retired = d.record.Retired; d.live != nil && d.want != nil && d.hold != holdEverything {
			maps.Copy(recorded, d.retired)
			keeper = cmp.Or(keeper, d)
		}
	}
	for _, d := range m.domains {
		if indexed && d.leaving {
			all[d.Key] = d.id.Name
		}
	}
	for i := range m.domains {
		if d := &m.domains[i]; len(all) > 0 && (d.live == nil || d == keeper && !maps.Equal(all, recorded)) {
			d.retired = all
		}
	}
}

// isAnothers says that a name is that of another domain's set.
func (r retiredNames) isAnothers(name, key string) bool {
	for other, retired := range r {
		if retired == name && other != key {
			return true
		}
	}
	return false
}
