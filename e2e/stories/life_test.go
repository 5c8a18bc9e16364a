package stories_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

// A cloud changes only the machine spec, so one Cluster API kind is enough for all but the first.
func TestTheLifeOfAPool(t *testing.T) {
	t.Parallel()
	t.Run("AWS", func(t *testing.T) { tell(t, onAWS, allAPIs, life) })
	t.Run("Azure", func(t *testing.T) { tell(t, onAzure, setAPIs, life) })
	t.Run("GCP", func(t *testing.T) { tell(t, onGCP, setAPIs, life) })
	t.Run("OpenStack", func(t *testing.T) { tell(t, onOpenStack, []api{machineAPI, deployments}, life) })
}

func life(s *story) {
	taint := corev1.Taint{Key: "web", Effect: corev1.TaintEffectNoSchedule}
	s.pool.NodeLabels, s.pool.Taints = map[string]string{"node-role.kubernetes.io/web": ""}, []corev1.Taint{taint}
	s.want(2, s.a, s.b)
	s.settles(counts{s.a: 1, s.b: 1})
	assert.Len(s, s.written, len(s.build().Objects()), "what webhooks and controllers add is no difference")
	s.until("a Node has the pool's label and taint", func() bool {
		node := s.node(s.Machines()[0])
		_, labelled := node.Labels["node-role.kubernetes.io/web"]
		return labelled && slices.Contains(node.Spec.Taints, taint)
	})

	s.NeverFewerReady(2)
	s.Stall(s.c)
	s.want(2, s.b, s.c)
	s.holds(plan.ReasonAwaitingMachines)
	s.Boot(s.c)
	s.settles(counts{s.b: 1, s.c: 1})

	// Only a MachineDeployment replaces running machines.
	s.instanceType = s.large
	s.want(4, s.b, s.c)
	s.settles(counts{s.b: 2, s.c: 2})
	if s.api == deployments {
		s.until("all have the new type", func() bool { return len(s.Machines().OfType(s.large)) == 4 })
	} else {
		assert.Len(s, s.Machines().OfType(s.large), 2)
	}
	s.CheckLimits()

	s.options.Delete = []plan.PoolID{{Cluster: machinesettest.InfraID, Name: s.pool.Name}}
	s.until("the pool is deleted", func() bool { return s.plan.Done() })
	assert.Empty(s, s.list(plan.Kinds(s.platform)...))
	s.until("its machines are gone", func() bool { return len(s.Machines()) == 0 })
}
