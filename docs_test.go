package poolwright_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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

func manual(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob("docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, pages)
	return pages
}

func allPages(t *testing.T) []string {
	return append(manual(t), "README.md", "CONTRIBUTING.md", "examples/README.md")
}

var (
	indentation  = regexp.MustCompile(`(?m)^[ \t]+`)
	goBlock      = regexp.MustCompile("(?s)```go\n(.*?)```")
	relativeLink = regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor  = regexp.MustCompile(`[^\w -]`)
)

func TestCodeInTheDocsIsFromTheExamples(t *testing.T) {
	var examples strings.Builder
	require.NoError(t, filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".go") && (strings.HasPrefix(entry.Name(), "example") || strings.HasPrefix(path, "examples")) {
			examples.WriteString(indentation.ReplaceAllString(readText(t, path), ""))
		}
		return err
	}))
	for _, page := range allPages(t) {
		for _, block := range goBlock.FindAllStringSubmatch(readText(t, page), -1) {
			found := strings.Contains(examples.String(), indentation.ReplaceAllString(block[1], ""))
			assert.True(t, found, "%s shows code that no Example test or example program has:\n%s", page, block[1])
		}
	}
}

func TestTheReadmeLinksEveryPage(t *testing.T) {
	readme := readText(t, "README.md")
	for _, page := range manual(t) {
		assert.True(t, strings.Contains(readme, "("+filepath.ToSlash(page)+")"), page)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range allPages(t) {
		for _, link := range relativeLink.FindAllStringSubmatch(readText(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if _, err := os.Stat(target); assert.NoError(t, err, "a link in %s", page) && anchor != "" {
				assert.True(t, slices.ContainsFunc(heading.FindAllStringSubmatch(readText(t, target), -1), func(title []string) bool {
					return strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
				}), "%s links to %s#%s, which has no such heading", page, target, anchor)
			}
		}
	}
}
