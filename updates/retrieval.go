package updates

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/poolwright/poolwright/internal/report"
)

// ConditionRetrievedUpdates is the type of the condition that says whether the last retrieval worked.
const ConditionRetrievedUpdates = string(configv1.RetrievedUpdates)

// keepFor is how long the last good lists outlive a failing service.
const keepFor = 24 * time.Hour

// Attempt is one try at getting a cluster's graph.
type Attempt struct {
	// Cluster is the cluster as it is now.
	Cluster Cluster
	// Graph is the graph, if it was fetched and parsed.
	Graph *Graph
	// Err is the failure, if it was not.
	Err error
}

// Retrieval is what is known of a cluster's updates after any number of attempts. The zero value is the state
// before the first. It is plain data: keep it in memory, or store it as JSON to survive a restart.
type Retrieval struct {
	// Recommendation is the last good result, for as long as it may be shown, and otherwise empty.
	Recommendation Recommendation `json:"recommendation,omitzero"`
	// Cluster is the cluster that Recommendation was made for.
	Cluster Cluster `json:"cluster,omitzero"`
	// RetrievedAt is when it was made.
	RetrievedAt time.Time `json:"retrievedAt,omitzero"`
	// Reason is AsExpected if the last attempt worked, and otherwise says why not.
	Reason Reason `json:"reason,omitempty"`
	// Message says the same to a person.
	Message string `json:"message,omitempty"`
}

// Refresh returns the state after another attempt, made at options.Now.
//
// A success gives the result of [Recommend], in which conditions whose status is unchanged keep their time.
// A failure gives empty lists, except that RemoteFailed, ResponseFailed and ResponseInvalid keep the last good ones
// while they are under 24 hours old and still speak of this cluster: its ID, channel, architecture and version are
// the same, and it still accepts the risks that it did. With a zero options.Now their age is unknown, and they go.
func (r Retrieval) Refresh(attempt Attempt, options Options) Retrieval {
	recommendation, err := attempt.recommend(options)
	if err == nil {
		recommendation.keepTransitionTimes(r.Recommendation)
		return Retrieval{
			Recommendation: recommendation, Cluster: attempt.Cluster.clone(), RetrievedAt: options.Now,
			Reason: ReasonAsExpected, Message: omissionsMessage(recommendation.Omitted),
		}
	}
	next := Retrieval{Reason: reasonOf(err), Message: err.Error()}
	if r.outlives(next.Reason, attempt.Cluster, options.Now) {
		next.Recommendation, next.Cluster, next.RetrievedAt = r.Recommendation.clone(), r.Cluster.clone(), r.RetrievedAt
		next.Message += "; the updates shown were retrieved at " + r.RetrievedAt.UTC().Format(time.RFC3339)
	}
	return next
}

// Condition returns the RetrievedUpdates condition. It is True if the last attempt worked, even with no updates.
func (r Retrieval) Condition() metav1.Condition {
	status := metav1.ConditionFalse
	if r.Reason == ReasonAsExpected {
		status = metav1.ConditionTrue
	}
	return report.Condition(ConditionRetrievedUpdates, status, cmp.Or(r.Reason, ReasonNotAttempted), r.Message)
}

func (a Attempt) recommend(options Options) (Recommendation, error) {
	if a.Err != nil {
		return Recommendation{}, a.Err
	}
	if err := a.Cluster.check(); err != nil {
		return Recommendation{}, err
	}
	return Recommend(a.Graph, a.Cluster, options)
}

func reasonOf(err error) Reason {
	if known, ok := errors.AsType[*Error](err); ok && known != nil && known.Reason != ReasonAsExpected {
		return reasonOr(string(known.Reason), ReasonUnknown)
	}
	return ReasonUnknown
}

func (r Retrieval) outlives(failed Reason, cluster Cluster, now time.Time) bool {
	transient := failed == ReasonRemoteFailed || failed == ReasonResponseFailed || failed == ReasonResponseInvalid
	fresh := !now.IsZero() && !r.RetrievedAt.IsZero() && now.Sub(r.RetrievedAt) < keepFor
	return transient && fresh &&
		strings.EqualFold(cluster.ID, r.Cluster.ID) && cluster.Hosted == r.Cluster.Hosted &&
		cluster.Channel == r.Cluster.Channel &&
		cluster.graphArchitecture() == r.Cluster.graphArchitecture() &&
		cluster.movesToMulti() == r.Cluster.movesToMulti() &&
		withoutBuild(cluster.Version) == withoutBuild(r.Cluster.Version) &&
		sets.New(cluster.AcceptedRisks...).HasAll(r.Cluster.AcceptedRisks...)
}

func (c Cluster) clone() Cluster {
	c.AcceptedRisks = slices.Clone(c.AcceptedRisks)
	return c
}

func omissionsMessage(omitted []Omission) string {
	if len(omitted) == 0 {
		return ""
	}
	message := []byte("Some updates in the graph are left out.")
	for _, o := range omitted {
		message = fmt.Appendf(message, "\n%s (%s): %s", cmp.Or(o.Version, "No version"), o.Reason, o.Message)
	}
	return string(message)
}

// keepTransitionTimes makes an unchanged recommendation an unchanged status, which needs no write.
func (r *Recommendation) keepTransitionTimes(previous Recommendation) {
	before := make(map[string]configv1.ConditionalUpdate, len(previous.ConditionalUpdates))
	for _, update := range previous.ConditionalUpdates {
		before[update.Release.Version] = update
	}
	for _, update := range r.ConditionalUpdates {
		old := before[update.Release.Version]
		keepTimes(update.Conditions, old.Conditions)
		keepRiskTimes(update.Risks, old.Risks)
	}
	keepRiskTimes(r.ConditionalUpdateRisks, previous.ConditionalUpdateRisks)
}

func keepRiskTimes(risks, previous []configv1.ConditionalUpdateRisk) {
	for _, risk := range risks {
		if i := slices.IndexFunc(previous, func(old configv1.ConditionalUpdateRisk) bool { return old.Name == risk.Name }); i >= 0 {
			keepTimes(risk.Conditions, previous[i].Conditions)
		}
	}
}

func keepTimes(conditions, previous []metav1.Condition) {
	for i, condition := range conditions {
		old := meta.FindStatusCondition(previous, condition.Type)
		if old != nil && old.Status == condition.Status && !old.LastTransitionTime.IsZero() {
			conditions[i].LastTransitionTime = old.LastTransitionTime
		}
	}
}
