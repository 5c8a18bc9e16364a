package aws

import (
	"cmp"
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
	if len(j.Errs) > before {
		return nil
	}
	typeIn := j.typeChooser(zones)
	described := j.pool.InstanceType
	if described == "" {
		described = typeIn(zones[0])
	}
	zones = placement.Offering(&j.Errs, j.Platform, zones, len(j.pool.Zones) > 0, described, func(zone string) bool {
		return placement.Offers(j.zone(zone).InstanceTypes, typeIn(zone))
	})
	hosts := j.hostsByZone(zones)
	sites := make([]site, len(zones))
	for i, zone := range zones {
		subnet, _ := j.subnet(zone)
		size := placement.InstanceType(j.cluster.InstanceTypes, typeIn(zone))
		if i == 0 || size.Name != sites[i-1].instanceType.Name {
			placement.CheckSize(&j.Errs, j.Platform, size, j.ControlPlane)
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
	return slices.Compact(zones)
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
	case !strings.HasPrefix(name, j.cluster.Region) || !zoneName.MatchString(name):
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

// The installer's choices of instance type, best first.
var (
	amd64Types           = []string{"m6i.xlarge", "m5.xlarge", "r5.xlarge", "c5.2xlarge", "m5.2xlarge", "c5d.2xlarge", "r5.2xlarge"}
	amd64SingleNodeTypes = []string{"m6i.2xlarge", "m5.2xlarge", "r5.2xlarge", "c5.2xlarge", "c5d.2xlarge"}
	arm64Types           = []string{"m6g.xlarge"}
	arm64SingleNodeTypes = []string{"m6g.2xlarge"}
)

func (j *job) candidateTypes() []string {
	singleNode := j.ControlPlane && j.Pool.Replicas != nil && *j.Pool.Replicas == 1
	switch arm64 := j.Pool.Architecture == machineset.ARM64; {
	case j.pool.InstanceType != "":
		return []string{j.pool.InstanceType}
	case arm64 && singleNode:
		return arm64SingleNodeTypes
	case arm64:
		return arm64Types
	case singleNode:
		return amd64SingleNodeTypes
	default:
		return amd64Types
	}
}

// typeChooser gives each zone's type. Edge zones offer so few that each picks its own.
func (j *job) typeChooser(zones []string) func(zone string) string {
	candidates := j.candidateTypes()
	if j.pool.Edge {
		return func(zone string) string { return j.bestType(candidates, []string{zone}) }
	}
	best := j.bestType(candidates, zones)
	return func(string) string { return best }
}

// bestType is the first candidate offered in all the zones, else in any, else the first.
func (j *job) bestType(candidates, zones []string) string {
	fallback := ""
	for _, candidate := range candidates {
		offering := 0
		for _, zone := range zones {
			if placement.Offers(j.zone(zone).InstanceTypes, candidate) {
				offering++
			}
		}
		if offering == len(zones) {
			return candidate
		}
		if offering > 0 && fallback == "" {
			fallback = candidate
		}
	}
	return cmp.Or(fallback, candidates[0])
}

func (j *job) hostsByZone(zones []string) map[string]string {
	if j.pool.HostPlacement == nil {
		return nil
	}
	hosts := map[string]string{}
	for i, wanted := range j.pool.HostPlacement.DedicatedHosts {
		path := j.Platform.Child("hostPlacement", "dedicatedHost").Index(i).Child("id")
		found := slices.IndexFunc(j.cluster.Hosts, func(host Host) bool { return host.ID == wanted.ID && host.Zone != "" })
		if found < 0 {
			j.Errs.Invalid(path, "", wanted.ID, "the host's zone is not known; add the host to cluster.hosts")
			continue
		}
		zone := j.cluster.Hosts[found].Zone
		if other, taken := hosts[zone]; taken {
			j.Errs.Invalid(path, "", wanted.ID, fmt.Sprintf("%s is in %s too; list one host per zone", other, zone))
		} else if !slices.Contains(zones, zone) {
			j.Warn(path, fmt.Sprintf("%s is in %s, where the pool has no machines", wanted.ID, zone))
		}
		hosts[zone] = wanted.ID
	}
	return hosts
}
