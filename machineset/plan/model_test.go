package plan_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

var (
	modelRuns = flag.Int("model.runs", 200, "how many stories the model of a cluster goes through")
	modelSeed = flag.Int("model.seed", 1, "the seed of the first story")
)

// A life is a random story of one pool, and of those that replace it, on a modelCluster.
type life struct {
	*world
	test   *testing.T
	model  *modelCluster
	random *rand.Rand
	log    []func() string

	wanted        []machineset.Result
	poolOptions   plan.PoolOptions
	listsMachines bool
	// runs is the least that an autoscaled pool can be said to run.
	runs int
	// lists has the cluster as it was since the last event that no plan could foresee.
	lists [][2][]*object
}

func TestTheFloorAndTheBudgetsHoldInEveryStory(t *testing.T) {
	runs := *modelRuns
	if testing.Short() {
		runs /= 5
	}
	for seed := *modelSeed; seed < *modelSeed+runs; seed++ {
		t.Run(strconv.Itoa(seed), func(t *testing.T) { newLife(t, seed).run() })
	}
}

func (l *life) run() {
	l.settle()
	l.runs = l.replicas()
	for range 2 + l.random.IntN(8) {
		l.happen()
		for range l.random.IntN(6) {
			l.reconcile()
			l.runControllers(l.random.IntN(8))
		}
	}
	l.heal()
	l.settle()
	l.checkTheEnd()
}

func newLife(t *testing.T, seed int) *life {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	l := &life{world: newWorld(t, onAWS, apis[random.IntN(5)/2]), test: t, random: random}
	l.model = &modelCluster{random: random, synced: map[types.UID]int64{}, dead: map[string]machineState{}}
	// Without Machines, nothing tells a NotReady Node from a machine that has none. The docs state this limit.
	l.model.lenient = func(set *object) bool {
		return !l.listsMachines && l.owns(set) && strings.Contains(l.zones, onAWS.letterOf(set))
	}
	l.listsMachines = l.api != deployments && random.IntN(4) > 0
	l.note(fmt.Sprintf("-model.runs=1 -model.seed=%d: %s, Machines listed: %t", seed, l.api, l.listsMachines))
	l.zones = randomZones(random)
	l.resize()
	if random.IntN(3) > 0 {
		l.askForRollout()
	}
	l.wanted = l.want()
	return l
}

func (l *life) note(text string) { l.log = append(l.log, func() string { return text }) }

func (l *life) check(holds bool, format string, args ...any) {
	l.test.Helper()
	if holds {
		return
	}
	var story []string
	for _, entry := range l.log[max(len(l.log)-40, 1):] {
		story = append(story, entry())
	}
	require.FailNow(l.test, fmt.Sprintf(format, args...), "%s\n%s\n%s", l.log[0](), strings.Join(story, "\n"), l.model)
}

func (l *life) replicas() (count int) {
	for _, set := range l.model.sets() {
		count += replicasOf(set)
	}
	return count
}

// surge returns how far rollouts say that they have taken the sets from their own sizes.
func (l *life) surge() (count int) {
	for _, set := range l.model.sets() {
		if text, ok := get(set, rolloutState).(string); ok && set.GetDeletionTimestamp() == nil {
			var state struct{ Surge int }
			require.NoError(l.test, json.Unmarshal([]byte(text), &state))
			count += state.Surge
		}
	}
	return count
}

func (l *life) resize() {
	if least := l.random.Int32N(8); l.random.IntN(3) > 0 {
		l.scale(least)
		l.runs = min(l.runs, int(least))
	} else {
		l.autoscale(least/2, least+l.random.Int32N(6))
		l.runs = min(l.runs, int(l.pool.Autoscaling.Max))
	}
}

func (l *life) askForRollout() {
	budgets := [][2]string{{"1", "0"}, {"1", "0"}, {"0", "1"}, {"2", "1"}, {"50%", "0"}, {"0", "40%"}}[l.random.IntN(6)]
	l.poolOptions.Rollout = &plan.Rollout{MaxSurge: new(intstr.Parse(budgets[0])), MaxUnavailable: new(intstr.Parse(budgets[1]))}
}

func pick[T any](random *rand.Rand, items []T) (item T, ok bool) {
	if len(items) == 0 {
		return item, false
	}
	return items[random.IntN(len(items))], true
}

