package azure

import (
	"cmp"
	"slices"
	"strconv"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

// A site is what differs between a pool's sets.
type site struct {
	zone, subnet string
	// ordinal counts the earlier sites in the same zone.
	ordinal int
	// subnetLost says that the facts have no subnet for the zone, and that subnet only stands in.
	subnetLost bool
}

// domain has the zone alone as the key of a zone's first set, so that it survives a change of layout.
func (s site) domain() machineset.FailureDomain {
	if s.ordinal == 0 {
		return machineset.FailureDomain{Key: s.zone, Zone: s.zone}
	}
	return machineset.FailureDomain{Key: s.zone + "/" + s.subnet, Zone: s.zone}
}

// zoneLabel is the zone as a Node's labels spell it.
func (s site) zoneLabel(region string) string {
	if s.zone == "" {
		return ""
	}
	return region + "-" + s.zone
}

// maxWindowsName leaves room for a dash and 5 random characters in a computer name of 15.
const maxWindowsName = 9

func (b *builder) maxNameLength() int {
	if b.Windows() {
		return maxWindowsName
	}
	return 0
}

func (b *builder) nameSuffix(s site) string {
	suffix := s.zone
	if !b.Windows() {
		suffix = b.cluster.Region + s.zone
	}
	if s.ordinal > 0 {
		suffix += "-" + strconv.Itoa(s.ordinal)
	}
	return suffix
}

// longestSetName is the name that leaves least room for a data disk's.
func (b *builder) longestSetName(sites []site) (longest string) {
	if b.ControlPlane {
		return b.cluster.InfraID + "-" + b.Pool.Name + "-0" // a replacement's name has its index as well
	}
	for _, site := range sites {
		if name := b.SetName(b.cluster.InfraID, site.domain(), b.nameSuffix(site), b.maxNameLength()); len(name) > len(longest) {
			longest = name
		}
	}
	return longest
}

func (b *builder) sites() []site {
	zones := b.zones()
	if len(zones) == 0 {
		return nil
	}
	if b.ControlPlane {
		return inTurn(zones, b.subnets())
	}
	slices.Sort(zones)
	if byZone := b.subnetsByZone(); len(byZone) > 0 {
		return b.sitesPerSubnet(zones, byZone)
	}
	return inTurn(zones, b.subnets())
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
		if len(named) > 0 && b.Restrict(field.Invalid(b.Platform.Child("zones"), named, "region "+b.cluster.Region+" has no availability zones; remove them")) {
			b.checkNamedZones(nil)
			return slices.Clone(named)
		}
		return []string{""}
	}
	if b.size.Zoneless && len(named) == 0 {
		return []string{""}
	}
	if !b.Errs.AtMost(check.Cluster, "zones", len(b.cluster.Zones), machineset.MaxFailureDomains) {
		return nil
	}
	candidates := b.regionZones()
	if len(named) > 0 {
		b.checkNamedZones(candidates)
		candidates = named
	} else if len(candidates) == 0 {
		return b.NoZones(field.Required(check.Cluster.Child("zones"), "list the region's zones, say that it is zoneless, or name zones in the pool"))
	}
	if len(b.Errs) > before {
		return nil
	}
	return b.Offering(candidates, len(named) > 0, b.size.Name, func(name string) bool {
		i := slices.IndexFunc(b.cluster.Zones, func(zone Zone) bool { return zone.Name == name })
		return i < 0 || b.cluster.Zones[i].offers(b.size.Name)
	})
}

func (b *builder) checkNamedZones(known []string) {
	before := len(b.Errs)
	if b.Errs.Distinct(b.Platform, "zones", b.pool.Zones, machineset.MaxFailureDomains); len(b.Errs) > before {
		return
	}
	for i, zone := range b.pool.Zones {
		if !zoneName.MatchString(zone) {
			b.Errs.Invalid(b.Platform.Child("zones").Index(i), "", zone, `must be a zone's number, such as "1"`)
		} else if problem := b.Unknown("zones", i, zone, known); problem != nil {
			b.RestrictZone(zone, problem)
		}
	}
}

// subnets returns the sorted subnets that zones get in turn.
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

// noteSubnets lets a running set keep a subnet that the facts have lost, or that depends on which other zones there are.
func (b *builder) noteSubnets() {
	tied := slices.ContainsFunc(b.cluster.Zones, func(zone Zone) bool { return len(zone.ComputeSubnets) > 0 })
	if len(b.pool.Subnets) == 0 && (tied || len(b.resources.Subnets) > 0) {
		b.FromFacts("subnet")
	}
	if tied || len(b.pool.Subnets) > 0 {
		return
	}
	if len(b.resources.Subnets) == 0 {
		b.Unstated("subnet")
	}
	if len(b.resources.Subnets) != 1 || b.cluster.OutboundType == NATGatewayMultiZone {
		b.Defaulted("subnet")
	}
}

func inTurn(zones, subnets []string) []site {
	sites := make([]site, len(zones))
	for i, zone := range zones {
		sites[i] = site{zone: zone, subnet: subnets[i%len(subnets)]}
	}
	return sites
}

// subnetsByZone is empty unless subnets belong to zones: by the facts' word, or
// because each has a NAT gateway, which lies in one.
func (b *builder) subnetsByZone() map[string][]string {
	if len(b.pool.Subnets) > 0 {
		return nil
	}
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
		b.Restrict(field.Invalid(check.Cluster.Child("outboundType"), b.cluster.OutboundType,
			"needs all the region's zones in cluster.zones; in a region without any, use NATGatewaySingleZone"))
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
			b.RestrictZone(zone, field.Invalid(b.Platform.Child("zones").Index(i), zone, "has no known subnet; add one to the cluster's facts, or remove the zone"))
			sites = append(sites, site{zone: zone, subnet: b.subnets()[0], subnetLost: true})
		}
	}
	if len(sites) == 0 {
		b.Restrict(field.Invalid(b.Platform.Child("type"), b.size.Name, "not available in any zone that has a subnet; choose another type"))
		return b.sitesPerSubnet(check.SortedKeys(byZone), byZone)
	}
	slices.SortStableFunc(sites, func(a, b site) int { return cmp.Or(a.ordinal-b.ordinal, cmp.Compare(a.zone, b.zone)) })
	return sites
}
