package servergroup

import (
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
)

// Outcome is what should happen to a group.
type Outcome string

// The outcomes.
const (
	// Create means that the group is wanted and missing.
	Create Outcome = "Create"
	// Keep means that the group stays as it is.
	Keep Outcome = "Keep"
	// Delete means that the group is the caller's, and nothing needs it.
	Delete Outcome = "Delete"
	// Conflict means that something is wrong which the caller may not, or
	// cannot, put right in Nova.
	Conflict Outcome = "Conflict"
)

// Reason says why a group has its [Outcome]. It fits a status condition.
type Reason string

// The reasons, each with its outcome.
const (
	// ReasonMissing (Create): no group has the wanted name.
	ReasonMissing Reason = "Missing"
	// ReasonAsWanted (Keep): this is the group to use for the wanted name.
	ReasonAsWanted Reason = "AsWanted"
	// ReasonHasMembers (Keep): the caller's group is not wanted, but holds servers.
	ReasonHasMembers Reason = "HasMembers"
	// ReasonInUse (Keep): the caller's group is not wanted, but a live object names it.
	ReasonInUse Reason = "InUse"
	// ReasonUnwanted (Delete): the caller's group is not wanted, and is empty.
	ReasonUnwanted Reason = "Unwanted"
	// ReasonDuplicate (Delete): the caller's group is empty, and another serves its name.
	ReasonDuplicate Reason = "Duplicate"
	// ReasonPolicyDiffers (Conflict): the group of the wanted name has another policy or rule.
	ReasonPolicyDiffers Reason = "PolicyDiffers"
	// ReasonNameShared (Conflict): a duplicate cannot be deleted, so the name is ambiguous.
	ReasonNameShared Reason = "NameShared"
	// ReasonTooFewHosts (Conflict): hard anti-affinity cannot place all the
	// members. This comes beside the decision to create or keep the group.
	ReasonTooFewHosts Reason = "TooFewHosts"
	// ReasonNotChecked is the reason of the zero Plan's condition.
	ReasonNotChecked Reason = "NotChecked"
)

// Decision is what should happen to one group, and why.
type Decision struct {
	// Outcome is what should happen.
	Outcome Outcome `json:"outcome"`
	// Reason says why, for programs.
	Reason Reason `json:"reason"`
	// Message says why, for people. Its wording may change between releases.
	Message string `json:"message"`
	// Group is the live group or, with no ID, the wanted one.
	Group Group `json:"group"`
}

// Plan is the result of [Diff]. The zero Plan, which comes with an error, says
// that nothing is known.
type Plan struct {
	// Decisions cover the wanted groups, sorted by name, and then the caller's
	// other groups, sorted by name and ID. Nobody else's groups are mentioned
	// unless they have a wanted name.
	Decisions []Decision `json:"decisions"`
}

// ErrPolicyDiffers means that a wanted group exists with another policy or rule.
var ErrPolicyDiffers = errors.New("the policy differs")

// ID returns the ID that new servers of the wanted group should use. It fails
// with [ErrPolicyDiffers] if the live group is not as wanted, and with
// [ErrNoMatch] if the group is yet to be created or was not wanted.
func (p Plan) ID(name string) (string, error) {
	for _, d := range p.Decisions {
		switch {
		case d.Group.Name != name:
		case d.Reason == ReasonAsWanted:
			return d.Group.ID, nil
		case d.Reason == ReasonPolicyDiffers:
			return "", fmt.Errorf("%s %q: %w: it %s", KindServerGroup, name, ErrPolicyDiffers, d.Message)
		}
	}
	return "", fmt.Errorf("%s %q: %w; add it to the wanted groups and carry out the plan", KindServerGroup, name, ErrNoMatch)
}

// ConditionServerGroupsReady is the type of [Plan.Condition].
const ConditionServerGroupsReady = "ServerGroupsReady"

// Condition is True if every wanted group exists and nothing is in conflict.
// Otherwise it is False, with the reason and message of the first conflict, or
// else of the first missing group. The zero Plan gives Unknown.
func (p Plan) Condition() metav1.Condition {
	status, reason, message := p.readiness()
	return metav1.Condition{Type: ConditionServerGroupsReady, Status: status, Reason: string(reason), Message: message}
}

func (p Plan) readiness() (metav1.ConditionStatus, Reason, string) {
	if p.Decisions == nil {
		return metav1.ConditionUnknown, ReasonNotChecked, "the server groups could not be checked"
	}
	for _, outcome := range []Outcome{Conflict, Create} {
		for _, d := range p.Decisions {
			if d.Outcome == outcome {
				return metav1.ConditionFalse, d.Reason, fmt.Sprintf("server group %q %s", d.Group.Name, d.Message)
			}
		}
	}
	return metav1.ConditionTrue, ReasonAsWanted, "every wanted server group exists"
}

// String returns a table with a row for each decision.
func (p Plan) String() string {
	rows := [][]string{{"OUTCOME", "NAME", "ID", "REASON", "MESSAGE"}}
	for _, d := range p.Decisions {
		rows = append(rows, []string{string(d.Outcome), d.Group.Name, d.Group.ID, string(d.Reason), d.Message})
	}
	return report.Table(rows)
}
