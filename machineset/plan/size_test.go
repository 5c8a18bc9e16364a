package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

func TestReorderingZonesChangesNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		for _, resize := range []func(){func() { w.scale(4) }, func() { w.autoscale(1, 2) }, func() { w.autoscale(4, 8) }} {
			resize()
			w.zones = "abc"
			w.start().start()
			w.zones = "cab"
			assert.Empty(t, w.plan().Writes)
		}
	})
}

func TestAnEvenSpreadIsNotReshuffled(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.edit(w.set("c"), replicas, int64(2))
	w.scale(4)
	assert.Empty(t, w.plan().Writes)
	w.scale(5)
	w.apply()
	assert.Equal(t, "a=2 b=1 c=2", w.sizes())
}

func TestAPlainScaleDownIsNotHeld(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.scale(9)
		w.apply() // and no machine becomes ready
		w.scale(2)
		changes := w.apply()
		assert.Equal(t, "a=1 b=1 c=0", w.sizes())
		assert.EqualValues(t, 7, changes.Removed)
		assert.Empty(t, changes.Notes)
		assert.Equal(t, plan.ReasonScaled, changes.Writes[0].Reason)
		assert.Equal(t, plan.RunningMachines, changes.Writes[0].Effect)
	})
}

func TestMachinesThatMoveAreAddedFirst(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.scale(6)
		w.start()
		w.zones = "ab"
		changes := w.apply()
		assert.Equal(t, "a=3 b=3 c=2", w.sizes())
		assert.Equal(t, []string{"Held AwaitingMachines"}, notes(changes))
		assert.False(t, w.plan().Done())

		w.edit(w.set("a"), "status readyReplicas", int64(3))
		w.apply()
		assert.Equal(t, "a=3 b=3 c=1", w.sizes(), "one goes for the one that is ready")

		w.cluster.MakeReady()
		changes = w.apply()
		assert.Equal(t, []string{"Delete set c"}, w.setSteps(changes))
		assert.EqualValues(t, 1, changes.Removed)
		assert.True(t, w.plan().Done())
	})
}

func TestAnAddedZoneTakesItsShareOnceItIsReady(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.scale(4)
		w.start()
		w.zones = "abcd"
		w.start()
		assert.Equal(t, "a=2 b=1 c=1 d=1", w.sizes())
		w.apply()
		assert.Equal(t, "a=1 b=1 c=1 d=1", w.sizes())
	})
}

func TestOnlyTheMovingPartOfAScaleDownWaits(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.scale(9)
	w.start()
	w.zones = "d"
	w.scale(2)
	changes := w.apply()
	assert.Equal(t, "c=2 d=2", w.sizes())
	assert.Equal(t, "Create set d", w.steps(changes)[0])
}

func TestAStatusOlderThanTheSpecReleasesNothing(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.zones = "abd"
	w.start()
	w.edit(w.set("d"), "metadata generation", int64(2))
	w.edit(w.set("d"), "status observedGeneration", int64(1))
	assert.Empty(t, w.plan().Writes)
	w.edit(w.set("d"), "status observedGeneration", int64(2))
	assert.Equal(t, []string{"Delete set c"}, w.steps(w.plan()))
}

func TestMachinesThatASetStillHasAreNotAwaited(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.edit(w.set("a"), replicas, int64(0))
	w.edit(w.set("b"), replicas, int64(2))
	w.apply()
	assert.Equal(t, "a=1 b=1 c=1", w.sizes())
}

func TestShrinkAtOnceStillGrowsFirst(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.start()
		w.zones, w.options.ShrinkAtOnce = "bcd", true
		changes := w.apply()
		assert.Equal(t, []string{"Create set d", "Delete set a"}, w.setSteps(changes))
		assert.Equal(t, plan.ReasonZoneRemoved, setWrites(changes)[1].Reason)
	})
}

