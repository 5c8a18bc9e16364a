package examples_test

import (
	"go/build"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheIndexHasEveryProgramAndNoBrokenLink(t *testing.T) {
	index, err := os.ReadFile("README.md")
	require.NoError(t, err)
	programs, err := filepath.Glob("*/main.go")
	require.NoError(t, err)
	require.NotEmpty(t, programs)
	for _, program := range programs {
		assert.Contains(t, string(index), "| ["+filepath.Dir(program)+"](")
	}
	for _, link := range regexp.MustCompile(`\]\(([\w./-]+)\)`).FindAllSubmatch(index, -1) {
		_, err := os.Stat(string(link[1]))
		assert.NoError(t, err)
	}
}

func TestWhatTheIndexOffersForCopyingImportsNothingInternal(t *testing.T) {
	for _, dir := range []string{"operator/nodepool", "provider/rackcloud", "apiversions/api/v1alpha1", "apiversions/api/v1beta1"} {
		offered, err := build.ImportDir(dir, 0)
		require.NoError(t, err)
		for _, path := range append(offered.Imports, offered.TestImports...) {
			assert.NotContains(t, path, "/internal/", dir)
		}
	}
}
