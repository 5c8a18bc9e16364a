package platform

import (
	"fmt"
	"maps"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/learn"
	"github.com/poolwright/poolwright/machineset"
)

// Learned is a pool and its provider, as read from live MachineSets.
type Learned struct {
	Pool     machineset.Pool
	Provider Provider
	// Dropped lists the paths at which building them differs from the live sets.
	Dropped []string
}

// LivePool is a pool that some of a cluster's MachineSets make up.
type LivePool struct {
	// Name is what [LearnPool] takes.
	Name string
	// Sets are the names of its MachineSets.
	Sets []string
	// Replicas is the sum of theirs.
	Replicas int32
}

// Pools lists the pools among a cluster's MachineSets, sorted by name. A set belongs
// to the pool that its label names, ours or Hive's, or else to the one in its name, as
// in infraID-pool-zone. A second set in one failure domain, or one of another
// architecture, is a pool of its own, named after it. The order of sets does not matter.
func Pools(sets []machinev1beta1.MachineSet) []LivePool {
	found := learn.Pools(sets)
	pools := make([]LivePool, 0, len(found))
	for _, name := range check.SortedKeys(found) {
		pool, replicas := LivePool{Name: name}, int64(0)
		for _, set := range found[name] {
			pool.Sets, replicas = append(pool.Sets, set.Name), replicas+int64(ptr.Deref(set.Spec.Replicas, 1))
		}
		pool.Replicas = learn.Int32(replicas)
		pools = append(pools, pool)
	}
	return pools
}

// LearnPool reads the pool of this name, as [Pools] lists it, from all of a cluster's
// MachineSets. Built as it is, the pool has those sets' names, so a plan can adopt
// them. Under another name it gets sets of its own.
func LearnPool(sets []machinev1beta1.MachineSet, name string) (Learned, error) {
	pools := learn.Pools(sets)
	if pools[name] == nil {
		return Learned{}, fmt.Errorf("the MachineSets make up no pool named %q; choose one of %q", name, check.SortedKeys(pools))
	}
	own := labelled(nil, pools[name], name)
	all := own
	for _, other := range check.SortedKeys(pools) {
		if other != name {
			all = labelled(all, pools[other], other)
		}
	}
	if learned, err := learnFirstPool(all); err == nil {
		return learned, nil
	}
	return learnFirstPool(own) // other pools only add subnets, so a broken one must not stand in the way
}

// labelled appends copies of the sets that say which pool they are in.
func labelled(list []machinev1beta1.MachineSet, sets []*machinev1beta1.MachineSet, pool string) []machinev1beta1.MachineSet {
	for _, set := range sets {
		copied := *set
		copied.Labels = learn.With(maps.Clone(set.Labels), machineset.PoolLabel, pool)
		list = append(list, copied)
	}
	return list
}

// learnFirstPool reads the pool of the first set, as the Learn of its cloud's package does.
func learnFirstPool(sets []machinev1beta1.MachineSet) (Learned, error) {
	cloud, err := cloudOf(learn.PlatformOf(&sets[0]))
	if err != nil {
		return Learned{}, fmt.Errorf("the provider spec of MachineSet %q: %w", sets[0].Name, err)
	}
	learned, err := cloud.learn(sets)
	if err != nil {
		return Learned{}, err
	}
	return learned, nil
}
