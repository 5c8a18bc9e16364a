package plan_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

func isMachine(obj *object) bool { return obj.GetKind() == "Machine" }

// withMachines starts five machines in zones a and b, as MachineSets of each API.
func withMachines(t *testing.T, clouds []cloud, test func(*testing.T, *world)) {
	each(t, clouds, apis[:2], func(t *testing.T, w *world) { test(t, w.startMachines()) })
}

func (w *world) startMachines() *world {
	w.zones = "ab"
	w.scale(5)
	w.apply()
	w.cluster.RunMachines()
	w.cluster.SetFloor(5)
	return w
}

func (w *world) ask(options plan.PoolOptions) {
	w.options.Pools = map[string]plan.PoolOptions{w.pool.Name: options}
}

func (w *world) roll() { w.ask(plan.PoolOptions{Rollout: &plan.Rollout{}}) }

// run plans and lets the machines follow until nothing is left to write, and returns how many were replaced.
func (w *world) run() (replaced int32) {
	w.t.Helper()
	for range 50 {
		changes := w.apply()
		if replaced += changes.Replaced; len(changes.Writes) == 0 {
			return replaced
		}
		w.cluster.RunMachines()
	}
	require.Fail(w.t, "the plans do not end", "%s", w.plan())
	return replaced
}

func (w *world) progress() string { return w.plan().Pools[0].UpToDateCondition().Reason }

func (w *world) marked() []*object {
	return w.all(func(obj *object) bool {
		return isMachine(obj) && get(obj, annotation+obj.GroupVersionKind().Group+"/delete-machine") != nil
	})
}

func TestWithoutARolloutMachinesAreOnlyReported(t *testing.T) {
	withMachines(t, clouds, func(t *testing.T, w *world) {
		assert.Equal(t, metav1.ConditionTrue, w.plan().Pools[0].UpToDateCondition().Status)
		before := w.all(isMachine)
		w.instanceType = w.cloud.types[1]
		assert.Zero(t, w.run())
		assert.Equal(t, before, w.all(isMachine))
		assert.Equal(t, "Outdated", w.progress())
		assert.Equal(t, new(int32(0)), w.plan().Pools[0].UpToDate)
		assert.True(t, w.plan().Done())
	})
}

func TestARolloutReplacesEveryMachineAndLeavesNoMark(t *testing.T) {
	withMachines(t, clouds, func(t *testing.T, w *world) {
		old := namesOf(w.all(isMachine))
		w.instanceType = w.cloud.types[1]
		w.roll()
		first := w.plan()
		assert.Equal(t, "RollingOut", first.Condition().Reason)
		growth, err := quota.Machines(first.Growth)
		require.NoError(t, err)
		require.Len(t, growth, 1)
		assert.Equal(t, []any{w.instanceType, int32(1)}, []any{growth[0].InstanceType, growth[0].Replicas})

		assert.EqualValues(t, 5, w.run())
		assert.Equal(t, "a=3 b=2", w.sizes())
		assert.False(t, slices.ContainsFunc(namesOf(w.all(isMachine)), func(name string) bool { return slices.Contains(old, name) }))
		assert.Empty(t, w.marked())
		assert.Nil(t, get(w.set("a"), rolloutState))
		assert.Equal(t, new(int32(5)), w.plan().Pools[0].UpToDate)
		assert.True(t, w.plan().Done())
	})
}

func TestAFailingTypeStopsTheRolloutAndRevertingCleansUp(t *testing.T) {
	withMachines(t, clouds[:1], func(t *testing.T, w *world) {
		old := w.all(isMachine)
		w.instanceType = w.cloud.types[1]
		w.cluster.SetOutages(machinesettest.Outage{InstanceType: w.instanceType, Message: "no capacity"})
		w.roll()
		assert.Zero(t, w.run())
		status := w.plan().Pools[0]
		assert.Equal(t, "RolloutStuck", status.UpToDateCondition().Reason)
		assert.Contains(t, status.UpToDateCondition().Message, "no capacity")
		assert.Contains(t, w.plan().String(), "1 machine failed with Failed: no capacity")

		w.instanceType = w.cloud.types[0]
		w.run()
		assert.Equal(t, old, w.all(isMachine))
		assert.True(t, w.plan().Done())
	})
}

