package operator_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/examples/operator/nodepool"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

// A cloud goes with the facts in testdata/<key>.yaml.
type cloud struct {
	platform     configv1.PlatformType
	key, image   string
	zones        [3]string
	small, large string
}

var clouds = []cloud{
	{configv1.AWSPlatformType, "aws", "{id: ami-0123456789abcdef0}", [3]string{"us-east-1a", "us-east-1b", "us-east-1c"}, "m6i.xlarge", "m6i.2xlarge"},
	{configv1.AzurePlatformType, "azure", "{marketplace: {publisher: example, offer: coreos, sku: v2, version: 1.0.0}}", [3]string{"1", "2", "3"}, "Standard_D4as_v5", "Standard_D8as_v5"},
	{configv1.OpenStackPlatformType, "openstack", "{name: rhcos}", [3]string{"az0", "az1", "az2"}, "m1.xlarge", "m1.2xlarge"},
}

// An api is a way to run a pool: the fields that choose it, and the kind of its sets.
type api struct {
	name, fields string
	kind         schema.GroupKind
}

var (
	machineAPI  = api{"MachineAPI", "management: MachineAPI", schema.GroupKind{Group: "machine.openshift.io", Kind: "MachineSet"}}
	clusterAPI  = api{"ClusterAPI", "management: ClusterAPI", schema.GroupKind{Group: "cluster.x-k8s.io", Kind: "MachineSet"}}
	deployments = api{"MachineDeployments", "management: ClusterAPI, rollout: {}", schema.GroupKind{Group: "cluster.x-k8s.io", Kind: "MachineDeployment"}}
)

// A stage is one NodePool, its operator, and the test's means to act on and look at them.
type stage struct {
	*testing.T
	*operator
	cloud
	api api
}

// The pool's three zones, as sizes and sets index them.
const (
	zoneA = iota
	zoneB
	zoneC
)

type sizes = map[int]int32

var poolKey = client.ObjectKey{Namespace: "default", Name: "web"}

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

// edit changes fields of the NodePool's spec.
func (s stage) edit(fields string) { s.patch(newPool(s.T, poolKey, ""), "spec: {%s}", fields) }

// placed gives the spec's platform field.
func (s stage) placed(instanceType string, zones ...int) string {
	var names []string
	for _, zone := range zones {
		names = append(names, fmt.Sprintf("%q", s.zones[zone]))
	}
	return fmt.Sprintf("platform: {%s: {type: %s, zones: [%s]}}", s.key, instanceType, strings.Join(names, ", "))
}

// expect waits for the operator, and checks the size of each set.
func (s stage) expect(reason plan.Reason, want sizes) *nodepool.NodePool {
	s.Helper()
	pool := s.settle(s.T, poolKey, string(reason))
	got := sizes{}
	for zone, machines := range s.machines() {
		got[zone] = machines.Replicas
	}
	require.Equal(s, want, got)
	require.NoError(s, machinesettest.Validate(s.owned()))
	return pool
}

// writes returns the writes since it was last called. None may have failed, but for
// an update that lost a race with makeReady.
func (s stage) writes() []call {
	s.Helper()
	calls := slices.DeleteFunc(s.takeCalls(), func(c call) bool { return c.method == http.MethodPut && c.status == http.StatusConflict })
	for _, c := range calls {
		assert.Less(s, c.status, http.StatusMultipleChoices, "%+v", c)
		if c.method == http.MethodDelete {
			assert.NotEmpty(s, c.preconditions.UID, "%+v", c)
		}
	}
	return calls
}

// expectOnlyUpdates checks that nothing was created or deleted.
func (s stage) expectOnlyUpdates() {
	s.Helper()
	for _, c := range s.writes() {
		assert.Equal(s, http.MethodPut, c.method, "%+v", c)
	}
}

func list(ctx context.Context, t *testing.T, kinds ...schema.GroupVersionKind) []*unstructured.Unstructured {
	var objects []*unstructured.Unstructured
	for _, kind := range kinds {
		found := &unstructured.UnstructuredList{}
		found.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		require.NoError(t, server.Client.List(ctx, found))
		for i := range found.Items {
			objects = append(objects, &found.Items[i])
		}
	}
	return objects
}

