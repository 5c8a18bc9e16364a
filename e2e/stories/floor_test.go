package stories_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

func TestAScaleDownIntoAZoneThatIsNotUp(t *testing.T) {
	tell(t, onAWS, allAPIs, func(s *story) {
		s.want(3, s.a)
		s.settles(counts{s.a: 3})
		s.NeverFewerReady(3)

		s.Stall(s.b)
		s.want(6, s.a, s.b)
		s.exist(3, s.b)
		s.want(3, s.b)
		s.holds(plan.ReasonAwaitingMachines)

		s.Boot(s.b)
		s.settles(counts{s.b: 3})
	})
}

func TestAMoveIsRetargetedWhileANodeIsNotReady(t *testing.T) {
	tell(t, onAWS, allAPIs, func(s *story) {
		s.want(3, s.a)
		s.settles(counts{s.a: 3})
		s.Break(s.Machines()[0])
		s.until("the set reports it", func() bool { return s.plan.Pools[0].Ready == 2 && len(s.Machines().Ready()) == 2 })
		s.NeverFewerReady(2)

		s.Stall(s.b, s.c)
		s.want(3, s.b)
		s.exist(3, s.b)
		s.want(3, s.c)
		s.holds(plan.ReasonAwaitingMachines)

		s.Boot(s.c)
		s.settles(counts{s.c: 3})
	})
}

func TestTheRecordIsRemovedInMidMove(t *testing.T) {
	tell(t, onAzure, allAPIs, func(s *story) {
		s.want(3, s.a)
		s.settles(counts{s.a: 3})
		s.NeverFewerReady(3)

		s.Stall(s.b)
		s.want(3, s.b)
		s.exist(3, s.b)
		for _, set := range s.sets() {
			s.patch(set, "metadata: {annotations: {%s: null}}", plan.RecordAnnotation)
		}
		s.holds(plan.ReasonAwaitingMachines)

		s.Boot(s.b)
		s.settles(counts{s.b: 3})
	})
}

func TestAnAutoscaledPoolTakesItsMachinesToANewZone(t *testing.T) {
	tell(t, onAWS, setAPIs, func(s *story) {
		s.pool.Autoscaling, s.zones = &machineset.Autoscaling{Min: 0, Max: 20}, []string{s.a}
		s.settles(counts{})
		s.patch(s.sets()[0], "spec: {replicas: 12}")
		s.settles(counts{s.a: 12})
		s.NeverFewerReady(12)

		s.zones = []string{s.b}
		s.settles(counts{s.b: 12})
	})
}

// For some seconds, Cluster API counts deleted machines as ready.
func TestAZoneEditRightAfterAScaleDown(t *testing.T) {
	tell(t, onAWS, allAPIs, func(s *story) {
		s.want(4, s.a, s.b)
		s.settles(counts{s.a: 2, s.b: 2})
		s.NeverFewerReady(2)

		s.Stall(s.b)
		s.want(2, s.a, s.b)
		s.until("two machines have been let go", func() bool { return len(s.Machines().Ready()) == 2 })
		s.want(2, s.b)
		s.holds(plan.ReasonAwaitingMachines)

		s.Boot(s.b)
		s.settles(counts{s.b: 2})
	})
}

func TestAMachineThatWasAlreadyNotReadyHoldsOnlyOneOfAMove(t *testing.T) {
	tell(t, onAWS, setAPIs, func(s *story) {
		s.want(4, s.a, s.b)
		s.settles(counts{s.a: 2, s.b: 2})
		s.Break(s.Machines()[3])
		s.until("the set reports it", func() bool { return s.plan.Pools[0].Ready == 3 && len(s.Machines().Ready()) == 3 })
		s.NeverFewerReady(3)

		s.want(4, s.b)
		s.exist(1, s.a)
		s.holds(plan.ReasonAwaitingMachines)
		assert.Equal(s, counts{s.a: 1, s.b: 3}, s.Machines().Ready().ByZone())
	})
}
