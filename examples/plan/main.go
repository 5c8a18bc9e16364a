// Command plan prints the writes that would bring a cluster's live objects into
// line with an install-config's compute pools.
package main

import (
	_ "embed"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/pools"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
)

const usage = `Usage: plan [flags] [-live OBJECTS INSTALL_CONFIG]

Prints the writes that would bring the live objects into line with the compute
pools. With no files it uses a sample; "-" reads standard input. It contacts and
changes nothing. To get the live objects:

  oc get machinesets.machine.openshift.io,machineautoscalers -A -o yaml

For -roll, and to see why machines fail, add machines.machine.openshift.io. Make
the writes, wait for the machines, and plan again until no note is left.`

//go:embed live.yaml
var sampleLive []byte

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	var options plan.Options
	var rollout plan.Rollout
	var deleted cli.List
	flags := s.Flags(usage)
	liveFile := flags.String("live", "", "a `file` of the cluster's sets, autoscalers, machine templates and Machines")
	asJSON := flags.Bool("json", false, "print the writes as JSON, with their objects; notes go to standard error")
	flags.StringVar(&options.Owner, "owner", plan.DefaultOwner, "the `name` that marks objects as ours")
	flags.BoolVar(&options.Adopt, "adopt", false, "take over unowned sets that have the wanted names")
	flags.BoolVar(&options.KeepImage, "keep-image", false, "leave the boot images of live sets alone")
	flags.BoolVar(&options.ShrinkAtOnce, "shrink-at-once", false, "do not wait for new machines before removing those that they replace")
	flags.Var(&deleted, "delete", "a `pool` to remove, which the install-config no longer has; can be repeated")
	roll := flags.Bool("roll", false, "replace outdated machines; the live objects must include the Machines")
	flags.Func("max-surge", "with -roll, the `count` or percentage of machines that may exist beyond a pool's size (default 1)", budget(&rollout.MaxSurge))
	flags.Func("max-unavailable", "with -roll, the `count` or percentage of a pool's machines that may be unready (default 0)", budget(&rollout.MaxUnavailable))
	flags.BoolVar(&rollout.NewImage, "new-image", false, "with -roll, also replace machines that differ only in their boot image")
	flags.BoolVar(&options.HoldReplacements, "hold-replacements", false, "replace no machines for now")
	facts := pools.AddFlags(flags)
	file, err := cli.Parse(flags, args)
	switch {
	case err != nil:
		return err
	case file != "" && *liveFile == "":
		return errors.New("give the cluster's objects with -live; an empty file means that there are none")
	case !*roll && rollout != (plan.Rollout{}):
		return errors.New("-max-surge, -max-unavailable and -new-image are for a rollout; add -roll")
	}
	if err := facts.CheckStdin(file, *liveFile); err != nil {
		return err
	}
	install, err := facts.Load(s, file)
	if err != nil {
		return err
	}
	live, err := s.ReadObjects(*liveFile, sampleLive)
	if err != nil {
		return err
	}
	var running []string
	for _, obj := range live {
		if obj, ok := obj.(machineset.Object); ok {
			running = append(running, obj.GetLabels()[machineset.PoolLabel])
		}
	}
	want, err := install.BuildCompute(s, running...)
	if err != nil {
		return err
	}
	if len(live) == 0 {
		s.Notef("warning: %s holds no objects, so the cluster is taken to have none", cli.Label(*liveFile))
	}
	for _, name := range deleted {
		options.Delete = append(options.Delete, plan.PoolID{Cluster: want[0].Cluster.InfraID, Name: name})
	}
	if *roll {
		options.Pools = map[string]plan.PoolOptions{}
		for _, result := range want {
			options.Pools[result.Pool.Name] = plan.PoolOptions{Rollout: &rollout}
		}
	}
	changes, err := plan.Diff(want, live, options)
	if err != nil {
		return err
	}
	for _, status := range changes.Pools[len(want):] {
		if len(status.Zones) == 0 {
			s.Notef("warning: owner %q has no set of pool %q to delete", options.Owner, status.Pool.Name)
		}
	}
	if *asJSON {
		return printJSON(s, changes)
	}
	_, err = fmt.Fprintln(s.Out, changes)
	return err
}

func budget(target **intstr.IntOrString) func(string) error {
	return func(text string) error {
		*target = new(intstr.Parse(text))
		return nil
	}
}

func printJSON(s cli.Streams, changes plan.Plan) error {
	type write struct {
		Action   plan.Action       `json:"action"`
		Kind     string            `json:"kind"`
		Name     string            `json:"name"`
		Reason   plan.Reason       `json:"reason"`
		Message  string            `json:"message"`
		Effect   plan.Effect       `json:"effect"`
		Machines int32             `json:"machines"`
		Fields   []string          `json:"fields"`
		Object   machineset.Object `json:"object"`
	}
	writes := make([]write, len(changes.Writes))
	for i, w := range changes.Writes {
		kind := w.Object.GetObjectKind().GroupVersionKind().Kind
		writes[i] = write{w.Action, kind, w.Object.GetName(), w.Reason, w.Message, w.Effect, w.Machines, append([]string{}, w.Fields...), w.Object}
	}
	for _, note := range changes.Notes {
		s.Notef("%s", note)
	}
	return s.PrintJSON(writes)
}
