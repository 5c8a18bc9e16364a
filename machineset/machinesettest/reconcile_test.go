package machinesettest_test

import (
	"errors"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// restless is an operator whose pool differs at each build.
func restless(t *testing.T, options plan.Options) func([]*unstructured.Unstructured) (plan.Plan, error) {
	builds := 0
	return func(live []*unstructured.Unstructured) (plan.Plan, error) {
		builds++
		pool := machinesettest.Pool()
		pool.NodeLabels = map[string]string{"build": strconv.Itoa(builds)}
		return plan.Diff([]machineset.Result{build(t, pool, machinesettest.AWS())}, live, options)
	}
}

func TestAPoolThatDiffersEachTimeDoesNotSettle(t *testing.T) {
	changes, err := new(machinesettest.Cluster).ReconcileFunc(restless(t, plan.Options{}))
	require.ErrorIs(t, err, machinesettest.ErrNotSettled)
	assert.ErrorContains(t, err, "spec.template.spec.metadata.labels", "the message shows what keeps changing")
	assert.EqualValues(t, 3, changes.Added)
}

func TestWritesOutOfOrderAreCaught(t *testing.T) {
	want := build(t, machineset.Pool{Name: "worker", Management: machineset.ClusterAPI}, machinesettest.AWS())
	var cluster machinesettest.Cluster
	_, err := cluster.ReconcileFunc(func(live []*unstructured.Unstructured) (plan.Plan, error) {
		changes, err := plan.Diff([]machineset.Result{want}, live, plan.Options{})
		slices.Reverse(changes.Writes)
		return changes, err
	})
	assert.True(t, apierrors.IsInvalid(err), "got %v", err)
	assert.ErrorContains(t, err, "write 1 of 6")
	assert.Empty(t, cluster.Objects(), "nothing follows a failed write")
}

func TestAFailureOfEitherPlanIsReturned(t *testing.T) {
	failure := errors.New("no facts")
	for _, failing := range []int{1, 2} {
		calls := 0
		_, err := new(machinesettest.Cluster).ReconcileFunc(func([]*unstructured.Unstructured) (plan.Plan, error) {
			if calls++; calls == failing {
				return plan.Plan{}, failure
			}
			return plan.Plan{}, nil
		})
		assert.ErrorIs(t, err, failure)
	}
}

func TestAnAdoptionMaySettleInTwoPlansButNoMore(t *testing.T) {
	handMade := func() *machinesettest.Cluster {
		cluster := new(machinesettest.Cluster)
		for _, obj := range build(t, machinesettest.Pool(), machinesettest.AWS()).Objects() {
			obj.SetLabels(map[string]string{"machine.openshift.io/cluster-api-cluster": machinesettest.InfraID})
			obj.SetAnnotations(nil)
			require.NoError(t, cluster.Put(obj))
		}
		return cluster
	}
	cluster, adopt := handMade(), plan.Options{Adopt: true}
	want := []machineset.Result{build(t, machineset.Pool{Name: "worker", Replicas: new(int32(6))}, machinesettest.AWS())}
	for _, reason := range []plan.Reason{plan.ReasonAdopted, plan.ReasonScaled} {
		changes, err := cluster.Reconcile(want, adopt)
		require.NoError(t, err)
		require.Len(t, changes.Writes, 3)
		assert.Equal(t, reason, changes.Writes[0].Reason)
	}

	_, err := handMade().ReconcileFunc(restless(t, adopt))
	assert.ErrorIs(t, err, machinesettest.ErrNotSettled)
}
