package operator_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/e2e/internal/fleet"
	"github.com/poolwright/poolwright/examples/operator/nodepool"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

// Each step starts where the one before it ended, and each stage.expect in it
// checks that a further reconcile writes nothing.
var story = []struct {
	name string
	play func(stage)
}{
	{"create", create},
	{"reorder the zones", reorderZones},
	{"a quota shortfall", quotaShortfall},
	{"an administrator's label", administratorsLabel},
	{"a write conflict", writeConflict},
	{"an autoscaler's edit", autoscalersEdit},
	{"a restart in mid-move", restartInMidMove},
	{"roll to another type", rollToAnotherType},
	{"refused edits", refusedEdits},
	{"delete", deletePools},
}

// The operator finds its facts and its image in the cluster.
func TestTheLifeOfThreePools(t *testing.T) {
	t.Parallel()
	setPlatform(t, configv1.AWSPlatformType)
	install(t, server.Client)
	require.NoError(t, server.AddClusterAPICluster(t.Context(), namespaces.ClusterAPI, machinesettest.InfraID))
	machines, operator := fleet.In(t, server, namespaces), startOperator(t, server, "testdata/aws.yaml")
	for _, step := range story {
		if !t.Run(step.name, func(t *testing.T) { step.play(stage{t, operator, machines}) }) {
			return
		}
	}
}

func create(s stage) {
	for _, p := range pools {
		spec := []string{p.fields, placed(small, zoneA, zoneB), "replicas: 2", "taints: [{key: web, effect: NoSchedule}]"}
		require.NoError(s, server.Client.Create(s.Context(), newPool(s.T, p.key(), strings.Join(spec, ", "))))
	}
	for _, pool := range s.expect(plan.ReasonSynced, counts{zoneA: 1, zoneB: 1}) {
		assert.Equal(s, []string{nodepool.Finalizer}, pool.Finalizers)
		assert.EqualValues(s, 1, pool.Generation, "the operator leaves the spec alone")
	}
	s.expectCondition(plan.ConditionMachinesReady)
	assert.Equal(s, slices.Repeat([]string{http.MethodPost}, 10), s.writes(), "six sets and four templates")
	s.NeverFewerReady(2 * len(pools))
}

func (s stage) expectCondition(name string) {
	for _, p := range pools {
		require.EventuallyWithT(s, func(c *assert.CollectT) {
			var pool nodepool.NodePool
			require.NoError(c, server.Client.Get(s.Context(), p.key(), &pool))
			assert.True(c, meta.IsStatusConditionTrue(pool.Status.Conditions, name), pool.Status.Conditions)
		}, patience, interval)
	}
}

func reorderZones(s stage) {
	s.editAll(placed(small, zoneB, zoneA))
	s.expect(plan.ReasonSynced, counts{zoneA: 1, zoneB: 1})
	assert.Empty(s, s.writes())
}

func quotaShortfall(s stage) {
	s.editAll("replicas: 60, machineLabels: {team: web}")
	for i, pool := range s.expect(plan.ReasonGrowthHeld, counts{zoneA: 1, zoneB: 1}) {
		assert.True(s, meta.IsStatusConditionFalse(pool.Status.Conditions, quota.ConditionWithinQuota))
		assert.Equal(s, "web", machineLabels(s.set(pools[i], zoneB))["team"], "only growth is held")
	}
	s.editAll("replicas: 2")
	s.expect(plan.ReasonSynced, counts{zoneA: 1, zoneB: 1})
	s.expectCondition(quota.ConditionWithinQuota)
	assert.Equal(s, []string{http.MethodPut}, slices.Compact(s.writes()))
}

func administratorsLabel(s stage) {
	for _, p := range pools {
		s.patch(s.set(p, zoneB), "{metadata: {labels: {audit: due}}, spec: {template: {metadata: {labels: {audit: due, team: other}}}}}")
	}
	s.expect(plan.ReasonSynced, counts{zoneA: 1, zoneB: 1})
	for _, p := range pools {
		assert.Equal(s, "web", machineLabels(s.set(p, zoneB))["team"], "the pool's own label is put back")
	}
	s.editAll("machineLabels: null")
	s.expect(plan.ReasonSynced, counts{zoneA: 1, zoneB: 1})
	for _, p := range pools {
		set := s.set(p, zoneB)
		assert.NotContains(s, machineLabels(set), "team")
		assert.Equal(s, "due", machineLabels(set)["audit"])
		assert.Equal(s, "due", set.GetLabels()["audit"])
	}
	assert.Equal(s, []string{http.MethodPut}, slices.Compact(s.writes()))
}

