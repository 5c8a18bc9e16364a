package plan_test

import (
	"slices"
	"sync"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

func TestANewPoolIsCreatedInOrder(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.zones = "ab"
		w.autoscale(3, 6)
		changes := w.apply()
		want := []string{"Create template a", "Create template b", "Create set a", "Create set b"}
		if w.api == machineAPI {
			want = []string{"Create set a", "Create autoscaler a", "Create set b", "Create autoscaler b"}
		}
		assert.Equal(t, want, w.steps(changes))
		assert.Equal(t, "a=2[2,3] b=1[1,3]", w.sizes(), "it starts at its minimum")
		assert.EqualValues(t, 3, changes.Added)
		assert.False(t, changes.Done())
		assert.True(t, w.plan().Done())
		for _, obj := range w.build().Objects() {
			assert.Contains(t, namesOf(w.cluster.Objects()), obj.GetName())
		}
	})
}

func TestKindsCoverWhatIsBuilt(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.autoscale(3, 6)
		for _, obj := range w.build().Objects() {
			assert.Contains(t, plan.Kinds(configv1.PlatformType(w.cloud.name)), obj.GetObjectKind().GroupVersionKind())
		}
	})
}

func TestOnlyTheGivenPoolsAreTouched(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.autoscale(3, 6)
		w.another("worker-gpu").start()
		theirs := w.cluster.Objects()

		w.start()
		w.zones, w.instanceType = "d", w.cloud.types[1]
		w.start().start()
		assert.Equal(t, "d=3[3,6]", w.sizes())
		deleted := w.deletePool()
		assert.EqualValues(t, 3, deleted.Removed)
		assert.Equal(t, plan.ReasonPoolDeleted, deleted.Writes[0].Reason)
		assert.True(t, w.deletePool().Done())
		assert.Equal(t, theirs, w.cluster.Objects())

		nothing, err := plan.Diff(nil, theirs, plan.Options{})
		require.NoError(t, err)
		assert.Empty(t, nothing.Writes, "leaving a pool out does not delete it")
	})
}

func TestADeleteNamesOwnerClusterAndNamespace(t *testing.T) {
	w := newWorld(t, onAWS, clusterAPI).start()
	for name, options := range map[string]plan.Options{
		"owner":     {Owner: "other", Delete: []plan.PoolID{w.id()}},
		"cluster":   {Delete: []plan.PoolID{{Cluster: "other", Name: "worker"}}},
		"namespace": {Delete: []plan.PoolID{{Cluster: w.id().Cluster, Name: "worker", Namespace: "other"}}},
	} {
		changes, err := plan.Diff(nil, w.cluster.Objects(), options)
		require.NoError(t, err)
		assert.Empty(t, changes.Writes, "another %s", name)
	}
}

func TestMachinesAndControlPlanesAreNeverWritten(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	for _, kind := range []string{"Machine", "ControlPlaneMachineSet"} {
		marked := w.set("a")
		marked.SetKind(kind)
		w.put(marked)
	}
	assert.Empty(t, w.plan().Writes)
	w.deletePool()
	assert.Len(t, w.cluster.Objects(), 2)
}

func TestBadPoolsAreErrors(t *testing.T) {
	w := newWorld(t, onAWS, clusterAPI).start()
	edited := func(edit func(*machineset.Set)) []machineset.Result {
		want := w.want()
		edit(&want[0].Sets[1])
		return want
	}
	for name, c := range map[string]struct {
		want    []machineset.Result
		deleted []plan.PoolID
		message string
	}{
		"a failed build":     {want: []machineset.Result{{}}, message: "check Build's error"},
		"no sets":            {want: []machineset.Result{{Pool: w.pool}}, message: "is empty"},
		"wanted twice":       {want: append(w.want(), w.build()), message: "name it once"},
		"wanted and deleted": {want: w.want(), deleted: []plan.PoolID{w.id()}, message: "name it once"},
		"half a PoolID":      {deleted: []plan.PoolID{{Name: "worker"}}, message: "Delete[0] needs"},
		"no object":          {want: edited(func(s *machineset.Set) { s.Object = (*object)(nil) }), message: "set 2"},
		"no template":        {want: edited(func(s *machineset.Set) { s.Template = nil }), message: "needs a machine template"},
		"a domain twice":     {want: edited(func(s *machineset.Set) { s.FailureDomain.Key = "us-east-1a" }), message: "no build gives"},
		"a negative size":    {want: edited(func(s *machineset.Set) { s.Replicas = -1 }), message: "no build gives"},
	} {
		t.Run(name, func(t *testing.T) {
			changes, err := plan.Diff(c.want, w.cluster.Objects(), plan.Options{Delete: c.deleted})
			require.ErrorIs(t, err, plan.ErrInvalidPool)
			assert.ErrorContains(t, err, c.message)
			assert.Zero(t, changes)
		})
	}
}

func TestBadLiveObjectsAreErrors(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	nameless, stale, miscased, mistyped := w.set("a"), w.set("a"), w.set("a"), w.set("a")
	miscased.SetKind("Machineset")
	mistyped.SetKind("MachineSet.")
	nameless.SetName("")
	stale.SetResourceVersion("0")
	list := &unstructured.UnstructuredList{Items: []object{*w.set("a")}}
	list.SetGroupVersionKind(machinev1beta1.GroupVersion.WithKind("MachineSetList"))
	for name, c := range map[string]struct {
		obj     runtime.Object
		message string
	}{
		"nil":             {nil, "is nil"},
		"a nil pointer":   {(*machinev1beta1.MachineSet)(nil), "is nil"},
		"no kind":         {&object{}, "lacks apiVersion or kind"},
		"no name":         {nameless, "needs a name"},
		"two versions":    {stale, "given twice"},
		"a miscased kind": {miscased, `the kind "Machineset"`},
		"a mistyped kind": {mistyped, `the kind "MachineSet."`},
		"a list":          {list, "pass its items"},
		"a typed list":    {&machinev1beta1.MachineSetList{}, "pass its items"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := plan.Diff(w.want(), []runtime.Object{w.set("a"), c.obj}, w.options)
			require.ErrorIs(t, err, plan.ErrInvalidObject)
			assert.ErrorContains(t, err, c.message)
		})
	}
}

