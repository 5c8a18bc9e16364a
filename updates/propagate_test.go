package updates_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/validation"

	"github.com/poolwright/poolwright/updates"
)

var (
	writing      = updates.PropagateOptions{Generation: 7, Now: now}
	writingLater = updates.PropagateOptions{Generation: 7, Now: now.Add(time.Hour)}
)

// guest offers 4.20.1 to 4.20.N in both lists, oldest first.
func guest(n int) *configv1.ClusterVersion {
	cv := &configv1.ClusterVersion{Status: configv1.ClusterVersionStatus{
		Desired:            configv1.Release{Version: "4.20.0", Image: "release:4.20.0", Channels: []string{"fast-4.20"}},
		History:            []configv1.UpdateHistory{{State: configv1.CompletedUpdate, Version: "4.20.0"}},
		ObservedGeneration: 3,
		Conditions: []configv1.ClusterOperatorStatusCondition{
			{Type: "Available", Status: "True", Message: "Done applying 4.20.0"},
			{Type: "Failing", Status: "False", Reason: "AllWell"},
			{Type: "Progressing", Status: "Maybe", Reason: "not a reason", Message: strings.Repeat("a", 40000)},
			{Type: "RetrievedUpdates", Status: "Unknown", Reason: "Waiting"},
			{Type: "ImplicitlyEnabledCapabilities", Status: "False"},
		},
	}}
	for patch := 1; patch <= n; patch++ {
		release := configv1.Release{Version: fmt.Sprint("4.20.", patch)}
		cv.Status.AvailableUpdates = append(cv.Status.AvailableUpdates, release)
		cv.Status.ConditionalUpdates = append(cv.Status.ConditionalUpdates, configv1.ConditionalUpdate{Release: release})
	}
	return cv
}

func conditionsOf(t *testing.T, observed updates.Observed) (got []string) {
	assert.Empty(t, validation.ValidateConditions(observed.Conditions, nil))
	for _, c := range observed.Conditions {
		got = append(got, fmt.Sprint(strings.TrimPrefix(c.Type, "ClusterVersion"), " ", c.Status, " ", c.Reason, " ", c.ObservedGeneration))
	}
	return got
}

func TestToControlPlane(t *testing.T) {
	cv := guest(2)
	other := metav1.Condition{Type: "EtcdAvailable", Status: "True", Reason: "Up", LastTransitionTime: metav1.NewTime(now)}
	plane := updates.ToControlPlane(updates.Observed{Conditions: []metav1.Condition{other}}, cv, writing)

	t.Run("copies the status", func(t *testing.T) {
		from := cv.Status
		assert.Equal(t, &updates.Status{
			Desired: from.Desired, History: from.History, ObservedGeneration: 3,
			AvailableUpdates: from.AvailableUpdates, ConditionalUpdates: from.ConditionalUpdates,
		}, plane.Status)
		assert.NotSame(t, &from.Desired.Channels[0], &plane.Status.Desired.Channels[0])
		assert.Equal(t, []string{"4.20.0", "release:4.20.0"}, []string{plane.Version, plane.ReleaseImage})
	})
	t.Run("makes valid conditions and keeps others", func(t *testing.T) {
		assert.Equal(t, []string{
			"EtcdAvailable True Up 0", "Available True FromClusterVersion 7", "Progressing Unknown FromClusterVersion 7", "Failing False AllWell 7",
			"Upgradeable True FromClusterVersion 7", "ReleaseAccepted Unknown StatusUnknown 7", "RetrievedUpdates Unknown Waiting 7",
		}, conditionsOf(t, plane))
		assert.Equal(t, "Done applying 4.20.0", meta.FindStatusCondition(plane.Conditions, "ClusterVersionAvailable").Message)
	})
	t.Run("changes nothing the second time", func(t *testing.T) {
		assert.Equal(t, plane, updates.ToControlPlane(plane, cv, writingLater))
	})
	t.Run("keeps the status of an unreadable guest", func(t *testing.T) {
		blind := updates.ToControlPlane(plane, nil, writingLater)
		assert.Equal(t, plane.Status, blind.Status)
		assert.Equal(t, []string{
			"EtcdAvailable True Up 0", "Available Unknown StatusUnknown 7", "Progressing Unknown StatusUnknown 7", "Failing Unknown StatusUnknown 7",
			"Upgradeable True FromClusterVersion 7", "ReleaseAccepted Unknown StatusUnknown 7", "RetrievedUpdates Unknown StatusUnknown 7",
		}, conditionsOf(t, blind))
		assert.Equal(t, metav1.ConditionTrue, plane.Conditions[1].Status, "the input must not change")
	})
	t.Run("never gives a null list of available updates", func(t *testing.T) {
		assert.Equal(t, []configv1.Release{}, updates.ToControlPlane(plane, guest(0), writing).Status.AvailableUpdates)
	})
}

