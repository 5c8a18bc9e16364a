package plan

import (
	"cmp"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/providerspec"
)

// isAt says that a set, which may have no marks, runs its machines in a built domain.
func (m *matcher) isAt(d *domain, set *item) bool {
	template := m.objects.get(set.templateID())
	live, want := siteOf(set, template), siteOf(d.want.set, d.want.template)
	if want.zone != d.Zone {
		// This is a cloud whose zones we cannot find, so nothing less than the same spec will do.
		kind, spec := specOf(d.want.set, d.want.template)
		_, liveSpec := specOf(set, template)
		return len(cloud.OfKind(kind).Canonical.Diff(liveSpec, spec)) == 0
	}
	if !slices.ContainsFunc(m.sets, func(other *builtSet) bool {
		return other.FailureDomain.Key != d.Key && other.FailureDomain.Zone == d.Zone
	}) {
		live.subnet = want.subnet
	}
	return live == want
}

// A site is where a set's own spec puts its machines.
type site struct{ zone, subnet, volumeZone, volumeType string }

func siteOf(set, template *item) site {
	kind, spec := specOf(set, template)
	first := func(paths ...string) string {
		for _, text := range paths {
			switch value := parsePath(text).get(spec).(type) {
			case string, int64:
				if value != "" {
					return fmt.Sprint(value)
				}
			}
		}
		return ""
	}
	found := site{
		zone:   cmp.Or(parsePath("spec.template.spec.failureDomain").text(set.Object), first("placement.availabilityZone", "zone", "availabilityZone", "failureDomain")),
		subnet: first("subnet", "networkInterfaces[0].subnetName", "subnetName"),
	}
	if providerspec.Platform(kind) == configv1.OpenStackPlatformType {
		found.volumeZone = first("rootVolume.availabilityZone", "rootVolume.availabilityZone.name")
		found.volumeType = first("rootVolume.volumeType", "rootVolume.type")
	}
	return found
}
