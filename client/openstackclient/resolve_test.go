package openstackclient_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/servergroup"
)

// canned serves JSON by request URI. In a body, HOST stands for the server's
// URL, and the whole body "403" or "500" for that failure.
type canned map[string]string

func (c canned) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch body := c[r.URL.RequestURI()]; body {
	case "":
		refuse(w, http.StatusNotFound, "Nothing at "+r.URL.RequestURI())
	case "403":
		refuse(w, http.StatusForbidden, "Policy doesn't allow it.")
	case "500":
		refuse(w, http.StatusInternalServerError, "Unexpected API Error.")
	default:
		reply(w, http.StatusOK, json.RawMessage(strings.ReplaceAll(body, "HOST", "http://"+r.Host)))
	}
}

// cloudOf has every service answer from one handler.
func cloudOf(t testing.TB, handler http.Handler) openstackclient.Client {
	service := serve(t, handler)
	return openstackclient.Client{Compute: service, Image: service, Network: service, BlockStorage: service, ProjectID: "demo"}
}

var named = canned{
	"/os-server-groups?offset=0": `{"server_groups": [{"id": "g1", "name": "dup"}, {"id": "g2", "name": "dup"}]}`,
	"/os-server-groups?offset=2": `{"server_groups": [{"id": "g3", "name": "one"}]}`,
	"/os-server-groups?offset=3": `{"server_groups": []}`,
	"/flavors/detail": `{"flavors": [{"id": "1", "name": "small", "vcpus": 1, "ram": 2048, "swap": ""}],
		"flavors_links": [{"rel": "next", "href": "HOST/flavors/detail?marker=1"}]}`,
	"/flavors/detail?marker=1":    `{"flavors": [{"id": "2", "name": "one", "vcpus": 8, "ram": 16384, "swap": ""}]}`,
	"/images?name=one":            `{"images": [{"id": "i1", "name": "ONE"}], "next": "/images?marker=i1&name=one"}`,
	"/images?marker=i1&name=one":  `{"images": [{"id": "i2", "name": "one"}]}`,
	"/images?name=a%26b":          `{"images": []}`,
	"/images?name=eq%3Ain%3A4.20": `{"images": [{"id": "i3", "name": "in:4.20"}]}`,
	"/networks?name=one":          `{"networks": [{"id": "n1", "name": "one"}]}`,
	"/networks?name=dup":          `{"networks": [{"id": "n2", "name": "dup"}], "networks_links": [{"rel": "next", "href": "HOST/networks?marker=n2"}]}`,
	"/networks?marker=n2":         `{"networks": [{"id": "n3", "name": "dup"}]}`,
	"/networks?name=secret":       "403",
	"/subnets?name=one":           `{"subnets": [{"id": "s1", "name": "one", "network_id": "n1"}]}`,

	"/security-groups?name=one&project_id=demo": `{"security_groups": [{"id": "sg1", "name": "one"}]}`,
}

var idsOfOne = map[servergroup.Kind]string{
	servergroup.KindServerGroup:   "g3",
	servergroup.KindFlavor:        "2",
	servergroup.KindImage:         "i2",
	servergroup.KindNetwork:       "n1",
	servergroup.KindSubnet:        "s1",
	servergroup.KindSecurityGroup: "sg1",
}

func TestResolve(t *testing.T) {
	client := cloudOf(t, named)

	for kind, want := range idsOfOne {
		t.Run(string(kind), func(t *testing.T) {
			id, err := client.Resolve(t.Context(), kind, servergroup.Filter{Name: "one"})
			require.NoError(t, err)
			assert.Equal(t, want, id)

			id, err = openstackclient.Client{}.Resolve(t.Context(), kind, servergroup.Filter{ID: "9"})
			require.NoError(t, err, "an ID needs no service")
			assert.Equal(t, "9", id)
		})
	}

	t.Run("namesakes on different pages are ambiguous", func(t *testing.T) {
		_, err := client.Resolve(t.Context(), servergroup.KindNetwork, servergroup.Filter{Name: "dup"})
		assert.Equal(t, &servergroup.AmbiguousError{Kind: servergroup.KindNetwork, Name: "dup", IDs: []string{"n2", "n3"}}, err)
	})

	t.Run("an unknown name is no match", func(t *testing.T) {
		_, err := client.Resolve(t.Context(), servergroup.KindImage, servergroup.Filter{Name: "a&b"})
		assert.ErrorIs(t, err, servergroup.ErrNoMatch)
		id, err := client.Resolve(t.Context(), servergroup.KindImage, servergroup.Filter{Name: "in:4.20"})
		assert.NoError(t, err)
		assert.Equal(t, "i3", id)
	})

	t.Run("a refusal is not a miss", func(t *testing.T) {
		_, err := client.Resolve(t.Context(), servergroup.KindNetwork, servergroup.Filter{Name: "secret"})
		assert.ErrorIs(t, err, openstackclient.ErrForbidden)
		assert.NotErrorIs(t, err, servergroup.ErrNoMatch)
	})

	t.Run("an unknown kind is refused", func(t *testing.T) {
		_, err := client.Resolve(t.Context(), "Router", servergroup.Filter{Name: "one"})
		assert.ErrorContains(t, err, "unknown kind")
	})
}

func TestResolveReferences(t *testing.T) {
	refs := servergroup.References{ServerGroup: servergroup.Filter{Name: "one"}, SecurityGroups: []servergroup.Filter{{Name: "one"}}}
	want := servergroup.ReferencedResources{
		ServerGroup:    servergroup.Resource{ID: "g3", Name: "one"},
		SecurityGroups: []servergroup.Resource{{ID: "sg1", Name: "one"}},
	}

	stored, changed, err := cloudOf(t, named).ResolveReferences(t.Context(), refs, servergroup.ReferencedResources{})
	require.NoError(t, err)
	assert.True(t, changed)
	assert.Equal(t, want, stored)

	stored, changed, err = openstackclient.Client{}.ResolveReferences(t.Context(), refs, stored)
	require.NoError(t, err, "what is stored needs no service")
	assert.False(t, changed)
	assert.Equal(t, want, stored)
}
