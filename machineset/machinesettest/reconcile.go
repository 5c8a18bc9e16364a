package machinesettest

import (
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

// ErrNotSettled means that the plan which follows an applied one still has writes.
// The error that wraps it prints that plan.
var ErrNotSettled = errors.New("the plan was applied, and the next one is not empty")

// Reconcile is [Cluster.ReconcileFunc] for pools that are already built.
func (c *Cluster) Reconcile(want []machineset.Result, options plan.Options) (plan.Plan, error) {
	return c.ReconcileFunc(func(live []*unstructured.Unstructured) (plan.Plan, error) {
		return plan.Diff(want, live, options)
	})
}

// ReconcileFunc calls decide with the cluster's objects, applies its plan up to the
// first write that fails, and returns it. It then calls decide again, and fails
// with [ErrNotSettled] if there is more to write. Build inside decide, as your
// operator does, to catch a pool that differs each time.
//
// An adoption takes two plans. The second is tried on a copy of the cluster and
// left for the next call.
func (c *Cluster) ReconcileFunc(decide func(live []*unstructured.Unstructured) (plan.Plan, error)) (plan.Plan, error) {
	switch {
	case c == nil:
		return plan.Plan{}, errNilCluster
	case decide == nil:
		return plan.Plan{}, errors.New("decide is nil; pass a function that calls plan.Diff")
	}
	changes, err := c.decideAndApply(decide)
	if err != nil {
		return changes, err
	}
	after := c.clone()
	if slices.ContainsFunc(changes.Writes, func(write plan.Write) bool { return write.Reason == plan.ReasonAdopted }) {
		if _, err := after.decideAndApply(decide); err != nil {
			return changes, fmt.Errorf("after the adoption: %w", err)
		}
	}
	next, err := decide(after.objects)
	if err == nil && len(next.Writes) > 0 {
		err = fmt.Errorf("%w:\n%s", ErrNotSettled, next)
	}
	return changes, err
}

func (c *Cluster) decideAndApply(decide func([]*unstructured.Unstructured) (plan.Plan, error)) (plan.Plan, error) {
	changes, err := decide(c.Objects())
	if err != nil {
		return plan.Plan{}, err
	}
	for i, write := range changes.Writes {
		if err := c.Apply(write); err != nil {
			return changes, fmt.Errorf("write %d of %d: %w", i+1, len(changes.Writes), err)
		}
	}
	return changes, nil
}
