package jsonpath_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

func tree(t *testing.T, v jsonpath.Raw) any {
	switch {
	case v.IsObject():
		object := map[string]any{}
		for key, value := range v.Members() {
			object[key.Text()] = tree(t, value)
		}
		return object
	case v.IsList():
		list := []any{}
		for _, item := range v.Items() {
			list = append(list, tree(t, item))
		}
		return list
	case v.IsText():
		return v.Text()
	case v.IsBool():
		return v == "true"
	case v.IsNumber():
		number, _ := json.Number(v).Float64()
		return number
	}
	require.True(t, v.IsNull(), v)
	return nil
}

func FuzzWalkingGivesWhatDecodingDoes(f *testing.F) {
	for _, seed := range []string{
		` { "a" : [ 1 , -2.5e3 , true , false , null , [ ] , { } ] , "b" : { "c" : "}],:" } } `,
		`{"a\"b":"\\","\u0061":"\\\"","é":"\ud83d","a":2}`, "[\"\xff\"]", `""`, `{"a":1} x`, `{"a"`, ``,
		`[1e999]`, `[9223372036854775807,9223372036854775808,1.0,-0,1e2]`, `7`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		value, err := jsonpath.ParseRaw(data)
		require.Equal(t, json.Valid(data), err == nil)
		var want any
		if json.Unmarshal(data, &want) == nil {
			assert.Equal(t, want, tree(t, value))
		}
		if err == nil {
			var content any
			decoded, err := value.Decode()
			require.Equal(t, utiljson.Unmarshal(data, &content) == nil, err == nil, err)
			if err == nil {
				assert.Equal(t, content, decoded)
			}
		}
	})
}

func TestRawAt(t *testing.T) {
	document := jsonpath.Raw(`{"a": [{"b": 1}, {"b": 2, "b": 3}], "c": "text"}`)
	for path, want := range map[string]jsonpath.Raw{"a[0].b": "1", "a[1].b": "3", "a[2].b": "", "c.d": "", "c[0]": "", "c": `"text"`} {
		assert.Equal(t, want, document.At(jsonpath.Parse(path)), path)
	}
}
