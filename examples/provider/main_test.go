package main

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/examples/internal/cli"
)

func TestTheGrowthOfAnOutsideCloudIsCounted(t *testing.T) {
	var out strings.Builder
	require.NoError(t, run(nil, cli.Streams{Out: &out}))
	assert.Contains(t, out.String(), "RackCloud: 2 of size large in rack r1\nRackCloud: 1 of size large in rack r2\n")
}

func TestBadInput(t *testing.T) {
	for want, arg := range map[string]string{"rackcloud.size": "-size=", "repeats": "-racks=a,a", "reads no file": "pool.yaml"} {
		assert.ErrorContains(t, run([]string{arg}, cli.Streams{Out: io.Discard}), want)
	}
}
