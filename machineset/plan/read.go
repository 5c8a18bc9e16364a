package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

type poolKey struct{ cluster, name string }

// A pool is one that the caller wants, or wants deleted.
type pool struct {
	key       poolKey
	namespace string  // empty for a deleted pool in any
	options   Options // with the pool's own switches
	// successor is the pool that replaces this one, which counts as deleted.
	successor *pool

	// The rest is zero for a deleted pool.
	result  machineset.Result
	sets    []*builtSet
	setKind object.ID // the kind and namespace of the sets
	// bounds has Min and Max both at the pool's replicas, unless it is autoscaled.
	bounds     machineset.Autoscaling
	autoscaled bool

	healthCheck   *item
	rollout       *Rollout
	updateInPlace bool
}

// A builtSet is one of a result's sets, with its objects as JSON.
type builtSet struct {
	machineset.Set
	set, template, autoscaler *item
}

func (p *pool) id() PoolID {
	return PoolID{Cluster: p.key.cluster, Name: p.key.name, Namespace: p.namespace}
}

func (p *pool) deleted() bool { return len(p.sets) == 0 }

// builds says that the pool has a set for a failure domain.
func (p *pool) builds(key string) bool {
	return slices.ContainsFunc(p.sets, func(built *builtSet) bool { return built.FailureDomain.Key == key })
}

// read is the first stage. It checks Diff's arguments, and indexes the live objects.
func read[T runtime.Object](want []machineset.Result, live []T, options Options) ([]*pool, *index, error) {
	options.Owner = cmp.Or(options.Owner, DefaultOwner)
	pools, err := readPools(want, options)
	if err != nil {
		return nil, nil, err
	}
	objects := newIndex(options, len(live))
	for i, obj := range live {
		if err := objects.add(obj); err != nil {
			return nil, nil, fmt.Errorf("%w: number %d: %w", ErrInvalidObject, i+1, err)
		}
	}
	return pools, objects, nil
}

func readPools(want []machineset.Result, options Options) ([]*pool, error) {
	pools := make([]*pool, 0, len(want)+len(options.Delete))
	for i, result := range want {
		p, err := readPool(result, options)
		if err != nil {
			return nil, fmt.Errorf("%w: result %d %w", ErrInvalidPool, i+1, err)
		}
		pools = append(pools, p)
	}
	for i, id := range options.Delete {
		if id.Cluster == "" || id.Name == "" {
			return nil, fmt.Errorf("%w: Delete[%d] needs both a cluster and a name", ErrInvalidPool, i)
		}
		pools = append(pools, &pool{key: poolKey{id.Cluster, id.Name}, namespace: id.Namespace, options: options})
	}
	seen := make(map[poolKey][]*pool, len(pools))
	for _, p := range pools {
		if slices.ContainsFunc(seen[p.key], p.overlaps) {
			return nil, fmt.Errorf("%w: pool %q of cluster %q is wanted or deleted twice; name it once",
				ErrInvalidPool, p.key.name, p.key.cluster)
		}
		seen[p.key] = append(seen[p.key], p)
	}
	return readPoolOptions(pools, options)
}

// overlaps says that two pools of one key could be the same. Only Cluster API has a cluster per namespace.
func (p *pool) overlaps(other *pool) bool {
	return p.namespace == other.namespace || p.namespace == "" || other.namespace == "" ||
		p.setKind.GroupKind == object.MachineAPISet || other.setKind.GroupKind == object.MachineAPISet
}

func readPool(result machineset.Result, options Options) (*pool, error) {
	if len(result.Sets) == 0 || result.Pool.Name == "" {
		return nil, errors.New("is empty, as after a failed build; check Build's error, and remove a pool with Options.Delete")
	}
	p := &pool{options: options, result: result, autoscaled: result.Sets[0].Autoscaling != nil}
	for i, set := range result.Sets {
		built, err := readSet(set)
		if err != nil {
			return nil, fmt.Errorf("(pool %q), set %d: %w", result.Pool.Name, i+1, err)
		}
		id := built.set.id
		key := poolKey{built.set.pool().cluster, result.Pool.Name}
		if i == 0 {
			p.key, p.namespace, p.setKind = key, id.Namespace, id.Named("")
		}
		share := machineset.Autoscaling{Min: set.Replicas, Max: set.Replicas}
		if set.Autoscaling != nil {
			share = *set.Autoscaling
		}
		if key.cluster == "" || key != p.key || id.Named("") != p.setKind || p.builds(set.FailureDomain.Key) ||
			share.Min < 0 || share.Max < share.Min {
			return nil, fmt.Errorf("(pool %q): %s has a cluster, kind, failure domain or size that no build gives", key.name, built.set)
		}
		p.bounds = machineset.Autoscaling{Min: sum(p.bounds.Min, share.Min), Max: sum(p.bounds.Max, share.Max)}
		p.sets = append(p.sets, built)
	}
	if !object.IsNil(result.HealthCheck) {
		var err error
		if p.healthCheck, err = open(result.HealthCheck); err != nil || !isHealthCheck(p.healthCheck.id) {
			return nil, fmt.Errorf("(pool %q): its health check must be a MachineHealthCheck", result.Pool.Name)
		}
	}
	return p, nil
}

func readSet(set machineset.Set) (*builtSet, error) {
	var err error
	asItem := func(obj machineset.Object) *item {
		if err != nil || object.IsNil(obj) {
			return nil
		}
		var it *item
		it, err = open(obj)
		return it
	}
	built := &builtSet{set, asItem(set.Object), asItem(set.Template), asItem(set.Autoscaler)}
	switch {
	case err != nil:
		return nil, err
	case built.set == nil || !built.set.id.IsSet() || built.set.id.Name == "" || built.set.id.Namespace == "":
		return nil, errors.New("its object must be a MachineSet or a MachineDeployment, with a name and a namespace")
	case built.set.id.IsClusterAPI() != (built.template != nil && built.template.id.IsTemplate()):
		return nil, errors.New("a Cluster API set, and only that, needs a machine template")
	case built.autoscaler != nil && built.autoscaler.id.GroupKind != object.MachineAutoscaler:
		return nil, errors.New("its autoscaler must be a MachineAutoscaler")
	}
	return built, nil
}
