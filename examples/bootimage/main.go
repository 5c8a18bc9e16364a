// Bootimage decides, for each set of machines in a file, whether it should get a
// new boot image, and says why. It changes nothing.
package main

import (
	_ "embed"
	"errors"
	"fmt"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/examples/internal/cli"
)

const usage = `
Usage: bootimage -stream FILE [flags] OBJECTS

Decides which of the MachineSets, ControlPlaneMachineSets and MachineDeployments
in OBJECTS should get a new boot image. Cluster API sets need their templates in
the same file. A file named - is standard input. With no files, it runs on a sample.`

var (
	//go:embed stream.json
	sampleStream []byte
	//go:embed objects.yaml
	sampleObjects []byte
)

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	given, err := parseFlags(args, s)
	if err != nil {
		return err
	}
	streams, err := readStreams(s, given.stream)
	if err != nil {
		return err
	}
	options := given.options
	for _, file := range given.knownStreams {
		known, err := readStreams(s, file)
		if err != nil {
			return err
		}
		options.Known = append(options.Known, known)
	}
	objects, err := s.ReadObjects(given.objects, sampleObjects)
	if err != nil {
		return err
	}
	warnOfOverlooked(s, given.objects, objects)

	// A bad object is among the decisions too, so print them before failing.
	decisions, bad := bootimage.UpdateAll(streams, objects, options)

	switch {
	case len(decisions) == 0 && len(objects) > 0:
		return fmt.Errorf("%s holds no MachineSet, ControlPlaneMachineSet or MachineDeployment", cli.Label(given.objects))
	case given.json:
		err = s.PrintJSON(decisions)
	default:
		condition := decisions.Condition()
		_, err = fmt.Fprintf(s.Out, "%s\n%s=%s: %s\n", decisions, condition.Type, condition.Status, condition.Message)
	}
	return errors.Join(bad, err)
}

func readStreams(s cli.Streams, file string) (*bootimage.Streams, error) {
	data, err := s.ReadFile(file, sampleStream)
	if err != nil {
		return nil, err
	}
	streams, err := bootimage.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", cli.Label(file), err)
	}
	return streams, nil
}
