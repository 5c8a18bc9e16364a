package plan_test

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"

	rows "github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// A story is a random life of one pool, among other people's objects.
type story struct {
	*world
	draw *rapid.T
	// foreign holds the objects that must never be written, and touched the UIDs of the sets with someone else's edits.
	foreign []*object
	touched map[any]bool
}

func TestRandomStoriesConvergeAndSpareOtherPeoplesObjects(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		w := randomWorld(t)
		s := &story{world: w, draw: t, touched: map[any]bool{}}
		s.addNeighbours()
		if w.options.Adopt = s.chance("adopt"); w.options.Adopt {
			w.install()
			w.apply()
		}
		for range rapid.IntRange(1, 10).Draw(t, "rounds") {
			for range rapid.IntRange(0, 3).Draw(t, "edits") {
				s.editPool()
			}
			s.interfere()
			s.runSomeWrites()
		}
		s.converge()
		s.checkOutcome()
		w.deletePool()
		require.Equal(t, s.foreign, w.cluster.Objects())
	})
}

func randomWorld(t *rapid.T) *world {
	c := rapid.SampledFrom(slices.Concat(clouds, machineAPIOnly)).Draw(t, "cloud")
	if slices.Contains(machineAPIOnly, c) {
		return newWorld(t, c, machineAPI)
	}
	return newWorld(t, c, rapid.SampledFrom(apis).Draw(t, "api"))
}

func (s *story) chance(what string) bool { return rapid.Bool().Draw(s.draw, what) }

func (s *story) count(what string, least, most int32) int32 {
	return rapid.Int32Range(least, most).Draw(s.draw, what)
}

// addNeighbours makes look-alikes: another pool of ours, one of another owner, and sets with no marks.
func (s *story) addNeighbours() {
	for _, name := range []string{"worker-ours", "worker-theirs", "worker-unmarked"} {
		other := s.another(name)
		other.zones = "a"
		switch name {
		case "worker-unmarked":
			other.install()
		case "worker-theirs":
			other.options.Owner = "someone-else"
			fallthrough
		default:
			other.autoscale(1, 2)
			other.start()
		}
	}
	s.foreign = s.cluster.Objects()
}

func (s *story) someZones() string {
	return string(rapid.Permutation([]byte("abcd")).Draw(s.draw, "order")[:s.count("zones", 1, 4)])
}

func (s *story) somePairs(prefix string) map[string]string {
	pairs := map[string]string{}
	for _, key := range []string{"x", "y"} {
		if value := s.count(prefix+key, 0, 2); value > 0 {
			pairs[prefix+key] = fmt.Sprint(value)
		}
	}
	return pairs
}

func (s *story) editPool() {
	switch rapid.SampledFrom([]string{"zones", "replicas", "bounds", "facts", "type", "labels", "taints", "tags", "options"}).Draw(s.draw, "edit") {
	case "zones":
		s.zones, s.facts = s.someZones(), "abcd"
	case "facts":
		if s.cloud != onOpenStack && s.cloud != onNutanix { // their pools never default to the facts' zones
			s.zones, s.facts = "", s.someZones()
		}
	case "replicas":
		s.scale(s.count("replicas", 0, 12))
	case "bounds":
		least := s.count("min", 0, 6)
		s.autoscale(least, s.count("max", least, 14))
	case "type":
		s.instanceType = s.cloud.types[s.count("type", 0, 1)]
	case "labels":
		s.pool.NodeLabels, s.pool.MachineLabels = s.somePairs("node-role.kubernetes.io/"), s.somePairs("machine-")
	case "taints":
		pairs := s.somePairs("taint-")
		s.pool.Taints = nil
		for _, key := range slices.Sorted(maps.Keys(pairs)) {
			s.pool.Taints = append(s.pool.Taints, corev1.Taint{Key: key, Value: pairs[key], Effect: "NoSchedule"})
		}
	case "tags":
		s.tags = s.somePairs("tag-")
	case "options":
		s.options.HoldGrowth, s.options.ShrinkAtOnce = s.chance("hold"), s.chance("at once")
	}
}