func TestToHostedCluster(t *testing.T) {
	plane := updates.ToControlPlane(updates.Observed{}, guest(2), updates.PropagateOptions{Generation: 1})
	hosted := updates.ToHostedCluster(updates.Observed{}, plane, writing)
	assert.Equal(t, plane.Status, hosted.Status)
	assert.NotSame(t, plane.Status, hosted.Status)
	assert.Equal(t, []string{
		"Available True FromClusterVersion 7", "Progressing Unknown FromClusterVersion 7", "Succeeding True AllWell 7",
		"Upgradeable True FromClusterVersion 7", "ReleaseAccepted Unknown StatusUnknown 7", "RetrievedUpdates Unknown Waiting 7",
	}, conditionsOf(t, hosted))
	assert.Equal(t, hosted, updates.ToHostedCluster(hosted, plane, writingLater))

	t.Run("drops RetrievedUpdates that an older control plane does not report", func(t *testing.T) {
		old := updates.Observed{Conditions: []metav1.Condition{{Type: "ClusterVersionFailing", Status: "True", Reason: "Stuck"}}}
		assert.Equal(t, []string{
			"Available Unknown StatusUnknown 7", "Progressing Unknown StatusUnknown 7", "Succeeding False Stuck 7",
			"Upgradeable Unknown StatusUnknown 7", "ReleaseAccepted Unknown StatusUnknown 7",
		}, conditionsOf(t, updates.ToHostedCluster(hosted, old, writing)))
	})
	t.Run("drops it too when the control plane does not know", func(t *testing.T) {
		got := updates.ToHostedCluster(hosted, updates.ToControlPlane(plane, nil, writing), writing)
		assert.Nil(t, meta.FindStatusCondition(got.Conditions, updates.ConditionClusterVersionRetrievedUpdates))
	})
}

func TestLongListsAreCutToTheirNewest(t *testing.T) {
	truncated := func(o updates.Observed) *metav1.Condition {
		return meta.FindStatusCondition(o.Conditions, updates.ConditionUpdatesTruncated)
	}
	cv := guest(127)
	plane := updates.ToControlPlane(updates.Observed{}, cv, writing)
	require.Len(t, plane.Status.AvailableUpdates, 100)
	require.Len(t, plane.Status.ConditionalUpdates, 100)
	assert.Equal(t, "4.20.127", plane.Status.AvailableUpdates[0].Version)
	assert.Equal(t, "4.20.28", plane.Status.ConditionalUpdates[99].Release.Version)
	assert.Equal(t, "availableUpdates has the newest 100 of 127. conditionalUpdates has the newest 100 of 127.", truncated(plane).Message)
	assert.Equal(t, guest(127), cv)

	hosted := updates.ToHostedCluster(updates.Observed{}, plane, writing)
	assert.Contains(t, truncated(hosted).Message, "100 of 127")
	assert.Len(t, updates.ToHostedCluster(hosted, plane, updates.PropagateOptions{MaxUpdates: 5}).Status.AvailableUpdates, 5)

	assert.NotNil(t, truncated(updates.ToHostedCluster(hosted, updates.Observed{}, writing)), "the cut lists stay")
	assert.Nil(t, truncated(updates.ToHostedCluster(hosted, updates.Observed{}, updates.PropagateOptions{ReleaseImage: "next"})), "the cut lists go")

	plane = updates.ToControlPlane(plane, guest(100), writing)
	assert.Nil(t, truncated(plane))
	assert.Nil(t, truncated(updates.ToHostedCluster(hosted, plane, writing)))
}

