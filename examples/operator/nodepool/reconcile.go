package nodepool

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

// Finalizer keeps a NodePool until its sets are gone. An owner reference cannot do
// that job: the sets are in another namespace, so the garbage collector would find
// no owner there and delete them.
const Finalizer = "example.poolwright.io/machines"

// A Reconciler keeps NodePools' sets in line with their specs.
type Reconciler struct {
	Client client.Client
	Facts  Facts
}

// Reconcile builds, plans, checks quota, writes and reports.
func (r *Reconciler) Reconcile(ctx context.Context, pool *NodePool) (reconcile.Result, error) {
	live, err := r.listLive(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	if !pool.DeletionTimestamp.IsZero() {
		return reconcile.Result{}, r.finalize(ctx, pool, live)
	}

	want, err := r.Facts.build(pool)
	if err != nil { // Retrying cannot help, and the live sets stay as they are.
		return reconcile.Result{}, r.reportFailure(ctx, pool, "InvalidSpec", err)
	}
	options := plan.Options{Owner: ownerOf(pool)}
	changes, err := plan.Diff([]machineset.Result{want}, live, options)
	if err != nil {
		return reconcile.Result{}, err
	}
	room, err := r.Facts.checkQuota(changes.Growth)
	if err != nil {
		return reconcile.Result{}, err
	}
	if room.Outcome() == quota.Short {
		options.HoldGrowth = true
		if changes, err = plan.Diff([]machineset.Result{want}, live, options); err != nil {
			return reconcile.Result{}, err
		}
	}

	if err := r.patchFinalizers(ctx, pool, controllerutil.AddFinalizer); err != nil {
		return reconcile.Result{}, err
	}
	if err := r.write(ctx, changes); err != nil {
		return reconcile.Result{}, errors.Join(err, r.reportFailure(ctx, pool, "WriteFailed", err))
	}
	return reconcile.Result{}, r.report(ctx, pool, statusOf(changes, want.Warnings, room.Condition()))
}

// finalize needs no build, so a pool with a bad spec can still be deleted.
func (r *Reconciler) finalize(ctx context.Context, pool *NodePool, live []*unstructured.Unstructured) error {
	changes, err := plan.Diff(nil, live, plan.Options{
		Owner:  ownerOf(pool),
		Delete: []plan.PoolID{{Cluster: r.Facts.cloud(pool.Spec).infraID, Name: pool.Name}},
	})
	if err != nil {
		return err
	}
	if changes.Done() {
		return client.IgnoreNotFound(r.patchFinalizers(ctx, pool, controllerutil.RemoveFinalizer))
	}
	if err := r.write(ctx, changes); err != nil {
		return errors.Join(err, r.reportFailure(ctx, pool, "WriteFailed", err))
	}
	return r.report(ctx, pool, statusOf(changes, nil))
}
