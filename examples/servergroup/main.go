// Command servergroup resolves OpenStack server groups, and plans or makes the
// groups that a file asks for.
package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/gophercloud/gophercloud/v2/openstack/config"
	"github.com/gophercloud/gophercloud/v2/openstack/config/clouds"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/client/openstackclient"
	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/servergroup"
)

const usage = `
Usage: servergroup [-cloud NAME [-apply]] [-json] [FILE]

Resolves the filters in FILE, and says which server groups to create, keep and
delete. FILE has the keys resolve, wanted, hosts, created, inUse and live, which
examples/servergroup/sample.yaml explains; "-" is standard input. With no FILE
it uses that sample. It contacts nothing without -cloud, and changes nothing
without -apply.`

//go:embed sample.yaml
var sample []byte

type input struct {
	Resolve []servergroup.Filter `json:"resolve"`
	Wanted  []servergroup.Wanted `json:"wanted"`
	Hosts   int32                `json:"hosts"`
	Created []string             `json:"created"`
	InUse   []servergroup.Filter `json:"inUse"`
	Live    []servergroup.Group  `json:"live"`
}

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	flags := s.Flags(usage)
	cloud := flags.String("cloud", "", "list the groups from the cloud that has this `name` in clouds.yaml")
	apply := flags.Bool("apply", false, "create and delete groups in that cloud")
	asJSON := flags.Bool("json", false, "print JSON instead of tables")
	file, err := cli.Parse(flags, args)
	if err != nil {
		return err
	}
	if *apply && (*cloud == "" || file == "") {
		return errors.New("-apply needs -cloud and a FILE of your own")
	}
	in, err := read(s, file)
	if err != nil {
		return err
	}

	var out output
	if *cloud == "" {
		out, err = preview(in)
	} else {
		out, err = online(in, *cloud, *apply)
	}
	// Print even after an error: what was created by then must be recorded.
	return errors.Join(err, out.print(s, *asJSON))
}

func read(s cli.Streams, file string) (input, error) {
	var in input
	if err := s.ReadInto(file, sample, &in); err != nil {
		return in, err
	}
	var errs field.ErrorList
	for i, filter := range in.Resolve {
		errs = append(errs, filter.Validate(field.NewPath("resolve").Index(i))...)
	}
	for i, group := range in.Live {
		errs = append(errs, group.Policy.Validate(field.NewPath("live").Index(i).Child("policy"))...)
	}
	return in, errs.ToAggregate()
}

func (in input) options() servergroup.Options {
	return servergroup.Options{Created: in.Created, InUse: in.InUse, Hosts: in.Hosts, Path: field.NewPath("wanted")}
}

func preview(in input) (output, error) {
	plan, err := servergroup.Diff(in.Wanted, in.Live, in.options())
	if err != nil {
		return output{}, err
	}
	resolved, err := resolve(in.Resolve, in.Live)
	return output{Resolved: resolved, Plan: plan}, err
}

func resolve(filters []servergroup.Filter, live []servergroup.Group) ([]servergroup.Resource, error) {
	var resolved []servergroup.Resource
	var errs []error
	for _, filter := range filters {
		id, err := servergroup.Resolve(filter, live)
		errs = append(errs, err)
		if id != "" {
			resolved = append(resolved, servergroup.Resource{ID: id, Name: filter.Name})
		}
	}
	return resolved, errors.Join(errs...)
}

func online(in input, cloud string, apply bool) (output, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	defer cancel()
	client, err := connect(ctx, cloud)
	if err != nil {
		return output{}, fmt.Errorf("cloud %q: %w", cloud, err)
	}

	var ensured openstackclient.Ensured
	if apply {
		ensured, err = client.EnsureServerGroups(ctx, in.Wanted, in.options())
		in.Created = ensured.Created
	}
	out := output{Plan: ensured.Plan}
	if err == nil {
		in.Live, err = client.ServerGroups(ctx)
	}
	if err == nil {
		out, err = preview(in)
	}
	out.Done, out.Created = ensured.Done, ensured.Created
	return out, err
}

func connect(ctx context.Context, cloud string) (openstackclient.Client, error) {
	auth, endpoint, tlsConfig, err := clouds.Parse(clouds.WithCloudName(cloud))
	if err != nil {
		return openstackclient.Client{}, err
	}
	provider, err := config.NewProviderClient(ctx, auth, config.WithTLSConfig(tlsConfig))
	if err != nil {
		return openstackclient.Client{}, err
	}
	return openstackclient.New(provider, endpoint)
}
