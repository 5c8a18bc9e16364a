package openstack

import (
	"fmt"
	"net/url"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
)

// A site is what differs between a pool's sets.
type site struct {
	zone, volumeZone, volumeType string
}

// key escapes its parts, since OpenStack's names can hold a slash.
func (s site) key() string {
	if s.volumeZone == "" && s.volumeType == "" {
		return url.PathEscape(s.zone)
	}
	return url.PathEscape(s.zone) + "/" + url.PathEscape(s.volumeZone) + "/" + url.PathEscape(s.volumeType)
}

func (b *builder) sites() []site {
	var volume RootVolume
	if b.pool.RootVolume != nil {
		volume = *b.pool.RootVolume
	}
	count, before := siteCount(b.pool.Zones, volume.Zones, volume.Types), len(b.Errs)
	b.checkList("zones", b.pool.Zones, count, false)
	b.checkList("rootVolume.zones", volume.Zones, count, volume.AllowDefaults)
	b.checkList("rootVolume.types", volume.Types, count, volume.AllowDefaults)
	if max(len(b.pool.Zones), len(volume.Zones)) <= machineset.MaxFailureDomains {
		b.Known("zones", b.pool.Zones, b.cluster.Zones)
		b.Unavailable(b.pool.Zones, b.cluster.UnavailableZones)
		b.checkVolumeZones(volume.Zones)
	}
	if len(b.Errs) > before {
		return nil
	}
	sites := make([]site, count)
	for i := range sites {
		sites[i] = site{zone: paired(b.pool.Zones, i), volumeZone: paired(volume.Zones, i), volumeType: paired(volume.Types, i)}
		if !slices.Contains(sites[:i], sites[i]) {
			continue
		}
		switch {
		case len(b.pool.Zones) > 1:
			b.Errs = append(b.Errs, field.Duplicate(b.Platform.Child("zones").Index(i), sites[i].zone))
		case len(volume.Zones) > 1:
			b.Errs = append(b.Errs, field.Duplicate(b.Platform.Child("rootVolume", "zones").Index(i), sites[i].volumeZone))
		default:
			b.Errs = append(b.Errs, field.Duplicate(b.Platform.Child("rootVolume", "types").Index(i), sites[i].volumeType))
		}
	}
	return sites
}

func (b *builder) checkVolumeZones(zones []string) {
	b.volumeRestrictions = map[string]string{}
	for i, zone := range zones {
		if problem := b.Unknown("rootVolume.zones", i, zone, b.cluster.VolumeZones); problem != nil && b.Tolerate(problem) {
			b.volumeRestrictions[zone] = problem.Error()
		} else if slices.Contains(b.cluster.UnavailableVolumeZones, zone) {
			b.volumeRestrictions[zone] = b.WarnUnavailable(b.Platform.Child("rootVolume", "zones"), zone)
		}
	}
}

// siteCount is the length of the first list that has several items.
func siteCount(lists ...[]string) int {
	for _, list := range lists {
		if len(list) > 1 {
			return len(list)
		}
	}
	return 1
}

func paired(list []string, i int) string {
	if len(list) == 0 {
		return ""
	}
	return list[i%len(list)]
}

func (b *builder) checkList(name string, list []string, count int, mayBeEmpty bool) {
	if !b.Errs.AtMost(b.Platform, name, len(list), machineset.MaxFailureDomains) {
		return
	}
	if len(list) > 1 && len(list) != count {
		b.Errs.Invalid(b.Platform, name, list, fmt.Sprintf("give one for all zones, or one per zone (%d)", count))
	}
	if i := slices.Index(list, ""); i >= 0 && !mayBeEmpty {
		b.Errs.Required(b.Platform.Child(name).Index(i), "", "fill in or remove the empty item")
	}
}