func TestHoldGrowthHoldsOnlyGrowthAndWhatWaitsForIt(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.start()
		w.scale(4)
		w.zones, w.options.HoldGrowth, w.pool.MachineLabels = "abd", true, map[string]string{"tier": "gold"}
		changes := w.apply()
		assert.Equal(t, "a=1 b=1 c=1", w.sizes())
		assert.Equal(t, "gold", get(w.set("a"), machineLabels+"tier"))
		assert.Equal(t, []string{"Held AwaitingMachines", "Held GrowthHeld"}, notes(changes))
		assert.Empty(t, changes.Growth)

		w.scale(1)
		w.apply()
		assert.Equal(t, "a=1 b=0 d=0", w.sizes())
	})
}

func TestShrinkAtOnceDoesNotOvertakeHeldGrowth(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.zones, w.options.HoldGrowth, w.options.ShrinkAtOnce = "d", true, true
	assert.Empty(t, w.plan().Writes)
}

func TestLateZonesKeepTheirPartsWhileOneIsHeld(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.autoscale(3, 14)
		w.remove(w.start().set("b"))
		for _, autoscaler := range w.ours(func(obj *object) bool { return isAutoscaler(obj) && w.cloud.letterOf(obj) == "b" }) {
			w.remove(autoscaler)
		}
		w.zones, w.options.HoldGrowth = "", true
		w.apply()
		assert.Equal(t, "a=1[1,5] c=1[1,4] d=0[0,2]", w.sizes())
	})
}

func TestQuotaSeesOnlyTheIncrease(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.autoscale(3, 30)
		w.start()
		if w.api == machineAPI {
			w.edit(w.set("a"), annotation+"machine.openshift.io/cluster-api-autoscaler-node-group-max-size", "10")
		}
		w.autoscale(5, 30)
		machines, err := quota.Machines(w.plan().Growth)
		require.NoError(t, err)
		require.Len(t, machines, 2)
		for _, m := range machines {
			assert.Equal(t, w.instanceType, m.InstanceType)
			assert.Equal(t, [3]int32{1, 0, 0}, [3]int32{m.Replicas, m.MaxReplicas, m.Surge})
		}
	})
}

func TestAZoneThatDropsOutOfTheFactsKeepsItsSet(t *testing.T) {
	each(t, clouds[:2], apis, func(t *testing.T, w *world) {
		w.zones, w.facts = "", "abc"
		w.start()
		w.facts = "ab"
		changes := w.plan()
		assert.Empty(t, changes.Writes)
		assert.Equal(t, []string{"Kept NotInFacts"}, notes(changes))
		assert.True(t, changes.Done())

		w.scale(5)
		w.start()
		assert.Equal(t, "a=2 b=2 c=1", w.sizes(), "it counts, but does not grow")
		w.zones = "ab"
		w.start().apply()
		assert.Equal(t, "a=3 b=2", w.sizes(), "it leaves once the pool excludes it")
	})
}

func TestAZoneThatAppearsInTheFactsTakesOnlyGrowth(t *testing.T) {
	each(t, clouds[:2], apis, func(t *testing.T, w *world) {
		w.zones, w.facts = "", "bc"
		w.scale(6)
		w.start()
		w.facts = "abc"
		w.start().start()
		assert.Equal(t, "a=0 b=3 c=3", w.sizes())
		w.scale(7)
		w.start().start()
		assert.Equal(t, "a=1 b=3 c=3", w.sizes())
	})
}

func TestAnAutoscalersCountIsOnlyBroughtIntoRange(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.zones = "a"
		w.autoscale(1, 5)
		w.start()
		w.edit(w.set("a"), replicas, int64(4))
		assert.Empty(t, w.plan().Writes)

		w.instanceType = w.cloud.types[1]
		w.apply()
		assert.Equal(t, "a=4[1,5]", w.sizes(), "another change does not write the old count back")
		w.autoscale(1, 3)
		w.apply()
		assert.Equal(t, "a=3[1,3]", w.sizes())
		w.autoscale(5, 9)
		w.apply()
		assert.Equal(t, "a=5[5,9]", w.sizes())
	})
}

