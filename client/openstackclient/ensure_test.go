package openstackclient_test

import (
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/servergroup"
)

var wantA = []servergroup.Wanted{{Name: "a"}}

func mine(ids ...string) servergroup.Options { return servergroup.Options{Created: ids} }

func done(result openstackclient.Ensured) []string {
	var steps []string
	for _, d := range result.Done {
		steps = append(steps, string(d.Outcome)+" "+d.Group.ID)
	}
	return steps
}

func idOfA(t *testing.T, result openstackclient.Ensured) string {
	t.Helper()
	id, err := result.Plan.ID("a")
	require.NoError(t, err)
	return id
}

func TestEnsureCreatesOnceAtTheOldestMicroversion(t *testing.T) {
	for _, tc := range []struct {
		policy, live servergroup.Policy
		perHost      int32
		version      string
	}{
		{servergroup.Affinity, servergroup.Affinity, 0, "2.1"},
		{servergroup.AntiAffinity, servergroup.AntiAffinity, 0, "2.1"},
		{servergroup.SoftAffinity, servergroup.SoftAffinity, 0, "2.15"},
		{servergroup.SoftAntiAffinity, servergroup.SoftAntiAffinity, 0, "2.15"},
		{"", servergroup.SoftAntiAffinity, 0, "2.15"},
		{servergroup.AntiAffinity, servergroup.AntiAffinity, 2, "2.64"},
	} {
		t.Run(string(tc.policy)+" at "+tc.version, func(t *testing.T) {
			n, client := startNova(t)
			wanted := []servergroup.Wanted{{Name: "a", Policy: tc.policy, MaxServersPerHost: tc.perHost}}

			first, err := client.EnsureServerGroups(t.Context(), wanted, servergroup.Options{})
			require.NoError(t, err)
			assert.Equal(t, []string{"Create 500"}, done(first))
			assert.Equal(t, []string{"500"}, first.Created)

			second, err := client.EnsureServerGroups(t.Context(), wanted, mine(first.Created...))
			require.NoError(t, err)
			assert.Equal(t, openstackclient.Ensured{Created: first.Created, Plan: first.Plan}, second)

			assert.Equal(t, []servergroup.Group{{ID: "500", Name: "a", Policy: tc.live, MaxServersPerHost: tc.perHost}}, n.groups)
			writes := slices.DeleteFunc(n.calls, func(call string) bool { return strings.HasPrefix(call, "GET") })
			assert.Equal(t, []string{"POST " + tc.version}, writes)
			assert.Empty(t, client.Compute.Microversion)
		})
	}
}

