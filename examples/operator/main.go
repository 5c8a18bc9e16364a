// Command operator runs NodePools as Machine API or Cluster API sets.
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
	facts, err := readFacts(s, *factsFile)
	if err != nil {
		return err
	}
	config, err := loadConfig(*kubeconfig)
	if err != nil {
		return err
	}
	log.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(s.Err, nil)))
	return serve(config, facts)
}

func readFacts(s cli.Streams, file string) (nodepool.Facts, error) {
	var facts nodepool.Facts
	if err := s.ReadInto(file, nil, &facts); err != nil {
		return facts, err
	}
	clouds := 0
	for _, given := range []bool{facts.AWS != nil, facts.Azure != nil, facts.OpenStack != nil} {
		if given {
			clouds++
		}
	}
	if clouds != 1 {
		return facts, fmt.Errorf("%s must have exactly one of aws, azure and openstack", cli.Label(file))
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
	return clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
}

func serve(config *rest.Config, facts nodepool.Facts) error {
	scheme := runtime.NewScheme()
	if err := nodepool.AddToScheme(scheme); err != nil {
		return err
	}
	mgr, err := manager.New(config, manager.Options{Scheme: scheme, Metrics: metrics.Options{BindAddress: "0"}})
	if err != nil {
		return err
	}
	if err := (&nodepool.Reconciler{Client: mgr.GetClient(), Facts: facts}).SetupWithManager(mgr); err != nil {
		return err
	}
	return mgr.Start(signals.SetupSignalHandler())
}
