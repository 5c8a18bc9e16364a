package plan

import (
	"cmp"
	"slices"

	"github.com/poolwright/poolwright/internal/cloud"
)

// isAt says that a set, which may have no marks, runs its machines in a built domain.
func (m *matcher) isAt(d *domain, set *item) bool {
	template := m.objects.get(set.templateID())
	meaning, spec := specOf(d.want.set, d.want.template)
	_, liveSpec := specOf(set, template)
	live, want := meaning.SiteOf(liveSpec), siteOf(d.want.set, d.want.template)
	live.Zone = cmp.Or(failureDomainPath.Text(set.Object), live.Zone)
	if !meaning.Known() && want.Zone != d.Zone {
		// This is a cloud whose zones we cannot find, so nothing less than the same spec will do.
		return len(meaning.Canonical.Diff(liveSpec, spec)) == 0
	}
	if !slices.ContainsFunc(m.sets, func(other *builtSet) bool {
		return other.FailureDomain.Key != d.Key && other.FailureDomain.Zone == d.Zone
	}) {
		live.Subnet = want.Subnet
	}
	return live == want
}

// siteOf returns where a set's own spec puts its machines. The template may be nil.
func siteOf(set, template *item) cloud.Site {
	meaning, spec := specOf(set, template)
	site := meaning.SiteOf(spec)
	site.Zone = cmp.Or(failureDomainPath.Text(set.Object), site.Zone)
	return site
}
