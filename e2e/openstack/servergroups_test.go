package openstack_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/quotasets"
	"github.com/gophercloud/gophercloud/v2/openstack/compute/v2/servergroups"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/servergroup"
)

func TestTwelveGroupsAreAllListed(t *testing.T) {
	p := newProject(t)
	p.setQuota(t, quotasets.UpdateOpts{ServerGroups: new(20)})
	var ids []string
	for i := range 12 {
		ids = append(ids, p.addGroup(t, fmt.Sprint("g", i)))
	}

	page, err := servergroups.List(p.Compute, nil).AllPages(t.Context())
	require.NoError(t, err)
	firstPage, err := servergroups.ExtractServerGroups(page)
	require.NoError(t, err)
	require.Len(t, firstPage, 5, "the server must cap its pages, or this test shows nothing")

	assert.ElementsMatch(t, ids, p.groupIDs(t))
	id, err := p.Resolve(t.Context(), servergroup.KindServerGroup, servergroup.Filter{Name: "g11"})
	require.NoError(t, err)
	assert.Equal(t, ids[11], id)
	assert.Empty(t, p.ensure(t, nil, servergroup.Wanted{Name: "g11", Policy: servergroup.Affinity}).Done)
}

func TestDuplicateNames(t *testing.T) {
	p := newProject(t)
	refs := servergroup.References{ServerGroup: servergroup.Filter{Name: "dup"}}
	first := p.addGroup(t, "dup")
	p.addGroup(t, "DUP")
	stored, _, err := p.ResolveReferences(t.Context(), refs, servergroup.ReferencedResources{})
	require.NoError(t, err)

	second := p.addGroup(t, "dup")

	_, err = p.Resolve(t.Context(), servergroup.KindServerGroup, refs.ServerGroup)
	var ambiguous *servergroup.AmbiguousError
	require.ErrorAs(t, err, &ambiguous)
	assert.ElementsMatch(t, []string{first, second}, ambiguous.IDs)

	stored, changed, err := p.ResolveReferences(t.Context(), refs, stored)
	require.NoError(t, err)
	assert.False(t, changed)
	assert.Equal(t, first, stored.ServerGroup.ID)

	result := p.ensure(t, nil, servergroup.Wanted{Name: "dup", Policy: servergroup.Affinity})
	assert.Empty(t, result.Done)
	assert.EqualValues(t, servergroup.ReasonNameShared, result.Plan.Condition().Reason)
}

func TestEveryPolicyFromCreateToDelete(t *testing.T) {
	p := newProject(t)
	wanted := []servergroup.Wanted{
		{Name: "affinity", Policy: servergroup.Affinity},
		{Name: "anti-affinity", Policy: servergroup.AntiAffinity},
		{Name: "soft-affinity", Policy: servergroup.SoftAffinity},
		{Name: "soft-anti-affinity"},
		{Name: "zwei pro Host é", Policy: servergroup.AntiAffinity, MaxServersPerHost: 2},
		{Name: strings.Repeat("é", 255), Policy: servergroup.AntiAffinity, MaxServersPerHost: 1},
	}

	first := p.ensure(t, nil, wanted...)
	groups, err := p.ServerGroups(t.Context())
	require.NoError(t, err)
	var got []string
	for _, g := range groups {
		got = append(got, fmt.Sprintf("%.15s: %s %d", g.Name, g.Policy, g.MaxServersPerHost))
	}
	assert.ElementsMatch(t, []string{
		"affinity: affinity 0", "anti-affinity: anti-affinity 0", "soft-affinity: soft-affinity 0", "soft-anti-affin: soft-anti-affinity 0",
		"zwei pro Host é: anti-affinity 2", strings.Repeat("é", 15) + ": anti-affinity 1",
	}, got)
	assert.Empty(t, p.Compute.Microversion)

	assert.Equal(t, openstackclient.Ensured{Created: first.Created, Plan: first.Plan}, p.ensure(t, first.Created, wanted...))

	wanted[0].Policy = servergroup.SoftAffinity
	_, err = p.ensure(t, first.Created, wanted...).Plan.ID("affinity")
	assert.ErrorIs(t, err, servergroup.ErrPolicyDiffers)

	foreign := p.addGroup(t, "foreign")
	assert.Empty(t, p.ensure(t, first.Created).Created)
	assert.Equal(t, []string{foreign}, p.groupIDs(t))
}

