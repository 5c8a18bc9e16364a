package kubeclient_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/machineset/plan"
)

func TestAnObjectWakesOnlyItsOwner(t *testing.T) {
	const ownerKind kubeclient.OwnerKind = "pools.example.com"
	ownedBy := func(owner string) client.Object {
		return &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{plan.OwnerAnnotation: owner}}}
	}
	for stored, key := range map[string]client.ObjectKey{
		"pools.example.com/default/web": {Namespace: "default", Name: "web"},
		"pools.example.com//web":        {Name: "web"},
	} {
		assert.Equal(t, stored, ownerKind.Owner(&metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}))
		assert.Equal(t, []reconcile.Request{{NamespacedName: key}}, ownerKind.Requests(t.Context(), ownedBy(stored)))
	}
	for _, other := range []string{"", plan.DefaultOwner, "other.example.com/default/web", "pools.example.com/web", ownerKind.Owner(nil)} {
		assert.Empty(t, ownerKind.Requests(t.Context(), ownedBy(other)), other)
	}
	assert.Empty(t, ownerKind.Requests(t.Context(), nil))
}
