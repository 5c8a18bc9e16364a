package quota

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

// What a condition's message holds at most, to stay well within what the API server takes.
const (
	maxConditionRows  = 5
	maxConditionBytes = 4096
)

// Condition is True if the outcome is Fits or Low, False if it is Short, and
// otherwise Unknown. Its reason and message come from the rows with that outcome.
func (r Report) Condition() metav1.Condition {
	outcome := r.Outcome()
	condition := metav1.Condition{Type: ConditionWithinQuota, Status: metav1.ConditionTrue}
	switch outcome {
	case Fits:
		condition.Reason, condition.Message = string(ReasonWithinLimit), "the machines fit the quota"
		return condition
	case Short:
		condition.Status = metav1.ConditionFalse
	case Unknown:
		condition.Status = metav1.ConditionUnknown
	}
	row, _ := r.first(outcome)
	condition.Reason, condition.Message = string(row.Reason), abridge(r.messages(outcome), maxConditionRows, "\n")
	if len(condition.Message) > maxConditionBytes {
		condition.Message = strings.ToValidUTF8(condition.Message[:maxConditionBytes], "")
	}
	return condition
}

// String gives a table, and below it the message of each row that does not simply fit.
func (r Report) String() string {
	if len(r.Rows) == 0 {
		return "No quota is needed.\n"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	line := func(cells ...string) { _, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) } // a Builder cannot fail
	line("QUOTA", "NEED", "IN USE", "LIMIT", "OUTCOME", "ASKED BY")
	for _, row := range r.Rows {
		need, inUse, limit := row.cells()
		line(row.title(), need, inUse, limit, string(row.Outcome), abridge(row.By, 2, ", "))
	}
	_ = table.Flush()
	if messages := r.messages(Short, Unknown, Low); len(messages) > 0 {
		text.WriteString("\n" + strings.Join(messages, "\n") + "\n")
	}
	return text.String()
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

func abridge(items []string, most int, separator string) string {
	if len(items) <= most {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:most], separator), separator, len(items)-most)
}
