// Command machinesets prints the machine objects for an install-config.
package main

import (
	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/pools"
	"github.com/poolwright/poolwright/machineset"
)

const usage = `Usage: machinesets [flags] [INSTALL_CONFIG]

Prints the compute pools' objects as YAML. With no file it uses a sample;
"-" reads standard input. It contacts nothing: give facts as flags or in a file.`

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	flags := s.Flags(usage)
	controlPlane := flags.Bool("control-plane", false, "print the control plane instead of the compute pools")
	facts := pools.AddFlags(flags)
	file, err := cli.Parse(flags, args)
	if err != nil {
		return err
	}
	install, err := facts.Load(s, file)
	if err != nil {
		return err
	}
	if *controlPlane {
		return printControlPlane(s, install)
	}
	results, err := install.BuildCompute(s)
	if err != nil {
		return err
	}
	var objects []machineset.Object
	for _, result := range results {
		objects = append(objects, result.Objects()...)
	}
	return cli.PrintObjects(s, objects)
}

func printControlPlane(s cli.Streams, install pools.Install) error {
	pool := install.ControlPlane()
	image, err := install.Image(pool)
	if err != nil {
		return err
	}
	plane, err := machineset.BuildControlPlane(pool.Spec, pool.Provider(image), pool.Options)
	if err != nil {
		return pools.Explain(err)
	}
	pools.Warn(s, plane.Warnings)
	return cli.PrintObjects(s, plane.Objects())
}
