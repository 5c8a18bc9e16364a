// Package operator_test runs the example operator, as its own process, against a
// real API server. The tests play the machine controllers, the autoscaler and the administrator.
package operator_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
	"github.com/poolwright/poolwright/examples/operator/nodepool"
)

const (
	source    = "../../examples/operator"
	configDir = source + "/config/"
)

var (
	server        cluster.Cluster
	serverOptions = cluster.Options{
		CRDPaths:    []string{configDir + "example.poolwright.io_nodepools.yaml"},
		AddToScheme: []func(*runtime.Scheme) error{nodepool.AddToScheme, rbacv1.AddToScheme},
	}
	binary string
)

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	dir, err := os.MkdirTemp("", "operator")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer func() { _ = os.RemoveAll(dir) }()
	binary = filepath.Join(dir, "operator")
	if out, err := exec.Command("go", "build", "-C", source, "-buildvcs=false", "-o", binary).CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building the operator: %v\n%s", err, out)
		return 1
	}
	return cluster.Run(m, &server, serverOptions)
}
