package sizing

import "github.com/poolwright/poolwright/machineset"

// pace decides how far this plan takes each set towards its target. Growth goes
// ahead. Shrinking waits for as many machines as are on their way to replace it;
// what the pool would lose anyway is a plain scale-down, and goes at once.
func pace(pool Pool, decisions []Decision) {
	var targets, surplus, awaited int64
	for i, set := range pool.Sets {
		d := &decisions[i]
		lack := max(d.Target.Replicas-set.Now.Replicas, 0)
		d.GrowthHeld = pool.HoldGrowth && lack > 0 && !set.Frozen
		targets += int64(d.Target.Replicas)
		if staying := min(set.Now.Replicas, d.Target.Replicas); set.Ready < staying {
			d.Memory.Incoming = min(set.Memory.Incoming, staying)
		}
		if set.Frozen || d.GrowthHeld {
			awaited += int64(lack) // even ShrinkAtOnce needs the growth to be written
		} else {
			surplus += int64(max(set.Now.Replicas-d.Target.Replicas, 0))
			// A set that was only just scaled down may still have the machines that it lacks.
			if set.Ready < d.Target.Replicas {
				d.Memory.Incoming += lack
			}
		}
		if !pool.ShrinkAtOnce {
			awaited += int64(d.Memory.Incoming)
		}
	}
	release := surplus
	if awaited > 0 {
		release = min(max(targets+surplus-awaited-int64(pool.Bounds.Max), 0), surplus)
	}
	if release == surplus {
		for i := range decisions {
			decisions[i].Memory.Incoming = 0 // nothing waits for them
		}
	}
	// Machines that are not ready yet are the cheapest to lose.
	for _, unready := range []bool{true, false} {
		for i, set := range pool.Sets {
			if set.Ready < set.Now.Replicas == unready {
				release -= int64(step(pool, set, &decisions[i], release, awaited))
			}
		}
	}
}

// step sets a set's next size, and returns how many of the released machines that takes.
func step(pool Pool, set Set, d *Decision, release, awaited int64) (taken int32) {
	if set.Frozen || d.GrowthHeld {
		d.Next = set.Now
		if !pool.Autoscaled {
			d.Next.Bounds = nil
		}
		return 0
	}
	d.Next = d.Target
	surplus := max(set.Now.Replicas-d.Target.Replicas, 0)
	if taken = int32(min(release, int64(surplus))); taken == surplus {
		return taken
	}
	d.Next.Replicas, d.Awaited = set.Now.Replicas-taken, awaited
	// The bounds must allow the machines that stay, or the autoscaler would undo the wait.
	if bounds := d.Target.Bounds; bounds != nil {
		d.Next.Bounds = &machineset.Autoscaling{Min: bounds.Min, Max: d.Next.Replicas}
	} else if bounds := set.Now.Bounds; bounds != nil && pool.Autoscaled {
		d.Next.Bounds = &machineset.Autoscaling{Min: min(bounds.Min, d.Next.Replicas), Max: max(bounds.Max, d.Next.Replicas)}
	}
	return taken
}
