package bootimage_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/bootimage"
)

func TestAStreamOfTinyItemsIsRefused(t *testing.T) {
	for _, text := range []string{
		`{"items": [` + strings.Repeat("{},", 1<<20) + `{}]}`,
		`{"data": {"stream": "[` + strings.Repeat(`0\u002c`, 1<<20) + `0]"}}`,
	} {
		_, err := bootimage.Parse([]byte(text))
		assert.ErrorContains(t, err, "more than 200000 values")
	}
}
