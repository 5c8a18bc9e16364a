package azure

import (
	"slices"
	"strconv"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/placement"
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

func (j *job) sites() []site {
	zones := j.zones()
	if len(zones) == 0 {
		return nil
	}
	if j.ControlPlane {
		return deal(zones, j.subnets())
	}
	slices.Sort(zones)
	if byZone := j.subnetsByZone(); len(byZone) > 0 {
		return j.sitesPerSubnet(zones, byZone)
	}
	return deal(zones, j.subnets())
}

func (j *job) regionZones() []string {
	zones := make([]string, len(j.cluster.Zones))
	for i, zone := range j.cluster.Zones {
		zones[i] = zone.Name
	}
	slices.Sort(zones)
	return slices.Compact(zones)
}

// zones returns a new list, which is [""] in a region without zones and empty after an error.
func (j *job) zones() []string {
	named, before := j.pool.Zones, len(j.Errs)
	if j.cluster.Zoneless || j.cluster.isStack() {
		if len(named) > 0 {
			j.Errs.Invalid(j.Platform, "zones", named, "region "+j.cluster.Region+" has no availability zones; remove them")
		}
		return []string{""}
	}
	if !j.Errs.AtMost(check.Cluster, "zones", len(j.cluster.Zones), machineset.MaxFailureDomains) {
		return nil
	}
	candidates := j.regionZones()
	if len(named) > 0 {
		if j.Errs.Distinct(j.Platform, "zones", named, machineset.MaxFailureDomains); len(j.Errs) == before {
			j.checkZoneNames(candidates)
		}
		candidates = named
	} else if len(candidates) == 0 {
		j.Errs.Required(check.Cluster, "zones", "list the region's zones, say that it is zoneless, or name zones in the pool")
	}
	if len(j.Errs) > before {
		return nil
	}
	return placement.Offering(&j.Errs, j.Platform, candidates, len(named) > 0, j.size.Name, func(name string) bool {
		i := slices.IndexFunc(j.cluster.Zones, func(zone Zone) bool { return zone.Name == name })
		return i < 0 || j.cluster.Zones[i].offers(j.size.Name)
	})
}

func (j *job) checkZoneNames(known []string) {
	placement.Known(&j.Errs, j.Platform, "zones", j.pool.Zones, known)
	for i, zone := range j.pool.Zones {
		if len(known) == 0 && !zoneName.MatchString(zone) {
			j.Errs.Invalid(j.Platform.Child("zones").Index(i), "", zone, `must be a zone's number, such as "1"`)
		}
	}
}

// subnets returns the sorted subnets that are dealt to zones.
func (j *job) subnets() []string {
	if len(j.resources.Subnets) > 0 {
		return slices.Sorted(slices.Values(j.resources.Subnets))
	}
	subnets := []string{j.cluster.InfraID + "-" + j.Kind() + "-subnet"}
	if !j.ControlPlane && j.cluster.OutboundType == NATGatewayMultiZone {
		for i := 2; i <= len(j.regionZones()); i++ {
			subnets = append(subnets, subnets[0]+"-"+strconv.Itoa(i))
		}
	}
	return subnets
}

// dealsSubnets says that a zone's subnet depends on which other zones there are.
func (j *job) dealsSubnets() bool {
	tied := slices.ContainsFunc(j.cluster.Zones, func(zone Zone) bool { return len(zone.ComputeSubnets) > 0 })
	return !tied && (len(j.resources.Subnets) > 1 || j.cluster.OutboundType == NATGatewayMultiZone)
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
func (j *job) subnetsByZone() map[string][]string {
	byZone := map[string][]string{}
	for _, zone := range j.cluster.Zones {
		if len(zone.ComputeSubnets) > 0 {
			byZone[zone.Name] = zone.ComputeSubnets
		}
	}
	if len(byZone) > 0 || j.cluster.OutboundType != NATGatewayMultiZone {
		return byZone
	}
	zones := j.regionZones()
	if len(zones) == 0 {
		j.Errs.Invalid(check.Cluster, "outboundType", j.cluster.OutboundType, "needs all the region's zones in cluster.zones; in a region without any, use NATGatewaySingleZone")
		return nil
	}
	for i, subnet := range j.subnets() {
		zone := zones[i%len(zones)]
		byZone[zone] = append(byZone[zone], subnet)
	}
	return byZone
}

// sitesPerSubnet gives every zone its first set before any gets a second, so
// that spare machines spread over zones.
func (j *job) sitesPerSubnet(zones []string, byZone map[string][]string) []site {
	var sites []site
	for _, zone := range zones {
		for ordinal, subnet := range byZone[zone] {
			sites = append(sites, site{zone: zone, subnet: subnet, ordinal: ordinal})
		}
	}
	// The installer accepts a NAT layout with fewer subnets than the pool has zones.
	tolerated := len(sites) > 0 && j.cluster.OutboundType == NATGatewayMultiZone
	for i, zone := range j.pool.Zones {
		if len(byZone[zone]) == 0 && tolerated {
			j.Warn(j.Platform.Child("zones").Index(i), "zone "+zone+" has no subnet, so it gets no machines")
		} else if len(byZone[zone]) == 0 {
			j.Errs.Invalid(j.Platform.Child("zones").Index(i), "", zone, "has no known subnet; add one to the cluster's facts, or remove the zone")
		}
	}
	if len(sites) == 0 && len(j.pool.Zones) == 0 {
		j.Errs.Invalid(j.Platform, "type", j.size.Name, "not available in any zone that has a subnet; choose another type")
	}
	slices.SortStableFunc(sites, func(a, b site) int { return a.ordinal - b.ordinal })
	return sites
}
