package quota_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

// budgetOf has room for so many machines of the default type.
func budgetOf(machines int64) quota.Budget {
	return quota.Budget{
		Limits:        append(machinesettest.Limits(4*machines), quota.Limit{Quota: "ebs/L-7A658B76", Max: quota.Unlimited}),
		InstanceTypes: machinesettest.AWS().Cluster.InstanceTypes,
	}
}

func builtPool(t *testing.T, pool machineset.Pool, instanceType string) machineset.Result {
	provider := machinesettest.AWS()
	provider.Pool.InstanceType = instanceType
	want, err := machineset.Build(pool, provider, machineset.Options{})
	require.NoError(t, err)
	return want
}

func fixedPool(t *testing.T, name string, replicas int32) machineset.Result {
	return builtPool(t, machineset.Pool{Name: name, Replicas: &replicas}, "")
}

func liveObjectsOf(t *testing.T, want ...machineset.Result) (live []*unstructured.Unstructured) {
	changes, err := plan.Diff(want, live, plan.Options{})
	require.NoError(t, err)
	for _, write := range changes.Writes {
		live = append(live, write.Object.(*unstructured.Unstructured))
	}
	return live
}

func TestABudgetAdmitsWhatItCannotCheck(t *testing.T) {
	known, unknown := fixedPool(t, "known", 1), builtPool(t, machineset.Pool{Name: "unknown"}, "p5.48xlarge")
	budget := budgetOf(10)
	asked := [][]machineset.Object{unknown.Objects(), slices.Concat(unknown.Objects(), known.Objects())}
	for _, growth := range asked {
		require.NoError(t, budget.Admit(growth))
	}
	assert.Equal(t, metav1.ConditionUnknown, budget.Condition(unknown, nil, asked).Status)
	assert.Equal(t, metav1.ConditionTrue, budget.Condition(known, nil, asked).Status, "another pool's unknown type is not this pool's")

	budget = quota.Budget{}
	require.NoError(t, budget.Admit(nil))
	require.NoError(t, budget.Admit([]machineset.Object{nil}))
	require.NoError(t, budget.Admit(known.Objects()))
	assert.Equal(t, metav1.ConditionUnknown, budget.Condition(known, nil, asked).Status)
	assert.Equal(t, metav1.ConditionUnknown, budget.Condition(machineset.Result{}, nil, nil).Status)
}

func TestABudgetTellsOfAMaximumThatIsOutOfReach(t *testing.T) {
	want := builtPool(t, machineset.Pool{Name: "web", Autoscaling: &machineset.Autoscaling{Min: 3, Max: 9}}, "")
	live := append(liveObjectsOf(t, want, fixedPool(t, "other", 30)), nil)

	assert.Equal(t, string(quota.ReasonWithinLimit), budgetOf(6).Condition(want, live, nil).Reason, "three of the nine run already")
	condition := budgetOf(5).Condition(want, live, nil)
	assert.Equal(t, metav1.ConditionFalse, condition.Status)
	assert.Equal(t, string(quota.ReasonMaximumOverLimit), condition.Reason)
	assert.Contains(t, condition.Message, "raise it to at least 24")
}

func TestAMaximumCountsTheTypeThatTheLiveSetsKeep(t *testing.T) {
	pool := machineset.Pool{Name: "web", Autoscaling: &machineset.Autoscaling{Min: 3, Max: 9}}
	want, live := builtPool(t, pool, ""), liveObjectsOf(t, builtPool(t, pool, "m6i.2xlarge"))

	assert.Equal(t, string(quota.ReasonMaximumOverLimit), budgetOf(11).Condition(want, live, nil).Reason)
	assert.Equal(t, metav1.ConditionTrue, budgetOf(12).Condition(want, live, nil).Status, "six more of twice the size")
}

func TestABudgetHoldsOnlyThePoolsThatDoNotFit(t *testing.T) {
	want := []machineset.Result{fixedPool(t, "first", 3), fixedPool(t, "large", 3), fixedPool(t, "small", 2)}
	budget := budgetOf(5)
	changes, err := plan.Diff[*unstructured.Unstructured](want, nil, plan.Options{Admit: budget.Admit})
	require.NoError(t, err)

	added := map[string]int32{}
	for _, write := range changes.Writes {
		added[write.Pool.Name] += write.Machines
	}
	assert.Equal(t, []int32{3, 0, 2}, []int32{added["first"], added["large"], added["small"]})
	for i, reason := range []quota.Reason{quota.ReasonWithinLimit, quota.ReasonOverLimit, quota.ReasonNearLimit} {
		assert.Equal(t, string(reason), budget.Condition(want[i], nil, changes.Asked).Reason, want[i].Pool.Name)
	}
	assert.Contains(t, changes.Condition().Message, "raise it to at least 24")

	changes, err = plan.Diff(want[1:2], liveObjectsOf(t, want[1]), plan.Options{Admit: budget.Admit})
	require.NoError(t, err)
	assert.Equal(t, metav1.ConditionTrue, budget.Condition(want[1], nil, changes.Asked).Status, "an earlier plan's refusal is not this one's")
}
