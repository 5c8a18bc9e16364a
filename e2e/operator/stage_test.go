package operator_test

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/e2e/internal/fleet"
	"github.com/poolwright/poolwright/examples/operator/nodepool"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

const (
	zoneA, zoneB, zoneC = "us-east-1a", "us-east-1b", "us-east-1c"
	small, large        = "m6i.xlarge", "m6i.2xlarge"
)

// A pool is a NodePool's name and the fields that choose its kind of set.
type pool struct{ name, fields string }

var (
	machineAPI  = pool{"mapi", "management: MachineAPI"}
	clusterAPI  = pool{"capi", "management: ClusterAPI"}
	deployments = pool{"deploy", "management: ClusterAPI, rollout: {}"}
	pools       = []pool{machineAPI, clusterAPI, deployments}
)

func (p pool) key() client.ObjectKey { return client.ObjectKey{Namespace: "default", Name: p.name} }

// A stage is one operator with a pool of each kind. They go through each step together.
type stage struct {
	*testing.T
	*operator
	*fleet.Fleet
}

type counts = fleet.Counts

func newPool(t *testing.T, key client.ObjectKey, spec string) *unstructured.Unstructured {
	pool := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("spec: {"+spec+"}"), &pool.Object))
	pool.SetGroupVersionKind(nodepool.GroupVersion.WithKind("NodePool"))
	pool.SetNamespace(key.Namespace)
	pool.SetName(key.Name)
	return pool
}

// mergePatch takes YAML. Like kubectl patch, it cannot conflict with the operator.
func mergePatch(t *testing.T, format string, args ...any) client.Patch {
	data, err := yaml.YAMLToJSON(fmt.Appendf(nil, format, args...))
	require.NoError(t, err)
	return client.RawPatch(types.MergePatchType, data)
}

func (s stage) patch(obj client.Object, format string, args ...any) {
	require.NoError(s, server.Client.Patch(s.Context(), obj, mergePatch(s.T, format, args...)))
}

// edit changes fields of one NodePool's spec, and editAll of each.
func (s stage) edit(p pool, fields string) { s.patch(newPool(s.T, p.key(), ""), "spec: {%s}", fields) }

func (s stage) editAll(fields string) {
	for _, p := range pools {
		s.edit(p, fields)
	}
}

// placed gives the spec's platform field.
func placed(instanceType string, zones ...string) string {
	return fmt.Sprintf("platform: {aws: {type: %s, zones: [%s]}}", instanceType, strings.Join(zones, ", "))
}

func (s stage) machinesOf(p pool) fleet.Machines {
	return s.Machines().Where(func(m fleet.Machine) bool { return strings.Contains(m.GetName(), "-"+p.name+"-") })
}

// expect waits until each pool has these machines ready, and its operator has nothing to do for a reason.
func (s stage) expect(reason plan.Reason, ready counts) (settled []*nodepool.NodePool) {
	s.Helper()
	for _, p := range pools {
		require.EventuallyWithT(s, func(c *assert.CollectT) {
			machines := s.machinesOf(p)
			assert.Equal(c, ready, machines.Ready().ByZone(), p.name)
			assert.Empty(c, machines.Leaving().Names())
		}, patience, interval)
	}
	for _, p := range pools {
		settled = append(settled, s.settle(s.T, p.key(), string(reason)))
		require.True(s, maps.Equal(ready, s.machinesOf(p).Ready().ByZone()), "the machines of %s did not stay", p.name)
		require.NoError(s, machinesettest.Validate(s.owned(p)))
	}
	return settled
}

// writes returns the methods of the writes that were made since it was last called.
// None may have been refused, though any may have lost a race with a controller.
func (s stage) writes() (methods []string) {
	s.Helper()
	for _, c := range s.takeCalls() {
		if c.method == http.MethodDelete {
			assert.NotEmpty(s, c.preconditions.UID, "%+v", c)
			assert.NotEmpty(s, c.preconditions.ResourceVersion, "%+v", c)
		}
		if c.status != http.StatusConflict && c.status != http.StatusNotFound {
			assert.Less(s, c.status, http.StatusMultipleChoices, "%+v", c)
			methods = append(methods, c.method)
		}
	}
	return methods
}

// owned returns a pool's objects, without those that a MachineDeployment made.
func (s stage) owned(p pool) []*unstructured.Unstructured {
	live, err := kubeclient.New(server.Client, kubeclient.Options{}).List(s.Context(), configv1.AWSPlatformType)
	require.NoError(s, err)
	return slices.DeleteFunc(live, func(obj *unstructured.Unstructured) bool {
		return obj.GetLabels()[machineset.PoolLabel] != p.name || metav1.GetControllerOf(obj) != nil
	})
}

func (s stage) ownedOfKind(p pool, kinds ...string) []*unstructured.Unstructured {
	return slices.DeleteFunc(s.owned(p), func(obj *unstructured.Unstructured) bool { return !slices.Contains(kinds, obj.GetKind()) })
}

func (s stage) set(p pool, zone string) *unstructured.Unstructured {
	sets := s.ownedOfKind(p, "MachineSet", "MachineDeployment")
	i := slices.IndexFunc(sets, func(set *unstructured.Unstructured) bool { return strings.HasSuffix(set.GetName(), zone) })
	require.GreaterOrEqual(s, i, 0, "%s has no set in zone %s", p.name, zone)
	return sets[i]
}

func machineLabels(set *unstructured.Unstructured) map[string]string {
	labels, _, _ := unstructured.NestedStringMap(set.Object, "spec", "template", "metadata", "labels")
	return labels
}
