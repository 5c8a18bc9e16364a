package plan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/machineset/plan"
)

func TestStatusIsRolledUpByZone(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		w.zones = "ba"
		w.start()
		assert.Equal(t, metav1.Condition{
			Type: "MachinesReady", Status: "True", Reason: "Ready",
			Message: "3 ready of 3 wanted, 3 existing: us-east-1a 1/1, us-east-1b 2/2",
		}, w.plan().Pools[0].Condition())

		w.zones = "bc"
		w.edit(w.set("b"), "status readyReplicas", int64(1))
		pools := w.plan().Pools
		require.Len(t, pools, 1)
		assert.Equal(t, []plan.ZoneStatus{
			{Zone: "us-east-1a", Replicas: 1, Ready: 1},
			{Zone: "us-east-1b", Wanted: 2, Replicas: 2, Ready: 1},
			{Zone: "us-east-1c", Wanted: 1},
		}, pools[0].Zones)
		assert.Equal(t, "NotReady", pools[0].Condition().Reason)
	})
}

func TestThePlansCondition(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	assert.Equal(t, metav1.Condition{
		Type: "Synced", Status: "False", Reason: "Writing", Message: "3 writes: adds 3 machines, removes 0, replaces 0.",
	}, w.plan().Condition())
	assert.Equal(t, metav1.ConditionTrue, w.start().plan().Condition().Status)
	w.zones = "ab"
	assert.Equal(t, "AwaitingMachines", w.plan().Condition().Reason)

	many := plan.Plan{Notes: []plan.Note{{Outcome: plan.Kept, Reason: plan.ReasonNotInFacts}}}
	for range 7 {
		many.Notes = append(many.Notes, plan.Note{Outcome: plan.Held, Reason: plan.ReasonGrowthHeld})
	}
	many.Notes = append(many.Notes, plan.Note{Outcome: plan.Refused, Reason: plan.ReasonNameTaken})
	assert.Equal(t, "NameTaken", many.Condition().Reason, "what needs someone to act comes first")
	assert.Contains(t, many.Condition().Message, "\nand 3 more")
}
