package sizing

import (
	"math"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// Rollout has the budgets within which outdated machines are replaced.
type Rollout struct {
	// MaxSurge and MaxUnavailable are counts, or percentages of what the pool wants.
	MaxSurge, MaxUnavailable intstr.IntOrString
	// Paused leaves the surge and the outdated machines as they are, and lets the pool scale.
	Paused bool
	// Failed says that new machines do not work. No more are tried, and no old one that works goes for them.
	Failed bool
}

// rollout is a Rollout for a pool of a certain size.
type rollout struct {
	// underWay says that the pool has outdated machines, if only draining ones.
	underWay           bool
	paused, failed     bool
	surge, unavailable int64
}

func newRollout(pool Pool, wanted int32) rollout {
	if pool.Rollout == nil {
		return rollout{}
	}
	outdated := slices.ContainsFunc(pool.Sets, func(set Set) bool {
		return set.Machines.Outdated > 0 || set.Machines.Superseded && !set.Frozen && set.Now.Replicas > 0
	})
	begun := slices.ContainsFunc(pool.Sets, func(set Set) bool { return set.Memory.Surge != 0 })
	retiring := slices.ContainsFunc(pool.Sets, func(set Set) bool {
		return set.Machines.Retiring > 0 || (begun || set.Machines.Superseded) && set.Machines.Draining > 0
	})
	r := rollout{underWay: outdated || retiring, paused: pool.Rollout.Paused, failed: pool.Rollout.Failed}
	// The rounding is a Deployment's. The caller has checked the values.
	surge, _ := intstr.GetScaledValueFromIntOrPercent(&pool.Rollout.MaxSurge, int(wanted), true)
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(&pool.Rollout.MaxUnavailable, int(wanted), false)
	if r.surge = int64(surge); surge == 0 {
		unavailable = max(unavailable, 1)
	}
	// A machine that cannot be made again is not given up.
	if outdated && !r.paused && !r.failed && !pool.HoldGrowth {
		r.unavailable = int64(unavailable)
	}
	return r
}

// base returns the replicas that a set would have without a rollout. It follows
// whoever else scales the set, unless all that they removed was an unready surge.
func (s Set) base() int32 {
	if s.Memory.Surge == 0 {
		return s.Now.Replicas
	}
	followed := min(int64(s.Now.Replicas)-int64(s.Memory.Surge), math.MaxInt32)
	return max(int32(followed), min(s.Memory.Base, s.Now.Replicas-s.Machines.Unready))
}

// chooses says that the rollout, and not the controller, picks the next machine to leave a set.
func (p *pacer) chooses(i int) bool {
	return p.rollout.underWay && !p.rollout.paused && p.Sets[i].Machines.Outdated > 0
}

// keptSurge returns the surge that stays while a rollout stands still. To remove it
// would replace a machine, or hide a failure and so start the rollout again.
func (p *pacer) keptSurge(i int) int32 {
	set := p.before[i]
	if !p.rollout.underWay || !p.rollout.paused && !p.rollout.failed {
		return 0
	}
	return min(max(set.Now.Replicas-set.base(), 0), set.Machines.Outdated, p.target(i))
}

// retire removes a set's outdated machines: the unready at once, and the others
// as far as the floor lets it, down to so many replicas.
func (p *pacer) retire(i int, keep int32) {
	if !p.chooses(i) {
		return
	}
	set := &p.Sets[i]
	m := &set.Machines
	// New machines beyond the target that have not come up are of no use either.
	idle := min(max(m.First-m.OutdatedUnready-m.OutdatedAiling, m.Missing), max(set.Now.Replicas-m.Outdated-p.target(i), 0))
	others := min(m.Outdated-m.OutdatedUnready, max(set.Now.Replicas-m.OutdatedUnready-idle-keep, 0))
	if needed := p.needed(i); p.ready < p.floor {
		others = int32(min(int64(others), p.spareAiling(i)))
	} else if needed > 0 {
		others = int32(min(int64(others), int64(m.OutdatedAiling)+int64(m.Ready)-needed))
	}
	ailing, retired := min(m.OutdatedAiling, others), m.OutdatedUnready+others
	if retired > 0 {
		idle = max(idle, m.Missing) // the controller removes none while it has some to create
	}
	order, unmarked := m.Order, max(m.First-m.OutdatedUnready-ailing-idle, 0)
	m.Order, m.First = AnyOrder, idle+m.OutdatedUnready+ailing
	p.remove(i, idle+retired)
	m.Order, m.First = order, unmarked
	m.Outdated, m.OutdatedUnready, m.OutdatedAiling = m.Outdated-retired, 0, m.OutdatedAiling-ailing
	p.decisions[i].Retired += retired
}

// spareAiling returns how many of a set's ailing machines can go while the pool is below its floor.
// As in a Deployment, each new machine that is ready releases one. One in doubt may be ready, so none goes from its set.
func (p *pacer) spareAiling(i int) int64 {
	spare := p.ready - p.floor
	for _, set := range p.Sets {
		spare += int64(set.Machines.OutdatedAiling)
	}
	m := p.Sets[i].Machines
	return max(min(spare, int64(m.OutdatedAiling), int64(m.Unready-m.Missing-m.OutdatedUnready)), 0)
}

// growWithinSurge brings the sets up to their targets, and then adds new machines
// beside the outdated ones, as far as all that exist stay within the surge.
func (p *pacer) growWithinSurge() {
	room, freed := p.rollout.surge, false
	for i, set := range p.Sets {
		freed = freed || set.Machines.Missing < p.before[i].Machines.Missing
		if room -= int64(set.Machines.Draining); !set.Frozen {
			room += int64(p.target(i)) - int64(set.Now.Replicas)
		}
	}
	if slices.ContainsFunc(p.Sets, func(set Set) bool { return set.Machines.Unlisted }) {
		room = 0
	}
	add := func(i int, count int32) int32 {
		if !p.HoldGrowth { // which is noted, room or none
			count = int32(min(int64(count), max(room, 0)))
		}
		added := p.add(i, count)
		room -= int64(added)
		p.decisions[i].Paced = p.decisions[i].Paced || added > 0 && freed
		return added
	}
	// While a rollout stands still, the pool scales and changes zones as it would without one.
	for i, set := range p.Sets {
		if p.rollout.paused {
			room -= int64(p.add(i, min(p.target(i)-p.before[i].base(), sum(p.target(i), p.keptSurge(i))-p.replicas(i)-set.Machines.Retiring)))
		}
	}
	for i := range p.Sets {
		add(i, p.target(i)-p.replicas(i))
	}
	if p.rollout.paused || p.rollout.failed {
		return
	}
	for i, set := range p.Sets {
		p.decisions[i].Surges = add(i, p.target(i)-(p.replicas(i)-set.Machines.Outdated)) > 0
	}
}
