package kubeclient_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
)

// A cluster is an installed cluster in a fake client.
type cluster struct {
	*testing.T
	api     client.WithWatch
	options kubeclient.Options
	calls   interceptor.Funcs

	deployments      *clusterapi.Rollout
	holdReplacements bool
}

func install(t *testing.T, provider machineset.Provider) *cluster {
	objects, err := machinesettest.Installed(provider)
	require.NoError(t, err)
	return &cluster{T: t, api: fake.NewClientBuilder().WithScheme(runtime.NewScheme()).WithRuntimeObjects(objects...).Build()}
}

func (c *cluster) kube() kubeclient.Client {
	return kubeclient.New(interceptor.NewClient(c.api, c.calls), c.options)
}

func (c *cluster) read() kubeclient.Snapshot {
	c.Helper()
	snapshot, err := c.kube().Read(c.Context())
	require.NoError(c, err)
	return snapshot
}

// tryBuild builds a pool named web, with more fields in YAML.
func (c *cluster) tryBuild(fields string) (kubeclient.Built, error) {
	var spec platform.Spec
	require.NoError(c, yaml.UnmarshalStrict([]byte("{name: web, "+fields+"}"), &spec))
	return c.read().Build(spec, clusterapi.Options{Deployments: c.deployments})
}

func (c *cluster) build(fields string) kubeclient.Built {
	c.Helper()
	want, err := c.tryBuild(fields)
	require.NoError(c, err)
	return want
}

func (c *cluster) plan(fields string) plan.Plan {
	c.Helper()
	want := c.build(fields)
	changes, err := plan.Diff([]machineset.Result{want.Result}, c.read().Live, plan.Options{KeepImage: want.KeepImage, HoldReplacements: c.holdReplacements})
	require.NoError(c, err)
	return changes
}

// settle applies a plan, and checks that the next one is empty.
func (c *cluster) settle(fields string) {
	c.Helper()
	_, err := c.kube().Apply(c.Context(), c.plan(fields))
	require.NoError(c, err)
	require.Empty(c, c.plan(fields).Writes)
}

// objectsOf returns a pool's objects, or for "" the installer's sets.
func (c *cluster) objectsOf(pool string) []*unstructured.Unstructured {
	return slices.DeleteFunc(c.read().Live, func(obj *unstructured.Unstructured) bool { return obj.GetLabels()[machineset.PoolLabel] != pool })
}

func (c *cluster) object(manifest string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	require.NoError(c, yaml.Unmarshal([]byte(manifest), obj))
	return obj
}

func (c *cluster) remove(objects ...*unstructured.Unstructured) {
	for _, obj := range objects {
		require.NoError(c, c.api.Delete(c.Context(), obj))
	}
}

func (c *cluster) patch(obj *unstructured.Unstructured, change string) {
	data, err := yaml.YAMLToJSON([]byte(change))
	require.NoError(c, err)
	require.NoError(c, c.api.Patch(c.Context(), obj, client.RawPatch(client.Merge.Type(), data)))
}

// text is for finding a value anywhere in objects.
func (c *cluster) text(objects any) string {
	data, err := yaml.Marshal(objects)
	require.NoError(c, err)
	return string(data)
}

// machineSpecs is the text of the web pool's specs, without the facts in their annotations.
func (c *cluster) machineSpecs() string {
	var specs []any
	for _, obj := range c.objectsOf("web") {
		specs = append(specs, obj.Object["spec"])
	}
	return c.text(specs)
}

const (
	infrastructure       = `{apiVersion: config.openshift.io/v1, kind: Infrastructure, metadata: {name: cluster}}`
	machineConfiguration = `{apiVersion: operator.openshift.io/v1, kind: MachineConfiguration, metadata: {name: cluster}}`
	bootImages           = `{apiVersion: v1, kind: ConfigMap, metadata: {namespace: openshift-machine-config-operator, name: coreos-bootimages}}`
	userData             = `{apiVersion: v1, kind: Secret, metadata: {namespace: openshift-machine-api, name: worker-user-data}}`

	workersAMI = "ami-0123456789abcdef0"
	releaseAMI = "ami-0fedcba9876543210"
	ownAMI     = "ami-0aaaaaaaaaaaaaaaa"
)
