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

func (j *job) sites() []site {
	before := len(j.Errs)
	zones := j.zones()
	if len(j.Errs) == before {
		j.checkEdgeDefaults(zones)
	}
	if len(j.Errs) > before {
		return nil
	}
	typeIn := j.typeChooser(zones)
	zones = placement.Offering(&j.Errs, j.Platform, zones, len(j.pool.Zones) > 0, typeIn(zones[0]), func(zone string) bool {
		return placement.Offers(j.zone(zone).InstanceTypes, typeIn(zone))
	})
	hosts := j.hostsByZone(zones)
	sites := make([]site, len(zones))
	for i, zone := range zones {
		subnet, _ := j.subnet(zone)
		size := placement.InstanceType(j.cluster.InstanceTypes, typeIn(zone))
		if i == 0 || size.Name != sites[i-1].instanceType.Name {
			j.CheckSize(size, j.pool.SpotMarketOptions != nil)
			j.CheckImageFits(size, j.image, architectureByName)
		}
		sites[i] = site{zone: j.zone(zone), subnet: subnet, instanceType: size, hostID: hosts[zone]}
	}
	if j.pool.CapacityReservation != nil && len(sites) > 1 {
		j.Errs.Invalid(j.Platform, "zones", zones, "a capacity reservation lies in one zone; name that zone alone")
	}
	return sites
}

func (j *job) zone(name string) Zone {
	if i := slices.IndexFunc(j.cluster.Zones, func(zone Zone) bool { return zone.Name == name }); i >= 0 {
		return j.cluster.Zones[i]
	}
	return Zone{Name: name}
}

// zones returns at least one zone, or reports why it cannot.
func (j *job) zones() []string {
	if len(j.pool.Zones) > 0 {
		j.checkNamedZones()
		return j.pool.Zones
	}
	var zones []string
	if len(j.cluster.Subnets) > 0 {
		for _, subnet := range j.cluster.Subnets {
			if j.suits(subnet) && j.zone(subnet.Zone).IsEdge() == j.pool.Edge {
				zones = append(zones, subnet.Zone)
			}
		}
	} else if !j.pool.Edge {
		for _, zone := range j.cluster.Zones {
			if !zone.IsEdge() && zone.Name != legacyZone {
				zones = append(zones, zone.Name)
			}
		}
	}
	switch {
	case len(zones) > 0:
	case j.pool.Edge:
		j.Errs.Required(j.Platform, "zones", "an edge pool needs zones, or a subnet in a known Local or Wavelength Zone")
	case len(j.cluster.Subnets) > 0:
		j.Errs.Required(check.Cluster, "subnets", "list a private subnet, or one with the ClusterNode role")
	default:
		j.Errs.Required(check.Cluster, "zones", "list the region's zones, or name zones in the pool")
	}
	slices.Sort(zones)
	zones = slices.Compact(zones)
	j.checkDefaultZones(zones)
	return zones
}

// checkDefaultZones catches facts that were gathered in another region.
func (j *job) checkDefaultZones(zones []string) {
	source := "zones"
	if len(j.cluster.Subnets) > 0 {
		source = "subnets"
	}
	if !j.Errs.AtMost(check.Cluster, source, len(zones), machineset.MaxFailureDomains) {
		return
	}
	if i := slices.IndexFunc(zones, func(zone string) bool { return zone != "" && !j.isInRegion(zone) }); i >= 0 {
		j.Errs.Invalid(check.Cluster, source, zones[i], fmt.Sprintf("is not a zone in region %s; give that region's %s", j.cluster.Region, source))
	}
}

func (j *job) isInRegion(zone string) bool {
	return strings.HasPrefix(zone, j.cluster.Region) && zoneName.MatchString(zone)
}

func (j *job) checkNamedZones() {
	before := len(j.Errs)
	if j.Errs.Distinct(j.Platform, "zones", j.pool.Zones, machineset.MaxFailureDomains); len(j.Errs) > before {
		return
	}
	for i, name := range j.pool.Zones {
		if cure := j.objectionTo(name); cure != "" {
			j.Errs.Invalid(j.Platform.Child("zones").Index(i), "", name, cure)
		}
	}
}

func (j *job) objectionTo(name string) string {
	known := slices.ContainsFunc(j.cluster.Zones, func(zone Zone) bool { return zone.Name == name })
	switch edge := j.zone(name).IsEdge(); {
	case !j.isInRegion(name):
		return "must be the name of a zone in region " + j.cluster.Region
	case edge && !j.pool.Edge:
		return "is a Local or Wavelength Zone; only an edge pool can use it"
	case j.pool.Edge && !known:
		return "is not a known edge zone; add it to cluster.zones, with its type, group and parent"
	case j.pool.Edge && !edge:
		return "is an ordinary zone; an edge pool can use only Local and Wavelength Zones"
	case len(j.cluster.Subnets) > 0:
		if _, ok := j.subnet(name); !ok {
			return "has no known subnet for these machines; add one to cluster.subnets, or remove the zone"
		}
	case !known && len(j.cluster.Zones) > 0:
		return "is not among the region's zones in cluster.zones"
	}
	return ""
}

// suits says whether a subnet's roles, or without roles its visibility, allow this pool.
func (j *job) suits(subnet Subnet) bool {
	switch {
	case len(subnet.Roles) == 0:
		return j.pool.Edge || !subnet.Public || j.cluster.PublicOnly
	case j.pool.Edge:
		return slices.Contains(subnet.Roles, EdgeNode)
	default:
		return slices.Contains(subnet.Roles, ClusterNode)
	}
}

// subnet prefers a private subnet, or a public one in a public-only cluster.
func (j *job) subnet(zone string) (found Subnet, ok bool) {
	if len(j.cluster.Subnets) == 0 {
		visibility := "-subnet-private-"
		if j.cluster.PublicOnly {
			visibility = "-subnet-public-"
		}
		return Subnet{Filters: nameFilter(j.cluster.InfraID + visibility + zone), Zone: zone, Public: j.cluster.PublicOnly}, true
	}
	for _, subnet := range j.cluster.Subnets {
		if subnet.Zone != zone || !j.suits(subnet) {
			continue
		}
		if !ok || subnet.Public == j.cluster.PublicOnly && found.Public != j.cluster.PublicOnly {
			found, ok = subnet, true
		}
	}
	found.Public = found.Public || j.cluster.PublicOnly
	return found, ok
}
