package bootimage

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ConditionBootImagesUpToDate is the type of the condition that [Decisions.Condition] returns.
const ConditionBootImagesUpToDate = "BootImagesUpToDate"

// ReasonSeveralSkipped is the condition's reason when objects are skipped for different reasons.
const ReasonSeveralSkipped Reason = "SeveralSkipped"

// namesPerReason keeps a condition's message short in a cluster of any size.
const namesPerReason = 5

// Decisions are the answers for many objects.
type Decisions []Decision

// Condition is True only if every object is [Current], as it is when there are
// none: skipped is not up to date. Otherwise its reason is [ReasonOutdated] while
// any update is due, and then the reason that the skipped objects share, or
// [ReasonSeveralSkipped]. It does not depend on the order of the decisions.
func (decisions Decisions) Condition() metav1.Condition {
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
		message += fmt.Sprintf("; %s: %s", reason, someOf(behind[reason]))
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
	return metav1.Condition{Type: ConditionBootImagesUpToDate, Status: status, Reason: string(reason), Message: message}
}

func someOf(names []string) string {
	slices.Sort(names)
	if len(names) <= namesPerReason {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:namesPerReason], ", "), len(names)-namesPerReason)
}

// String returns a table with a row for each decision. Its layout may change.
func (decisions Decisions) String() string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(table, "NAME\tOUTCOME\tREASON\tMESSAGE") // a Builder never fails
	for _, d := range decisions {
		_, _ = fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", d.Name, d.Outcome, d.Reason, d.Message)
	}
	_ = table.Flush()
	return text.String()
}
