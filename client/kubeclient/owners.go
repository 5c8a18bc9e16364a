package kubeclient

import (
	"context"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset/plan"
)

// An OwnerKind is a kind of resource whose objects own pools, such as
// nodepools.example.com. It is stored on the pools' objects, so it must never change.
type OwnerKind string

// Owner returns a resource's name for plan's option Owner: the kind, the namespace and
// the name, with slashes between. So namesakes in two namespaces never share sets.
func (k OwnerKind) Owner(resource client.Object) string {
	if object.IsNil(resource) {
		return string(k)
	}
	return string(k) + "/" + resource.GetNamespace() + "/" + resource.GetName()
}

// Requests maps an object to the resource that owns it, if one of this kind does.
// It is what handler.EnqueueRequestsFromMapFunc takes.
func (k OwnerKind) Requests(_ context.Context, obj client.Object) []reconcile.Request {
	if object.IsNil(obj) {
		return nil
	}
	owner, ours := strings.CutPrefix(obj.GetAnnotations()[plan.OwnerAnnotation], string(k)+"/")
	namespace, name, found := strings.Cut(owner, "/")
	if !ours || !found {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}}}
}