func TestAWithdrawnRolloutTakesBackItsMarksAndNoOthers(t *testing.T) {
	withMachines(t, clouds[:1], func(t *testing.T, w *world) {
		w.instanceType = w.cloud.types[1]
		w.roll()
		w.apply()
		w.cluster.RunMachines()
		mark := w.plan().Writes[0]
		require.Equal(t, plan.ReplacesMachines, mark.Effect)
		require.NoError(t, w.cluster.Apply(mark))
		theirs := w.all(isMachine)[4]
		w.edit(theirs, annotation+theirs.GroupVersionKind().Group+"/delete-machine", "the autoscaler's")
		require.Len(t, w.marked(), 2)

		w.options.Pools = nil
		w.run()
		assert.Equal(t, []string{theirs.GetName()}, namesOf(w.marked()))
		assert.Equal(t, "a=3 b=2", w.sizes())
	})
}

func TestHoldsPauseARollout(t *testing.T) {
	withMachines(t, clouds[:1], func(t *testing.T, w *world) {
		w.instanceType = w.cloud.types[1]
		w.ask(plan.PoolOptions{Rollout: &plan.Rollout{}, HoldGrowth: true})
		assert.Zero(t, w.run())
		assert.Equal(t, "a=3 b=2", w.sizes())
		assert.Equal(t, "ReplacementsHeld", w.progress())

		w.roll()
		w.options.HoldReplacements = true
		w.scale(7)
		assert.Zero(t, w.run())
		assert.Equal(t, "a=4 b=3", w.sizes())
		assert.Equal(t, []string{"Held ReplacementsHeld"}, notes(w.plan()))
	})
}

func TestARolloutWithoutMachinesWritesNothingAndKnowsNothing(t *testing.T) {
	withMachines(t, clouds[:1], func(t *testing.T, w *world) {
		w.instanceType = w.cloud.types[1]
		w.roll()
		w.apply()
		w.cluster.RunMachines()
		unlisted := []func(*object) bool{isMachine}
		if w.api == clusterAPI {
			unlisted = append(unlisted, func(obj *object) bool { return obj.GetKind() == "AWSMachine" })
		}
		for _, kind := range unlisted {
			changes, err := plan.Diff(w.want(), slices.DeleteFunc(w.cluster.Objects(), kind), w.options)
			require.NoError(t, err)
			assert.Empty(t, changes.Writes)
			assert.Equal(t, []string{"Held MachinesUnknown"}, notes(changes))
			assert.Nil(t, changes.Pools[0].UpToDate)
			assert.Equal(t, metav1.ConditionUnknown, changes.Pools[0].UpToDateCondition().Status)
		}
	})
}

func TestANewImageAndAgeCountOnlyOnRequest(t *testing.T) {
	withMachines(t, clouds[:1], func(t *testing.T, w *world) {
		w.aws.Image.ID = "ami-0123456789abcdef1"
		w.roll()
		assert.Zero(t, w.run())
		assert.Equal(t, "UpToDate", w.progress())
		w.ask(plan.PoolOptions{Rollout: &plan.Rollout{NewImage: true}})
		assert.EqualValues(t, 5, w.run())

		w.ask(plan.PoolOptions{Rollout: &plan.Rollout{CreatedBefore: new(w.all(isMachine)[2].GetCreationTimestamp())}})
		assert.EqualValues(t, 2, w.run())
	})
}

func TestWhatWebhooksAndProvidersAddOutdatesNoMachine(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).startMachines()
	for _, machine := range w.all(isMachine) {
		put(machine, "spec providerSpec value deviceIndex", int64(0))
		put(machine, "spec providerID", "aws:///i-1")
		put(machine, "spec providerSpec value metadata", map[string]any{"creationTimestamp": nil})
		w.edit(machine, label+"machine.openshift.io/zone", "us-east-1a")
	}
	assert.Equal(t, "UpToDate", w.progress())
	w.edit(w.all(isMachine)[0], "spec providerSpec value spotMarketOptions", map[string]any{})
	assert.Equal(t, new(int32(4)), w.plan().Pools[0].UpToDate, "a field that the set has dropped does")
}

func TestARolloutWhoseNewMachinesAreOutdatedTooStops(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).startMachines()
	w.roll()
	var replaced int32
	for range 20 {
		for _, machine := range w.all(isMachine) {
			w.edit(machine, "spec providerSpec value keyName", "added by a policy")
		}
		replaced += w.apply().Replaced
		w.cluster.RunMachines()
	}
	assert.Zero(t, replaced)
	w.edit(w.all(isMachine)[5], "spec providerSpec value keyName", "added by a policy")
	assert.Equal(t, []string{"Refused RolloutStuck"}, notes(w.plan()))
	assert.Contains(t, w.plan().Notes[0].Message, "keyName")
}

