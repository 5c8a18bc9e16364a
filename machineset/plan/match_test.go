package plan_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// inSubnets builds a pool of 6 whose one zone has these subnets.
func (w *world) inSubnets(subnets ...string) []machineset.Result {
	provider := machinesettest.Azure()
	provider.Cluster.Zones = []azure.Zone{{Name: "1", ComputeSubnets: subnets}}
	w.scale(6)
	return []machineset.Result{build(w.t, w.api, w.pool, provider)}
}

// subnets gives each set's name, from its zone on, with its subnet and replicas.
func (w *world) subnets() (sets []string) {
	for _, set := range w.all(isSet) {
		_, spec := w.specOf(set)
		subnet := spec["subnet"]
		if interfaces, ok := spec["networkInterfaces"].([]any); ok {
			subnet = interfaces[0].(map[string]any)["subnetName"]
		}
		sets = append(sets, fmt.Sprintf("%s %s=%d", set.GetName()[len("test-x7k2p-worker-eastus"):], subnet, get(set, replicas)))
	}
	return sets
}

func TestASetFollowsItsSubnetHoweverTheFactsListIt(t *testing.T) {
	each(t, []cloud{onAzure}, apis, func(t *testing.T, w *world) {
		reconcile := func(subnets ...string) plan.Plan {
			changes, err := w.cluster.Reconcile(w.inSubnets(subnets...), w.options)
			require.NoError(t, err)
			w.cluster.MakeReady()
			return changes
		}
		reconcile("s1", "s2", "s3")
		before := w.subnets()
		require.Equal(t, []string{"1 s1=2", "1-1 s2=2", "1-2 s3=2"}, before)
		assert.Empty(t, reconcile("s3", "s1", "s2").Writes)
		for _, left := range [][]string{{"s2"}, {"s3", "s1"}, nil} {
			assert.Contains(t, notes(reconcile(left...)), "Kept NotInFacts")
			assert.Equal(t, before, w.subnets(), "with only %v", left)
		}

		reconcile("s0", "s1", "s2", "s3")
		require.Len(t, w.subnets(), 4)
		assert.Equal(t, []string{"1 s1", "1-1 s2", "1-2 s3", "1-3 s0"}, withoutSizes(w.subnets()))
		assert.Empty(t, w.steps(reconcile("s1", "s2", "s3", "s0")))
	})
}

func withoutSizes(sets []string) []string {
	for i, set := range sets {
		sets[i] = set[:len(set)-2]
	}
	return sets
}

func TestAListThatLacksOurLatestSetGivesItsZoneNoSecond(t *testing.T) {
	for _, c := range []struct{ running, first, second string }{{"ac", "acd", "dac"}, {"a", "abc", "acb"}, {"bc", "dbc", "bcd"}} {
		each(t, []cloud{onOpenStack}, apis, func(t *testing.T, w *world) {
			w.start().zones = c.running
			for !w.plan().Done() {
				w.start()
			}
			stale := w.cluster.Objects()
			w.zones = c.first
			w.apply()
			w.zones = c.second
			changes, err := plan.Diff(w.want(), stale, w.options)
			require.NoError(t, err)
			assert.True(t, slices.ContainsFunc(changes.Writes, func(write plan.Write) bool { return w.cluster.Apply(write) != nil }), "a write must fail")
			assert.Len(t, w.all(isSet), len(c.first), c)
		})
	}
}

func TestListsFromBeforeAndAfterADeletionGiveANewSetTheSameName(t *testing.T) {
	each(t, []cloud{onOpenStack}, apis, func(t *testing.T, w *world) {
		w.start().zones, w.options.ShrinkAtOnce = "bc", true
		lists := [][]*object{w.cluster.Objects()}
		for _, write := range w.plan().Writes {
			require.NoError(t, w.cluster.Apply(write))
			lists = append(lists, w.cluster.Objects())
		}
		require.Len(t, w.all(isSet), 2)
		for _, zones := range []string{"dbc", "bcd"} {
			w.zones = zones
			for _, list := range lists {
				changes, err := plan.Diff(w.want(), list, w.options)
				require.NoError(t, err)
				assert.Equal(t, "test-x7k2p-worker-3", setWrites(changes)[slices.IndexFunc(setWrites(changes), isCreate)].Object.GetName())
			}
		}
		w.zones = "bcda"
		w.apply()
		assert.Equal(t, "test-x7k2p-worker-0", w.set("a").GetName(), "a zone that comes back has its old name")
	})
}

var laggingRuns = flag.Int("lagging.runs", 60, "how many stories are planned from lists that lag")

// A cache may lag by any number of writes, but never goes back.
func TestListsThatLagGiveNoZoneTwoSets(t *testing.T) {
	for seed := range *laggingRuns {
		random, w := rand.New(rand.NewPCG(uint64(seed), 1)), newWorld(t, onOpenStack, machineAPI)
		w.options.ShrinkAtOnce = seed%2 == 0
		lists := [][]*object{nil}
		for range 14 {
			if random.IntN(2) == 0 {
				w.zones = randomZones(random)
			}
			w.cluster.MakeReady()
			lists = append(lists, w.cluster.Objects())
			lists = lists[max(0, len(lists)-1-random.IntN(2)*random.IntN(8)):]
			changes, err := plan.Diff(w.want(), lists[0], w.options)
			require.NoError(t, err)
			for _, write := range changes.Writes {
				if w.cluster.Apply(write) != nil {
					break
				}
				lists = append(lists, w.cluster.Objects())
			}
			sets := w.ours(isSet)
			inZones := slices.CompactFunc(slices.Clone(sets), func(a, b *object) bool { return w.cloud.letterOf(a) == w.cloud.letterOf(b) })
			require.Len(t, sets, len(inZones), "seed %d: %s", seed, w.sizes())
		}
	}
}

func isCreate(write plan.Write) bool { return write.Action == plan.Create }

func TestAnotherClusterNameStartsNoSecondFleet(t *testing.T) {
	prod := clusterapi.Options{Namespace: "fleet", ClusterName: "prod"}
	for name, c := range map[string]struct {
		management machineset.Management
		options    clusterapi.Options
	}{
		"on Machine API":  {machineset.MachineAPI, prod},
		"under a new one": {machineset.ClusterAPI, clusterapi.Options{Namespace: "fleet", ClusterName: "production"}},
		"with none":       {machineset.ClusterAPI, clusterapi.Options{}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, onAWS, clusterAPI)
			want := func(management machineset.Management, options clusterapi.Options) []machineset.Result {
				w.pool.Management = management
				result, err := clusterapi.Build(w.pool, w.provider(), options)
				require.NoError(t, err)
				return []machineset.Result{result}
			}
			w.zones, w.pool.SetNames = "a", &machineset.SetNames{Pool: "worker", ByFailureDomain: map[string]string{"us-east-1a": "inherited"}}
			_, err := w.cluster.Reconcile(want(machineset.ClusterAPI, prod), w.options)
			require.NoError(t, err)

			w.zones = "b"
			changes, err := plan.Diff(want(c.management, c.options), w.cluster.Objects(), w.options)
			require.NoError(t, err)
			assert.Empty(t, changes.Writes)
			assert.Equal(t, []string{"Refused ManagementChanged"}, notes(changes))

			w.aws.Cluster.InfraID, c.options.ClusterName = "other-b4q9z", ""
			changes, err = plan.Diff(want(c.management, c.options), w.cluster.Objects(), w.options)
			require.NoError(t, err)
			assert.EqualValues(t, 3, changes.Added, "another cluster's pool of that name is no obstacle")
		})
	}
}
