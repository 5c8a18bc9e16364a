package operator_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/examples/operator/nodepool"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

const synced plan.Reason = "Synced"

// Each step starts where the one before it ended, and each stage.expect in it
// checks that a further reconcile writes nothing.
var story = []struct {
	name string
	play func(stage)
}{
	{"create", create},
	{"scale", scale},
	{"reorder the zones", reorderZones},
	{"add a zone", addZone},
	{"remove a zone", removeZone},
	{"change the instance type", changeInstanceType},
	{"a quota shortfall", quotaShortfall},
	{"an autoscaler's edit", autoscalersEdit},
	{"an administrator's label", administratorsLabel},
	{"a write conflict", writeConflict},
	{"a restart in mid-plan", restartInMidPlan},
	{"refused edits", refusedEdits},
	{"delete", deletePool},
}

func TestTheLifeOfAPool(t *testing.T) {
	for _, cloud := range clouds {
		for _, api := range []api{machineAPI, clusterAPI, deployments} {
			t.Run(cloud.key+"/"+api.name, func(t *testing.T) {
				t.Cleanup(func() { emptyCluster(t, cloud.platform) })
				operator := startOperator(t, server, "testdata/"+cloud.key+".yaml")
				for _, step := range story {
					if !t.Run(step.name, func(t *testing.T) { step.play(stage{t, operator, cloud, api}) }) {
						return
					}
				}
			})
		}
	}
}

func create(s stage) {
	spec := []string{s.api.fields, s.placed(s.small, zoneA, zoneB), "image: " + s.image, "replicas: 4", "taints: [{key: web, effect: NoSchedule}]"}
	require.NoError(s, server.Client.Create(s.Context(), newPool(s.T, poolKey, strings.Join(spec, ", "))))
	pool := s.expect(synced, sizes{zoneA: 2, zoneB: 2})
	assert.Equal(s, []string{nodepool.Finalizer}, pool.Finalizers)
	assert.EqualValues(s, 1, pool.Generation, "the operator leaves the spec alone")
	assert.True(s, meta.IsStatusConditionFalse(pool.Status.Conditions, plan.ConditionMachinesReady))
	s.expectInstanceType(s.small)
	s.expectTemplates(2)

	s.makeReady()
	pool = s.expect(synced, sizes{zoneA: 2, zoneB: 2})
	assert.True(s, meta.IsStatusConditionTrue(pool.Status.Conditions, plan.ConditionMachinesReady))
	assert.EqualValues(s, 4, pool.Status.ReadyReplicas)
	assert.Len(s, s.writes(), len(s.owned()), "one write for each object: the server's defaults are no difference")
}

func scale(s stage) {
	s.edit("replicas: 9")
	s.expect(synced, sizes{zoneA: 5, zoneB: 4})
	s.edit("replicas: 6")
	s.expect(synced, sizes{zoneA: 3, zoneB: 3}) // with no wait, though the new machines are not ready
	s.makeReady()
	s.expect(synced, sizes{zoneA: 3, zoneB: 3})
	assert.Len(s, s.writes(), 4)
}

func reorderZones(s stage) {
	s.edit(s.placed(s.small, zoneB, zoneA))
	s.expect(synced, sizes{zoneA: 3, zoneB: 3})
	assert.Empty(s, s.writes())
}

func addZone(s stage) {
	s.edit(s.placed(s.small, zoneC, zoneA, zoneB)) // first, which on OpenStack asks for a name that is in use
	s.expect(plan.ReasonAwaitingMachines, sizes{zoneA: 3, zoneB: 3, zoneC: 2})
	s.makeReady()
	s.expect(synced, sizes{zoneA: 2, zoneB: 2, zoneC: 2})
	s.makeReady()
	s.expectTemplates(3)
	assert.NotContains(s, methods(s.writes()), http.MethodDelete)
}

func removeZone(s stage) {
	s.edit(s.placed(s.small, zoneB, zoneC))
	s.expect(plan.ReasonAwaitingMachines, sizes{zoneA: 2, zoneB: 3, zoneC: 3})
	s.expectOnlyUpdates()
	s.makeReady()
	s.expect(synced, sizes{zoneB: 3, zoneC: 3})
	s.expectTemplates(2)
	assert.NotContains(s, methods(s.writes()), http.MethodPost)
}

