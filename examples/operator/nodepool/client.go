package nodepool

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/poolwright/poolwright/machineset/plan"
)

// listLive reads unstructured objects, which keep unknown fields and bypass a manager's cache.
func (r *Reconciler) listLive(ctx context.Context) ([]*unstructured.Unstructured, error) {
	var live []*unstructured.Unstructured
	for _, kind := range r.Facts.kinds() {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := r.Client.List(ctx, list); err != nil && !meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("listing %s: %w", kind.GroupKind(), err)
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

// patchFinalizers sends only the finalizers: an update would rewrite the user's spec.
func (r *Reconciler) patchFinalizers(ctx context.Context, pool *NodePool, change func(client.Object, string) bool) error {
	patch := client.MergeFromWithOptions(pool.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if !change(pool, Finalizer) {
		return nil
	}
	return r.Client.Patch(ctx, pool, patch)
}
