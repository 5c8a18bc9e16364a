package plan_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

func TestAChangedTemplateIsCreatedThenUsedAndTheOldOneDeleted(t *testing.T) {
	onClusterAPI(t, func(t *testing.T, w *world) {
		w.zones = "a"
		w.start()
		w.instanceType = w.cloud.types[1]
		changes := w.apply()
		require.Equal(t, []string{"Create template a", "Update set a", "Delete template a"}, w.steps(changes))
		assert.Equal(t, []string{"spec.template.spec.infrastructureRef.name"}, changes.Writes[1].Fields)
		assert.Regexp(t, "the template differs in (instanceType|vmSize|flavor)$", changes.Writes[1].Message)
		assert.Equal(t, []string{w.build().Sets[0].Template.GetName()}, namesOf(w.all(isTemplate)))
	})
}

func TestAnEqualTemplateIsReusedUnderItsName(t *testing.T) {
	onClusterAPI(t, func(t *testing.T, w *world) {
		w.zones = "a"
		built := w.template(w.start().set("a"))
		w.put(copyAs(t, built, "named-by-another-scheme"))
		w.edit(w.set("a"), templateName, "named-by-another-scheme")
		w.remove(built)
		assert.Empty(t, w.plan().Writes)
	})
}

func TestATemplateStaysWhileAnythingRefersToIt(t *testing.T) {
	w := newWorld(t, onAWS, deployments)
	w.zones = "a"
	// A MachineDeployment copies its annotations, and so our marks, to its MachineSets.
	child := copyAs(t, w.start().set("a"), "child")
	child.SetKind("MachineSet")
	child.SetOwnerReferences([]metav1.OwnerReference{{Kind: "MachineDeployment", Name: w.set("a").GetName(), Controller: new(true)}})
	w.put(child)
	assert.True(t, w.plan().Done())

	w.instanceType = w.cloud.types[1]
	changes := w.apply()
	assert.Equal(t, []string{"Create template a", "Update set a"}, w.steps(changes))
	assert.Equal(t, []string{"Held TemplateInUse"}, notes(changes))

	child.SetOwnerReferences(nil)
	w.edit(child, annotation+plan.OwnerAnnotation, nil)
	assert.Equal(t, []string{"Kept TemplateInUse"}, notes(w.plan()), "someone else's set may never go")

	w.remove(w.all(func(obj *object) bool { return obj.GetName() == "child" })[0])
	assert.Equal(t, []string{"Delete template a"}, w.steps(w.apply()))
}

func TestAMissingTemplateComesBackWithoutReplacingMachines(t *testing.T) {
	w := newWorld(t, onAWS, deployments).start()
	changes, err := plan.Diff(w.want(), w.all(isSet), w.options)
	require.NoError(t, err)
	assert.Equal(t, []string{"Create template a", "Create template b", "Create template c"}, w.steps(changes))
	assert.Equal(t, get(w.set("a"), templateName), changes.Writes[0].Object.GetName())
}

func TestATemplateOfAnotherVersionIsNotCompared(t *testing.T) {
	w := newWorld(t, onAWS, deployments).start()
	w.edit(w.template(w.set("a")), "apiVersion", "infrastructure.cluster.x-k8s.io/v1beta1")
	w.editSpec(w.set("a"), func(spec map[string]any) { delete(spec, "instanceMetadataOptions"); delete(spec, "ignition") })
	changes := w.plan()
	assert.Empty(t, changes.Writes)
	require.Equal(t, []string{"Refused Unreadable"}, notes(changes))
	assert.Contains(t, changes.Notes[0].Message, "list it as infrastructure.cluster.x-k8s.io/v1beta2")
}

func TestATemplatesNameCanBeTaken(t *testing.T) {
	w := newWorld(t, onAWS, deployments)
	w.zones, w.instanceType = "a", ""
	w.start()
	w.pool.Architecture = machineset.ARM64
	theirs := copyAs(t, w.template(w.set("a")), w.build().Sets[0].Template.GetName())
	theirs.SetAnnotations(nil)
	w.put(theirs)

	w.scale(4)
	changes := w.apply()
	assert.Equal(t, []string{"Refused NameTaken"}, notes(changes))
	require.Len(t, changes.Writes, 1)
	assert.Equal(t, []string{"spec.replicas"}, changes.Writes[0].Fields)

	w.remove(w.all(isTemplate)[1])
	w.apply()
	assert.Equal(t, "m6g.xlarge", instanceTypeOf(w.spec("a")), "the change was held back, not forgotten")
}

func TestADeploymentThatRollsOnDeleteReplacesNothing(t *testing.T) {
	w := newWorld(t, onAWS, deployments).start()
	w.instanceType = w.cloud.types[1]
	want := w.want()
	want[0].Sets[0].Object.(*clusterv1.MachineDeployment).Spec.Rollout.Strategy = clusterv1.MachineDeploymentRolloutStrategy{Type: "OnDelete"}
	changes, err := w.cluster.Reconcile(want, w.options)
	require.NoError(t, err)
	assert.Equal(t, plan.NewMachines, setWrites(changes)[0].Effect)
	assert.EqualValues(t, 2, changes.Replaced)
}

func TestATemplateOutlastsASetThatAFinalizerHolds(t *testing.T) {
	onClusterAPI(t, func(t *testing.T, w *world) {
		w.zones = "a"
		w.edit(w.start().set("a"), "metadata finalizers", []any{"example.com/drain"})
		assert.Equal(t, []string{"Delete set a"}, w.steps(w.deletePool()))
		assert.False(t, w.deletePool().Done())

		set := w.set("a")
		set.SetFinalizers(nil)
		w.put(set)
		assert.Equal(t, []string{"Delete template a"}, w.steps(w.deletePool()))
	})
}

func TestAMissingTemplateSwallowsNoEdit(t *testing.T) {
	for name, c := range map[string]struct {
		edit     func(*world)
		replaced int32
	}{
		"no edit":                 {func(*world) {}, 0},
		"another type":            {func(w *world) { w.instanceType = w.cloud.types[1] }, 3},
		"another image":           {(*world).newImage, 3},
		"an image that it leaves": {func(w *world) { w.newImage(); w.options.KeepImage = true }, 0},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, onAWS, deployments)
			w.say("{rootVolume: {size: 300}}")
			c.edit(w.adopt("{}"))
			changes, err := plan.Diff(w.want(), w.all(isSet), w.options)
			require.NoError(t, err)
			assert.Equal(t, c.replaced, changes.Replaced)
			assert.Equal(t, c.replaced == 0, changes.Writes[0].Object.GetName() == get(w.set("a"), templateName))
			assert.Equal(t, c.replaced == 0, slices.Contains(notes(changes), "Kept TemplateLost"))
		})
	}
}

// CAPO's schema refuses an item of serverMetadata that has no value.
func TestAMergedTemplateKeepsAnEmptyValueThatItsSchemaRequires(t *testing.T) {
	w := newWorld(t, onOpenStack, clusterAPI)
	w.tags = map[string]string{"theirs": "kept"}
	w.install()
	w.tags, w.options.Adopt = map[string]string{"empty": ""}, true
	w.apply()
	w.apply()
	assert.Subset(t, w.spec("a")["serverMetadata"], []any{
		map[string]any{"key": "theirs", "value": "kept"},
		map[string]any{"key": "empty", "value": ""},
	})
}
