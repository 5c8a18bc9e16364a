package main

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

func runOn(input string, args ...string) (string, error) {
	var out bytes.Buffer
	err := run(args, cli.Streams{In: strings.NewReader(input), Out: &out, Err: &out})
	return out.String(), err
}

func TestTheSampleReturnsWithAnEdit(t *testing.T) {
	old, err := runOn("")
	require.NoError(t, err)
	assert.Equal(t, 2, strings.Count(old, "apiVersion: compute.example.com/v1alpha1"))

	back, err := runOn(strings.ReplaceAll(old, "m1.large", "m1.xlarge"), "-")
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll(string(sample), "m1.large", "m1.xlarge"), back)
}

func TestBadInputNamesItsCause(t *testing.T) {
	for input, want := range map[string]string{
		"":                                "holds no objects",
		"{apiVersion: v1, kind: Pod}":     "give a Machine or a Cluster",
		"{apiVersion: v1, kind: Machine}": "give compute.example.com/v1alpha1 or",
		"{apiVersion: compute.example.com/v1alpha1, kind: Machine, spec: {serverGroup: {}}}": "spec.serverGroup",
	} {
		_, err := runOn(input, "-")
		assert.ErrorContains(t, err, want)
	}
}
