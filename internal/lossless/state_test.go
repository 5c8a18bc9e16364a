package lossless_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/internal/lossless"
	"github.com/poolwright/poolwright/internal/proptest"
)

type document = map[string]any

func parse(t testing.TB, flow string) document {
	t.Helper()
	data, err := yaml.YAMLToJSON([]byte("{" + flow + "}"))
	require.NoError(t, err)
	doc, err := lossless.Decode(data)
	require.NoError(t, err)
	return doc
}

func text(value any) string { return string(lossless.Append(nil, value)) }

// stored gives a state as it is after a stay in the annotation.
func stored(t require.TestingT, state lossless.State) lossless.State {
	annotations, err := lossless.Saved(nil).With("g/v1", state).Write(nil)
	require.NoError(t, err)
	saved, err := lossless.Read(annotations)
	require.NoError(t, err)
	return saved["g/v1"]
}

func restore(state lossless.State, plain document, units lossless.Units) document {
	restored, _ := state.Restore(plain, lossless.Shape{Units: units})
	return restored
}

func TestRestore(t *testing.T) {
	const ports, plainPorts = `l: [{name: a, mtu: 1, x: 1}, {name: b, mtu: 1, x: 2}]`, `l: [{name: a, mtu: 1}, {name: b, mtu: 1}]`
	for _, tc := range []struct {
		name, original, plain, edited, want string
		unit                                []string
	}{
		{name: "a lost field returns beside an edit", original: `a: 1, x: 1`, plain: `a: 1`, edited: `a: 2`, want: `a: 2, x: 1`},
		{name: "an edit to a changed field wins", original: `a: X`, plain: `a: x`, edited: `a: z`, want: `a: z`},
		{name: "a cleared field stays cleared", original: `a: X`, plain: `a: x`, edited: ``, want: ``},
		{name: "an invented default goes", original: ``, plain: `d: 120`, edited: `d: 120, a: 1`, want: `a: 1`},
		{name: "an edited default stays", original: ``, plain: `d: 120`, edited: `d: 200`, want: `d: 200`},
		{name: "an edited invented object stays whole", original: ``, plain: `d: {a: 1, b: 1}`, edited: `d: {a: 2, b: 1}`, want: `d: {a: 2, b: 1}`},
		{name: "a removed parent stays removed", original: `p: {a: 1, x: 1}`, plain: `p: {a: 1}`, edited: ``, want: ``},
		{name: "a removed empty parent stays removed", original: `p: {x: 1}`, plain: `p: {}`, edited: ``, want: ``},
		{name: "a parent of another type wins", original: `p: {a: 1, x: 1}`, plain: `p: {a: 1}`, edited: `p: 3`, want: `p: 3`},
		{name: "a lost object merges with a new one", original: `p: {x: 1}`, plain: ``, edited: `p: {a: 1}`, want: `p: {a: 1, x: 1}`},
		{name: "null is saved", original: `a: null`, plain: ``, edited: ``, want: `a: null`},
		{name: "an empty list becoming absent is no edit", original: `l: [x]`, plain: `l: []`, edited: ``, want: `l: [x]`},
		{name: "a new empty object is an edit", original: `spot: legacy`, plain: ``, edited: `spot: {}`, want: `spot: {}`},

		{name: "a unit falls with a field that lost nothing", unit: []string{"id", "s.name"}, original: `id: 1, s: {name: w}, x: 1`, plain: `id: 1`, edited: `id: 2`, want: `id: 2, s: {}, x: 1`},
		{name: "a unit stands beside an edit", unit: []string{"id", "name"}, original: `id: 1, name: w`, plain: `id: 1`, edited: `id: 1, a: 1`, want: `id: 1, name: w, a: 1`},
		{name: "a unit falls when a field is first set", unit: []string{"g"}, original: `g: {name: w}`, plain: ``, edited: `g: {id: 2}`, want: `g: {id: 2}`},
		{name: "a unit falls in one item only", unit: []string{"l[*].mtu", "l[*].x"}, original: ports, plain: plainPorts, edited: `l: [{name: a, mtu: 9}, {name: b, mtu: 1}]`, want: `l: [{name: a, mtu: 9}, {name: b, mtu: 1, x: 2}]`},
		{name: "a unit names a key with dots", unit: []string{"m[a.b/c]", "x"}, original: `m: {a.b/c: 1}, x: 1`, plain: `m: {a.b/c: 1}`, edited: `m: {a.b/c: 2}`, want: `m: {a.b/c: 2}`},

		{name: "moved items keep their fields", original: ports, plain: plainPorts, edited: `l: [{name: b, mtu: 1}, {name: a, mtu: 1}]`, want: `l: [{name: b, mtu: 1, x: 2}, {name: a, mtu: 1, x: 1}]`},
		{name: "a removed item takes its fields along", original: ports, plain: plainPorts, edited: `l: [{name: b, mtu: 9}]`, want: `l: [{name: b, mtu: 9, x: 2}]`},
		{name: "an inserted item gets nothing", original: ports, plain: plainPorts, edited: `l: [{name: c}, {name: a, mtu: 1}, {name: b, mtu: 1}]`, want: `l: [{name: c}, {name: a, mtu: 1, x: 1}, {name: b, mtu: 1, x: 2}]`},
		{name: "an item with a new name gets nothing", original: ports, plain: plainPorts, edited: `l: [{name: c, mtu: 1}, {name: b, mtu: 1}]`, want: `l: [{name: c, mtu: 1}, {name: b, mtu: 1, x: 2}]`},
		{name: "a mostly changed item gets nothing", original: `l: [{a: 1, b: 1, c: 1, x: 1}]`, plain: `l: [{a: 1, b: 1, c: 1}]`, edited: `l: [{a: 2, b: 2, c: 1}]`, want: `l: [{a: 2, b: 2, c: 1}]`},
		{name: "a cleared list stays cleared", original: ports, plain: plainPorts, edited: ``, want: ``},
		{name: "the original order survives an edit", original: `l: [z, b, a]`, plain: `l: [a, b, z]`, edited: `l: [a, z, zz]`, want: `l: [z, a, zz]`},
		{name: "a dropped item returns to its place", original: `l: [a, hidden, b]`, plain: `l: [a, b]`, edited: `l: [a, b, c]`, want: `l: [a, hidden, b, c]`},
		{name: "respelt items are matched in order", original: `l: [A, B]`, plain: `l: [a, b]`, edited: `l: [b, c]`, want: `l: [B, c]`},
		{name: "a split item returns beside a new one", original: `l: [ab]`, plain: `l: [a, b]`, edited: `l: [a, b, c]`, want: `l: [ab, c]`},
		{name: "a split item falls with one of its parts", original: `l: [ab]`, plain: `l: [a, b]`, edited: `l: [a]`, want: `l: [a]`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			units := lossless.MustParseUnits(tc.unit)
			state := stored(t, lossless.Save(parse(t, tc.original), parse(t, tc.plain), units))
			assert.Equal(t, parse(t, tc.original), restore(state, parse(t, tc.plain), units), "without the edit")
			assert.Equal(t, parse(t, tc.want), restore(state, parse(t, tc.edited), units))
		})
	}
}