var lifeEvents = []struct {
	name   string
	weight int
	happen func(*life)
}{
	{"zones", 5, func(l *life) { l.zones = randomZones(l.random) }},
	{"size", 4, (*life).resize},
	{"type", 5, func(l *life) { l.instanceType = onAWS.types[1-slices.Index(onAWS.types[:], l.instanceType)] }},
	{"rollout", 1, (*life).askForRollout},
	{"no rollout", 1, func(l *life) { l.poolOptions.Rollout = nil }},
	{"hold growth", 1, func(l *life) { l.poolOptions.HoldGrowth = !l.poolOptions.HoldGrowth }},
	{"hold replacements", 1, func(l *life) { l.poolOptions.HoldReplacements = !l.poolOptions.HoldReplacements }},
	{"outage", 3, func(l *life) {
		where, _ := pick(l.random, []string{"a", "b", "c", "d", onAWS.types[0], onAWS.types[1]})
		l.model.dead[where] = machineState(l.random.IntN(2))
	}},
	{"outages end", 1, func(l *life) { clear(l.model.dead) }},
	{"a Node is NotReady", 3, func(l *life) {
		if m, ok := pick(l.random, l.model.machines); ok && m.state == ready {
			l.model.become(m, notReady)
		}
	}},
	{"a record is lost", 2, func(l *life) {
		if set, ok := pick(l.random, l.model.sets()); ok {
			text, _ := pick(l.random, []string{"", "", "{", `{"version":99}`})
			l.model.edit(set, func(stored *object) { put(stored, record, text) })
		}
	}},
	{"the autoscaler", 3, (*life).runAutoscaler},
	{"a new pool", 2, (*life).replacePool},
	{"calm", 3, func(l *life) {
		for range 4 {
			l.reconcile()
			l.runAllControllers()
		}
		if list := l.list(); l.diff(list[0], list[1]).Done() {
			l.runs = l.replicas()
		}
	}},
}

func (l *life) happen() {
	var weighted []int
	for i, event := range lifeEvents {
		weighted = append(weighted, slices.Repeat([]int{i}, event.weight)...)
	}
	i, _ := pick(l.random, weighted)
	lifeEvents[i].happen(l)
	l.wanted, l.lists = l.want(), nil
	options := l.poolOptions
	l.note(fmt.Sprintf("== %s: %s in %s of %s, %v, rollout %v, holds growth %t and replacements %t, dead %v",
		lifeEvents[i].name, l.pool.Name, l.zones, l.instanceType, l.bounds(), options.Rollout, options.HoldGrowth, options.HoldReplacements, l.model.dead))
}

func (l *life) bounds() machineset.Autoscaling {
	if l.pool.Autoscaling != nil {
		return *l.pool.Autoscaling
	}
	return machineset.Autoscaling{Min: *l.pool.Replicas, Max: *l.pool.Replicas}
}

// runAutoscaler moves one set within its live bounds, and marks the machine that it removes.
func (l *life) runAutoscaler() {
	set, ok := pick(l.random, l.model.sets())
	if !ok || l.pool.Autoscaling == nil || set.GetDeletionTimestamp() != nil || len(l.model.victims(set)) > 0 {
		return
	}
	least, most := number(get(set, minSize)), number(get(set, maxSize))
	for _, obj := range l.model.objects {
		if isAutoscaler(obj) && obj.GetName() == set.GetName() {
			least, most = number(get(obj, "spec minReplicas")), number(get(obj, "spec maxReplicas"))
		}
	}
	active, _ := l.model.machinesOf(set)
	count := int64(replicasOf(set))
	if m, found := pick(l.random, active); l.random.IntN(3) > 0 && count < most {
		count += 1 + l.random.Int64N(most-count)
	} else if found && count > least && most > 0 && len(active) == int(count) {
		l.model.edit(m.object, func(stored *object) {
			put(stored, annotation+stored.GroupVersionKind().Group+"/delete-machine", "autoscaler")
		})
		count, l.runs = count-1, l.runs-1
	}
	l.model.edit(set, func(stored *object) { put(stored, replicas, count) })
	l.runAllControllers()
}

func (l *life) replacePool() {
	if slices.ContainsFunc(l.model.objects, func(obj *object) bool { return !l.owns(obj) }) {
		return
	}
	l.poolOptions.Replaces = l.id()
	l.pool.Name += "x"
	if l.api = apis[l.random.IntN(2)]; !l.listsMachines && l.random.IntN(3) == 0 {
		l.api = deployments
	}
}

func (l *life) list() [2][]*object {
	if !l.listsMachines {
		return [2][]*object{slices.Clone(l.model.objects)}
	}
	return [2][]*object{slices.Clone(l.model.objects), l.model.listMachines()}
}