func TestOnlyTheMachinesOfOurSetsAreTouched(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).startMachines()
	for name, estrange := range map[string]func(*object){
		"orphan":  func(obj *object) { obj.SetOwnerReferences(nil) },
		"earlier": func(obj *object) { get(obj, "metadata ownerReferences").([]any)[0].(map[string]any)["uid"] = "gone" },
		"not-kept": func(obj *object) {
			get(obj, "metadata ownerReferences").([]any)[0].(map[string]any)["controller"] = false
		},
	} {
		stranger := w.all(isMachine)[0]
		stranger.SetName(name)
		stranger.SetUID("")
		estrange(stranger)
		w.put(stranger)
	}
	strangers := w.all(isMachine)[5:]
	master := w.all(isMachine)[0]
	w.edit(master, label+"machine.openshift.io/cluster-api-machine-role", "master")
	w.instanceType = w.cloud.types[1]
	w.roll()
	assert.EqualValues(t, 4, w.run())
	assert.Subset(t, w.all(isMachine), strangers)
	assert.Contains(t, namesOf(w.all(isMachine)), master.GetName())
}

func TestNodeLabelsAndTaintsReachRunningMachines(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).startMachines()
	w.pool.NodeLabels, w.pool.Taints = map[string]string{"tier": "gold"}, []corev1.Taint{{Key: "k", Value: "1", Effect: "NoSchedule"}}
	assert.Equal(t, "Outdated", w.progress())

	w.ask(plan.PoolOptions{Rollout: &plan.Rollout{}, UpdateInPlace: true})
	assert.Zero(t, w.run())
	w.pool.NodeLabels["tier"] = "silver"
	assert.Zero(t, w.run())
	for _, machine := range w.all(isMachine) {
		assert.Equal(t, "silver", get(machine, "spec metadata labels tier"))
		assert.Len(t, get(machine, "spec taints"), 1)
	}
	for name, change := range map[string]func(){
		"a label is removed":      func() { w.pool.NodeLabels = nil },
		"a taint's value changes": func() { w.pool.Taints[0].Value = "2" },
	} {
		change()
		assert.EqualValues(t, 5, w.run(), name)
	}
}

func TestAPoolReplacesAnotherInEitherAPI(t *testing.T) {
	for _, to := range apis {
		onEachAPI(t, func(t *testing.T, old *world) {
			old.zones = "a"
			old.autoscale(1, 9)
			old.edit(old.start().set("a"), replicas, int64(4))
			old.cluster.MakeReady()
			old.cluster.SetFloor(4)

			w := old.another("successor")
			w.api, w.zones, w.options.Delete = to, "bc", []plan.PoolID{old.id()}
			w.ask(plan.PoolOptions{Replaces: old.id()})
			w.cluster.SetOutages(machinesettest.Outage{Zone: "us-east-1c"})
			w.start().apply()
			assert.Equal(t, "a=2[1,2] b=2[1,5] c=2[0,4]", old.sizes()+" "+w.sizes())
			assert.Equal(t, []string{"Held AwaitingMachines"}, notes(w.plan()))

			w.cluster.SetOutages()
			w.start().apply()
			assert.Empty(t, w.all(func(obj *object) bool { return old.owns(obj) }))
			assert.True(t, w.plan().Done())
		})
	}
}

func TestBadPoolOptions(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	budgets := func(surge, unavailable intstr.IntOrString) plan.PoolOptions {
		return plan.PoolOptions{Rollout: &plan.Rollout{MaxSurge: &surge, MaxUnavailable: &unavailable}}
	}
	for problem, options := range map[string]plan.PoolOptions{
		"are both zero":            budgets(intstr.FromString("0%"), intstr.FromInt32(0)),
		`maxSurge is "-1"`:         budgets(intstr.FromInt32(-1), intstr.FromInt32(1)),
		`maxSurge is "2"`:          budgets(intstr.FromString("2"), intstr.FromInt32(1)),
		`maxUnavailable is "101%"`: budgets(intstr.FromInt32(1), intstr.FromString("101%")),
		"needs both a cluster":     {Replaces: plan.PoolID{Name: "old"}},
		"is also wanted":           {Replaces: w.id()},
		"is for no pool":           {},
	} {
		name := w.pool.Name
		if strings.Contains(problem, "no pool") {
			name = "wroker"
		}
		_, err := plan.Diff[*object](w.want(), nil, plan.Options{Pools: map[string]plan.PoolOptions{name: options}})
		require.ErrorIs(t, err, plan.ErrInvalidPool)
		assert.ErrorContains(t, err, problem)
	}
}