func TestRestoreCheckedKeepsAllThatIsAccepted(t *testing.T) {
	units := lossless.MustParseUnits([]string{"bad", "tied"})
	state := lossless.Save(parse(t, `a: 1, bad: 1, needed: 1, tied: 1, z: {x: 1}`), document{}, units)
	got, _ := state.RestoreChecked(document{}, lossless.Shape{Units: units}, func(doc document) bool {
		return doc["bad"] == nil && (doc["a"] == nil || doc["z"] != nil)
	})
	assert.Equal(t, parse(t, `a: 1, needed: 1, z: {x: 1}`), got)
}

func TestRestoreCheckedAsksABoundedNumberOfTimes(t *testing.T) {
	original := document{}
	for i := range 5000 {
		original[fmt.Sprint("k", i)] = true
	}
	calls := 0
	got, _ := lossless.Save(original, document{}, nil).RestoreChecked(document{}, lossless.Shape{}, func(document) bool { calls++; return false })
	assert.Empty(t, got)
	assert.Less(t, calls, 600)
}

func TestLongListsKeepTheirFieldsAcrossAnEdit(t *testing.T) {
	var original, plain []any
	for i := range int64(2000) {
		original, plain = append(original, document{"id": i, "x": i}), append(plain, document{"id": i})
	}
	state := lossless.Save(document{"l": original}, document{"l": plain}, nil)
	assert.Equal(t, document{"l": original[1:]}, restore(state, document{"l": plain[1:]}, nil))
}

