package nodepool

import (
	"context"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

// Finalizer keeps a NodePool until its sets are gone. An owner reference cannot do
// that job: the sets are in another namespace, so the garbage collector would find
// no owner there and delete them.
const Finalizer = "example.poolwright.io/machines"

// recheck covers what no watch reports, such as the end of a name clash.
var recheck = reconcile.Result{RequeueAfter: 5 * time.Minute}

// A Reconciler keeps NodePools' sets in line with their specs.
type Reconciler struct {
	Client client.Client
	Facts  Facts
}

// Reconcile builds, plans, checks quota, writes and reports.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	pool := &NodePool{}
	if err := r.Client.Get(ctx, request.NamespacedName, pool); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	options := plan.Options{Owner: ownerPrefix + request.String()}
	if !pool.DeletionTimestamp.IsZero() {
		return r.finalize(ctx, pool, options)
	}
	want, err := r.Facts.build(pool)
	if err != nil { // Retrying cannot help, and the live sets stay as they are.
		return reconcile.Result{}, r.report(ctx, pool, nil, invalidSpec(err))
	}
	live, err := r.listLive(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	changes, err := plan.Diff([]machineset.Result{want}, live, options)
	if err != nil {
		return reconcile.Result{}, err
	}
	room, err := r.Facts.checkQuota(changes.Growth)
	if options.HoldGrowth = room.Outcome() == quota.Short; err == nil && options.HoldGrowth {
		changes, err = plan.Diff([]machineset.Result{want}, live, options)
	}
	if err == nil && controllerutil.AddFinalizer(pool, Finalizer) {
		err = r.Client.Update(ctx, pool)
	}
	if err == nil {
		err = r.write(ctx, changes)
	}
	if err != nil {
		return reconcile.Result{}, err
	}
	status := &changes.Pools[0]
	return later(r.report(ctx, pool, status, changes.Condition(), room.Condition(), status.Condition()))
}

// finalize needs no build, so a pool with a bad spec can still be deleted.
func (r *Reconciler) finalize(ctx context.Context, pool *NodePool, options plan.Options) (reconcile.Result, error) {
	live, err := r.listLive(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	options.Delete = []plan.PoolID{{Cluster: r.Facts.cloud(pool.Spec).infraID, Name: pool.Name}}
	changes, err := plan.Diff(nil, live, options)
	if err == nil {
		err = r.write(ctx, changes)
	}
	switch {
	case err != nil:
	case !changes.Done():
		return later(r.report(ctx, pool, &changes.Pools[0], changes.Condition()))
	case controllerutil.RemoveFinalizer(pool, Finalizer):
		err = client.IgnoreNotFound(r.Client.Update(ctx, pool))
	}
	return reconcile.Result{}, err
}

func later(err error) (reconcile.Result, error) {
	if err != nil {
		return reconcile.Result{}, err
	}
	return recheck, nil
}

func invalidSpec(err error) metav1.Condition {
	const longestMessage = 8192 // the API refuses more than 32,768 bytes
	message := []rune(err.Error())
	return metav1.Condition{
		Type: plan.ConditionSynced, Status: metav1.ConditionFalse,
		Reason: "InvalidSpec", Message: string(message[:min(len(message), longestMessage)]),
	}
}
