package stories_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	played "github.com/poolwright/poolwright/e2e/internal/cloud"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// listMachines shows every later plan the Machines.
func (s *story) listMachines() {
	s.kinds = append(plan.Kinds(s.platform), plan.MachineKinds(s.platform)...)
}

// allowRollouts asks for one more machine at most, and none unavailable.
func (s *story) allowRollouts() {
	s.listMachines()
	s.options.Pools = map[string]plan.PoolOptions{s.pool.Name: {Rollout: &plan.Rollout{}}}
}

// rollsTo waits until only machines of a type are left, and checks that the rollout left no mark.
func (s *story) rollsTo(instanceType string, want counts) {
	s.Helper()
	s.until("only machines of type "+instanceType+" are left", func() bool {
		machines := s.Machines()
		return len(machines.OfType(instanceType)) == len(machines)
	})
	s.settles(want)
	s.until("the pool is up to date", func() bool { return s.plan.Pools[0].Rollout.Reason == plan.ReasonUpToDate })
	for _, m := range s.Machines() {
		for key := range m.GetAnnotations() {
			assert.NotRegexp(s, "delete-machine|poolwright", key, m.GetName())
		}
	}
}

func TestATypeChangeRollsFiveMachines(t *testing.T) {
	tell(t, onAWS, setAPIs, func(s *story) {
		s.allowRollouts()
		s.want(5, s.a, s.b)
		s.settles(counts{s.a: 3, s.b: 2})
		s.NeverFewerReady(5)
		s.NeverMoreThan(6)

		s.instanceType = s.large
		s.rollsTo(s.large, counts{s.a: 3, s.b: 2})
	})
}

func TestATypeThatFailsStopsTheRollout(t *testing.T) {
	tell(t, onAWS, allAPIs, func(s *story) {
		s.allowRollouts()
		s.want(2, s.a)
		s.settles(counts{s.a: 2})
		before := s.Machines().Names()
		s.NeverFewerReady(2)
		s.NeverMoreThan(3)

		s.Fail(s.large)
		s.instanceType = s.large
		s.until("the status gives the cloud's own words", func() bool {
			status := s.plan.Pools[0]
			return status.Rollout.Reason == plan.ReasonRolloutStuck && len(status.Failures) == 1 &&
				strings.Contains(status.Failures[0].Message, played.FailureMessage)
		})
		assert.Contains(s, s.plan.Pools[0].UpToDateCondition().Message, played.FailureMessage)

		s.instanceType = s.small
		s.rollsTo(s.small, counts{s.a: 2})
		assert.Equal(s, before, s.Machines().Names())
	})
}

func TestARolloutSurvivesAHeldDrainAndRestarts(t *testing.T) {
	tell(t, onAzure, setAPIs, func(s *story) {
		s.allowRollouts()
		s.want(2, s.a, s.b)
		s.settles(counts{s.a: 1, s.b: 1})
		s.NeverFewerReady(2)
		s.NeverMoreThan(3)

		release := s.HoldDrains(s.Machines())
		s.instanceType, s.oneWriteAtATime = s.large, true
		s.until("a machine is draining", func() bool { return len(s.Machines().Leaving()) == 1 })
		s.holds(plan.ReasonRollingOut)
		assert.Len(s, s.Machines().OfType(s.small), 2, "the disruption budget holds")

		release()
		s.rollsTo(s.large, counts{s.a: 1, s.b: 1})
	})
}

func TestAnAutoscaledSetRollsAtItsMaximum(t *testing.T) {
	tell(t, onGCP, setAPIs, func(s *story) {
		s.allowRollouts()
		s.pool.Autoscaling, s.zones = &machineset.Autoscaling{Min: 1, Max: 2}, []string{s.a}
		s.settles(counts{s.a: 1})
		s.patch(s.sets()[0], "spec: {replicas: 2}")
		s.settles(counts{s.a: 2})
		s.NeverFewerReady(2)
		s.NeverMoreThan(3)

		s.instanceType = s.large
		s.rollsTo(s.large, counts{s.a: 2})
		assert.Equal(s, s.pool.Autoscaling, s.plan.Pools[0].Sets[0].Autoscaling)
	})
}

