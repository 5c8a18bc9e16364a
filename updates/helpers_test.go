package updates_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/updates"
)

const (
	clusterID       = "0b5e7a2c-91d4-4f3a-8c6e-5d2f7b1a9e40"
	channelsKey     = "io.openshift.upgrades.graph.release.channels"
	architectureKey = "release.openshift.io/architecture"
)

var (
	now     = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	options = updates.Options{Now: now, PromQL: literally}
)

// literally answers the queries "yes" and "no", and fails all others.
func literally(query string) (bool, error) {
	if query != "yes" && query != "no" {
		return true, errors.New("no such metric")
	}
	return query == "yes", nil
}

func cluster(version string) updates.Cluster {
	return updates.Cluster{ID: clusterID, Version: version, Channel: "stable-4.20", Architecture: "amd64"}
}

type (
	risk = configv1.ConditionalUpdateRisk
	rule = configv1.ClusterCondition

	graphJSON struct {
		Nodes  []nodeJSON  `json:"nodes"`
		Edges  []any       `json:"edges"`
		Groups []groupJSON `json:"conditionalEdges"`
	}
	nodeJSON struct {
		Version  string         `json:"version,omitempty"`
		Payload  string         `json:"payload"`
		Metadata map[string]any `json:"metadata"`
	}
	groupJSON struct {
		Edges []conditionalEdgeJSON `json:"edges"`
		Risks []risk                `json:"risks"`
	}
	conditionalEdgeJSON struct {
		From string `json:"from"`
		To   any    `json:"to"`
	}
)

// graphOf starts a graph with plain edges, each written "FROM>TO". A lone version adds only its node.
func graphOf(edges ...string) *graphJSON {
	g := &graphJSON{}
	for _, edge := range edges {
		from, to, isEdge := strings.Cut(edge, ">")
		if i := g.index(from); isEdge {
			g.Edges = append(g.Edges, []int{i, g.index(to)})
		}
	}
	return g
}

// risky adds a group with one edge.
func (g *graphJSON) risky(edge string, risks ...risk) *graphJSON {
	from, to, _ := strings.Cut(edge, ">")
	g.index(from)
	g.index(to)
	g.Groups = append(g.Groups, groupJSON{[]conditionalEdgeJSON{{from, to}}, risks})
	return g
}

func (g *graphJSON) with(edit func(*graphJSON)) *graphJSON {
	edit(g)
	return g
}

func (g *graphJSON) index(version string) int {
	if i := slices.IndexFunc(g.Nodes, func(n nodeJSON) bool { return n.Version == version }); i >= 0 {
		return i
	}
	g.Nodes = append(g.Nodes, nodeJSON{version, "release:" + version, map[string]any{}})
	return len(g.Nodes) - 1
}

func (g *graphJSON) bytes() []byte {
	data, err := json.Marshal(g)
	if err != nil {
		panic(err)
	}
	return data
}

func (g *graphJSON) parse(t require.TestingT) *updates.Graph {
	graph, err := updates.Parse(g.bytes())
	require.NoError(t, err)
	return graph
}

func (g *graphJSON) recommend(t require.TestingT, c updates.Cluster) updates.Recommendation {
	r, err := updates.Recommend(g.parse(t), c, options)
	require.NoError(t, err)
	return r
}

func withRules(name string, rules ...rule) risk {
	return risk{Name: name, URL: "https://example.com/risk", Message: "About " + name + ".", MatchingRules: rules}
}

func promQL(text string) rule {
	return rule{Type: "PromQL", PromQL: &configv1.PromQLClusterCondition{PromQL: text}}
}

func always(name string) risk      { return withRules(name, rule{Type: "Always"}) }
func query(name, text string) risk { return withRules(name, promQL(text)) }

// offers is a recommendation in brief: versions, "VERSION STATUS REASON" and "VERSION REASON".
type offers struct{ available, conditional, omitted []string }

func brief(r updates.Recommendation) offers {
	var o offers
	for _, release := range r.AvailableUpdates {
		o.available = append(o.available, release.Version)
	}
	for _, u := range r.ConditionalUpdates {
		o.conditional = append(o.conditional, fmt.Sprint(u.Release.Version, " ", u.Conditions[0].Status, " ", u.Conditions[0].Reason))
	}
	for _, omission := range r.Omitted {
		o.omitted = append(o.omitted, omission.Version+" "+string(omission.Reason))
	}
	return o
}

func requireReason(t require.TestingT, want updates.Reason, err error) {
	var failure *updates.Error
	require.ErrorAs(t, err, &failure)
	require.Equal(t, want, failure.Reason, failure.Message)
}
