package stories_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/e2e/internal/fleet"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

const (
	patience = fleet.Patience
	interval = 500 * time.Millisecond
)

type counts = fleet.Counts

// A story is one pool in a cluster of its own. A test edits the fields, and then waits for what should follow.
type story struct {
	*testing.T
	*fleet.Fleet
	cloud

	api          api
	pool         machineset.Pool
	instanceType string
	zones        []string
	deployments  clusterapi.Rollout
	options      plan.Options
	kinds        []schema.GroupVersionKind
	// oneWriteAtATime stops each plan after its first write, as a crash would.
	oneWriteAtATime bool

	plan    plan.Plan // the latest
	written []plan.Write
}

// tell runs a story on each API, beside the other stories.
func tell(t *testing.T, on cloud, apis []api, play func(*story)) {
	t.Parallel()
	for _, api := range apis {
		t.Run(string(api), func(t *testing.T) {
			t.Parallel()
			s := &story{
				T: t, Fleet: fleet.New(t, server, on.platform, machinesettest.InfraID), cloud: on,
				api: api, pool: machineset.Pool{Name: "web"}, instanceType: on.small, kinds: plan.Kinds(on.platform),
			}
			t.Cleanup(func() {
				if t.Failed() {
					t.Logf("the writes:\n%s\nthe last plan:\n%s", plan.Plan{Writes: s.written}, s.plan)
				}
			})
			play(s)
		})
	}
}

// want edits the pool's size and zones.
func (s *story) want(replicas int32, zones ...string) { s.pool.Replicas, s.zones = &replicas, zones }

func (s *story) build() machineset.Result { return s.buildWith(s.provider(s.instanceType, s.zones)) }

func (s *story) buildWith(provider machineset.Provider) machineset.Result {
	pool, options := s.pool, clusterapi.Options{Namespace: s.ClusterAPI, TaintPropagation: true}
	if s.api != machineAPI {
		pool.Management = machineset.ClusterAPI
	}
	if s.api == deployments {
		options.Deployments = &s.deployments
	}
	result, err := clusterapi.Build(pool, provider, options)
	require.NoError(s, err)
	if s.api == machineAPI {
		for _, obj := range result.Objects() {
			obj.SetNamespace(s.MachineAPI)
		}
	}
	return result
}

func (s *story) list(kinds ...schema.GroupVersionKind) (live []*unstructured.Unstructured) {
	for _, kind := range kinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		namespace := s.ClusterAPI
		if kind.Group == "machine.openshift.io" || kind.Group == "autoscaling.openshift.io" {
			namespace = s.MachineAPI
		}
		require.NoError(s, server.Client.List(s.Context(), list, client.InNamespace(namespace)))
		for i := range list.Items {
			live = append(live, &list.Items[i])
		}
	}
	return live
}

// sets returns the sets that a plan writes, so not those of a MachineDeployment.
func (s *story) sets() []*unstructured.Unstructured {
	return slices.DeleteFunc(s.list(plan.Kinds(s.platform)...), func(obj *unstructured.Unstructured) bool {
		return obj.GetKind() != "MachineSet" && obj.GetKind() != "MachineDeployment" || metav1.GetControllerOf(obj) != nil
	})
}

func (s *story) node(of fleet.Machine) *corev1.Node {
	node := &corev1.Node{}
	require.NoError(s, server.Client.Get(s.Context(), client.ObjectKey{Name: of.Node}, node))
	return node
}

// patch edits an object as its administrator would. It takes YAML.
func (s *story) patch(obj client.Object, format string, args ...any) {
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	require.NoError(s, err)
	require.NoError(s, server.Client.Patch(s.Context(), obj.DeepCopyObject().(client.Object), client.RawPatch(types.MergePatchType, data)))
}

// reconcile plans once and writes. A write may lose a race with a controller, but none may be refused.
func (s *story) reconcile() {
	var wanted []machineset.Result
	if !slices.ContainsFunc(s.options.Delete, func(id plan.PoolID) bool { return id.Name == s.pool.Name }) {
		wanted = append(wanted, s.build())
	}
	var err error
	s.plan, err = plan.Diff(wanted, s.list(s.kinds...), s.options)
	require.NoError(s, err)
	next := s.plan
	if s.oneWriteAtATime {
		next.Writes = next.Writes[:min(1, len(next.Writes))]
	}
	written, err := kubeclient.New(server.Client, kubeclient.Options{}).Apply(s.Context(), next)
	s.written = append(s.written, written...)
	if !errors.Is(err, kubeclient.ErrConflict) {
		require.NoError(s, err)
	}
}

// until reconciles until something holds.
func (s *story) until(what string, holds func() bool) {
	s.Helper()
	deadline := time.Now().Add(patience)
	for s.reconcile(); !holds(); s.reconcile() {
		require.True(s, time.Now().Before(deadline), "waited in vain until %s", what)
		time.Sleep(interval)
	}
}

// settles waits until the plan is done, and exactly these machines exist and are ready.
func (s *story) settles(want counts) {
	s.Helper()
	s.until(fmt.Sprint("the pool settles at ", want), func() bool {
		machines := s.Machines()
		return s.plan.Done() && maps.Equal(want, machines.ByZone()) && maps.Equal(want, machines.Ready().ByZone()) &&
			int(s.plan.Pools[0].Ready) == len(machines)
	})
}

// holds waits until the plan has nothing to write for a reason. It then goes on
// for a while, so that the controllers' statuses have their chance to mislead it.
func (s *story) holds(reason plan.Reason) {
	s.Helper()
	plans := 0
	s.until("the plan holds for "+string(reason), func() bool {
		plans++
		if len(s.plan.Writes) > 0 || !slices.ContainsFunc(s.plan.Notes, func(note plan.Note) bool { return note.Reason == reason }) {
			plans = 0
		}
		return plans == 8
	})
}

// exist waits until a zone has so many machines, ready or not.
func (s *story) exist(count int, zone string) {
	s.Helper()
	s.until(fmt.Sprintf("%d machines exist in %s", count, zone), func() bool { return s.Machines().ByZone()[zone] == count })
}
