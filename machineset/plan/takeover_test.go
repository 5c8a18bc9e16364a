package plan_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

const hiveLabel = "hive.openshift.io/machine-pool"

// installAsHive creates the pool's objects under names of their own, with a label for their pool.
func (w *world) installAsHive() {
	old := w.another("old")
	old.pool.Role = "worker"
	old.install()
	for _, obj := range w.cluster.Objects() {
		unstructured.RemoveNestedField(obj.Object, "metadata", "labels", machineset.PoolLabel)
		w.edit(obj, label+hiveLabel, w.pool.Name)
	}
	w.options.Takeover.PoolLabel = hiveLabel
}

func TestAFleetIsTakenOverByItsLabel(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.autoscale(3, 6)
		w.installAsHive()
		before := namesOf(w.cluster.Objects())
		assert.Len(t, w.apply().Writes, len(before))
		assert.Empty(t, w.steps(w.apply()))
		assert.True(t, w.plan().Done())

		w.autoscale(3, 9)
		w.apply()
		assert.Equal(t, "a=1[1,3] b=1[1,3] c=1[1,3]", w.sizes())
		assert.Equal(t, before, namesOf(w.cluster.Objects()))
	})
}

func TestATakeoverCanStopAfterAnyWrite(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.autoscale(3, 6)
	w.installAsHive()
	for range 6 {
		changes := w.plan()
		require.Equal(t, plan.ReasonAdopted, changes.Writes[0].Reason)
		require.NoError(t, w.cluster.Apply(changes.Writes[0]))
	}
	assert.Equal(t, "a=1[1,2] b=1[1,2] c=1[1,2]", w.sizes())
}

func TestALabelledSetThatDoesNotFitIsRefused(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.installAsHive()
	w.api = clusterAPI
	assert.Empty(t, w.plan().Writes)
	assert.Equal(t, []string{"Refused ManagementChanged"}, notes(w.plan()))

	w.api, w.zones = machineAPI, "ab"
	assert.Contains(t, notes(w.apply()), "Refused NotAdoptable")
	assert.Len(t, w.ours(isSet), 2)

	other := w.another("infra")
	assert.EqualValues(t, 3, other.plan().Added, "the label gives those sets to another pool")
}

func TestKeysThatWereHandedOverGoWithThePoolsOwn(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		dropped, theirs := corev1.Taint{Key: "dropped", Effect: "NoSchedule"}, corev1.Taint{Key: "theirs", Effect: "NoSchedule"}
		w.pool.NodeLabels = map[string]string{"node-role.kubernetes.io/dropped": "", "node-role.kubernetes.io/theirs": ""}
		w.pool.MachineLabels, w.pool.Taints = map[string]string{"dropped": "1", "theirs": "1"}, []corev1.Taint{dropped, theirs}
		w.installAsHive()
		w.pool.NodeLabels, w.pool.MachineLabels, w.pool.Taints = nil, nil, nil
		w.options.Takeover.Wrote = map[string]plan.NodeKeys{"worker": {
			NodeLabels: []string{"node-role.kubernetes.io/dropped"}, MachineLabels: []string{"dropped"}, Taints: []corev1.Taint{dropped},
		}}
		w.start().apply()
		spec := asJSON(t, get(w.set("a"), "spec").(map[string]any))
		assert.NotContains(t, spec, "dropped")
		assert.Equal(t, 3, strings.Count(spec, "theirs"))
	})
}

func TestAFormerOwnersObjectsGetThePresentOne(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.options.Owner, w.tags = "former", map[string]string{"team": "payments"}
		w.autoscale(3, 6)
		before := namesOf(w.start().all(isSet))
		w.options.Owner = "present"
		assert.Empty(t, w.plan().Writes)

		w.options.Takeover.FormerOwners = []string{"former"}
		changes := w.apply()
		assert.Zero(t, changes.Added+changes.Removed+changes.Replaced)
		assert.False(t, slices.ContainsFunc(w.cluster.Objects(), func(obj *object) bool { return !w.owns(obj) }))

		w.options.Takeover.FormerOwners, w.tags = nil, nil
		w.apply()
		assert.Equal(t, before, namesOf(w.ours(isSet)))
		assert.NotContains(t, asJSON(t, w.spec("a")), "payments", "the record came along")
	})
}

func TestMachineSpecsCanBeLeftAlone(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.installAsHive()
		w.options.Takeover.KeepMachineSpecs = true
		before := w.start().spec("a")
		w.instanceType, w.pool.UserDataSecret, w.zones = w.cloud.types[1], "other", "abcd"
		w.scale(8)
		changes := w.apply()
		assert.Zero(t, changes.Replaced)
		assert.Equal(t, "a=2 b=2 c=2 d=2", w.sizes())
		assert.Equal(t, before, w.spec("a"))
		assert.Equal(t, w.instanceType, instanceTypeOf(w.spec("d")))

		w.options.Takeover.KeepMachineSpecs = false
		w.apply()
		assert.Equal(t, w.instanceType, instanceTypeOf(w.spec("a")))
	})
}

