package nutanix

import (
	"slices"

	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/refusal"
	"github.com/poolwright/poolwright/machineset"
)

const (
	maxSubnets    = 32
	maxDomainName = 64
)

// A site is what differs between a pool's sets.
type site struct {
	// name is the failure domain's, or "" for a pool that has none.
	name         string
	prismElement identifier
	subnets      []identifier
	disks        []machinev1.NutanixVMDisk
	// unsettled lists the paths that the facts lack, or have only seen in other sets.
	unsettled []string
}

func (b *builder) sites() []site {
	wanted := b.pool.FailureDomains
	if len(wanted) == 0 {
		return []site{b.onlySite()}
	}
	known := make([]string, len(b.cluster.FailureDomains))
	for i, domain := range b.cluster.FailureDomains {
		known[i] = domain.Name
	}
	before := len(b.Errs)
	b.Errs.Distinct(check.Cluster, "failureDomains", known, machineset.MaxFailureDomains)
	b.Errs.Distinct(b.Platform, "failureDomains", wanted, machineset.MaxFailureDomains)
	if len(b.Errs) > before {
		return nil
	}
	if len(known) == 0 {
		b.Restrict(field.Invalid(b.Platform.Child("failureDomains"), wanted, "the cluster has no failure domains; define them there, or remove these"))
	}
	b.Known("failureDomains", wanted, known)
	sites := make([]site, len(wanted))
	for i, name := range wanted {
		at := slices.Index(known, name)
		if at < 0 {
			sites[i] = site{name: name, unsettled: []string{"cluster", "subnets", "dataDisks"}}
			continue
		}
		sites[i] = b.siteIn(&b.cluster.FailureDomains[at], check.Cluster.Child("failureDomains").Index(at))
	}
	return sites
}

func (b *builder) onlySite() site {
	place, observed := FailureDomain{PrismElement: b.cluster.PrismElement, Subnets: b.cluster.Subnets}, b.cluster.Observed
	var unsettled []string
	if place.PrismElement.Type == "" {
		place.PrismElement, unsettled = observed.PrismElement, append(unsettled, "cluster")
	}
	if len(place.Subnets) == 0 {
		place.Subnets, unsettled = observed.Subnets, append(unsettled, "subnets")
	}
	only := b.siteIn(&place, check.Cluster)
	only.unsettled = append(only.unsettled, unsettled...)
	return only
}

func (b *builder) siteIn(domain *FailureDomain, at *field.Path) site {
	found := site{name: domain.Name, prismElement: domain.PrismElement, subnets: domain.Subnets}
	if problems := checkDomain(domain, at); len(problems) > 0 {
		for _, problem := range problems {
			b.RestrictZone(domain.Name, problem)
		}
		found = site{name: domain.Name, unsettled: []string{"cluster", "subnets"}}
	}
	var resolved bool
	if found.disks, resolved = b.dataDisks(domain); !resolved {
		found.disks, found.unsettled = nil, append(found.unsettled, "dataDisks")
	}
	return found
}

func checkDomain(domain *FailureDomain, at *field.Path) check.Errors {
	var errs check.Errors
	if len(domain.Name) > maxDomainName {
		errs.Invalid(at, "name", domain.Name, validation.MaxLenError(maxDomainName))
	}
	if domain.PrismElement.Type == "" {
		errs.Required(at, "prismElement", "give the Prism Element that the machines run on, or name failure domains that have one")
	} else {
		refusal.NutanixIdentifier(&errs, at, "prismElement", domain.PrismElement)
	}
	if len(domain.Subnets) == 0 {
		errs.Required(at, "subnets", "give at least one subnet")
	} else if errs.AtMost(at, "subnets", len(domain.Subnets), maxSubnets) {
		for i, subnet := range domain.Subnets {
			item := at.Child("subnets").Index(i)
			refusal.NutanixIdentifier(&errs, item, "", subnet)
			if text := textOf(subnet); text != "" && slices.ContainsFunc(domain.Subnets[:i], func(other identifier) bool { return textOf(other) == text }) {
				errs = append(errs, field.Duplicate(item, text))
			}
		}
	}
	return errs
}
