package updates_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/updates"
)

func TestParseRefuses(t *testing.T) {
	for name, c := range map[string]struct{ data, want string }{
		"nothing":                    {"", "unexpected end"},
		"a body cut short":           {`{"nodes": [`, "unexpected end"},
		"a web page":                 {"<html>", "invalid character"},
		"a list":                     {"[]", "cannot unmarshal array"},
		"edges that are no list":     {`{"edges": 3}`, "cannot unmarshal number"},
		"a bad version":              {`{"nodes": [{"version": "4.20.0"}, {"version": "v4.20"}]}`, `nodes[1].version "v4.20"`},
		"edges of another protocol":  {`{"edges": [{"from": 0, "to": 1}, ["a", "b"]]}`, "none of its edges is a pair"},
		"too many bytes":             {strings.Repeat(" ", updates.MaxGraphSize+1), "larger than 64 MiB"},
		"a comma too many":           {"{\n\"nodes\": [],\n}", "line 3 is not JSON"},
		"too many values to hold":    {`{"nodes": [` + strings.Repeat("{},", 500_001) + `{}]}`, "more than 1000000 values"},
		"more nodes than any needed": {`{"nodes": [` + strings.Repeat("{},", 100_000) + `{}]}`, "more than 100000 nodes"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := updates.Parse([]byte(c.data))
			requireReason(t, updates.ReasonResponseInvalid, err)
			assert.ErrorContains(t, err, c.want)
		})
	}
}

func TestAnEmptyGraphHasNoVersions(t *testing.T) {
	for _, data := range []string{"{}", "null", `{"nodes": null, "edges": null}`, `{"nodes": [], "edges": [ ]}`} {
		graph, err := updates.Parse([]byte(data))
		require.NoError(t, err)
		_, err = updates.Recommend(graph, cluster("4.20.0"), options)
		requireReason(t, updates.ReasonVersionNotFound, err)
	}
}

func TestSpellingOfJSONDoesNotMatter(t *testing.T) {
	g := graphOf("4.20.0>4.20.1", "4.20.0>4.20.3").risky("4.20.0>4.20.2", always("A"))
	var spaced bytes.Buffer
	require.NoError(t, json.Indent(&spaced, g.bytes(), "\r", "\t "))
	graph, err := updates.Parse(bytes.ReplaceAll(spaced.Bytes(), []byte("4.20.2"), []byte(`4\u002e20.2`)))
	require.NoError(t, err)
	got, err := updates.Recommend(graph, cluster("4.20.0"), options)
	require.NoError(t, err)
	assert.Equal(t, g.recommend(t, cluster("4.20.0")), got)
}

func TestAFaultFailsOnlyTheVersionThatItLeavesFrom(t *testing.T) {
	faults := map[string]func(*graphJSON){
		"bad metadata of its own": func(g *graphJSON) { g.Nodes[0].Metadata[architectureKey] = "amd64" },
	}
	for _, edge := range []string{
		"[0,3]", "[0,-1]", "[0,-7]", "[0,null]", "[0]", "[0,1,2]", "[0,1.5]", `[0,"],["]`, "[0,[1]]", "[0,99999999999999999999]",
		`["0",1]`, `["0","1"]`, "[0.0,1]", "[0e0,1]",
	} {
		faults[edge] = func(g *graphJSON) { g.Edges = append([]any{[]int{0, 2}, json.RawMessage(edge)}, g.Edges...) }
	}
	for _, to := range []any{"4.20.9", nil, 1} {
		faults[fmt.Sprint("a conditional edge to ", to)] = func(g *graphJSON) {
			g.Groups = []groupJSON{{[]conditionalEdgeJSON{{"4.20.0", to}}, []risk{always("A")}}}
		}
	}
	for name, fault := range faults {
		t.Run(name, func(t *testing.T) {
			g := graphOf("4.20.0>4.20.1", "4.20.1>4.20.2").with(fault)
			_, err := updates.Recommend(g.parse(t), cluster("4.20.0"), options)
			requireReason(t, updates.ReasonResponseInvalid, err)
			assert.ErrorContains(t, err, "broken at 4.20.0")
			assert.Equal(t, offers{available: []string{"4.20.2"}}, brief(g.recommend(t, cluster("4.20.1"))))
		})
	}
}

