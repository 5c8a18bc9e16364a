// Package apiserver_test gives what the library produces to a real API server: one
// that has only the CRDs, and one that has the real webhooks too.
package apiserver_test

import (
	"flag"
	"log"
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
	"github.com/poolwright/poolwright/examples/apiversions/api/v1alpha1"
	"github.com/poolwright/poolwright/examples/apiversions/api/v1beta1"
)

var server, withWebhooks cluster.Cluster

func TestMain(m *testing.M) {
	// Each random pool costs a few dozen requests. The command line can ask for more.
	if err := flag.Set("rapid.checks", "30"); err != nil {
		log.Fatal(err)
	}
	os.Exit(cluster.Launch([]string{"-controllers=false"}, func(started cluster.Cluster) int {
		withWebhooks = started
		return cluster.Run(m, &server, cluster.Options{
			CRDPaths:    []string{"testdata/two-versions.yaml"},
			AddToScheme: []func(*runtime.Scheme) error{v1alpha1.AddToScheme, v1beta1.AddToScheme},
		})
	}))
}
