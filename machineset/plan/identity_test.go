package plan_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/plan"
)

const (
	clusterLabel   = "machine.openshift.io/cluster-api-cluster"
	capacityLabels = annotation + "capacity.cluster-autoscaler.kubernetes.io/labels"
)

// copyAs returns a set under another name, which also selects other machines.
func copyAs(t tester, set *object, name string) *object {
	text, err := set.MarshalJSON()
	require.NoError(t, err)
	copied := &object{}
	require.NoError(t, copied.UnmarshalJSON([]byte(strings.ReplaceAll(string(text), `"`+set.GetName()+`"`, `"`+name+`"`))))
	copied.SetUID("")
	copied.SetCreationTimestamp(metav1.Time{})
	return copied
}

func TestASetKeepsItsLiveNameAndSelector(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.zones = "a"
		w.start()
		old := copyAs(t, w.set("a"), "test-x7k2p-worker")
		w.remove(w.set("a"))
		w.put(old)
		assert.Empty(t, w.plan().Writes)

		w.autoscale(4, 5)
		w.pool.Role = "infra"
		w.apply()
		assert.Equal(t, []string{"test-x7k2p-worker"}, namesOf(w.all(isSet)))
		assert.Equal(t, get(old, "spec selector"), get(w.set("a"), "spec selector"))
		assert.Equal(t, "a=4[4,5]", w.sizes())
	})
}

func TestALabelInTheSelectorNeverChanges(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.pool.MachineLabels = map[string]string{"tier": "gold"}
	w.start()
	w.edit(w.set("a"), "spec selector matchLabels tier", "gold")
	w.pool.MachineLabels = nil
	w.apply()
	assert.Equal(t, "gold", get(w.set("a"), machineLabels+"tier"))
	assert.Nil(t, get(w.set("b"), machineLabels+"tier"))
}

func TestASubnetByFilterOrByIDIsTheSameSet(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.zones = "a"
		w.install()
		w.aws.Cluster.Subnets = []aws.Subnet{{ID: "subnet-0a", Zone: "us-east-1a"}}
		w.options.Adopt = true
		w.scale(5)
		w.apply()
		w.apply()
		assert.Equal(t, "a=5", w.sizes())
		assert.Len(t, w.all(isSet), 1)
		assert.Equal(t, map[string]any{"id": "subnet-0a"}, w.spec("a")["subnet"])
	})
}

func TestANamePrefixProvesNothing(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.another("worker-gpu").install()
	theirs := w.cluster.Objects()
	w.options.Adopt = true
	w.start().deletePool()
	assert.Equal(t, theirs, w.cluster.Objects())
}

func TestANewSetWhoseIndexIsHeldTakesAFreeName(t *testing.T) {
	each(t, []cloud{onOpenStack}, apis, func(t *testing.T, w *world) {
		w.autoscale(3, 6)
		w.start()
		w.zones = "dbc"
		w.start().apply()
		const name = "test-x7k2p-worker-3"
		assert.Equal(t, []string{"test-x7k2p-worker-1", "test-x7k2p-worker-2", name}, namesOf(w.ours(isSet)))
		assert.Equal(t, "b=1[1,2] c=1[1,2] d=1[1,2]", w.sizes())
		for _, obj := range w.cluster.Objects() {
			text, err := obj.MarshalJSON()
			require.NoError(t, err)
			assert.NotContains(t, string(text), "worker-0")
			assert.Equal(t, w.cloud.letterOf(obj) == "d", strings.HasPrefix(obj.GetName(), name))
		}
	})
}

func TestAutoscalersFollowSetsThatComeBackUnderOtherNames(t *testing.T) {
	w := newWorld(t, onOpenStack, machineAPI)
	w.autoscale(3, 6)
	for _, set := range w.start().ours(isSet) {
		w.remove(set)
	}
	w.zones = "cab"
	assert.Empty(t, w.apply().Notes)
	assert.Equal(t, "a=1[1,2] b=1[1,2] c=1[1,2]", w.sizes())
}

func TestANameClashHoldsBackTheSetItsTemplateAndItsAutoscaler(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.autoscale(3, 6)
		w.put(w.build().Sets[0].Object) // with the pool's label, but no owner
		theirs := w.cluster.Objects()[0]
		changes := w.apply()
		assert.Equal(t, "b=1[1,2] c=1[1,2]", w.sizes())
		assert.Len(t, changes.Writes, 4)
		assert.Equal(t, []string{"Refused NameTaken"}, notes(changes))
		assert.Equal(t, theirs.GetName(), changes.Notes[0].Name)
		w.deletePool()
		assert.Equal(t, []*object{theirs}, w.cluster.Objects())
	})
}

func TestANameInTheOtherAPIIsTaken(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.install()
	w.api = clusterAPI
	assert.Empty(t, w.plan().Writes)
	assert.Equal(t, []string{"Refused NameTaken"}, notes(w.plan()))
}

func TestAnAutoscalersNameCanBeTaken(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.put(foreignAutoscaler(w.set("a").GetName(), "another-set"))
	w.autoscale(3, 6)
	assert.Equal(t, []string{"Refused NameTaken"}, notes(w.apply()))
	assert.Equal(t, "a=1 b=1[1,2] c=1[1,2]", w.sizes())
}

