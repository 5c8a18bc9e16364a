package azure

import (
	"slices"
	"strconv"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

// A site is what differs between a pool's sets.
type site struct {
	zone, subnet string
	// ordinal counts the earlier sites in the same zone.
	ordinal int
}

// key is the zone alone for a zone's first set, so that it survives a change of layout.
func (s site) key() string {
	if s.ordinal == 0 {
		return s.zone
	}
	return s.zone + "/" + s.subnet
}

func (s site) nameSuffix(region string) string {
	if s.ordinal == 0 {
		return region + s.zone
	}
	return region + s.zone + "-" + strconv.Itoa(s.ordinal)
}

func (b *builder) sites() []site {
	zones := b.zones()
	if len(zones) == 0 {
		return nil
	}
	if b.ControlPlane {
		return deal(zones, b.subnets())
	}
	slices.Sort(zones)
	if byZone := b.subnetsByZone(); len(byZone) > 0 {
		return b.sitesPerSubnet(zones, byZone)
	}
	return deal(zones, b.subnets())
}

func (b *builder) regionZones() []string {
	zones := make([]string, len(b.cluster.Zones))
	for i, zone := range b.cluster.Zones {
		zones[i] = zone.Name
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

// zones returns a new list, which is [""] in a region without zones and empty after an error.
func (b *builder) zones() []string {
	named, before := b.pool.Zones, len(b.Errs)
	if b.cluster.Zoneless || b.cluster.isStack() {
		if len(named) > 0 {
			b.Errs.Invalid(b.Platform, "zones", named, "region "+b.cluster.Region+" has no availability zones; remove them")
		}
		return []string{""}
	}
	if !b.Errs.AtMost(check.Cluster, "zones", len(b.cluster.Zones), machineset.MaxFailureDomains) {
		return nil
	}
	candidates := b.regionZones()
	if len(named) > 0 {
		if b.Errs.Distinct(b.Platform, "zones", named, machineset.MaxFailureDomains); len(b.Errs) == before {
			b.checkZoneNames(candidates)
		}
		candidates = named
	} else if len(candidates) == 0 {
		b.Errs.Required(check.Cluster, "zones", "list the region's zones, say that it is zoneless, or name zones in the pool")
	}
	if len(b.Errs) > before {
		return nil
	}
	return b.Offering(candidates, len(named) > 0, b.size.Name, func(name string) bool {
		i := slices.IndexFunc(b.cluster.Zones, func(zone Zone) bool { return zone.Name == name })
		return i < 0 || b.cluster.Zones[i].offers(b.size.Name)
	})
}

func (b *builder) checkZoneNames(known []string) {
	b.Known("zones", b.pool.Zones, known)
	for i, zone := range b.pool.Zones {
		if len(known) == 0 && !zoneName.MatchString(zone) {
			b.Errs.Invalid(b.Platform.Child("zones").Index(i), "", zone, `must be a zone's number, such as "1"`)
		}
	}
}

// subnets returns the sorted subnets that are dealt to zones.
func (b *builder) subnets() []string {
	if len(b.resources.Subnets) > 0 {
		return slices.Sorted(slices.Values(b.resources.Subnets))
	}
	subnets := []string{b.cluster.InfraID + "-" + b.Kind() + "-subnet"}
	if !b.ControlPlane && b.cluster.OutboundType == NATGatewayMultiZone {
		for i := 2; i <= len(b.regionZones()); i++ {
			subnets = append(subnets, subnets[0]+"-"+strconv.Itoa(i))
		}
	}
	return subnets
}

// dealsSubnets says that a zone's subnet depends on which other zones there are.
func (b *builder) dealsSubnets() bool {
	tied := slices.ContainsFunc(b.cluster.Zones, func(zone Zone) bool { return len(zone.ComputeSubnets) > 0 })
	return !tied && (len(b.resources.Subnets) > 1 || b.cluster.OutboundType == NATGatewayMultiZone)
}

func deal(zones, subnets []string) []site {
	sites := make([]site, len(zones))
	for i, zone := range zones {
		sites[i] = site{zone: zone, subnet: subnets[i%len(subnets)]}
	}
	return sites
}

// subnetsByZone is empty unless subnets belong to zones: by the facts' word, or
// because each has a NAT gateway, which lies in one.
func (b *builder) subnetsByZone() map[string][]string {
	byZone := map[string][]string{}
	for _, zone := range b.cluster.Zones {
		if len(zone.ComputeSubnets) > 0 {
			byZone[zone.Name] = zone.ComputeSubnets
		}
	}
	if len(byZone) > 0 || b.cluster.OutboundType != NATGatewayMultiZone {
		return byZone
	}
	zones := b.regionZones()
	if len(zones) == 0 {
		b.Errs.Invalid(check.Cluster, "outboundType", b.cluster.OutboundType, "needs all the region's zones in cluster.zones; in a region without any, use NATGatewaySingleZone")
		return nil
	}
	for i, subnet := range b.subnets() {
		zone := zones[i%len(zones)]
		byZone[zone] = append(byZone[zone], subnet)
	}
	return byZone
}

// sitesPerSubnet gives every zone its first set before any gets a second, so
// that spare machines spread over zones.
func (b *builder) sitesPerSubnet(zones []string, byZone map[string][]string) []site {
	var sites []site
	for _, zone := range zones {
		for ordinal, subnet := range byZone[zone] {
			sites = append(sites, site{zone: zone, subnet: subnet, ordinal: ordinal})
		}
	}
	// The installer accepts a NAT layout with fewer subnets than the pool has zones.
	tolerated := len(sites) > 0 && b.cluster.OutboundType == NATGatewayMultiZone
	for i, zone := range b.pool.Zones {
		if len(byZone[zone]) == 0 && tolerated {
			b.Warn(b.Platform.Child("zones").Index(i), "zone "+zone+" has no subnet, so it gets no machines")
		} else if len(byZone[zone]) == 0 {
			b.Errs.Invalid(b.Platform.Child("zones").Index(i), "", zone, "has no known subnet; add one to the cluster's facts, or remove the zone")
		}
	}
	if len(sites) == 0 && len(b.pool.Zones) == 0 {
		b.Errs.Invalid(b.Platform, "type", b.size.Name, "not available in any zone that has a subnet; choose another type")
	}
	slices.SortStableFunc(sites, func(a, b site) int { return a.ordinal - b.ordinal })
	return sites
}
