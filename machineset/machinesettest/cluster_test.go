package machinesettest_test

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// filled returns a cluster that holds what built gives, in the same order.
func filled(t *testing.T) *machinesettest.Cluster {
	t.Helper()
	cluster := new(machinesettest.Cluster)
	for _, obj := range built(t) {
		require.NoError(t, cluster.Put(obj))
	}
	return cluster
}

func TestApplyRefusesEachPlantedFaultAndChangesNothing(t *testing.T) {
	for name, fault := range map[string]struct {
		action plan.Action
		in     int
		edits  fields
		is     func(error) bool
	}{
		"creating under a name in use":     {plan.Create, template, fields{"metadata.resourceVersion": nil}, apierrors.IsAlreadyExists},
		"creating with a resourceVersion":  {plan.Create, template, fields{"metadata.name": "new"}, apierrors.IsBadRequest},
		"creating a set with no template":  {plan.Create, clusterAPISet, fields{"metadata.resourceVersion": nil, "metadata.namespace": "other"}, apierrors.IsInvalid},
		"creating a rival for machines":    {plan.Create, machineAPISet, fields{"metadata.resourceVersion": nil, "metadata.name": "rival"}, apierrors.IsInvalid},
		"updating what is not there":       {plan.Update, template, fields{"metadata.name": "gone"}, apierrors.IsNotFound},
		"updating a stale copy":            {plan.Update, machineAPISet, fields{"metadata.resourceVersion": "0"}, apierrors.IsConflict},
		"updating with no resourceVersion": {plan.Update, machineAPISet, fields{"metadata.resourceVersion": nil}, apierrors.IsConflict},
		"updating to negative replicas":    {plan.Update, machineAPISet, fields{"spec.replicas": int64(-1)}, apierrors.IsInvalid},
		"changing a selector":              {plan.Update, machineAPISet, fields{"spec.selector.matchLabels.a": "b", "spec.template.metadata.labels.a": "b"}, apierrors.IsInvalid},
		"changing a template's spec":       {plan.Update, template, fields{"spec.template.spec.instanceType": "m5.large"}, apierrors.IsInvalid},
		"repointing to no template":        {plan.Update, clusterAPISet, fields{"spec.template.spec.infrastructureRef.name": "later"}, apierrors.IsInvalid},
		"deleting what is not there":       {plan.Delete, autoscaler, fields{"metadata.name": "gone"}, apierrors.IsNotFound},
		"deleting a namesake":              {plan.Delete, autoscaler, fields{"metadata.uid": "earlier"}, apierrors.IsConflict},
		"deleting a template in use":       {plan.Delete, template, nil, apierrors.IsForbidden},
		"an unknown action":                {"Patch", autoscaler, nil, apierrors.IsBadRequest},
	} {
		t.Run(name, func(t *testing.T) {
			cluster := filled(t)
			before, obj := cluster.Objects(), cluster.Objects()[fault.in]
			for path, value := range fault.edits {
				set(t, obj, path, value)
			}
			err := cluster.Apply(plan.Write{Action: fault.action, Object: obj})
			assert.True(t, fault.is(err), "got %v", err)
			assert.Equal(t, before, cluster.Objects())
		})
	}
}

func TestAnUpdateIsNotBlamedForAnOlderFault(t *testing.T) {
	cluster := filled(t)
	require.NoError(t, cluster.Put(set(t, cluster.Objects()[machineAPISet], "spec.template.spec.providerSpec", nil)))
	scaled := set(t, cluster.Objects()[machineAPISet], "spec.replicas", int64(5))
	assert.NoError(t, cluster.Apply(plan.Write{Action: plan.Update, Object: scaled}))
}

func TestMachinesComeWithMakeReadyAndGoAtOnce(t *testing.T) {
	cluster := filled(t)
	require.NoError(t, cluster.Put(set(t, cluster.Objects()[machineAPISet], "status", fields{"observedGeneration": int64(-1), "errorReason": "stays"})))
	scale := func(replicas int64) {
		scaled := set(t, cluster.Objects()[machineAPISet], "spec.replicas", replicas)
		require.NoError(t, cluster.Apply(plan.Write{Action: plan.Update, Object: set(t, scaled, "status", fields{"replicas": int64(99)})}))
	}
	expect := func(count int64) {
		t.Helper()
		want := fields{"replicas": count, "readyReplicas": count, "observedGeneration": int64(0), "errorReason": "stays"}
		assert.Equal(t, want, cluster.Objects()[machineAPISet].Object["status"])
	}
	cluster.MakeReady()
	expect(2)
	scale(5)
	expect(2)
	cluster.MakeReady()
	expect(5)
	scale(1)
	expect(1)

	before := cluster.Objects()
	cluster.MakeReady()
	assert.Equal(t, before, cluster.Objects(), "a ready set keeps its resourceVersion")
	assert.NotContains(t, before[autoscaler].Object, "status")
}

