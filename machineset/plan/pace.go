package plan

import (
	"fmt"

	"github.com/poolwright/poolwright/machineset"
)

// pace decides how far this plan takes each set towards its target. Growth goes
// ahead. Shrinking waits for as many machines as are on their way to replace it;
// what the pool would lose anyway is a plain scale-down, and goes at once.
func (p *pool) pace() {
	var targets, surplus, awaited int64
	for _, m := range p.members {
		if p.options.HoldGrowth && m.lack() > 0 && !m.frozen {
			m.frozen, m.blocked = true, m.live == nil
			p.note(Held, ReasonGrowthHeld, p.setID(m), fmt.Sprintf("growth from %d to %d is held", m.now.replicas, m.target.replicas))
		}
		targets += int64(m.target.replicas)
		m.incoming = m.unreadyIncoming()
		if m.frozen {
			awaited += int64(m.lack()) // even ShrinkAtOnce needs the growth to be written
		} else {
			surplus += int64(m.surplus())
			// A set that was only just scaled down may still have the machines that it lacks.
			if m.ready() < m.target.replicas {
				m.incoming += m.lack()
			}
		}
		if !p.options.ShrinkAtOnce {
			awaited += int64(m.incoming)
		}
	}
	release := surplus
	if awaited > 0 {
		release = min(max(targets+surplus-awaited-int64(p.bounds.Max), 0), surplus)
	}
	if release == surplus {
		for _, m := range p.members {
			m.incoming = 0 // nothing waits for them
		}
	}
	// Machines that are not ready yet are the cheapest to lose.
	for _, unready := range []bool{true, false} {
		for _, m := range p.members {
			if m.ready() < m.now.replicas == unready {
				release -= int64(p.step(m, release, awaited))
			}
		}
	}
}

// step sets a member's next size, and returns how many of the released machines that takes.
func (p *pool) step(m *member, release, awaited int64) (taken int32) {
	if m.frozen {
		m.next = m.now
		if !p.autoscaled {
			m.next.bounds = nil
		}
		return 0
	}
	m.next = m.target
	taken = int32(min(release, int64(m.surplus())))
	if taken == m.surplus() {
		return taken
	}
	m.next.replicas = m.now.replicas - taken
	// The bounds must allow the machines that stay, or the autoscaler would undo the wait.
	if bounds := m.target.bounds; bounds != nil {
		m.next.bounds = &machineset.Autoscaling{Min: bounds.Min, Max: m.next.replicas}
	} else if bounds := m.now.bounds; bounds != nil && p.autoscaled {
		m.next.bounds = &machineset.Autoscaling{Min: min(bounds.Min, m.next.replicas), Max: max(bounds.Max, m.next.replicas)}
	}
	p.note(Held, ReasonAwaitingMachines, m.live.id, fmt.Sprintf("shrinking from %d to %d waits for %s in other zones to be ready", m.next.replicas, m.target.replicas, machines(awaited)))
	return taken
}

func (m *member) lack() int32    { return max(m.target.replicas-m.now.replicas, 0) }
func (m *member) surplus() int32 { return max(m.now.replicas-m.target.replicas, 0) }

// ready does not trust a status that is older than the spec.
func (m *member) ready() int32 {
	if m.live == nil {
		return 0
	}
	observed, _ := path{"status", "observedGeneration"}.count(m.live.Object)
	if observed > 0 && int64(observed) < m.live.GetGeneration() {
		return 0
	}
	ready, _ := readyReplicasPath.count(m.live.Object)
	return ready
}

// unreadyIncoming is how many machines earlier plans moved here that are still awaited.
func (m *member) unreadyIncoming() int32 {
	staying := min(m.now.replicas, m.target.replicas)
	if m.ready() >= staying {
		return 0
	}
	return min(m.record.Incoming, staying)
}
