package plan

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// matchAutoscalers finds each domain's live bounds, and the autoscalers of sets that are gone.
func (m *matcher) matchAutoscalers() {
	for _, autoscaler := range m.ours(object.ID.IsAutoscaler) {
		var d *domain
		if i := indexOfDomain(m.domains, autoscaler.domain()); i >= 0 {
			d = &m.domains[i]
		}
		// A set that comes back under another name may leave its old one to a sibling.
		orphan := d == nil || d.live == nil && d.hold != holdEverything && !scales(autoscaler, d)
		switch {
		case orphan && autoscaler.terminating():
			m.notes.add(Held, ReasonTerminating, autoscaler.id, "the autoscaler is being deleted")
		case orphan:
			m.orphans = append(m.orphans, autoscaler)
		case d.autoscaler == nil || !scales(d.autoscaler, d) && scales(autoscaler, d):
			d.autoscaler = autoscaler
		}
	}
	for i := range m.domains {
		if d := &m.domains[i]; d.id.IsClusterAPI() {
			m.readAnnotatedBounds(d, names.ClusterAPIMinSize, names.ClusterAPIMaxSize)
		} else if m.readAutoscaler(d); d.autoscaler == nil && len(m.objects.autoscalers[d.id]) == 0 {
			// The cluster autoscaler needs no MachineAutoscaler: that only writes these.
			m.readAnnotatedBounds(d, names.MachineAPIMinSize, names.MachineAPIMaxSize)
		}
	}
}

func scales(autoscaler *item, d *domain) bool {
	return scaleTargetPath.Text(autoscaler.Object) == d.id.Name
}

func (m *matcher) readAutoscaler(d *domain) {
	if own := d.autoscaler; own != nil {
		least, _ := minReplicasPath.Count(own.Object)
		most, _ := maxReplicasPath.Count(own.Object)
		d.now.Bounds = &machineset.Autoscaling{Min: least, Max: most}
	}
	if d.hold == holdEverything || d.leaving {
		return
	}
	isOther := func(it *item) bool {
		return it != nil && (d.autoscaler == nil || it.id != d.autoscaler.id) && !slices.Contains(m.orphans, it)
	}
	others := slices.DeleteFunc(slices.Clone(m.objects.autoscalers[d.id]), func(it *item) bool { return !isOther(it) })
	switch holder := m.objects.get(autoscalerOf(d.id)); {
	case len(others) > 0:
		if d.autoscalerTaken = true; d.live != nil {
			d.hold = holdSize
		}
		m.notes.add(Refused, ReasonForeignAutoscaler, slices.MinFunc(others, oldestFirst).id, fmt.Sprintf(
			"it scales %q and is not ours, so that set's size is left to it; delete it to let the pool decide", d.id.Name))
	case m.autoscaled && d.autoscaler == nil && isOther(holder):
		d.autoscalerTaken = true
		m.notes.add(Refused, ReasonNameTaken, holder.id, fmt.Sprintf("it has the name that the autoscaler of %q needs; delete it", d.id.Name))
	}
}

func (m *matcher) readAnnotatedBounds(d *domain, minKey, maxKey string) {
	if d.live == nil {
		return
	}
	least, minErr := strconv.ParseUint(d.live.view().Annotation(minKey), 10, 31)
	most, maxErr := strconv.ParseUint(d.live.view().Annotation(maxKey), 10, 31)
	if minErr != nil || maxErr != nil {
		return
	}
	d.now.Bounds = &machineset.Autoscaling{Min: int32(least), Max: int32(most)}
	if !m.autoscaled && !d.record.Autoscaled && d.hold != holdEverything && !d.leaving {
		d.hold = holdSize
		m.notes.add(Refused, ReasonForeignAutoscaler, d.id, "someone else annotated the set for the autoscaler, "+
			"so its size is left to that; remove "+minKey+" to let the pool decide")
	}
}
