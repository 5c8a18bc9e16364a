// Provider plans a pool on a made-up cloud that is added from outside the library.
package main

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/provider/rackcloud"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

const usage = `
Usage: provider [flags]

Builds a pool on the made-up cloud of package rackcloud, plans it for an empty
cluster, and counts the machines that the plan adds, as a quota check would.`

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	flags := s.Flags(usage)
	size := flags.String("size", "large", "the machines' `size`")
	racks := flags.String("racks", "r1,r2", "the `racks` to spread over, with commas between them")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q; this program reads no file", flags.Arg(0))
	}

	provider := rackcloud.Provider{InfraID: "demo", Image: "coreos-9.6", Size: *size, Racks: strings.Split(*racks, ",")}
	pool, err := machineset.Build(machineset.Pool{Name: "worker"}, provider, machineset.Options{})
	if err != nil {
		return err
	}
	changes, err := plan.Diff([]machineset.Result{pool}, []runtime.Object{}, plan.Options{})
	if err != nil {
		return err
	}
	machines, err := quota.Machines(changes.Growth)
	if err != nil {
		return err
	}

	text := changes.String() + "\n"
	for _, m := range machines {
		text += fmt.Sprintf("%s: %d of size %s in rack %s\n", m.Platform, m.Replicas, m.InstanceType, m.Zone)
	}
	_, err = fmt.Fprint(s.Out, text)
	return err
}