func TestWhatAProviderWritesOnItsMachineIsNotANewSpec(t *testing.T) {
	w := newWorld(t, onAWS, clusterAPI).startMachines()
	for _, machine := range w.all(func(obj *object) bool { return obj.GetKind() == "AWSMachine" }) {
		put(machine, "spec providerID", "aws:///i-1")
		w.edit(machine, "spec instanceID", "i-1")
	}
	w.aws.Image.ID = "ami-0123456789abcdef1" // so that the machines are of another template
	assert.Equal(t, "UpToDate", w.progress())
}

func TestWithoutASurgeAFutileRolloutStopsToo(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.apply() // one machine in each zone
	w.cluster.RunMachines()
	w.ask(plan.PoolOptions{Rollout: &plan.Rollout{
		MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(1)), CreatedBefore: new(metav1.Unix(1<<32, 0)),
	}})
	assert.EqualValues(t, 1, w.run())
	assert.Equal(t, []string{"Refused RolloutStuck"}, notes(w.plan()))
	assert.Equal(t, "a=1 b=1 c=1", w.sizes())
}

// readiness sets Cluster API Machines' Ready condition.
func (w *world) readiness(status string, machines ...*object) {
	for _, machine := range machines {
		w.edit(machine, "status conditions", []any{map[string]any{"type": "Ready", "status": status}})
	}
}

func TestMachinesOutOfReachAreNotTakenForUnready(t *testing.T) {
	w := newWorld(t, onAWS, clusterAPI).startMachines()
	w.readiness("Unknown", w.all(isMachine)...)
	w.zones, w.instanceType = "ac", w.cloud.types[1]
	assert.Zero(t, w.plan().Removed)
	w.roll()
	assert.Zero(t, w.plan().Removed)

	w.options.Pools = nil
	w.edit(w.set("b"), "status readyReplicas", int64(0))
	w.edit(w.set("b"), "status conditions", []any{map[string]any{"type": "MachinesReady", "status": "Unknown"}})
	changes, err := plan.Diff(w.want(), slices.DeleteFunc(w.cluster.Objects(), isMachine), w.options)
	require.NoError(t, err)
	assert.Zero(t, changes.Removed, "the set's own condition tells too")
}

func TestAnOutdatedMachineThatRebootsWaitsForItsReplacement(t *testing.T) {
	w := newWorld(t, onAWS, clusterAPI).startMachines()
	rebooting := w.all(isMachine)[1]
	w.readiness("False", rebooting)
	w.instanceType = w.cloud.types[1]
	w.roll()
	assert.Zero(t, w.apply().Removed)
	w.cluster.RunMachines()
	w.apply()
	assert.Equal(t, []string{rebooting.GetName()}, namesOf(w.marked()), "and is then the first to go")
}

func TestEachNewMachineReleasesAnOutdatedOneThatIsNotReady(t *testing.T) {
	for readiness, replaced := range map[string]int32{"False": 5, "Unknown": 0} {
		w := newWorld(t, onAWS, clusterAPI).startMachines()
		w.readiness(readiness, w.all(isMachine)[2:]...)
		w.instanceType = w.cloud.types[1]
		w.roll()
		assert.Zero(t, w.apply().Removed)
		w.cluster.RunMachines()
		assert.Equal(t, replaced, w.run(), readiness)
	}
}

// failWithNode has a running Machine API machine of zone a report a failure.
func (w *world) failWithNode(readyInSet int64) {
	w.edit(w.all(isMachine)[1], "status phase", "Failed")
	w.report(3, readyInSet)
}

func TestAFailedMachineGoesAtOnceUnlessItsNodeIsStillReady(t *testing.T) {
	for readyInSet, removed := range map[int64]int32{2: 1, 3: 0} {
		w := newWorld(t, onAWS, machineAPI).startMachines()
		w.failWithNode(readyInSet)
		w.instanceType = w.cloud.types[1]
		w.roll()
		assert.Equal(t, removed, w.apply().Removed)
		w.cluster.RunMachines()
		w.run()
		assert.Equal(t, string(plan.ReasonUpToDate), w.progress())
	}
}

func TestAFailedMachineWhoseNodeIsReadyCountsOnlyWhenItWouldGo(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).startMachines()
	w.failWithNode(3)
	w.zones = "bc"
	assert.Zero(t, w.plan().Removed, "it waits for its successor")

	w.zones = "a"
	w.scale(3)
	assert.EqualValues(t, 1, w.plan().Removed, "it releases no other")

	w.zones = "ab"
	w.scale(4)
	assert.EqualValues(t, 1, w.plan().Removed, "it holds no scale-down")
}

