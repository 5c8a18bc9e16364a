package kubeclient_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/internal/zerotest"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
)

var errForbidden = apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no role allows it"))

func (c *cluster) failToGet(kind string, err error) {
	c.calls.Get = func(ctx context.Context, api client.WithWatch, key client.ObjectKey, obj client.Object, options ...client.GetOption) error {
		if obj.GetObjectKind().GroupVersionKind().Kind == kind {
			return err
		}
		return api.Get(ctx, key, obj, options...)
	}
}

func (c *cluster) deletion() plan.Plan {
	changes, err := plan.Diff(nil, c.read().Live, plan.Options{Delete: []plan.PoolID{{Cluster: machinesettest.InfraID, Name: "web"}}})
	require.NoError(c, err)
	return changes
}

func TestOnlyAKindThatIsNotServedCountsAsEmpty(t *testing.T) {
	c := install(t, machinesettest.AWS())
	var failure error
	c.calls.List = func(ctx context.Context, api client.WithWatch, list client.ObjectList, options ...client.ListOption) error {
		if list.GetObjectKind().GroupVersionKind().Group == "cluster.x-k8s.io" {
			return failure
		}
		return api.List(ctx, list, options...)
	}
	for _, failure = range []error{errForbidden, apierrors.NewNotFound(schema.GroupResource{}, "")} {
		_, err := c.kube().Read(t.Context())
		require.ErrorIs(t, err, failure)
	}
	failure = &meta.NoKindMatchError{}
	assert.Len(t, c.read().Live, 3)

	for _, kind := range []string{"Infrastructure", "ConfigMap", "MachineConfiguration"} {
		c.failToGet(kind, errForbidden)
		_, err := c.kube().Read(t.Context())
		require.ErrorIs(t, err, errForbidden, kind)
	}
}

func TestANamespaceLimitsTheList(t *testing.T) {
	c := install(t, machinesettest.AWS())
	c.settle("management: ClusterAPI")
	c.options.Namespace = "openshift-cluster-api"
	assert.Empty(t, c.objectsOf(""))
	assert.Len(t, c.objectsOf("web"), 6)
}

func TestOnlyServedKindsAreWatched(t *testing.T) {
	served, mapper := plan.Kinds("AWS")[0], meta.NewDefaultRESTMapper(nil)
	mapper.Add(served, meta.RESTScopeNamespace)
	api := fake.NewClientBuilder().WithScheme(runtime.NewScheme()).WithRESTMapper(mapper).Build()
	watched, err := kubeclient.New(api, kubeclient.Options{Facts: platform.Cluster{AWS: new(machinesettest.AWS().Cluster)}}).Watched(t.Context())
	require.NoError(t, err)
	require.Len(t, watched, 1)
	assert.Equal(t, served, watched[0].GetObjectKind().GroupVersionKind())
}

func TestApplyStopsAtARefusal(t *testing.T) {
	c := install(t, machinesettest.AWS())
	changes := c.plan("")
	c.calls.Create = func(ctx context.Context, api client.WithWatch, obj client.Object, options ...client.CreateOption) error {
		if obj.GetName() == changes.Writes[1].Object.GetName() {
			return errForbidden
		}
		return api.Create(ctx, obj, options...)
	}
	before := c.text(changes)
	made, err := c.kube().Apply(t.Context(), changes)
	assert.True(t, apierrors.IsForbidden(err))
	assert.NotErrorIs(t, err, kubeclient.ErrConflict)
	assert.ErrorContains(t, err, changes.Writes[1].Object.GetName())
	assert.Equal(t, changes.Writes[:1], made)
	assert.Len(t, c.objectsOf("web"), 1)
	assert.Equal(t, before, c.text(changes), "the plan is not changed")
}

func TestApplyTellsAConflict(t *testing.T) {
	edit := func(c *cluster) { c.patch(c.objectsOf("web")[0], "metadata: {labels: {raced: first}}") }
	scaleUp := func(c *cluster) plan.Plan { c.settle(""); return c.plan("replicas: 6") }
	for name, story := range map[string]struct {
		plan      func(*cluster) plan.Plan
		meanwhile func(*cluster)
	}{
		"created by someone else":  {func(c *cluster) plan.Plan { return c.plan("") }, func(c *cluster) { c.settle("") }},
		"edited before an update":  {scaleUp, edit},
		"removed before an update": {scaleUp, func(c *cluster) { c.remove(c.objectsOf("web")[0]) }},
		"edited before a delete":   {func(c *cluster) plan.Plan { c.settle(""); return c.deletion() }, edit},
	} {
		t.Run(name, func(t *testing.T) {
			c := install(t, machinesettest.AWS())
			changes := story.plan(c)
			story.meanwhile(c)
			_, err := c.kube().Apply(t.Context(), changes)
			require.ErrorIs(t, err, kubeclient.ErrConflict)
		})
	}
}