func TestAnUnreadableSetIsLeftAloneAndStopsNoOther(t *testing.T) {
	for name, c := range map[string]struct {
		path    string
		value   any
		message string
	}{
		"text for replicas": {replicas, "two", `spec.replicas is "two"`},
		"an older version":  {"apiVersion", "cluster.x-k8s.io/v1beta1", "list it as cluster.x-k8s.io/v1beta2"},
		"metadata alone":    {"spec", nil, "list whole objects"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, onAWS, clusterAPI).start()
			w.edit(w.set("a"), c.path, c.value)
			w.scale(6)
			changes := w.apply()
			assert.Equal(t, []string{"Update set b", "Update set c"}, w.steps(changes))
			assert.Equal(t, []string{"Refused Unreadable"}, notes(changes))
			assert.Contains(t, changes.Notes[0].Message, c.message)
		})
	}
}

func TestTypedObjectsAsClientsReturnThem(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.start()
		var typed []runtime.Object
		for _, set := range w.build().Sets {
			live := w.set(w.cloud.letterOf(set.Object))
			require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(live.Object, set.Object))
			if typed = append(typed, set.Object); set.Template != nil {
				require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(w.template(live).Object, set.Template))
				typed = append(typed, set.Template)
			}
		}
		for _, obj := range typed {
			*obj.GetObjectKind().(*metav1.TypeMeta) = metav1.TypeMeta{}
		}
		w.scale(4)
		changes, err := plan.Diff(w.want(), typed, w.options)
		require.NoError(t, err)
		require.Equal(t, []string{"Update set a"}, w.steps(changes))
		assert.Equal(t, []string{"spec.replicas"}, changes.Writes[0].Fields)
		assert.NoError(t, w.cluster.Apply(changes.Writes[0]))
	})
}

func TestWritesCannotOverwriteALaterEdit(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.zones, w.options.ShrinkAtOnce = "ab", true
	changes := w.plan()
	require.Equal(t, []string{"Update set a", "Delete set c"}, w.steps(changes))
	assert.Equal(t, w.set("a").GetResourceVersion(), changes.Writes[0].Object.GetResourceVersion())
	assert.Equal(t, metav1.DeleteOptions{
		Preconditions:     &metav1.Preconditions{UID: new(w.set("c").GetUID()), ResourceVersion: new(w.set("c").GetResourceVersion())},
		PropagationPolicy: new(metav1.DeletePropagationForeground),
	}, changes.Writes[1].DeleteOptions())

	w.edit(w.set("a"), label+"team", "storage")
	assert.True(t, apierrors.IsConflict(w.cluster.Apply(changes.Writes[0])))
}

func TestDiffIsPureAndConcurrent(t *testing.T) {
	everywhere(t, func(t *testing.T, w *world) {
		w.start()
		w.autoscale(4, 8)
		w.zones, w.instanceType = "bcd", w.cloud.types[1]
		want, live, expected := w.want(), w.cluster.Objects(), w.plan()
		reversed := slices.Clone(live)
		slices.Reverse(reversed)

		var group sync.WaitGroup
		for _, objects := range [][]*object{live, reversed, slices.Concat(live, live)} {
			group.Go(func() {
				changes, err := plan.Diff(want, objects, w.options)
				assert.NoError(t, err)
				assert.Equal(t, expected, changes)
				for _, write := range changes.Writes {
					assert.NotEmpty(t, write.Object.GetName(), "an earlier write shares its memory")
					wipe(write.Object.(*object).Object)
				}
				assert.Equal(t, expected.Growth, changes.Growth)
			})
		}
		group.Wait()
		assert.Equal(t, w.want(), want)
		assert.Equal(t, w.cluster.Objects(), live)
	})
}

func wipe(value any) {
	switch v := value.(type) {
	case map[string]any:
		for _, child := range v {
			wipe(child)
		}
		clear(v)
	case []any:
		for _, child := range v {
			wipe(child)
		}
		clear(v)
	}
}

func TestZeroValuesAndNil(t *testing.T) {
	changes, err := plan.Diff[runtime.Object](nil, nil, plan.Options{})
	require.NoError(t, err)
	assert.Zero(t, changes)
	assert.True(t, changes.Done())
	assert.Equal(t, "Nothing to write.", changes.String())
	assert.Equal(t, metav1.ConditionTrue, changes.Condition().Status)

	_, err = plan.Diff([]machineset.Result{{Pool: machineset.Pool{Name: "worker"}, Sets: []machineset.Set{{}}}}, []*object{nil}, plan.Options{})
	require.ErrorIs(t, err, plan.ErrInvalidPool)

	for _, write := range []plan.Write{{}, {Object: (*object)(nil)}, {Object: (*machinev1beta1.MachineSet)(nil)}} {
		assert.Zero(t, write.Preconditions())
		assert.Contains(t, write.String(), "nothing")
		assert.Contains(t, plan.Plan{Writes: []plan.Write{write}, Notes: []plan.Note{{}}}.String(), "1 write")
	}
	assert.NotEmpty(t, plan.Note{}.String())
	assert.Equal(t, "0 ready of 0 wanted, 0 existing", plan.PoolStatus{}.Condition().Message)
	assert.Len(t, plan.Kinds(""), 4, "an unknown platform has no template kind")
}
