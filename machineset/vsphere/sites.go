package vsphere

import (
	"fmt"
	"path"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/vcenter"
	"github.com/poolwright/poolwright/machineset"
)

// A site is what differs between a pool's sets, or between control plane machines.
type site struct {
	name string
	// domain is nil if a running pool names one that the facts lack or describe wrongly.
	domain *FailureDomain
	// host is nil without static addresses.
	host *Host
}

func (b *builder) sites() []site {
	known := make([]string, len(b.cluster.FailureDomains))
	for i := range known {
		known[i] = b.cluster.FailureDomains[i].Name
	}
	before := len(b.Errs)
	b.Errs.Distinct(check.Cluster, "failureDomains", known, machineset.MaxFailureDomains)
	b.Errs.Distinct(b.Platform, "zones", b.pool.Zones, machineset.MaxFailureDomains)
	wanted := b.pool.Zones
	if len(wanted) == 0 {
		wanted = known
	}
	if len(known) == 0 {
		missing := field.Required(check.Cluster.Child("failureDomains"), "give those of the cluster's Infrastructure object, as LearnCluster does")
		if len(wanted) == 0 {
			wanted = b.NoZones(missing)
		} else {
			b.Restrict(missing)
		}
	}
	if len(b.Errs) > before {
		return nil
	}
	b.Known("zones", b.pool.Zones, known)
	sites := make([]site, len(wanted))
	for i, name := range wanted {
		sites[i] = b.siteNamed(name)
	}
	return sites
}

func (b *builder) siteNamed(name string) site {
	i := b.cluster.indexOf(name)
	if i < 0 {
		return site{name: name}
	}
	domain := &b.cluster.FailureDomains[i]
	problems := b.checkDomain(domain, check.Cluster.Child("failureDomains").Index(i))
	for _, problem := range problems {
		b.RestrictZone(name, problem)
	}
	if len(problems) > 0 {
		return site{name: name}
	}
	b.checkPoolFits(domain)
	return site{name: name, domain: domain}
}

func (c Cluster) indexOf(name string) int {
	return slices.IndexFunc(c.FailureDomains, func(domain FailureDomain) bool { return domain.Name == name })
}

// sharesSite says that a set's site alone cannot tell a domain from another.
func (c Cluster) sharesSite(domain *FailureDomain) bool {
	return slices.ContainsFunc(c.FailureDomains, func(other FailureDomain) bool {
		// The datastores' names are compared first, since that needs no memory.
		return other.Name != domain.Name && path.Base(other.Topology.Datastore) == path.Base(domain.Topology.Datastore) &&
			vcenter.SiteOf(new(other.workspace(c.InfraID))) == vcenter.SiteOf(new(domain.workspace(c.InfraID)))
	})
}

// controlPlaneSites has an entry per machine: the pool's zones in turn, unless its host says otherwise.
func (b *builder) controlPlaneSites(zones []site) []site {
	if len(b.Errs) > 0 {
		return nil
	}
	// BuildControlPlane refuses any count that this clamps.
	machines := make([]site, min(max(ptr.Deref(b.Pool.Replicas, 1), 1), machineset.MaxFailureDomains))
	hosts := b.hosts()
	if len(b.cluster.Hosts) > 0 && len(hosts) != len(machines) {
		b.Errs.Invalid(check.Cluster, "hosts", field.OmitValueType{},
			fmt.Sprintf("has %d with the role %s; give one for each of the %d machines", len(hosts), ControlPlaneHost, len(machines)))
		return nil
	}
	for i := range machines {
		machines[i] = zones[i%len(zones)]
		if len(hosts) == 0 {
			continue
		}
		if name := hosts[i].FailureDomain; name != "" {
			machines[i] = b.siteNamed(name)
		}
		machines[i].host = hosts[i]
	}
	return machines
}
