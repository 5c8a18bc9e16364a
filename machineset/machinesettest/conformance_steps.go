package machinesettest

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

// conformingPools are what a [Conformance] builds. The former one is resized, and has another name.
type conformingPools struct{ plain, resized, reimaged, former machineset.Result }

// clusterWith returns a cluster in which a pool is up.
func clusterWith(pool machineset.Result) (*Cluster, error) {
	cluster := new(Cluster)
	_, err := cluster.Reconcile([]machineset.Result{pool}, plan.Options{})
	cluster.MakeReady()
	return cluster, err
}

// replan brings one pool up, and applies the plan that leads to another.
func replan(from, to machineset.Result, options plan.Options) (plan.Plan, error) {
	cluster, err := clusterWith(from)
	if err != nil {
		return plan.Plan{}, err
	}
	return cluster.Reconcile([]machineset.Result{to}, options)
}

// changesSpec counts the sets that a plan gives another machine spec.
func changesSpec(changes plan.Plan) (sets int) {
	for _, write := range changes.Writes {
		updated, err := object.Open(write.Object)
		if err == nil && updated.IsSet() && slices.ContainsFunc(write.Fields, func(path string) bool {
			return strings.Contains(path, "providerSpec") || strings.Contains(path, "infrastructureRef")
		}) {
			sets++
		}
	}
	return sets
}

func (p conformingPools) settle() error {
	changes, err := replan(p.plain, p.plain, plan.Options{})
	if err == nil && !changes.Done() {
		err = fmt.Errorf("the plan for a pool that is up is not done:\n%s", changes)
	}
	return err
}

func (p conformingPools) resize() error {
	changes, err := replan(p.plain, p.resized, plan.Options{KeepImage: true})
	if err == nil && changesSpec(changes) != len(p.plain.Sets) {
		err = fmt.Errorf("each of the %d sets should change with Resized:\n%s", len(p.plain.Sets), changes)
	}
	return err
}

func (p conformingPools) keepImage() error {
	changes, err := replan(p.plain, p.reimaged, plan.Options{})
	if err != nil {
		return err
	}
	if changesSpec(changes) != len(p.plain.Sets) {
		return fmt.Errorf("without KeepImage, Reimaged should change each of the %d sets:\n%s", len(p.plain.Sets), changes)
	}
	if changes, err = replan(p.plain, p.reimaged, plan.Options{KeepImage: true}); err == nil && changesSpec(changes) > 0 {
		err = fmt.Errorf("the image is written in spite of KeepImage; describe where it is:\n%s", changes)
	}
	return err
}

func (p conformingPools) adopt() error {
	cluster, domains := new(Cluster), map[string]string{}
	var listed []string
	// Backwards, so that to take the sets in the order given would be wrong.
	for _, set := range slices.Backward(p.former.Sets) {
		domains[set.Object.GetName()], listed = set.FailureDomain.Key, append(listed, set.Object.GetName())
	}
	for _, obj := range p.former.Objects() {
		unmarked, err := object.Copy(obj)
		if err != nil {
			return err
		}
		unmarked.SetAnnotations(nil)
		jsonpath.Label(machineset.PoolLabel).Set(unmarked.Object, nil)
		if err := cluster.Put(unmarked); err != nil {
			return err
		}
	}
	cluster.MakeReady()
	changes, err := cluster.Reconcile([]machineset.Result{p.plain}, plan.Options{AdoptNames: map[string][]string{p.plain.Pool.Name: listed}})
	if err != nil {
		return err
	}
	for _, obj := range cluster.Objects() {
		want, wasThere := domains[obj.GetName()]
		got, adopted := obj.GetAnnotations()[machineset.FailureDomainAnnotation]
		if isSet(obj) && (!wasThere || !adopted || got != want) {
			return fmt.Errorf("%s was not adopted into its failure domain; describe where a spec has its zone or site:\n%s", object.Describe(obj), changes)
		}
	}
	return nil
}

func (p conformingPools) roll() error {
	kept, err := p.machinesKeptByRollout(p.reimaged)
	if all := int(*p.plain.Pool.Replicas); err == nil && kept != all {
		err = fmt.Errorf("only %d of %d Machines outlast a new image; describe where it is", kept, all)
	}
	if err != nil {
		return err
	}
	if kept, err = p.machinesKeptByRollout(p.resized); err == nil && kept > 0 {
		err = fmt.Errorf("%d Machines keep their old size", kept)
	}
	return err
}

// machinesKeptByRollout rolls the plain pool to another, and counts the Machines that are still there.
func (p conformingPools) machinesKeptByRollout(to machineset.Result) (int, error) {
	cluster, err := clusterWith(p.plain)
	if err != nil {
		return 0, err
	}
	machines := func() sets.Set[object.ID] {
		cluster.RunMachines()
		ids := sets.New[object.ID]()
		for _, obj := range cluster.Objects() {
			if id := idOf(obj); id.IsMachine() {
				ids.Insert(id)
			}
		}
		return ids
	}
	before, options := machines(), plan.Options{Pools: map[string]plan.PoolOptions{to.Pool.Name: {Rollout: &plan.Rollout{}}}}
	const mostPlans = 50
	for range mostPlans {
		changes, err := cluster.Reconcile([]machineset.Result{to}, options)
		if now := machines(); err != nil || changes.Done() {
			return now.Intersection(before).Len(), err
		}
	}
	return 0, fmt.Errorf("the rollout has not ended after %d plans", mostPlans)
}

func (p conformingPools) readForQuota() error {
	var sizes []string
	for _, pool := range []machineset.Result{p.plain, p.resized} {
		changes, err := plan.Diff([]machineset.Result{pool}, []runtime.Object{}, plan.Options{})
		if err != nil {
			return err
		}
		machines, err := quota.Machines(changes.Growth)
		if err != nil {
			return err
		}
		var count int32
		for _, m := range machines {
			count += m.Replicas
		}
		if count == 0 || count != changes.Added {
			return fmt.Errorf("the plan adds %d machines, and %d are counted", changes.Added, count)
		}
		sizes = append(sizes, machines[0].InstanceType)
	}
	if sizes[0] == sizes[1] {
		return fmt.Errorf("the size reads as %q with both Provider and Resized; describe where it is", sizes[0])
	}
	return nil
}
