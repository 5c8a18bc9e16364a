package learn

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
)

const hivePoolLabel = "hive.openshift.io/machine-pool"

// PlatformOf tells a set's cloud from its provider spec, which may lack its kind.
func PlatformOf(set *machinev1beta1.MachineSet) configv1.PlatformType {
	return cloud.OfProviderSpec(specOf(set)).Cloud.Platform
}

// specOf is nil for a provider spec that is missing or is no JSON object.
func specOf(set *machinev1beta1.MachineSet) (spec map[string]any) {
	raw, missing := providerspec.Raw(set.Spec.Template.Spec.ProviderSpec.Value, nil)
	if missing != nil || json.Unmarshal(raw, &spec) != nil {
		return nil
	}
	return spec
}

// Pools sorts sets into pools, whatever their order and their cloud. A pool has one set
// per failure domain and one architecture, so a set that would break that is a pool of
// its own. The sets are the caller's, sorted by name.
func Pools(sets []machinev1beta1.MachineSet) map[string][]*machinev1beta1.MachineSet {
	members := make([]member, len(sets))
	for i := range sets {
		members[i] = memberOf(&sets[i])
	}
	// Of two sets that want one place, the one that a label puts there gets it, or else the one with the plainer name.
	slices.SortFunc(members, func(a, b member) int {
		return cmp.Or(cmp.Compare(poolInLabels(b.set), poolInLabels(a.set)), compareNames(a.set.Name, b.set.Name))
	})
	byPool := map[string][]member{}
	var apart []member
	for _, next := range members {
		if slices.ContainsFunc(byPool[next.pool], next.clashesWith) {
			apart = append(apart, next)
		} else {
			byPool[next.pool] = append(byPool[next.pool], next)
		}
	}
	for _, next := range apart {
		name := strings.TrimPrefix(next.set.Name, infraID(next.set)+"-")
		for name = names.Fit(name, names.MaxLabelValue); byPool[name] != nil; {
			name = names.Fit(name+"-set", names.MaxLabelValue)
		}
		byPool[name] = []member{next}
	}

	pools := make(map[string][]*machinev1beta1.MachineSet, len(byPool))
	for name, members := range byPool {
		for _, member := range members {
			pools[name] = append(pools[name], member.set)
		}
		slices.SortFunc(pools[name], func(a, b *machinev1beta1.MachineSet) int { return compareNames(a.Name, b.Name) })
	}
	return pools
}

// A member is what decides the pool of a set.
type member struct {
	set          *machinev1beta1.MachineSet
	pool         string
	site         cloud.Site
	architecture machineset.Architecture
}

var azureRegion = jsonpath.Keys("location").AnyCase()

func memberOf(set *machinev1beta1.MachineSet) member {
	spec := specOf(set)
	meaning := cloud.OfProviderSpec(spec)
	site := meaning.SiteOf(spec)
	architecture, _ := meaning.Architecture(cloud.Evidence{Annotations: set.Annotations, Spec: spec}) // learning the pool reports a conflict

	// The installer ends a name in the region and zone, the zone, its last word, or an index.
	suffixes := []string{azureRegion.Text(spec) + site.Zone, site.Zone[strings.LastIndex(site.Zone, "-")+1:], ""}
	suffix := suffixes[slices.IndexFunc(suffixes, func(suffix string) bool { return suffix == "" || strings.Contains(set.Name+"-", "-"+suffix+"-") })]
	return member{set, cmp.Or(poolInLabels(set), poolInName(set.Name, infraID(set), suffix)), site, architecture}
}

func (m member) clashesWith(other member) bool {
	return m.site == other.site || infraID(m.set) != infraID(other.set) ||
		m.architecture != "" && other.architecture != "" && m.architecture != other.architecture
}

func poolInLabels(set *machinev1beta1.MachineSet) string {
	return cmp.Or(set.Labels[machineset.PoolLabel], set.Labels[hivePoolLabel])
}

// poolInName undoes infraID-pool-suffix-index, where the last two parts are optional.
func poolInName(name, infraID, suffix string) string {
	name = strings.TrimPrefix(name, infraID+"-")
	// A suffix can be one letter, so it must be a whole word, and the last.
	if end := strings.LastIndex(name+"-", "-"+suffix+"-"); end > 0 && suffix != "" {
		name = name[:end]
	} else if pool, found := strings.CutSuffix(strings.TrimRight(name, "0123456789"), "-"); found && suffix == "" {
		name = pool
	}
	return names.Fit(name, names.MaxLabelValue)
}
