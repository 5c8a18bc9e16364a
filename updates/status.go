package updates

import (
	"fmt"
	"slices"

	"github.com/blang/semver/v4"
	configv1 "github.com/openshift/api/config/v1"
)

// defaultMaxUpdates is the MaxItems of both lists in Status.
const defaultMaxUpdates = 100

// Status is the version of a cluster and its possible updates. As a field in the status of a resource, it gives
// the same JSON as status.version of a HyperShift HostedCluster and status.versionStatus of a HostedControlPlane.
//
// +kubebuilder:object:generate=true
type Status struct {
	// Desired is the release that the cluster is moving to, or has reached.
	//
	// +required
	Desired configv1.Release `json:"desired"`

	// History has the most recent updates, newest first.
	//
	// +optional
	// +listType=atomic
	History []configv1.UpdateHistory `json:"history,omitempty"`

	// ObservedGeneration is the generation of the spec that this status was made from.
	//
	// +required
	ObservedGeneration int64 `json:"observedGeneration"`

	// AvailableUpdates are the updates that are recommended for the cluster.
	//
	// +required
	// +nullable
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	AvailableUpdates []configv1.Release `json:"availableUpdates"`

	// ConditionalUpdates are the updates that have known risks, each with its Recommended condition.
	//
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=100
	ConditionalUpdates []configv1.ConditionalUpdate `json:"conditionalUpdates,omitempty"`
}

// runningVersion is the version that the control plane is known to have reached, or else the best guess.
func (s *Status) runningVersion() string {
	if s == nil {
		return ""
	}
	for _, entry := range s.History {
		if entry.State == configv1.CompletedUpdate {
			return entry.Version
		}
	}
	if len(s.History) > 0 {
		return s.History[0].Version
	}
	return s.Desired.Version
}

// fit makes s acceptable to a CRD whose lists hold limit items, and says what it cut.
func (s *Status) fit(limit int) (notes []string) {
	if limit <= 0 {
		limit = defaultMaxUpdates
	}
	if n := len(s.AvailableUpdates); n > limit {
		s.AvailableUpdates = newest(s.AvailableUpdates, limit, func(r configv1.Release) string { return r.Version })
		notes = append(notes, fmt.Sprintf("availableUpdates has the newest %d of %d.", limit, n))
	}
	if n := len(s.ConditionalUpdates); n > limit {
		s.ConditionalUpdates = newest(s.ConditionalUpdates, limit, func(u configv1.ConditionalUpdate) string { return u.Release.Version })
		notes = append(notes, fmt.Sprintf("conditionalUpdates has the newest %d of %d.", limit, n))
	}
	if s.AvailableUpdates == nil {
		s.AvailableUpdates = []configv1.Release{} // in a merge patch, null would delete this required field
	}
	return notes
}

// newest sorts items in place and returns the first limit. A version that does not parse counts as 0.0.0.
func newest[T any](items []T, limit int, versionOf func(T) string) []T {
	parsed := make(map[string]semver.Version, len(items))
	for _, item := range items {
		if v, err := semver.Parse(versionOf(item)); err == nil {
			parsed[versionOf(item)] = v
		}
	}
	slices.SortStableFunc(items, func(a, b T) int { return parsed[versionOf(b)].Compare(parsed[versionOf(a)]) })
	return items[:limit]
}
