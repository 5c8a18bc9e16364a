// Command preflight takes an install-config to facts, boot images and
// MachineSets, and says whether the cluster would fit the cloud's quota.
package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/internal/pools"
	"github.com/poolwright/poolwright/examples/internal/verdict"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
)

const usage = `
Usage: preflight -stream FILE -online [flags] INSTALL_CONFIG
       preflight -stream FILE -facts FILE -limits FILE [flags] INSTALL_CONFIG

Builds the cluster's machines and checks them, with the bootstrap machine and
the network, against the quota. It exits 1 if one is short. With no file it uses
a sample; "-" reads standard input.

It contacts nothing without -online, and then only reads. Credentials come from:

  AWS        eval "$(aws configure export-credentials --format env)"
  Azure      export AZURE_ACCESS_TOKEN=$(az account get-access-token --query accessToken -o tsv)
             and -subscription
  GCP        export CLOUDSDK_AUTH_ACCESS_TOKEN=$(gcloud auth print-access-token)
  OpenStack  the entry of clouds.yaml that -cloud or OS_CLOUD names`

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	given, err := parseFlags(args, s)
	if err != nil {
		return err
	}
	install, err := given.load(s)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	readLimits, err := given.lookUp(ctx, s, install.Config)
	if err != nil {
		return err
	}

	objects, err := build(s, install)
	if err != nil {
		return err
	}
	machines, err := quota.Machines(objects)
	if err != nil {
		return err
	}
	options := installation(install)
	limits, err := readLimits(quota.Demand(machines, options))
	if err != nil {
		return err
	}
	report := quota.Check(machines, limits, options)

	_, err = fmt.Fprintf(s.Out, "%s\n%s\n%s", images(install), table(machines), verdict.Text(report))
	return cmp.Or(err, verdict.Err(report, given.strict))
}

// build returns the objects of the control plane and of every compute pool.
func build(s cli.Streams, install pools.Install) ([]machineset.Object, error) {
	compute, err := install.BuildCompute(s)
	if err != nil {
		return nil, err
	}
	masters := install.ControlPlane()
	image, err := install.Image(masters)
	if err != nil {
		return nil, err
	}
	plane, err := machineset.BuildControlPlane(masters.Spec, masters.Provider(image), masters.Options)
	pools.Warn(s, plane.Warnings)
	objects := plane.Objects()
	for _, pool := range compute {
		objects = append(objects, pool.Objects()...)
	}
	return objects, pools.Explain(err)
}

// installation counts all that a new cluster needs. The installer makes a network unless it is given one.
func installation(install pools.Install) quota.Options {
	options := quota.Options{Bootstrap: true, NewCluster: true, InstanceTypes: install.Cluster().InstanceTypes()}
	switch {
	case install.AWS != nil:
		options.NewNetwork = len(install.AWS.Subnets) == 0
	case install.OpenStack != nil:
		options.NewNetwork = install.OpenStack.Port == nil
	}
	return options
}
