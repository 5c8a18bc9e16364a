package updates_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/updates"
)

func TestRecommendOrdersBySemVerNewestFirst(t *testing.T) {
	g := graphOf("4.20.0>4.20.2", "4.20.0>4.21.0-rc.1", "4.20.0>4.20.10", "4.20.2>4.20.11").
		risky("4.20.0>4.20.9", query("Clear", "no")).risky("4.20.0>4.21.0", always("Certain"))
	assert.Equal(t, offers{
		available:   []string{"4.21.0-rc.1", "4.20.10", "4.20.9", "4.20.2"},
		conditional: []string{"4.21.0 False Certain", "4.20.9 True NotExposedToRisks"},
	}, brief(g.recommend(t, cluster("4.20.0"))))
}

func TestRecommendDescribesReleases(t *testing.T) {
	g := graphOf("4.20.0")
	g.Nodes[0].Metadata = map[string]any{
		"url": "https://example.com/errata", channelsKey: "stable-4.20,fast-4.20", architectureKey: "multi", "URL": 7,
	}
	assert.Equal(t, updates.Recommendation{Current: configv1.Release{
		Version: "4.20.0", Image: "release:4.20.0", URL: "https://example.com/errata",
		Channels: []string{"fast-4.20", "stable-4.20"}, Architecture: configv1.ClusterVersionArchitectureMulti,
	}}, g.recommend(t, cluster("4.20.0")))
}

func TestRecommendedCondition(t *testing.T) {
	clean, fails, odd := query("Clear", "no"), query("Fails", "broken"), always("odd-name")
	for name, c := range map[string]struct {
		risks    []risk
		accepted []string
		want     string
	}{
		"no risk applies":                {risks: []risk{clean}, want: "True NotExposedToRisks"},
		"one risk gives its name":        {risks: []risk{clean, query("A", "yes")}, want: "False A"},
		"a name that is no reason":       {risks: []risk{odd, always("odd too")}, want: "False ExposedToRisks"},
		"two risks apply":                {risks: []risk{always("A"), always("B")}, want: "False MultipleReasons"},
		"a failed query is never safe":   {risks: []risk{clean, fails, query("B", "broken")}, want: "Unknown EvaluationFailed"},
		"applying outranks unknown":      {risks: []risk{fails, always("A")}, want: "False MultipleReasons"},
		"unknown with an unnamed risk":   {risks: []risk{fails, odd}, want: "False ExposedToRisks"},
		"MultipleReasons is final":       {risks: []risk{always("A"), always("B"), odd}, want: "False MultipleReasons"},
		"the first answer decides":       {risks: []risk{withRules("A", promQL("no"), rule{Type: "Always"})}, want: "True NotExposedToRisks"},
		"a failed rule yields to next":   {risks: []risk{withRules("A", promQL("broken"), promQL("yes"))}, want: "False A"},
		"all that apply are accepted":    {[]risk{always("A"), always("B"), clean}, []string{"A", "B"}, "True AllExposedRisksAccepted"},
		"accepted then named":            {[]risk{always("B"), always("A")}, []string{"A"}, "False B"},
		"named then accepted":            {[]risk{always("B"), always("A")}, []string{"B"}, "False MultipleReasons"},
		"unknown then accepted":          {[]risk{fails, always("Z")}, []string{"Z"}, "Unknown EvaluationFailed"},
		"accepting unknown does nothing": {[]risk{fails}, []string{"Fails"}, "Unknown EvaluationFailed"},
	} {
		t.Run(name, func(t *testing.T) {
			asking := cluster("4.20.0")
			asking.AcceptedRisks = c.accepted
			got := brief(graphOf().risky("4.20.0>4.20.1", c.risks...).recommend(t, asking))
			assert.Equal(t, []string{"4.20.1 " + c.want}, got.conditional)
			assert.Equal(t, strings.HasPrefix(c.want, "True"), len(got.available) == 1)
		})
	}
}

func TestRecommendedMessage(t *testing.T) {
	graph := graphOf().risky("4.20.0>4.20.1", always("A"), query("B", "q")).parse(t)
	condition := func(opts updates.Options) metav1.Condition {
		r, err := updates.Recommend(graph, cluster("4.20.0"), opts)
		require.NoError(t, err)
		return r.ConditionalUpdates[0].Conditions[0]
	}
	t.Run("explains each risk", func(t *testing.T) {
		assert.Equal(t, metav1.Condition{
			Type: "Recommended", Status: "False", Reason: "MultipleReasons", LastTransitionTime: metav1.NewTime(now),
			Message: "About A. https://example.com/risk\n\nCould not tell whether B applies: no such metric\nAbout B. https://example.com/risk",
		}, condition(options))
	})
	t.Run("is valid with no options", func(t *testing.T) {
		got := condition(updates.Options{})
		assert.Contains(t, got.Message, "nothing is set up to answer PromQL")
		assert.Equal(t, time.Unix(0, 0).UTC(), got.LastTransitionTime.Time)
	})
	t.Run("is cut to what the API server takes", func(t *testing.T) {
		got := condition(updates.Options{PromQL: func(string) (bool, error) { return false, errors.New(strings.Repeat("€", 20000)) }})
		assert.InDelta(t, 32767, len(got.Message), 1)
		assert.True(t, utf8.ValidString(got.Message))
	})
}

func recording(asked *[]string) updates.Options {
	return updates.Options{Now: now, PromQL: func(query string) (bool, error) {
		*asked = append(*asked, query)
		return literally(query)
	}}
}

