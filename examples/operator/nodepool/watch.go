package nodepool

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/poolwright/poolwright/machineset/plan"
)

// SetupWithManager runs the reconciler when a NodePool, or an object that it owns, changes.
func (r *Reconciler) SetupWithManager(mgr manager.Manager) error {
	controller := builder.ControllerManagedBy(mgr).For(&NodePool{})
	for _, kind := range r.Facts.kinds() {
		if _, err := mgr.GetRESTMapper().RESTMapping(kind.GroupKind(), kind.Version); meta.IsNoMatchError(err) {
			continue
		} else if err != nil {
			return err
		}
		watched := &metav1.PartialObjectMetadata{}
		watched.SetGroupVersionKind(kind)
		controller = controller.Watches(watched, handler.EnqueueRequestsFromMapFunc(requestForOwner))
	}
	return controller.Complete(reconcile.AsReconciler(r.Client, r))
}

const ownerPrefix = "nodepools.example.poolwright.io/"

// ownerOf includes the namespace, so that two NodePools of one name clash and do not share sets.
func ownerOf(pool *NodePool) string { return ownerPrefix + pool.Namespace + "/" + pool.Name }

func requestForOwner(_ context.Context, obj client.Object) []reconcile.Request {
	owner, ours := strings.CutPrefix(obj.GetAnnotations()[plan.OwnerAnnotation], ownerPrefix)
	namespace, name, found := strings.Cut(owner, "/")
	if !ours || !found {
		return nil
	}
	return []reconcile.Request{{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}}
}
