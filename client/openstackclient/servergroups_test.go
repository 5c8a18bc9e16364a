package openstackclient_test

import (
	"context"
	"net/http"
	"slices"
	"testing"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/servergroup"
)

func TestServerGroups(t *testing.T) {
	ruled := servergroup.Group{ID: "1", Name: "db", Policy: servergroup.AntiAffinity, MaxServersPerHost: 2, Members: []string{"vm"}}

	t.Run("every page is read", func(t *testing.T) {
		for count, calls := range map[int]int{0: 1, 4: 2, 5: 2, 12: 4, 101: 22} {
			n, client := startNova(t, numbered(count)...)
			groups, err := client.ServerGroups(t.Context())
			require.NoError(t, err)
			assert.Equal(t, numbered(count), groups)
			assert.Len(t, n.calls, calls)
		}
	})

	t.Run("a group that slides onto the next page is listed once", func(t *testing.T) {
		n, client := startNova(t, numbered(5)...)
		n.before = onCall(http.MethodGet, 2, meanwhile(func() { n.groups = slices.Insert(n.groups, 0, soft("new", "new")) }))
		groups, err := client.ServerGroups(t.Context())
		require.NoError(t, err)
		assert.Equal(t, numbered(5), groups)
	})

	t.Run("a server that ignores the offset is an error", func(t *testing.T) {
		n, client := startNova(t, numbered(7)...)
		n.before = func(_ http.ResponseWriter, r *http.Request) bool { r.URL.RawQuery = ""; return false }
		_, err := client.ServerGroups(t.Context())
		assert.ErrorContains(t, err, "ignores the offset")
	})

	t.Run("a failed page gives no partial list", func(t *testing.T) {
		n, client := startNova(t, numbered(7)...)
		n.before = onCall(http.MethodGet, 2, failWith(http.StatusServiceUnavailable, "later"))
		groups, err := client.ServerGroups(t.Context())
		assert.True(t, gophercloud.ResponseCodeIs(err, http.StatusServiceUnavailable), "%v", err)
		assert.Nil(t, groups)
	})

	t.Run("a reply of another shape is not an empty project", func(t *testing.T) {
		_, err := openstackclient.Client{Compute: serve(t, canned{"/os-server-groups?offset=0": `{}`})}.ServerGroups(t.Context())
		assert.ErrorContains(t, err, "check the service's endpoint")
	})

	t.Run("rules are read whatever the caller's microversion, which is kept", func(t *testing.T) {
		_, client := startNova(t, ruled)
		client.Compute.Microversion = "2.200"
		groups, err := client.ServerGroups(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []servergroup.Group{ruled}, groups)
		assert.Equal(t, "2.200", client.Compute.Microversion)
		assert.Empty(t, client.Compute.Type)
	})

	t.Run("an old Nova is read in the old shape", func(t *testing.T) {
		n, client := startNova(t, soft("1", "a", "vm"))
		n.newest = 60
		groups, err := client.ServerGroups(t.Context())
		require.NoError(t, err)
		assert.Equal(t, n.groups, groups)
		group, err := client.ServerGroup(t.Context(), "1")
		require.NoError(t, err)
		assert.Equal(t, n.groups[0], group)
	})

	t.Run("a cancelled context stops it", func(t *testing.T) {
		_, client := startNova(t)
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		_, err := client.ServerGroups(ctx)
		assert.ErrorIs(t, err, context.Canceled)
	})
}

func TestServerGroupNotFound(t *testing.T) {
	_, client := startNova(t, soft("1", "a"))
	for _, id := range []string{"", "2", "a", "1?x", "1#"} {
		_, err := client.ServerGroup(t.Context(), id)
		assert.ErrorIs(t, err, openstackclient.ErrNotFound, "%q", id)
	}

	client.ProjectID = "admin"
	_, err := client.ServerGroup(t.Context(), "1")
	assert.ErrorIs(t, err, openstackclient.ErrNotFound, "another project's")
}

func TestErrorsAreDistinct(t *testing.T) {
	sentinels := []error{openstackclient.ErrOverQuota, openstackclient.ErrForbidden, openstackclient.ErrNotFound, servergroup.ErrNoMatch}
	for _, tc := range []struct {
		status  int
		message string
		want    error
	}{
		{403, "Quota exceeded, too many server groups.", openstackclient.ErrOverQuota},
		{403, "Policy doesn't allow os_compute_api:os-server-groups:create to be performed.", openstackclient.ErrForbidden},
		{403, "Policy doesn't allow os_compute_api:os-quota-sets:detail to be performed.", openstackclient.ErrForbidden},
		{404, "The resource could not be found.", openstackclient.ErrNotFound},
		{409, "Creating an anti-affinity group with rule max_server_per_host > 1 is not yet supported.", nil},
	} {
		t.Run(tc.message, func(t *testing.T) {
			n, client := startNova(t)
			n.before = onCall(http.MethodPost, 1, failWith(tc.status, tc.message))
			_, err := client.EnsureServerGroups(t.Context(), wantA, servergroup.Options{})
			assert.True(t, gophercloud.ResponseCodeIs(err, tc.status), "%v", err)
			for _, sentinel := range sentinels {
				if sentinel == tc.want { //nolint:errorlint // comparing the sentinels themselves
					assert.ErrorIs(t, err, sentinel)
				} else {
					assert.NotErrorIs(t, err, sentinel)
				}
			}
		})
	}
}