func TestAnEdgeWithNoOriginFailsNoVersion(t *testing.T) {
	for _, edge := range []string{"[null,1]", "[]", "7", "null", `["a",1]`, "[0.5,1]", "[[0],1]", `{"from":0,"to":1}`, `"[0,1]"`} {
		t.Run(edge, func(t *testing.T) {
			g := graphOf("4.20.0", "4.20.1", "4.20.0>4.20.2", "4.20.0>4.20.3")
			g.Edges = slices.Insert(g.Edges, 1, any(json.RawMessage(edge)))
			r := g.recommend(t, cluster("4.20.0"))
			require.Equal(t, offers{available: []string{"4.20.3", "4.20.2"}, omitted: []string{" InvalidEdge"}}, brief(r))
			assert.Contains(t, r.Omitted[0].Message, "edges[1]")
		})
	}
}

func TestRisksWithNoOriginAreNotLost(t *testing.T) {
	const origin = `"from":"4.20.0",`
	data := graphOf("4.20.0>4.20.1", "4.20.0>4.20.2").risky("4.20.0>4.20.1", always("A")).bytes()
	for _, spoilt := range []string{``, `"from":null,`, `"from":0,`, `"from":["4.20.0"],`, `"from":"v4.20.0",`} {
		t.Run(spoilt, func(t *testing.T) {
			graph, err := updates.Parse(bytes.Replace(data, []byte(origin), []byte(spoilt), 1))
			require.NoError(t, err)
			r, err := updates.Recommend(graph, cluster("4.20.0"), options)
			require.NoError(t, err)
			assert.Equal(t, offers{available: []string{"4.20.2"}, omitted: []string{"4.20.1 InvalidEdge"}}, brief(r))
			_, err = updates.FindPath([]updates.Channel{{Graph: graph}}, cluster("4.20.0"), "4.20.1", options)
			requireReason(t, updates.ReasonNoPath, err)
		})
	}
}

