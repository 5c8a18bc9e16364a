// Package stories_test runs pools on the real machine controllers. Each story has
// a cluster of its own, and reconciles as an operator would: build, list, plan, write.
package stories_test

import (
	"os"
	"testing"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
)

var server cluster.Cluster

func TestMain(m *testing.M) {
	os.Exit(cluster.Launch(nil, func(started cluster.Cluster) int {
		server = started
		return m.Run()
	}))
}
