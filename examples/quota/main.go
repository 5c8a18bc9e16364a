// Command quota says what the machines in a file ask of a cloud's quotas, and
// whether they fit.
package main

import (
	"cmp"
	"fmt"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/verdict"
	"github.com/poolwright/poolwright/quota"
)

const usage = `
Usage: quota -types FILE [-limits FILE] [flags] OBJECTS

Adds up what the Machines, MachineSets, ControlPlaneMachineSets and
MachineDeployments in OBJECTS ask of each quota, and exits 1 if one is short.
Cluster API sets need their templates in the same file. A file named - is
standard input. With no files it runs on examples/quota/sample, which shows each
format. It contacts nothing.`

type output struct {
	Demand []quota.Need `json:"demand"`
	quota.Report
	Outcome  quota.Outcome `json:"outcome"`
	Headroom []room        `json:"headroom,omitempty"`
}

type room struct {
	Name string `json:"name"`
	quota.Room
}

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	given, err := parseFlags(args, s)
	if err != nil {
		return err
	}
	in, err := given.read(s)
	if err != nil {
		return err
	}

	report := quota.Check(in.machines, in.limits, in.options)
	out := output{Demand: quota.Demand(in.machines, in.options), Report: report, Outcome: report.Outcome()}
	if given.headroom {
		for _, set := range in.machines {
			out.Headroom = append(out.Headroom, room{set.Name, quota.Headroom([]quota.MachineInfo{set}, in.limits, in.options)})
		}
	}
	return cmp.Or(out.print(s, given.json), verdict.Err(report, given.strict))
}

func readMachines(s cli.Streams, file string) ([]quota.MachineInfo, error) {
	objects, err := s.ReadObjects(file, sampleObjects)
	if err != nil {
		return nil, err
	}
	machines, err := quota.Machines(objects)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cli.Label(file), err)
	}
	return machines, nil
}

func (o output) print(s cli.Streams, asJSON bool) error {
	if asJSON {
		return s.PrintJSON(o)
	}
	text := []byte(verdict.Text(o.Report))
	for _, room := range o.Headroom {
		text = fmt.Appendf(text, "%s: %s\n", room.Name, room.Message)
	}
	_, err := s.Out.Write(text)
	return err
}