func TestOddGraphsGiveSafeResults(t *testing.T) {
	const edge = "4.20.0>4.20.1"
	var (
		clean   = query("Clear", "no")
		future  = withRules("Future", rule{Type: "Future"})
		offered = offers{available: []string{"4.20.1"}}
		blocked = offers{conditional: []string{"4.20.1 False A"}}
		omitted = func(reason string) offers { return offers{omitted: []string{"4.20.1 " + reason}} }
		edited  = func(edit func(*risk)) *graphJSON {
			r := clean
			edit(&r)
			return graphOf(edge).risky(edge, r)
		}
		withMetadata = func(key string, value any) *graphJSON {
			return graphOf(edge, "4.20.0>4.20.2").with(func(g *graphJSON) { g.Nodes[1].Metadata[key] = value })
		}
		onlyTheOther = offers{available: []string{"4.20.2"}, omitted: []string{"4.20.1 InvalidRelease"}}
		sameImage    = func(g *graphJSON) { g.Nodes[2].Payload = g.Nodes[1].Payload }
		many         []risk
	)
	for i := range 201 {
		many = append(many, query(fmt.Sprint("R", i), "no"))
	}
	for name, c := range map[string]struct {
		graph *graphJSON
		want  offers
	}{
		"a repeated plain edge": {graphOf(edge, edge), offered},
		"edges from no node": {graphOf(edge).with(func(g *graphJSON) {
			g.Edges = append(g.Edges, []int{-1, 1}, []int{2, 1}, json.RawMessage("[99999999999999999999,0]"))
			g.Groups = []groupJSON{{[]conditionalEdgeJSON{{"4.19.0", "4.20.1"}}, []risk{always("A")}}}
		}), offered},
		"edges to itself and back": {
			graphOf(edge, "4.20.0>4.20.0").risky("4.20.0>4.19.9", clean),
			offers{available: []string{"4.20.1"}, omitted: []string{"4.20.0 NotNewer", "4.19.9 NotNewer"}},
		},
		"an edge listed both ways": {graphOf(edge).risky(edge, always("A")), blocked},
		"build metadata on the nodes only": {
			graphOf(edge).risky(edge, always("A")).with(func(g *graphJSON) { g.Nodes[0].Version += "+amd64" }), blocked,
		},
		"build metadata on the edge only": {
			graphOf(edge).with(func(g *graphJSON) {
				g.Groups = []groupJSON{{[]conditionalEdgeJSON{{"4.20.0+a", "4.20.1+a"}}, []risk{always("A")}}}
			}), blocked,
		},
		"one risk name with different rules": {
			graphOf().risky(edge, always("A")).risky("4.20.0>4.20.2", query("A", "no")),
			offers{available: []string{"4.20.2"}, conditional: []string{"4.20.2 True NotExposedToRisks", "4.20.1 False A"}},
		},
		"a risk with no usable rule":       {graphOf(edge).risky(edge, clean, future), omitted("NoUsableRule")},
		"the same in the second group":     {graphOf().risky(edge, clean).risky(edge, future), omitted("NoUsableRule")},
		"the same in the first group":      {graphOf().risky(edge, future).risky(edge, clean), omitted("NoUsableRule")},
		"a target in two groups":           {graphOf(edge).risky(edge, clean).risky(edge, clean), omitted("ListedTwice")},
		"a group with no risks":            {graphOf(edge).risky(edge), omitted("InvalidRisk")},
		"a group with too many risks":      {graphOf().risky(edge, many...), omitted("InvalidRisk")},
		"a risk with no name":              {edited(func(r *risk) { r.Name = "" }), omitted("InvalidRisk")},
		"a risk with too long a name":      {edited(func(r *risk) { r.Name = strings.Repeat("a", 257) }), omitted("InvalidRisk")},
		"a risk with no message":           {edited(func(r *risk) { r.Message = "" }), omitted("InvalidRisk")},
		"a risk with no URL":               {edited(func(r *risk) { r.URL = "" }), omitted("InvalidRisk")},
		"a risk whose URL is prose":        {edited(func(r *risk) { r.URL = "ask support" }), omitted("InvalidRisk")},
		"two different risks of one name":  {graphOf().risky(edge, query("A", "no"), always("A")), omitted("InvalidRisk")},
		"one risk given twice":             {graphOf().risky(edge, always("A"), always("A")), blocked},
		"a target with a single arch":      {withMetadata(architectureKey, "amd64"), onlyTheOther},
		"a target with empty channels":     {withMetadata(channelsKey, ""), onlyTheOther},
		"a target with one empty channel":  {withMetadata(channelsKey, "a,,b"), onlyTheOther},
		"a target with a bad URL":          {withMetadata("url", "%"), onlyTheOther},
		"a target with a URL of no string": {withMetadata("url", 1), onlyTheOther},
		"a target with no image":           {graphOf(edge).with(func(g *graphJSON) { g.Nodes[1].Payload = "" }), omitted("InvalidRelease")},
		"a node with no version": {
			graphOf(edge, "4.20.0>", ">4.20.1"), offers{available: []string{"4.20.1"}, omitted: []string{" InvalidRelease"}},
		},
		"two nodes of the current version": {
			graphOf(edge, "4.20.0+b>4.20.2").risky("4.20.0+b>4.20.1", always("A")),
			offers{available: []string{"4.20.2"}, conditional: blocked.conditional},
		},
		"two nodes of a target":             {graphOf(edge, edge+"+b"), offered},
		"two nodes of a risky target":       {graphOf(edge+"+b").risky(edge, always("A")), blocked},
		"two nodes of a target, both risky": {graphOf().risky(edge, clean).risky(edge+"+b", always("A")), omitted("ListedTwice")},
		"a plain target with a risky image": {
			graphOf().risky(edge, always("A")).with(func(g *graphJSON) { g.Edges = []any{[]int{0, g.index("4.20.2")}} }).with(sameImage),
			offers{conditional: blocked.conditional, omitted: []string{"4.20.2 ListedTwice"}},
		},
		"two risky targets with one image": {
			graphOf().risky(edge, clean).risky("4.20.0>4.20.2", clean).with(sameImage),
			offers{omitted: []string{"4.20.2 ListedTwice", "4.20.1 ListedTwice"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, version := range []string{"4.20.0", "4.20.0+local"} {
				r := c.graph.recommend(t, cluster(version))
				assert.Equal(t, c.want, brief(r), version)
				checkInvariants(t, r)
			}
		})
	}
}

func TestUnusableRulesAndRepeatedChannelsAreDropped(t *testing.T) {
	unusable := []rule{{Type: "Future"}, {Type: "PromQL"}, promQL(""), {Type: "Always", PromQL: promQL("yes").PromQL}}
	g := graphOf().risky("4.20.0>4.20.1", withRules("A", append(unusable, promQL("no"))...))
	g.Nodes[1].Metadata[channelsKey] = "b,a,b"
	update := g.recommend(t, cluster("4.20.0")).ConditionalUpdates[0]
	assert.Equal(t, []risk{query("A", "no")}, update.Risks)
	assert.Equal(t, []string{"a", "b"}, update.Release.Channels)
}