func TestAPoolMovesToClusterAPI(t *testing.T) {
	tell(t, onAWS, []api{machineAPI}, func(s *story) {
		s.want(3, s.a, s.b)
		s.settles(counts{s.a: 2, s.b: 1})
		old := s.Machines().Names()
		s.NeverFewerReady(3)

		s.Stall(s.b)
		s.options.Pools = map[string]plan.PoolOptions{"next": {Replaces: plan.PoolID{Cluster: machinesettest.InfraID, Name: s.pool.Name}}}
		s.pool.Name, s.api = "next", clusterAPI
		s.until("only the old machine that has no successor is left", func() bool {
			return len(slices.DeleteFunc(s.Machines().Names(), func(name string) bool { return !slices.Contains(old, name) })) == 1
		})
		s.holds(plan.ReasonAwaitingMachines)

		s.Boot(s.b)
		s.settles(counts{s.a: 2, s.b: 1})
		for _, set := range s.sets() {
			assert.Equal(s, s.ClusterAPI, set.GetNamespace(), set.GetName())
		}
	})
}

func TestHoldingReplacementsKeepsAnOnDeleteDeploymentFromRolling(t *testing.T) {
	tell(t, onAWS, []api{deployments}, func(s *story) {
		s.deployments.Strategy = "OnDelete"
		s.want(1, s.a)
		s.settles(counts{s.a: 1})
		s.NeverFewerReady(1)
		s.instanceType = s.large
		s.until("the machine is known to be outdated", func() bool { return s.plan.Pools[0].Rollout.Reason == plan.ReasonOutdated })

		s.deployments, s.options.HoldReplacements = clusterapi.Rollout{}, true
		s.holds(plan.ReasonReplacementsHeld)
		require.Len(s, s.Machines(), 1)
		require.Equal(s, s.small, s.Machines()[0].Type)

		s.options.HoldReplacements, s.written = false, nil
		s.rollsTo(s.large, counts{s.a: 1})
		assert.Equal(s, plan.ReplacesMachines, s.written[0].Effect)
	})
}

func TestNewLabelsReachRunningNodesInPlace(t *testing.T) {
	tell(t, onAWS, []api{machineAPI}, func(s *story) {
		s.allowRollouts()
		s.options.Pools = map[string]plan.PoolOptions{s.pool.Name: {Rollout: &plan.Rollout{}, UpdateInPlace: true}}
		s.want(1, s.a)
		s.settles(counts{s.a: 1})
		first := s.Machines()[0]
		s.NeverFewerReady(1)

		s.pool.NodeLabels = map[string]string{"disk": "ssd"}
		s.until("the Node has the label", func() bool { return s.node(first).Labels["disk"] == "ssd" })
		s.settles(counts{s.a: 1})
		require.Equal(s, first.Node, s.Machines()[0].Node)

		// Machine API takes no label off a Node.
		s.pool.NodeLabels = nil
		s.until("the machine is replaced", func() bool { return !slices.Contains(s.Machines().Names(), first.GetName()) })
		s.settles(counts{s.a: 1})
		assert.NotContains(s, s.node(s.Machines()[0]).Labels, "disk")
	})
}

func TestARolloutReplacesMoreUnreadyMachinesThanItsSurge(t *testing.T) {
	tell(t, onAWS, []api{clusterAPI}, func(s *story) {
		s.allowRollouts()
		s.want(3, s.a)
		s.settles(counts{s.a: 3})
		s.Break(s.Machines()[0])
		s.Break(s.Machines()[1])
		s.until("the set reports them", func() bool { return s.plan.Pools[0].Ready == 1 && len(s.Machines().Ready()) == 1 })
		s.NeverFewerReady(1)
		s.NeverMoreThan(4)

		s.instanceType = s.large
		s.rollsTo(s.large, counts{s.a: 3})
	})
}