// owned returns the pool's objects, without those that a MachineDeployment made.
func (s stage) owned() []*unstructured.Unstructured {
	return slices.DeleteFunc(list(s.Context(), s.T, plan.Kinds(s.platform)...), func(obj *unstructured.Unstructured) bool {
		return obj.GetLabels()[machineset.PoolLabel] != poolKey.Name || len(obj.GetOwnerReferences()) > 0
	})
}

func (s stage) ownedOfKind(suffix string) []*unstructured.Unstructured {
	return slices.DeleteFunc(s.owned(), func(obj *unstructured.Unstructured) bool { return !strings.HasSuffix(obj.GetKind(), suffix) })
}

// machines says what the pool's sets really ask for, going by their provider specs and templates.
func (s stage) machines() map[int]quota.MachineInfo {
	sets, err := quota.Machines(s.owned())
	require.NoError(s, err)
	byZone := map[int]quota.MachineInfo{}
	for _, set := range sets {
		zone := slices.Index(s.zones[:], set.Zone)
		require.NotContains(s, byZone, zone, "two sets in one zone")
		byZone[zone] = set
	}
	return byZone
}

func (s stage) set(zone int) *unstructured.Unstructured {
	sets, name := s.ownedOfKind(s.api.kind.Kind), s.machines()[zone].Name
	i := slices.IndexFunc(sets, func(set *unstructured.Unstructured) bool { return set.GetName() == name })
	require.GreaterOrEqual(s, i, 0, "no set in zone %s", s.zones[zone])
	require.Equal(s, s.api.kind, sets[i].GroupVersionKind().GroupKind())
	return sets[i]
}

func (s stage) expectInstanceType(want string) {
	s.Helper()
	for _, machines := range s.machines() {
		assert.Equal(s, want, machines.InstanceType, machines.Name)
	}
}

// expectTemplates holds for Cluster API; Machine API has none.
func (s stage) expectTemplates(count int) {
	s.Helper()
	if s.api == machineAPI {
		count = 0
	}
	assert.Len(s, s.ownedOfKind("MachineTemplate"), count)
}

// makeReady does the machine controllers' part.
func (s stage) makeReady() {
	for _, set := range s.ownedOfKind(s.api.kind.Kind) {
		replicas, _, _ := unstructured.NestedInt64(set.Object, "spec", "replicas")
		patch := mergePatch(s.T, "status: {replicas: %[1]d, readyReplicas: %[1]d, observedGeneration: %d}", replicas, set.GetGeneration())
		// A set can go as soon as the others are ready.
		require.NoError(s, client.IgnoreNotFound(server.Client.Status().Patch(s.Context(), set, patch)))
	}
}

// copyOf returns an object's spec under another name, with no other metadata.
func copyOf(obj *unstructured.Unstructured, name string) *unstructured.Unstructured {
	copied := &unstructured.Unstructured{Object: map[string]any{"spec": obj.DeepCopy().Object["spec"]}}
	copied.SetGroupVersionKind(obj.GroupVersionKind())
	copied.SetNamespace(obj.GetNamespace())
	copied.SetName(name)
	return copied
}

func machineLabels(set *unstructured.Unstructured) map[string]string {
	labels, _, _ := unstructured.NestedStringMap(set.Object, "spec", "template", "metadata", "labels")
	return labels
}

// emptyCluster runs once the operator has stopped, so that a failed story does not spoil the next.
func emptyCluster(t *testing.T, platform configv1.PlatformType) {
	ctx := context.WithoutCancel(t.Context())
	for _, obj := range list(ctx, t, append(plan.Kinds(platform), nodepool.GroupVersion.WithKind("NodePool"))...) {
		require.NoError(t, server.Client.Patch(ctx, obj, mergePatch(t, "metadata: {finalizers: null}")))
		require.NoError(t, client.IgnoreNotFound(server.Client.Delete(ctx, obj)))
	}
}
