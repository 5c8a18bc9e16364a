package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

func isHealthCheck(obj *object) bool { return obj.GetKind() == "MachineHealthCheck" }

func (w *world) watchedSets() (names []string) {
	checks := w.all(isHealthCheck)
	require.Len(w.t, checks, 1)
	for _, name := range get(checks[0], "spec selector matchExpressions").([]any)[0].(map[string]any)["values"].([]any) {
		names = append(names, name.(string))
	}
	return names
}

func TestTheHealthCheckFollowsTheLiveSetsAndGoesWithThePool(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.pool.HealthCheck, w.options.HoldReplacements = &machineset.HealthCheck{MaxUnhealthy: new(intstr.FromInt32(2))}, true
		w.start()
		assert.Equal(t, namesOf(w.ours(isSet)), w.watchedSets())

		w.zones, w.pool.HealthCheck.MaxUnhealthy = "bd", nil
		w.apply()
		require.Len(t, w.ours(isSet), 4)
		assert.Equal(t, namesOf(w.ours(isSet)), w.watchedSets(), "a set that waits to leave is still watched")
		assert.Nil(t, get(w.all(isHealthCheck)[0], "spec maxUnhealthy"))
		w.start().apply()
		assert.Equal(t, []string{w.set("b").GetName(), w.set("d").GetName()}, w.watchedSets())

		w.pool.HealthCheck = nil
		w.apply()
		assert.Empty(t, w.all(isHealthCheck))
		w.pool.HealthCheck = &machineset.HealthCheck{}
		w.apply()
		w.deletePool()
		assert.Empty(t, w.cluster.Objects())
	})
}

func TestSomeoneElsesHealthCheckIsLeftAlone(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI).start()
	w.pool.HealthCheck = &machineset.HealthCheck{}
	w.put(w.build().HealthCheck)
	assert.Empty(t, w.plan().Writes)
	assert.Equal(t, []string{"Refused NameTaken"}, notes(w.plan()))
}

func TestTheFurtherKindsAreApartFromKinds(t *testing.T) {
	var kinds []string
	for _, kind := range append(plan.MachineKinds("AWS"), plan.HealthCheckKinds()...) {
		assert.NotContains(t, plan.Kinds("AWS"), kind)
		kinds = append(kinds, kind.Version+" "+kind.Kind)
	}
	assert.Equal(t, []string{"v1beta1 Machine", "v1beta2 Machine", "v1beta2 AWSMachine", "v1beta1 MachineHealthCheck", "v1beta2 MachineHealthCheck"}, kinds)
}
