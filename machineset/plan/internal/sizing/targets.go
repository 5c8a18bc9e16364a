package sizing

import (
	"cmp"
	"math"
	"slices"

	"github.com/poolwright/poolwright/machineset"
)

// targets splits the pool over the sets that stay. From nothing it gives the build's shares.
func targets(pool Pool) (decisions []Decision, wanted int32) {
	decisions = make([]Decision, len(pool.Sets))
	var staying []int
	for i, set := range pool.Sets {
		if !set.Leaving {
			staying = append(staying, i)
			decisions[i].Memory.Late = pool.joinsByFacts(i)
		}
	}
	// A set that is not built or is restricted cannot grow, and a late one takes only what no other
	// set has. These limits keep facts from moving machines.
	claims := func(total int32, has func(Set) int32) []claim {
		all := make([]claim, len(staying))
		var late []*claim
		spare := total
		for n, i := range staying {
			set := pool.Sets[i]
			all[n] = claim{has: has(set), running: set.base(), limit: math.MaxInt32, frozen: set.Frozen}
			spare = max(spare-all[n].has, 0)
			if !set.Built || set.Restricted {
				all[n].limit = all[n].has
			} else if decisions[i].Memory.Late {
				late = append(late, &all[n])
			}
		}
		topUp(late, spare)
		return all
	}
	least, most := pool.Bounds.Min, pool.Bounds.Max
	if !pool.Autoscaled {
		shares := spread(least, claims(least, Set.base))
		for n, i := range staying {
			d := &decisions[i]
			d.Target.Replicas, d.Memory.Late = shares[n], d.Memory.Late && isBehind(shares, n)
		}
		return decisions, least
	}
	maxima := spread(most, claims(most, func(set Set) int32 { return set.share().Max }))
	minima := spread(least, limitTo(claims(least, func(set Set) int32 { return set.share().Min }), maxima, least))
	for n, i := range staying {
		d := &decisions[i]
		d.Target = Size{min(max(pool.Sets[i].base(), minima[n]), maxima[n]), &machineset.Autoscaling{Min: minima[n], Max: maxima[n]}}
		d.Memory.Late = d.Memory.Late && (isBehind(minima, n) || isBehind(maxima, n))
	}
	return decisions, carry(pool, decisions)
}

// carry raises an autoscaled pool's targets until they hold what it runs, and returns that number.
func carry(pool Pool, decisions []Decision) (wanted int32) {
	var running, placed, remembered int32
	for i, set := range pool.Sets {
		target := decisions[i].Target.Replicas
		if placed = sum(placed, target); set.Frozen && !set.Leaving {
			running = sum(running, min(set.base(), target)) // the rest of it does not move
		} else {
			running = sum(running, set.base())
		}
		if !set.Frozen {
			remembered = max(remembered, set.Memory.Carry)
		}
	}
	wanted = max(min(cmp.Or(remembered, running), pool.Bounds.Max), placed)

	var growing []int
	var claims []*claim
	for i, set := range pool.Sets {
		if target := decisions[i].Target; set.canGrow() {
			growing, claims = append(growing, i), append(claims, &claim{has: target.Replicas, limit: target.Bounds.Max})
		}
	}
	topUp(claims, wanted-placed)
	for n, i := range growing {
		decisions[i].Target.Replicas = claims[n].limit
	}
	return wanted
}

// share sees through the bounds of a waiting set, which would otherwise sway the next split.
func (s Set) share() machineset.Autoscaling {
	if s.Memory.Share != nil {
		return *s.Memory.Share
	}
	return Size{s.base(), s.Now.Bounds}.Span()
}

// joinsByFacts says that the facts, not the pool's author, added a set to a running pool.
func (p Pool) joinsByFacts(index int) bool {
	set := p.Sets[index]
	if !set.Built || set.Live && !set.Memory.Late || p.Scope.Exact {
		return false
	}
	for i, other := range p.Sets {
		// Among named zones, the facts can only add a set to one that is already settled.
		settledHere := other.Zone == set.Zone && other.Memory.Incoming == 0
		if i != index && other.Live && !other.Replaced && (len(p.Scope.Zones) == 0 || settledHere) {
			return true
		}
	}
	return false
}

func isBehind(shares []int32, i int) bool { return shares[i] < slices.Max(shares)-1 }