func TestRemovingAnyMarkLetsGoOfASet(t *testing.T) {
	for _, mark := range []string{annotation + plan.OwnerAnnotation, annotation + machineset.FailureDomainAnnotation, label + machineset.PoolLabel, label + clusterLabel} {
		w := newWorld(t, onAWS, machineAPI).start()
		w.edit(w.set("a"), mark, nil)
		assert.Equal(t, []string{"Delete set b", "Delete set c"}, w.steps(w.deletePool()), mark)
	}
}

func TestACopyOfOurSetIsNeverWritten(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.put(copyAs(t, w.set("a"), "a-copy"))
	w.scale(4)
	changes := w.apply()
	require.Len(t, changes.Writes, 1)
	assert.Equal(t, "test-x7k2p-worker-us-east-1a", changes.Writes[0].Object.GetName())
	assert.Equal(t, []string{"Refused Duplicate"}, notes(changes))
	assert.Equal(t, []string{"Delete set b", "Delete set c"}, w.steps(w.deletePool()))
}

func TestATerminatingSetIsAwaited(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.edit(w.set("a"), "metadata deletionTimestamp", "2026-01-01T00:00:00Z")
	assert.Empty(t, w.plan().Writes)
	w.deletePool()
	assert.Equal(t, []string{"Held Terminating"}, notes(w.deletePool()))
	assert.False(t, w.deletePool().Done())
}

func TestChangingAPoolsAPIIsRefused(t *testing.T) {
	for _, to := range apis {
		onEachAPI(t, func(t *testing.T, w *world) {
			from := w.start().api
			w.api, w.zones = to, "bcd"
			if changes := w.plan(); from == to {
				assert.NotEmpty(t, changes.Writes)
			} else {
				assert.Empty(t, changes.Writes)
				assert.Equal(t, []string{"Refused ManagementChanged"}, notes(changes))
			}
		})
	}
}

func TestOnlyTheAuthoritativeTwinIsWritten(t *testing.T) {
	for _, c := range []struct {
		spec, status string
		pool         api
		written      string
	}{
		{"MachineAPI", "MachineAPI", machineAPI, "machine.openshift.io/v1beta1"},
		{"ClusterAPI", "ClusterAPI", clusterAPI, "cluster.x-k8s.io/v1beta2"},
		{"MachineAPI", "MachineAPI", clusterAPI, ""},
		{"ClusterAPI", "ClusterAPI", machineAPI, ""},
		{"ClusterAPI", "Migrating", machineAPI, ""},
		{"ClusterAPI", "Migrating", clusterAPI, ""},
	} {
		t.Run(c.spec+"/"+c.status+"/"+string(c.pool), func(t *testing.T) {
			w, twin := newWorld(t, onAWS, machineAPI), newWorld(t, onAWS, clusterAPI)
			w.zones, twin.zones = "a", "a"
			w.edit(w.start().set("a"), "spec authoritativeAPI", c.spec)
			w.edit(w.set("a"), "status authoritativeAPI", c.status)
			for _, obj := range twin.start().cluster.Objects() {
				w.put(obj)
			}
			w.api = c.pool
			w.scale(4)
			changes := w.apply()
			if c.written == "" {
				assert.Empty(t, changes.Writes)
				assert.Equal(t, plan.Refused, changes.Notes[0].Outcome)
				return
			}
			for _, writes := range [][]plan.Write{changes.Writes, deletion(t, w)} {
				require.Len(t, writes, 1)
				assert.Equal(t, c.written, writes[0].Object.(*object).GetAPIVersion())
			}
		})
	}
}

func TestAMirrorThatOutlivesItsZoneDoesNotStopThePool(t *testing.T) {
	for pool, mirror := range map[api]struct {
		api          api
		pause, value string
	}{
		machineAPI: {clusterAPI, annotation + "cluster.x-k8s.io/paused", ""},
		clusterAPI: {machineAPI, "spec authoritativeAPI", "ClusterAPI"},
	} {
		t.Run(string(pool), func(t *testing.T) {
			w, twin := newWorld(t, onAWS, pool), newWorld(t, onAWS, mirror.api)
			w.zones = "ab"
			w.start().edit(twin.start().set("c"), mirror.pause, mirror.value)
			w.scale(4)
			changes := w.apply()
			assert.Equal(t, []string{"Update set b"}, w.steps(changes))
			require.Equal(t, []string{"Refused NotAuthoritative"}, notes(changes))
			assert.Contains(t, changes.Notes[0].Message, "delete this mirror")

			w.zones = "abc"
			changes = w.plan()
			assert.Empty(t, changes.Writes, "the mirror's replicas must not stand in for running machines")
			require.Equal(t, []string{"Refused NotAuthoritative"}, notes(changes))
			assert.Contains(t, changes.Notes[0].Message, "delete this mirror")

			w.zones = "ab"
			w.remove(w.set("a"))
			w.remove(w.set("b"))
			assert.Equal(t, []string{"Refused ManagementChanged"}, notes(w.plan()), "nothing shows that the pool ran on this API")
		})
	}
}