func (l *life) diff(sets, machines []*object) plan.Plan {
	changes, err := plan.Diff(l.wanted, slices.Concat(sets, machines), plan.Options{Pools: map[string]plan.PoolOptions{l.pool.Name: l.poolOptions}})
	require.NoError(l.test, err)
	return changes
}

// reconcile plans from lists that may lag, each by itself, and may stop after any write.
func (l *life) reconcile() {
	l.lists = append(l.lists, l.list())
	sets, machines, stop := len(l.lists)-1, len(l.lists)-1, -1
	if l.random.IntN(4) == 0 {
		sets, machines = max(sets-l.random.IntN(4), 0), max(machines-l.random.IntN(4), 0)
		l.note(fmt.Sprint("lists lag by ", len(l.lists)-1-sets, " and ", len(l.lists)-1-machines))
	}
	changes := l.diff(l.lists[sets][0], l.lists[machines][1])
	if l.random.IntN(4) == 0 {
		stop = l.random.IntN(len(changes.Writes) + 1)
	}
	l.write(changes, stop, sets == machines && sets == len(l.lists)-1)
}

// write checks the floor and the surge after each write, and that a whole plan from fresh lists leaves nothing to write.
func (l *life) write(changes plan.Plan, stop int, fresh bool) {
	if len(changes.Writes) == 0 {
		return
	}
	l.note(l.model.String())
	l.log = append(l.log, changes.String)
	size := int(changes.Pools[0].Wanted)
	floor, surge, limited := max(l.runs, int(l.bounds().Min)), 0, false
	if rollout := l.poolOptions.Rollout; rollout != nil && !l.poolOptions.HoldReplacements && l.hasOutdated() {
		surge, _ = intstr.GetScaledValueFromIntOrPercent(rollout.MaxSurge, size, true)
		unavailable, _ := intstr.GetScaledValueFromIntOrPercent(rollout.MaxUnavailable, size, false)
		if surge == 0 {
			unavailable = max(unavailable, 1)
		}
		floor, limited = floor-unavailable, !slices.ContainsFunc(changes.Notes, func(note plan.Note) bool {
			return note.Reason == plan.ReasonUnreadable || note.Reason == plan.ReasonMachinesUnknown
		})
	}
	for i, write := range changes.Writes {
		ready, inUse := l.model.ready(), l.model.inUse()
		if i == stop || l.model.apply(write) != nil {
			l.note(fmt.Sprint("stopped after ", i))
			return
		}
		l.lists = append(l.lists, l.list())
		l.check(l.model.ready() >= min(ready, floor), "%s takes %d ready machines to %d, below %d", write, ready, l.model.ready(), floor)
		if write.Machines < 0 && write.Reason != plan.ReasonRollingOut && l.model.ready() == ready {
			l.runs = min(l.runs, l.replicas()-l.surge()) // unready machines can go before any others are asked for
		}
		l.check(!limited || l.model.inUse() <= max(inUse, size+surge), "%s takes %d machines to %d", write, inUse, l.model.inUse())
		l.check(l.poolOptions.Rollout != nil || write.Object.(*object).GetKind() != "Machine" || write.Effect == plan.NoMachines, "%s was not asked for", write)
		l.check(!l.poolOptions.HoldReplacements || write.Effect != plan.ReplacesMachines || l.api == deployments && l.movesNoMachine(write), "%s is not held", write)
		l.check(!l.poolOptions.HoldGrowth || write.Machines <= 0, "%s is not held", write)
	}
	if list := l.list(); fresh {
		again := l.diff(list[0], list[1])
		l.check(len(again.Writes) == 0, "after a whole plan:\n%s", again)
	}
}

// hasOutdated says that the pool has a machine, or a set that leaves, of another type than its own.
func (l *life) hasOutdated() bool {
	return l.listsMachines && slices.ContainsFunc(l.model.sets(), func(set *object) bool {
		if !strings.Contains(l.zones, onAWS.letterOf(set)) || set.GetDeletionTimestamp() != nil {
			active, _ := l.model.machinesOf(set)
			return l.owns(set) && len(active) > 0 && replicasOf(set) > 0 && l.model.typeOf(set) != l.instanceType
		}
		return l.owns(set) &&
			slices.ContainsFunc(slices.Concat(l.model.machinesOf(set)), func(m *modelMachine) bool { return m.instanceType != l.instanceType })
	})
}

