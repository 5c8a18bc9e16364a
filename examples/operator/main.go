// Command operator runs NodePools as Machine API or Cluster API sets. It is the
// program that docs/operator.md explains; start reading at nodepool/reconcile.go.
package main

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/operator/nodepool"
	"github.com/poolwright/poolwright/machineset/platform"
)

const usage = `Usage: operator (-kubeconfig FILE | -in-cluster) [-facts FILE] [-leader-elect]

Runs each NodePool as Machine API or Cluster API sets. On a real cluster that
starts real machines. It contacts only the cluster that a flag names, reads the
facts and boot images there, and needs no cloud credentials.

  kubectl apply -f examples/operator/config/example.poolwright.io_nodepools.yaml
  go run ./examples/operator -kubeconfig ~/.kube/config
  $EDITOR examples/operator/config/nodepool.yaml
  kubectl apply -f examples/operator/config/nodepool.yaml

To check quota, give it the limits and the instance types' sizes:

  go run ./examples/operator -facts examples/operator/config/quota.yaml -kubeconfig ~/.kube/config

To see it work against an API server on loopback: e2e/run operator`

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	flags := s.Flags(usage)
	factsFile := flags.String("facts", "", "a YAML `file` of what only the cloud knows, such as quotas, or of all the cluster's facts")
	kubeconfig := flags.String("kubeconfig", "", "the `file` that names the cluster")
	inCluster := flags.Bool("in-cluster", false, "use the pod's service account")
	options := manager.Options{LeaderElectionID: "nodepools.example.poolwright.io", LeaderElectionReleaseOnCancel: true}
	flags.BoolVar(&options.LeaderElection, "leader-elect", false, "work only while holding a Lease, so that several replicas can run")
	flags.StringVar(&options.LeaderElectionNamespace, "leader-elect-namespace", "", "the `namespace` of that Lease (default: the pod's)")
	if len(args) == 0 {
		_, err := fmt.Fprintln(s.Out, usage)
		return err
	}
	extra, err := cli.Parse(flags, args)
	switch {
	case err != nil:
		return err
	case extra != "":
		return fmt.Errorf("unexpected argument %q; this program takes only flags", extra)
	case *inCluster == (*kubeconfig != ""):
		return errors.New("give one of -kubeconfig and -in-cluster")
	case options.LeaderElection && !*inCluster && options.LeaderElectionNamespace == "":
		return errors.New("outside a pod, -leader-elect needs -leader-elect-namespace")
	}
	facts, err := readFacts(s, *factsFile)
	if err != nil {
		return err
	}
	config, err := loadConfig(*kubeconfig)
	if err != nil {
		return err
	}
	log.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(s.Err, nil)))
	return serve(config, options, facts)
}

func readFacts(s cli.Streams, file string) (facts nodepool.Facts, err error) {
	if file == "" {
		return facts, nil
	}
	if err := s.ReadInto(file, nil, &facts); err != nil {
		return facts, err
	}
	if facts.Cluster != (platform.Cluster{}) && facts.Type() == "" {
		return facts, fmt.Errorf("%s names several clouds; keep the cluster's own", cli.Label(file))
	}
	return facts, nil
}

// loadConfig has no fallback, so that the operator never reaches a cluster by accident.
func loadConfig(kubeconfig string) (*rest.Config, error) {
	if kubeconfig == "" {
		return rest.InClusterConfig()
	}
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: kubeconfig}).Load()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if err != nil {
		return nil, fmt.Errorf("%s names no usable cluster: %w", kubeconfig, err)
	}
	return config, nil
}

func serve(config *rest.Config, options manager.Options, facts nodepool.Facts) error {
	options.Scheme = runtime.NewScheme()
	if err := nodepool.AddToScheme(options.Scheme); err != nil {
		return err
	}
	options.Metrics.BindAddress = "0" // off, so that the operator listens on no port
	config.QPS = -1                   // the API server does the throttling
	mgr, err := manager.New(config, options)
	if err != nil {
		return err
	}
	ctx := signals.SetupSignalHandler()
	if err := (&nodepool.Reconciler{Client: mgr.GetClient(), Facts: facts}).SetupWithManager(ctx, mgr); err != nil {
		return err
	}
	return mgr.Start(ctx)
}
