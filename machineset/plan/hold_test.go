package plan_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

func TestWhateverStartsARolloutSaysSoAndCanBeHeld(t *testing.T) {
	type spec = clusterv1.MachineDeploymentSpec
	unchanged := func(*spec) {}
	onDelete := func(s *spec) { s.Rollout.Strategy = clusterv1.MachineDeploymentRolloutStrategy{Type: "OnDelete"} }
	version := func(s *spec) { s.Template.Spec.Version = "v1.34.0" }
	for name, change := range map[string][2]func(*spec){
		"leaving OnDelete":  {onDelete, unchanged},
		"rollout.after":     {unchanged, func(s *spec) { s.Rollout.After = metav1.Unix(1, 0) }},
		"resuming":          {func(s *spec) { s.Paused = new(true) }, unchanged},
		"a version":         {unchanged, version},
		"a dropped version": {version, unchanged},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, onAWS, deployments)
			w.zones = "a"
			apply := func(edit func(*spec), options plan.Options) plan.Plan {
				want := w.want()
				edit(&want[0].Sets[0].Object.(*clusterv1.MachineDeployment).Spec)
				changes, err := w.cluster.Reconcile(want, options)
				require.NoError(t, err)
				w.cluster.MakeReady()
				return changes
			}
			apply(change[0], plan.Options{})
			w.scale(4)
			held := apply(change[1], plan.Options{HoldReplacements: true})
			assert.Equal(t, []string{"Held ReplacementsHeld"}, notes(held))
			require.Len(t, held.Writes, 1)
			assert.Equal(t, []string{"spec.replicas"}, held.Writes[0].Fields)

			released := apply(change[1], plan.Options{})
			require.Len(t, released.Writes, 1)
			assert.Equal(t, plan.ReplacesMachines, released.Writes[0].Effect)
			assert.EqualValues(t, 4, released.Replaced)
		})
	}
}

func TestAHeldDeploymentKeepsItsTemplateAndTakesLabels(t *testing.T) {
	for _, hold := range []plan.PoolOptions{{HoldReplacements: true}, {HoldGrowth: true}} {
		w := newWorld(t, onAWS, deployments).start()
		templates := namesOf(w.all(isTemplate))
		w.instanceType, w.pool.MachineLabels = onAWS.types[1], map[string]string{"tier": "gold"}
		w.ask(hold)
		assert.Zero(t, w.apply().Replaced)
		assert.Equal(t, templates, namesOf(w.all(isTemplate)))
		assert.Equal(t, "gold", get(w.set("a"), machineLabels+"tier"))
		assert.Equal(t, "ReplacementsHeld", w.progress())

		w.options.Pools = nil
		assert.EqualValues(t, 3, w.apply().Replaced)
	}
}

func TestQuotaSeesWhatADeploymentsRolloutNeeds(t *testing.T) {
	w := newWorld(t, onAWS, deployments)
	w.zones = "a"
	w.start()
	demand := func() []any {
		machines, err := quota.Machines(w.plan().Growth)
		require.NoError(t, err)
		require.Len(t, machines, 1)
		return []any{machines[0].InstanceType, machines[0].Replicas + machines[0].Surge}
	}
	w.tags = map[string]string{"team": "a"}
	assert.Equal(t, []any{onAWS.types[0], int32(1)}, demand())
	w.instanceType = onAWS.types[1]
	assert.Equal(t, []any{onAWS.types[1], int32(3)}, demand())
}

func TestOnePoolsShortfallHoldsOnlyThatPool(t *testing.T) {
	w := newWorld(t, onAWS, machineAPI)
	w.zones = "a"
	var want []machineset.Result
	for name, replicas := range map[string]int32{"a": 3, "b": 9, "c": 2} {
		other := w.another(name)
		other.scale(replicas)
		want = append(want, other.build())
	}
	changes, err := plan.Diff[*object](want, nil, plan.Options{Admit: func(growth []machineset.Object) error {
		var count int64
		for _, set := range growth {
			count += get(set.(*object), replicas).(int64)
		}
		if count > 5 {
			return errors.New("only five fit")
		}
		return nil
	}})
	require.NoError(t, err)
	assert.EqualValues(t, 5, changes.Added)
	require.Len(t, changes.Notes, 1)
	assert.Equal(t, []string{"b", "growth from 0 to 9 is held: only five fit"}, []string{changes.Notes[0].Pool.Name, changes.Notes[0].Message})
}

func TestARestrictedSetShrinksButDoesNotGrow(t *testing.T) {
	onEachAPI(t, func(t *testing.T, w *world) {
		apply := func(replicas int32, restricted ...int) plan.Plan {
			w.scale(replicas)
			want := w.want()
			for _, i := range restricted {
				want[0].Sets[i].Restriction = "the size is not offered there"
			}
			changes, err := w.cluster.Reconcile(want, w.options)
			require.NoError(t, err)
			w.cluster.MakeReady()
			return changes
		}
		assert.True(t, apply(4, 2).Notes[0].Outcome == plan.Kept)
		assert.Equal(t, "a=2 b=2", w.sizes(), "and is not created")
		apply(6, 0, 2)
		assert.Equal(t, "a=2 b=4", w.sizes())
		short := apply(8, 0, 1, 2)
		assert.Equal(t, []string{"Held Restricted"}, notes(short))
		assert.Equal(t, "NotReady", short.Pools[0].Condition().Reason)
		apply(0, 0, 1, 2)
		assert.Equal(t, "a=0 b=0", w.sizes())
	})
}
