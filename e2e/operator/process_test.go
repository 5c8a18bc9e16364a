package operator_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
	"github.com/poolwright/poolwright/e2e/internal/fleet"
	"github.com/poolwright/poolwright/examples/operator/nodepool"
)

const (
	patience = fleet.Patience
	interval = 300 * time.Millisecond
)

// An operator is the example's process, with no more rights than its role gives.
type operator struct {
	*proxy
	args    []string
	logFile *os.File
	process *exec.Cmd
	// probe is a second reconciler that cannot write, so it never does the process's work.
	probe *nodepool.Reconciler
	admin client.Reader
}

func startOperator(t *testing.T, server cluster.Cluster, factsFile string) *operator {
	config := rest.CopyConfig(server.Config)
	config.Impersonate.UserName = grantRole(t, server)
	o := &operator{admin: server.Client, proxy: startProxy(t, config), probe: &nodepool.Reconciler{Client: readOnlyClient(t, config, server.Client.Scheme())}}

	dir := t.TempDir()
	kubeconfig := filepath.Join(dir, "kubeconfig")
	const format = `{apiVersion: v1, kind: Config, current-context: test,
  contexts: [{name: test, context: {cluster: test}}], clusters: [{name: test, cluster: {server: %q}}]}`
	require.NoError(t, os.WriteFile(kubeconfig, fmt.Appendf([]byte("# the proxy\n"), format, o.url), 0o600))
	o.args = []string{"-kubeconfig", kubeconfig, "-facts", factsFile}
	readYAML(t, factsFile, &o.probe.Facts)

	var err error
	o.logFile, err = os.Create(filepath.Join(dir, "log"))
	require.NoError(t, err)
	o.start(t)
	t.Cleanup(func() {
		if assert.NoError(t, o.process.Process.Signal(syscall.SIGTERM)) {
			assert.NoError(t, o.process.Wait(), "SIGTERM stops it cleanly")
		}
		o.logFile.Close()
		text, _ := os.ReadFile(o.logFile.Name())
		assert.NotRegexp(t, "is forbidden|panic", string(text))
		if t.Failed() {
			t.Logf("the operator's log:\n%s", text)
		}
	})
	return o
}

func (o *operator) start(t *testing.T) {
	o.process = exec.Command(binary, o.args...)
	o.process.Stdout, o.process.Stderr = o.logFile, o.logFile
	require.NoError(t, o.process.Start())
}

// kill gives the process no chance to tidy up.
func (o *operator) kill(t *testing.T) {
	require.NoError(t, o.process.Process.Kill())
	require.ErrorContains(t, o.process.Wait(), "killed")
}

// settle waits until a pool's Synced condition has a reason and a further reconcile
// writes nothing, not even status. It returns the pool as it then is.
func (o *operator) settle(t *testing.T, key client.ObjectKey, reason string) *nodepool.NodePool {
	t.Helper()
	var pool *nodepool.NodePool
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		pool = &nodepool.NodePool{}
		require.NoError(c, o.admin.Get(t.Context(), key, pool))
		synced := meta.FindStatusCondition(pool.Status.Conditions, "Synced")
		require.NotNil(c, synced)
		require.Equal(c, pool.Generation, synced.ObservedGeneration)
		require.Equal(c, reason, synced.Reason, synced.Message)
		_, err := o.probe.Reconcile(t.Context(), pool.DeepCopy())
		require.NoError(c, err)
	}, patience, interval)
	return pool
}

func grantRole(t *testing.T, server cluster.Cluster) (user string) {
	role, binding := &rbacv1.ClusterRole{}, &rbacv1.ClusterRoleBinding{}
	readYAML(t, configDir+"role.yaml", role)
	binding.Name, binding.RoleRef = role.Name, rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name}
	binding.Subjects = []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: role.Name}}
	for _, obj := range []client.Object{role, binding} {
		require.NoError(t, client.IgnoreAlreadyExists(server.Client.Create(t.Context(), obj)))
	}
	return role.Name
}

const refusedWrite = "a further reconcile would write"

type readOnly struct{ http.RoundTripper }

func (r readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		return nil, fmt.Errorf("%s: %s", refusedWrite, request.Method)
	}
	return r.RoundTripper.RoundTrip(request)
}

func readOnlyClient(t *testing.T, config *rest.Config, scheme *runtime.Scheme) client.Client {
	config = rest.CopyConfig(config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return readOnly{next} })
	c, err := client.New(config, client.Options{Scheme: scheme})
	require.NoError(t, err)
	return c
}

func readYAML(t *testing.T, file string, into any) {
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, yaml.UnmarshalStrict(data, into))
}
