package plan

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/poolwright/poolwright/machineset"
)

// A size is a set's replicas and, if it is autoscaled, its bounds.
type size struct {
	replicas int32
	bounds   *machineset.Autoscaling
}

// span returns the bounds, which for a set that has none are its replicas.
func (s size) span() machineset.Autoscaling {
	if s.bounds != nil {
		return *s.bounds
	}
	return machineset.Autoscaling{Min: s.replicas, Max: s.replicas}
}

// setTargets splits the pool over the sets that stay. From nothing it gives the build's shares.
func (p *pool) setTargets() {
	staying := slices.DeleteFunc(slices.Clone(p.members), func(m *member) bool { return m.leaving })
	if len(staying) == 0 {
		return
	}
	for _, m := range staying {
		m.late = p.joinsByFacts(m)
	}
	if !p.autoscaled {
		seats := seatsOf(staying, p.bounds.Min, func(m *member) int32 { return m.now.replicas })
		shares := spread(p.bounds.Min, seats)
		for i, m := range staying {
			m.target.replicas, m.late = shares[i], m.late && isBehind(shares, i)
		}
		return
	}
	maxima := spread(p.bounds.Max, seatsOf(staying, p.bounds.Max, func(m *member) int32 { return m.share().Max }))
	seats := seatsOf(staying, p.bounds.Min, func(m *member) int32 { return m.share().Min })
	minima := spread(p.bounds.Min, limitTo(seats, maxima, p.bounds.Min))
	for i, m := range staying {
		m.target = size{min(max(m.now.replicas, minima[i]), maxima[i]), &machineset.Autoscaling{Min: minima[i], Max: maxima[i]}}
		m.late = m.late && (isBehind(minima, i) || isBehind(maxima, i))
	}
}

// share sees through the bounds of a waiting set, which would otherwise sway the next split.
func (m *member) share() machineset.Autoscaling {
	if m.record.Share != nil {
		return *m.record.Share
	}
	return m.now.span()
}

// joinsByFacts says that the facts, not the pool's author, added a set to a running pool.
func (p *pool) joinsByFacts(m *member) bool {
	if m.want == nil || m.live != nil && !m.record.Late || p.result.Scope.Exact {
		return false
	}
	return slices.ContainsFunc(p.members, func(other *member) bool {
		// Among named zones, the facts can only add a set to one that is already settled.
		settledHere := other.domain.Zone == m.domain.Zone && other.record.Incoming == 0
		return other != m && other.live != nil && (len(p.result.Scope.Zones) == 0 || settledHere)
	})
}

func isBehind(shares []int32, i int) bool { return shares[i] < slices.Max(shares)-1 }

// A seat is one set in a split: how much of it the set has now, how many machines
// it runs, and the most that it may get.
type seat struct{ has, running, limit int32 }

// seatsOf sets the limits that keep facts from moving machines: a set that is no
// longer built cannot grow, and a late one takes only what no other set has.
func seatsOf(members []*member, total int32, has func(*member) int32) []seat {
	seats := make([]seat, len(members))
	var late []*seat
	spare := total
	for i, m := range members {
		seats[i] = seat{has: has(m), running: m.now.replicas, limit: math.MaxInt32}
		spare = max(spare-seats[i].has, 0)
		if m.want == nil {
			seats[i].limit = seats[i].has
		} else if m.late {
			late = append(late, &seats[i])
		}
	}
	topUp(late, spare)
	return seats
}

// topUp limits seats to what they have plus a part of spare. The emptiest come first,
// so the limits stay the same when only some of the seats have taken their part.
func topUp(seats []*seat, spare int32) {
	needed := func(level int64) (count int64) {
		for _, seat := range seats {
			count += max(level-int64(seat.has), 0)
		}
		return count
	}
	level := int32(sort.Search(math.MaxInt32, func(level int) bool { return needed(int64(level)+1) > int64(spare) }))
	left := int64(spare) - needed(int64(level))
	for _, seat := range seats {
		if seat.limit = max(seat.has, level); seat.limit == level && left > 0 {
			seat.limit = sum(level, 1)
			left--
		}
	}
}

// limitTo keeps each minimum within its maximum. The other limits give way if total would not fit.
func limitTo(seats []seat, maxima []int32, total int32) []seat {
	var room int32
	for i := range seats {
		seats[i].limit = min(seats[i].limit, maxima[i])
		room = sum(room, seats[i].limit)
	}
	if room < total {
		for i := range seats {
			seats[i].limit = maxima[i]
		}
	}
	return seats
}

// spread is machineset.Split for a running pool: as even as the limits allow, with
// the remainder going first to the sets that already have it. Within such a group
// the order is the build's, so that a half-applied plan still has the same answer.
func spread(total int32, seats []seat) []int32 {
	filled := func(level int64) (count int64) {
		for _, seat := range seats {
			count += min(level, int64(seat.limit))
		}
		return count
	}
	level := int32(sort.Search(int(total), func(level int) bool { return filled(int64(level)+1) > int64(total) }))

	shares, order := make([]int32, len(seats)), make([]int, len(seats))
	for i, seat := range seats {
		shares[i], order[i] = min(level, seat.limit), i
	}
	rank := func(count int32) int {
		if count > level {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(rank(seats[i].has)-rank(seats[j].has), rank(seats[i].running)-rank(seats[j].running))
	})
	left := int64(total) - filled(int64(level))
	for _, i := range order {
		if left > 0 && seats[i].limit > level {
			shares[i]++
			left--
		}
	}
	return shares
}
