package nodepool

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/poolwright/poolwright/machineset/plan"
)

// ownerPrefix is followed by a NodePool's namespace and name, so that two NodePools
// of one name clash and do not share sets.
const ownerPrefix = "nodepools.example.poolwright.io/"

// SetupWithManager runs the reconciler when a NodePool, or an object that it owns, changes.
func (r *Reconciler) SetupWithManager(mgr manager.Manager) error {
	controller := builder.ControllerManagedBy(mgr).For(&NodePool{})
	for _, kind := range plan.Kinds(r.Facts.cloud(Spec{}).platform) {
		if _, err := mgr.GetRESTMapper().RESTMapping(kind.GroupKind(), kind.Version); meta.IsNoMatchError(err) {
			continue
		} else if err != nil {
			return err
		}
		watched := &metav1.PartialObjectMetadata{}
		watched.SetGroupVersionKind(kind)
		controller = controller.Watches(watched, handler.EnqueueRequestsFromMapFunc(requestForOwner))
	}
	return controller.Complete(r)
}

func requestForOwner(_ context.Context, obj client.Object) []reconcile.Request {
	owner, ours := strings.CutPrefix(obj.GetAnnotations()[plan.OwnerAnnotation], ownerPrefix)
	namespace, name, found := strings.Cut(owner, "/")
	if !ours || !found {
		return nil
	}
	return []reconcile.Request{{NamespacedName: types.NamespacedName{Namespace: namespace, Name: name}}}
}

// listLive reads unstructured objects, which keep unknown fields and bypass a manager's cache.
func (r *Reconciler) listLive(ctx context.Context) ([]*unstructured.Unstructured, error) {
	var live []*unstructured.Unstructured
	for _, kind := range plan.Kinds(r.Facts.cloud(Spec{}).platform) {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := r.Client.List(ctx, list); err != nil && !meta.IsNoMatchError(err) {
			return nil, err
		}
		for i := range list.Items {
			live = append(live, &list.Items[i])
		}
	}
	return live, nil
}

// write stops at the first failure, since later writes rely on earlier ones.
func (r *Reconciler) write(ctx context.Context, changes plan.Plan) error {
	for _, write := range changes.Writes {
		log.FromContext(ctx).Info(write.String())
		var err error
		switch write.Action {
		case plan.Create:
			err = r.Client.Create(ctx, write.Object)
		case plan.Update:
			err = r.Client.Update(ctx, write.Object)
		case plan.Delete:
			err = client.IgnoreNotFound(r.Client.Delete(ctx, write.Object, client.Preconditions(write.Preconditions())))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", write, err)
		}
	}
	return nil
}

// report writes the status, if it has changed.
func (r *Reconciler) report(ctx context.Context, pool *NodePool, machines *plan.PoolStatus, conditions ...metav1.Condition) error {
	before := pool.Status.DeepCopy()
	if machines != nil {
		pool.Status.Replicas, pool.Status.ReadyReplicas = machines.Replicas, machines.Ready
	}
	for _, condition := range conditions {
		condition.ObservedGeneration = pool.Generation
		meta.SetStatusCondition(&pool.Status.Conditions, condition)
	}
	if equality.Semantic.DeepEqual(*before, pool.Status) {
		return nil
	}
	return r.Client.Status().Update(ctx, pool)
}
