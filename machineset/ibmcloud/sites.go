package ibmcloud

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/machineset"
)

// zones returns the pool's zones, or none if they are wrong.
func (b *builder) zones() []string {
	zones, parent, before := b.pool.Zones, b.Platform, len(b.Errs)
	if len(zones) == 0 {
		zones, parent = b.cluster.Zones, check.Cluster
	}
	if len(zones) == 0 {
		if zones = b.NoZones(field.Required(check.Cluster.Child("zones"), "give the region's zones, or name the pool's")); len(b.Errs) == 0 {
			return zones
		}
		return nil
	}
	b.Errs.Distinct(parent, "zones", zones, machineset.MaxFailureDomains)
	if len(b.Errs) > before || b.cluster.Region == "" {
		return nil
	}
	for i, zone := range zones {
		if number, ok := strings.CutPrefix(zone, b.cluster.Region+"-"); !ok || len(validation.IsDNS1123Label(number)) > 0 {
			b.Errs.Invalid(parent.Child("zones").Index(i), "", zone, fmt.Sprintf("must be a zone of the region, such as %s-1", b.cluster.Region))
		}
	}
	if len(b.Errs) > before {
		return nil
	}
	b.Known("zones", b.pool.Zones, b.cluster.Zones)
	return zones
}

func (b *builder) resourcesPath() *field.Path {
	if b.ControlPlane {
		return check.Cluster.Child("controlPlane")
	}
	return check.Cluster.Child("compute")
}

func (b *builder) subnet(zone string, placed *machineset.Placement) string {
	if b.cluster.VPC == "" && len(b.resources.Subnets) == 0 {
		return placement.PreferStated(placed, subnetPath, "", "", defaultSubnet(b.cluster.InfraID, b.role(), zone))
	}
	var inZone, unplaced []string
	for _, subnet := range b.resources.Subnets {
		if subnet.Zone == zone && subnet.Name != "" && !slices.Contains(inZone, subnet.Name) {
			inZone = append(inZone, subnet.Name)
		} else if subnet.Zone == "" {
			unplaced = append(unplaced, subnet.Name)
		}
	}
	if len(inZone) == 1 {
		placed.FromFacts = append(placed.FromFacts, subnetPath)
		return inZone[0]
	}
	placed.Defaulted = append(placed.Defaulted, subnetPath)
	path := b.resourcesPath().Child("subnets")
	switch slices.Sort(inZone); {
	case len(inZone) > 1:
		b.RestrictZone(zone, field.Invalid(path, inZone, fmt.Sprintf("are all in %s; keep one", zone)))
	case len(unplaced) > 0:
		b.RestrictZone(zone, field.Invalid(path, unplaced, fmt.Sprintf("none is known to be in %s; give each subnet's zone", zone)))
	default:
		b.RestrictZone(zone, field.Required(path, fmt.Sprintf("none is in %s; add one, or name zones that have one", zone)))
	}
	return ""
}

func (b *builder) host(i int, zone string, placed *machineset.Placement) string {
	stated := b.pool.DedicatedHosts[i].Name
	name := stated
	if stated == "" {
		// The pool does ask for a host, so this name is no mere default.
		name = b.cluster.InfraID + "-dhost-" + b.role() + "-" + zone
	}
	path := b.Platform.Child("dedicatedHosts").Index(i)
	switch at := slices.IndexFunc(b.cluster.Hosts, func(host Host) bool { return host.Name == name }); {
	case at >= 0 && b.cluster.Hosts[at].Zone != zone:
		b.RestrictZone(zone, field.Invalid(path, name, fmt.Sprintf("is in %s, but is paired with %s; put the hosts in the order of the zones", b.cluster.Hosts[at].Zone, zone)))
		placed.Defaulted = append(placed.Defaulted, "dedicatedHost")
	case at < 0 && len(b.cluster.Hosts) > 0:
		b.RestrictZone(zone, field.Invalid(path, name, "there is no such host, and only the installer makes one; create it, or name one that exists"))
		placed.Defaulted = append(placed.Defaulted, "dedicatedHost")
	case at < 0 && stated == "":
		b.Warn(path, fmt.Sprintf("only the installer makes a host from a profile; on a running cluster, create %s first", name))
	}
	return name
}
