package gcp

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/gce"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// zones returns the pool's zones in the order in which they get spare machines, or none after an error.
func (b *builder) zones() []string {
	if !b.validZones() {
		return nil
	}
	named := len(b.pool.Zones) > 0
	candidates := b.pool.Zones
	if named {
		b.Known("zones", b.pool.Zones, b.cluster.zoneNames())
	} else {
		candidates = b.defaultZones()
	}
	zones := b.Offering(candidates, named, string(b.machineType), func(name string) bool {
		return b.machineType.IsCustom() || placement.Offers(b.cluster.zone(name).InstanceTypes, string(b.machineType))
	})
	b.Unavailable(zones, b.cluster.UnavailableZones)
	return zones
}

func (b *builder) validZones() bool {
	before := len(b.Errs)
	b.Errs.Distinct(b.Platform, "zones", b.pool.Zones, machineset.MaxFailureDomains)
	if !b.Errs.AtMost(check.Cluster, "zones", len(b.cluster.Zones), machineset.MaxFailureDomains) ||
		len(b.pool.Zones) > machineset.MaxFailureDomains || !gce.IsName(b.cluster.Region) {
		return false
	}
	for i, zone := range b.pool.Zones {
		if zone != "" && !b.cluster.contains(zone) {
			b.Errs.Invalid(b.Platform.Child("zones").Index(i), "", zone, b.cluster.zoneCure())
		}
	}
	for i, zone := range b.cluster.Zones {
		if !b.cluster.contains(zone.Name) {
			b.Errs.Invalid(check.Cluster.Child("zones").Index(i), "name", zone.Name, b.cluster.zoneCure())
		}
	}
	return len(b.Errs) == before
}

func (c Cluster) contains(zone string) bool { return gce.IsName(zone) && gce.Region(zone) == c.Region }

func (c Cluster) zoneCure() string {
	return "must be a zone of region " + c.Region + ", such as " + c.Region + "-b"
}

// zone returns what the facts say of a zone, which may be nothing.
func (c Cluster) zone(name string) Zone {
	if i := slices.IndexFunc(c.Zones, func(zone Zone) bool { return zone.Name == name }); i >= 0 {
		return c.Zones[i]
	}
	return Zone{Name: name}
}

func (c Cluster) zoneNames() []string {
	names := make([]string, len(c.Zones))
	for i, zone := range c.Zones {
		names[i] = zone.Name
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// defaultZones leaves out the AI zones, such as us-central1-ai1a, which are meant for accelerators alone.
func (b *builder) defaultZones() []string {
	ordinary := slices.DeleteFunc(b.cluster.zoneNames(), func(zone string) bool { return strings.HasPrefix(nameSuffix(zone), "ai") })
	if len(ordinary) == 0 {
		return b.NoZones(field.Required(check.Cluster.Child("zones"), "list the region's zones, or name zones in the pool"))
	}
	up := slices.DeleteFunc(slices.Clone(ordinary), func(zone string) bool { return slices.Contains(b.cluster.UnavailableZones, zone) })
	if len(up) == 0 {
		return ordinary
	}
	return up
}
