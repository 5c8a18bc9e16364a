package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

var (
	minSizePath = annotationPath(names.ClusterAPIMinSize)
	maxSizePath = annotationPath(names.ClusterAPIMaxSize)
)

// matchAutoscalers finds each member's live bounds, and deletes the autoscalers of sets that are gone.
func (p *pool) matchAutoscalers() {
	ours := p.ours(func(id objectID) bool { return id.GroupKind == machineAutoscaler })
	var dropped []*item
	for _, autoscaler := range ours {
		m := p.member(autoscaler.domain())
		// A set that comes back under another name may leave its old one to a sibling.
		orphan := m == nil || m.live == nil && !m.blocked && !scales(autoscaler, m)
		switch {
		case orphan && autoscaler.terminating():
			p.note(Held, ReasonTerminating, autoscaler.id, "the autoscaler is being deleted")
		case orphan:
			dropped = append(dropped, autoscaler)
			p.delete(preparing, autoscaler, ReasonUnused, "its set is gone", 0)
		case m.autoscaler == nil || !scales(m.autoscaler, m) && scales(autoscaler, m):
			m.autoscaler = autoscaler
		}
	}
	for _, m := range p.members {
		if p.setID(m).isClusterAPI() {
			p.readAnnotatedBounds(m)
		} else {
			p.readAutoscaler(m, dropped)
		}
	}
}

func scales(autoscaler *item, m *member) bool {
	return scaleTargetPath.text(autoscaler.Object) == m.name
}

func (p *pool) readAutoscaler(m *member, dropped []*item) {
	if own := m.autoscaler; own != nil {
		least, _ := minReplicasPath.count(own.Object)
		most, _ := maxReplicasPath.count(own.Object)
		m.now.bounds = &machineset.Autoscaling{Min: least, Max: most}
	}
	if m.blocked || m.leaving {
		return
	}
	isOther := func(it *item) bool { return it != nil && it != m.autoscaler && !slices.Contains(dropped, it) }
	id := p.setID(m)
	others := slices.DeleteFunc(slices.Clone(p.index.autoscalers[id]), func(it *item) bool { return !isOther(it) })
	holder := p.index.byID[objectID{machineAutoscaler, id.namespace, id.name}]
	switch {
	case len(others) > 0:
		m.noAutoscaler, m.frozen = true, m.live != nil
		p.note(Refused, ReasonForeignAutoscaler, slices.MinFunc(others, oldestFirst).id, fmt.Sprintf("it scales %q and is not ours, so that set's size is left to it; delete it to let the pool decide", m.name))
	case p.autoscaled && m.autoscaler == nil && isOther(holder):
		m.noAutoscaler = true
		p.note(Refused, ReasonNameTaken, holder.id, fmt.Sprintf("it has the name that the autoscaler of %q needs; delete it", m.name))
	}
}

func (p *pool) readAnnotatedBounds(m *member) {
	if m.live == nil {
		return
	}
	least, minErr := strconv.ParseUint(minSizePath.text(m.live.Object), 10, 31)
	most, maxErr := strconv.ParseUint(maxSizePath.text(m.live.Object), 10, 31)
	if minErr != nil || maxErr != nil {
		return
	}
	m.now.bounds = &machineset.Autoscaling{Min: int32(least), Max: int32(most)}
	if !p.autoscaled && !m.record.Autoscaled && !m.blocked && !m.leaving {
		m.frozen = true
		p.note(Refused, ReasonForeignAutoscaler, m.live.id, "someone else annotated the set for the autoscaler, so its size is left to that; remove "+names.ClusterAPIMinSize+" to let the pool decide")
	}
}

// annotateBounds writes a Cluster API set's bounds, and says whether they are ours.
func (m *member) annotateBounds(set map[string]any) bool {
	if bounds := m.next.bounds; bounds != nil {
		minSizePath.set(set, strconv.Itoa(int(bounds.Min)))
		maxSizePath.set(set, strconv.Itoa(int(bounds.Max)))
		return true
	}
	if m.record.Autoscaled || m.live == nil {
		minSizePath.set(set, nil)
		maxSizePath.set(set, nil)
	}
	return false
}

// writeAutoscaler brings a Machine API set's MachineAutoscaler into line with its next bounds.
func (p *pool) writeAutoscaler(m *member, when phase) {
	want, live := p.wantedAutoscaler(m), m.autoscaler
	switch {
	case live != nil && live.terminating():
		p.note(Held, ReasonTerminating, live.id, "the autoscaler is being deleted")
	case live != nil && want == nil:
		p.delete(when, live, ReasonUnused, "its set is not to be autoscaled", 0)
	case want == nil || m.noAutoscaler:
	case live == nil:
		p.create(when, m, want, fmt.Sprintf("scales its set from %d to %d", m.next.bounds.Min, m.next.bounds.Max))
	default:
		p.update(when, live, p.owned(m, want))
	}
}

// wantedAutoscaler may borrow another set's, since the running pool can give a
// share to a set that the build gave none.
func (p *pool) wantedAutoscaler(m *member) *item {
	bounds := m.next.bounds
	if bounds == nil || bounds.Max == 0 {
		return nil
	}
	for _, source := range slices.Concat([]*member{m}, p.members) {
		if source.want == nil || source.want.autoscaler == nil {
			continue
		}
		want := source.want.autoscaler.DeepCopy()
		want.SetName(m.name)
		scaleTargetPath.set(want.Object, m.name)
		minReplicasPath.set(want.Object, int64(bounds.Min))
		maxReplicasPath.set(want.Object, int64(bounds.Max))
		return newItem(want)
	}
	return nil
}

var (
	sizeAnnotations = []string{
		names.CapacityCPU, names.CapacityMemory, names.CapacityGPUs,
		names.MachineAPICPU, names.MachineAPIMemory, names.MachineAPIGPUs,
	}
	nodeAnnotations = []string{names.CapacityLabels, names.CapacityTaints}
)

// keepCapacity makes the wanted scale-from-zero annotations describe the instance
// type that the set will really have, even if the facts now describe another or none.
func (p *pool) keepCapacity(m *member) {
	want, live, spec := m.want.set.Object, m.live.Object, m.spec
	described := annotationPath(names.CapacityCPU).get(want) != nil
	keep := func(keys []string) {
		for _, key := range keys {
			_, ours := m.record.Fields["metadata"]["annotations"][key]
			if ours && spec.nextType == spec.liveType {
				annotationPath(key).set(want, annotationPath(key).get(live))
			} else {
				annotationPath(key).set(want, nil)
			}
		}
	}
	if p.autoscaled && (!described || spec.nextType != spec.builtType) {
		keep(sizeAnnotations)
	}
	if p.autoscaled && !described {
		keep(nodeAnnotations)
	}
	// Machine API's own controllers rewrite these lists in any order.
	entries := func(text string) []string { return slices.Sorted(strings.SplitSeq(text, ",")) }
	for _, key := range nodeAnnotations {
		if list := annotationPath(key); list.text(want) != "" && slices.Equal(entries(list.text(want)), entries(list.text(live))) {
			list.set(want, list.text(live))
		}
	}
}
