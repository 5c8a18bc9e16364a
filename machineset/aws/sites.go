package aws

import (
	"fmt"
	"slices"
	"strings"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// legacyZone has too few instance types for the installer to choose it unasked.
const legacyZone = "us-east-1e"

// A site is what differs between a pool's zones.
type site struct {
	zone         Zone
	subnet       Subnet
	instanceType machineset.InstanceType
	hostID       string
}

func (b *builder) sites() []site {
	before := len(b.Errs)
	zones := b.zones()
	if len(b.Errs) == before {
		b.checkEdgeDefaults(zones)
	}
	if len(b.Errs) > before {
		return nil
	}
	typeIn := b.typeChooser(zones)
	zones = b.Offering(zones, len(b.pool.Zones) > 0, typeIn(zones[0]), func(zone string) bool {
		return placement.Offers(b.zone(zone).InstanceTypes, typeIn(zone))
	})
	hosts := b.hostsByZone(zones)
	sites := make([]site, len(zones))
	for i, zone := range zones {
		subnet, _ := b.subnet(zone)
		size := placement.InstanceType(b.cluster.InstanceTypes, typeIn(zone))
		if i == 0 || size.Name != sites[i-1].instanceType.Name {
			b.CheckSize(size, b.pool.SpotMarketOptions != nil)
			b.CheckImageFits(size, b.image, architectureByName)
		}
		sites[i] = site{zone: b.zone(zone), subnet: subnet, instanceType: size, hostID: hosts[zone]}
	}
	if b.pool.CapacityReservation != nil && len(sites) > 1 {
		b.Errs.Invalid(b.Platform, "zones", zones, "a capacity reservation lies in one zone; name that zone alone")
	}
	return sites
}

func (b *builder) zone(name string) Zone {
	if i := slices.IndexFunc(b.cluster.Zones, func(zone Zone) bool { return zone.Name == name }); i >= 0 {
		return b.cluster.Zones[i]
	}
	return Zone{Name: name}
}

// zones returns at least one zone, or reports why it cannot.
func (b *builder) zones() []string {
	if len(b.pool.Zones) > 0 {
		b.checkNamedZones()
		return b.pool.Zones
	}
	var zones []string
	if len(b.cluster.Subnets) > 0 {
		for _, subnet := range b.cluster.Subnets {
			if b.suits(subnet) && b.zone(subnet.Zone).IsEdge() == b.pool.Edge {
				zones = append(zones, subnet.Zone)
			}
		}
	} else if !b.pool.Edge {
		for _, zone := range b.cluster.Zones {
			if !zone.IsEdge() && zone.Name != legacyZone {
				zones = append(zones, zone.Name)
			}
		}
	}
	switch {
	case len(zones) > 0:
	case b.pool.Edge:
		b.Errs.Required(b.Platform, "zones", "an edge pool needs zones, or a subnet in a known Local or Wavelength Zone")
	case len(b.cluster.Subnets) > 0:
		b.Errs.Required(check.Cluster, "subnets", "list a private subnet, or one with the ClusterNode role")
	default:
		b.Errs.Required(check.Cluster, "zones", "list the region's zones, or name zones in the pool")
	}
	slices.Sort(zones)
	zones = slices.Compact(zones)
	b.checkDefaultZones(zones)
	return zones
}

// checkDefaultZones catches facts that were gathered in another region.
func (b *builder) checkDefaultZones(zones []string) {
	source := "zones"
	if len(b.cluster.Subnets) > 0 {
		source = "subnets"
	}
	if !b.Errs.AtMost(check.Cluster, source, len(zones), machineset.MaxFailureDomains) {
		return
	}
	if i := slices.IndexFunc(zones, func(zone string) bool { return zone != "" && !b.isInRegion(zone) }); i >= 0 {
		b.Errs.Invalid(check.Cluster, source, zones[i], fmt.Sprintf("is not a zone in region %s; give that region's %s", b.cluster.Region, source))
	}
}

func (b *builder) isInRegion(zone string) bool {
	return strings.HasPrefix(zone, b.cluster.Region) && zoneName.MatchString(zone)
}

func (b *builder) checkNamedZones() {
	before := len(b.Errs)
	if b.Errs.Distinct(b.Platform, "zones", b.pool.Zones, machineset.MaxFailureDomains); len(b.Errs) > before {
		return
	}
	for i, name := range b.pool.Zones {
		if cure := b.objectionTo(name); cure != "" {
			b.Errs.Invalid(b.Platform.Child("zones").Index(i), "", name, cure)
		}
	}
}

func (b *builder) objectionTo(name string) string {
	known := slices.ContainsFunc(b.cluster.Zones, func(zone Zone) bool { return zone.Name == name })
	switch edge := b.zone(name).IsEdge(); {
	case !b.isInRegion(name):
		return "must be the name of a zone in region " + b.cluster.Region
	case edge && !b.pool.Edge:
		return "is a Local or Wavelength Zone; only an edge pool can use it"
	case b.pool.Edge && !known:
		return "is not a known edge zone; add it to cluster.zones, with its type, group and parent"
	case b.pool.Edge && !edge:
		return "is an ordinary zone; an edge pool can use only Local and Wavelength Zones"
	case len(b.cluster.Subnets) > 0:
		if _, ok := b.subnet(name); !ok {
			return "has no known subnet for these machines; add one to cluster.subnets, or remove the zone"
		}
	case !known && len(b.cluster.Zones) > 0:
		return "is not among the region's zones in cluster.zones"
	}
	return ""
}

// suits says whether a subnet's roles, or without roles its visibility, allow this pool.
func (b *builder) suits(subnet Subnet) bool {
	switch {
	case len(subnet.Roles) == 0:
		return b.pool.Edge || !subnet.Public || b.cluster.PublicOnly
	case b.pool.Edge:
		return slices.Contains(subnet.Roles, EdgeNode)
	default:
		return slices.Contains(subnet.Roles, ClusterNode)
	}
}

// subnet prefers a private subnet, or a public one in a public-only cluster.
func (b *builder) subnet(zone string) (found Subnet, ok bool) {
	if len(b.cluster.Subnets) == 0 {
		visibility := "-subnet-private-"
		if b.cluster.PublicOnly {
			visibility = "-subnet-public-"
		}
		return Subnet{Filters: nameFilter(b.cluster.InfraID + visibility + zone), Zone: zone, Public: b.cluster.PublicOnly}, true
	}
	for _, subnet := range b.cluster.Subnets {
		if subnet.Zone != zone || !b.suits(subnet) {
			continue
		}
		if !ok || subnet.Public == b.cluster.PublicOnly && found.Public != b.cluster.PublicOnly {
			found, ok = subnet, true
		}
	}
	found.Public = found.Public || b.cluster.PublicOnly
	return found, ok
}
