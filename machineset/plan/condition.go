package plan

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
)

// The types of this package's conditions.
const (
	// ConditionSynced is the type of [Plan.Condition].
	ConditionSynced = "Synced"
	// ConditionMachinesReady is the type of [PoolStatus.Condition].
	ConditionMachinesReady = "MachinesReady"
	// ConditionMachinesUpToDate is the type of [PoolStatus.UpToDateCondition].
	ConditionMachinesUpToDate = "MachinesUpToDate"
)

// The reasons that only conditions have.
const (
	ReasonSynced   Reason = "Synced"
	ReasonWriting  Reason = "Writing"
	ReasonReady    Reason = "Ready"
	ReasonNotReady Reason = "NotReady"
	ReasonUpToDate Reason = "UpToDate"
	ReasonOutdated Reason = "Outdated"
)

// Condition is true, with [ReasonReady], when every zone has as many ready machines as
// it should. Otherwise it has [ReasonNotReady]. Its message ends with the commonest failure.
func (s PoolStatus) Condition() metav1.Condition {
	status, reason := metav1.ConditionTrue, ReasonReady
	var zones []string
	short := s.Ready < s.Wanted && len(s.Zones) > 0
	for _, zone := range s.Zones {
		if short = short || zone.Ready < zone.Wanted; zone.Zone != "" {
			zones = append(zones, fmt.Sprintf("%s %d/%d", zone.Zone, zone.Ready, zone.Wanted))
		}
	}
	if short {
		status, reason = metav1.ConditionFalse, ReasonNotReady
	}
	message := fmt.Sprintf("%d ready of %d wanted, %d existing", s.Ready, s.Wanted, s.Replicas)
	if len(zones) > 0 {
		message += ": " + strings.Join(zones, ", ")
	}
	if len(s.Failures) > 0 {
		message += "; " + s.Failures[0].String()
	}
	return report.Condition(ConditionMachinesReady, status, reason, message)
}

// UpToDateCondition is true, with [ReasonUpToDate], when every machine is as the pool
// would make it now, and unknown, with [ReasonMachinesUnknown], if that cannot be told.
// Otherwise its reason is [ReasonRollingOut], [ReasonReplacementsHeld],
// [ReasonRolloutStuck] or, if nothing replaces the machines, [ReasonOutdated].
func (s PoolStatus) UpToDateCondition() metav1.Condition {
	reason := cmp.Or(s.Rollout.Reason, ReasonMachinesUnknown)
	statuses := map[Reason]metav1.ConditionStatus{ReasonUpToDate: metav1.ConditionTrue, ReasonMachinesUnknown: metav1.ConditionUnknown}
	return report.Condition(ConditionMachinesUpToDate, cmp.Or(statuses[reason], metav1.ConditionFalse), reason, s.Rollout.Message)
}

// maxNotesInCondition keeps a message readable.
const maxNotesInCondition = 5

// Condition is true, with [ReasonSynced], when the plan is [Plan.Done]. Otherwise
// its reason is that of the first refused note, or else of the first held one, or
// else [ReasonWriting].
func (p Plan) Condition() metav1.Condition {
	var reason Reason
	var lines []string
	for _, outcome := range []Outcome{Refused, Held} {
		for _, note := range p.Notes {
			if note.Outcome == outcome {
				reason, lines = cmp.Or(reason, note.Reason), append(lines, fmt.Sprintf("%s %s: %s", note.Kind, note.Name, note.Message))
			}
		}
	}
	switch {
	case len(lines) > 0:
		return report.Condition(ConditionSynced, metav1.ConditionFalse, reason, report.Some(lines, maxNotesInCondition, "\n"))
	case len(p.Writes) > 0:
		return report.Condition(ConditionSynced, metav1.ConditionFalse, ReasonWriting, p.summary())
	}
	return report.Condition(ConditionSynced, metav1.ConditionTrue, ReasonSynced, "the live objects agree with the pool")
}
