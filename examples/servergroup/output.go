package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/servergroup"
)

type output struct {
	Done     []servergroup.Decision `json:"done,omitempty"`
	Resolved []servergroup.Resource `json:"resolved,omitempty"`
	Plan     servergroup.Plan       `json:"plan,omitzero"`
	Created  []string               `json:"created,omitzero"`
}

func (o output) print(s cli.Streams, asJSON bool) error {
	if o.Plan.Decisions == nil && o.Created == nil {
		return nil
	}
	if asJSON {
		return s.PrintJSON(o)
	}
	var text strings.Builder
	for _, d := range o.Done {
		fmt.Fprintf(&text, "%sd %s (%s)\n", d.Outcome, d.Group.Name, d.Group.ID)
	}
	for _, r := range o.Resolved {
		fmt.Fprintf(&text, "%s resolves to %s\n", cmp.Or(r.Name, "An ID"), r.ID)
	}
	if text.Len() > 0 {
		text.WriteString("\n")
	}
	text.WriteString(o.Plan.String())
	if o.Created != nil {
		fmt.Fprintf(&text, "\nPut this in the file for the next run:\ncreated: [%s]\n", strings.Join(o.Created, ", "))
	}
	_, err := fmt.Fprint(s.Out, text.String())
	return err
}