func TestFromRetrieval(t *testing.T) {
	g := graphOf().risky("4.20.0>4.21.0", always("A"))
	for patch := 1; patch <= 127; patch++ {
		g.Edges = append(g.Edges, []int{0, g.index(fmt.Sprint("4.20.", patch))})
	}
	retrieval := updates.Retrieval{}.Refresh(updates.Attempt{Cluster: cluster("4.20.0"), Graph: g.parse(t)}, options)
	found := retrieval.Recommendation
	observed := updates.FromRetrieval(updates.Observed{}, retrieval, writing)

	t.Run("fits the lists to the CRD", func(t *testing.T) {
		assert.Equal(t, &updates.Status{
			Desired: found.Current, AvailableUpdates: found.AvailableUpdates[:100], ConditionalUpdates: found.ConditionalUpdates,
		}, observed.Status)
		assert.NotSame(t, &found.AvailableUpdates[0], &observed.Status.AvailableUpdates[0])
		assert.Equal(t, []string{"RetrievedUpdates True AsExpected 7", "UpdatesTruncated True TooManyUpdates 7"}, conditionsOf(t, observed))
	})
	t.Run("changes nothing the second time", func(t *testing.T) {
		assert.Equal(t, observed, updates.FromRetrieval(observed, retrieval, writingLater))
	})
	t.Run("empties the lists after a failure, and keeps the rest", func(t *testing.T) {
		failed := updates.FromRetrieval(observed, retrieval.Refresh(updates.Attempt{Cluster: cluster("4.19.0")}, options), writing)
		assert.Equal(t, &updates.Status{Desired: found.Current, AvailableUpdates: []configv1.Release{}}, failed.Status)
		assert.Equal(t, []string{"RetrievedUpdates False VersionNotFound 7"}, conditionsOf(t, failed))
		assert.Len(t, observed.Status.AvailableUpdates, 100, "the input must not change")
	})
}

func TestHostedClusterKeepsItsOwnHistoryUntilTheControlPlaneHasOne(t *testing.T) {
	var hosted updates.Observed
	reconcile := func(wanted string, plane updates.Observed) (history []string) {
		hosted = updates.ToHostedCluster(hosted, plane, updates.PropagateOptions{Now: now, ReleaseImage: wanted})
		assert.Equal(t, wanted, hosted.Status.Desired.Image)
		for _, entry := range hosted.Status.History {
			assert.Equal(t, entry.State == configv1.CompletedUpdate, entry.CompletionTime != nil)
			history = append(history, strings.TrimSpace(fmt.Sprint(entry.Image, " ", entry.State, " ", entry.Version)))
		}
		return history
	}
	atOne, atTwo := updates.Observed{ReleaseImage: "one", Version: "4.11.1"}, updates.Observed{ReleaseImage: "two", Version: "4.11.2"}
	assert.Equal(t, []string{"one Partial"}, reconcile("one", updates.Observed{}))
	assert.Equal(t, []string{"one Partial"}, reconcile("one", updates.Observed{}))
	assert.Equal(t, []string{"two Partial", "one Completed 4.11.1"}, reconcile("two", atOne))
	assert.Equal(t, []string{"two Completed 4.11.2", "one Completed 4.11.1"}, reconcile("two", atTwo))
	assert.Equal(t, "4.11.2", hosted.Status.Desired.Version)
}
