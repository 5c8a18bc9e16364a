package main

import (
	"cmp"
	"errors"
	"strings"

	promapi "github.com/prometheus/client_golang/api"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/updates"
)

const usage = `
Usage: updates [-upstream URL_OR_FILE -channel CHANNEL -version VERSION] [flags]

Shows the updates that are recommended for a cluster or, with -to, the path to a version.
Without -upstream it uses a sample graph. Try: updates -to 4.22.1 -pool gpu=4.18.9`

const anonymous = "00000000-0000-0000-0000-000000000000"

type input struct {
	upstream   string
	cluster    updates.Cluster
	prometheus promapi.Client
	json       bool
	strict     bool
	target     string
	via        cli.List
	pools      []updates.NodePool
}

func parseFlags(args []string, s cli.Streams) (input, error) {
	var in input
	flags := s.Flags(usage)
	flags.StringVar(&in.upstream, "upstream", "", "the update service's URL, or a `file` that holds a graph (- for standard input)")
	flags.StringVar(&in.cluster.Channel, "channel", "", "the cluster's channel, such as stable-4.20")
	flags.StringVar(&in.cluster.Version, "version", "", "the cluster's version, such as 4.20.3")
	flags.StringVar(&in.cluster.Architecture, "arch", "amd64", "the cluster's architecture, or Multi")
	flags.StringVar(&in.cluster.DesiredArchitecture, "desired-arch", "", "Multi, to move to a multi-architecture release")
	flags.StringVar(&in.cluster.ID, "cluster-id", anonymous, "the cluster's `UUID`; required with -hosted")
	flags.BoolVar(&in.cluster.Hosted, "hosted", false, "put the cluster's ID into queries")
	flags.Var((*cli.List)(&in.cluster.AcceptedRisks), "accept-risk", "accept the risk of this `name`; can be repeated")
	prometheus := flags.String("prometheus", "", "the `URL` of the Prometheus that answers queries; without it they fail")
	flags.BoolVar(&in.json, "json", false, "print JSON")
	flags.BoolVar(&in.strict, "strict", false, "exit 2 if no updates could be retrieved, and 3 if a fault in the graph left some out")
	flags.StringVar(&in.target, "to", "", "show the path to this `version`")
	flags.Var(&in.via, "via", "another `channel` for the path, or CHANNEL=URL_OR_FILE if it is not at -upstream; can be repeated")
	flags.Func("pool", "a node pool that must follow the path, as `NAME=VERSION`; can be repeated", in.addPool)
	if err := flags.Parse(args); err != nil {
		return in, err
	}
	if flags.NArg() > 0 {
		return in, errors.New("unexpected argument: give the graph with -upstream")
	}
	if in.target == "" && len(in.via)+len(in.pools) > 0 {
		return in, errors.New("-via and -pool describe a path: give its target with -to")
	}
	if in.target != "" && in.strict {
		return in, errors.New("-strict is for the list of updates: -to already exits 1 if it finds no path")
	}
	in.setDefaults()
	return in, in.connect(*prometheus)
}

func (in *input) addPool(value string) error {
	name, version, found := strings.Cut(value, "=")
	if !found {
		return errors.New("want NAME=VERSION")
	}
	in.pools = append(in.pools, updates.NodePool{Name: name, Version: version})
	return nil
}

func (in *input) setDefaults() {
	if in.cluster.Hosted && in.cluster.ID == anonymous {
		in.cluster.ID = "" // its queries would match no metric, and might read as safe
	}
	if in.upstream == "" {
		in.cluster.Channel, in.cluster.Version = cmp.Or(in.cluster.Channel, "eus-4.22"), cmp.Or(in.cluster.Version, "4.20.1")
	}
}

func (in *input) connect(prometheus string) error {
	if prometheus == "" {
		return nil
	}
	client, err := promapi.NewClient(promapi.Config{Address: prometheus})
	if err != nil || !isURL(prometheus) { // err would quote any credentials
		return errors.New("-prometheus must be a URL such as http://localhost:9090")
	}
	in.prometheus = client
	return nil
}
