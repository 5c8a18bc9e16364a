package jsonpath_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

func parse(t *testing.T, fields string) (object map[string]any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte("{"+fields+"}"), &object))
	return object
}

func TestText(t *testing.T) {
	document := parse(t, `zone: 1, Size: big, labels: {a.b/c: d}, disks: [{name: data, image: p}, {boot: true, image: q}]`)
	for path, want := range map[string]string{
		"zone": "1", "labels[a.b/c]": "d", "disks[0].image": "p", "disks[boot=true].image": "q", "disks[name=].image": "q",
		"size": "", "labels": "", "zone.name": "", "disks[2].image": "", "disks[-1].image": "", "disks[name=logs].image": "",
	} {
		assert.Equal(t, want, jsonpath.Parse(path).Text(document), path)
		assert.Equal(t, path, jsonpath.Parse(path).String())
	}
}

func TestSet(t *testing.T) {
	for name, c := range map[string]struct {
		before, path string
		value        any
		after        string
	}{
		"makes mappings":          {``, "a.b", "v", `a: {b: v}`},
		"keeps a key's spelling":  {`AMI: {ID: old}`, "ami.id", "v", `AMI: {ID: v}`},
		"finds an item":           {`d: [{}, {boot: true}]`, "d[boot=true].image", "v", `d: [{}, {boot: true, image: v}]`},
		"replaces an item":        {`d: [p, q]`, "d[1]", "v", `d: [p, v]`},
		"adds no item":            {`d: []`, "d[0].image", "v", `d: []`},
		"nil removes":             {`a: {b: v, c: v}`, "a.b", nil, `a: {c: v}`},
		"nil makes nothing":       {``, "a.b", nil, ``},
		"the root is not a value": {`a: v`, "", "v", `a: v`},
	} {
		document := parse(t, c.before)
		jsonpath.Parse(c.path).AnyCase().Set(document, c.value)
		assert.Equal(t, parse(t, c.after), document, name)
	}
}

func TestCountTakesOnlyNumbersOfMachines(t *testing.T) {
	for value, want := range map[any]bool{int64(3): true, 3: true, 3.0: true, 3.5: false, -3: false, 1e10: false, "3": false, nil: false} {
		_, ok := jsonpath.Keys("n").Count(map[string]any{"n": value})
		assert.Equal(t, want, ok, "%#v", value)
	}
}

func TestPlacesSkipWhatIsEmpty(t *testing.T) {
	places := jsonpath.AnyOf("volume.source", "image")
	document := parse(t, `volume: {source: ""}, Image: coreos`)
	path, found := places.Find(document)
	assert.True(t, found)
	assert.Equal(t, "image", path.String())
	assert.Equal(t, "coreos", places.Text(document))
}

func FuzzSetWritesOnceOrNotAtAll(f *testing.F) {
	for _, seed := range []string{"zone", "labels[a.b/c]", "disks[1].image", "disks[boot=true].image", "disks[name=]", "new.key[-1]", "[", ".."} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		const fields, value = `zone: 1, labels: {a.b/c: d}, disks: [{name: data}, {boot: true, image: q}, null, [x]]`, "written"
		if strings.Contains(text, value) {
			return
		}
		document, path := parse(t, fields), jsonpath.Parse(text)
		numbered := path.Numbered(document)
		require.Equal(t, path.Get(document), numbered.Get(document), path.String())
		path.Set(document, value)
		if written := strings.Count(fmt.Sprint(document), value); written == 0 {
			require.Equal(t, parse(t, fields), document)
		} else {
			require.Equal(t, 1, written)
			require.Equal(t, value, numbered.Get(document))
		}
	})
}
