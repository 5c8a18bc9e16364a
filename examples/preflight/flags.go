package main

import (
	"cmp"
	_ "embed"
	"errors"
	"slices"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/pools"
	"github.com/poolwright/poolwright/machineset"
)

var (
	//go:embed sample/stream.json
	sampleStream []byte
	//go:embed sample/limits.yaml
	sampleLimits []byte

	sampleTypes = []machineset.InstanceType{{Name: "m6i.xlarge", VCPUs: 4, MemoryMiB: 16384}, {Name: "m6i.2xlarge", VCPUs: 8, MemoryMiB: 32768}}
)

type arguments struct {
	installConfig, limits string
	facts                 *pools.Flags
	// ownImage says that a flag gives the boot image.
	ownImage        bool
	online, strict  bool
	endpoint, cloud string
}

func parseFlags(args []string, s cli.Streams) (given arguments, err error) {
	flags := s.Flags(usage)
	given.facts = pools.AddFlags(flags)
	flags.StringVar(&given.limits, "limits", "", "a `file` that lists limits as {quota, limit, inUse}")
	flags.BoolVar(&given.online, "online", false, "ask the cloud for its facts, limits and usage")
	flags.StringVar(&given.endpoint, "endpoint", "", "the `URL` to call in place of AWS's, Azure's or Google's own")
	flags.StringVar(&given.cloud, "cloud", "", "the OpenStack cloud's `name` in clouds.yaml")
	flags.BoolVar(&given.strict, "strict", false, "exit 1 for an unknown outcome too")

	given.installConfig, err = cli.Parse(flags, args)
	given.ownImage = flags.Lookup("image").Value.String()+flags.Lookup("stream").Value.String() != ""
	switch {
	case err != nil:
	case given.online && given.installConfig == "":
		err = errors.New("-online needs an install-config of your own")
	case given.online && given.limits != "":
		err = errors.New("give -online or -limits, not both")
	case !given.online && given.endpoint+given.cloud != "":
		err = errors.New("-endpoint and -cloud need -online")
	default:
		err = given.facts.CheckStdin(given.installConfig, given.limits)
	}
	return given, err
}

// load reads the install-config and the facts that flags give.
func (a arguments) load(s cli.Streams) (pools.Install, error) {
	install, err := a.facts.Load(s, a.installConfig)
	if err != nil {
		return install, err
	}
	// The installer has not chosen an infra ID yet, and quota does not depend on it.
	var infraID *string
	switch {
	case install.AWS != nil:
		infraID = &install.AWS.InfraID
	case install.Azure != nil:
		infraID = &install.Azure.InfraID
	case install.GCP != nil:
		infraID = &install.GCP.InfraID
	case install.VSphere != nil:
		infraID = &install.VSphere.InfraID
	case install.Nutanix != nil:
		infraID = &install.Nutanix.InfraID
	case install.IBMCloud != nil:
		infraID = &install.IBMCloud.InfraID
	default:
		infraID = &install.OpenStack.InfraID
	}
	*infraID = cmp.Or(*infraID, "new")

	if a.installConfig == "" {
		install.AWS.InstanceTypes = slices.Concat(sampleTypes, install.AWS.InstanceTypes)
		if !a.ownImage {
			install.Streams, err = bootimage.Parse(sampleStream)
		}
	}
	return install, err
}
