package quota

import (
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/report"
)

// ConditionWithinQuota is the type of a report's condition.
const ConditionWithinQuota = "WithinQuota"

// A Report has a row for each quota that machines need, in order of quota and scope.
type Report struct {
	Rows []Row `json:"rows"`
}

// Outcome is the worst of the rows'. With no rows nothing is needed, which fits.
func (r Report) Outcome() Outcome {
	for _, outcome := range []Outcome{Short, Unknown, Low} {
		if _, found := r.first(outcome); found {
			return outcome
		}
	}
	return Fits
}

func (r Report) first(outcome Outcome) (Row, bool) {
	if i := slices.IndexFunc(r.Rows, func(row Row) bool { return row.Outcome == outcome }); i >= 0 {
		return r.Rows[i], true
	}
	return Row{}, false
}

// messages returns those of the rows with the given outcomes, each once.
func (r Report) messages(outcomes ...Outcome) []string {
	var messages []string
	seen := map[string]bool{}
	for _, outcome := range outcomes {
		for _, row := range r.Rows {
			if row.Outcome == outcome && !seen[row.Message] {
				messages, seen[row.Message] = append(messages, row.Message), true
			}
		}
	}
	return messages
}

const maxConditionRows = 5

// Condition is True if the outcome is Fits or Low, False if it is Short, and
// otherwise Unknown. Its reason and message come from the rows with that outcome.
func (r Report) Condition() metav1.Condition {
	outcome, status := r.Outcome(), metav1.ConditionTrue
	switch outcome {
	case Fits:
		return report.Condition(ConditionWithinQuota, status, ReasonWithinLimit, "the machines fit the quota")
	case Short:
		status = metav1.ConditionFalse
	case Unknown:
		status = metav1.ConditionUnknown
	}
	row, _ := r.first(outcome)
	return report.Condition(ConditionWithinQuota, status, row.Reason, report.Some(r.messages(outcome), maxConditionRows, "\n"))
}

// String gives a table, and below it the message of each row that does not simply fit.
func (r Report) String() string {
	if len(r.Rows) == 0 {
		return "No quota is needed.\n"
	}
	rows := [][]string{{"QUOTA", "NEED", "IN USE", "LIMIT", "OUTCOME", "ASKED BY"}}
	for _, row := range r.Rows {
		need, inUse, limit := row.cells()
		rows = append(rows, []string{row.title(), need, inUse, limit, string(row.Outcome), report.Some(row.By, 2, ", ")})
	}
	text := report.Table(rows)
	if messages := r.messages(Short, Unknown, Low); len(messages) > 0 {
		text += "\n" + strings.Join(messages, "\n") + "\n"
	}
	return text
}

func (r Row) cells() (need, inUse, limit string) {
	need, inUse, limit = strconv.FormatInt(r.Need, 10), strconv.FormatInt(r.InUse, 10), strconv.FormatInt(r.Limit, 10)
	if r.Reason == ReasonUnknownInstanceType || r.Reason == ReasonNotChecked || r.Reason == ReasonNotOffered {
		need = strings.TrimPrefix(need+"+?", "0+")
	}
	if r.Limit == Unlimited {
		limit = "unlimited"
	}
	if r.Default {
		limit += " (default)"
	}
	if !r.Reported {
		return need, "?", "?"
	}
	return need, inUse, limit
}
