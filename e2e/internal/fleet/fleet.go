// Package fleet is a test's hand on the machines of a testcluster. It tells the
// played cloud what to do, and follows every Machine and Node. It shares no code
// with the library, so that it can judge it.
package fleet

import (
	"context"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/e2e/internal/cloud"
	"github.com/poolwright/poolwright/e2e/internal/cluster"
)

// Patience is how long to wait for the controllers. Only a failing test waits it out.
const Patience = 4 * time.Minute

// Namespaces hold one cluster's machine objects.
type Namespaces struct{ MachineAPI, ClusterAPI string }

// A Fleet is the machines of one cluster, on both APIs.
type Fleet struct {
	Namespaces
	t       *testing.T
	server  cluster.Cluster
	fates   cloud.Fates
	history *history
	limits  []limit
}

// New gives a test a running cluster of its own, with no machines yet.
func New(t *testing.T, server cluster.Cluster, platform configv1.PlatformType, name string) *Fleet {
	var namespaces Namespaces
	for _, namespace := range []*string{&namespaces.MachineAPI, &namespaces.ClusterAPI} {
		var err error
		*namespace, err = server.AddNamespace(t.Context(), platform)
		require.NoError(t, err)
	}
	require.NoError(t, server.AddClusterAPICluster(t.Context(), namespaces.ClusterAPI, name))
	return In(t, server, namespaces)
}

// In follows the machines that namespaces get from now on.
func In(t *testing.T, server cluster.Cluster, namespaces Namespaces) *Fleet {
	f := &Fleet{Namespaces: namespaces, t: t, server: server, fates: cloud.Fates{}, history: record(t, server, namespaces)}
	f.Boot()
	t.Cleanup(func() {
		f.CheckLimits()
		if t.Failed() {
			t.Logf("the machines:\n%s", f.history)
		}
	})
	return f
}

// Stall keeps new machines in these zones, or of these types, from joining the cluster.
func (f *Fleet) Stall(zonesOrTypes ...string) { f.decide(cloud.Stall, zonesOrTypes) }

// Fail refuses new machines in these zones, or of these types.
func (f *Fleet) Fail(zonesOrTypes ...string) { f.decide(cloud.Fail, zonesOrTypes) }

// Boot undoes Stall and Fail, and lets the stalled machines join.
func (f *Fleet) Boot(zonesOrTypes ...string) { f.decide(cloud.Boot, zonesOrTypes) }

func (f *Fleet) decide(fate cloud.Fate, zonesOrTypes []string) {
	for _, key := range zonesOrTypes {
		f.fates[key] = string(fate)
	}
	for _, namespace := range []string{f.MachineAPI, f.ClusterAPI} {
		require.NoError(f.t, cloud.WriteFates(f.t.Context(), f.server.Client, namespace, f.fates))
	}
}

// Break makes a machine's Node NotReady.
func (f *Fleet) Break(m Machine) {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: m.Node}}
	patch := client.RawPatch(types.StrategicMergePatchType, []byte(`{"status": {"conditions": [{"type": "Ready", "status": "False"}]}}`))
	require.NoError(f.t, f.server.Client.Status().Patch(f.t.Context(), node, patch))
}

// HoldDrains runs a Pod on each machine, under a disruption budget that allows no eviction.
func (f *Fleet) HoldDrains(machines []Machine) (release func()) {
	ctx, c, held := f.t.Context(), f.server.Client, map[string]string{"drain": "held"}
	budget := &policyv1.PodDisruptionBudget{
		ObjectMeta: metav1.ObjectMeta{Namespace: f.MachineAPI, Name: "held"},
		Spec:       policyv1.PodDisruptionBudgetSpec{Selector: &metav1.LabelSelector{MatchLabels: held}, MaxUnavailable: new(intstr.FromInt32(0))},
	}
	require.NoError(f.t, c.Create(ctx, budget))
	budget.Status.ObservedGeneration = budget.Generation // or the server asks each eviction to wait and retry
	require.NoError(f.t, c.Status().Update(ctx, budget))
	for _, m := range machines {
		pod := &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: f.MachineAPI, Name: m.Node, Labels: held},
			// With no grace period, an evicted Pod needs no kubelet to go.
			Spec: corev1.PodSpec{NodeName: m.Node, TerminationGracePeriodSeconds: new(int64(0)), Containers: []corev1.Container{{Name: "app", Image: "app"}}},
		}
		require.NoError(f.t, c.Create(ctx, pod))
		pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}}
		require.NoError(f.t, c.Status().Update(ctx, pod))
	}
	// Machine API drains one Node at a time, so a hold that stayed would stop other tests.
	release = func() { require.NoError(f.t, client.IgnoreNotFound(c.Delete(context.WithoutCancel(ctx), budget))) }
	f.t.Cleanup(release)
	return release
}
