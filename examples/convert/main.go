// Command convert turns Machine API MachineSets into Cluster API objects, and back.
package main

import (
	_ "embed"
	"errors"
	"fmt"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/examples/internal/cli"
)

const usage = `
Usage: convert -infrastructure FILE [-subscription ID] [-allow-loss] OBJECTS

Prints each Machine API MachineSet in OBJECTS as a Cluster API MachineSet and
its template, and each Cluster API MachineSet, whose template must be there too,
as a Machine API one. "-" is standard input. Losses go to standard error. With
no arguments it converts a sample.`

var (
	//go:embed machineset.yaml
	sampleSet []byte
	//go:embed infrastructure.yaml
	sampleInfrastructure []byte
)

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	var (
		cluster machineapi.Cluster
		options machineapi.Options
	)
	flags := s.Flags(usage)
	infrastructure := flags.String("infrastructure", "", "the `file` that 'oc get infrastructure cluster -o yaml' prints")
	flags.StringVar(&cluster.AzureSubscriptionID, "subscription", "", "the `ID` of an Azure cluster's subscription")
	flags.StringVar(&cluster.AzureLocation, "location", "", "an Azure cluster's `region`")
	flags.StringVar(&cluster.AzureVirtualNetwork, "vnet", "", "the `name` of an Azure cluster's virtual network")
	flags.StringVar(&cluster.AzureLoadBalancer, "load-balancer", "", "the `name` of an Azure cluster's outbound load balancer")
	flags.StringVar(&cluster.GCPNetwork, "network", "", "the `name` of a GCP cluster's network")
	flags.StringVar(&cluster.GCPNetworkProjectID, "network-project", "", "the `ID` of the host project of a GCP cluster's shared VPC")
	flags.BoolVar(&options.AllowLoss, "allow-loss", false, "convert even if machines would behave differently")
	flags.BoolVar(&options.Unpaused, "unpaused", false, "print sets that start machines as soon as they are created")
	flags.BoolVar(&options.OneWay, "one-way", false, "save nothing for the way back")
	file, err := cli.Parse(flags, args)
	if err != nil {
		return err
	}
	if (file == "") != (*infrastructure == "") || file == "-" && *infrastructure == "-" {
		return errors.New("give both -infrastructure FILE and OBJECTS, at most one of them on standard input; see -h")
	}
	if cluster.Infrastructure, err = readInfrastructure(s, *infrastructure); err != nil {
		return err
	}
	sets, templates, err := readSets(s, file)
	if err != nil {
		return err
	}

	var converted []runtime.Object
	var failures []error
	for _, set := range sets {
		objects, losses, err := convert(set, templates, cluster, options)
		for _, loss := range losses {
			s.Notef("%s: %s", set.GetName(), loss)
		}
		if errors.Is(err, machineapi.ErrLoss) {
			err = fmt.Errorf("%w with -allow-loss", err)
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("MachineSet %q: %w", set.GetName(), err))
		}
		converted = append(converted, objects...)
	}
	if len(failures) > 0 {
		return errors.Join(failures...)
	}
	return cli.PrintObjects(s, converted)
}

func convert(set *unstructured.Unstructured, templates templates, cluster machineapi.Cluster, options machineapi.Options) ([]runtime.Object, []machineapi.Loss, error) {
	if set.GroupVersionKind().Group == machinev1beta1.GroupName {
		result, losses, err := machineapi.ToClusterAPI(set, cluster, options)
		return []runtime.Object{result.Template, result.MachineSet}, losses, err
	}
	template, err := templates.of(set)
	if err != nil {
		return nil, nil, err
	}
	result, losses, err := machineapi.ToMachineAPI(set, template, cluster, options)
	return []runtime.Object{result}, losses, err
}
