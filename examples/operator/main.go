// Command operator runs NodePools as Machine API or Cluster API sets. It is the
// program that docs/operator.md explains; start reading at nodepool/reconcile.go.
package main

import (
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/poolwright/poolwright/examples/internal/cli"
	"github.com/poolwright/poolwright/examples/operator/nodepool"
)

const usage = `Usage: operator -facts FILE (-kubeconfig FILE | -in-cluster)

Runs each NodePool as Machine API or Cluster API sets. On a real cluster that
starts real machines. It contacts only the cluster that a flag names.

  kubectl apply -f examples/operator/config/example.poolwright.io_nodepools.yaml
  $EDITOR examples/operator/config/facts.yaml examples/operator/config/nodepool.yaml
  go run ./examples/operator -facts examples/operator/config/facts.yaml -kubeconfig ~/.kube/config
  kubectl apply -f examples/operator/config/nodepool.yaml

To see it work against an API server on loopback: e2e/run operator`

func main() { cli.Main(run) }

func run(args []string, s cli.Streams) error {
	flags := s.Flags(usage)
	factsFile := flags.String("facts", "", "a YAML `file` of the cluster's facts and quotas")
	kubeconfig := flags.String("kubeconfig", "", "the `file` that names the cluster")
	inCluster := flags.Bool("in-cluster", false, "use the pod's service account")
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
	case *factsFile == "" || *inCluster == (*kubeconfig != ""):
		return errors.New("give -facts, and one of -kubeconfig and -in-cluster")
	}
	var facts nodepool.Facts
	if err := s.ReadInto(*factsFile, nil, &facts); err != nil {
		return err
	}
	if err := facts.Validate(); err != nil {
		return fmt.Errorf("%s: %w", cli.Label(*factsFile), err)
	}
	config, err := loadConfig(*kubeconfig)
	if err != nil {
		return err
	}
	log.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(s.Err, nil)))
	return serve(config, facts)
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

func serve(config *rest.Config, facts nodepool.Facts) error {
	scheme := runtime.NewScheme()
	if err := nodepool.AddToScheme(scheme); err != nil {
		return err
	}
	config.QPS = -1 // the API server does the throttling
	mgr, err := manager.New(config, manager.Options{
		Scheme: scheme,
		// A resync covers what no watch reports, such as the end of a name clash.
		Cache: cache.Options{SyncPeriod: new(5 * time.Minute)},
		// "0" turns these servers off, so the operator listens on no port.
		Metrics:                metrics.Options{BindAddress: "0"},
		HealthProbeBindAddress: "0",
	})
	if err != nil {
		return err
	}
	if err := (&nodepool.Reconciler{Client: mgr.GetClient(), Facts: facts}).SetupWithManager(mgr); err != nil {
		return err
	}
	return mgr.Start(signals.SetupSignalHandler())
}
