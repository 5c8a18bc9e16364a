// Package apiserver_test gives what the library produces to a real API server.
package apiserver_test

import (
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
	"github.com/poolwright/poolwright/examples/apiversions/api/v1alpha1"
	"github.com/poolwright/poolwright/examples/apiversions/api/v1beta1"
)

var server cluster.Cluster

func TestMain(m *testing.M) {
	os.Exit(cluster.Run(m, &server, cluster.Options{
		CRDPaths:    []string{"testdata/two-versions.yaml"},
		AddToScheme: []func(*runtime.Scheme) error{v1alpha1.AddToScheme, v1beta1.AddToScheme},
	}))
}