func changeInstanceType(s stage) {
	before := s.set(zoneB)
	// A MachineDeployment's controller makes a MachineSet, which keeps the old template through the rollout.
	child := copyOf(before, before.GetName()+"-abcde")
	if s.api == deployments {
		child.SetKind("MachineSet")
		child.SetLabels(before.GetLabels())
		child.SetAnnotations(before.GetAnnotations())
		child.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(before, before.GroupVersionKind())})
		unstructured.RemoveNestedField(child.Object, "spec", "rollout")
		require.NoError(s, server.Client.Create(s.Context(), child))
	}
	s.edit(s.placed(s.large, zoneB, zoneC))
	if s.api == deployments {
		s.expect(plan.ReasonTemplateInUse, sizes{zoneB: 3, zoneC: 3})
		s.expectTemplates(3)
		require.NoError(s, server.Client.Delete(s.Context(), child))
	}
	s.expect(synced, sizes{zoneB: 3, zoneC: 3})
	s.expectInstanceType(s.large)
	s.expectTemplates(2)
	assert.Equal(s, before.GetUID(), s.set(zoneB).GetUID())

	want := []string{"POST", "POST", "PUT", "PUT", "DELETE", "DELETE"} // new templates, sets, old templates
	if s.api == machineAPI {
		want = []string{"PUT", "PUT"}
	}
	assert.Equal(s, want, methods(s.writes()))
}

func quotaShortfall(s stage) {
	s.edit("replicas: 60, machineLabels: {team: web}")
	pool := s.expect(plan.ReasonGrowthHeld, sizes{zoneB: 3, zoneC: 3})
	assert.True(s, meta.IsStatusConditionFalse(pool.Status.Conditions, quota.ConditionWithinQuota))
	assert.Equal(s, "web", machineLabels(s.set(zoneB))["team"], "only growth is held")

	s.edit("replicas: 6")
	pool = s.expect(synced, sizes{zoneB: 3, zoneC: 3})
	assert.True(s, meta.IsStatusConditionTrue(pool.Status.Conditions, quota.ConditionWithinQuota))
	s.expectOnlyUpdates()
}

func autoscalersEdit(s stage) {
	s.edit("replicas: null, autoscaling: {min: 2, max: 10}")
	s.expect(synced, sizes{zoneB: 3, zoneC: 3})
	assert.EqualValues(s, 5, s.machines()[zoneB].MaxReplicas)
	assert.Equal(s, s.api == machineAPI, len(s.ownedOfKind("MachineAutoscaler")) == 2)
	s.writes()

	s.patch(s.set(zoneB), "spec: {replicas: 5}")
	s.patch(s.set(zoneC), "spec: {replicas: 1}")
	s.expect(synced, sizes{zoneB: 5, zoneC: 1})
	assert.Empty(s, s.writes())

	s.patch(s.set(zoneC), "spec: {replicas: 8}")
	s.expect(synced, sizes{zoneB: 5, zoneC: 5}) // into range, and not back to the minimum

	s.edit("replicas: 6, autoscaling: null")
	s.expect(synced, sizes{zoneB: 3, zoneC: 3})
	assert.Zero(s, s.machines()[zoneB].MaxReplicas)
	assert.Empty(s, s.ownedOfKind("MachineAutoscaler"))
	s.writes()
}

func administratorsLabel(s stage) {
	s.patch(s.set(zoneB), "{metadata: {labels: {audit: due}}, spec: {template: {metadata: {labels: {audit: due}}}}}")
	s.expect(synced, sizes{zoneB: 3, zoneC: 3})
	assert.Empty(s, s.writes())

	s.patch(s.set(zoneB), "spec: {template: {metadata: {labels: {team: other}}}}")
	s.expect(synced, sizes{zoneB: 3, zoneC: 3})
	assert.Equal(s, "web", machineLabels(s.set(zoneB))["team"], "the pool's own label is put back")

	s.edit("machineLabels: null")
	s.expect(synced, sizes{zoneB: 3, zoneC: 3})
	set := s.set(zoneB)
	assert.NotContains(s, machineLabels(set), "team")
	assert.Equal(s, "due", machineLabels(set)["audit"])
	assert.Equal(s, "due", set.GetLabels()["audit"])
	s.expectOnlyUpdates()
}