func TestAPoolThatWasNeverAdoptedIsDeletedOnlyOnRequest(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.autoscale(3, 6)
		w.installAsHive()
		listed := w.all(isSet)[0]
		w.edit(listed, label+hiveLabel, nil)
		w.options.AdoptNames, w.options.Delete = map[string][]string{"worker": {listed.GetName()}}, []plan.PoolID{w.id()}
		w.another("infra").install()
		deletion := func() plan.Plan {
			changes, err := w.cluster.Reconcile(nil, w.options)
			require.NoError(t, err)
			return changes
		}
		assert.Empty(t, deletion().Writes)
		assert.Equal(t, []string{"Kept NotAdoptable"}, notes(deletion()))

		w.options.Takeover.DeleteUnadopted = true
		assert.False(t, deletion().Done())
		assert.EqualValues(t, 3, deletion().Removed)
		assert.True(t, deletion().Done())
		for _, name := range namesOf(w.cluster.Objects()) {
			assert.Contains(t, name, "-infra-")
		}
		assert.Len(t, w.all(isSet), 3)
	})
}

func TestNumberedSetsAreAdoptedInAnyOrder(t *testing.T) {
	each(t, []cloud{onOpenStack}, apis, func(t *testing.T, w *world) {
		w.install()
		before := namesOf(w.all(isSet))
		w.zones, w.options.Adopt = "cab", true
		w.start().apply()
		assert.Equal(t, before, namesOf(w.ours(isSet)))
		assert.Len(t, w.all(isSet), 3)
	})
}

func TestAdoptionMakesNoSetBesideOneThatLooksLikeThePools(t *testing.T) {
	for name, outcome := range map[string][]string{
		"test-x7k2p-worker":            {"Refused NotAdoptable"},
		"test-x7k2p-worker-a":          {"Refused NotAdoptable"},
		"test-x7k2p-worker-useast1a-2": {"Refused NotAdoptable"},
		"hand-made":                    {"Kept NotAdoptable"},
		"test-x7k2p-worker-gpu":        nil,
		"test-x7k2p-workers":           nil,
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, onAWS, machineAPI)
			w.zones, w.options.Adopt = "a", true
			w.install()
			w.put(copyAs(t, w.all(isSet)[0], name))
			w.remove(w.all(isSet)[0])
			changes := w.plan()
			assert.Equal(t, outcome, notes(changes))
			assert.Equal(t, slices.Contains(outcome, "Refused NotAdoptable"), changes.Added == 0)

			w.zones = "b"
			assert.Empty(t, w.plan().Notes, "it is in another zone")
			w.zones, w.options.AdoptNames = "a", map[string][]string{"worker": {name}}
			w.start().apply()
			assert.Equal(t, []string{name}, namesOf(w.all(isSet)))
		})
	}
}

func TestSetsAsPeopleWriteThemAreAdopted(t *testing.T) {
	taint := map[string]any{"key": "k", "effect": "NoSchedule"}
	for name, c := range map[string]struct {
		cloud cloud
		api   api
		path  string
		value any
	}{
		"the cluster only in the selector": {onAWS, machineAPI, label + clusterLabel, nil},
		"no kind":                          {onOpenStack, machineAPI, providerSpec + " kind", nil},
		"a miscased kind":                  {onAzure, machineAPI, providerSpec + " kind", "azuremachineproviderspec"},
		"a repeated taint":                 {onAWS, machineAPI, taints, []any{taint, taint}},
		"no failure domain":                {onAWS, deployments, "spec template spec failureDomain", nil},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, c.cloud, c.api)
			w.another("old").install()
			sets := w.all(isSet)
			w.edit(sets[1], c.path, c.value)
			w.options.AdoptNames = map[string][]string{"worker": namesOf(sets)}
			w.start().apply()
			assert.Equal(t, namesOf(sets), namesOf(w.ours(isSet)))
			assert.Equal(t, get(sets[1], "spec"), get(w.set("b"), "spec"))
		})
	}
}

func TestASetThatFitsTwoDomainsIsRefused(t *testing.T) {
	w := newWorld(t, onAzure, deployments)
	old := w.another("old")
	old.zones = "a"
	old.install()
	w.edit(w.all(isSet)[0], "spec template spec failureDomain", nil)
	w.options.AdoptNames = map[string][]string{"worker": namesOf(w.all(isSet))}
	assert.Empty(t, w.plan().Writes)
	assert.Contains(t, w.plan().Notes[0].Message, `"1" or "2"`)

	w.pool.SetNames = &machineset.SetNames{Pool: "worker", ByFailureDomain: map[string]string{"2": w.all(isSet)[0].GetName()}}
	w.apply()
	assert.Equal(t, "b=3", w.sizes())
}

func TestAnInstanceTypeShowsAnArchitecture(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.pool.Architecture, w.instanceType = machineset.ARM64, "m6g.xlarge"
	w.install()
	w.pool.Architecture, w.instanceType, w.options.Adopt = "", "", true
	assert.Empty(t, w.plan().Writes)
	assert.Contains(t, w.plan().Notes[0].Message, "its machines are arm64")
}
