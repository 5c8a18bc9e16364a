package updates_test

import (
	"fmt"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/updates"
)

// channelsOf names the graphs a, b, c.
func channelsOf(t *testing.T, graphs ...*graphJSON) []updates.Channel {
	var channels []updates.Channel
	for i, g := range graphs {
		channels = append(channels, updates.Channel{Name: string(rune('a' + i)), Graph: g.parse(t)})
	}
	return channels
}

func hops(path updates.Path) (got []string) {
	for _, hop := range path.Hops {
		got = append(got, fmt.Sprint(hop.Release.Version, " ", hop.Channel, " ", hop.Recommended.Status))
	}
	return got
}

func TestFindPath(t *testing.T) {
	const direct = "4.20.0>4.21.0"
	detour := func() *graphJSON { return graphOf("4.20.0>4.20.1", "4.20.1>4.21.0") }
	byDetour := []string{"4.20.1 a True", "4.21.0 a True"}
	for name, c := range map[string]struct {
		graphs []*graphJSON
		to     string
		want   []string
	}{
		"is empty at the target":          {[]*graphJSON{detour()}, "4.20.0", nil},
		"takes a risk that is not ours":   {[]*graphJSON{detour().risky(direct, query("A", "no"))}, "4.21.0", []string{"4.21.0 a True"}},
		"goes round a risk that applies":  {[]*graphJSON{detour().risky(direct, always("A"))}, "4.21.0", byDetour},
		"goes round an unknown risk":      {[]*graphJSON{detour().risky(direct, query("A", "?"))}, "4.21.0", byDetour},
		"goes round an omitted update":    {[]*graphJSON{detour().risky(direct, withRules("A"))}, "4.21.0", byDetour},
		"heeds a risk in any channel":     {[]*graphJSON{graphOf(direct, "4.20.0>4.20.1", "4.20.1>4.21.0"), graphOf().risky(direct, always("A"))}, "4.21.0", byDetour},
		"heeds an omission in any":        {[]*graphJSON{graphOf(direct, "4.20.0>4.20.1", "4.20.1>4.21.0"), graphOf().risky(direct)}, "4.21.0", byDetour},
		"prefers newer stops":             {[]*graphJSON{graphOf("4.20.0>4.20.1", "4.20.0>4.20.2", "4.20.1>4.21.0", "4.20.2>4.21.0")}, "4.21.0", []string{"4.20.2 a True", "4.21.0 a True"}},
		"is not lured into a dead end":    {[]*graphJSON{graphOf("4.20.0>4.20.1", "4.20.0>4.20.2", "4.20.1>4.21.0")}, "4.21.0", byDetour},
		"never skips a minor":             {[]*graphJSON{graphOf("4.20.0>4.22.0", direct, "4.21.0>4.22.0")}, "4.22.0", []string{"4.21.0 a True", "4.22.0 a True"}},
		"prefers unknown to known danger": {[]*graphJSON{graphOf("4.20.1>4.21.0").risky(direct, always("A")).risky("4.20.0>4.20.1", query("B", "?"))}, "4.21.0", []string{"4.20.1 a Unknown", "4.21.0 a True"}},
		"prefers fewer risks":             {[]*graphJSON{graphOf("4.20.1>4.21.0").risky(direct, always("A"), always("B")).risky("4.20.0>4.20.1", always("A"))}, "4.21.0", []string{"4.20.1 a False", "4.21.0 a True"}},
		"then fewer hops":                 {[]*graphJSON{graphOf("4.20.1>4.21.0").risky(direct, always("A")).risky("4.20.0>4.20.1", always("A"))}, "4.21.0", []string{"4.21.0 a False"}},
		"avoids a broken version": {
			[]*graphJSON{graphOf("4.20.0>4.20.2", "4.20.2>4.21.0", "4.20.0>4.20.1", "4.20.1>4.21.0").with(func(g *graphJSON) { g.Edges = append(g.Edges, []int{1, 9}) })},
			"4.21.0", byDetour,
		},
		"crosses channels and the major": {
			[]*graphJSON{graphOf(direct, "4.21.0>4.22.0"), graphOf("4.21.0>4.22.0", "4.22.0>5.0.0", "4.22.0>5.1.0"), graphOf("5.0.0>5.1.0")},
			"5.1.0", []string{"4.21.0 a True", "4.22.0 a True", "5.0.0 b True", "5.1.0 c True"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			path, err := updates.FindPath(channelsOf(t, c.graphs...), cluster("4.20.0"), c.to, options)
			require.NoError(t, err)
			assert.Equal(t, "release:4.20.0", path.From.Image)
			assert.Equal(t, c.want, hops(path))
		})
	}
}