func TestEnsure(t *testing.T) {
	denied := failWith(http.StatusForbidden, "Policy doesn't allow it.")
	type hook = func(http.ResponseWriter, *http.Request) bool

	for name, tc := range map[string]struct {
		live    []servergroup.Group
		wanted  []servergroup.Wanted
		record  []string
		quota   int
		before  func(*nova) hook
		err     error
		done    []string
		created []string
		ready   string
	}{
		"a group past the first page is reused, and not adopted": {
			live: append(numbered(7), soft("x", "a")), wanted: wantA, ready: "AsWanted",
		},
		"another policy is left alone": {
			live: []servergroup.Group{{ID: "1", Name: "a", Policy: servergroup.Affinity}}, wanted: wantA, record: []string{"1"},
			created: []string{"1"}, ready: "PolicyDiffers",
		},
		"a delete frees quota for a create": {
			live: numbered(2), quota: 2, wanted: wantA, record: []string{"1"},
			done: []string{"Delete 1", "Create 500"}, created: []string{"500"}, ready: "AsWanted",
		},
		"what was created before the quota ran out is recorded": {
			quota: 1, wanted: []servergroup.Wanted{{Name: "a"}, {Name: "b"}},
			err: openstackclient.ErrOverQuota, done: []string{"Create 500"}, created: []string{"500"}, ready: "Missing",
		},
		"what was created before a listing failed is recorded": {
			wanted: wantA, before: func(*nova) hook { return onCall(http.MethodGet, 2, denied) },
			err: openstackclient.ErrForbidden, done: []string{"Create 500"}, created: []string{"500"}, ready: "NotChecked",
		},
		"the record survives a failed listing": {
			record: []string{"1"}, before: func(*nova) hook { return onCall(http.MethodGet, 1, denied) },
			err: openstackclient.ErrForbidden, created: []string{"1"}, ready: "NotChecked",
		},
		"the record survives a failed check of an ID": {
			record: []string{"1"}, before: func(*nova) hook { return onCall(http.MethodGet, 2, denied) },
			err: openstackclient.ErrForbidden, created: []string{"1"}, ready: "NotChecked",
		},
		"a failed delete stays recorded, and stops nothing": {
			live: numbered(2), record: []string{"0", "1"}, before: func(*nova) hook { return onCall(http.MethodDelete, 1, denied) },
			err: openstackclient.ErrForbidden, done: []string{"Delete 1"}, created: []string{"0"}, ready: "AsWanted",
		},
		"a group that is gone is forgotten": {
			record: []string{"gone"}, ready: "AsWanted",
		},
		"a group that goes just before its delete is no error": {
			live: numbered(1), record: []string{"0"},
			before: func(n *nova) hook { return onCall(http.MethodDelete, 1, meanwhile(func() { n.groups = nil })) },
			ready:  "AsWanted",
		},
		"a group that gains a member after the listing is kept": {
			live: numbered(1), record: []string{"0"},
			before: func(n *nova) hook {
				return onCall(http.MethodGet, 3, meanwhile(func() { n.groups[0].Members = []string{"vm"} }))
			},
			created: []string{"0"}, ready: "AsWanted",
		},
		"a recorded group that a listing misses is not created again": {
			live: append(numbered(5), soft("x", "a")), wanted: wantA, record: []string{"x"},
			before:  func(n *nova) hook { return onCall(http.MethodGet, 2, meanwhile(func() { n.groups = n.groups[1:] })) },
			created: []string{"x"}, ready: "AsWanted",
		},
		"the loser of a race removes its own group": {
			wanted: wantA, before: rivalCreates("100"),
			done: []string{"Create 500", "Delete 500"}, ready: "AsWanted",
		},
		"the winner of a race leaves the rival's group": {
			wanted: wantA, before: rivalCreates("900"),
			done: []string{"Create 500"}, created: []string{"500"}, ready: "NameShared",
		},
		"losing the last of the quota to a rival is no error": {
			wanted: wantA, quota: 1, before: rivalCreates("900"), ready: "AsWanted",
		},
	} {
		t.Run(name, func(t *testing.T) {
			n, client := startNova(t, tc.live...)
			if tc.quota > 0 {
				n.quota = tc.quota
			}
			if tc.before != nil {
				n.before = tc.before(n)
			}
			record := slices.Clone(tc.record)

			result, err := client.EnsureServerGroups(t.Context(), tc.wanted, mine(record...))

			assert.ErrorIs(t, err, tc.err)
			assert.Equal(t, tc.done, done(result))
			assert.ElementsMatch(t, tc.created, result.Created)
			assert.Equal(t, tc.ready, result.Plan.Condition().Reason)
			assert.Equal(t, tc.record, record)
		})
	}
}

func rivalCreates(id string) func(*nova) func(http.ResponseWriter, *http.Request) bool {
	return func(n *nova) func(http.ResponseWriter, *http.Request) bool {
		return onCall(http.MethodPost, 1, meanwhile(func() { n.groups = append(n.groups, soft(id, "a")) }))
	}
}

func TestEnsureRefusesBadInputBeforeAnyCall(t *testing.T) {
	n, client := startNova(t, numbered(1)...)
	result, err := client.EnsureServerGroups(t.Context(), []servergroup.Wanted{{Name: "a", Policy: "near"}}, mine("0"))
	assert.ErrorContains(t, err, "serverGroups[0].policy")
	assert.Equal(t, []string{"0"}, result.Created)
	assert.Equal(t, metav1.ConditionUnknown, result.Plan.Condition().Status)
	assert.Empty(t, n.calls)
}

func TestRacingCallersSettleOnOneGroup(t *testing.T) {
	const callers = 4
	n, client := startNova(t)
	// No create goes through until every caller has seen an empty project.
	var creating sync.WaitGroup
	creating.Add(callers)
	client.Compute = serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			creating.Done()
			creating.Wait()
		}
		n.ServeHTTP(w, r)
	}))

	results := make([]openstackclient.Ensured, callers)
	for range 2 {
		var round sync.WaitGroup
		for i := range results {
			round.Go(func() {
				var err error
				results[i], err = client.EnsureServerGroups(t.Context(), wantA, mine(results[i].Created...))
				assert.NoError(t, err)
			})
		}
		round.Wait()
	}

	require.Equal(t, []servergroup.Group{soft("497", "a")}, n.groups)
	for _, result := range results {
		assert.Equal(t, "497", idOfA(t, result))
	}
}