func deletion(t *testing.T, w *world) []plan.Write {
	changes, err := plan.Diff(nil, w.cluster.Objects(), plan.Options{Delete: []plan.PoolID{w.id()}})
	require.NoError(t, err)
	return setWrites(changes)
}

func TestAdoptionOnlyMarksAndAnnouncesTheRest(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.install()
		before := w.cluster.Objects()
		assert.Empty(t, w.plan().Writes, "it must be asked for")

		w.options.Adopt, w.instanceType, w.zones = true, w.cloud.types[1], "abcd"
		w.scale(5)
		adoption := w.apply()
		require.Len(t, adoption.Writes, len(before))
		assert.Zero(t, adoption.Added+adoption.Removed+adoption.Replaced)
		for i, obj := range w.cluster.Objects() {
			assert.True(t, w.owns(obj))
			assert.Equal(t, before[i].Object["spec"], obj.Object["spec"])
		}

		var announced, written []any
		for _, note := range adoption.Notes {
			assert.Equal(t, plan.ReasonAfterAdoption, note.Reason)
			announced = append(announced, []any{note.Name, note.Fields})
		}
		for _, write := range w.apply().Writes {
			written = append(written, []any{write.Object.GetName(), write.Fields})
		}
		assert.ElementsMatch(t, announced, written)
		assert.Equal(t, "a=2 b=1 c=1 d=1", w.sizes())
	})
}

func TestAdoptingEqualSetsLeavesNothingToDo(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.install()
		w.options.Adopt = true
		assert.Empty(t, w.apply().Notes)
		assert.True(t, w.plan().Done())
	})
}

func TestWhatCannotBeAdopted(t *testing.T) {
	controller := map[string]any{"apiVersion": "example.com/v1", "kind": "Fleet", "name": "f", "uid": "1", "controller": true}
	for message, c := range map[string]struct {
		path  string
		value any
	}{
		`cluster "other"`:       {label + clusterLabel, "other"},
		"not in failure domain": {providerSpec + " placement availabilityZone", "us-east-1d"},
		`Fleet "f" owns it`:     {"metadata ownerReferences", []any{controller}},
		"Hive manages it":       {label + "hive.openshift.io/machine-pool", "worker"},
		`its owner is "other"`:  {annotation + plan.OwnerAnnotation, "other"},
		`pool "other"`:          {label + machineset.PoolLabel, "other"},
		"being deleted":         {"metadata deletionTimestamp", "2026-01-01T00:00:00Z"},
		"mirrors its twin":      {"spec authoritativeAPI", "ClusterAPI"},
		"is for arm64":          {capacityLabels, "kubernetes.io/arch=arm64"},
	} {
		t.Run(message, func(t *testing.T) {
			w := newWorld(t, onAWS, machineAPI)
			w.zones, w.options.Adopt = "a", true
			w.install()
			w.edit(w.all(isSet)[0], c.path, c.value)
			changes := w.plan()
			assert.Empty(t, changes.Writes)
			require.Equal(t, []string{"Refused NotAdoptable"}, notes(changes))
			assert.Contains(t, changes.Notes[0].Message, message)
		})
	}
}

func TestASetOfThePoolsArchitectureIsAdopted(t *testing.T) {
	for _, spelling := range []string{"amd64", "x86_64"} {
		w := newWorld(t, onAWS, machineAPI)
		w.zones, w.options.Adopt = "a", true
		w.install()
		w.edit(w.all(isSet)[0], capacityLabels, "kubernetes.io/arch="+spelling)
		assert.Len(t, w.apply().Writes, 1, spelling)
	}
}

func TestAClusterAsOwnerIsNoObstacle(t *testing.T) {
	w := newWorld(t, onAWS, clusterAPI)
	w.install()
	for _, obj := range w.cluster.Objects() {
		obj.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: "cluster.x-k8s.io/v1beta2", Kind: "Cluster", Name: "test-x7k2p", UID: "1"}})
		w.put(obj)
	}
	w.options.Adopt = true
	assert.Len(t, w.apply().Writes, 6)
}

func TestListedNamesAreAdoptedWhereTheyRun(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		old := w.another("old")
		old.zones, old.pool.Role, w.pool.Role = "ba", "worker", "worker"
		old.install()
		names := namesOf(w.all(isSet))
		w.zones, w.options.AdoptNames = "ab", map[string][]string{"worker": names}
		w.apply()
		w.apply()
		assert.Equal(t, names, namesOf(w.all(isSet)), "no twin is made")
		assert.Len(t, w.ours(isSet), 2)

		w.deletePool()
		old.install()
		w.zones = "c"
		assert.Equal(t, []string{"Refused NotAdoptable"}, notes(w.plan()))
	})
}

func TestAListedNameThatNoSetHasIsReportedBeforeATwinIsMade(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.options.AdoptNames = map[string][]string{"worker": {"misspelled"}}
	assert.Equal(t, []string{"Kept NotAdoptable"}, notes(w.apply()))
	assert.Empty(t, w.plan().Notes)
}
