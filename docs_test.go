package poolwright_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func TestReadmeShowsTheExample(t *testing.T) {
	_, body, found := strings.Cut(readText(t, "example_test.go"), "func Example() {")
	require.True(t, found)
	unindented := strings.ReplaceAll(strings.TrimSuffix(body, "}\n"), "\n\t", "\n")
	assert.Contains(t, readText(t, "README.md"), "```go"+unindented+"```")
}

func TestDocsAreLinked(t *testing.T) {
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	for _, page := range pages {
		assert.Contains(t, readText(t, "README.md"), "("+filepath.ToSlash(page)+")")
	}

	relativeLink := regexp.MustCompile(`\]\(([\w./-]+)(#[\w-]+)?\)`)
	for _, page := range append(pages, "README.md") {
		for _, link := range relativeLink.FindAllStringSubmatch(readText(t, page), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(page), link[1]))
			assert.NoError(t, err, "a link in %s", page)
		}
	}
}
