package updates_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/updates"
)

var (
	graphFile    = flag.String("graph", "", "a graph file to benchmark, in place of the generated one")
	graphVersion = flag.String("graph-version", "4.12.16", "the version to recommend from in benchmarks")
)

// largeGraph has the proportions of the largest public channel: about 520 kB, 270 nodes, 9,500 plain edges, and 4,800
// conditional edges in 82 groups. From 4.12.16 it has about 200 targets, a third of them conditional.
func largeGraph() []byte {
	const nodes, perMinor, groups, riskNames = 270, 90, 82, 40
	name := func(i int) string { return fmt.Sprintf("4.%d.%d", 12+i/perMinor, i%perMinor) }
	place := func(i int) int { return i * 101 % nodes } // services list nodes in no order

	g := graphJSON{Nodes: make([]nodeJSON, nodes), Groups: make([]groupJSON, groups)}
	for i := range nodes {
		digest := fmt.Sprintf("sha256:%064x", i)
		g.Nodes[place(i)] = nodeJSON{Version: name(i), Payload: "registry.example.com/openshift/release@" + digest, Metadata: map[string]any{
			channelsKey: "candidate-4.13,fast-4.13,stable-4.13,candidate-4.14,eus-4.14,fast-4.14,stable-4.14,eus-4.12",
			"io.openshift.upgrades.graph.release.manifestref":   digest,
			"io.openshift.upgrades.graph.previous.remove_regex": "4[.]12[.].*",
			"url": fmt.Sprintf("https://errata.example.com/advisory/2026:%04d", i),
		}}
		reach := 44
		if i < 36 {
			reach = 200
		}
		for j := i + 1; j < min(i+1+reach, nodes); j++ {
			switch edge := (i + j) % 11; {
			case edge < 4 && (i < 36 || (i+j)%7 > 1):
				group := &g.Groups[(j/6+i/8)%groups]
				group.Edges = append(group.Edges, conditionalEdgeJSON{name(i), name(j)})
			case i < 36 || (i+j)%5 > 0:
				g.Edges = append(g.Edges, []any{place(i), place(j)})
			}
		}
	}
	for i := range g.Groups {
		for r := range 1 + i%5 {
			n := (i + r*7) % riskNames
			risk := query(fmt.Sprintf("Risk%d", n), strings.Repeat(fmt.Sprintf(`group(metric_%d{_id=""}) or `, n), 8)+"vector(0)")
			risk.Message = strings.Repeat("Something can go wrong. ", 7)
			g.Groups[i].Risks = append(g.Groups[i].Risks, risk)
		}
	}
	return g.bytes()
}

func benchmarkInput(tb testing.TB) ([]byte, updates.Cluster, updates.Options) {
	data := largeGraph()
	if *graphFile != "" {
		var err error
		data, err = os.ReadFile(*graphFile)
		require.NoError(tb, err)
	}
	return data, cluster(*graphVersion), updates.Options{Now: now, PromQL: func(string) (bool, error) { return false, nil }}
}

// plainGraph is what a decoder with no checks would use.
type plainGraph struct {
	Nodes []struct {
		Version, Payload string
		Metadata         map[string]string
	}
	Edges            [][2]int
	ConditionalEdges []struct {
		Edges []struct{ From, To string }
		Risks []struct {
			URL, Name, Message string
			MatchingRules      []struct {
				Type   string
				PromQL *struct{ PromQL string }
			}
		}
	}
}

func BenchmarkGraph(b *testing.B) {
	data, cluster, opts := benchmarkInput(b)
	graph, err := updates.Parse(data)
	require.NoError(b, err)
	measure := func(name string, work func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := work(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	measure("Baseline", func() error { return json.Unmarshal(data, new(plainGraph)) })
	measure("Parse", func() error {
		_, err := updates.Parse(data)
		return err
	})
	measure("Recommend", func() error {
		_, err := updates.Recommend(graph, cluster, opts)
		return err
	})
	measure("ParseAndRecommend", func() error { return parseAndRecommend(data, cluster, opts) })
}

func parseAndRecommend(data []byte, cluster updates.Cluster, opts updates.Options) error {
	graph, err := updates.Parse(data)
	if err == nil {
		_, err = updates.Recommend(graph, cluster, opts)
	}
	return err
}

func TestAllocationsOnALargeGraph(t *testing.T) {
	data, cluster, opts := benchmarkInput(t)
	var shape plainGraph
	require.NoError(t, json.Unmarshal(data, &shape))
	conditional := 0
	for _, group := range shape.ConditionalEdges {
		conditional += len(group.Edges)
	}
	t.Logf("%d bytes, %d nodes, %d plain and %d conditional edges", len(data), len(shape.Nodes), len(shape.Edges), conditional)

	allocations := testing.AllocsPerRun(1, func() { require.NoError(t, parseAndRecommend(data, cluster, opts)) })
	assert.LessOrEqual(t, allocations, 25_000.0)
}
