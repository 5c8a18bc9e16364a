package bootimage

import (
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
)

// ConditionBootImagesUpToDate is the type of the condition that [Decisions.Condition] returns.
const ConditionBootImagesUpToDate = "BootImagesUpToDate"

// ReasonSeveralSkipped is the condition's reason when objects are skipped for different reasons.
const ReasonSeveralSkipped Reason = "SeveralSkipped"

// ReasonNoSets is the condition's reason when there are no decisions, as after listing the wrong namespace.
const ReasonNoSets Reason = "NoSets"

// namesPerReason keeps a condition's message short in a cluster of any size.
const namesPerReason = 5

// Decisions are the answers for many objects.
type Decisions []Decision

// Condition is True only if every object is [Current]: skipped is not up to date.
// Otherwise its reason is [ReasonOutdated] while any update is due, and then the
// reason that the skipped objects share, or [ReasonSeveralSkipped]. With no
// decisions it is Unknown. It does not depend on the order of the decisions.
func (decisions Decisions) Condition() metav1.Condition {
	if len(decisions) == 0 {
		return report.Condition(ConditionBootImagesUpToDate, metav1.ConditionUnknown, ReasonNoSets, "no set was given, so no boot image was checked")
	}
	current, behind := 0, map[Reason][]string{}
	for _, d := range decisions {
		reason := d.Reason
		switch {
		case d.Outcome == Current:
			current++
			continue
		case d.Outcome == Updated:
			reason = ReasonOutdated
		case reason == "":
			reason = ReasonInvalidInput
		}
		behind[reason] = append(behind[reason], fmt.Sprintf("%.63s/%.253s", d.Kind, d.Name))
	}
	reasons := slices.Sorted(maps.Keys(behind))
	message := fmt.Sprintf("%d of %d boot images are up to date", current, len(decisions))
	for _, reason := range reasons {
		slices.Sort(behind[reason])
		message += fmt.Sprintf("; %s: %s", reason, report.Some(behind[reason], namesPerReason, ", "))
	}
	status, reason := metav1.ConditionFalse, ReasonSeveralSkipped
	switch {
	case len(reasons) == 0:
		status, reason = metav1.ConditionTrue, ReasonUpToDate
	case behind[ReasonOutdated] != nil:
		reason = ReasonOutdated
	case len(reasons) == 1:
		reason = reasons[0]
	}
	return report.Condition(ConditionBootImagesUpToDate, status, reason, message)
}

// String returns a table with a row for each decision. Its layout may change.
func (decisions Decisions) String() string {
	rows := [][]string{{"NAME", "OUTCOME", "REASON", "MESSAGE"}}
	for _, d := range decisions {
		rows = append(rows, []string{d.Name, string(d.Outcome), string(d.Reason), d.Message})
	}
	return report.Table(rows)
}
