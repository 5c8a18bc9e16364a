// Package report words results for people: tables, shortened lists and conditions.
package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Table lines up the cells of its rows, and ends each row with a newline. An empty cell shows as a dash.
func Table(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cmp.Or(oneLine.Replace(cell), "-")
		}
		_, _ = fmt.Fprintln(columns, strings.Join(cells, "\t")) // a Builder never fails
	}
	_ = columns.Flush()
	return text.String()
}

// oneLine keeps text that came from outside from making cells and rows of its own.
var oneLine = strings.NewReplacer("\t", " ", "\n", " ", "\r", " ", "\v", " ", "\f", " ")

// Some joins the first few items, and says how many more there are.
func Some(items []string, most int, separator string) string {
	if len(items) <= most {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:most], separator), separator, len(items)-most)
}

// Condition returns a condition whose message is cut, at a whole character, to what an API server takes.
func Condition[Reason ~string](conditionType string, status metav1.ConditionStatus, reason Reason, message string) metav1.Condition {
	const maxMessage = 32768
	return metav1.Condition{Type: conditionType, Status: status, Reason: string(reason), Message: Cut(message, maxMessage, "...")}
}

// Cut shortens a text of more than so many bytes, at a whole character, so that it fits with an ellipsis.
func Cut(text string, most int, ellipsis string) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most-len(ellipsis)], "") + ellipsis
}
