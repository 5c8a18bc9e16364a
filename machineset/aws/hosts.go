package aws

import (
	"cmp"
	"fmt"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

func (j *job) validateHosts() {
	hosts := j.pool.HostPlacement
	if hosts == nil {
		return
	}
	if j.ControlPlane || j.pool.Edge {
		j.Errs.Forbidden(j.Platform, "hostPlacement", "control planes and edge pools cannot use dedicated hosts")
	}
	check.RequiredOneOf(&j.Errs, j.Platform, "hostPlacement.affinity", hosts.Affinity, machinev1beta1.HostAffinityAnyAvailable, machinev1beta1.HostAffinityDedicatedHost)
	switch listed := len(hosts.DedicatedHosts) > 0; {
	case !listed && hosts.Affinity == machinev1beta1.HostAffinityDedicatedHost:
		j.Errs.Required(j.Platform, "hostPlacement.dedicatedHost", "list the hosts, or set affinity to AnyAvailable")
	case listed && hosts.Affinity == machinev1beta1.HostAffinityAnyAvailable:
		j.Errs.Forbidden(j.Platform, "hostPlacement.dedicatedHost", "set affinity to DedicatedHost, or list no hosts")
	}
}

func (j *job) hostsByZone(zones []string) map[string]string {
	if j.pool.HostPlacement == nil {
		return nil
	}
	listed := j.pool.HostPlacement.DedicatedHosts
	if !j.Errs.AtMost(j.Platform, "hostPlacement.dedicatedHost", len(listed), machineset.MaxFailureDomains) {
		return nil
	}
	hosts := map[string]string{}
	for i, host := range listed {
		path, known := j.Platform.Child("hostPlacement", "dedicatedHost").Index(i), j.zoneOfHost(host.ID)
		zone := cmp.Or(host.Zone, known)
		switch other, taken := hosts[zone]; {
		case host.ID == "":
			j.Errs.Required(path, "id", "give the host's ID")
		case zone == "":
			j.Errs.Invalid(path, "id", host.ID, "the host's zone is not known; give it here, or in cluster.hosts")
		case known != "" && known != zone:
			j.Errs.Invalid(path, "zone", zone, fmt.Sprintf("%s is in %s; correct or remove the zone", host.ID, known))
		case taken:
			j.Errs.Invalid(path, "id", host.ID, fmt.Sprintf("%s is in %s too; list one host per zone", other, zone))
		case !slices.Contains(zones, zone):
			j.Warn(path.Child("id"), fmt.Sprintf("%s is in %s, where the pool has no machines", host.ID, zone))
		}
		hosts[zone] = host.ID
	}
	return hosts
}

func (j *job) zoneOfHost(id string) string {
	for _, host := range j.cluster.Hosts {
		if host.ID == id && host.Zone != "" {
			return host.Zone
		}
	}
	return ""
}
