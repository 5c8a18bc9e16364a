package nodepool

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

// statusOf describes the one pool of a plan.
func statusOf(changes plan.Plan, warnings []machineset.Warning, more ...metav1.Condition) Status {
	machines := changes.Pools[0]
	return Status{
		Replicas: machines.Replicas, ReadyReplicas: machines.Ready, Warnings: warnings,
		Conditions: append([]metav1.Condition{changes.Condition(), machines.Condition()}, more...),
	}
}

// reportFailure makes Synced false, and leaves the rest of the status as it was.
func (r *Reconciler) reportFailure(ctx context.Context, pool *NodePool, reason string, err error) error {
	const longestMessage = 8192 // characters; the API refuses more than 32,768
	message := []rune(err.Error())
	status := pool.Status
	status.Conditions = []metav1.Condition{{
		Type: plan.ConditionSynced, Status: metav1.ConditionFalse,
		Reason: reason, Message: string(message[:min(len(message), longestMessage)]),
	}}
	return r.report(ctx, pool, status)
}

// report merges the conditions into the pool's own, and writes the status if it has changed.
func (r *Reconciler) report(ctx context.Context, pool *NodePool, status Status) error {
	merged := pool.Status.DeepCopy().Conditions
	for _, condition := range status.Conditions {
		condition.ObservedGeneration = pool.Generation
		meta.SetStatusCondition(&merged, condition)
	}
	status.Conditions = merged
	if equality.Semantic.DeepEqual(status, pool.Status) {
		return nil
	}
	pool.Status = status
	// After a conflict, the newer NodePool is on its way and brings another reconcile.
	if err := r.Client.Status().Update(ctx, pool); !apierrors.IsConflict(err) {
		return err
	}
	return nil
}
