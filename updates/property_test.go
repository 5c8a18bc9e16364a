package updates_test

import (
	"fmt"
	"net/url"
	"slices"
	"testing"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"pgregory.net/rapid"

	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/updates"
)

// checkInvariants holds for any graph: offers go forward, once each, and the CRD would take them.
func checkInvariants(t require.TestingT, r updates.Recommendation) {
	descending := func(releases []configv1.Release) {
		releases = append(slices.Clone(releases), r.Current)
		for i, release := range releases[:len(releases)-1] {
			require.True(t, semver.MustParse(release.Version).GT(semver.MustParse(releases[i+1].Version)), "%v", releases)
			require.NotEmpty(t, release.Image)
			require.Len(t, release.Channels, sets.New(release.Channels...).Len())
		}
	}
	var conditional []configv1.Release
	for _, update := range r.ConditionalUpdates {
		conditional = append(conditional, update.Release)
		require.Empty(t, validation.ValidateConditions(update.Conditions, nil))
		available := slices.ContainsFunc(r.AvailableUpdates, func(a configv1.Release) bool { return a.Image == update.Release.Image })
		require.Equal(t, update.Conditions[0].Status == metav1.ConditionTrue, available)
		names := sets.New[string]()
		for _, risk := range update.Risks {
			names.Insert(risk.Name)
			_, err := url.ParseRequestURI(risk.URL)
			require.NoError(t, err)
			require.True(t, risk.Name != "" && risk.Message != "" && len(risk.MatchingRules) > 0, "%v", risk)
			require.Empty(t, validation.ValidateConditions(risk.Conditions, nil))
		}
		require.NotEmpty(t, names)
		require.Len(t, update.Risks, names.Len())
	}
	descending(r.AvailableUpdates)
	descending(conditional)
}

var someVersions = []string{"4.20.0", "4.20.1", "4.20.2", "4.20.3", "4.21.0", "4.21.1"}

// drawGraph gives edges in any direction, repeated, and listed both ways. Only the risk Clear is harmless.
func drawGraph(t *rapid.T) *graphJSON {
	version := rapid.SampledFrom(someVersions)
	risks := rapid.SliceOfN(rapid.SampledFrom([]risk{query("Clear", "no"), always("A"), query("B", "yes"), query("U", "?"), withRules("Bare")}), 0, 2)
	g := graphOf(rapid.Permutation(someVersions).Draw(t, "nodes")...)
	for range rapid.IntRange(0, 14).Draw(t, "plain") {
		g.Edges = append(g.Edges, []int{g.index(version.Draw(t, "from")), g.index(version.Draw(t, "to"))})
	}
	for range rapid.IntRange(0, 14).Draw(t, "conditional") {
		g.risky(version.Draw(t, "from")+">"+version.Draw(t, "to"), risks.Draw(t, "risks")...)
	}
	return g
}

func TestNoRiskIsEverLost(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		for _, from := range someVersions {
			r := g.recommend(t, cluster(from))
			checkInvariants(t, r)
			for _, group := range g.Groups {
				harmful := slices.ContainsFunc(group.Risks, func(r risk) bool { return r.Name != "Clear" })
				if edge := group.Edges[0]; edge.From == from && harmful {
					require.NotContains(t, brief(r).available, edge.To)
				}
			}
		}
	})
}

func TestPathIsAsShortAsAWalkOfRecommendations(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		g := drawGraph(t)
		distance := map[string]int{someVersions[0]: 0}
		for queue := someVersions[:1:1]; len(queue) > 0; queue = queue[1:] {
			for _, next := range brief(g.recommend(t, cluster(queue[0]))).available {
				if _, seen := distance[next]; !seen {
					distance[next], queue = distance[queue[0]]+1, append(queue, next)
				}
			}
		}
		for _, to := range someVersions {
			path, err := updates.FindPath([]updates.Channel{{Graph: g.parse(t)}}, cluster(someVersions[0]), to, options)
			hops, reachable := distance[to]
			require.Equal(t, reachable, err == nil && path.Recommended(), to)
			if reachable {
				require.Len(t, path.Hops, hops, to)
			}
		}
	})
}

