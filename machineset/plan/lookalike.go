package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/names"
)

// noteLookalikes keeps a pool that adopts from doubling a fleet whose sets have other names than it expects.
func (m *matcher) noteLookalikes() {
	adopts := m.options.Adopt || len(m.options.AdoptNames[m.key.name]) > 0 || m.options.Takeover.PoolLabel != ""
	if !adopts || !slices.ContainsFunc(m.domains, domain.isVacant) {
		return
	}
	const cure = "; list it in AdoptNames to take it over"
	for _, set := range m.strangers() {
		if m.obstacle(set) != "" || slices.ContainsFunc(m.notes, func(note Note) bool { return note.Name == set.id.Name }) {
			continue
		}
		// A set that is named after the cluster says by its name which pool it is in. Any other has only its role.
		hasRole := !strings.HasPrefix(set.id.Name, m.result.Cluster.InfraID+"-") &&
			machineLabelsPath.Child(names.RoleLabel).Text(set.Object) == m.key.name
		for i := range m.domains {
			switch d := &m.domains[i]; {
			case !d.isVacant() || m.objects.get(d.id) == set:
			case (set.pool().name == m.key.name || m.isNamedLike(*d, set.id.Name)) && m.isAt(d, set):
				m.holdAll(d, Refused, ReasonNotAdoptable, set.id, fmt.Sprintf(
					"it looks like this pool's set in failure domain %q, so no second one is made there%s, or plan without adoption to have both", d.Key, cure))
			case hasRole && m.isAt(d, set):
				m.notes.add(Kept, ReasonNotAdoptable, set.id, fmt.Sprintf(
					"it has the pool's name for its role, and the pool makes a set beside it in failure domain %q%s instead", d.Key, cure))
			}
		}
	}
}

// isNamedLike says that a name is the cluster's and the pool's, with at most a zone or an index after them.
func (m *matcher) isNamedLike(d domain, name string) bool {
	rest, ok := strings.CutPrefix(name, m.result.Cluster.InfraID+"-"+m.key.name)
	if !ok || rest != "" && rest[0] != '-' {
		return false
	}
	squash := strings.NewReplacer("-", "", "_", "").Replace
	stem, _, _ := cutIndex(rest)
	return slices.ContainsFunc([]string{rest, stem}, func(suffix string) bool {
		return strings.HasSuffix(squash(strings.ToLower(d.Zone)), squash(suffix)) || strings.HasSuffix(squash(d.id.Name), squash(suffix))
	})
}
