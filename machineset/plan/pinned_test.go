package plan_test

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

var update = flag.Bool("update", false, "record the plans in testdata again")

func requireRecorded(t *testing.T, name, got string) {
	t.Helper()
	file := filepath.Join("testdata", name)
	if *update {
		require.NoError(t, os.WriteFile(file, []byte(got), 0o644))
	}
	want, err := os.ReadFile(file)
	require.NoError(t, err)
	require.Equal(t, string(want), got, "plans have changed; -v prints them, and -update records them if that is meant")
}

var recordText = regexp.MustCompile(`"` + plan.RecordAnnotation + `":"(\\.|[^"])*"`)

// digest covers what a plan does, but not its wording, the order of its notes or the text of its records.
func digest(t *testing.T, changes plan.Plan) string {
	parts := []any{changes.Added, changes.Removed, changes.Replaced, changes.Growth}
	for _, w := range changes.Writes {
		parts = append(parts, w.Action, w.Object, w.Reason, w.Fields, w.Effect, w.Machines)
	}
	var noted []string
	for _, n := range changes.Notes {
		noted = append(noted, fmt.Sprint(n.Outcome, n.Reason, n.Kind, n.Name, n.Fields))
	}
	slices.Sort(noted)
	for _, pool := range changes.Pools {
		parts = append(parts, pool.Wanted, pool.Replicas, pool.Ready)
	}
	data, err := json.Marshal(append(parts, noted))
	require.NoError(t, err)
	return fmt.Sprintf("%.2x", sha256.Sum256(recordText.ReplaceAll(data, nil)))
}

// An event is something that happens to a pool or to its cluster between two plans.
type event struct {
	name   string
	happen func(w *world, random *rand.Rand)
}

func randomZones(random *rand.Rand) string {
	zones := []byte("abcd")
	random.Shuffle(len(zones), func(i, j int) { zones[i], zones[j] = zones[j], zones[i] })
	return string(zones[:1+random.IntN(len(zones))])
}

func randomPairs(prefix string, random *rand.Rand) map[string]string {
	return map[string]string{fmt.Sprint(prefix, random.IntN(2)): fmt.Sprint(random.IntN(2))}
}

func (w *world) randomSet(random *rand.Rand) *object {
	sets := w.ours(isSet)
	return sets[random.IntN(len(sets))]
}

var specEvents = []event{
	{"type", func(w *world, random *rand.Rand) { w.instanceType = w.cloud.types[random.IntN(2)] }},
	{"tags", func(w *world, random *rand.Rand) { w.tags = randomPairs("tag-", random) }},
	{"labels", func(w *world, random *rand.Rand) {
		w.pool.NodeLabels = randomPairs("node-role.kubernetes.io/r", random)
	}},
	{"taints", func(w *world, random *rand.Rand) {
		w.pool.Taints = []corev1.Taint{{Key: fmt.Sprint("taint-", random.IntN(3)), Effect: "NoSchedule"}}
	}},
	{"foreign", func(w *world, random *rand.Rand) {
		set := w.randomSet(random)
		w.edit(set, label+"theirs", "1")
		w.editSpec(set, func(spec map[string]any) { spec["theirs"] = "1" })
	}},
	{"unrecord", func(w *world, random *rand.Rand) {
		w.edit(w.randomSet(random), annotation+plan.RecordAnnotation, nil)
	}},
}

var sizeEvents = []event{
	{"zones", func(w *world, random *rand.Rand) { w.zones, w.facts = randomZones(random), "abcd" }},
	{"facts", func(w *world, random *rand.Rand) {
		if w.cloud != onOpenStack {
			w.zones, w.facts = "", randomZones(random)
		}
	}},
	{"replicas", func(w *world, random *rand.Rand) { w.scale(random.Int32N(12)) }},
	{"bounds", func(w *world, random *rand.Rand) { w.autoscale(random.Int32N(5), 5+random.Int32N(8)) }},
	{"ready", func(w *world, _ *rand.Rand) { w.cluster.MakeReady() }},
	{"scaled", func(w *world, random *rand.Rand) { w.edit(w.randomSet(random), replicas, random.Int64N(8)) }},
	{"deleted", func(w *world, random *rand.Rand) { w.remove(w.randomSet(random)) }},
	{"options", func(w *world, random *rand.Rand) {
		w.options.HoldGrowth, w.options.ShrinkAtOnce = random.IntN(2) == 0, random.IntN(2) == 0
	}},
}

// tell runs a seeded story, and returns each event with the digest of the plan that followed it.
func tell(t *testing.T, w *world, events []event, seed uint64) (line string) {
	random := rand.New(rand.NewPCG(seed, uint64(len(w.cloud.name)*100+len(w.api))))
	step := func(name string, want []machineset.Result) {
		changes, err := plan.Diff(want, w.cluster.Objects(), w.options)
		require.NoError(t, err)
		if testing.Verbose() {
			t.Logf("%s/%s/%d, after %s:\n%s", w.cloud.name, w.api, seed, name, changes)
		}
		for _, write := range changes.Writes {
			require.NoError(t, w.cluster.Apply(write))
		}
		line += fmt.Sprintf(" %s:%s", name, digest(t, changes))
	}
	if w.options.Adopt = seed%2 == 0; w.options.Adopt {
		w.install()
		step("adopt", w.want())
	} else {
		step("create", w.want())
		w.cluster.MakeReady()
	}
	for range 7 {
		if len(w.ours(isSet)) == 0 {
			break
		}
		next := events[random.IntN(len(events))]
		next.happen(w, random)
		step(next.name, w.want())
	}
	w.options.Delete = []plan.PoolID{w.id()}
	step("delete", nil)
	return line
}

func TestSeededStoriesGiveTheRecordedPlans(t *testing.T) {
	for name, events := range map[string][]event{"specs": specEvents, "sizes": sizeEvents} {
		t.Run(name, func(t *testing.T) {
			var lines strings.Builder
			for _, c := range []cloud{onAWS, onAzure, onOpenStack} {
				for _, a := range apis {
					for seed := range uint64(4) {
						fmt.Fprintf(&lines, "%s/%s/%d%s\n", c.name, a, seed, tell(t, newWorld(t, c, a), events, seed))
					}
				}
			}
			requireRecorded(t, "stories-of-"+name+".txt", lines.String())
		})
	}
}

func TestMovesGiveTheRecordedPlans(t *testing.T) {
	var text strings.Builder
	move := func(title string, w *world, edit func()) {
		fmt.Fprintf(&text, "# %s\nsizes: %s\n\n", title, w.start().sizes())
		edit()
		for step := 1; !w.plan().Done(); step++ {
			require.Less(t, step, 10, "the move never ends")
			changes := w.apply()
			fmt.Fprintf(&text, "%s\nsizes: %s\n\n", changes, w.sizes())
			w.cluster.MakeReady()
		}
	}
	w := newWorld(t, onAWS, machineAPI)
	move("Zone a gives way to d", w, func() { w.zones = "bcd" })

	w = newWorld(t, onAzure, deployments)
	w.zones = "a"
	move("MachineDeployments gain a zone and change their type", w, func() { w.zones, w.instanceType = "ab", onAzure.types[1] })

	w = newWorld(t, onOpenStack, clusterAPI)
	w.scale(6)
	move("Cluster API MachineSets shrink into one zone", w, func() { w.zones = "c"; w.scale(4) })

	w = newWorld(t, onAWS, machineAPI)
	w.zones = "ab"
	w.autoscale(4, 8)
	move("An autoscaled pool trades b for c", w, func() { w.zones = "ac" })

	requireRecorded(t, "moves.txt", text.String())
}