// movesNoMachine says that a MachineDeployment had no replicas before a write, or has none after it.
func (*life) movesNoMachine(write plan.Write) bool {
	after := replicasOf(write.Object.(*object))
	return write.Action == plan.Update && (after == 0 || after == int(write.Machines))
}

func (l *life) runControllers(steps int) {
	for range steps {
		set, hasSet := pick(l.random, l.model.sets())
		m, hasMachine := pick(l.random, l.model.machines)
		switch step := l.random.IntN(8); {
		case step < 2 && hasSet:
			l.model.sync(set)
		case step < 4 && hasSet:
			l.model.report(set)
		case step < 6 && hasMachine:
			l.model.finishDrain(m)
		case hasMachine && m.state == booting:
			l.model.boot(m)
			l.lists = nil
		}
		l.lists = append(l.lists, l.list())
	}
}

func (l *life) runAllControllers() {
	for range 2 {
		for _, set := range l.model.sets() {
			l.model.sync(set)
		}
		for _, m := range l.model.machines {
			l.model.boot(m)
			l.model.finishDrain(m)
			l.model.finishDrain(m)
		}
	}
	for _, set := range l.model.sets() {
		l.model.report(set)
	}
	l.lists = nil
}

// heal does what the notes ask of people, and what a health check would.
func (l *life) heal() {
	l.note("== healed")
	clear(l.model.dead)
	l.poolOptions.HoldGrowth, l.poolOptions.HoldReplacements = false, false
	for _, m := range l.model.machines {
		if m.state == failed || m.state == notReady && !l.rollsAway(m) {
			l.model.drain(m)
		}
	}
	for _, set := range l.model.sets() {
		if text, _ := get(set, record).(string); !strings.HasPrefix(text, `{"version":1,`) {
			l.model.edit(set, func(stored *object) { put(stored, record, "") })
		}
		// Without their record, a Cluster API set's bounds are taken for someone else's.
		if text, _ := get(*l.model.place(set), record).(string); l.pool.Autoscaling == nil && !strings.Contains(text, `"autoscaled"`) {
			l.model.edit(set, func(stored *object) { unstructured.RemoveNestedField(stored.Object, strings.Fields(minSize)...) })
		}
	}
}

// rollsAway says that a rollout has to replace an unready machine with no one's help.
func (l *life) rollsAway(m *modelMachine) bool {
	return l.listsMachines && l.poolOptions.Rollout != nil && m.instanceType != l.instanceType && m.infrastructure != nil && !m.isOutOfReach()
}

func (l *life) settle() {
	const patience = 80
	for round := 0; ; round++ {
		l.runAllControllers()
		list := l.list()
		changes := l.diff(list[0], list[1])
		if len(changes.Writes) == 0 {
			unseen := !l.listsMachines && slices.Equal(notes(changes), []string{"Held MachinesUnknown"})
			l.check(changes.Done() || unseen, "the story does not end:\n%s", changes)
			break
		}
		l.check(round < patience, "the story goes on and on")
		l.write(changes, -1, true)
	}
}

func (l *life) checkTheEnd() {
	var zones []byte
	var shares []int
	for _, set := range l.model.sets() {
		zones, shares = append(zones, onAWS.letterOf(set)[0]), append(shares, replicasOf(set))
		l.check(get(set, rolloutState) == nil, "a rollout's state is left")
		for _, key := range []string{"carry", "incoming", "share"} {
			memory, _, _ := strings.Cut(get(set, record).(string), `"fields"`)
			l.check(!strings.Contains(memory, key), "%s is left in a record", key)
		}
	}
	l.check(slices.Equal(slices.Sorted(slices.Values(zones)), slices.Sorted(slices.Values([]byte(l.zones)))), "the sets are in %s", zones)
	l.check(!slices.ContainsFunc(l.model.objects, func(obj *object) bool { return !l.owns(obj) }), "the replaced pool is not gone")
	bounds, count := l.bounds(), l.replicas()
	l.check(max(int(bounds.Min), l.runs) <= count && count <= int(bounds.Max), "the pool has %d machines, and ran %d", count, l.runs)
	l.check(l.pool.Autoscaling != nil || slices.Max(shares)-slices.Min(shares) <= 1, "the shares are %v", shares)
	l.check(l.poolOptions.Rollout == nil || !l.hasOutdated(), "outdated machines are left")
	for _, m := range l.model.machines {
		mark, _ := m.mark()
		l.check(!strings.HasPrefix(mark, "poolwright"), "a mark is left")
	}
}
