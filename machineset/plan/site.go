package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/cloud"
)

// siteOf returns where a set's own spec puts its machines. The template may be nil.
func siteOf(set, template *item) cloud.Site {
	meaning, spec := specOf(set, template)
	site := meaning.SiteOf(spec)
	site.Zone = cmp.Or(failureDomainPath.Text(set.Object), site.Zone)
	return site
}

func (b *builtSet) site() cloud.Site { return siteOf(b.set, b.template) }

func withoutSubnet(site cloud.Site) cloud.Site {
	site.Subnet = ""
	return site
}

// isAt says that a set, which may have no marks, runs its machines in a built domain.
func (m *matcher) isAt(d *domain, set *item) bool {
	template := m.objects.get(set.templateID())
	meaning, built := specOf(d.want.set, d.want.template)
	_, spec := specOf(set, template)
	// The pool's own kind of spec is assumed, since a live one may not say.
	live, want := meaning.SiteOf(spec), d.want.site()
	live.Zone = cmp.Or(failureDomainPath.Text(set.Object), live.Zone)
	if strings.TrimSpace(want.Rest) == "" && !slices.ContainsFunc(m.sets, func(other *builtSet) bool { return other.site().Rest != want.Rest }) {
		live.Rest = want.Rest // A pool that says nothing of root volumes takes a set with any.
	}
	switch {
	case !meaning.Known() && want.Zone != d.Zone:
		// This is a cloud whose zones we cannot find, so nothing less than the same spec will do.
		return len(meaning.Canonical.Diff(spec, built)) == 0
	case set.id.IsClusterAPI() && live.Zone == "" && want.Zone != "":
		// Without a failure domain only its subnet can tell. With neither it runs anywhere, as a pool's only set may.
		place, hasSubnet := meaning.Subnet.Find(spec)
		return spec != nil && live.Rest == want.Rest &&
			(hasSubnet && canonical.Digest(place.Get(spec)) == canonical.Digest(place.Get(built)) || !hasSubnet && len(m.sets) == 1)
	case d.want.SharesSite || slices.ContainsFunc(m.sets, func(other *builtSet) bool {
		return other.set != d.want.set && withoutSubnet(other.site()) == withoutSubnet(want)
	}):
		return live == want
	}
	return withoutSubnet(live) == withoutSubnet(want)
}

// followSubnets gives each built domain the key of the live set that is in its subnet. A
// zone's first subnet has the zone alone for its key, so keys follow the order of the facts.
func (m *matcher) followSubnets(sets []*item) {
	if !slices.ContainsFunc(sets, func(set *item) bool { return strings.Contains(set.domain(), "/") }) &&
		!slices.ContainsFunc(m.domains, func(d domain) bool { return strings.Contains(d.Key, "/") }) {
		return
	}
	keys := map[int]string{} // by index; a domain with no zone has the empty key
	taken := map[string]bool{}
	inSubnet := func(d domain, set *item) bool {
		site := d.want.site()
		return site.Subnet != "" && site == siteOf(set, m.objects.get(set.templateID()))
	}
	for _, fits := range []func(d domain, set *item) bool{
		func(d domain, set *item) bool { return set.domain() == d.Key && inSubnet(d, set) },
		inSubnet,
		func(d domain, set *item) bool { return set.domain() == d.Key },
		func(d domain, _ *item) bool { // The facts no longer say which subnet.
			meaning, _ := specOf(d.want.set, d.want.template)
			return slices.ContainsFunc(d.want.Defaulted, meaning.Subnet.Has) && d.want.site().Subnet != ""
		},
	} {
		for i, d := range m.domains {
			for _, set := range sets {
				key := set.domain()
				_, matched := keys[i]
				if zone, _, _ := strings.Cut(key, "/"); !matched && !taken[key] && (zone == d.Zone || key == d.Key) && fits(d, set) {
					keys[i], taken[key] = key, true
				}
			}
		}
	}
	for i := range m.domains {
		d := &m.domains[i]
		key, matched := keys[i]
		if !matched {
			key = d.Key
		}
		for !matched && taken[key] {
			key += "/" + d.want.site().Subnet
		}
		rekeyed := *d.want
		taken[key], rekeyed.FailureDomain.Key = true, key
		d.Key, d.want = key, &rekeyed
	}
}
