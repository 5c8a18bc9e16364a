package aws

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// legacyZone has too few instance types for the installer to choose it unasked.
const legacyZone = "us-east-1e"

const noEdgeZones = "an edge pool needs zones, or a subnet in a known Local or Wavelength Zone"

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
	b.warnOfUntypedEdgeZones(zones)
	b.Unavailable(zones, b.cluster.UnavailableZones)
	hosts := b.hostsByZone(zones)
	sites := make([]site, len(zones))
	for i, zone := range zones {
		size := placement.InstanceType(b.cluster.InstanceTypes, typeIn(zone))
		if i == 0 || size.Name != sites[i-1].instanceType.Name {
			b.CheckSize(size, b.pool.SpotMarketOptions != nil)
			b.CheckImageFits(size, b.image, cloud.AWS.ArchitectureOfType)
		}
		sites[i] = site{zone: b.zone(zone), subnet: b.subnet(zone), instanceType: size, hostID: hosts[zone]}
	}
	if b.pool.CapacityReservation != nil && len(sites) > 1 {
		problem := field.Invalid(b.Platform.Child("zones"), zones, "a capacity reservation lies in one zone; name that zone alone")
		if len(b.pool.Zones) > 0 {
			b.Errs = append(b.Errs, problem)
		} else {
			b.Restrict(problem) // the facts may have gained a zone
		}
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
		return b.withoutLostEdgeZones(b.pool.Zones)
	}
	var zones []string
	if len(b.cluster.Subnets) > 0 {
		for _, subnet := range b.cluster.Subnets {
			if (subnet.Zone != "" || !b.Running) && b.suits(subnet) && b.canUse(b.zone(subnet.Zone)) {
				zones = append(zones, subnet.Zone)
			}
		}
	} else if !b.pool.Edge {
		for _, zone := range b.cluster.Zones {
			if b.canUse(zone) && zone.Name != legacyZone {
				zones = append(zones, zone.Name)
			}
		}
		zones = withoutUnlessAll(zones, func(zone string) bool { return slices.Contains(b.cluster.UnavailableZones, zone) })
	}
	switch {
	case len(zones) > 0:
	case b.pool.Edge && b.Pool.Replicas == nil && b.Pool.Autoscaling == nil: // Its size is the number of its zones.
		b.Errs.Required(b.Platform, "zones", noEdgeZones)
	case b.pool.Edge:
		zones = b.NoZones(field.Required(b.Platform.Child("zones"), noEdgeZones))
	case len(b.cluster.Subnets) > 0:
		zones = b.NoZones(field.Required(check.Cluster.Child("subnets"), "list a private subnet, or one with the ClusterNode role"))
	default:
		zones = b.NoZones(field.Required(check.Cluster.Child("zones"), "list the region's zones, or name zones in the pool"))
	}
	slices.Sort(zones)
	zones = slices.Compact(zones)
	b.checkDefaultZones(zones)
	return zones
}

// edgeZoneName tells us-east-1-nyc-1a and us-east-1-wl1-bos-wlz-1 from us-east-1a.
var edgeZoneName = regexp.MustCompile(`-[0-9]+-[a-z][a-z0-9-]*-[0-9]+[a-z]?$`)

// mayBeEdge goes by the zone's name if the facts lack the zone.
func (b *builder) mayBeEdge(zone Zone) bool {
	return zone.IsEdge() || !b.isListed(zone.Name) && edgeZoneName.MatchString(zone.Name)
}

func (b *builder) isListed(name string) bool {
	return slices.ContainsFunc(b.cluster.Zones, func(zone Zone) bool { return zone.Name == name })
}

func (b *builder) canUse(zone Zone) bool {
	if b.pool.Edge {
		return zone.IsEdge()
	}
	return !b.mayBeEdge(zone)
}

// withoutLostEdgeZones leaves out, if any other remains, the edge zones that the facts lack. Their Nodes'
// labels cannot be built, and they are no place for ordinary workers. A plan leaves such a set as it is.
func (b *builder) withoutLostEdgeZones(zones []string) []string {
	return withoutUnlessAll(zones, func(name string) bool {
		return !b.zone(name).IsEdge() && !b.canUse(b.zone(name))
	})
}

// warnOfUntypedEdgeZones flags the zones that count as ordinary only because the facts give them no type.
func (b *builder) warnOfUntypedEdgeZones(zones []string) {
	for i, zone := range b.cluster.Zones {
		if zone.Type == "" && slices.Contains(zones, zone.Name) && edgeZoneName.MatchString(zone.Name) {
			b.Warn(check.Cluster.Child("zones").Index(i).Child("type"),
				zone.Name+" is named like a Local or Wavelength Zone, and gets ordinary workers; give its type")
		}
	}
}

func withoutUnlessAll(zones []string, unwanted func(zone string) bool) []string {
	if kept := slices.DeleteFunc(slices.Clone(zones), unwanted); len(kept) > 0 {
		return kept
	}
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
	placed := b.withoutLostEdgeZones(b.pool.Zones)
	for i, name := range b.pool.Zones {
		if !b.isInRegion(name) {
			b.Errs.Invalid(b.Platform.Child("zones").Index(i), "", name, "must be the name of a zone in region "+b.cluster.Region)
		} else if !b.pool.Edge && !b.ControlPlane && !slices.Contains(placed, name) { // a control plane would move
			b.Warn(b.Platform.Child("zones").Index(i), name+" is named like a Local or Wavelength Zone, so it gets no set; "+
				"for ordinary workers there, list it in cluster.zones as an availability-zone")
		} else if cure := b.objectionTo(name); cure != "" {
			b.RestrictZone(name, field.Invalid(b.Platform.Child("zones").Index(i), name, cure))
		}
	}
}

// objectionTo says why the facts allow no machines in a zone, if they do not.
func (b *builder) objectionTo(name string) string {
	known := b.isListed(name)
	switch zone := b.zone(name); {
	case !b.pool.Edge && b.mayBeEdge(zone):
		return "is a Local or Wavelength Zone; only an edge pool can use it"
	case b.pool.Edge && !known:
		return "is not a known edge zone; add it to cluster.zones, with its type, group and parent"
	case b.pool.Edge && !zone.IsEdge():
		return "is an ordinary zone; an edge pool can use only Local and Wavelength Zones"
	case len(b.cluster.Subnets) > 0 && len(b.suitableSubnets(name)) == 0:
		return "has no known subnet for these machines; add one to the pool's or the cluster's subnets, or remove the zone"
	case len(b.cluster.Subnets) == 0 && !known && len(b.cluster.Zones) > 0:
		return "is not among the region's zones in cluster.zones"
	}
	return ""
}
