package sizing_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan/internal/sizing"
)

type set = sizing.Set

// stays returns a live set of so many replicas, of which so many are ready.
func stays(replicas, ready int32) set {
	return set{Built: true, Live: true, Now: sizing.Size{Replicas: replicas}, Machines: sizing.Machines{Ready: ready, Unready: replicas - ready}}
}

func leaves(replicas, ready int32) set {
	return with(stays(replicas, ready), func(s *set) { s.Built, s.Leaving = false, true })
}

var joins = set{Built: true}

func with(s set, changes ...func(*set)) set {
	for _, change := range changes {
		change(&s)
	}
	return s
}

func stale(s *set)      { s.Machines = sizing.Machines{} }
func anyOrder(s *set)   { s.Machines.Order = sizing.AnyOrder }
func untold(s *set)     { s.Machines.Order = sizing.UntoldOrder }
func frozen(s *set)     { s.Frozen = true }
func restricted(s *set) { s.Restricted = true }
func lingering(s *set)  { s.Machines.Lingering = true }

func within(least, most int32) func(*set) {
	return func(s *set) { s.Now.Bounds = &machineset.Autoscaling{Min: least, Max: most} }
}

func remembers(memory sizing.Memory) func(*set) { return func(s *set) { s.Memory = memory } }

// outdated makes so many machines outdated, the unready ones among them first.
func outdated(count, unready int32) func(*set) {
	return func(s *set) {
		s.Machines.Outdated, s.Machines.OutdatedUnready = count, unready
		s.Machines.Order, s.Machines.First = sizing.AnyOrder, s.Machines.Unready
	}
}

func draining(s *set) { s.Machines.Draining, s.Machines.Retiring = 1, 1 }

func fixed(replicas int32, sets ...set) sizing.Pool {
	return sizing.Pool{Bounds: machineset.Autoscaling{Min: replicas, Max: replicas}, Scope: machineset.Scope{Exact: true}, Sets: sets}
}

func autoscaled(least, most int32, sets ...set) sizing.Pool {
	pool := fixed(least, sets...)
	pool.Bounds.Max, pool.Autoscaled = most, true
	return pool
}

func rolling(surge, unavailable string, pool sizing.Pool) sizing.Pool {
	pool.Rollout = &sizing.Rollout{MaxSurge: intstr.Parse(surge), MaxUnavailable: intstr.Parse(unavailable)}
	return pool
}

func but(pool sizing.Pool, change func(*sizing.Pool)) sizing.Pool {
	change(&pool)
	return pool
}

func holdGrowth(p *sizing.Pool)   { p.HoldGrowth = true }
func shrinkAtOnce(p *sizing.Pool) { p.ShrinkAtOnce = true }
func paused(p *sizing.Pool)       { p.Rollout.Paused = true }

type row struct {
	name string
	pool sizing.Pool
	// next has each set's next replicas and bounds, "-" and how many it retires, and "!" if it waits.
	next string
}

func check(t *testing.T, rows []row) {
	t.Helper()
	for _, row := range rows {
		decisions, _ := sizing.Decide(row.pool)
		var sizes []string
		for _, d := range decisions {
			size := fmt.Sprint(d.Next.Replicas)
			if bounds := d.Next.Bounds; bounds != nil {
				size += fmt.Sprintf("[%d,%d]", bounds.Min, bounds.Max)
			}
			if d.Retired > 0 {
				size += fmt.Sprint("-", d.Retired)
			}
			if d.Wait != sizing.NoWait {
				size += "!"
			}
			sizes = append(sizes, size)
		}
		assert.Equal(t, row.next, strings.Join(sizes, " "), row.name)
	}
}

func TestTargets(t *testing.T) {
	check(t, []row{
		{"a new pool is split in order", fixed(5, joins, joins, joins), "2 2 1"},
		{"the remainder stays where it is", fixed(4, stays(1, 1), stays(1, 1), stays(2, 2)), "1 1 2"},
		{"a set that could not grow gets no remainder", fixed(3, with(stays(1, 1), frozen), stays(1, 1)), "1 2"},
		{"a restricted set leaves growth to the others", fixed(9, with(stays(2, 2), restricted), stays(2, 2)), "2 7"},
		{"a restricted set still shrinks", fixed(2, with(stays(2, 2), restricted), stays(2, 2)), "1 1"},
		{"an autoscaler's count is kept", autoscaled(2, 10, with(stays(4, 4), within(1, 5)), with(stays(1, 1), within(1, 5))), "4[1,5] 1[1,5]"},
	})
}

