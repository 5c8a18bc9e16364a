package aws

import (
	"cmp"
	"fmt"
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/refusal"
	"github.com/poolwright/poolwright/machineset"
)

func (b *builder) validateHosts() {
	hosts := b.pool.HostPlacement
	if hosts == nil {
		return
	}
	if b.ControlPlane || b.pool.Edge {
		b.Errs.Forbidden(b.Platform, "hostPlacement", "control planes and edge pools cannot use dedicated hosts")
	}
	check.RequiredOneOf(&b.Errs, b.Platform, "hostPlacement.affinity", hosts.Affinity, machinev1beta1.HostAffinityAnyAvailable, machinev1beta1.HostAffinityDedicatedHost)
	switch listed := len(hosts.DedicatedHosts) > 0; {
	case !listed && hosts.Affinity == machinev1beta1.HostAffinityDedicatedHost:
		b.Errs.Required(b.Platform, "hostPlacement.dedicatedHost", "list the hosts, or set affinity to AnyAvailable")
	case listed && hosts.Affinity == machinev1beta1.HostAffinityAnyAvailable:
		b.Errs.Forbidden(b.Platform, "hostPlacement.dedicatedHost", "set affinity to DedicatedHost, or list no hosts")
	}
}

func (b *builder) hostsByZone(zones []string) map[string]string {
	if b.pool.HostPlacement == nil {
		return nil
	}
	listed := b.pool.HostPlacement.DedicatedHosts
	if !b.Errs.AtMost(b.Platform, "hostPlacement.dedicatedHost", len(listed), machineset.MaxFailureDomains) {
		return nil
	}
	hosts := map[string]string{}
	for i, host := range listed {
		path, known := b.Platform.Child("hostPlacement", "dedicatedHost").Index(i), b.zoneOfHost(host.ID)
		zone := cmp.Or(host.Zone, known)
		switch other, taken := hosts[zone]; {
		case host.ID == "":
			b.Errs.Required(path, "id", "give the host's ID")
		case !refusal.HostID(&b.Errs, path, "id", host.ID):
		case zone == "":
			problem := field.Invalid(path.Child("id"), host.ID, "the host's zone is not known; give it here, or in cluster.hosts")
			if b.Tolerate(problem) {
				b.unlocatedHost = problem.Error()
			}
		case known != "" && known != zone:
			b.Errs.Invalid(path, "zone", zone, fmt.Sprintf("%s is in %s; correct or remove the zone", host.ID, known))
		case taken:
			b.Errs.Invalid(path, "id", host.ID, fmt.Sprintf("%s is in %s too; list one host per zone", other, zone))
		case !slices.Contains(zones, zone):
			b.Warn(path.Child("id"), fmt.Sprintf("%s is in %s, where the pool has no machines", host.ID, zone))
		}
		hosts[zone] = host.ID
	}
	return hosts
}

func (b *builder) zoneOfHost(id string) string {
	for _, host := range b.cluster.Hosts {
		if host.ID == id && host.Zone != "" {
			return host.Zone
		}
	}
	return ""
}
