package plan

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/poolwright/poolwright/internal/names"
)

// holder returns the live set that has a name, in either API: a set that shares
// its name with one in the other API becomes its mirror.
func (p *pool) holder(id objectID) *item {
	if set := p.index.byID[id]; set != nil {
		return set
	}
	return p.index.byID[id.twin()]
}

func (p *pool) isFree(id objectID) bool {
	return p.holder(id) == nil && !p.reserved[id] && !p.reserved[id.twin()]
}

// claimNames gives new sets their built names. It runs for all pools before
// pickFreeNames, so that a set which must move never takes another's.
func (p *pool) claimNames() {
	for _, m := range p.members {
		if m.live != nil || m.blocked {
			continue
		}
		id := p.setID(m)
		switch holder := p.holder(id); {
		case p.isFree(id):
			p.reserved[id] = true
		case holder == nil || p.index.isOurs(holder) && holder.pool().cluster == p.key.cluster:
			m.name = ""
		default:
			p.block(m, Refused, ReasonNameTaken, holder.id, fmt.Sprintf("a set that is not ours has the name for failure domain %q; adopt or delete it, or rename the pool", m.domain.Key))
		}
	}
}

func (p *pool) pickFreeNames() {
	for _, m := range p.members {
		for attempt := 1; m.name == ""; attempt++ {
			id := p.setKind.named(alternative(m.want.set.id.name, attempt))
			if p.isFree(id) && p.index.byID[objectID{machineAutoscaler, id.namespace, id.name}] == nil {
				m.name, p.reserved[id] = id.name, true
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

// rename changes a wanted set's name, and the labels that repeat it.
func rename(set *item, name string) {
	for _, labels := range []path{{"metadata", "labels"}, {"spec", "selector", "matchLabels"}, machineLabelsPath} {
		for _, key := range []string{names.MachineSetLabel, names.ClusterAPISetLabel, names.ClusterAPIDeploymentLabel} {
			if object := labels.object(set.Object); object[key] == set.id.name {
				object[key] = name
			}
		}
	}
	set.SetName(name)
	set.id.name = name
}
