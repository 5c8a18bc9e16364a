package plan

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/poolwright/poolwright/internal/object"
)

// String gives a table of the writes and notes, and then the totals. Its wording may change.
func (p Plan) String() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) { _, _ = fmt.Fprintln(table, strings.Join(cells, "\t")) } // a Builder cannot fail
	if len(p.Writes)+len(p.Notes) > 0 {
		row("ACTION", "OBJECT", "MACHINES", "REASON", "DETAIL")
	}
	for _, w := range p.Writes {
		change := ""
		if w.Machines != 0 {
			change = fmt.Sprintf("%+d", w.Machines)
		}
		row(string(w.Action), w.objectName(), change, string(w.Reason), w.detail())
	}
	for _, n := range p.Notes {
		row(string(n.Outcome), n.Kind+"/"+n.Name, "", string(n.Reason), withFields(n.Message, n.Fields))
	}
	_ = table.Flush()
	return out.String() + p.summary()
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
