package main

import (
	"encoding/json"
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

const nextGraph = `{"nodes": [{"version": "4.22.1", "payload": "a"}, {"version": "5.0.0", "payload": "b"}], "edges": [[0, 1]]}`

func execute(stdin, args string) (string, error) {
	var out strings.Builder
	err := run(strings.Fields(args), cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: io.Discard})
	return out.String(), err
}

// serve is both an update service and a Prometheus to which no risk applies.
func serve(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, map[string]string{
			"eus-4.22":   string(sample),
			"stable-5.0": nextGraph,
			"":           `{"status": "success", "data": {"resultType": "vector", "result": [{"metric": {}, "value": [1, "0"]}]}}`,
		}[r.FormValue("channel")])
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestSample(t *testing.T) {
	const want = `Updates from 4.20.1 in eus-4.22:
VERSION  RECOMMENDED  REASON            RISKS
4.20.3   True         -                 -
4.20.2   True         -                 -
4.21.1   Unknown      EvaluationFailed  ProxyIgnored
4.21.0   False        SlowDrain         SlowDrain
`
	got, err := execute("", "")
	require.NoError(t, err)
	assert.Equal(t, want, got)

	got, err = execute("\ufeff"+string(sample), "-upstream - -channel eus-4.22 -version 4.20.1")
	require.NoError(t, err)
	assert.Equal(t, want, got)
}

func TestJSONFromServers(t *testing.T) {
	url := serve(t)
	out, err := execute("", "-json -channel eus-4.22 -version 4.20.1 -accept-risk SlowDrain -upstream "+url+" -prometheus "+url)
	require.NoError(t, err)
	var got status
	require.NoError(t, json.Unmarshal([]byte(out), &got))
	assert.Equal(t, "registry.example.com/release:4.20.1", got.Desired.Image)
	assert.Len(t, got.AvailableUpdates, 4)
	assert.Equal(t, "AsExpected", got.Conditions[0].Reason)
}

func TestPathAcrossChannels(t *testing.T) {
	const want = `FROM    TO      CHANNEL     RECOMMENDED  REASON             RISKS
4.21.0  4.21.1  eus-4.22    True         NotExposedToRisks  -
4.21.1  4.22.1  eus-4.22    True         NotExposedToRisks  -
4.22.1  5.0.0   stable-5.0  True         NotExposedToRisks  -
Before the hop to 5.0.0, update pool gpu from 4.19.0 to 4.22.1.
`
	for _, sources := range []string{"-via stable-5.0=-", "-via stable-5.0 -upstream " + serve(t)} {
		got, err := execute(nextGraph, "-channel eus-4.22 -version 4.21.0 -to 5.0.0 -pool gpu=4.19.0 "+sources)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestAFailedRetrievalIsAResult(t *testing.T) {
	for args, want := range map[string]string{
		"-version 4.1.0":                        "VersionNotFound",
		"-cluster-id=":                          "InvalidID",
		"-hosted":                               "InvalidID",
		"-upstream sample.json -version 4.20.1": "NoChannel",
		"-upstream - -json":                     "ResponseInvalid",
	} {
		got, err := execute("{", args)
		require.NoError(t, err)
		assert.Contains(t, got, want)
	}
}

func TestBadInput(t *testing.T) {
	for args, want := range map[string]string{
		"-h":                        flag.ErrHelp.Error(),
		"graph.json":                "-upstream",
		"-upstream missing.json":    "missing.json",
		"-prometheus prometheus":    "must be a URL",
		"-pool gpu=4.18.0":          "-to",
		"-to 4.22.1 -pool gpu":      "NAME=VERSION",
		"-to 5.0.0":                 "none of the channels",
		"-to 5.0.0 -via stable-5.0": "-via stable-5.0=FILE",
	} {
		_, err := execute("", args)
		assert.ErrorContains(t, err, want, args)
	}
}

func TestStrictTellsAScriptAboutABrokenGraph(t *testing.T) {
	const args = "-upstream - -channel stable-5.0 -version 4.22.1"
	_, err := execute(nextGraph, args+" -strict")
	require.NoError(t, err)
	for graph, status := range map[string]int{
		"<html>": 2, "{}": 2, strings.Replace(nextGraph, "[0, 1]", "[0, 9]", 1): 2, strings.Replace(nextGraph, `"b"`, `""`, 1): 3,
	} {
		usual, err := execute(graph, args)
		require.NoError(t, err)
		out, err := execute(graph, args+" -strict")
		var exit *cli.ExitError
		require.ErrorAs(t, err, &exit)
		assert.Equal(t, status, exit.Status, graph)
		assert.Equal(t, usual, out)
	}
}
