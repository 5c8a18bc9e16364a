package plan

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/machineset/plan/internal/sizing"
)

// PoolOptions adjusts the plan for one pool.
type PoolOptions struct {
	// Rollout replaces the outdated machines of MachineSets, which never do that
	// themselves. It needs the [MachineKinds]. MachineDeployments go by their own strategy.
	Rollout *Rollout
	// UpdateInPlace gives running Machine API machines the pool's new node labels
	// and taints, which otherwise make them outdated. It needs the [MachineKinds].
	UpdateInPlace bool
	// Replaces names a pool of the same owner that this one takes over from, in
	// either API. That pool shrinks as this one becomes ready, and is then deleted.
	Replaces PoolID

	// These do for the pool what their namesakes in [Options] do for all.
	KeepImage, HoldGrowth, HoldReplacements, ShrinkAtOnce bool
}

// Rollout says which machines to replace, and how many at a time over the whole pool.
//
// +kubebuilder:object:generate=true
type Rollout struct {
	// MaxSurge is how many machines may exist beyond the pool's size, draining ones
	// included. It is a count, or a percentage that is rounded up. The default is 1.
	// +optional
	// +kubebuilder:validation:XIntOrString
	MaxSurge *intstr.IntOrString `json:"maxSurge,omitempty"`

	// MaxUnavailable is how far the ready machines may fall below the pool's size.
	// It is a count, or a percentage that is rounded down. The default is 0.
	// +optional
	// +kubebuilder:validation:XIntOrString
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`

	// NewImage also replaces machines that differ only in their boot image.
	// +optional
	NewImage bool `json:"newImage,omitempty"`

	// CreatedBefore also replaces every machine from before this time, which must be in the past.
	// +optional
	CreatedBefore *metav1.Time `json:"createdBefore,omitempty"`
}

func (r *Rollout) budgets() sizing.Rollout {
	return sizing.Rollout{
		MaxSurge:       *intstr.ValueOrDefault(r.MaxSurge, intstr.FromInt32(1)),
		MaxUnavailable: *intstr.ValueOrDefault(r.MaxUnavailable, intstr.FromInt32(0)),
	}
}

func (r *Rollout) validate() error {
	if r == nil {
		return nil
	}
	budgets := r.budgets()
	surge, surgeErr := readBudget("maxSurge", budgets.MaxSurge)
	unavailable, unavailableErr := readBudget("maxUnavailable", budgets.MaxUnavailable)
	if err := errors.Join(surgeErr, unavailableErr); err != nil || surge > 0 || unavailable > 0 {
		return err
	}
	return errors.New("maxSurge and maxUnavailable are both zero, so no machine could be replaced; raise one")
}

func readBudget(name string, budget intstr.IntOrString) (int, error) {
	const whole = 100
	amount, err := intstr.GetScaledValueFromIntOrPercent(&budget, whole, true)
	if err != nil || amount < 0 || budget.Type == intstr.String && amount > whole {
		return 0, fmt.Errorf("%s is %q; give a number of zero or more, without quotes, or a percentage from 0%% to 100%%", name, budget.String())
	}
	return amount, nil
}

// readPoolOptions gives each wanted pool its own options, and adds the pools that they replace.
func readPoolOptions(pools []*pool, options Options) ([]*pool, error) {
	for _, name := range slices.Sorted(maps.Keys(options.Pools)) {
		// A misspelt name would let through what was to be held.
		if !slices.ContainsFunc(pools, func(p *pool) bool { return p.key.name == name }) {
			return nil, fmt.Errorf("%w: Pools[%q] is for no pool of this plan; correct the name or leave it out", ErrInvalidPool, name)
		}
		if err := options.Pools[name].Rollout.validate(); err != nil {
			return nil, fmt.Errorf("%w: Pools[%q].Rollout: %w", ErrInvalidPool, name, err)
		}
	}
	all := slices.Clone(pools)
	for _, p := range pools {
		own := options.Pools[p.key.name]
		p.rollout, p.updateInPlace = own.Rollout, own.UpdateInPlace
		p.options.KeepImage = options.KeepImage || own.KeepImage
		p.options.HoldGrowth = options.HoldGrowth || own.HoldGrowth
		p.options.HoldReplacements = options.HoldReplacements || own.HoldReplacements
		p.options.ShrinkAtOnce = options.ShrinkAtOnce || own.ShrinkAtOnce

		id := own.Replaces
		if p.deleted() || id == (PoolID{}) {
			continue
		}
		if id.Cluster == "" || id.Name == "" {
			return nil, fmt.Errorf("%w: Pools[%q].Replaces needs both a cluster and a name", ErrInvalidPool, p.key.name)
		}
		old := &pool{key: poolKey{id.Cluster, id.Name}, namespace: id.Namespace, options: options}
		// A pool that is deleted as well still waits for its successor.
		switch i := slices.IndexFunc(all, func(other *pool) bool { return other.key == old.key && other.overlaps(old) }); {
		case i < 0:
			all = append(all, old)
		case all[i].deleted() && all[i].successor == nil:
			old = all[i]
		default:
			return nil, fmt.Errorf("%w: Pools[%q].Replaces names pool %q, which is also wanted or replaced; name it once",
				ErrInvalidPool, p.key.name, id.Name)
		}
		old.successor = p
	}
	return all, nil
}