var foreignTaint = map[string]any{"key": "theirs", "effect": "NoExecute"}

func (s *story) interfere() {
	sets := s.ours(isSet)
	if len(sets) == 0 {
		return
	}
	set := sets[s.count("set", 0, int32(len(sets)-1))]
	switch rapid.SampledFrom([]string{"ready", "touch", "scale", "delete", "damage", "none"}).Draw(s.draw, "interference") {
	case "ready":
		for _, set := range sets {
			s.makeReady(set)
		}
	case "touch":
		if list, _ := get(set, taints).([]any); !s.touched[set.GetUID()] {
			s.edit(set, taints, append(list, foreignTaint))
			s.edit(set, label+"theirs", "1")
			s.editSpec(set, func(spec map[string]any) { spec["theirs"] = "1" })
			s.touched[set.GetUID()] = true
		}
	case "scale":
		s.edit(set, replicas, int64(s.count("scaled to", 0, 8)))
	case "delete":
		s.remove(set)
	case "damage":
		if strings.Contains(set.GetAnnotations()[plan.RecordAnnotation], `"adopted":true`) {
			return // It does without the defaults that it lacks.
		}
		s.edit(set, machineLabels+"machine.openshift.io/cluster-api-machine-role", nil)
		s.edit(set, machineLabels+"node-role.kubernetes.io/worker", nil)
	}
}

func (s *story) makeReady(set *object) {
	s.edit(set, "status", map[string]any{"replicas": get(set, replicas), "readyReplicas": get(set, replicas)})
}

func (s *story) machines() (count int64) {
	for _, set := range s.ours(isSet) {
		count += get(set, replicas).(int64)
	}
	return count
}

// runSomeWrites stops a plan at a random point. No point may have fewer machines than both ends.
func (s *story) runSomeWrites() {
	changes, before := s.plan(), s.machines()
	s.draw.Log(s.sizes(), "\n", changes)
	after := before + int64(changes.Added) - int64(changes.Removed)
	stop := len(changes.Writes)
	if s.chance("stop early") {
		stop = int(s.count("writes", 0, int32(stop)))
	}
	for _, write := range changes.Writes[:stop] {
		require.True(s.t, s.owns(write.Object), write.String())
		require.NoError(s.t, s.cluster.Apply(write), write.String())
		require.GreaterOrEqual(s.t, s.machines(), min(before, after), write.String())
	}
	if stop == len(changes.Writes) {
		require.Equal(s.t, after, s.machines())
		again := s.plan()
		require.Zero(s.t, len(again.Writes), "after a whole plan:\n%s", again)
	}
}

// converge takes two plans: one that grows, and one that shrinks once the machines are ready.
func (s *story) converge() {
	s.options.HoldGrowth = false
	for range 2 {
		s.draw.Log(s.sizes(), "\n", s.apply())
		for _, set := range s.ours(isSet) {
			s.makeReady(set)
		}
	}
	last := s.plan()
	require.True(s.t, last.Done(), "%s\n%s", s.sizes(), last)
}

