package quota

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/poolwright/poolwright/machineset"
)

// Room is how far a pool can grow.
type Room struct {
	// Machines is how many more fit, or Unlimited. It is zero unless the outcome is Fits.
	Machines int32 `json:"machines"`
	// Quota and Scope are those that bind, or that are not known.
	Quota Name   `json:"quota,omitempty"`
	Scope string `json:"scope,omitempty"`

	// Outcome is Fits, Short if not one more machine does, or Unknown.
	Outcome Outcome `json:"outcome"`
	Reason  Reason  `json:"reason"`
	Message string  `json:"message"`
}

// Headroom says how many machines a pool can gain, and which quota stops it
// there. Its present replicas are taken to be in the limits' usage. New machines
// go to its sets in turn, the smallest first. Of the options, only InstanceTypes applies.
func Headroom(pool []MachineInfo, limits []Limit, options Options) Room {
	if len(pool) == 0 || len(pool) > machineset.MaxFailureDomains {
		return Room{Outcome: Unknown, Reason: ReasonNotChecked, Message: fmt.Sprintf("a pool has 1 to %d sets, not %d", machineset.MaxFailureDomains, len(pool))}
	}
	pool = slices.SortedStableFunc(slices.Values(pool), func(a, b MachineInfo) int { return cmp.Compare(a.Replicas, b.Replicas) })
	d := newDemand(limits, Options{InstanceTypes: options.InstanceTypes, Running: pool})
	grownBy := func(more int) Report {
		grown := slices.Clone(pool)
		shares, _ := machineset.Split(int32(more), len(grown)) // both are in range
		for i, share := range shares {
			grown[i].Replicas += share
		}
		return d.check(grown)
	}

	most := math.MaxInt32 - int(max(pool[len(pool)-1].Replicas, 0))
	room := sort.Search(most, func(more int) bool { return grownBy(more+1).Outcome() == Short })
	if row, unknown := grownBy(room).first(Unknown); unknown && room > 0 {
		return Room{Quota: row.Quota, Scope: row.Scope, Outcome: Unknown, Reason: row.Reason, Message: row.Message}
	}
	if room == most && room > 0 {
		return Room{Machines: Unlimited, Outcome: Fits, Reason: ReasonWithinLimit, Message: "no quota limits the pool"}
	}
	row, _ := grownBy(min(room+1, most)).first(Short)
	if room == 0 {
		return Room{Quota: row.Quota, Scope: row.Scope, Outcome: Short, Reason: ReasonOverLimit, Message: cmp.Or(row.Message, "the pool cannot grow")}
	}
	return Room{
		Machines: int32(room), Quota: row.Quota, Scope: row.Scope, Outcome: Fits, Reason: ReasonWithinLimit,
		Message: fmt.Sprintf("room for %d more, limited by %s", room, row.title()),
	}
}
