// The race detector empties sync.Pools at random, which adds allocations.
//go:build !race

package bootimage_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/bootimage"
)

func TestDecisionsStayWithinTheirAllocations(t *testing.T) {
	limits := map[bootimage.Outcome]float64{bootimage.Current: 300, bootimage.Updated: 600}
	for _, w := range slices.DeleteFunc(workloads(), func(w workload) bool { return w.managedFields }) {
		options := cluster()
		var d bootimage.Decision
		allocations := testing.AllocsPerRun(20, func() { d, _ = bootimage.Update(release, w.set, options) })
		require.Equal(t, w.outcome, d.Outcome, w.name)
		assert.LessOrEqual(t, allocations, limits[w.outcome], w.name)
	}
}
