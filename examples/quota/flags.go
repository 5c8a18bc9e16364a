package main

import (
	"errors"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/quota"
)

type arguments struct {
	objects, types, limits, running string
	json, strict, headroom          bool
	options                         quota.Options
}

func parseFlags(args []string, s cli.Streams) (given arguments, err error) {
	flags := s.Flags(usage)
	flags.StringVar(&given.types, "types", "", "a `FILE` that lists instance types as {name, vcpus, memoryMiB, family}")
	flags.StringVar(&given.limits, "limits", "", "a `FILE` that lists limits as {quota, limit, inUse}")
	flags.StringVar(&given.running, "running", "", "a `FILE` of the objects that run already, so that only the increase counts")
	flags.BoolVar(&given.options.Peak, "peak", false, "count each set at its autoscaling maximum plus surge")
	flags.BoolVar(&given.options.Bootstrap, "bootstrap", false, "add an installation's bootstrap machine")
	flags.BoolVar(&given.options.NewCluster, "new-cluster", false, "add an installation's security groups")
	flags.BoolVar(&given.options.NewNetwork, "new-network", false, "add an installation's network and gateways")
	flags.BoolVar(&given.headroom, "headroom", false, "also say how far each set could grow, if its machines are in use already")
	flags.BoolVar(&given.strict, "strict", false, "exit 1 for an unknown outcome too")
	flags.BoolVar(&given.json, "json", false, "print JSON instead of a table")

	given.objects, err = cli.Parse(flags, args)
	switch {
	case err != nil:
	case given.objects != "" && given.types == "":
		err = errors.New("give the machines' instance types with -types FILE")
	case given.objects == "" && given.types != "":
		err = errors.New("give a file of objects, or - for standard input")
	default:
		err = cli.CheckStdin(given.objects, given.types, given.limits, given.running)
	}
	return given, err
}
