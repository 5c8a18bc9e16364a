package plan

import (
	"errors"
	"fmt"
	"slices"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// A pool is one wanted or deleted pool on its way through a plan.
type pool struct {
	*planner
	key       poolKey
	namespace string            // empty for a deleted pool in any
	result    machineset.Result // zero for a deleted pool
	setKind   objectID          // the kind and namespace of the wanted sets
	// bounds.Min is the pool's replicas unless it is autoscaled.
	bounds     machineset.Autoscaling
	autoscaled bool

	members   []*member
	templates []*item
	notes     []Note

	refused  bool // nothing of the pool is written
	adopting bool // only marks are written; other writes become notes
}

// A member is one failure domain of a pool: wanted, live or both.
type member struct {
	domain machineset.FailureDomain
	name   string
	want   *wanted // nil for a set that is kept or leaving
	live   *item   // nil for a set to create
	record record  // as stored

	autoscaler *item // ours
	spec       machineSpec

	adopted bool
	leaving bool
	blocked bool // nothing of the member is written
	frozen  bool // its size stays
	// noAutoscaler says that someone else's is in the way.
	noAutoscaler bool

	// now is the live size, target the one to reach, and next the one that this plan writes.
	now, target, next size
	incoming          int32
	late              bool
}

// wanted is a copy of a built set.
type wanted struct {
	set, template, autoscaler *item
	defaulted                 []string
}

func (p *pool) id() PoolID {
	return PoolID{Cluster: p.key.cluster, Name: p.key.name, Namespace: p.namespace}
}

func (p *pool) deleted() bool { return len(p.result.Sets) == 0 }

func (p *planner) readPools(want []machineset.Result) ([]*pool, error) {
	pools := make([]*pool, 0, len(want)+len(p.options.Delete))
	for i, result := range want {
		pool, err := p.readPool(result)
		if err != nil {
			return nil, fmt.Errorf("%w: result %d %w", ErrInvalidPool, i+1, err)
		}
		pools = append(pools, pool)
	}
	for i, id := range p.options.Delete {
		if id.Cluster == "" || id.Name == "" {
			return nil, fmt.Errorf("%w: Delete[%d] needs both a cluster and a name", ErrInvalidPool, i)
		}
		pools = append(pools, &pool{planner: p, key: poolKey{id.Cluster, id.Name}, namespace: id.Namespace})
	}
	seen := make(map[poolKey][]*pool, len(pools))
	for _, next := range pools {
		if slices.ContainsFunc(seen[next.key], next.overlaps) {
			return nil, fmt.Errorf("%w: pool %q of cluster %q is wanted or deleted twice; name it once", ErrInvalidPool, next.key.name, next.key.cluster)
		}
		seen[next.key] = append(seen[next.key], next)
	}
	return pools, nil
}

// overlaps says that two pools of one key could be the same. Only Cluster API has a cluster per namespace.
func (p *pool) overlaps(other *pool) bool {
	return p.namespace == other.namespace || p.namespace == "" || other.namespace == "" ||
		p.setKind.GroupKind == machineAPISet || other.setKind.GroupKind == machineAPISet
}

func (p *planner) readPool(result machineset.Result) (*pool, error) {
	if len(result.Sets) == 0 || result.Pool.Name == "" {
		return nil, errors.New("is empty, as after a failed build; check Build's error, and remove a pool with Options.Delete")
	}
	pool := &pool{planner: p, result: result, autoscaled: result.Sets[0].Autoscaling != nil}
	for i, set := range result.Sets {
		want, err := readWanted(set)
		if err != nil {
			return nil, fmt.Errorf("(pool %q), set %d: %w", result.Pool.Name, i+1, err)
		}
		id := want.set.id
		key := poolKey{id.clusterPath().text(want.set.Object), result.Pool.Name}
		if i == 0 {
			pool.key, pool.namespace, pool.setKind = key, id.namespace, id.named("")
		}
		share := machineset.Autoscaling{Min: set.Replicas, Max: set.Replicas}
		if set.Autoscaling != nil {
			share = *set.Autoscaling
		}
		if key.cluster == "" || key != pool.key || id.named("") != pool.setKind || pool.member(set.FailureDomain.Key) != nil ||
			share.Min < 0 || share.Max < share.Min {
			return nil, fmt.Errorf("(pool %q): %s has a cluster, kind, failure domain or size that no build gives", key.name, want.set)
		}
		pool.bounds = machineset.Autoscaling{Min: sum(pool.bounds.Min, share.Min), Max: sum(pool.bounds.Max, share.Max)}
		pool.members = append(pool.members, &member{domain: set.FailureDomain, name: id.name, want: want})
	}
	return pool, nil
}

func readWanted(set machineset.Set) (*wanted, error) {
	var err error
	read := func(obj machineset.Object) *item {
		if err != nil || object.IsNil(obj) {
			return nil
		}
		content, problem := object.Copy(obj)
		if err = problem; err != nil {
			return nil
		}
		return newItem(content)
	}
	want := &wanted{read(set.Object), read(set.Template), read(set.Autoscaler), set.Defaulted}
	switch {
	case err != nil:
		return nil, err
	case want.set == nil || !want.set.id.isSet() || want.set.id.name == "" || want.set.id.namespace == "":
		return nil, errors.New("its object must be a MachineSet or a MachineDeployment, with a name and a namespace")
	case want.set.id.isClusterAPI() != (want.template != nil && want.template.id.isTemplate()):
		return nil, errors.New("a Cluster API set, and only that, needs a machine template")
	case want.autoscaler != nil && want.autoscaler.id.GroupKind != machineAutoscaler:
		return nil, errors.New("its autoscaler must be a MachineAutoscaler")
	}
	return want, nil
}

func (p *pool) member(key string) *member {
	if i := slices.IndexFunc(p.members, func(m *member) bool { return m.domain.Key == key }); i >= 0 {
		return p.members[i]
	}
	return nil
}

// setID is the ID that a member's set has or will have.
func (p *pool) setID(m *member) objectID {
	if m.live != nil {
		return m.live.id
	}
	return p.setKind.named(m.name)
}

func (p *pool) note(outcome Outcome, reason Reason, id objectID, message string, fields ...string) {
	p.notes = append(p.notes, Note{
		Outcome: outcome, Reason: reason, Message: message,
		Pool: p.id(), Kind: id.Kind, Namespace: id.namespace, Name: id.name, Fields: fields,
	})
}

// block leaves a member, with its template and autoscaler, as it is.
func (p *pool) block(m *member, outcome Outcome, reason Reason, id objectID, message string) {
	m.blocked, m.frozen = true, true
	p.note(outcome, reason, id, message)
}

// reconcile decides the size and spec of each set, and writes them.
func (p *pool) reconcile() {
	p.matchAutoscalers()
	for _, m := range p.members {
		if m.want != nil && !m.blocked {
			p.resolveSpec(m)
		}
	}
	p.setTargets()
	p.pace()
	for _, m := range p.members {
		if !m.blocked {
			p.writeMember(m)
		}
	}
}
