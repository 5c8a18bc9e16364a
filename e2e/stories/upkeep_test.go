package stories_test

import (
	"slices"
	"testing"
	"time"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

func TestAHealthCheckReplacesABrokenMachine(t *testing.T) {
	tell(t, onAWS, allAPIs, func(s *story) {
		s.kinds = append(s.kinds, plan.HealthCheckKinds()...)
		s.pool.HealthCheck = &machineset.HealthCheck{UnhealthyConditions: []machinev1beta1.UnhealthyCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionFalse, Timeout: metav1.Duration{Duration: time.Second}},
		}}
		s.want(1, s.a)
		s.settles(counts{s.a: 1})
		s.want(3, s.a, s.b, s.c)
		s.settles(counts{s.a: 1, s.b: 1, s.c: 1})

		broken := s.Machines()[2] // of a set that came after the check
		s.Break(broken)
		s.until("it is gone", func() bool { return !slices.Contains(s.Machines().Names(), broken.GetName()) })
		s.settles(counts{s.a: 1, s.b: 1, s.c: 1})
	})
}

func TestAPoolIsNotDeletedUntilItsMachinesAre(t *testing.T) {
	tell(t, onAWS, setAPIs, func(s *story) {
		s.want(1, s.a)
		s.settles(counts{s.a: 1})

		release := s.HoldDrains(s.Machines())
		s.options.Delete = []plan.PoolID{{Cluster: machinesettest.InfraID, Name: s.pool.Name}}
		s.holds(plan.ReasonTerminating)
		require.Len(s, s.Machines(), 1)

		release()
		s.until("the pool is deleted", func() bool { return s.plan.Done() })
		assert.Empty(s, s.list(plan.MachineKinds(s.platform)[0]))
	})
}

// Rollouts are on, so a change to a machine spec would show as a new machine.
func TestAdoptingAFleetChangesNoMachine(t *testing.T) {
	tell(t, onAWS, allAPIs, func(s *story) {
		provider := machinesettest.AWS()
		provider.Pool.Zones, provider.Pool.IAMProfile, provider.Pool.KeyName = []string{s.a, s.b}, "own", "admin"
		provider.Pool.RootVolume.SizeGiB = 300
		s.want(2, s.a, s.b)
		for _, obj := range s.buildWith(provider).Objects() {
			delete(obj.GetLabels(), machineset.PoolLabel)
			delete(obj.GetAnnotations(), machineset.FailureDomainAnnotation)
			require.NoError(s, server.Client.Create(s.Context(), obj))
		}
		require.Eventually(s, func() bool { return len(s.Machines().Ready()) == 2 }, patience, interval)
		s.NeverFewerReady(2)
		s.NeverMoreThan(2)

		s.allowRollouts()
		s.options.Adopt = true
		s.rollsTo(s.small, counts{s.a: 1, s.b: 1})
		for _, write := range s.written {
			assert.Equal(s, plan.NoMachines, write.Effect, "%s", write)
		}
	})
}
