package plan

import (
	"cmp"
	"fmt"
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
func (m *matcher) claimNames() {
	for i := range m.domains {
		d := &m.domains[i]
		if d.live != nil || d.hold == holdEverything {
			continue
		}
		switch holder := m.holder(d.id); {
		case m.isFree(d.id):
			m.reserved[d.id] = true
		case holder == nil || m.objects.isOurs(holder) && holder.pool().cluster == m.key.cluster:
			d.id.Name = ""
		default:
			m.holdAll(d, Refused, ReasonNameTaken, holder.id, fmt.Sprintf(
				"a set that is not ours has the name for failure domain %q; adopt or delete it, or rename the pool", d.Key))
		}
	}
}

func (m *matcher) pickFreeNames() {
	for i := range m.domains {
		d := &m.domains[i]
		for attempt := 1; d.id.Name == ""; attempt++ {
			id := m.setKind.Named(alternative(d.want.set.id.Name, attempt))
			if m.isFree(id) && m.objects.get(autoscalerOf(id)) == nil {
				d.id, m.reserved[id] = id, true
			}
		}
	}
}

// alternative counts on from a name that ends in an index, and appends -2, -3 and so on to any other.
func alternative(name string, attempt int) string {
	stem, index := name, uint64(1)
	if dash := strings.LastIndexByte(name, '-'); dash > 0 {
		if number, err := strconv.ParseUint(name[dash+1:], 10, 16); err == nil {
			stem, index = name[:dash], number
		}
	}
	return names.Fit(stem+"-"+strconv.FormatUint(index+uint64(attempt), 10), names.MaxLabelValue)
}

// named returns a built set under another name, in the labels that repeat it too.
func (b *builtSet) named(name string) *builtSet {
	if name == b.set.id.Name {
		return b
	}
	set := b.set.DeepCopy()
	for _, place := range []jsonpath.Path{labelsPath, matchLabelsPath, machineLabelsPath} {
		for _, key := range []string{names.MachineSetLabel, names.ClusterAPISetLabel, names.ClusterAPIDeploymentLabel} {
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