func writeConflict(s stage) {
	set, patch := s.set(machineAPI, zoneA), mergePatch(s.T, "metadata: {labels: {raced: first}}")
	name := set.GetName()
	s.beforeWrites(func(c call) bool {
		if c.name == name && set.GetLabels()["raced"] == "" {
			assert.NoError(s, server.Client.Patch(s.Context(), set, patch))
		}
		return true
	})
	defer s.beforeWrites(nil)
	s.edit(machineAPI, "deletion: {order: Oldest}")
	s.expect(plan.ReasonSynced, counts{zoneA: 1, zoneB: 1})
	assert.Equal(s, "first", s.set(machineAPI, zoneA).GetLabels()["raced"])
	assert.True(s, slices.ContainsFunc(s.takeCalls(), func(c call) bool { return c.status == http.StatusConflict }))
}

func autoscalersEdit(s stage) {
	s.editAll("replicas: null, autoscaling: {min: 2, max: 4}")
	s.expect(plan.ReasonSynced, counts{zoneA: 1, zoneB: 1})
	assert.Len(s, s.ownedOfKind(machineAPI, "MachineAutoscaler"), 2)
	s.writes()

	for _, p := range pools {
		s.patch(s.set(p, zoneB), "spec: {replicas: 2}")
	}
	s.expect(plan.ReasonSynced, counts{zoneA: 1, zoneB: 2})
	assert.Empty(s, s.writes())

	s.editAll("replicas: 2, autoscaling: null")
	s.expect(plan.ReasonSynced, counts{zoneA: 1, zoneB: 1})
	assert.Empty(s, s.ownedOfKind(machineAPI, "MachineAutoscaler"))
	s.writes()
}

func restartInMidMove(s stage) {
	// Let through the first write of the move and no other.
	interrupted, first := make(chan struct{}, 1), true
	s.beforeWrites(func(call) bool {
		if first {
			first = false
			return true
		}
		select {
		case interrupted <- struct{}{}:
		default:
		}
		return false
	})
	defer s.beforeWrites(nil)
	s.Stall(zoneC)
	s.editAll(placed(small, zoneB, zoneC))
	select {
	case <-interrupted:
	case <-time.After(patience):
		require.Fail(s, "the operator made no second write")
	}
	s.kill(s.T)
	pool := &nodepool.NodePool{}
	assert.NoError(s, server.Client.Get(s.Context(), deployments.key(), pool))
	_, err := s.probe.Reconcile(s.Context(), pool)
	assert.ErrorContains(s, err, refusedWrite, "the plan is unfinished, and the probe can tell")

	s.beforeWrites(nil)
	s.start(s.T)
	s.expect(plan.ReasonAwaitingMachines, counts{zoneA: 1, zoneB: 1})
	s.Boot(zoneC)
	s.expect(plan.ReasonSynced, counts{zoneB: 1, zoneC: 1})
	s.writes()
}

func rollToAnotherType(s stage) {
	s.edit(machineAPI, "rollingUpdate: {maxSurge: 2}")
	s.edit(clusterAPI, "rollingUpdate: {maxSurge: 2}")
	s.editAll("holdReplacements: true, " + placed(large, zoneB, zoneC))
	s.expect(plan.ReasonReplacementsHeld, counts{zoneB: 1, zoneC: 1})
	assert.Len(s, s.Machines().OfType(small), len(s.Machines()))

	s.editAll("holdReplacements: false")
	require.Eventually(s, func() bool { return len(s.Machines().OfType(small)) == 0 }, patience, interval)
	s.expect(plan.ReasonSynced, counts{zoneB: 1, zoneC: 1})
	s.expectCondition(plan.ConditionMachinesUpToDate)
	assert.Len(s, s.ownedOfKind(clusterAPI, "AWSMachineTemplate"), 2)
	s.writes()
}

