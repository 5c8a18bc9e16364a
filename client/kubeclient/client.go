package kubeclient

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset/platform"
)

var errNoClient = errors.New("there is no client to call; pass one to kubeclient.New")

// Options say what a [Client] is used for, which decides what it lists and the
// rights that it needs. The zero value suits an operator in an OpenShift cluster.
type Options struct {
	// Facts that have an infraID are used as they are. Without one, their fields
	// replace those that are read from the cluster: give what only the cloud knows,
	// such as instance types.
	Facts platform.Cluster
	// Namespace holds all the machine objects, as for a hosted cluster. The default
	// is to list every namespace.
	Namespace string

	// Machines also lists Machines, which rollouts and the causes of failures need.
	Machines bool
	// HealthChecks also lists MachineHealthChecks. Keep it on once a pool has had
	// one, or that one is left behind.
	HealthChecks bool
}

// A Client reads and writes one cluster's machine objects. It keeps nothing
// between calls, and is safe for concurrent use.
type Client struct {
	api     client.Client
	options Options
}

// New returns a Client. It makes no call.
func New(api client.Client, options Options) Client { return Client{api: api, options: options} }

// A singleton is an object that an OpenShift cluster has one of.
type singleton struct {
	kind schema.GroupVersionKind
	key  client.ObjectKey
}

var (
	infrastructureObject = singleton{
		schema.GroupVersionKind{Group: "config.openshift.io", Version: "v1", Kind: "Infrastructure"},
		client.ObjectKey{Name: "cluster"},
	}
	machineConfigurationObject = singleton{
		schema.GroupVersionKind{Group: "operator.openshift.io", Version: "v1", Kind: "MachineConfiguration"},
		client.ObjectKey{Name: "cluster"},
	}
	bootImagesObject = singleton{
		schema.GroupVersionKind{Version: "v1", Kind: "ConfigMap"},
		client.ObjectKey{Namespace: "openshift-machine-config-operator", Name: "coreos-bootimages"},
	}
	clusterAutoscalerObject = singleton{
		schema.GroupVersionKind{Group: object.AutoscalingGroup, Version: "v1", Kind: "ClusterAutoscaler"},
		client.ObjectKey{Name: "default"},
	}
)

func (c Client) get(ctx context.Context, kind schema.GroupVersionKind, key client.ObjectKey) (*unstructured.Unstructured, error) {
	if c.api == nil {
		return nil, errNoClient
	}
	found := &unstructured.Unstructured{}
	found.SetGroupVersionKind(kind)
	if err := c.api.Get(ctx, key, found); err != nil {
		return nil, fmt.Errorf("reading %s %q: %w", kind.Kind, key.Name, err)
	}
	return found, nil
}

// getOptional returns nil if the cluster has no such object, or no such kind.
func getOptional[T any](ctx context.Context, c Client, wanted singleton) (*T, error) {
	found, err := c.get(ctx, wanted.kind, wanted.key)
	switch {
	case apierrors.IsNotFound(err), meta.IsNoMatchError(err):
		return nil, nil
	case err != nil:
		return nil, err
	}
	typed := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(found.Object, typed); err != nil {
		return nil, fmt.Errorf("reading %s %q: %w", wanted.kind.Kind, wanted.key.Name, err)
	}
	return typed, nil
}
