package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
)

// holder returns the live set that has a name, in either API: a set that shares
// its name with one in the other API becomes its mirror.
func (m *matcher) holder(id object.ID) *item {
	return cmp.Or(m.objects.get(id), m.objects.get(id.Twin()))
}

func (m *matcher) isFree(id object.ID) bool {
	return m.holder(id) == nil && !m.reserved[id] && !m.reserved[id.Twin()]
}

// claimNames gives new sets their built names. It runs for all pools before
// pickFreeNames, so that a set which must move never takes another's.
//
// Where names follow the order of zones or subnets, a set takes the first that is free.
// A plan made from a list that lacks our latest set then asks for that set's name
// first, and fails, instead of giving its zone a second set.
func (m *matcher) claimNames() {
	for i := range m.domains {
		d := &m.domains[i]
		if holder := m.holder(d.id); d.isVacant() && holder != nil && (!m.objects.isOurs(holder) || holder.pool().cluster != m.key.cluster) {
			m.holdAll(d, Refused, ReasonNameTaken, holder.id, fmt.Sprintf(
				"a set that is not ours has the name for failure domain %q; adopt or delete it, or rename the pool", d.Key))
		}
	}
	for i := range m.domains {
		d := &m.domains[i]
		if !d.isVacant() {
			continue
		}
		choices := slices.DeleteFunc(m.namesFor(*d), func(id object.ID) bool { return d.retired.isAnothers(id.Name, d.Key) })
		if index, returns := d.retired[d.Key]; returns {
			stem, _ := m.indexedStem()
			choices = slices.Insert(choices, 0, m.setKind.Named(numbered(stem, index)))
		}
		d.id.Name = ""
		if free := slices.IndexFunc(choices, m.isFree); free >= 0 {
			d.id, m.reserved[choices[free]] = choices[free], true
		}
	}
}

func (m *matcher) pickFreeNames() {
	for i := range m.domains {
		d := &m.domains[i]
		for attempt := 1; d.id.Name == ""; attempt++ {
			id := m.setKind.Named(alternative(m.namesFor(*d)[0].Name, attempt))
			if m.isFree(id) && !d.retired.isAnothers(id.Name, d.Key) && m.objects.get(autoscalerOf(id)) == nil {
				d.id, m.reserved[id] = id, true
			}
		}
	}
}

// namesFor returns the built names that a domain could have had with the pool's zones or subnets in another order.
func (m *matcher) namesFor(d domain) (ids []object.ID) {
	_, indexed := m.indexedStem()
	for _, built := range m.sets {
		if built.set == d.want.set || m.result.Pool.SetNames.Name(m.key.name, d.FailureDomain) == "" &&
			m.result.Pool.SetNames.Name(m.key.name, built.FailureDomain) == "" && (indexed || built.FailureDomain.Zone == d.Zone) {
			ids = append(ids, built.set.id)
		}
	}
	return ids
}

// sharesNamesWith returns a test for those names, and for any other index where the pool's sets have one.
func (m *matcher) sharesNamesWith(d domain) func(name string) bool {
	ids := m.namesFor(d)
	ours, indexed := m.indexedStem()
	return func(name string) bool {
		stem, _, hasIndex := cutIndex(name)
		return indexed && hasIndex && stem == ours || slices.Contains(ids, m.setKind.Named(name))
	}
}

// indexedStem says that the pool's sets are numbered from 0, and returns what precedes the numbers.
func (p *pool) indexedStem() (stem string, indexed bool) {
	stem, _, _ = cutIndex(p.sets[0].set.id.Name)
	for i, built := range p.sets {
		if other, index, ok := cutIndex(built.set.id.Name); !ok || other != stem || index != uint64(i) {
			return "", false
		}
	}
	return stem, true
}

// cutIndex takes a dash and a number off the end of a name.
func cutIndex(name string) (stem string, index uint64, found bool) {
	dash := strings.LastIndexByte(name, '-')
	if dash < 0 || strings.Trim(name[dash+1:], "0123456789") != "" {
		return name, 0, false
	}
	index, err := strconv.ParseUint(name[dash+1:], 10, 16)
	if err != nil {
		return name, 0, false
	}
	return name[:dash], index, true
}

// alternative counts on from a name that ends in an index, and appends -2, -3 and so on to any other.
func alternative(name string, attempt int) string {
	stem, index, found := cutIndex(name)
	if !found {
		index = 1
	}
	return numbered(stem, index+uint64(attempt))
}

func numbered(stem string, index uint64) string {
	return names.Fit(stem+"-"+strconv.FormatUint(index, 10), names.MaxLabelValue)
}

// setNameLabels are the labels that repeat a set's name.
var setNameLabels = []string{names.MachineSetLabel, names.ClusterAPISetLabel, names.ClusterAPIDeploymentLabel}

// named returns a built set under another name, in the labels that repeat it too.
func (b *builtSet) named(name string) *builtSet {
	if name == b.set.id.Name {
		return b
	}
	set := b.set.DeepCopy()
	for _, place := range []jsonpath.Path{labelsPath, matchLabelsPath, machineLabelsPath} {
		for _, key := range setNameLabels {
			if labels := place.Object(set.Object); labels[key] == b.set.id.Name {
				labels[key] = name
			}
		}
	}
	set.SetName(name)
	renamed := *b
	renamed.set = newItem(set)
	return &renamed
}
