package updates_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/updates"
)

func TestRequestURL(t *testing.T) {
	const service = "https://updates.example.com/graph"
	t.Run("adds to the parameters that are there", func(t *testing.T) {
		asking := cluster("4.20.0+a")
		asking.DesiredArchitecture = "Multi"
		address, err := updates.RequestURL(service+"?token=a%26b", asking)
		require.NoError(t, err)
		assert.Equal(t, service+"?arch=multi&channel=stable-4.20&id="+clusterID+"&token=a%26b&version=4.20.0%2Ba", address.String())
	})
	t.Run("gives the first fault", func(t *testing.T) {
		for _, c := range []struct {
			service string
			cluster updates.Cluster
			want    updates.Reason
		}{
			{"", updates.Cluster{}, updates.ReasonNoUpstream},
			{"https://me:secret@exa mple.com", updates.Cluster{}, updates.ReasonInvalidURI},
			{"example.com/graph?secret", updates.Cluster{}, updates.ReasonInvalidURI},
			{service + "?secret=%zz", updates.Cluster{}, updates.ReasonInvalidURI},
			{service, updates.Cluster{ID: "prod"}, updates.ReasonInvalidID},
			{service, updates.Cluster{ID: clusterID}, updates.ReasonNoArchitecture},
			{service, updates.Cluster{ID: clusterID, Architecture: "arm64"}, updates.ReasonNoCurrentVersion},
			{service, updates.Cluster{ID: clusterID, Architecture: "arm64", Version: "4.20"}, updates.ReasonNoChannel},
			{service, cluster("4.20"), updates.ReasonInvalidCurrentVersion},
		} {
			_, err := updates.RequestURL(c.service, c.cluster)
			requireReason(t, c.want, err)
			assert.NotContains(t, err.Error(), "secret")
		}
	})
}

func at(later time.Duration) updates.Options {
	return updates.Options{Now: now.Add(later), PromQL: literally}
}

func TestRetrievedUpdatesCondition(t *testing.T) {
	refreshed := func(g *graphJSON, err error) metav1.Condition {
		return updates.Retrieval{}.Refresh(updates.Attempt{Cluster: cluster("4.20.0"), Graph: g.parse(t), Err: err}, options).Condition()
	}
	condition := func(status metav1.ConditionStatus, reason, message string) metav1.Condition {
		return metav1.Condition{Type: "RetrievedUpdates", Status: status, Reason: reason, Message: message}
	}
	assert.Equal(t, condition("False", "NotAttempted", ""), updates.Retrieval{}.Condition())
	assert.Equal(t, condition("True", "AsExpected", ""), refreshed(graphOf("4.20.0"), nil))
	assert.Equal(t, condition("True", "AsExpected", "Some updates in the graph are left out.\n4.19.0 (NotNewer): It is not newer than the current version."),
		refreshed(graphOf("4.20.0>4.19.0"), nil))
	assert.Equal(t, condition("False", "Unknown", "disk full"), refreshed(graphOf("4.20.0"), errors.New("disk full")))
	assert.Equal(t, condition("False", "RemoteFailed", "cache: down"),
		refreshed(graphOf(), fmt.Errorf("cache: %w", &updates.Error{Reason: updates.ReasonRemoteFailed, Message: "down"})))
	assert.Equal(t, "VersionNotFound", refreshed(graphOf("4.20.1"), nil).Reason)
}

