package document_test

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/document"
)

const plenty = 1_000_000

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const (
		clean = "name: café\nzones: [a, b]\npublic: true\nsince: 2026-01-02\n"
		want  = `{"name": "café", "zones": ["a", "b"], "public": true, "since": "2026-01-02"}`
	)
	for name, text := range map[string]string{
		"clean":            clean,
		"JSON":             want,
		"JSON with tabs":   strings.ReplaceAll(want, ", ", ",\n\t"),
		"byte order mark":  "\ufeff" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"PowerShell":       inUTF16(binary.LittleEndian, "\ufeff"+strings.ReplaceAll(clean, "\n", "\r\n")),
		"UTF-16, no mark":  inUTF16(binary.BigEndian, want),
		"empty documents":  "# a comment\n---\n---\n" + clean + "---\n",
		"yes for true":     strings.Replace(clean, "true", "yes", 1),
		"merge, own first": "name: café\n<<: [{name: other, zones: [&a a, b]}, {zones: [*a], public: true, since: 2026-01-02}]",
	} {
		t.Run(name, func(t *testing.T) {
			got, err := document.Objects([]byte(text), plenty)
			require.NoError(t, err)
			assert.Equal(t, []any{map[string]any{"name": "café", "zones": []any{"a", "b"}, "public": true, "since": "2026-01-02"}}, got)
		})
	}
}

func TestUTF16BeyondTheBasicPlane(t *testing.T) {
	got, err := document.Text([]byte(inUTF16(binary.LittleEndian, "a𝄞b") + "\x00\xd8c\x00"))
	require.NoError(t, err)
	assert.Equal(t, "a𝄞b\ufffdc", string(got))
}

func TestRefusals(t *testing.T) {
	bomb := "a0: &a0 []\n"
	for i := 1; i < 40; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d, *a%[2]d]\n", i, i-1)
	}
	for name, c := range map[string]struct{ text, want string }{
		"an alias bomb":          {bomb, "expand too far"},
		"a bomb with padding":    {bomb + strings.Repeat("# padding\n", 1<<16), "expand too far"},
		"a long key repeated":    {"a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("{*a : 1},", 1000) + "]", "expand too far"},
		"a long value repeated":  {"a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a,", 1000) + "]", "expand too far"},
		"an alias within itself": {"a: &a [*a]", "expand too far"},
		"endless directives":     {strings.Repeat("%TAG !a! b\n", 101), "more than 100 %TAG"},
		"a tab":                  {"a:\n\tb: 1", "line 2 is indented with a tab"},
		"a Markdown fence":       {"```yaml\na: 1\n```", "line 1 is a Markdown fence"},
		"a no-break space":       {"a:\u00a01\nb: 2", "line 1 has a no-break space"},
		"a no-break indent":      {"a:\n\u00a0\u00a0b: 2", "line 2 is indented with no-break spaces"},
		"a key twice":            {"a: 1\nb: 2\na: 3", `line 3: key "a"`},
		"Latin-1":                {"a: 1\nb: caf\xe9", "line 2 is not UTF-8"},
		"half a character":       {"\xff\xfea\x00b", "cut short"},
		"JSON cut short":         {`{"a": [1`, "neither JSON"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := document.Objects([]byte(c.text), plenty)
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestOnlyAliasesAreCharged(t *testing.T) {
	large := strings.Repeat("x", 9<<20)
	got, err := document.One([]byte("a: &a 1\nb: *a\nc: "+large), plenty)
	require.NoError(t, err)
	assert.Len(t, got, len(large)+len(`{"a":1,"b":1,"c":""}`))
}

func TestValuesAreCountedBeforeParsing(t *testing.T) {
	for name, form := range map[string]struct{ before, item, after string }{
		"a block list":       {"", "- a\n", ""},
		"lists in lists":     {"", "- - a\n", ""},
		"a flow list":        {"[", "a,", "a]"},
		"JSON":               {"[", "{},", "{}]"},
		"explicit keys":      {"", "- ?\n", ""},
		"unusual line ends":  {"", "-\u0085", ""},
		"YAML documents":     {"", "---\n", ""},
		"JSON documents":     {"", "1 ", ""},
		"values of an alias": {"a: &a [1, 2, 3, 4, 5, 6, 7, 8, 9]\nb:\n", "- *a\n", ""},
	} {
		read := func(items int) error {
			_, err := document.Objects([]byte(form.before+strings.Repeat(form.item, items)+form.after), 1000)
			return err
		}
		assert.NoError(t, read(50), name)
		assert.ErrorContains(t, read(1001), "more than 1000 values", name)
	}
	_, err := document.Objects([]byte("a: &a ["+strings.Repeat("1,", 99)+"1]\nb: ["+strings.Repeat("*a,", 20)+"]"), 1000)
	assert.ErrorContains(t, err, "expand too far")
	_, err = document.Objects([]byte("["+strings.Repeat(`"a":1, "b" :1,`, 300)+"]"), 1000)
	assert.ErrorContains(t, err, "more than 1000 values")
	_, err = document.Objects([]byte(strings.Repeat("- a\n", 400_000)), plenty)
	assert.ErrorContains(t, err, "more than 300000 values", "tiny items meet a lower limit")
}

func TestAnAnchoredListCanBeReadAgain(t *testing.T) {
	got, err := document.One([]byte("a: [&x {b: [1, &y [2]]}]\nc: [*x, *y, *x]"), plenty)
	require.NoError(t, err)
	assert.JSONEq(t, `{"a": [{"b": [1, [2]]}], "c": [{"b": [1, [2]]}, [2], {"b": [1, [2]]}]}`, string(got))
}

func FuzzOne(f *testing.F) {
	f.Add([]byte("a: &a [1, .inf, 0x1f, 004711, 4.20, yes]\n<<: {b: *a}\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, objectsErr := document.Objects(data, plenty)
		if got, err := document.One(data, plenty); err == nil {
			require.True(t, json.Valid(got))
		} else if objectsErr == nil {
			require.ErrorContains(t, err, "the file ")
		}
	})
}
