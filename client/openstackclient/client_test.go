package openstackclient_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"testing"

	"github.com/gophercloud/gophercloud/v2"
	"github.com/gophercloud/gophercloud/v2/openstack/identity/v3/tokens"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/quota"
	"github.com/poolwright/poolwright/servergroup"
)

// loggedIn has a catalog of the service types given; an error stands for a service that is down.
func loggedIn(catalog map[string]error) *gophercloud.ProviderClient {
	return &gophercloud.ProviderClient{EndpointLocator: func(opts gophercloud.EndpointOpts) (string, error) {
		err, listed := catalog[opts.Type]
		if !listed {
			return "", &gophercloud.ErrEndpointNotFound{}
		}
		return "http://127.0.0.1/" + opts.Type + "/", err
	}}
}

func TestNew(t *testing.T) {
	t.Run("it takes the services and the project from the login", func(t *testing.T) {
		provider := loggedIn(map[string]error{"compute": nil, "network": nil})
		var token tokens.CreateResult
		token.Body = object{"token": object{"project": object{"id": "demo"}}}
		require.NoError(t, provider.SetTokenAndAuthResult(token))

		client, err := openstackclient.New(provider, gophercloud.EndpointOpts{})
		require.NoError(t, err)
		assert.Equal(t, "compute", client.Compute.Type)
		assert.Equal(t, "network", client.Network.Type)
		assert.Nil(t, client.Image)
		assert.Nil(t, client.BlockStorage)
		assert.Equal(t, "demo", client.ProjectID)
	})

	t.Run("it needs Nova", func(t *testing.T) {
		_, err := openstackclient.New(loggedIn(nil), gophercloud.EndpointOpts{Region: "typo"})
		assert.ErrorIs(t, err, openstackclient.ErrNoService)
		assert.ErrorContains(t, err, "typo")
	})

	t.Run("a service that is down is not one that is absent", func(t *testing.T) {
		down := errors.New("down")
		_, err := openstackclient.New(loggedIn(map[string]error{"compute": nil, "image": down}), gophercloud.EndpointOpts{})
		assert.ErrorIs(t, err, down)
	})

	t.Run("it needs a login", func(t *testing.T) {
		for _, provider := range []*gophercloud.ProviderClient{nil, {}} {
			_, err := openstackclient.New(provider, gophercloud.EndpointOpts{})
			assert.ErrorContains(t, err, "log in")
		}
	})
}

// callAll calls every method that can fail, and returns their errors.
func callAll(ctx context.Context, client openstackclient.Client) []error {
	_, listErr := client.ServerGroups(ctx)
	_, getErr := client.ServerGroup(ctx, "1")
	_, ensureErr := client.EnsureServerGroups(ctx, wantA, mine("1"))
	_, typesErr := client.InstanceTypes(ctx)
	_, clusterErr := client.Cluster(ctx, withSubnets(servergroup.Filter{ID: "1"}, servergroup.Filter{Name: "one"}))
	_, _, refsErr := client.ResolveReferences(ctx, servergroup.References{Image: servergroup.Filter{Name: "one"}}, servergroup.ReferencedResources{})
	errs := []error{listErr, getErr, ensureErr, typesErr, clusterErr, refsErr}
	for kind := range idsOfOne {
		_, err := client.Resolve(ctx, kind, servergroup.Filter{Name: "one"})
		errs = append(errs, err)
	}
	return errs
}

func TestZeroClient(t *testing.T) {
	empty := &gophercloud.ServiceClient{}
	for _, client := range []openstackclient.Client{{}, {Compute: empty, Image: empty, Network: empty, BlockStorage: empty}} {
		for _, err := range callAll(t.Context(), client) {
			assert.ErrorIs(t, err, openstackclient.ErrNoService)
		}
		limits, err := client.Limits(t.Context())
		require.NoError(t, err)
		require.NotEmpty(t, limits)
		for _, limit := range limits {
			assert.Contains(t, limit.Unknown, "no such service")
		}
	}
}

func TestNilContext(t *testing.T) {
	var noContext context.Context
	client := cloudOf(t, named)
	_, limitsErr := client.Limits(noContext)
	for _, err := range append(callAll(noContext, client), limitsErr) {
		assert.ErrorContains(t, err, "nil Context")
	}
}

// echo answers every request with one body, with no network.
type echo []byte

func (e echo) RoundTrip(r *http.Request) (*http.Response, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(bytes.NewReader(e)), Request: r}, nil
}

// FuzzReplies shows that no reply makes a call panic or run for ever.
func FuzzReplies(f *testing.F) {
	for _, replies := range []canned{named, limited} {
		for _, body := range replies {
			f.Add([]byte(body))
		}
	}
	for _, body := range []string{
		``, `null`, `[]`, `{"server_groups": [null]}`, `{"server_groups": [], "server_group": null}`,
		`{"server_groups": [], "server_group": {"id": "1", "policy": null, "rules": {"max_server_per_host": 99999999999}}}`,
		`{"quota": {"port": {"limit": 1, "used": 9223372036854775807, "reserved": 1}}}`,
	} {
		f.Add([]byte(body))
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		provider := &gophercloud.ProviderClient{HTTPClient: http.Client{Transport: echo(body)}}
		service := &gophercloud.ServiceClient{ProviderClient: provider, Endpoint: "http://127.0.0.1/"}
		client := openstackclient.Client{Compute: service, Image: service, Network: service, BlockStorage: service, ProjectID: "demo"}

		callAll(t.Context(), client)
		limits, _ := client.Limits(t.Context())
		for _, limit := range limits {
			assert.GreaterOrEqual(t, limit.Max, int64(quota.Unlimited))
			assert.GreaterOrEqual(t, limit.InUse, int64(0))
		}
	})
}
