package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

func TestAListOfTenThousandObjectsIsRead(t *testing.T) {
	item := "- apiVersion: v1\n  kind: ConfigMap\n  data:\n"
	for i := range 40 {
		item += fmt.Sprintf("    key%d: some value\n", i)
	}
	list := "apiVersion: v1\nkind: List\nitems:\n" + strings.Repeat(item, 10_000)
	objects, err := cli.Streams{In: strings.NewReader(list)}.ReadObjects("-", nil)
	require.NoError(t, err)
	assert.Len(t, objects, 10_000)
}

func TestMegabytesOfTinyItemsAreRefused(t *testing.T) {
	tiny := strings.Repeat("- a\n", 1<<20)
	_, err := cli.Streams{In: strings.NewReader(tiny)}.ReadObjects("-", nil)
	assert.ErrorContains(t, err, "values; check that it is the right file")
	err = cli.Streams{In: strings.NewReader(tiny)}.ReadInto("-", nil, new([]string))
	assert.ErrorContains(t, err, "more than 300000 values")
}