func writeConflict(s stage) {
	set, patch := s.set(zoneC), mergePatch(s.T, "metadata: {labels: {raced: first}}")
	s.beforeWrites(func(c call) bool {
		if c.name == set.GetName() && set.GetLabels()["raced"] == "" {
			assert.NoError(s, server.Client.Patch(s.Context(), set, patch))
		}
		return true
	})
	defer s.beforeWrites(nil)
	s.edit("replicas: 8")
	s.expect(synced, sizes{zoneB: 4, zoneC: 4})
	assert.Equal(s, "first", s.set(zoneC).GetLabels()["raced"])

	var statuses []int
	for _, c := range s.takeCalls() {
		statuses = append(statuses, c.status)
	}
	assert.ElementsMatch(s, []int{http.StatusOK, http.StatusConflict, http.StatusOK}, statuses)
	s.makeReady()
	s.expect(synced, sizes{zoneB: 4, zoneC: 4})
}

func restartInMidPlan(s stage) {
	// Let the plan run until a new set exists: it has then grown, and is yet to change and shrink.
	interrupted, grown := make(chan struct{}, 1), false
	s.beforeWrites(func(c call) bool {
		if !grown {
			grown = c.method == http.MethodPost && !strings.HasSuffix(c.resource, "templates")
			return true
		}
		select {
		case interrupted <- struct{}{}:
		default:
		}
		return false
	})
	defer s.beforeWrites(nil)
	s.edit("replicas: 9, " + s.placed(s.small, zoneA, zoneB, zoneC))
	select {
	case <-interrupted:
	case <-time.After(patience):
		require.Fail(s, "the plan did not reach the write after the new set")
	}
	s.kill(s.T)
	pool := &nodepool.NodePool{}
	assert.NoError(s, server.Client.Get(s.Context(), poolKey, pool))
	_, err := s.probe.Reconcile(s.Context(), pool)
	assert.ErrorContains(s, err, refusedWrite, "the plan is unfinished, and the probe can tell")
	assert.Equal(s, s.large, s.machines()[zoneB].InstanceType)

	s.beforeWrites(nil)
	s.start(s.T)
	// The new process has only the objects to tell it that machines are on their way.
	s.expect(plan.ReasonAwaitingMachines, sizes{zoneA: 3, zoneB: 4, zoneC: 4})
	s.makeReady()
	s.expect(synced, sizes{zoneA: 3, zoneB: 3, zoneC: 3})
	s.expectInstanceType(s.small)
	s.expectTemplates(3)
	s.writes()
}

func refusedEdits(s stage) {
	want := sizes{zoneA: 3, zoneB: 3, zoneC: 3}
	s.edit("platform: {" + s.key + ": {zones: [nowhere]}}")
	pool := s.expect("InvalidSpec", want)
	assert.Contains(s, meta.FindStatusCondition(pool.Status.Conditions, plan.ConditionSynced).Message, "spec.platform."+s.key+".zones[0]")

	other := map[api]string{machineAPI: clusterAPI.fields, clusterAPI: deployments.fields, deployments: machineAPI.fields + ", rollout: null"}
	s.edit(other[s.api] + ", " + s.placed(s.small, zoneA, zoneB, zoneC))
	s.expect(plan.ReasonManagementChanged, want)
	assert.Empty(s, s.writes())
}

func deletePool(s stage) {
	// Someone's own set has a name like ours and, on Cluster API, uses one of our templates.
	foreign := copyOf(s.set(zoneA), s.set(zoneA).GetName()+"-gpu")
	require.NoError(s, server.Client.Create(s.Context(), foreign))
	draining := s.set(zoneB)
	s.patch(draining, "metadata: {finalizers: [example.com/drain]}")

	pool := newPool(s.T, poolKey, "")
	require.NoError(s, server.Client.Delete(s.Context(), pool))
	s.expect(plan.ReasonTerminating, sizes{zoneB: 3})
	s.expectTemplates(2)

	s.patch(draining, "metadata: {finalizers: null}")
	require.Eventually(s, func() bool { return apierrors.IsNotFound(server.Client.Get(s.Context(), poolKey, pool)) }, patience, interval)
	assert.Equal(s, s.ownedOfKind("MachineTemplate"), s.owned())
	s.expectTemplates(1)
	assert.Equal(s, []string{http.MethodDelete}, slices.Compact(methods(s.writes())))

	after := foreign.DeepCopy()
	require.NoError(s, server.Client.Get(s.Context(), client.ObjectKeyFromObject(foreign), after))
	assert.Equal(s, foreign, after)
}

func methods(calls []call) []string {
	var names []string
	for _, c := range calls {
		names = append(names, c.method)
	}
	return names
}