func refusedEdits(s stage) {
	running := counts{zoneB: 1, zoneC: 1}
	s.editAll("platform: {aws: {rootVolume: {type: gp2, throughput: 500}}}")
	for _, pool := range s.expect("InvalidSpec", running) {
		assert.Contains(s, meta.FindStatusCondition(pool.Status.Conditions, plan.ConditionSynced).Message, "spec.platform.aws.rootVolume.throughput")
	}
	for p, other := range map[pool]string{
		machineAPI: clusterAPI.fields, clusterAPI: deployments.fields + ", rollingUpdate: null", deployments: machineAPI.fields + ", rollout: null",
	} {
		s.edit(p, other+", platform: {aws: {rootVolume: null}}")
	}
	s.expect(plan.ReasonManagementChanged, running)
	assert.Empty(s, s.writes())
}

func deletePools(s stage) {
	s.CheckLimits()
	// Someone's own set has a name like ours, and uses one of our templates.
	ours := s.set(clusterAPI, zoneB)
	foreign := &unstructured.Unstructured{Object: map[string]any{"apiVersion": ours.GetAPIVersion(), "kind": ours.GetKind(), "spec": ours.Object["spec"]}}
	foreign.SetNamespace(ours.GetNamespace())
	foreign.SetName(ours.GetName() + "-gpu")
	own := map[string]any{"cluster.x-k8s.io/cluster-name": machinesettest.InfraID, "own": "set"}
	require.NoError(s, unstructured.SetNestedField(foreign.Object, int64(0), "spec", "replicas"))
	require.NoError(s, unstructured.SetNestedMap(foreign.Object, own, "spec", "selector", "matchLabels"))
	require.NoError(s, unstructured.SetNestedMap(foreign.Object, own, "spec", "template", "metadata", "labels"))
	require.NoError(s, server.Client.Create(s.Context(), foreign))

	release := s.HoldDrains(s.machinesOf(clusterAPI))
	for _, p := range pools {
		require.NoError(s, server.Client.Delete(s.Context(), newPool(s.T, p.key(), "")))
	}
	s.settle(s.T, clusterAPI.key(), string(plan.ReasonTerminating))
	assert.Len(s, s.machinesOf(clusterAPI), 2, "a pool stays while its machines drain")

	release()
	awaitNoPools(s.T, s.Fleet)
	assert.Empty(s, s.owned(machineAPI))
	assert.Empty(s, s.owned(deployments))
	assert.Len(s, s.owned(clusterAPI), 1, "the template that is in use")
	assert.Equal(s, []string{http.MethodDelete}, slices.Compact(s.writes()))
	require.NoError(s, server.Client.Get(s.Context(), client.ObjectKeyFromObject(foreign), foreign))
	assert.Nil(s, foreign.GetDeletionTimestamp())
}

func awaitNoPools(t *testing.T, machines *fleet.Fleet) {
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		var left nodepool.NodePoolList
		require.NoError(c, server.Client.List(t.Context(), &left))
		assert.Empty(c, left.Items)
		assert.Empty(c, machines.Machines().Names())
	}, patience, interval)
}

// These files hold all the facts. The role must cover each cloud's kinds.
func TestOtherCloudsFromAFactsFile(t *testing.T) {
	require.NoError(t, server.AddClusterAPICluster(t.Context(), namespaces.ClusterAPI, "demo-x7k2p"))
	for cloud, spec := range map[string]string{
		"azure":     "image: {marketplace: {publisher: example, offer: coreos, sku: v2, version: 1.0.0}}, platform: {azure: {zones: ['1']}}",
		"openstack": "image: {name: rhcos}, platform: {openstack: {type: m1.xlarge, zones: [az0]}}",
	} {
		t.Run(cloud, func(t *testing.T) {
			machines, operator := fleet.In(t, server, namespaces), startOperator(t, server, "testdata/"+cloud+".yaml")
			pool := newPool(t, client.ObjectKey{Namespace: "default", Name: cloud}, clusterAPI.fields+", replicas: 1, "+spec)
			require.NoError(t, server.Client.Create(t.Context(), pool))
			require.Eventually(t, func() bool { return len(machines.Machines().Ready()) == 1 }, patience, interval)
			operator.settle(t, client.ObjectKeyFromObject(pool), string(plan.ReasonSynced))

			require.NoError(t, server.Client.Delete(t.Context(), pool))
			awaitNoPools(t, machines)
		})
	}
}
