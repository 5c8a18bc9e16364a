package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/servergroup"
)

func runWith(stdin string, args ...string) (string, error) {
	var out, notes strings.Builder
	err := run(args, cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &notes})
	return out.String(), err
}

func TestSample(t *testing.T) {
	text, err := runWith("")
	require.NoError(t, err)
	assert.Contains(t, text, "prod-master resolves to 0ebc0073-2eb7-4469-8c4a-27e9b6456ed3\n")
	assert.Regexp(t, `Delete +prod-batch +a0993452\S+ +Unwanted`, text)

	text, err = runWith("", "-json")
	require.NoError(t, err)
	var out output
	require.NoError(t, json.Unmarshal([]byte(text), &out))
	var reasons []servergroup.Reason
	for _, d := range out.Plan.Decisions {
		reasons = append(reasons, d.Reason)
	}
	assert.Equal(t, []servergroup.Reason{"Missing", "TooFewHosts", "AsWanted", "PolicyDiffers", "Unwanted", "InUse"}, reasons)
}

func TestAFilterThatFailsStillShowsTheRest(t *testing.T) {
	text, err := runWith(`{resolve: [{name: a}, {name: b}], wanted: [{name: a}], live: [{id: "1", name: b}]}`, "-")
	assert.ErrorIs(t, err, servergroup.ErrNoMatch)
	assert.Contains(t, text, "b resolves to 1")
	assert.Regexp(t, `Create +a`, text)
}

func TestBadInput(t *testing.T) {
	cloudsFile := filepath.Join(t.TempDir(), "clouds.yaml")
	require.NoError(t, os.WriteFile(cloudsFile, []byte("clouds: {}"), 0o600))
	t.Setenv("OS_CLIENT_CONFIG_FILE", cloudsFile)

	for want, tc := range map[string]struct{ stdin, args string }{
		"resolve[0].name":        {`resolve: [{id: x, name: a}]`, "-"},
		"wanted[0].policy":       {`wanted: [{name: a, policy: near}]`, "-"},
		"live[0].policy":         {`live: [{id: x, policy: near}]`, "-"},
		"groups":                 {`groups: []`, "-"},
		"-apply needs -cloud":    {`wanted: []`, "-apply -"},
		"a FILE of your own":     {"", "-apply -cloud prod"},
		`cloud "prod" not found`: {"", "-cloud prod"},
	} {
		t.Run(want, func(t *testing.T) {
			text, err := runWith(tc.stdin, strings.Fields(tc.args)...)
			assert.ErrorContains(t, err, want)
			assert.Empty(t, text)
		})
	}
}
