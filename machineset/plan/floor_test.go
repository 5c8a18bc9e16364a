package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/machineset/machinesettest"
)

// report gives zone a's set the status that a controller would.
func (w *world) report(replicas, ready int64) {
	set := w.set("a")
	set.SetGeneration(1)
	w.edit(set, "status", map[string]any{"replicas": replicas, "readyReplicas": ready, "observedGeneration": int64(1)})
}

func TestTheFloorNeedsNoRecord(t *testing.T) {
	for _, text := range []any{nil, "{", `{"version":999}`} {
		onEachAPI(t, func(t *testing.T, w *world) {
			w.zones = "a"
			w.start().zones = "b"
			w.apply()
			w.edit(w.set("b"), record, text)
			w.apply()
			assert.Equal(t, "a=3 b=3", w.sizes())
			w.cluster.MakeReady()
			w.apply()
			assert.Equal(t, "b=3", w.sizes())
		})
	}
}

func TestMachinesThatClusterAPIStillCountsReleaseNothing(t *testing.T) {
	onClusterAPI(t, func(t *testing.T, w *world) {
		w.zones = "ab"
		w.scale(2)
		w.start().report(2, 2) // seconds after a scale-down
		w.zones = "a"
		assert.Empty(t, w.plan().Writes)
		w.report(2, 1)
		w.apply()
		assert.Equal(t, "a=2 b=1", w.sizes())
	})
}

func TestMachineAPIMayKeepANotReadyNodeAndRemoveAReadyOne(t *testing.T) {
	for a, sizes := range map[api]string{machineAPI: "a=3 b=3", clusterAPI: "a=2 b=3"} {
		w := newWorld(t, onAWS, a)
		w.zones = "a"
		w.start().report(3, 2)
		w.zones = "b"
		w.apply()
		assert.Equal(t, sizes, w.sizes())
	}
}

func TestListedMachinesTellWhichUnreadyOnesGoFirst(t *testing.T) {
	for name, test := range map[string]struct {
		policy, failure, sizes string
	}{
		"those with no Node do":                  {"Random", "", "a=3"},
		"unless the oldest go first":             {"Oldest", "", "a=5"},
		"but failed ones do whatever the policy": {"Oldest", "no capacity", "a=3"},
	} {
		w := newWorld(t, onAWS, machineAPI)
		w.zones = "a"
		w.apply()
		w.edit(w.set("a"), "spec deletePolicy", test.policy)
		w.cluster.RunMachines()
		w.cluster.SetOutages(machinesettest.Outage{Message: test.failure})
		w.scale(5)
		w.run()
		w.scale(3)
		w.apply()
		assert.Equal(t, test.sizes, w.sizes(), name)
	}

	w := newWorld(t, onAWS, machineAPI).startMachines()
	w.report(3, 2)
	w.scale(3)
	w.cluster.SetFloor(3)
	changes := w.apply()
	assert.Equal(t, "a=2 b=2", w.sizes(), "one with a NotReady Node does not")
	assert.Equal(t, []string{"Held AwaitingMachines"}, notes(changes))
}

func TestADeletedMachineDoesNotStandInForAnUnreadyOne(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.zones = "ab"
		w.scale(4)
		w.start().report(3, 2) // one too many, and either that or another is unready
		w.zones = "a"
		w.scale(2)
		w.apply()
		assert.Equal(t, "a=2 b=1", w.sizes())
	})
}
