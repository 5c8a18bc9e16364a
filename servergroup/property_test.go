package servergroup_test

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/servergroup"
)

// Few names and policies, so that they collide often.
var (
	anyName   = rapid.SampledFrom([]string{"a", "b", "c"})
	anyPolicy = rapid.SampledFrom([]servergroup.Policy{servergroup.AntiAffinity, servergroup.SoftAntiAffinity})
)

func drawProject(t *rapid.T) (wanted wants, live groups, opts servergroup.Options) {
	for _, name := range rapid.SliceOfNDistinct(anyName, 0, 3, rapid.ID).Draw(t, "wanted") {
		wanted = append(wanted, servergroup.Wanted{Name: name, Policy: anyPolicy.Draw(t, "policy")})
	}
	for i, name := range rapid.SliceOfN(anyName, 0, 8).Draw(t, "live") {
		g := servergroup.Group{ID: strconv.Itoa(i), Name: name, Policy: anyPolicy.Draw(t, "policy")}
		g.Members = rapid.SliceOfN(rapid.Just("vm"), 0, 1).Draw(t, "members")
		live = append(live, g)
		if rapid.Bool().Draw(t, "created") {
			opts.Created = append(opts.Created, g.ID)
		}
		opts.InUse = append(opts.InUse, rapid.SampledFrom([]servergroup.Filter{{}, {}, {ID: g.ID}, {Name: name}}).Draw(t, "use"))
	}
	return wanted, live, opts
}

func carryOut(plan servergroup.Plan, live groups) groups {
	live = slices.Clone(live)
	for _, d := range plan.Decisions {
		if d.Outcome == servergroup.Create {
			d.Group.ID = "new-" + d.Group.Name
			live = append(live, d.Group)
		}
		live = slices.DeleteFunc(live, func(g servergroup.Group) bool { return d.Outcome == servergroup.Delete && g.ID == d.Group.ID })
	}
	return live
}

func TestPlansAreSafeAndSettle(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		wanted, live, opts := drawProject(t)
		plan, err := servergroup.Diff(wanted, live, opts)
		require.NoError(t, err)
		after := carryOut(plan, live)

		for _, d := range plan.Decisions {
			if d.Outcome == servergroup.Delete {
				assert.Contains(t, opts.Created, d.Group.ID)
				assert.Empty(t, d.Group.Members)
			}
		}
		for _, f := range opts.InUse {
			stillThere := slices.ContainsFunc(after, func(g servergroup.Group) bool { return g.ID == f.ID || g.Name == f.Name })
			assert.True(t, stillThere || f == servergroup.Filter{}, "%+v lost its group", f)
		}

		again, err := servergroup.Diff(wanted, after, opts)
		require.NoError(t, err)
		for _, d := range again.Decisions {
			assert.Contains(t, []servergroup.Outcome{servergroup.Keep, servergroup.Conflict}, d.Outcome)
		}
	})
}

func TestDiffIsPure(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		wanted, live, opts := drawProject(t)
		before := fmt.Sprint(wanted, live, opts)
		plan, err := servergroup.Diff(wanted, live, opts)
		require.NoError(t, err)

		shuffled, err := servergroup.Diff(rapid.Permutation(wanted).Draw(t, "order"), rapid.Permutation(live).Draw(t, "order"), opts)
		require.NoError(t, err)
		assert.Equal(t, plan, shuffled)

		for _, d := range plan.Decisions {
			clear(d.Group.Members)
		}
		assert.Equal(t, before, fmt.Sprint(wanted, live, opts))
	})
}

func TestCallersPickOneWinnerAmongEmptyGroups(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		wanted, live, opts := drawProject(t)
		for i := range live {
			live[i].Members = nil
		}
		ours, err := servergroup.Diff(wanted, live, opts)
		require.NoError(t, err)
		theirs, err := servergroup.Diff(wanted, live, servergroup.Options{})
		require.NoError(t, err)
		for _, w := range wanted {
			ourID, ourErr := ours.ID(w.Name)
			theirID, theirErr := theirs.ID(w.Name)
			assert.Equal(t, theirID, ourID)
			assert.Equal(t, theirErr, ourErr)
		}
	})
}

func TestInputsCanBeSharedByGoroutines(t *testing.T) {
	wanted, live, opts := wants{{Name: "b"}, {Name: "a"}}, groups{soft("2", "a"), soft("1", "a", "vm")}, mine("2")
	want, err := servergroup.Diff(wanted, live, opts)
	require.NoError(t, err)

	var wg sync.WaitGroup
	for range 16 {
		wg.Go(func() {
			got, err := servergroup.Diff(wanted, live, opts)
			assert.NoError(t, err)
			assert.Equal(t, want, got)
		})
	}
	wg.Wait()
}
