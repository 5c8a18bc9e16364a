package main

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/document"
	"github.com/poolwright/poolwright/machineset"
)

func runWith(stdin string, args ...string) (string, error) {
	var out, notes bytes.Buffer
	err := run(args, cli.Streams{In: strings.NewReader(stdin), Out: &out, Err: &notes})
	return out.String(), err
}

func TestSample(t *testing.T) {
	out, err := runWith("")
	require.NoError(t, err)
	assert.Len(t, byName(t, []byte(out)), 3)
	assert.Contains(t, out, "name: demo-x7k2p-worker-eu-west-1c")
}

func TestFactsAsFlags(t *testing.T) {
	const config = "platform: {azure: {region: westus}}"

	_, err := runWith(config, "-")
	require.Error(t, err)
	assert.Contains(t, err.Error(), "pass -infra-id")
	assert.Contains(t, err.Error(), "pass -zones")

	out, err := runWith(config, "-", "-infra-id", "own-abcde", "-image", "pub:offer:sku:1.2.3", "-zones", "none")
	require.NoError(t, err)
	assert.Contains(t, byName(t, []byte(out)), "own-abcde-worker-westus")
	assert.Contains(t, out, "version: 1.2.3")
}

func TestAzureFactsWithoutZones(t *testing.T) {
	facts := filepath.Join(t.TempDir(), "facts.yaml")
	require.NoError(t, os.WriteFile(facts, []byte("infraID: own\nimage: p:o:s:1"), 0o600))

	out, err := runWith("platform: {azure: {region: westus}}", "-facts", facts, "-")
	require.NoError(t, err)
	assert.Contains(t, byName(t, []byte(out)), "own-worker-westus", "a key that is left out is empty")

	out, err = runWith("platform: {azure: {region: eastus, defaultMachinePlatform: {zones: [2]}}}", "-facts", facts, "-")
	require.NoError(t, err)
	assert.Contains(t, byName(t, []byte(out)), "own-worker-eastus2", "unless the pools show that the region has zones")
}

func TestSameAsTheInstaller(t *testing.T) {
	configs, err := filepath.Glob("testdata/installer/*/install-config.yaml")
	require.NoError(t, err)
	require.NotEmpty(t, configs)
	for _, config := range configs {
		folder := filepath.Dir(config)
		t.Run(filepath.Base(folder), func(t *testing.T) {
			args := []string{"-facts", filepath.Join(folder, "facts.yaml"), config}
			if strings.Contains(folder, "controlplane") {
				args = append(args, "-control-plane")
			}
			out, err := runWith("", args...)
			require.NoError(t, err)
			recorded, err := os.ReadFile(filepath.Join(folder, "want.yaml"))
			require.NoError(t, err)
			assert.Empty(t, canonical.General.Diff(byName(t, recorded), byName(t, []byte(out))))
		})
	}
}

// byName leaves out what the installer does not write: our marks, and one server default.
func byName(t *testing.T, yaml []byte) map[string]any {
	t.Helper()
	documents, err := document.Objects(yaml, math.MaxInt)
	require.NoError(t, err)
	objects := map[string]any{}
	for _, content := range documents {
		object := content.(map[string]any)
		metadata := object["metadata"].(map[string]any)
		delete(metadata["labels"].(map[string]any), machineset.PoolLabel)
		if annotations, ok := metadata["annotations"].(map[string]any); ok {
			delete(annotations, machineset.FailureDomainAnnotation)
		}
		delete(object["spec"].(map[string]any), "strategy")
		objects[metadata["name"].(string)] = object
	}
	return objects
}

func TestOnlyOneFileIsStandardInput(t *testing.T) {
	for _, args := range []string{"-facts - -", "-stream - -", "-facts - -stream -"} {
		out, err := runWith("platform: {aws: {region: eu-west-1}}", strings.Fields(args)...)
		assert.EqualError(t, err, "only one of the files can be standard input", args)
		assert.Empty(t, out, args)
	}
}