// checkOutcome compares the cluster with a fresh build, without asking the planner.
func (s *story) checkOutcome() {
	var least, most int64
	var shares []int64
	for _, set := range s.ours(isSet) {
		count := get(set, replicas).(int64)
		low, high := count, count
		if a, b := s.bounds(set); b != nil {
			low, high = number(a), number(b)
		}
		require.True(s.t, low <= count && count <= high, s.sizes())
		least, most, shares = least+low, most+high, append(shares, high)
		if s.touched[set.GetUID()] {
			_, spec := s.specOf(set)
			require.Equal(s.t, []any{"1", "1"}, []any{get(set, label+"theirs"), spec["theirs"]})
			require.Contains(s.t, get(set, taints), foreignTaint)
		}
	}
	if bounds := s.pool.Autoscaling; bounds != nil {
		require.Equal(s.t, []int64{int64(bounds.Min), int64(bounds.Max)}, []int64{least, most}, s.sizes())
	} else {
		require.Equal(s.t, []int64{int64(*s.pool.Replicas), int64(*s.pool.Replicas)}, []int64{least, most}, s.sizes())
	}
	if s.zones != "" {
		require.Len(s.t, shares, len(s.zones))
		require.LessOrEqual(s.t, slices.Max(shares)-slices.Min(shares), int64(1), s.sizes())
	}
	if s.api != machineAPI {
		require.Len(s.t, s.ours(isTemplate), len(shares))
	}
	fresh := *s.world
	fresh.cluster = newWorld(s.t, s.cloud, s.api).cluster
	for _, want := range fresh.start().ours(isSet) {
		got := s.set(s.cloud.letterOf(want))
		require.Equal(s.t, marksOf(want), marksOf(got))
		holder, wantSpec := fresh.specOf(want)
		_, gotSpec := s.specOf(got)
		delete(gotSpec, "theirs")
		kind, isProviderSpec := wantSpec["kind"].(string)
		if !isProviderSpec {
			kind = holder.GetKind()
		}
		require.Empty(s.t, rows.OfKind(kind).Canonical.Diff(wantSpec, gotSpec))
	}
}

func number(value any) int64 {
	parsed, _ := strconv.ParseInt(fmt.Sprint(value), 10, 64)
	return parsed
}

// marksOf lists the labels and taints that the pool can set.
func marksOf(set *object) (marks []string) {
	for _, path := range []string{machineLabels, "spec template spec metadata labels"} {
		labels, _ := get(set, path).(map[string]any)
		for key, value := range labels {
			if value != set.GetName() {
				marks = append(marks, fmt.Sprint(path, key, "=", value))
			}
		}
	}
	list, _ := get(set, taints).([]any)
	for _, taint := range list {
		if taint.(map[string]any)["key"] != "theirs" {
			marks = append(marks, fmt.Sprint(taint))
		}
	}
	slices.Sort(marks)
	return marks
}

func TestDamagedObjectsNeverPanic(t *testing.T) {
	junk := []any{nil, "", "text", int64(-1), int64(1) << 40, 1.5, true, []any{}, []any{nil, "x", map[string]any{}}, map[string]any{}, map[string]any{"x": nil}}
	proptest.Check(t, func(t *rapid.T) {
		w := randomWorld(t)
		w.zones, w.pool.Taints = "ab", []corev1.Taint{{Key: "k", Effect: "NoSchedule"}}
		w.autoscale(2, 4)
		live := w.start().cluster.Objects()
		for range rapid.IntRange(1, 6).Draw(t, "damages") {
			parent := rapid.SampledFrom(live).Draw(t, "object").Object
			for len(parent) > 0 {
				key := rapid.SampledFrom(slices.Sorted(maps.Keys(parent))).Draw(t, "key")
				child, isObject := parent[key].(map[string]any)
				if !isObject || rapid.IntRange(0, 4).Draw(t, "stop") == 4 {
					parent[key] = runtime.DeepCopyJSONValue(rapid.SampledFrom(junk).Draw(t, "junk"))
					break
				}
				parent = child
			}
		}
		w.zones, w.instanceType = "bc", w.cloud.types[1]
		changes, err := plan.Diff(w.want(), live, plan.Options{Adopt: true, KeepImage: true})
		if err != nil {
			require.ErrorIs(t, err, plan.ErrInvalidObject)
		}
		for _, write := range changes.Writes {
			require.Equal(t, plan.DefaultOwner, get(write.Object.(*object), annotation+plan.OwnerAnnotation), write.String())
		}
		require.NotEmpty(t, changes.String())
	})
}
