// Command machinesets prints the machine objects for an install-config.
package main

import (
	"errors"
	"fmt"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/pools"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/installconfig"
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
	input, err := facts.Read(s, file)
	if err != nil {
		return err
	}
	config, err := installconfig.Parse(input.Data, input.Options)
	if err != nil {
		return fmt.Errorf("%s: %w", input.Label, err)
	}
	// An install-config lacks what the installer looks up, such as zones and the image.
	install, err := input.Complete(s, config)
	if err != nil {
		return err
	}
	if *controlPlane {
		return printControlPlane(s, install)
	}
	return printCompute(s, install)
}

func printCompute(s cli.Streams, install pools.Install) error {
	var objects []machineset.Object
	var errs []error
	for _, pool := range install.Compute() {
		image, err := install.Image(pool)
		if err != nil {
			return err
		}
		// clusterapi.Build builds for whichever API the pool names.
		result, err := clusterapi.Build(pool.Spec, pool.Provider(image), clusterapi.Options{
			Path:             pool.Options.Path,
			TaintPropagation: install.TaintPropagation,
			Deployments:      install.Deployments,
		})
		pools.Warn(s, result.Warnings)
		objects, errs = append(objects, result.Objects()...), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return pools.Explain(err)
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
