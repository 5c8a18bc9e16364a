package nodepool

import (
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

const ownerKind kubeclient.OwnerKind = "nodepools.example.poolwright.io"

// A Reconciler keeps NodePools' machines in line with their specs.
type Reconciler struct {
	Client client.Client
	Facts  Facts
}

func (r *Reconciler) options() kubeclient.Options {
	return kubeclient.Options{Facts: r.Facts.Cluster, Machines: true, HealthChecks: true}
}

func (r *Reconciler) kube() kubeclient.Client { return kubeclient.New(r.Client, r.options()) }

// SetupWithManager runs the reconciler when a NodePool, or an object that it owns, changes.
func (r *Reconciler) SetupWithManager(ctx context.Context, mgr ctrl.Manager) error {
	kinds, err := r.kube().Watched(ctx)
	if err != nil {
		return err
	}
	controller := ctrl.NewControllerManagedBy(mgr).For(&NodePool{})
	for _, kind := range kinds {
		controller.Watches(kind, handler.EnqueueRequestsFromMapFunc(ownerKind.Requests))
	}
	return controller.Complete(reconcile.AsReconciler(r.Client, r))
}

// Reconcile syncs a pool, and writes its status if that has changed.
func (r *Reconciler) Reconcile(ctx context.Context, pool *NodePool) (ctrl.Result, error) {
	before := pool.Status.DeepCopy()
	err := r.sync(ctx, pool)
	if !equality.Semantic.DeepEqual(*before, pool.Status) {
		err = errors.Join(err, client.IgnoreNotFound(r.Client.Status().Update(ctx, pool)))
	}
	switch {
	case errors.Is(err, kubeclient.ErrConflict), apierrors.IsConflict(err):
		return ctrl.Result{RequeueAfter: time.Second}, nil
	case err == nil: // No watch tells of a Machine that fails or has drained, or of a new Secret.
		return ctrl.Result{RequeueAfter: 30 * time.Second}, nil
	}
	return ctrl.Result{}, err
}

func (r *Reconciler) sync(ctx context.Context, pool *NodePool) error {
	cluster, err := r.kube().Read(ctx)
	if err != nil {
		pool.report(failed("ReadFailed", err))
		return err
	}
	options := plan.Options{Owner: ownerKind.Owner(pool), Adopt: pool.Spec.Adopt, HoldReplacements: pool.Spec.HoldReplacements}
	if !pool.DeletionTimestamp.IsZero() { // This needs no build, so a pool with a bad spec can go too.
		options.Delete = []plan.PoolID{{Cluster: cluster.InfraID, Name: pool.Name}}
		_, err = r.apply(ctx, pool, nil, cluster, options)
		return err
	}
	if err := r.patchFinalizers(ctx, pool, controllerutil.AddFinalizer); err != nil {
		return err
	}
	spec := pool.Spec
	spec.Name = pool.Name
	want, err := cluster.Build(spec.Spec, clusterapi.Options{
		Path: field.NewPath("spec"), Deployments: spec.Rollout, TaintPropagation: r.Facts.TaintPropagation,
	})
	if err != nil { // The live sets stay as they are.
		pool.report(failed("InvalidSpec", err))
		return nil
	}
	budget := quota.Budget{Limits: r.Facts.Limits, InstanceTypes: r.Facts.InstanceTypes()}
	options.Admit, options.KeepImage = budget.Admit, want.KeepImage
	options.Pools = map[string]plan.PoolOptions{pool.Name: {Rollout: spec.RollingUpdate}}
	changes, err := r.apply(ctx, pool, []machineset.Result{want.Result}, cluster, options)
	pool.Status.Warnings = want.Warnings
	pool.report(budget.Condition(want.Result, cluster.Live, changes.Asked), r.kube().Prerequisites(ctx, want))
	return err
}

func (r *Reconciler) apply(ctx context.Context, pool *NodePool, want []machineset.Result, cluster kubeclient.Snapshot, options plan.Options) (plan.Plan, error) {
	changes, err := plan.Diff(want, cluster.Live, options)
	if err != nil {
		pool.report(failed("InvalidSpec", err))
		return changes, nil
	}
	if want == nil && changes.Done() {
		return changes, client.IgnoreNotFound(r.patchFinalizers(ctx, pool, controllerutil.RemoveFinalizer))
	}
	made, err := r.kube().Apply(ctx, changes)
	for _, write := range made {
		ctrl.LoggerFrom(ctx).Info(write.String())
	}
	synced, machines := changes.Condition(), changes.Pools[0]
	if err != nil && !errors.Is(err, kubeclient.ErrConflict) {
		synced = failed("WriteFailed", err)
	}
	pool.Status.Machines, pool.Status.Replicas, pool.Status.ReadyReplicas = machines, machines.Replicas, machines.Ready
	pool.report(synced, machines.Condition(), machines.UpToDateCondition())
	return changes, err
}

// patchFinalizers sends only the finalizers: an update would rewrite the user's spec.
func (r *Reconciler) patchFinalizers(ctx context.Context, pool *NodePool, change func(client.Object, string) bool) error {
	patch := client.MergeFromWithOptions(pool.DeepCopy(), client.MergeFromWithOptimisticLock{})
	if !change(pool, Finalizer) {
		return nil
	}
	return r.Client.Patch(ctx, pool, patch)
}

func (p *NodePool) report(conditions ...metav1.Condition) {
	for _, condition := range conditions {
		condition.ObservedGeneration = p.Generation
		meta.SetStatusCondition(&p.Status.Conditions, condition)
	}
}

func failed(reason string, err error) metav1.Condition {
	// The API refuses a message of more than 32,768 characters.
	return metav1.Condition{Type: plan.ConditionSynced, Status: metav1.ConditionFalse, Reason: reason, Message: fmt.Sprintf("%.8192s", err)}
}