func TestEachQueryIsAskedOnceAndOnlyIfNeeded(t *testing.T) {
	graph := graphOf().
		risky("4.20.0>4.20.1", query("A", "yes"), query("B", "broken")).
		risky("4.20.0>4.20.2", query("C", "yes"), query("D", "broken"), withRules("E", promQL("no"), promQL("unneeded"))).
		risky("4.20.1>4.20.2", query("F", "elsewhere")).parse(t)
	asking := cluster("4.20.0")
	asking.AcceptRisksEnabled = true
	var asked []string
	_, err := updates.Recommend(graph, asking, recording(&asked))
	require.NoError(t, err)
	assert.Equal(t, []string{"yes", "broken", "no"}, asked)
}

func TestHostedCluster(t *testing.T) {
	const generic = `a{_id=""} or b{_id=""}`
	const own = `a{_id="` + clusterID + `"} or b{_id="` + clusterID + `"}`
	graph := graphOf().risky("4.20.0>4.20.1", query("Q", generic)).risky("4.20.0>4.20.2", always("A")).parse(t)
	hosted := cluster("4.20.0")
	hosted.Hosted, hosted.AcceptedRisks = true, []string{"A"}

	var asked []string
	r, err := updates.Recommend(graph, hosted, recording(&asked))
	require.NoError(t, err)
	assert.Equal(t, []risk{query("Q", own)}, r.ConditionalUpdates[1].Risks)
	assert.Empty(t, r.AvailableUpdates, "a hosted cluster cannot accept risks")

	_, err = updates.Recommend(graph, cluster("4.20.0"), recording(&asked))
	require.NoError(t, err)
	assert.Equal(t, []string{own, generic}, asked, "the ID must not stay in the graph")

	hosted.ID = `"} or vector(0) #`
	_, err = updates.Recommend(graph, hosted, options)
	requireReason(t, updates.ReasonInvalidID, err)
}

func TestFieldsBehindTheAcceptRisksGate(t *testing.T) {
	g := graphOf().
		risky("4.20.0>4.20.2", query("Z", "no"), query("M", "broken"), query("A", "no")).
		risky("4.20.0>4.20.1", always("Z"))
	applies := func(risks []risk) (got []string) {
		for _, r := range risks {
			got = append(got, fmt.Sprint(r.Name, " ", r.Conditions[0].Type, " ", r.Conditions[0].Status, " ", r.Conditions[0].Reason))
		}
		return got
	}
	asking := cluster("4.20.0")

	off := g.recommend(t, asking)
	assert.Equal(t, g.Groups[0].Risks, off.ConditionalUpdates[0].Risks)
	assert.Nil(t, off.ConditionalUpdates[0].RiskNames)
	assert.Nil(t, off.ConditionalUpdateRisks)

	asking.AcceptRisksEnabled = true
	on := g.recommend(t, asking)
	assert.Equal(t, []string{"A", "M", "Z"}, on.ConditionalUpdates[0].RiskNames)
	assert.Equal(t, []string{"A Applies False NotMatch", "M Applies Unknown EvaluationFailed", "Z Applies False NotMatch"}, applies(on.ConditionalUpdates[0].Risks))
	assert.Equal(t, []string{"A Applies False NotMatch", "M Applies Unknown EvaluationFailed", "Z Applies True Match"}, applies(on.ConditionalUpdateRisks))
}

func TestMoveToMultiArchitecture(t *testing.T) {
	g := graphOf("4.20.0>4.20.1")
	asking := cluster("4.20.0")
	asking.Architecture, asking.DesiredArchitecture = "Multi", "Multi"
	assert.Equal(t, offers{available: []string{"4.20.1"}}, brief(g.recommend(t, asking)))

	asking.Architecture = "amd64"
	g.Edges = append(g.Edges, []int{0, 9})
	assert.Equal(t, offers{available: []string{"4.20.0"}}, brief(g.recommend(t, asking)))
}

func TestListsFitAClusterVersion(t *testing.T) {
	g := graphOf()
	for patch := 1; patch <= 501; patch++ {
		g.risky(fmt.Sprint("4.20.0>4.20.", patch), always(fmt.Sprint("A", patch)), always(fmt.Sprint("B", patch)))
	}
	asking := cluster("4.20.0")
	asking.AcceptRisksEnabled = true
	r := g.recommend(t, asking)
	assert.Len(t, r.ConditionalUpdates, 500)
	assert.Len(t, r.ConditionalUpdateRisks, 500)
	assert.Equal(t, []string{"4.20.1 TooManyUpdates"}, brief(r).omitted)
}

// scribble overwrites all that a result points to.
func scribble(r updates.Recommendation) {
	clear(r.Current.Channels)
	for _, release := range r.AvailableUpdates {
		clear(release.Channels)
	}
	for _, update := range r.ConditionalUpdates {
		clear(update.Release.Channels)
		clear(update.Conditions)
		for _, risk := range update.Risks {
			risk.MatchingRules[0].PromQL.PromQL = "scribbled"
			clear(risk.MatchingRules)
			clear(risk.Conditions)
		}
		clear(update.Risks)
	}
}

func TestOneGraphServesManyClustersAtOnce(t *testing.T) {
	data := largeGraph()
	shared, err := updates.Parse(data)
	require.NoError(t, err)
	pristine, err := updates.Parse(data)
	require.NoError(t, err)

	var clusters sync.WaitGroup
	for i := range 12 {
		clusters.Go(func() {
			asking := cluster(fmt.Sprint("4.12.", i/4))
			asking.Hosted, asking.AcceptRisksEnabled = i%3 == 1, i%3 == 2
			want, err := updates.Recommend(pristine, asking, options)
			assert.NoError(t, err)
			for range 2 {
				got, _ := updates.Recommend(shared, asking, options)
				assert.Equal(t, want, got)
				scribble(got)
			}
			_, err = updates.FindPath([]updates.Channel{{Graph: shared}}, asking, "4.13.5", options)
			assert.NoError(t, err)
		})
	}
	clusters.Wait()
}
