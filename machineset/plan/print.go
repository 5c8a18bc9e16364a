package plan

import (
	"fmt"
	"strings"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/internal/report"
)

// String gives a table of the writes and notes, the pools whose machines are outdated
// or fail, and then the totals. Its wording may change.
func (p Plan) String() string {
	var rows [][]string
	if len(p.Writes)+len(p.Notes) > 0 {
		rows = append(rows, []string{"ACTION", "OBJECT", "MACHINES", "REASON", "DETAIL"})
	}
	for _, w := range p.Writes {
		change := ""
		if w.Machines != 0 {
			change = fmt.Sprintf("%+d", w.Machines)
		}
		rows = append(rows, []string{string(w.Action), w.objectName(), change, string(w.Reason), w.detail()})
	}
	for _, n := range p.Notes {
		rows = append(rows, []string{string(n.Outcome), n.Kind + "/" + n.Name, "", string(n.Reason), withFields(n.Message, n.Fields)})
	}
	text := report.Table(rows)
	for _, pool := range p.Pools {
		if pool.UpToDate != nil && pool.Rollout.Reason != ReasonUpToDate {
			text += fmt.Sprintf("Pool %s: %s, with %d up to date and %d ready of %d wanted.\n",
				pool.Pool.Name, pool.Rollout.Reason, *pool.UpToDate, pool.Ready, pool.Wanted)
		}
		for _, failure := range pool.Failures {
			text += fmt.Sprintf("Pool %s: %s\n", pool.Pool.Name, failure)
		}
	}
	return text + p.summary()
}

func (p Plan) summary() string {
	if len(p.Writes) == 0 {
		return "Nothing to write."
	}
	return fmt.Sprintf("%s: adds %s, removes %d, replaces %d.", counted(int64(len(p.Writes)), "write"), machines(int64(p.Added)), p.Removed, p.Replaced)
}

// String gives the write on one line, for a log or an event.
func (w Write) String() string { return fmt.Sprintf("%s %s: %s", w.Action, w.objectName(), w.detail()) }

// String gives the note on one line, for a log or an event.
func (n Note) String() string {
	return fmt.Sprintf("%s %s/%s: %s", n.Outcome, n.Kind, n.Name, withFields(n.Message, n.Fields))
}

func (w Write) objectName() string {
	if object.IsNil(w.Object) {
		return "nothing"
	}
	return w.Object.GetObjectKind().GroupVersionKind().Kind + "/" + w.Object.GetName()
}

func (w Write) detail() string {
	if w.Reason != ReasonChanged {
		return w.Message // which says it all
	}
	return withFields(w.Message, w.Fields)
}

func withFields(message string, fields []string) string {
	if len(fields) == 0 {
		return message
	}
	return message + " (" + strings.Join(fields, ", ") + ")"
}

func machines(count int64) string { return counted(count, "machine") }

func counted(count int64, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