func TestAScaleDownWaitsIfEitherOfTwoFailedMachinesMayBeTheWorkingOne(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).startMachines()
	w.failWithNode(2)
	w.edit(w.all(isMachine)[2], "status phase", "Failed")
	w.edit(w.all(isMachine)[4], "status phase", "Failed")
	w.edit(w.set("b"), "status readyReplicas", int64(1))
	w.scale(3)
	w.cluster.SetFloor(0)
	w.apply()
	assert.Equal(t, "a=3 b=1", w.sizes())
}

func TestARolloutReplacesFailedMachinesThatAllWorkOneByOne(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).startMachines()
	w.failWithNode(3)
	w.edit(w.all(isMachine)[2], "status phase", "Failed")
	w.instanceType = w.cloud.types[1]
	w.roll()
	assert.Zero(t, w.apply().Removed)
	w.cluster.RunMachines()
	w.report(4, 4)
	assert.EqualValues(t, 1, w.apply().Removed)
	require.Len(t, w.marked(), 1)
	assert.Equal(t, "Failed", get(w.marked()[0], "status phase"))
}

func TestQuotaIsAskedBeforeAMachineIsGivenUp(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).startMachines()
	w.instanceType = w.cloud.types[1]
	w.ask(plan.PoolOptions{Rollout: &plan.Rollout{MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromInt32(2))}})
	w.options.Admit = func([]machineset.Object) error { return errors.New("no quota") }
	assert.Zero(t, w.run())
	assert.Contains(t, w.plan().Pools[0].UpToDateCondition().Message, "no quota")
}

func TestANewTypeInANewZoneKeepsWithinTheSurge(t *testing.T) {
	withMachines(t, clouds[:1], func(t *testing.T, w *world) {
		w.zones, w.instanceType = "c", w.cloud.types[1]
		w.roll()
		assert.EqualValues(t, 1, w.plan().Added)
		assert.Equal(t, "RollingOut", w.progress())
		w.run()
		assert.Equal(t, "c=5", w.sizes())
	})
}

func TestHoldingReplacementsKeepsAReplacedPool(t *testing.T) {
	old := newWorld(t, onAWS, machineAPI).start()
	w := old.another("successor")
	w.ask(plan.PoolOptions{Replaces: old.id(), HoldReplacements: true})
	w.start().apply()
	assert.Equal(t, "a=1 b=1 c=1", old.sizes())
	assert.Equal(t, []string{"Held ReplacementsHeld"}, notes(w.plan()))
	w.ask(plan.PoolOptions{Replaces: old.id()})
	assert.Equal(t, plan.ReplacesMachines, w.plan().Writes[len(w.plan().Writes)-1].Effect)
}

func TestAPoolIsNotDeletedUntilItsMachinesAreGone(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).startMachines()
	changes, err := plan.Diff(nil, w.all(isMachine), plan.Options{Delete: []plan.PoolID{w.id()}})
	require.NoError(t, err)
	assert.Equal(t, []string{"Held Terminating"}, notes(changes))
}

func FuzzRolloutAnnotation(f *testing.F) {
	w := newWorld(f, onAWS, machineAPI).startMachines()
	w.instanceType = w.cloud.types[1]
	w.roll()
	w.apply()
	want, live := w.want(), w.cluster.Objects()
	for _, set := range w.ours(isSet) {
		if stored, rolling := get(set, rolloutState).(string); rolling {
			f.Add(stored, stored)
			f.Add(stored, "")
		}
	}
	f.Add(`{"base":2147483647,"surge":2147483647}`, `{"base":0,"surge":-2147483648}`)
	f.Fuzz(func(t *testing.T, first, second string) {
		texts, cluster := []string{first, second}, new(machinesettest.Cluster)
		for _, obj := range live {
			if obj = obj.DeepCopy(); isSet(obj) {
				require.NoError(t, unstructured.SetNestedField(obj.Object, texts[0], strings.Fields(rolloutState)...))
				texts = texts[1:]
			}
			require.NoError(t, cluster.Put(obj))
		}
		cluster.SetFloor(5)
		changes, err := cluster.Reconcile(want, w.options)
		require.NoError(t, err)
		require.Zero(t, changes.Added, "the one machine of surge is asked for already:\n%s", changes)
	})
}
