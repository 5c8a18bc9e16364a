package main

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

func runWith(input string, args ...string) (stdout, stderr string, err error) {
	var out, notes bytes.Buffer
	err = run(args, cli.Streams{In: strings.NewReader(input), Out: &out, Err: &notes})
	return out.String(), notes.String(), err
}

func TestWithNoArgumentsItSaysHowToRunIt(t *testing.T) {
	stdout, _, err := runWith("")
	require.NoError(t, err)
	assert.Contains(t, stdout, "go run ./examples/operator -facts")
	for word := range strings.FieldsSeq(stdout) {
		if file, found := strings.CutPrefix(word, "examples/operator/"); found {
			assert.FileExists(t, file)
		}
	}
	_, stderr, err := runWith("", "-h")
	require.ErrorIs(t, err, flag.ErrHelp)
	assert.Contains(t, stderr, "-in-cluster")
}

// Each of these fails before there is a cluster to contact.
func TestBadInputNamesItsCause(t *testing.T) {
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	empty := filepath.Join(t.TempDir(), "empty")
	require.NoError(t, os.WriteFile(empty, nil, 0o600))
	const sample = "config/facts.yaml"
	fromInput := []string{"-facts", "-", "-kubeconfig", empty}
	for _, bad := range []struct {
		args         []string
		input, cause string
	}{
		{[]string{"-facts", sample}, "", "one of -kubeconfig and -in-cluster"},
		{[]string{"-facts", sample, "-kubeconfig", empty, "-in-cluster"}, "", "one of -kubeconfig and -in-cluster"},
		{[]string{"-kubeconfig", empty}, "", "names no usable cluster"},
		{[]string{"-kubeconfig", empty, "-leader-elect"}, "", "needs -leader-elect-namespace"},
		{[]string{sample}, "", "takes only flags"},
		{[]string{"-facts", "missing.yaml", "-kubeconfig", empty}, "", "missing.yaml"},
		{[]string{"-facts", sample, "-kubeconfig", "missing.config"}, "", "missing.config"},
		{[]string{"-facts", sample, "-kubeconfig", empty}, "", "names no usable cluster"},
		{[]string{"-facts", sample, "-in-cluster"}, "", "KUBERNETES_SERVICE_HOST"},
		{fromInput, "baremetal: {}", "baremetal: Forbidden: unknown key"},
		{fromInput, "{aws: {infraID: a}, azure: {infraID: a}}", "standard input names several clouds"},
	} {
		_, _, err := runWith(bad.input, bad.args...)
		assert.ErrorContains(t, err, bad.cause, "%v", bad.args)
	}
}