func TestAutoscalingComesAndGoes(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.start()
		w.autoscale(0, 2)
		w.apply()
		assert.Equal(t, "a=1[0,1] b=1[0,1] c=0", w.sizes())
		if w.api == machineAPI {
			assert.Len(t, w.all(isAutoscaler), 2, "that API refuses a maximum of zero")
		}
		assert.Equal(t, "4", get(w.set("a"), annotation+"capacity.cluster-autoscaler.kubernetes.io/cpu"))

		w.scale(3)
		w.apply()
		assert.Equal(t, "a=1 b=1 c=1", w.sizes())
		assert.Len(t, w.set("a").GetAnnotations(), 3, "only our marks and the record are left")
	})
}

func TestAnAutoscaledPoolCarriesItsMachinesToOtherZones(t *testing.T) {
	busy := func(w *world, least int32) plan.Plan {
		w.zones = "a"
		w.autoscale(least, 30)
		w.apply()
		w.edit(w.set("a"), replicas, int64(12))
		w.cluster.MakeReady()
		w.zones = "abc"
		return w.apply()
	}
	onEachAPI(t, func(t *testing.T, w *world) {
		assert.Equal(t, []string{"Held AwaitingMachines"}, notes(busy(w, 3)))
		assert.Equal(t, "a=12[1,12] b=1[1,10] c=1[1,10]", w.sizes())
		w.cluster.MakeReady()
		assert.EqualValues(t, 2, w.apply().Removed)
		assert.Equal(t, "a=10[1,10] b=1[1,10] c=1[1,10]", w.sizes())

		w.deletePool()
		assert.Zero(t, busy(w, 0).Removed)
		assert.Equal(t, "a=12[0,12] b=1[0,10] c=1[0,10]", w.sizes(), "whatever the minimum")
		w.zones = "d"
		w.apply()
		assert.Equal(t, "a=12[0,12] d=12[0,30]", w.sizes(), "machines on their way are not counted twice")
	})
}

func TestAMaximumThatIsRaisedToWaitDoesNotSwayTheSplit(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.zones = "ba"
		w.autoscale(2, 7)
		w.apply()
		w.edit(w.set("a"), replicas, int64(5))
		w.edit(w.set("b"), replicas, int64(0))
		w.zones = "ab"
		w.apply()
		assert.Equal(t, "a=5[1,5] b=2[1,4]", w.sizes())
		assert.Contains(t, get(w.set("a"), record), `"share":{"min":1,"max":3},`)
		w.cluster.MakeReady()
		w.apply()
		assert.Equal(t, "a=3[1,3] b=2[1,4]", w.sizes())
	})
}

func TestASetThatSomeoneElseAutoscalesKeepsItsSize(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.start()
		if w.api == machineAPI {
			w.put(foreignAutoscaler("theirs", w.set("a").GetName()))
		} else {
			w.edit(w.set("a"), minSize, "1")
			w.edit(w.set("a"), maxSize, "9")
		}
		w.edit(w.set("a"), replicas, int64(7))
		changes := w.plan()
		assert.Empty(t, changes.Writes)
		assert.Equal(t, []string{"Refused ForeignAutoscaler"}, notes(changes))
	})
}

func foreignAutoscaler(name, target string) *object {
	return &object{Object: map[string]any{
		"apiVersion": "autoscaling.openshift.io/v1beta1", "kind": "MachineAutoscaler",
		"metadata": map[string]any{"name": name, "namespace": "openshift-machine-api"},
		"spec":     map[string]any{"minReplicas": 1, "maxReplicas": 9, "scaleTargetRef": map[string]any{"kind": "MachineSet", "name": target}},
	}}
}
