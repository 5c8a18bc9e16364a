package openstack

import (
	"fmt"
	"net/url"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/placement"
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

func (j *job) sites() []site {
	var volume RootVolume
	if j.pool.RootVolume != nil {
		volume = *j.pool.RootVolume
	}
	count, before := max(len(j.pool.Zones), len(volume.Zones), 1), len(j.Errs)
	if len(j.pool.Zones) > 1 {
		count = len(j.pool.Zones)
	}
	j.checkList("zones", j.pool.Zones, count, j.cluster.Zones)
	j.checkList("rootVolume.zones", volume.Zones, count, j.cluster.VolumeZones)
	j.checkList("rootVolume.types", volume.Types, count, nil)
	if len(j.Errs) > before {
		return nil
	}
	sites := make([]site, count)
	for i := range sites {
		sites[i] = site{zone: paired(j.pool.Zones, i), volumeZone: paired(volume.Zones, i), volumeType: paired(volume.Types, i)}
		if !slices.Contains(sites[:i], sites[i]) {
			continue
		}
		if len(j.pool.Zones) > 1 {
			j.Errs = append(j.Errs, field.Duplicate(j.Platform.Child("zones").Index(i), sites[i].zone))
		} else {
			j.Errs = append(j.Errs, field.Duplicate(j.Platform.Child("rootVolume", "zones").Index(i), sites[i].volumeZone))
		}
	}
	return sites
}

func paired(list []string, i int) string {
	if len(list) == 0 {
		return ""
	}
	return list[i%len(list)]
}

func (j *job) checkList(name string, list []string, count int, known []string) {
	if len(list) > machineset.MaxFailureDomains {
		j.Errs = append(j.Errs, field.TooMany(j.Platform.Child(name), len(list), machineset.MaxFailureDomains))
		return
	}
	if len(list) > 1 && len(list) != count {
		j.Errs.Invalid(j.Platform, name, list, fmt.Sprintf("give one for all zones, or one per zone (%d)", count))
	}
	if i := slices.Index(list, ""); i >= 0 {
		j.Errs.Required(j.Platform.Child(name).Index(i), "", "fill in or remove the empty item")
	}
	placement.Known(&j.Errs, j.Platform, name, list, known)
}
