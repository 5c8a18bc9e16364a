package aws

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
)

// ownSubnets gives the pool's subnets the form of the cluster's, whose place they take.
func (p Pool) ownSubnets() []Subnet {
	subnets := make([]Subnet, len(p.Subnets))
	for i, own := range p.Subnets {
		subnets[i] = Subnet{ID: own.ID, Filters: own.Filters, Zone: own.Zone, Public: own.Public, Roles: []SubnetRole{ClusterNode, EdgeNode}}
	}
	return subnets
}

// chosenZones are those that the pool names, in its zones or else in its subnets.
func (p Pool) chosenZones() []string {
	zones := slices.Clone(p.Zones)
	if len(zones) == 0 {
		for _, subnet := range p.Subnets {
			zones = append(zones, subnet.Zone)
		}
	}
	return zones
}

func (b *builder) validateOwnSubnets() {
	subnets := b.pool.Subnets
	if !b.Errs.AtMost(b.Platform, "subnets", len(subnets), machineset.MaxFailureDomains) {
		return
	}
	for i, subnet := range subnets {
		path := b.Platform.Child("subnets").Index(i)
		b.validateReference(path, subnet.ID, subnet.Filters)
		switch {
		case !b.isInRegion(subnet.Zone):
			b.Errs.Invalid(path, "zone", subnet.Zone, "must be the name of a zone in region "+b.cluster.Region)
		case slices.ContainsFunc(subnets[:i], func(other PoolSubnet) bool { return other.Zone == subnet.Zone }):
			b.Errs.Invalid(path, "zone", subnet.Zone, "has a subnet already; list one per zone")
		case len(b.pool.Zones) == 0 && !b.canUse(b.zone(subnet.Zone)):
			b.Tolerate(field.Invalid(path.Child("zone"), subnet.Zone, b.objectionTo(subnet.Zone)))
		}
	}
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

// suitableSubnets prefers private subnets, or public ones in a public-only cluster.
func (b *builder) suitableSubnets(zone string) []Subnet {
	var preferred, others []Subnet
	for _, subnet := range b.cluster.Subnets {
		switch {
		case subnet.Zone != zone || !b.suits(subnet):
		case subnet.Public == b.cluster.PublicOnly:
			preferred = append(preferred, subnet)
		default:
			others = append(others, subnet)
		}
	}
	if len(preferred) > 0 {
		return preferred
	}
	return others
}

// subnet is the first that suits, or else the one that the installer makes.
func (b *builder) subnet(zone string) Subnet {
	if suitable := b.suitableSubnets(zone); len(suitable) > 0 {
		suitable[0].Public = suitable[0].Public || b.cluster.PublicOnly
		return suitable[0]
	}
	prefix, visibility := b.cluster.InfraID+"-subnet-", "private-"
	if b.cluster.LegacyNames {
		prefix = b.cluster.InfraID + "-"
	}
	if b.cluster.PublicOnly {
		visibility = "public-"
	}
	return Subnet{Filters: nameFilter(prefix + visibility + zone), Zone: zone, Public: b.cluster.PublicOnly}
}
