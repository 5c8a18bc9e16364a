package cloud

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/canonical"
)

type recordedName struct {
	kind, name string
	spec       map[string]any
}

func recordedNames(t *testing.T) (records []recordedName) {
	t.Helper()
	text, err := os.ReadFile("testdata/template-names.txt")
	require.NoError(t, err)
	for line := range strings.Lines(string(text)) {
		if columns := strings.SplitN(line, " ", 3); columns[0] != "#" {
			record := recordedName{kind: columns[0], name: columns[1]}
			require.NoError(t, json.Unmarshal([]byte(columns[2]), &record.spec))
			records = append(records, record)
		}
	}
	return records
}

// holds says that rules give a live template the name that it has.
func (r recordedName) holds(rules canonical.Rules) bool {
	return rules.TemplateName("set", rules.AsWritten(r.name, r.spec)) == r.name
}

// A failure here means that upgrading the library would replace users' machines.
func TestRecordedTemplateNames(t *testing.T) {
	for _, record := range recordedNames(t) {
		assert.True(t, record.holds(OfKind(record.kind).Canonical), "%v", record)
	}
}

func TestEveryTableEntryHasARecordedName(t *testing.T) {
	records := recordedNames(t)
	for kind, table := range map[string]canonical.Table{
		AWS.Template.Kind: awsTemplateTable, Azure.Template.Kind: azureTemplateTable, OpenStack.Template.Kind: openStackTemplateTable,
	} {
		for entry, shorter := range withoutEachEntry(table) {
			rules := shorter.Compile()
			renames := slices.ContainsFunc(records, func(r recordedName) bool { return r.kind == kind && !r.holds(rules) })
			assert.True(t, renames, "%s: no recorded name depends on %s", kind, entry)
		}
	}
}

func withoutEachEntry(table canonical.Table) map[string]canonical.Table {
	tables := map[string]canonical.Table{}
	shorter := table
	for column, list := range []*[]string{
		&shorter.Ignored, &shorter.Meaningful, &shorter.Unordered, &shorter.Verbatim, &shorter.Text, &shorter.AnyCase, &shorter.Generated,
		&shorter.Quantities,
	} {
		whole := *list
		for i, path := range whole {
			*list = slices.Concat(whole[:i], whole[i+1:])
			tables[fmt.Sprintf("%s in list %d", path, column)] = shorter
		}
		*list = whole
	}
	for path := range table.Defaults {
		shorter.Defaults = maps.Clone(table.Defaults)
		delete(shorter.Defaults, path)
		tables["the default of "+path] = shorter
	}
	if table.Finish != nil {
		table.Finish = nil
		tables["Finish"] = table
	}
	return tables
}