func FuzzParse(f *testing.F) {
	f.Add(graphOf("4.20.0>4.20.1", "4.20.1>4.21.0").risky("4.20.0>4.21.0", always("A"), query("B", `b{_id=""}`)).bytes())
	f.Add([]byte(`{"nodes":[{"version":"4.20.0+a","payload":"x"},{},null],"edges":[[0,1],[1,null],[0,2]],"conditionalEdges":[null]}`))
	f.Add([]byte(`{"nodes":[{"version":"4.20.0","payload":"x"},{"version":"4.21.0","payload":"y"}],"edges":[[0,1],["1",0],[]],` +
		`"conditionalEdges":[{"edges":[{"from":0,"to":"4.21.0"}]}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		graph, err := updates.Parse(data)
		if err != nil {
			requireReason(t, updates.ReasonResponseInvalid, err)
			return
		}
		for mode := range 3 {
			asking := cluster("4.20.0")
			asking.Hosted, asking.AcceptRisksEnabled = mode == 1, mode == 2
			if r, err := updates.Recommend(graph, asking, options); err == nil {
				checkInvariants(t, r)
			}
			if path, err := updates.FindPath([]updates.Channel{{Graph: graph}}, asking, "4.21.0", options); err == nil {
				require.True(t, semver.MustParse(path.Hops[len(path.Hops)-1].Release.Version).Equals(semver.MustParse("4.21.0")))
			}
		}
	})
}

func TestZeroValuesAndNil(t *testing.T) {
	for _, graph := range []*updates.Graph{nil, {}} {
		_, err := updates.Recommend(graph, updates.Cluster{}, updates.Options{})
		requireReason(t, updates.ReasonNoCurrentVersion, err)
		_, err = updates.Recommend(graph, updates.Cluster{Version: "4.20.0"}, updates.Options{})
		requireReason(t, updates.ReasonVersionNotFound, err)
		_, err = updates.FindPath([]updates.Channel{{Graph: graph}}, updates.Cluster{Version: "4.20.0"}, "4.20.1", updates.Options{})
		requireReason(t, updates.ReasonVersionNotFound, err)
	}
	_, err := updates.FindPath(nil, updates.Cluster{}, "", updates.Options{})
	requireReason(t, updates.ReasonNoCurrentVersion, err)
	_, err = updates.Parse(nil)
	requireReason(t, updates.ReasonResponseInvalid, err)
	_, err = updates.RequestURL("", updates.Cluster{})
	requireReason(t, updates.ReasonNoUpstream, err)
	moves, err := updates.Path{}.PoolMoves(nil)
	require.NoError(t, err)
	require.Empty(t, moves)
	_, err = updates.Path{Hops: []updates.Hop{{}}}.PoolMoves([]updates.NodePool{{}})
	requireReason(t, updates.ReasonValidationFailed, err)
	require.Equal(t, metav1.ConditionFalse, updates.Retrieval{}.Condition().Status)
	require.Nil(t, (*updates.Spec)(nil).DeepCopy())
	require.Nil(t, (*updates.Status)(nil).DeepCopy())

	var noError *updates.Error
	require.Empty(t, noError.Error())
	require.NoError(t, noError.Unwrap())
	require.Equal(t, updates.ReasonUnknown, updates.Retrieval{}.Refresh(updates.Attempt{Err: noError}, updates.Options{}).Reason)
	require.Equal(t, updates.ReasonInvalidID, updates.Retrieval{}.Refresh(updates.Attempt{}, updates.Options{}).Reason)

	require.Equal(t, metav1.ConditionUnknown, updates.Skew{}.Condition().Status)
	require.Equal(t, updates.Unknown, updates.CheckSkew(nil, updates.NodePool{}, updates.SkewOptions{}).Outcome)
	require.Empty(t, updates.Spec{}.Validate(nil))
	require.Empty(t, updates.Spec{}.OperatorArgs(nil))
	require.Zero(t, updates.Spec{}.GuestSpec(configv1.ClusterVersionSpec{}, ""))
	for _, observed := range []updates.Observed{
		updates.ToControlPlane(updates.Observed{}, nil, updates.PropagateOptions{}),
		updates.ToHostedCluster(updates.Observed{}, updates.Observed{}, updates.PropagateOptions{}),
	} {
		require.Nil(t, observed.Status)
		require.Empty(t, validation.ValidateConditions(observed.Conditions, nil))
	}
	require.Empty(t, validation.ValidateConditions(updates.FromRetrieval(updates.Observed{}, updates.Retrieval{}, updates.PropagateOptions{}).Conditions, nil))
	require.Len(t, updates.ToControlPlane(updates.Observed{}, &configv1.ClusterVersion{}, updates.PropagateOptions{}).Conditions, 6)
	for _, table := range []fmt.Stringer{updates.Path{Hops: []updates.Hop{{}}}, updates.Recommendation{ConditionalUpdates: []configv1.ConditionalUpdate{{}}}} {
		require.Contains(t, table.String(), "RECOMMENDED")
	}
}
