package plan_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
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

func TestSetsReportTheirSizesAndBounds(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.zones = "a"
	w.autoscale(2, 5)
	w.apply()
	w.cluster.RunMachines()
	assert.Equal(t, []plan.SetStatus{{
		Name: w.set("a").GetName(), Zone: "us-east-1a", Wanted: 2, Replicas: 2, Ready: 2, UpToDate: new(int32(2)),
		Autoscaling: &machineset.Autoscaling{Min: 2, Max: 5},
	}}, w.plan().Pools[0].Sets)
}

func TestFailuresAreGroupedByCauseAndBounded(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.scale(20)
	w.apply()
	w.cluster.SetOutages(machinesettest.Outage{Message: "?"})
	w.cluster.RunMachines()
	for i, machine := range w.all(isMachine) {
		message := fmt.Sprintf("no capacity for %s, request id: 5f2b7c1e-0000-4000-8000-%012d", machine.GetName(), i)
		if i < 8 {
			message = strings.Repeat(string(rune('α'+i)), 1000)
		}
		w.edit(machine, "status errorMessage", message)
	}
	status := w.plan().Pools[0]
	require.Len(t, status.Failures, 5)
	assert.EqualValues(t, 12, status.Failures[0].Count)
	assert.Len(t, status.Failures[0].Machines, 3)
	assert.LessOrEqual(t, len(status.Failures[1].Message), 512)
	assert.True(t, utf8.ValidString(status.Failures[1].Message))
	assert.Contains(t, status.Condition().Message, "; 12 machines failed with Failed: no capacity for ")
}

func TestAClusterAPIMachineOnItsWayHasNotFailed(t *testing.T) {
	w := newWorld(t, onAWS, clusterAPI).startMachines()
	for _, test := range []struct {
		reason, message string
		failed          bool
	}{
		{"InstanceProvisionFailed", "failed to run instance: InsufficientInstanceCapacity", true},
		{"NotReady", "quota exceeded", true},
		{"InstanceTerminated", "the instance has been terminated", true},
		{"NotReady", "AWSMachine status.ready is false", false},
		{"WaitingForBootstrapData", "1 of 2 completed", false},
		{"InstanceNotReady", "", false},
		{"Creating", "virtualmachine creating or updating", false},
	} {
		w.edit(w.all(isMachine)[0], "status conditions", []any{
			map[string]any{"type": "InfrastructureReady", "status": "False", "reason": test.reason, "message": test.message},
		})
		assert.Equal(t, test.failed, strings.Contains(w.plan().Pools[0].Condition().Message, "1 machine failed with "+test.reason), test)
	}
}

func TestWithoutMachinesTheSetsReportsServe(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.cluster.SetOutages(machinesettest.Outage{Zone: "us-east-1b", Message: "no capacity"})
	status := w.start().plan().Pools[0]
	assert.Equal(t, []plan.Failure{{Reason: "Failed", Message: "no capacity"}}, status.Failures)
	assert.Equal(t, metav1.ConditionUnknown, status.UpToDateCondition().Status)

	w = newWorld(t, onAWS, deployments)
	w.zones = "a"
	assert.Equal(t, "MachinesUnknown", w.start().progress())
	w.edit(w.set("a"), "status upToDateReplicas", int64(3))
	assert.Equal(t, "UpToDate", w.progress())
	w.edit(w.set("a"), "status upToDateReplicas", int64(1))
	assert.Equal(t, "RollingOut", w.progress())
	assert.Equal(t, new(int32(1)), w.plan().Pools[0].UpToDate)
}
