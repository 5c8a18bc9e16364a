package cloud_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/jsonpath"
)

// engines are the folders that must work from rows alone.
var engines = []string{"../canonical", "../merge", "../../machineset/plan"}

// kubernetesKeys are words that machine objects have too, outside any cloud's spec.
var kubernetesKeys = []string{
	"apiVersion", "kind", "metadata", "name", "namespace", "labels", "template", "type", "key", "value", "values", "version",
	"failureDomain", "zone",
}

var word = regexp.MustCompile(`^[A-Za-z]\w*$`)

// keysIn returns the keys in those of a file's strings that are paths.
func keysIn(t *testing.T, file string) sets.Set[string] {
	t.Helper()
	parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.SkipObjectResolution)
	require.NoError(t, err)
	keys := sets.New[string]()
	ast.Inspect(parsed, func(node ast.Node) bool {
		if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
			for _, step := range jsonpath.Parse(strings.Trim(literal.Value, "\"`")) {
				if word.MatchString(step.Key) && !strings.ContainsAny(literal.Value, " /") {
					keys.Insert(step.Key)
				}
			}
		}
		switch node.(type) {
		case *ast.ImportSpec, *ast.Field: // a field's tag is our own JSON
			return false
		}
		return true
	})
	return keys
}

func TestNoEngineNamesACloudOrItsKeys(t *testing.T) {
	keys, platforms := sets.New[string](), []string{"CAP[AZOGV]", "EC2"}
	for _, row := range cloud.All() {
		keys = keys.Union(keysIn(t, strings.ToLower(string(row.Platform))+".go"))
		platforms = append(platforms, string(row.Platform))
	}
	keys.Delete(kubernetesKeys...)
	require.True(t, keys.HasAll("ami", "vmSize", "flavor", "machineType"))
	for key := range keys {
		if unicode.IsUpper(rune(key[0])) || strings.HasPrefix(key, "v1") {
			keys.Delete(key) // a value, such as None, or an API version
		}
	}
	anyCloud := regexp.MustCompile(`\b(?i:` + strings.Join(platforms, "|") + `)(\b|[A-Z])|[a-z](` + strings.Join(platforms, "|") + `)`)

	for _, folder := range engines {
		require.NoError(t, filepath.WalkDir(folder, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(file, ".go") || strings.HasSuffix(file, "_test.go") {
				return err
			}
			text, err := os.ReadFile(file)
			assert.Empty(t, anyCloud.FindAllString(string(text), -1), "%s names a cloud", file)
			assert.Empty(t, sets.List(keysIn(t, file).Intersection(keys)), "%s names a cloud's keys; put them in its row", file)
			return err
		}))
	}
}
