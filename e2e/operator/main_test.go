// Package operator_test runs the example operator, as its own process, on the real
// machine controllers. The tests play the autoscaler and the administrator.
package operator_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
	"github.com/poolwright/poolwright/examples/operator/nodepool"
)

const (
	source    = "../../examples/operator"
	configDir = source + "/config/"
)

var (
	server cluster.Cluster
	binary string
)

func TestMain(m *testing.M) {
	os.Exit(cluster.Launch(nil, func(started cluster.Cluster) int {
		server = started
		dir, err := os.MkdirTemp("", "operator")
		if err == nil {
			defer func() { _ = os.RemoveAll(dir) }()
			binary = filepath.Join(dir, "operator")
			err = errors.Join(build(binary), addNodePools(server))
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		return m.Run()
	}))
}

func build(to string) error {
	command := exec.Command("go", "build", "-C", source, "-buildvcs=false", "-o", to)
	command.Stderr = os.Stderr
	return command.Run()
}

func addNodePools(to cluster.Cluster) error {
	_, err := envtest.InstallCRDs(to.Config, envtest.CRDInstallOptions{
		Paths: []string{configDir + "example.poolwright.io_nodepools.yaml"}, ErrorIfPathMissing: true, MaxTime: patience,
	})
	return errors.Join(err, nodepool.AddToScheme(to.Client.Scheme()))
}