func TestLastGoodListsAreKept(t *testing.T) {
	asking := cluster("4.20.0")
	asking.AcceptedRisks = []string{"A"}
	graph := graphOf("4.20.0>4.20.1").risky("4.20.0>4.20.2", always("A")).parse(t)
	good := updates.Retrieval{}.Refresh(updates.Attempt{Cluster: asking, Graph: graph}, options)
	fail := func(from updates.Retrieval, c updates.Cluster, reason updates.Reason, opts updates.Options) updates.Retrieval {
		next := from.Refresh(updates.Attempt{Cluster: c, Err: &updates.Error{Reason: reason, Message: "down"}}, opts)
		assert.Equal(t, reason, next.Reason)
		assert.Equal(t, metav1.ConditionFalse, next.Condition().Status)
		return next
	}

	for _, reason := range []updates.Reason{updates.ReasonRemoteFailed, updates.ReasonResponseFailed, updates.ReasonResponseInvalid} {
		t.Run("for 24 hours from the last success through "+string(reason), func(t *testing.T) {
			kept := fail(fail(good, asking, reason, at(time.Hour)), asking, reason, at(24*time.Hour-time.Second))
			assert.Equal(t, good.Recommendation, kept.Recommendation)
			assert.Equal(t, "down; the updates shown were retrieved at 2026-03-01T12:00:00Z", kept.Message)
			assert.Zero(t, fail(kept, asking, reason, at(24*time.Hour)).Recommendation)
		})
	}
	t.Run("across a restart", func(t *testing.T) {
		stored, err := json.Marshal(good)
		require.NoError(t, err)
		var restored updates.Retrieval
		require.NoError(t, json.Unmarshal(stored, &restored))
		assert.Equal(t, brief(good.Recommendation), brief(fail(restored, asking, updates.ReasonRemoteFailed, at(time.Hour)).Recommendation))
	})
	t.Run("not through other failures", func(t *testing.T) {
		assert.Zero(t, fail(good, asking, updates.ReasonVersionNotFound, options).Recommendation)
	})
	t.Run("not when their age is unknown", func(t *testing.T) {
		assert.Zero(t, fail(good, asking, updates.ReasonRemoteFailed, updates.Options{}).Recommendation)
	})
	for name, change := range map[string]func(*updates.Cluster){
		"ID":             func(c *updates.Cluster) { c.ID = "f" + clusterID[1:] },
		"hosting":        func(c *updates.Cluster) { c.Hosted = true },
		"channel":        func(c *updates.Cluster) { c.Channel = "fast-4.20" },
		"architecture":   func(c *updates.Cluster) { c.DesiredArchitecture = "Multi" },
		"version":        func(c *updates.Cluster) { c.Version = "4.20.2" },
		"accepted risks": func(c *updates.Cluster) { c.AcceptedRisks = nil },
	} {
		t.Run("not after a change of "+name, func(t *testing.T) {
			changed := asking
			change(&changed)
			assert.Zero(t, fail(good, changed, updates.ReasonRemoteFailed, options).Recommendation)
		})
	}
}

func TestStoredFormIsPinned(t *testing.T) {
	stored, err := json.Marshal(updates.Retrieval{}.Refresh(updates.Attempt{Cluster: cluster("4.20.0"), Graph: graphOf("4.20.0>4.20.1").parse(t)}, options))
	require.NoError(t, err)
	assert.JSONEq(t, `{
		"recommendation": {
			"current": {"version": "4.20.0", "image": "release:4.20.0"},
			"availableUpdates": [{"version": "4.20.1", "image": "release:4.20.1"}]
		},
		"cluster": {"id": "`+clusterID+`", "version": "4.20.0", "channel": "stable-4.20", "architecture": "amd64"},
		"retrievedAt": "2026-03-01T12:00:00Z",
		"reason": "AsExpected"
	}`, string(stored))
}

func TestTransitionTimesMoveOnlyWithTheStatus(t *testing.T) {
	attempt := updates.Attempt{Cluster: cluster("4.20.0"), Graph: graphOf().risky("4.20.0>4.20.1", query("A", "no")).parse(t)}
	attempt.Cluster.AcceptRisksEnabled = true
	first := updates.Retrieval{}.Refresh(attempt, options)
	assert.Equal(t, first.Recommendation, first.Refresh(attempt, at(time.Hour)).Recommendation)

	changed := first.Refresh(attempt, updates.Options{Now: now.Add(time.Hour)}).Recommendation
	assert.Equal(t, now.Add(time.Hour), changed.ConditionalUpdates[0].Conditions[0].LastTransitionTime.Time)
}
