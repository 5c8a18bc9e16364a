package plan

import (
	"cmp"
	"maps"
)

// retiredIndexes maps the failure domains that have left a pool of numbered sets to the numbers
// that they had. No other domain gets one of those, so that lists from before and after
// a set's deletion lead to the same name for a new one.
type retiredIndexes map[string]uint64

// findRetired gathers the pool's retired indexes, and sees to it that a set which stays will record each.
func (m *matcher) findRetired() {
	if m.deleted() {
		return
	}
	ours, indexed := m.indexedStem()
	if !indexed {
		return
	}
	all, recorded := retiredIndexes{}, retiredIndexes{}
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
		if stem, index, ok := cutIndex(d.id.Name); ok && stem == ours && d.leaving {
			all[d.Key] = index
		}
	}
	for i := range m.domains {
		if d := &m.domains[i]; len(all) > 0 && (d.live == nil || d == keeper && !maps.Equal(all, recorded)) {
			d.retired = all
		}
	}
}

// retiredBy returns what a set records. A leaving set's index is added by the plan that deletes it, and ahead of that.
func (r *renderer) retiredBy(d sizedDomain) retiredIndexes {
	retired := maps.Clone(d.retired)
	for _, other := range r.domains {
		if _, recorded := d.record.Retired[other.Key]; other.leaving && !other.departs() && !other.live.terminating() && !recorded {
			delete(retired, other.Key)
		}
	}
	return retired
}

// isAnothers says that a name ends in the index of another domain than the one with this key.
func (r retiredIndexes) isAnothers(name, key string) bool {
	_, index, _ := cutIndex(name)
	for other, retired := range r {
		if retired == index && other != key {
			return true
		}
	}
	return false
}
