package updates

import (
	"cmp"
	"maps"
	"slices"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// What the ClusterVersion CRD allows.
const (
	maxConditionalUpdates = 500
	maxStatusRisks        = 500
)

// PromQL answers the query of a risk: true if the risk applies to the cluster, false if it does not, and an error
// if there is no telling. The text of the error appears in conditions.
type PromQL func(query string) (applies bool, err error)

// Options say how risks are evaluated.
type Options struct {
	// PromQL is called on the caller's goroutine, at most once a call for each distinct query.
	// If it is nil, every query fails, and a risk that depends on one is Unknown.
	PromQL PromQL
	// Now is the lastTransitionTime of conditions. If it is zero, they get the start of 1970.
	Now time.Time
}

// Recommendation holds the update fields of a ClusterVersion's status. Lists are nil when empty.
type Recommendation struct {
	// Current is the cluster's own release, as the graph describes it.
	Current configv1.Release `json:"current,omitzero"`
	// AvailableUpdates are the recommended updates, newest first, conditional ones included.
	AvailableUpdates []configv1.Release `json:"availableUpdates,omitempty"`
	// ConditionalUpdates are the updates that have risks, newest first, each with its Recommended condition.
	ConditionalUpdates []configv1.ConditionalUpdate `json:"conditionalUpdates,omitempty"`
	// ConditionalUpdateRisks has each of their risks once, by name, if the cluster can accept risks.
	// Of several risks with one name it has the one that is worst for the cluster.
	ConditionalUpdateRisks []configv1.ConditionalUpdateRisk `json:"conditionalUpdateRisks,omitempty"`
	// Omitted are the targets in the graph that are in neither list, newest first.
	Omitted []Omission `json:"omitted,omitempty"`
}

// Omission is an update that the graph has and that is not offered.
type Omission struct {
	// Version is the target's version. It is empty if the graph gives it none.
	Version string `json:"version"`
	// Reason says why it is left out.
	Reason Reason `json:"reason"`
	// Message says the same to a person.
	Message string `json:"message"`
}

// Why an update is left out.
const (
	ReasonNoUsableRule   Reason = "NoUsableRule"   // One of its risks has no rule that can be evaluated.
	ReasonListedTwice    Reason = "ListedTwice"    // Several edges give it, or its image, different standings.
	ReasonInvalidRisk    Reason = "InvalidRisk"    // Its risks are missing, or the API server would refuse them.
	ReasonInvalidRelease Reason = "InvalidRelease" // Its node has no version, no image or bad metadata.
	ReasonInvalidEdge    Reason = "InvalidEdge"    // An edge that may lead to it does not say where it leaves from.
	ReasonNotNewer       Reason = "NotNewer"       // It is the current version or an older one.
	ReasonTooManyUpdates Reason = "TooManyUpdates" // The list has no room for it.
)

var flawNoRoom = flawf(ReasonTooManyUpdates, "A ClusterVersion holds only the newest %d conditional updates.", maxConditionalUpdates)

// Recommend returns the updates that a graph offers a cluster, ordered and labelled as the cluster-version operator
// does. The graph must be that of the cluster's channel and architecture, the desired one if it has one. A cluster
// that moves to Multi is offered only its own version.
//
// The error is an [*Error]: VersionNotFound, ResponseInvalid if the graph is broken at the cluster's version, or a
// reason that names the bad field of cluster. Only Version is required, and ID for a hosted cluster.
func Recommend(graph *Graph, cluster Cluster, options Options) (Recommendation, error) {
	if err := cluster.checkForGraph(); err != nil {
		return Recommendation{}, err
	}
	current := graph.version(cluster.Version)
	if current == nil {
		return Recommendation{}, failure(ReasonVersionNotFound,
			"the current version %s is not in the graph of %.100s: choose a channel that has it", cluster.Version, cmp.Or(cluster.Channel, "its channel"))
	}
	r := Recommendation{Current: *current.first.release.DeepCopy()}
	if cluster.movesToMulti() && current.first.problem == "" { // no edge is followed, so none can fail it
		r.AvailableUpdates = []configv1.Release{*r.Current.DeepCopy()}
		return r, nil
	}
	if err := current.check(); err != nil {
		return Recommendation{}, err
	}
	r.offer(current.targets, newEvaluator(cluster, options))
	if stray := graph.stray; stray != nil {
		r.Omitted = append(r.Omitted, Omission{Reason: stray.reason, Message: stray.message})
	}
	if cluster.acceptsRisks() {
		r.indexRisks()
	}
	return r, nil
}

func (r *Recommendation) offer(targets []target, e *evaluator) {
	conditional := 0
	for _, t := range targets {
		if t.group != nil {
			conditional++
		}
	}
	available := make([]configv1.Release, 0, len(targets))
	risky := make([]configv1.ConditionalUpdate, 0, min(conditional, maxConditionalUpdates))
	for _, t := range targets {
		if t.flaw == nil && t.group != nil && len(risky) == maxConditionalUpdates {
			t.flaw = flawNoRoom
		}
		if t.flaw != nil {
			r.Omitted = append(r.Omitted, Omission{t.node.release.Version, t.flaw.reason, t.flaw.message})
			continue
		}
		if t.group != nil {
			v := e.verdict(t.group)
			risky = append(risky, configv1.ConditionalUpdate{
				Release:    *t.node.release.DeepCopy(),
				Risks:      deepCopies(v.risks),
				Conditions: []metav1.Condition{v.recommended},
			})
			if v.recommended.Status != metav1.ConditionTrue {
				continue
			}
		}
		available = append(available, *t.node.release.DeepCopy())
	}
	r.AvailableUpdates, r.ConditionalUpdates = nilIfEmpty(available), nilIfEmpty(risky)
}

func nilIfEmpty[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return items
}

// indexRisks fills in the fields that refer to risks by name.
func (r *Recommendation) indexRisks() {
	gravity := func(risk configv1.ConditionalUpdateRisk) int {
		return slices.Index([]metav1.ConditionStatus{metav1.ConditionFalse, metav1.ConditionUnknown, metav1.ConditionTrue}, risk.Conditions[0].Status)
	}
	byName := map[string]configv1.ConditionalUpdateRisk{}
	for i := range r.ConditionalUpdates {
		update := &r.ConditionalUpdates[i]
		for _, risk := range update.Risks {
			update.RiskNames = append(update.RiskNames, risk.Name)
			known, seen := byName[risk.Name]
			if (seen && gravity(risk) > gravity(known)) || (!seen && len(byName) < maxStatusRisks) {
				byName[risk.Name] = risk
			}
		}
	}
	r.ConditionalUpdateRisks = deepCopies(slices.SortedFunc(maps.Values(byName), compareRiskNames))
}

func (r Recommendation) clone() Recommendation {
	return Recommendation{
		Current:                *r.Current.DeepCopy(),
		AvailableUpdates:       deepCopies(r.AvailableUpdates),
		ConditionalUpdates:     deepCopies(r.ConditionalUpdates),
		ConditionalUpdateRisks: deepCopies(r.ConditionalUpdateRisks),
		Omitted:                slices.Clone(r.Omitted),
	}
}
