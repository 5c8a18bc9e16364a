package servergroup_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/servergroup"
)

type (
	wants  = []servergroup.Wanted
	groups = []servergroup.Group
)

func soft(id, name string, members ...string) servergroup.Group {
	return servergroup.Group{ID: id, Name: name, Policy: servergroup.SoftAntiAffinity, Members: members}
}

func hard(id, name string, perHost int32) servergroup.Group {
	return servergroup.Group{ID: id, Name: name, Policy: servergroup.AntiAffinity, MaxServersPerHost: perHost}
}

func wantHard(perHost, members int32) servergroup.Wanted {
	return servergroup.Wanted{Name: "a", Policy: servergroup.AntiAffinity, MaxServersPerHost: perHost, Members: members}
}

func mine(ids ...string) servergroup.Options { return servergroup.Options{Created: ids} }

func TestDiff(t *testing.T) {
	wantA := wants{{Name: "a"}}
	inUse := func(id string, f servergroup.Filter) servergroup.Options {
		return servergroup.Options{Created: []string{id}, InUse: []servergroup.Filter{f}}
	}
	threeHosts := servergroup.Options{Hosts: 3}

	for name, tc := range map[string]struct {
		wanted wants
		live   groups
		opts   servergroup.Options
		want   []string
	}{
		"nothing gives nothing":            {},
		"a missing group is created":       {wanted: wantA, live: groups{soft("1", "A")}, want: []string{"Create Missing a/"}},
		"pools may share a group":          {wanted: wants{{Name: "a"}, {Name: "a", Policy: servergroup.SoftAntiAffinity}}, want: []string{"Create Missing a/"}},
		"anyone's group is reused":         {wanted: wantA, live: groups{soft("1", "a")}, want: []string{"Keep AsWanted a/1"}},
		"another policy is never replaced": {wantA, groups{hard("1", "a", 0)}, mine("1"), []string{"Conflict PolicyDiffers a/1"}},
		"another rule is a conflict":       {wanted: wants{wantHard(2, 0)}, live: groups{hard("1", "a", 0)}, want: []string{"Conflict PolicyDiffers a/1"}},
		"no rule is the same as one":       {wanted: wants{wantHard(0, 0)}, live: groups{hard("1", "a", 1)}, want: []string{"Keep AsWanted a/1"}},

		"only a recorded group is deleted":  {nil, groups{soft("1", "a"), soft("2", "a")}, mine("2", "gone"), []string{"Delete Unwanted a/2"}},
		"members keep a group":              {nil, groups{soft("1", "a", "vm")}, mine("1"), []string{"Keep HasMembers a/1"}},
		"a live ID keeps a group":           {nil, groups{soft("1", "a")}, inUse("1", servergroup.Filter{ID: "1"}), []string{"Keep InUse a/1"}},
		"a live name keeps a group":         {nil, groups{soft("1", "a")}, inUse("1", servergroup.Filter{Name: "a"}), []string{"Keep InUse a/1"}},
		"an empty filter keeps nothing":     {nil, groups{soft("1", "")}, inUse("1", servergroup.Filter{}), []string{"Delete Unwanted /1"}},
		"the loser of a race deletes":       {wantA, groups{soft("2", "a"), soft("1", "a")}, mine("2"), []string{"Keep AsWanted a/1", "Delete Duplicate a/2"}},
		"the winner of a race only reports": {wantA, groups{soft("2", "a"), soft("1", "a")}, mine("1"), []string{"Keep AsWanted a/1", "Conflict NameShared a/2"}},
		"a live name does not keep a duplicate": {
			wantA, groups{soft("1", "a"), soft("2", "a")}, inUse("2", servergroup.Filter{Name: "a"}),
			[]string{"Keep AsWanted a/1", "Delete Duplicate a/2"},
		},
		"a live ID keeps a duplicate": {
			wantA, groups{soft("1", "a"), soft("2", "a")}, inUse("2", servergroup.Filter{ID: "2"}),
			[]string{"Keep AsWanted a/1", "Conflict NameShared a/2"},
		},
		"members beat a lower ID":            {wantA, groups{soft("1", "a"), soft("2", "a", "vm")}, mine("1"), []string{"Keep AsWanted a/2", "Delete Duplicate a/1"}},
		"the wanted policy beats a lower ID": {wantA, groups{hard("1", "a", 0), soft("2", "a")}, mine("2"), []string{"Keep AsWanted a/2", "Conflict NameShared a/1"}},
		"members beat the wanted policy":     {wants{wantHard(0, 0)}, groups{hard("1", "a", 0), soft("2", "a", "vm")}, mine("1"), []string{"Conflict PolicyDiffers a/2", "Delete Duplicate a/1"}},
		"a pool stays with its own machines": {wantA, groups{soft("1", "a", "x"), soft("2", "a", "y")}, mine("2"), []string{"Keep AsWanted a/2", "Conflict NameShared a/1"}},
		"a duplicate with members is kept":   {wantA, groups{soft("1", "a", "x"), soft("2", "a", "y")}, mine("1", "2"), []string{"Keep AsWanted a/1", "Conflict NameShared a/2"}},
		"five machines overflow three hosts": {wants{wantHard(0, 5)}, nil, threeHosts, []string{"Create Missing a/", "Conflict TooFewHosts a/"}},
		"six fit three hosts at two each":    {wants{wantHard(2, 6)}, nil, threeHosts, []string{"Create Missing a/"}},
		"the members of pools add up":        {wants{wantHard(0, 2), wantHard(1, 2)}, groups{hard("1", "a", 0)}, threeHosts, []string{"Keep AsWanted a/1", "Conflict TooFewHosts a/"}},
		"a huge sum does not wrap":           {wants{wantHard(0, math.MaxInt32), wantHard(0, 2)}, nil, threeHosts, []string{"Create Missing a/", "Conflict TooFewHosts a/"}},
		"a soft policy fits any hosts":       {wants{{Name: "a", Members: 5}}, nil, threeHosts, []string{"Create Missing a/"}},
		"unknown hosts are not a shortfall":  {wanted: wants{wantHard(0, 5)}, want: []string{"Create Missing a/"}},
		"wanted groups come first, by name":  {wants{{Name: "c"}, {Name: "b"}}, groups{soft("1", "a")}, mine("1"), []string{"Create Missing b/", "Create Missing c/", "Delete Unwanted a/1"}},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := servergroup.Diff(tc.wanted, tc.live, tc.opts)
			require.NoError(t, err)
			var got []string
			for _, d := range plan.Decisions {
				got = append(got, fmt.Sprintf("%s %s %s/%s", d.Outcome, d.Reason, d.Group.Name, d.Group.ID))
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestDiffCreatesWhatWasAskedFor(t *testing.T) {
	plan, err := servergroup.Diff(wants{wantHard(2, 9), {Name: "b"}}, nil, servergroup.Options{})
	require.NoError(t, err)
	assert.Equal(t, hard("", "a", 2), plan.Decisions[0].Group)
	assert.Equal(t, soft("", "b"), plan.Decisions[1].Group, "the default policy")
}

func TestDiffReportsAllBadInput(t *testing.T) {
	plan, err := servergroup.Diff(
		wants{{Name: "a"}, wantHard(0, 0), {}},
		groups{soft("", "x"), soft("1", "y"), soft("1", "z")},
		servergroup.Options{Hosts: -1, Path: field.NewPath("spec", "groups")})

	var all interface{ Unwrap() []error }
	require.ErrorAs(t, err, &all)
	var errs field.ErrorList
	for _, one := range all.Unwrap() {
		fieldErr, ok := errors.AsType[*field.Error](one)
		require.True(t, ok)
		errs = append(errs, fieldErr)
	}
	assert.Equal(t, []string{
		"spec.groups[1].policy Invalid", "spec.groups[2].name Required", "hosts Invalid", "live[0].id Required", "live[2].id Duplicate",
	}, problems(errs))
	assert.Zero(t, plan)
}

func TestPlanID(t *testing.T) {
	plan, err := servergroup.Diff(
		wants{{Name: "kept"}, {Name: "missing"}, {Name: "other"}},
		groups{soft("1", "kept"), hard("2", "other", 0), soft("3", "old", "vm")}, mine("3"))
	require.NoError(t, err)

	id, err := plan.ID("kept")
	require.NoError(t, err)
	assert.Equal(t, "1", id)

	for name, want := range map[string]error{"missing": servergroup.ErrNoMatch, "old": servergroup.ErrNoMatch, "other": servergroup.ErrPolicyDiffers} {
		_, err := plan.ID(name)
		assert.ErrorIs(t, err, want, name)
	}
}

func TestPlanCondition(t *testing.T) {
	for name, tc := range map[string]struct {
		live groups
		want string
	}{
		"a pending delete is ready":          {groups{soft("1", "a"), soft("2", "b"), soft("3", "old")}, "True AsWanted"},
		"a missing group is not ready":       {groups{soft("1", "a")}, "False Missing"},
		"a conflict is told before the rest": {groups{hard("2", "b", 0)}, "False PolicyDiffers"},
	} {
		t.Run(name, func(t *testing.T) {
			plan, err := servergroup.Diff(wants{{Name: "a"}, {Name: "b"}}, tc.live, mine("3"))
			require.NoError(t, err)
			condition := plan.Condition()
			assert.Equal(t, tc.want, fmt.Sprintf("%s %s", condition.Status, condition.Reason))
			condition.LastTransitionTime = metav1.Unix(1, 0)
			assert.Empty(t, metavalidation.ValidateCondition(condition, nil))
		})
	}
}

func TestZeroPlan(t *testing.T) {
	var plan servergroup.Plan
	_, err := plan.ID("")
	assert.ErrorIs(t, err, servergroup.ErrNoMatch)
	assert.Equal(t, metav1.ConditionUnknown, plan.Condition().Status)
	assert.Equal(t, "OUTCOME  NAME  ID  REASON  MESSAGE\n", plan.String())

	plan, err = servergroup.Diff(nil, nil, servergroup.Options{})
	require.NoError(t, err)
	assert.Equal(t, metav1.ConditionTrue, plan.Condition().Status, "wanting nothing is not the same")
}

func BenchmarkDiff(b *testing.B) {
	var wanted wants
	var live groups
	for i := range 1000 {
		wanted = append(wanted, servergroup.Wanted{Name: fmt.Sprint("pool-", i), Members: 3})
		live = append(live, soft(fmt.Sprint(i), fmt.Sprint("pool-", i)))
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := servergroup.Diff(wanted, live, servergroup.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
