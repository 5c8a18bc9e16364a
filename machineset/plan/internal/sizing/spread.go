package sizing

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A claim is one set in a split: how much of it the set has now, how many machines
// it runs, and the most that it may get.
type claim struct {
	has, running, limit int32
	// frozen says that it could not take more than it has.
	frozen bool
}

// topUp lowers claims' limits to what they have plus a part of spare. The emptiest come first,
// so the limits stay the same when only some of the claims have taken their part.
func topUp(claims []*claim, spare int32) {
	needed := func(level int64) (count int64) {
		for _, c := range claims {
			count += max(min(level, int64(c.limit))-int64(c.has), 0)
		}
		return count
	}
	level := int32(sort.Search(math.MaxInt32, func(level int) bool { return needed(int64(level)+1) > int64(spare) }))
	left := int64(spare) - needed(int64(level))
	for _, c := range claims {
		most := c.limit
		if c.limit = max(c.has, min(level, most)); c.limit == level && level < most && left > 0 {
			c.limit = sum(level, 1)
			left--
		}
	}
}

// limitTo keeps each minimum within its maximum. The other limits give way if total would not fit.
func limitTo(claims []claim, maxima []int32, total int32) []claim {
	var room int32
	for i := range claims {
		claims[i].limit = min(claims[i].limit, maxima[i])
		room = sum(room, claims[i].limit)
	}
	if room < total {
		for i := range claims {
			claims[i].limit = maxima[i]
		}
	}
	return claims
}

// spread is machineset.Split for a running pool: as even as the limits allow, with
// the remainder going first to the sets that already have it. Within such a group
// the order is the build's, so that a half-applied plan still has the same answer.
func spread(total int32, claims []claim) []int32 {
	filled := func(level int64) (count int64) {
		for _, c := range claims {
			count += min(level, int64(c.limit))
		}
		return count
	}
	level := int32(sort.Search(int(total), func(level int) bool { return filled(int64(level)+1) > int64(total) }))

	shares, order := make([]int32, len(claims)), make([]int, len(claims))
	for i, c := range claims {
		shares[i], order[i] = min(level, c.limit), i
	}
	rank := func(first bool) int {
		if first {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := claims[i], claims[j]
		return cmp.Or(rank(a.has > level)-rank(b.has > level), rank(!a.frozen)-rank(!b.frozen), rank(a.running > level)-rank(b.running > level))
	})
	left := int64(total) - filled(int64(level))
	for _, i := range order {
		if left > 0 && claims[i].limit > level {
			shares[i]++
			left--
		}
	}
	return shares
}