func TestDeletesGoInTheForegroundAndMayFindNothing(t *testing.T) {
	c := install(t, machinesettest.AWS())
	c.settle("")
	changes := c.deletion()
	c.remove(c.objectsOf("web")[0])
	c.calls.Delete = func(ctx context.Context, api client.WithWatch, obj client.Object, options ...client.DeleteOption) error {
		sent := (&client.DeleteOptions{}).ApplyOptions(options).AsDeleteOptions()
		assert.Equal(t, new(metav1.DeletePropagationForeground), sent.PropagationPolicy)
		return api.Delete(ctx, obj, options...)
	}
	made, err := c.kube().Apply(t.Context(), changes)
	require.NoError(t, err)
	assert.Len(t, made, 3)
	assert.Empty(t, c.objectsOf("web"))
}

func TestPrerequisites(t *testing.T) {
	const bounds = "autoscaling: {min: 0, max: 3}"
	expect := func(c *cluster, pool string, status metav1.ConditionStatus, reason kubeclient.Reason, message string) {
		c.Helper()
		condition := c.kube().Prerequisites(t.Context(), c.build(pool))
		assert.Equal(t, []string{string(status), string(reason)}, []string{string(condition.Status), condition.Reason})
		assert.Contains(t, condition.Message, message)
	}
	c := install(t, machinesettest.AWS())
	expect(c, bounds, metav1.ConditionFalse, kubeclient.ReasonNoClusterAutoscaler, "create a ClusterAutoscaler")
	c.failToGet("Secret", errForbidden)
	expect(c, "", metav1.ConditionUnknown, kubeclient.ReasonNotChecked, "no role allows it")
	expect(c, bounds, metav1.ConditionFalse, kubeclient.ReasonNoClusterAutoscaler, "no role allows it")

	c.calls.Get = nil
	require.NoError(t, c.api.Create(t.Context(), c.object(`{apiVersion: autoscaling.openshift.io/v1, kind: ClusterAutoscaler, metadata: {name: default}}`)))
	expect(c, bounds, metav1.ConditionTrue, kubeclient.ReasonMet, "nothing is missing")
	c.remove(c.object(userData))
	expect(c, "", metav1.ConditionFalse, kubeclient.ReasonSecretMissing, "openshift-machine-api/worker-user-data")

	c = install(t, machinesettest.OpenStack())
	expect(c, "platform: {openstack: {type: m1.xlarge}}", metav1.ConditionTrue, kubeclient.ReasonMet, "nothing is missing")
	expect(c, "platform: {openstack: {type: m1.xlarge, serverGroupPolicy: anti-affinity}}", metav1.ConditionUnknown, kubeclient.ReasonNotChecked, "server groups")
}

func TestZeroValuesGiveErrors(t *testing.T) {
	var kube kubeclient.Client
	_, err := kube.Read(t.Context())
	require.Error(t, err)
	_, err = kube.List(t.Context(), "")
	require.Error(t, err)
	_, err = kube.Watched(t.Context())
	require.Error(t, err)
	for _, kube := range []kubeclient.Client{kube, install(t, machinesettest.AWS()).kube()} {
		_, err = kube.Apply(t.Context(), plan.Plan{Writes: []plan.Write{{}}})
		require.Error(t, err)
	}
	_, err = kubeclient.Snapshot{}.Build(platform.Spec{}, clusterapi.Options{})
	require.Error(t, err)
	_, err = kubeclient.Snapshot{}.Facts()
	require.Error(t, err)
}

func TestNothingPanicsOnEmptyValues(t *testing.T) {
	installed := install(t, machinesettest.AWS())
	zerotest.Functions(t, kubeclient.New)
	zerotest.Methods(t, kubeclient.Client{}, installed.kube(), installed.read(), kubeclient.Options{}, kubeclient.Built{}, kubeclient.OwnerKind(""))
}
