package document_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/poolwright/poolwright/internal/decode"
	"github.com/poolwright/poolwright/internal/document"
)

var spellings = []string{"004711", "012345678901", "007", "4.20", "4.0", "1e3", "0x1F", "1_000", "+49", "-0", ".5", "12345678901234567890123", "no", "True"}

type fields struct {
	Text  string
	Count int32
	Flag  bool
	Size  resource.Quantity
}

func decoded(t *testing.T, text string) (got fields, err error) {
	data, err := document.One([]byte(text), plenty)
	require.NoError(t, err)
	err = decode.Strict(data, &got, nil).ToAggregate()
	return got, err
}

func TestATextFieldGetsWhatWasTyped(t *testing.T) {
	for _, typed := range spellings {
		got, err := decoded(t, "text: "+typed)
		require.NoError(t, err)
		assert.Equal(t, typed, got.Text)

		objects, err := document.Objects([]byte(strings.ReplaceAll("{labels: {a: X}, tags: [{value: X}], values: [X]}", "X", typed)), plenty)
		require.NoError(t, err)
		assert.Equal(t, []any{map[string]any{
			"labels": map[string]any{"a": typed}, "tags": []any{map[string]any{"value": typed}}, "values": []any{typed},
		}}, objects)
	}
}

func TestOtherFieldsGetWhatWasMeant(t *testing.T) {
	for typed, want := range map[string]int32{"120.00": 120, "3_000": 3000, "+3": 3, "03": 3, "08": 8, "0x10": 16, "1e3": 1000} {
		got, err := decoded(t, "flag: Yes\nsize: 1.50\ncount: "+typed)
		require.NoError(t, err, typed)
		assert.Equal(t, want, got.Count)
		assert.True(t, got.Flag)
		assert.Equal(t, "1500m", got.Size.String())
	}
	objects, err := document.Objects([]byte("{replicas: 3.0, iops: 3_000, encrypted: yes, maxPrice: 0.50, owner: 0123}"), plenty)
	require.NoError(t, err)
	assert.Equal(t, []any{map[string]any{"replicas": int64(3), "iops": int64(3000), "encrypted": true, "maxPrice": "0.50", "owner": "0123"}}, objects)
}

func TestANumberInDoubtIsRefused(t *testing.T) {
	for text, want := range map[string]string{"count: 0120": "leading zeros", `count: "3"`: "without quotes", `flag: "yes"`: "without quotes", "count: 1.50": "whole number"} {
		_, err := decoded(t, text)
		assert.ErrorContains(t, err, want, text)
	}
}
