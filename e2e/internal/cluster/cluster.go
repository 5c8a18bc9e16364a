// Package cluster runs a real kube-apiserver and etcd on loopback, with the
// Machine API, Cluster API, provider and MachineAutoscaler CRDs. [Start] and [Run]
// give that bare server, and [Launch] one with the real webhooks and controllers.
//
// A suite's server.sh gets the programs with `source e2e/apiserver/server.sh`.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/go-logr/logr"
	configv1 "github.com/openshift/api/config/v1"
	machinev1 "github.com/openshift/api/machine/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	capav1 "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/poolwright/poolwright/internal/names"
)

const (
	loopback = "127.0.0.1"
	patience = 3 * time.Minute
)

// Options add a suite's own types to the server.
type Options struct {
	// CRDPaths are CRD files, or folders of them.
	CRDPaths []string
	// CRDs are installed too.
	CRDs []*apiextensionsv1.CustomResourceDefinition
	// AddToScheme registers Go types with the client.
	AddToScheme []func(*runtime.Scheme) error
	// TechPreview installs OpenShift's CRDs as the TechPreviewNoUpgrade feature
	// set has them, with spec.authoritativeAPI.
	TechPreview bool
	// Webhooks are configured on the server. The caller must serve them.
	Webhooks envtest.WebhookInstallOptions
}

// A Cluster is a running API server. The namespaces openshift-machine-api and
// openshift-cluster-api exist.
type Cluster struct {
	// Client is an administrator's, has no cache, and writes with strict field
	// validation.
	Client client.Client
	// Config and Kubeconfig give the same access to other clients.
	Config     *rest.Config
	Kubeconfig []byte
	// Webhooks is where the server expects those of the options, and the conversion
	// webhook of any added CRD whose Go types are convertible.
	Webhooks envtest.WebhookInstallOptions
}

// Serve starts a server, calls use, and stops the server.
func Serve(opts Options, use func(Cluster) error) (err error) {
	environment, err := newEnvironment(opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, environment.Stop()) }()
	cluster, err := start(environment)
	if err != nil {
		return err
	}
	return use(cluster)
}

// Run is the body of a TestMain. It starts a server, stores it in *cluster,
// runs the tests, stops the server and returns the exit code.
func Run(m *testing.M, cluster *Cluster, opts Options) (code int) {
	log.SetLogger(logr.Discard())
	err := Serve(opts, func(started Cluster) error {
		*cluster = started
		code = m.Run()
		return nil
	})
	if err != nil {
		fmt.Fprintln(os.Stderr, "API server:", err)
		return 1
	}
	return code
}

// Start runs another server until the test ends.
func Start(t testing.TB, opts Options) Cluster {
	t.Helper()
	environment, err := newEnvironment(opts)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, environment.Stop()) })
	cluster, err := start(environment)
	require.NoError(t, err)
	return cluster
}

func newScheme(more ...func(*runtime.Scheme) error) (*runtime.Scheme, error) {
	types := runtime.NewSchemeBuilder(
		clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme, configv1.Install, machinev1.Install, machinev1beta1.Install,
		clusterv1.AddToScheme, capav1.AddToScheme,
	)
	types.Register(more...)
	scheme := runtime.NewScheme()
	return scheme, types.AddToScheme(scheme)
}

func newEnvironment(opts Options) (*envtest.Environment, error) {
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		return nil, errors.New("KUBEBUILDER_ASSETS is not set: use e2e/run, or name a folder that holds kube-apiserver and etcd")
	}
	paths, err := moduleCRDs(opts.TechPreview)
	if err != nil {
		return nil, err
	}
	scheme, err := newScheme(opts.AddToScheme...)
	if err != nil {
		return nil, err
	}
	opts.Webhooks.LocalServingHost, opts.Webhooks.MaxTime = loopback, patience

	// Only the suite's own types may ask for a conversion webhook.
	convertible := runtime.NewScheme()
	own := runtime.NewSchemeBuilder(opts.AddToScheme...)
	if err := own.AddToScheme(convertible); err != nil {
		return nil, err
	}

	environment := &envtest.Environment{
		Scheme:                   scheme,
		CRDs:                     opts.CRDs,
		CRDDirectoryPaths:        append(paths, opts.CRDPaths...),
		CRDInstallOptions:        envtest.CRDInstallOptions{Scheme: convertible, MaxTime: patience},
		WebhookInstallOptions:    opts.Webhooks,
		ErrorIfCRDPathMissing:    true,
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
		// Never the cluster of whoever runs the tests, whatever the environment says.
		UseExistingCluster: new(false),
	}
	server := environment.ControlPlane.GetAPIServer()
	server.Address = loopback
	server.Configure().Set("advertise-address", loopback).Set("endpoint-reconciler-type", "none")
	return environment, nil
}

func start(environment *envtest.Environment) (Cluster, error) {
	config, err := environment.Start()
	if err != nil {
		return Cluster{}, err
	}
	c, err := client.New(config, client.Options{Scheme: environment.Scheme})
	if err != nil {
		return Cluster{}, err
	}
	for _, name := range []string{names.MachineAPINamespace, names.ClusterAPINamespace} {
		if err := c.Create(context.Background(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
			return Cluster{}, err
		}
	}
	return Cluster{
		Client:     client.WithFieldValidation(c, metav1.FieldValidationStrict),
		Config:     config,
		Kubeconfig: environment.KubeConfig,
		Webhooks:   environment.WebhookInstallOptions,
	}, nil
}