func TestAFinalizerHoldsADeletedObject(t *testing.T) {
	cluster := filled(t)
	require.NoError(t, cluster.Put(set(t, cluster.Objects()[clusterAPISet], "metadata.finalizers", []any{"example.com/drain"})))
	require.NoError(t, cluster.Apply(plan.Write{Action: plan.Delete, Object: cluster.Objects()[clusterAPISet]}))
	held := cluster.Objects()[clusterAPISet]
	require.NotNil(t, held.GetDeletionTimestamp())

	require.NoError(t, cluster.Put(set(t, held, "metadata.finalizers", nil)))
	assert.Len(t, cluster.Objects(), len(built(t))-1)
}

func TestPutKeepsAnIdentityAndCreateGivesANewOne(t *testing.T) {
	var cluster machinesettest.Cluster
	obj := set(t, built(t)[template], "metadata.uid", "given")
	require.NoError(t, cluster.Put(obj))
	require.NoError(t, cluster.Put(built(t)[template]))
	assert.EqualValues(t, "given", cluster.Objects()[0].GetUID())

	require.NoError(t, cluster.Apply(plan.Write{Action: plan.Delete, Object: built(t)[template]}), "no UID is no precondition")
	require.NoError(t, cluster.Apply(plan.Write{Action: plan.Create, Object: obj}))
	assert.NotContains(t, []string{"", "given"}, string(cluster.Objects()[0].GetUID()))
}

func TestAClusterSharesNoMemory(t *testing.T) {
	var cluster machinesettest.Cluster
	put, created := built(t)[machineAPISet], built(t)[template]
	require.NoError(t, cluster.Put(put))
	require.NoError(t, cluster.Apply(plan.Write{Action: plan.Create, Object: created}))
	assert.Equal(t, built(t)[machineAPISet], put)
	assert.Equal(t, built(t)[template], created)

	for _, obj := range append(cluster.Objects(), put, created) {
		set(t, obj, "spec.changed", true)
	}
	for _, obj := range cluster.Objects() {
		assert.NotContains(t, obj.Object["spec"], "changed")
	}
}

func TestPoolsCanBeReconciledAtOnce(t *testing.T) {
	var cluster machinesettest.Cluster
	var group sync.WaitGroup
	for _, name := range []string{"a", "b", "c", "d"} {
		want := build(t, machineset.Pool{Name: name}, machinesettest.AWS())
		group.Go(func() {
			_, err := cluster.Reconcile([]machineset.Result{want}, plan.Options{})
			assert.NoError(t, err)
			cluster.MakeReady()
		})
	}
	group.Wait()
	assert.Len(t, cluster.Objects(), 12)
}

func TestNilAndZeroValuesDoNotPanic(t *testing.T) {
	var noObject *unstructured.Unstructured
	for _, cluster := range []*machinesettest.Cluster{nil, {}} {
		cluster.MakeReady()
		assert.Error(t, cluster.Put(nil))
		assert.Error(t, cluster.Put(noObject))
		assert.Error(t, cluster.Put(&unstructured.Unstructured{}))
		for _, write := range []plan.Write{{}, {Action: plan.Create}, {Action: plan.Update, Object: noObject}} {
			assert.Error(t, cluster.Apply(write))
			_, err := cluster.ReconcileFunc(func([]*unstructured.Unstructured) (plan.Plan, error) {
				return plan.Plan{Writes: []plan.Write{write}}, nil
			})
			assert.Error(t, err)
		}
		_, err := cluster.ReconcileFunc(nil)
		assert.Error(t, err)
		_, err = cluster.Reconcile([]machineset.Result{{}}, plan.Options{})
		assert.Error(t, err)
		_, err = cluster.Reconcile(nil, plan.Options{})
		assert.Equal(t, cluster == nil, err != nil)
		assert.Empty(t, cluster.Objects())
	}
	assert.NoError(t, machinesettest.Validate([]machineset.Object(nil)))
	assert.Error(t, machinesettest.Validate([]machineset.Object{nil, noObject}))
}

func TestMisshapenObjectsAreFaultsNotPanics(t *testing.T) {
	paths := []string{"metadata", "metadata.labels", "metadata.annotations", "spec", "spec.selector", "spec.template", "spec.template.spec", "status"}
	for _, value := range []any{nil, "text", int64(1), []any{nil}} {
		for i := range secondMachineAPISet {
			for _, path := range paths {
				cluster := filled(t)
				objects := cluster.Objects()
				spoiled := set(t, objects[i], path, value)
				if err := machinesettest.Validate(objects); path == "spec" || path == "metadata" {
					assert.Error(t, err, "%s with %s: %v", spoiled.GetKind(), path, value)
				}
				for _, action := range []plan.Action{plan.Create, plan.Update, plan.Delete} {
					assert.NotPanics(t, func() {
						_ = cluster.Apply(plan.Write{Action: action, Object: spoiled})
						_ = cluster.Put(spoiled)
						cluster.MakeReady()
					})
				}
			}
		}
	}
}