func TestARiskyPathComesWithItsRisks(t *testing.T) {
	channels := channelsOf(t, graphOf().
		risky("4.20.0>4.20.1", query("Clear", "no"), query("A", "yes")).risky("4.20.1>4.21.0", query("B", "no")).
		risky("4.20.0>4.20.2", query("DeadEnd", "unneeded")))
	asking := cluster("4.20.0")
	var asked []string
	path, err := updates.FindPath(channels, asking, "4.21.0", recording(&asked))
	require.NoError(t, err)
	assert.False(t, path.Recommended())
	assert.ElementsMatch(t, []string{"yes", "no"}, asked)
	assert.Equal(t, "A", path.Hops[0].Recommended.Reason)
	assert.Equal(t, "NotMatch", path.Hops[0].Risks[0].Conditions[0].Reason)
	assert.Equal(t, "Match", path.Hops[0].Risks[1].Conditions[0].Reason)

	asking.AcceptedRisks = []string{"A"}
	path, err = updates.FindPath(channels, asking, "4.21.0", options)
	require.NoError(t, err)
	assert.True(t, path.Recommended())
}

func TestPathMovesToMultiArchitectureFirst(t *testing.T) {
	asking := cluster("4.20.0")
	asking.DesiredArchitecture = "Multi"
	path, err := updates.FindPath(channelsOf(t, graphOf("4.20.0>4.20.1")), asking, "4.20.1", options)
	require.NoError(t, err)
	assert.Equal(t, []string{"4.20.0 a True", "4.20.1 a True"}, hops(path))
}

func TestFindPathFails(t *testing.T) {
	channels := channelsOf(t, graphOf("4.20.0>4.20.1", "4.20.1>4.20.0", "4.20.2>4.21.0").with(func(g *graphJSON) { g.Edges = append(g.Edges, []int{2, 9}) }))
	for _, c := range []struct {
		from, to string
		want     updates.Reason
	}{
		{"4.20.0", "4.21", updates.ReasonInvalidTargetVersion},
		{"4.20.1", "4.20.0", updates.ReasonInvalidTargetVersion},
		{"4.19.0", "4.20.0", updates.ReasonVersionNotFound},
		{"4.20.0", "4.22.0", updates.ReasonVersionNotFound},
		{"4.20.0", "4.21.0", updates.ReasonNoPath},
		{"4.20.2", "4.21.0", updates.ReasonResponseInvalid},
	} {
		_, err := updates.FindPath(channels, cluster(c.from), c.to, options)
		requireReason(t, c.want, err)
	}
}

func pathThrough(versions ...string) updates.Path {
	path := updates.Path{From: configv1.Release{Version: versions[0]}}
	for _, version := range versions[1:] {
		path.Hops = append(path.Hops, updates.Hop{Release: configv1.Release{Version: version}})
	}
	return path
}

func TestPoolMoves(t *testing.T) {
	move := func(pool string, hop int, from, to string) updates.PoolMove {
		return updates.PoolMove{Pool: pool, BeforeHop: hop, From: from, To: configv1.Release{Version: to}}
	}
	t.Run("pools wait from one EUS release to the next", func(t *testing.T) {
		moves, err := pathThrough("4.20.5", "4.21.3", "4.22.1").PoolMoves([]updates.NodePool{{Name: "workers", Version: "4.20.5"}})
		require.NoError(t, err)
		assert.Empty(t, moves)
	})
	t.Run("each moves as late and as far as it can", func(t *testing.T) {
		moves, err := pathThrough("4.20.5", "4.21.3", "4.22.1", "5.0.2", "5.1.0").PoolMoves([]updates.NodePool{
			{Name: "level", Version: "4.20.5"},
			{Name: "rolling", Version: "4.20.5", CurrentVersion: "4.19.0"},
			{Name: "old", Version: "4.17.9"},
		})
		require.NoError(t, err)
		assert.Equal(t, []updates.PoolMove{
			move("old", 0, "4.17.9", "4.20.5"),
			move("rolling", 2, "4.19.0", "4.22.1"),
			move("level", 3, "4.20.5", "5.0.2"),
			move("old", 3, "4.20.5", "5.0.2"),
		}, moves)
	})
	t.Run("bad versions and impossible hops are errors", func(t *testing.T) {
		_, err := pathThrough("4.20.0", "4.21.0").PoolMoves([]updates.NodePool{{Name: "gpu", Version: "4.20"}})
		requireReason(t, updates.ReasonValidationFailed, err)
		assert.ErrorContains(t, err, "gpu")
		pools := []updates.NodePool{{Version: "4.18.0"}}
		_, err = pathThrough("5.9.0", "6.0.0").PoolMoves(pools)
		requireReason(t, updates.ReasonValidationFailed, err)
		_, err = pathThrough("4.18.0", "5.0.0").PoolMoves(pools)
		requireReason(t, updates.ReasonUnsupportedSkew, err)
	})
}
