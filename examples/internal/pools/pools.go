// Package pools takes the example programs from an install-config, and from flags
// for what that file does not say, to pools that are ready to build.
package pools

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"slices"
	"strconv"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/installconfig"
)

// Flags are the ways to supply facts.
type Flags struct {
	deployments *clusterapi.Rollout

	facts, infraID, image, stream, zones, subscription, release string
}

// AddFlags registers them.
func AddFlags(flags *flag.FlagSet) *Flags {
	f := &Flags{}
	flags.StringVar(&f.facts, "facts", "", "a YAML `file` of what the installer would look up; see docs/install-config.md")
	flags.StringVar(&f.infraID, "infra-id", "", "the cluster's infrastructure `name`")
	flags.StringVar(&f.image, "image", "", "the boot `image`: an AMI ID; an Azure URN, resource ID or VHD URL; a GCP image path; elsewhere a name or URL")
	flags.StringVar(&f.stream, "stream", "", "a `file` with the release's stream or coreos-bootimages ConfigMap, to find each pool's image in")
	flags.StringVar(&f.zones, "zones", "", "the region's `zones`, with commas between them, or none")
	flags.StringVar(&f.subscription, "subscription", "", "the Azure subscription `ID`")
	flags.StringVar(&f.release, "release", "", "the OpenShift `version` that the install-config is for (default 5.0)")
	flags.BoolFunc("machine-deployments", "build Cluster API pools as MachineDeployments", func(value string) error {
		wanted, err := strconv.ParseBool(value)
		if f.deployments = nil; wanted {
			f.deployments = &clusterapi.Rollout{}
		}
		return err
	})
	return f
}

// CheckStdin is cli.CheckStdin for the flags' files and a program's others.
func (f *Flags) CheckStdin(others ...string) error {
	return cli.CheckStdin(append([]string{f.facts, f.stream}, others...)...)
}

// Input is an install-config that is yet to be parsed, and the facts that go with it.
type Input struct {
	Data    []byte
	Options installconfig.Options
	// Label names the file in a message.
	Label string

	flags *Flags
	known facts
}

// Read reads the named install-config and the facts, or the sample and its facts for "".
func (f *Flags) Read(s cli.Streams, file string) (Input, error) {
	if err := f.CheckStdin(file); err != nil {
		return Input{}, err
	}
	var known facts
	if f.facts != "" || file == "" {
		if err := s.ReadInto(f.facts, sampleFacts, &known); err != nil {
			return Input{}, err
		}
		known.zoneless = known.Zones != nil && len(known.Zones) == 0
	}
	known.InfraID, known.Image = cmp.Or(f.infraID, known.InfraID), cmp.Or(f.image, known.Image)
	known.SubscriptionID = cmp.Or(f.subscription, known.SubscriptionID)
	if f.zones != "" {
		known.setZones(f.zones)
	}
	data, err := s.ReadFile(file, sampleInstallConfig)
	options := installconfig.Options{InfraID: known.InfraID, Release: f.release}
	return Input{Data: data, Options: options, Label: cli.Label(file), flags: f, known: known}, err
}

// Install is an install-config with its facts filled in.
type Install struct {
	*installconfig.Config
	// Streams is nil without -stream.
	Streams *bootimage.Streams
	// Deployments is nil without -machine-deployments.
	Deployments *clusterapi.Rollout

	image machineset.Image
}

// Complete adds the facts to the parsed install-config, and prints its warnings.
func (in Input) Complete(s cli.Streams, config *installconfig.Config) (Install, error) {
	f, known := in.flags, in.known
	Warn(s, config.Warnings)
	if f.facts != "" && known.Zones == nil && !known.zoneless && needsAzureZones(config) {
		s.Notef("warning: %s lists no zones, so the region is taken to have none; write zones: [] to say so", cli.Label(f.facts))
		known.zoneless = true
	}
	known.complete(config)
	streams, err := f.readStreams(s)
	if err != nil {
		return Install{}, err
	}
	return Install{Config: config, Deployments: f.deployments, image: known.bootImage(config), Streams: streams}, nil
}

// Load reads, parses and completes an install-config, as examples/machinesets does in plain view.
func (f *Flags) Load(s cli.Streams, file string) (Install, error) {
	input, err := f.Read(s, file)
	if err != nil {
		return Install{}, err
	}
	config, err := installconfig.Parse(input.Data, input.Options)
	if err != nil {
		return Install{}, fmt.Errorf("%s: %w", input.Label, err)
	}
	return input.Complete(s, config)
}

// readStreams returns nil without -stream.
func (f *Flags) readStreams(s cli.Streams) (*bootimage.Streams, error) {
	switch {
	case f.stream == "":
		return nil, nil
	case f.image != "":
		return nil, errors.New("give -image or -stream, not both")
	}
	data, err := s.ReadFile(f.stream, nil)
	if err != nil {
		return nil, err
	}
	streams, err := bootimage.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cli.Label(f.stream), err)
	}
	return streams, nil
}

// Image returns what a pool boots unless the install-config names an image. A
// stream wins over the image in the facts file.
func (i Install) Image(pool installconfig.Pool) (machineset.Image, error) {
	if i.Streams == nil {
		return i.image, nil
	}
	resolved, err := bootimage.Resolve(i.Streams, pool.ImageQuery(), bootimage.ResolveOptions{})
	if err != nil {
		if osStream := pool.Spec.OSStream; osStream != "" && !slices.Contains(i.Streams.OSStreams(), osStream) {
			err = fmt.Errorf("%w\nif the stream is of a release before 5.0, say which with -release", err)
		}
		return machineset.Image{}, fmt.Errorf("pool %q: %w", pool.Spec.Name, err)
	}
	return resolved.Image, nil
}

// BuildCompute builds every compute pool, and reports the problems of all of them.
// The running ones are named, and get warnings where the facts object.
func (i Install) BuildCompute(s cli.Streams, running ...string) ([]machineset.Result, error) {
	var results []machineset.Result
	var errs []error
	for _, pool := range i.Compute() {
		image, err := i.Image(pool)
		if err != nil {
			return nil, err
		}
		result, err := clusterapi.Build(pool.Spec, pool.Provider(image), clusterapi.Options{
			Path:             pool.Options.Path,
			TaintPropagation: i.TaintPropagation,
			Deployments:      i.Deployments,
			Running:          slices.Contains(running, pool.Spec.Name),
		})
		results, errs = append(results, result), append(errs, err)
		Warn(s, result.Warnings)
	}
	return results, Explain(errors.Join(errs...))
}

// Warn prints a build's warnings.
func Warn(s cli.Streams, warnings []machineset.Warning) {
	for _, warning := range warnings {
		s.Notef("warning: %s", warning)
	}
}
