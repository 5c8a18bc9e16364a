package plan

import (
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/machineset/plan/internal/sizing"
)

type sizedDomain struct {
	specifiedDomain
	size sizing.Decision
}

type sizedPool struct {
	*livePool
	domains []sizedDomain
	notes   noteList
}

// resolveSizes is the fourth stage. It gives package sizing the numbers, and notes what that holds back.
func resolveSizes(pools []specifiedPool) []sizedPool {
	sized := make([]sizedPool, len(pools))
	for i, p := range pools {
		sized[i] = p.withSizes(sizing.Decide(p.numbers()))
	}
	return sized
}

func (p specifiedPool) numbers() sizing.Pool {
	numbers := sizing.Pool{
		Bounds: p.bounds, Autoscaled: p.autoscaled, Scope: p.result.Scope,
		HoldGrowth: p.options.HoldGrowth, ShrinkAtOnce: p.options.ShrinkAtOnce,
	}
	for _, d := range p.domains {
		numbers.Sets = append(numbers.Sets, sizing.Set{
			Zone: d.Zone, Built: d.want != nil, Live: d.live != nil, Leaving: d.leaving, Frozen: d.hold >= holdSize,
			Now: d.now, Ready: d.ready(),
			Memory: sizing.Memory{Incoming: d.record.Incoming, Share: d.record.Share, Late: d.record.Late},
		})
	}
	return numbers
}

func (p specifiedPool) withSizes(decisions []sizing.Decision) sizedPool {
	sized := sizedPool{livePool: p.livePool, notes: slices.Clone(p.notes)}
	for i, size := range decisions {
		d := sizedDomain{p.domains[i], size}
		if size.GrowthHeld {
			sized.notes.add(Held, ReasonGrowthHeld, d.id, fmt.Sprintf("growth from %d to %d is held", d.now.Replicas, size.Target.Replicas))
			if d.hold = holdSize; d.live == nil {
				d.hold = holdEverything
			}
		}
		sized.domains = append(sized.domains, d)
	}
	for _, d := range sized.domains {
		if d.size.Awaited > 0 {
			sized.notes.add(Held, ReasonAwaitingMachines, d.id, fmt.Sprintf("shrinking from %d to %d waits for %s in other zones to be ready",
				d.size.Next.Replicas, d.size.Target.Replicas, machines(d.size.Awaited)))
		}
	}
	return sized
}

// ready does not trust a status that is older than the spec.
func (d domain) ready() int32 {
	if d.live == nil {
		return 0
	}
	observed, _ := jsonpath.Keys("status", "observedGeneration").Count(d.live.Object)
	if observed > 0 && int64(observed) < d.live.GetGeneration() {
		return 0
	}
	ready, _ := readyReplicasPath.Count(d.live.Object)
	return ready
}