func TestAGroupWithMembersIsNotDeleted(t *testing.T) {
	p := newProject(t)
	created := p.ensure(t, nil, servergroup.Wanted{Name: "workers"}).Created
	p.addServer(t, created[0], 2, 4096)

	result := p.ensure(t, created)

	assert.Equal(t, servergroup.ReasonHasMembers, result.Plan.Decisions[0].Reason)
	assert.Equal(t, created, p.groupIDs(t))
}

func TestOverQuota(t *testing.T) {
	p := newProject(t)
	p.setQuota(t, quotasets.UpdateOpts{ServerGroups: new(1)})

	result, err := p.EnsureServerGroups(t.Context(), []servergroup.Wanted{{Name: "a"}, {Name: "b"}}, servergroup.Options{})

	assert.ErrorIs(t, err, openstackclient.ErrOverQuota)
	assert.NotErrorIs(t, err, openstackclient.ErrForbidden)
	assert.Len(t, result.Created, 1)
	assert.Equal(t, result.Created, p.groupIDs(t))
}

// holdCreates lets no create through until every caller has asked for one.
type holdCreates struct{ callers *sync.WaitGroup }

func (h holdCreates) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method == http.MethodPost {
		h.callers.Done()
		h.callers.Wait()
	}
	return http.DefaultTransport.RoundTrip(r)
}

func TestFourRacingCallersEndWithOneGroup(t *testing.T) {
	p := newProject(t)
	results := make([]openstackclient.Ensured, 4)
	var creating sync.WaitGroup
	creating.Add(len(results))
	p.Compute.HTTPClient.Transport = holdCreates{&creating}

	var made []string
	for range 2 {
		var round sync.WaitGroup
		for i := range results {
			round.Go(func() {
				var err error
				results[i], err = p.EnsureServerGroups(t.Context(), []servergroup.Wanted{{Name: "workers"}}, servergroup.Options{Created: results[i].Created})
				assert.NoError(t, err)
			})
		}
		round.Wait()
		for _, result := range results {
			for _, d := range result.Done {
				if d.Outcome == servergroup.Create {
					made = append(made, d.Group.ID)
				}
			}
		}
	}

	require.Len(t, made, len(results), "every caller must have made a group, or there was no race")
	winner := slices.Min(made)
	assert.Equal(t, []string{winner}, p.groupIDs(t))
	for _, result := range results {
		id, err := result.Plan.ID("workers")
		require.NoError(t, err)
		assert.Equal(t, winner, id)
	}
}

func TestAnotherProjectsGroup(t *testing.T) {
	owner, other := newProject(t), newProject(t)
	id := owner.addGroup(t, "theirs")

	for name, client := range map[string]openstackclient.Client{"a member": other.Client, "an administrator": other.admin} {
		t.Run("is hidden from "+name, func(t *testing.T) {
			_, err := client.Resolve(t.Context(), servergroup.KindServerGroup, servergroup.Filter{Name: "theirs"})
			assert.ErrorIs(t, err, servergroup.ErrNoMatch)
			_, err = client.ServerGroup(t.Context(), id)
			assert.ErrorIs(t, err, openstackclient.ErrNotFound)

			result, err := client.EnsureServerGroups(t.Context(), nil, servergroup.Options{Created: []string{id}})
			require.NoError(t, err)
			assert.Empty(t, result.Done)
			assert.Equal(t, []string{id}, owner.groupIDs(t))
		})
	}
}
