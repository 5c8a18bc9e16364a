package machineset_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/machineset"
)

func TestSplitIsEvenAndComplete(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		total, zones := rapid.Int32Min(0).Draw(t, "total"), rapid.IntRange(1, machineset.MaxFailureDomains).Draw(t, "zones")
		shares, err := machineset.Split(total, zones)
		require.NoError(t, err)
		require.Len(t, shares, zones)
		var sum int32
		for _, share := range shares {
			sum += share
		}
		assert.Equal(t, total, sum)
		assert.LessOrEqual(t, shares[0]-shares[zones-1], int32(1))
		assert.True(t, slices.IsSortedFunc(shares, func(a, b int32) int { return int(b - a) }), "the first zones get the remainder")
	})
}

func TestSplitRefuses(t *testing.T) {
	_, err := machineset.Split(3, 0)
	require.ErrorIs(t, err, machineset.ErrNoZones)
	_, err = machineset.Split(-4, 3)
	require.ErrorContains(t, err, "negative")
	_, err = machineset.Split(3, 1<<30)
	require.ErrorContains(t, err, "limit")
}
