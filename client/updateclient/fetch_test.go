package updateclient_test

import (
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/client/updateclient"
	"github.com/poolwright/poolwright/updates"
)

const graphJSON = `{
  "nodes": [{"version": "4.20.1", "payload": "release:4.20.1"}, {"version": "4.20.2", "payload": "release:4.20.2"}],
  "conditionalEdges": [{
    "edges": [{"from": "4.20.1", "to": "4.20.2"}],
    "risks": [{"name": "ProxyIgnored", "url": "https://example.com/proxy", "message": "Proxies are ignored.",
               "matchingRules": [{"type": "PromQL", "promql": {"promql": "max(cluster_proxy_enabled)"}}]}]
  }]
}`

var cluster = updates.Cluster{ID: "0b5e7a2c-91d4-4f3a-8c6e-5d2f7b1a9e40", Version: "4.20.1", Channel: "stable-4.20", Architecture: "Multi"}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// serve returns the address of a server, with credentials in each place that a URL can have them.
func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return strings.Replace(server.URL, "//", "//secret-user:secret-password@", 1) + "/graph?token=secret-token"
}

func requireFailure(t *testing.T, err error, reason updates.Reason, says string) {
	t.Helper()
	var failure *updates.Error
	require.ErrorAs(t, err, &failure)
	assert.Equal(t, reason, failure.Reason)
	assert.ErrorContains(t, err, says)
	for ; err != nil; err = errors.Unwrap(err) {
		assert.NotContains(t, err.Error(), "secret")
	}
}

func TestFetchSpeaksTheProtocol(t *testing.T) {
	service := serve(t, func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "GET /graph?arch=multi&channel=stable-4.20&id="+cluster.ID+"&token=secret-token&version=4.20.1", r.Method+" "+r.RequestURI)
		assert.Equal(t, "application/json", r.Header.Get("Accept"))
		_, password, _ := r.BasicAuth()
		assert.Equal(t, "secret-password", password)
		reply(http.StatusOK, graphJSON)(w, r)
	})
	graph, err := updateclient.Fetch(t.Context(), &http.Client{}, service, cluster)
	require.NoError(t, err)
	found, err := updates.Recommend(graph, cluster, updates.Options{})
	require.NoError(t, err)
	assert.Len(t, found.ConditionalUpdates, 1)
}

func TestFetchFailsWithAReasonAndNoCredentials(t *testing.T) {
	declaring := func(length int) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Length", strconv.Itoa(length))
			reply(http.StatusOK, "{}")(w, r)
		}
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		reason  updates.Reason
		says    string
	}{
		"a refusal":            {reply(http.StatusBadRequest, "bad token secret-token"), updates.ReasonResponseFailed, "/graph: status 400 Bad Request"},
		"another success":      {reply(http.StatusAccepted, graphJSON), updates.ReasonResponseFailed, "status 202"},
		"a body cut short":     {declaring(100), updates.ReasonResponseFailed, "unexpected EOF"},
		"a declared huge body": {declaring(updates.MaxGraphSize + 1), updates.ReasonResponseFailed, "larger than 64 MiB"},
		"a login page":         {reply(http.StatusOK, "<html>"), updates.ReasonResponseInvalid, "not a valid update graph"},
		"a dropped connection": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, updates.ReasonRemoteFailed, "EOF"},
		"a malformed redirect": {func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Location", "http://secret-user:secret-password@"+r.Host+"/%zz?"+r.URL.RawQuery)
			w.WriteHeader(http.StatusFound)
		}, updates.ReasonRemoteFailed, "Location"},
		"a body that inflates without end": {func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packer, _ := gzip.NewWriterLevel(w, gzip.NoCompression)
			for chunk, err := make([]byte, 1<<20), error(nil); err == nil; {
				_, err = packer.Write(chunk)
			}
		}, updates.ReasonResponseFailed, "larger than 64 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := updateclient.Fetch(t.Context(), &http.Client{}, serve(t, c.handler), cluster)
			requireFailure(t, err, c.reason, c.says)
		})
	}
}

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestFetchUsesTheCallersClientAndContext(t *testing.T) {
	quoting := &http.Client{Transport: transport(func(r *http.Request) (*http.Response, error) {
		return nil, fmt.Errorf("gave up on %s after 3 tries: %w", r.URL, r.Context().Err())
	})}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := updateclient.Fetch(ctx, quoting, serve(t, nil), cluster)
	requireFailure(t, err, updates.ReasonRemoteFailed, "/graph after 3 tries")
	assert.ErrorIs(t, err, context.Canceled)
}

func TestFetchSendsNothingOnBadInput(t *testing.T) {
	client := &http.Client{Transport: transport(func(*http.Request) (*http.Response, error) {
		t.Error("a request was sent")
		return nil, errors.ErrUnsupported
	})}
	service, unsubscribed := serve(t, nil), cluster
	unsubscribed.Channel = ""
	var noContext context.Context

	_, err := updateclient.Fetch(t.Context(), client, "", cluster)
	requireFailure(t, err, updates.ReasonNoUpstream, "no update service")
	_, err = updateclient.Fetch(t.Context(), client, service, unsubscribed)
	requireFailure(t, err, updates.ReasonNoChannel, "no channel")
	_, err = updateclient.Fetch(t.Context(), nil, service, cluster)
	requireFailure(t, err, updates.ReasonInvalidRequest, "client is nil")
	_, err = updateclient.Fetch(noContext, client, service, cluster)
	requireFailure(t, err, updates.ReasonInvalidRequest, "nil Context")
}
