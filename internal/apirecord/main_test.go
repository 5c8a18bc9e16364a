package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const released = `package pools

const Ready Reason = "Ready // or not"

var Default = Options{}

type Reason string

type Options struct{ Owner string }

type Plan struct {
	Options
	counts
}

type counts struct{ Added int32 }

func (Plan) Done() bool { return true }

type Provider interface{ Layout(name string) error }

func Build[T Provider](provider T, zones ...string) (plan Plan) { return }
`

const record = `pools: func Build[T Provider](T, ...string) Plan
pools: var Default Options
pools: type Options struct // comparable, all exported
pools: field Options.Owner string
pools: type Plan struct // comparable
pools: field Plan.Added int32
pools: field Plan.Options Options // embedded
pools: method (Plan) Done() bool
pools: type Provider interface{Layout}
pools: method (Provider) Layout(string) error
pools: const Ready Reason = "Ready // or not"
pools: type Reason string
`

func enterModule(t *testing.T, source, record string) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("pools", 0o755))
	for name, text := range map[string]string{"go.mod": "module example.com/m\ngo 1.26\n", "pools/pools.go": source, "api.txt": record} {
		require.NoError(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

func storedRecord(t *testing.T) string {
	data, err := os.ReadFile("api.txt")
	require.NoError(t, err)
	return string(data)
}

func TestTheRecordHasALineForEachName(t *testing.T) {
	enterModule(t, released, "")
	require.NoError(t, run([]string{"record", "api.txt"}))
	assert.Equal(t, record, storedRecord(t))
}

func TestChanges(t *testing.T) {
	const breaks, adds, same = "would break programs", "record' and commit", ""
	for name, c := range map[string]struct{ from, to, want string }{
		"a renamed parameter":     {"zones ...", "domains ...", same},
		"a new field":             {"Owner string", "Owner string; Hold bool", adds},
		"a gained trait":          {"\tcounts\n", "\tAdded int32\n", adds},
		"a removed function":      {"func Build", "func build", breaks},
		"another parameter":       {"...string", "[]string", breaks},
		"another value":           {"or not", "or so", breaks},
		"a promoted field's type": {"Added int32", "Added int64", breaks},
		"a field not embedded":    {"\tOptions\n", "\tOptions Options\n", breaks},
		"a slice in a comparable": {"Owner string", "Owner string; Zones []string", breaks},
		"an unexported field":     {"Owner string", "Owner string; hold bool", breaks},
		"a method to implement":   {"error }", "error; Kind() string }", breaks},
		"a pointer receiver":      {"(Plan) Done", "(*Plan) Done", breaks},
	} {
		t.Run(name, func(t *testing.T) {
			require.Contains(t, released, c.from)
			enterModule(t, strings.Replace(released, c.from, c.to, 1), record)
			if c.want != same {
				assert.ErrorContains(t, run([]string{"check", "api.txt"}), c.want)
			}
			switch c.want {
			case breaks:
				assert.ErrorContains(t, run([]string{"record", "api.txt"}), breaks)
				assert.Equal(t, record, storedRecord(t))
			case adds:
				require.NoError(t, run([]string{"record", "api.txt"}))
				fallthrough
			case same:
				assert.NoError(t, run([]string{"check", "api.txt"}))
			}
		})
	}
}
