package fleet

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/e2e/internal/cloud"
)

// The stories prove nothing unless a breach shows, however short.
func TestABreachIsSeenInWhicheverOrderChangesArrive(t *testing.T) {
	f := &Fleet{history: &history{}}
	machine := func(revision string, uid types.UID, deleted *metav1.Time) {
		m := &clusterv1.Machine{ObjectMeta: metav1.ObjectMeta{UID: uid, ResourceVersion: revision, DeletionTimestamp: deleted}}
		require.NoError(t, f.history.add(watch.Event{Object: m}))
	}
	join := func(revision string, uid types.UID) {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: cloud.NodeName(uid), ResourceVersion: revision}}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
		require.NoError(t, f.history.add(watch.Event{Object: node}))
	}
	machine("1", "first", nil)
	join("2", "first")
	f.NeverFewerReady(1)
	f.NeverMoreThan(2)

	machine("3", "second", nil)
	machine("5", "first", &metav1.Time{})
	join("4", "second")
	assert.Empty(t, f.breaches())

	machine("6", "third", nil)
	join("8", "third")
	machine("7", "second", &metav1.Time{})
	assert.Equal(t, []string{"revision 7 does not have at least 1 ready", "revision 6 does not have at most 2 machines"}, f.breaches())
}