func TestTheReadyFloor(t *testing.T) {
	check(t, []row{
		{"a plain scale-down", fixed(2, stays(3, 3), stays(3, 3)), "1 1"},
		{"a scale-down while another zone is not up", fixed(4, stays(3, 3), stays(3, 0)), "3! 2"},
		{"a move adds first", fixed(3, joins, leaves(3, 3)), "3 3!"},
		{"one goes for each that is ready", fixed(3, stays(3, 2), leaves(3, 3)), "3 1!"},
		{"unready machines go one by one", fixed(4, joins, leaves(4, 3), leaves(4, 0)), "4 3! 0"},
		{"what the pool loses anyway goes at once", fixed(2, joins, leaves(5, 5)), "2 2!"},
		{"a stale status proves none unready", fixed(4, joins, with(leaves(4, 0), stale)), "4 4!"},
		{"a stale status proves none ready", fixed(3, with(stays(3, 3), stale), leaves(3, 3)), "3 3!"},
		{"a set alone needs no status", fixed(2, with(stays(5, 5), stale)), "2"},
		{"a set that is not written still counts", fixed(3, with(stays(3, 3), frozen), leaves(3, 3)), "3 0"},
		{"an unready machine that may stay is not counted out", fixed(4, stays(4, 1), with(leaves(4, 3), anyOrder)), "4 4!"},
		{"nor one that nothing explains, in a set that leaves", fixed(4, stays(4, 2), with(leaves(4, 3), untold)), "4 3!"},
		{"nor while machines move", fixed(3, with(stays(3, 2), untold), joins), "3! 1"},
		{"but a failed scale-up can be undone", fixed(3, with(stays(10, 3), untold)), "3"},
		{"a set that counts machines it has let go does not grow", fixed(2, with(stays(1, 1), lingering), leaves(1, 1)), "1! 1!"},
		{"shrinking at once", but(fixed(3, joins, leaves(3, 3)), shrinkAtOnce), "3 0"},
		{"but not ahead of held growth", but(but(fixed(3, stays(1, 1), leaves(3, 3)), shrinkAtOnce), holdGrowth), "1! 2!"},
		{"a deleted pool", fixed(0, leaves(3, 3), with(leaves(3, 3), stale)), "0 0"},
		{
			"with no status at all, a move waits for what the record says is incoming",
			but(fixed(3, with(stays(3, 0), stale, remembers(sizing.Memory{Incoming: 2})), with(leaves(3, 0), stale)), func(p *sizing.Pool) { p.Unreported = true }),
			"3 2!",
		},
	})
}

func TestAnAutoscaledPoolWantsWhatItRuns(t *testing.T) {
	carried := remembers(sizing.Memory{Carry: 12})
	check(t, []row{
		{"in another zone", autoscaled(0, 30, joins, with(leaves(12, 12), within(0, 30))), "12[0,30] 12[0,12]!"},
		{"and counts no machine twice", autoscaled(0, 30, with(stays(12, 5), within(0, 30)), with(leaves(12, 12), within(0, 12), carried)), "12[0,30] 7[0,7]!"},
		{"in more zones", autoscaled(0, 12, with(stays(12, 12), within(0, 12)), joins, joins), "12[0,12]! 4[0,4] 4[0,4]"},
		{"also in a set that is not written", autoscaled(0, 9, joins, with(leaves(2, 2), within(0, 4)), with(leaves(2, 2), frozen)), "4[0,9] 2[0,2]! 2"},
		{"within a lower maximum", autoscaled(0, 8, with(stays(6, 6), within(0, 6)), with(stays(6, 6), within(0, 6))), "4[0,4] 4[0,4]"},
	})
}

func TestRollouts(t *testing.T) {
	old := func(replicas int32) set { return with(stays(replicas, replicas), outdated(replicas, 0)) }
	surged := remembers(sizing.Memory{Base: 3, Surge: 1})
	check(t, []row{
		{"the surge is the whole pool's", rolling("1", "0", fixed(5, old(3), old(2))), "4 2"},
		{"a percentage is rounded up", rolling("70%", "0", fixed(5, old(3), old(2))), "6 3"},
		{"nothing goes before the new one is ready", rolling("1", "0", fixed(5, with(stays(4, 3), outdated(3, 0), surged), old(2))), "4 2"},
		{"then one does", rolling("1", "0", fixed(5, with(stays(4, 4), outdated(3, 0), surged), old(2))), "3-1 2"},
		{"a drain uses the surge", rolling("1", "0", fixed(5, with(stays(3, 3), outdated(2, 0), draining), old(2))), "3 2"},
		{"without a surge one goes first", rolling("0", "1", fixed(5, old(3), old(2))), "2-1 2"},
		{"and comes back after its drain", rolling("0", "1", fixed(5, with(stays(2, 2), outdated(2, 0), draining), old(2))), "2 2"},
		{"a budget that rounds to nothing is one", rolling("0", "10%", fixed(3, old(3))), "2-1"},
		{"unready outdated machines go at once", rolling("1", "0", fixed(3, with(stays(3, 1), outdated(3, 2)))), "1-2"},
		{"holding growth holds the surge", but(rolling("1", "1", fixed(3, old(3))), holdGrowth), "3!"},
		{"a pause keeps the surge", but(rolling("1", "0", fixed(3, with(stays(4, 4), outdated(3, 0), surged))), paused), "4"},
		{"and lets zones move", but(rolling("1", "0", fixed(4, old(4), joins)), paused), "4! 2"},
		{"a failure stops it", but(rolling("3", "1", fixed(3, with(stays(4, 3), outdated(3, 0), surged))), func(p *sizing.Pool) { p.Rollout.Failed = true }), "4"},
		{"shrinking at once retires nothing", but(rolling("1", "0", fixed(3, old(3))), shrinkAtOnce), "4"},
		{"the bounds make room for the surge", rolling("1", "0", autoscaled(1, 3, with(old(3), within(1, 3)))), "4[1,4]"},
		{"the autoscaler's growth is kept", rolling("1", "0", autoscaled(1, 9, with(stays(6, 6), outdated(3, 0), surged, within(1, 9)))), "5[1,9]-1"},
		{"its removal of a dead surge costs no machine", rolling("1", "0", autoscaled(1, 9, with(old(3), surged, within(1, 9)))), "4[1,9]"},
		{"a withdrawn rollout gives the surge back", autoscaled(1, 9, with(stays(4, 3), surged, within(1, 9))), "3[1,9]"},
	})
}