func TestDiffNamesTheDeepestPaths(t *testing.T) {
	assert.Equal(t, []lossless.Difference{
		{Path: "l[1].a", A: "1", B: "2"},
		{Path: "m[a.b]", A: "null"},
		{Path: "short", A: "[1]", B: "[]"},
	}, lossless.Diff(parse(t, `l: [0, {a: 1}], m: {a.b: null}, short: [1]`), parse(t, `l: [0, {a: 2}], m: {}, short: []`)))
}

func TestNumbersAreEqualByValue(t *testing.T) {
	assert.True(t, lossless.Equal(int64(3), 3.0))
	assert.True(t, lossless.Equal(json.Number("3e-2"), 0.03))
	assert.False(t, lossless.Equal(json.Number("18446744073709551615"), json.Number("18446744073709551614")))
	assert.False(t, lossless.Equal(int64(3), "3"))
}

func TestBadUnitsAreRefused(t *testing.T) {
	for _, unit := range [][]string{{""}, {"a..b"}, {".a"}, {"a[0]"}, {"a["}, {"a b"}, {"l[*].a", "b"}} {
		_, err := lossless.ParseUnits(unit)
		assert.Error(t, err, unit)
	}
}

func values(depth int) *rapid.Generator[any] {
	scalars := rapid.SampledFrom([]any{nil, true, "", "a", "<é\n\">", int64(0), int64(1) << 60, 0.5, json.Number("18446744073709551615")})
	if depth == 0 {
		return scalars
	}
	return rapid.OneOf(scalars, documents(depth-1).AsAny(), rapid.SliceOfN(values(depth-1), 0, 4).AsAny())
}

func documents(depth int) *rapid.Generator[document] {
	return rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", "name"}), values(depth), 0, 3)
}

func TestRestoreProperties(t *testing.T) {
	allUnits := []lossless.Units{nil, lossless.MustParseUnits([]string{"a.a", "b.name.a"}, []string{"a[*].b"}, []string{"name", "a.a"})}
	proptest.Check(t, func(t *rapid.T) {
		for range 10 {
			units := rapid.SampledFrom(allUnits).Draw(t, "units")
			original, plain, edited := documents(3).Draw(t, "original"), documents(3).Draw(t, "plain"), documents(3).Draw(t, "edited")
			before := text([]any{original, plain, edited})
			state := lossless.Save(original, plain, units)

			require.Equal(t, text(original), text(restore(stored(t, state), plain, units)), "an unedited document returns")
			require.True(t, lossless.Save(original, original, units).IsZero(), "no loss saves nothing")
			restored := restore(state, edited, units)
			for key, value := range edited {
				if _, isText := value.(string); isText && !lossless.Equal(value, plain[key]) {
					require.Equal(t, value, restored[key], "an edit wins")
				}
			}
			require.Equal(t, before, text([]any{original, plain, edited}), "arguments are not changed")
		}
	})
}

func FuzzAnnotation(f *testing.F) {
	f.Add(`{"saved":{"g/v1":{"original":{"a":[{"name":"a","x":1},2]},"plain":{"a":[{"name":"a"}]}}},"version":1}`, `{"a":[1e3,{"name":"a","b":2}]}`)
	units := lossless.MustParseUnits([]string{"a[*].b", "a[*].x"}, []string{"b", "c.d"})
	f.Fuzz(func(t *testing.T, annotation, current string) {
		saved, err := lossless.Read(map[string]string{lossless.AnnotationKey: annotation})
		doc, docErr := lossless.Decode([]byte(current))
		if err != nil || docErr != nil {
			return
		}
		for _, state := range saved {
			require.True(t, json.Valid(lossless.Append(nil, restore(state, doc, units))))
		}
		if written, err := saved.Write(nil); err == nil {
			again, err := lossless.Read(written)
			require.NoError(t, err)
			require.Len(t, again, len(saved))
		}
	})
}
