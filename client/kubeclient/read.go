package kubeclient

import (
	"context"
	"errors"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	operatorv1 "github.com/openshift/api/operator/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/bootimage"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/machineset/platform"
)

// A Snapshot is a cluster as one reconcile sees it. Its methods make no call.
type Snapshot struct {
	// InfraID is the cluster's infrastructure name.
	InfraID string
	// Live holds the objects that plan.Diff takes: everyone's, of both APIs.
	Live []*unstructured.Unstructured

	options Options
	// identity has the facts that need no set.
	identity platform.Cluster
	// infrastructure is nil if the given facts are complete. The other two are nil if the cluster has none.
	infrastructure       *configv1.Infrastructure
	bootImages           *corev1.ConfigMap
	machineConfiguration *operatorv1.MachineConfiguration
}

// Read lists the live objects, and reads what the facts and the boot images come
// from. A kind that the cluster does not serve has no objects. Any other failure
// is an error, since a set that is missing from a list looks like one to create.
//
// Facts and streams that make no sense fail only the methods that need them, so
// they never keep a pool from being deleted.
func (c Client) Read(ctx context.Context) (Snapshot, error) {
	identity, infrastructure, err := c.identify(ctx)
	if err != nil {
		return Snapshot{}, err
	}
	s := Snapshot{InfraID: identity.InfraID(), options: c.options, identity: identity, infrastructure: infrastructure}
	if s.bootImages, err = getOptional[corev1.ConfigMap](ctx, c, bootImagesObject); err != nil {
		return Snapshot{}, err
	}
	if s.machineConfiguration, err = getOptional[operatorv1.MachineConfiguration](ctx, c, machineConfigurationObject); err != nil {
		return Snapshot{}, err
	}
	if s.Live, err = c.List(ctx, identity.Type()); err != nil {
		return Snapshot{}, err
	}
	return s, nil
}

// List is the part of [Client.Read] that gives [Snapshot.Live], for an operator
// that has its own facts and images.
func (c Client) List(ctx context.Context, platform configv1.PlatformType) ([]*unstructured.Unstructured, error) {
	if c.api == nil {
		return nil, errNoClient
	}
	var live []*unstructured.Unstructured
	for _, kind := range c.options.kinds(platform) {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
		if err := c.api.List(ctx, list, client.InNamespace(c.options.Namespace)); err != nil && !meta.IsNoMatchError(err) {
			return nil, fmt.Errorf("listing %s: %w", kind.GroupKind(), err)
		}
		for i := range list.Items {
			live = append(live, &list.Items[i])
		}
	}
	return live, nil
}

// Watched returns an empty object of each kind that pools own and the cluster
// serves, for a controller builder's Watches. They ask for metadata only, in which
// plan.OwnerAnnotation tells whose an object is.
func (c Client) Watched(ctx context.Context) ([]client.Object, error) {
	if c.api == nil {
		return nil, errNoClient
	}
	identity, _, err := c.identify(ctx)
	if err != nil {
		return nil, err
	}
	var watched []client.Object
	for _, kind := range c.options.ownedKinds(identity.Type()) {
		switch _, err := c.api.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version); {
		case meta.IsNoMatchError(err):
		case err != nil:
			return nil, fmt.Errorf("looking up %s: %w", kind.GroupKind(), err)
		default:
			obj := &metav1.PartialObjectMetadata{}
			obj.SetGroupVersionKind(kind)
			watched = append(watched, obj)
		}
	}
	return watched, nil
}

func (o Options) ownedKinds(platform configv1.PlatformType) []schema.GroupVersionKind {
	if o.HealthChecks {
		return append(plan.Kinds(platform), plan.HealthCheckKinds()...)
	}
	return plan.Kinds(platform)
}

func (o Options) kinds(platform configv1.PlatformType) []schema.GroupVersionKind {
	if o.Machines {
		return append(o.ownedKinds(platform), plan.MachineKinds(platform)...)
	}
	return o.ownedKinds(platform)
}

// identify returns facts that have at least the cloud and the infraID, and the Infrastructure object if it took that.
func (c Client) identify(ctx context.Context) (platform.Cluster, *configv1.Infrastructure, error) {
	if c.options.Facts.InfraID() != "" {
		return c.options.Facts, nil, nil
	}
	infrastructure, err := getOptional[configv1.Infrastructure](ctx, c, infrastructureObject)
	if err != nil {
		return platform.Cluster{}, nil, err
	}
	if infrastructure == nil {
		return platform.Cluster{}, nil, errors.New(`the cluster has no Infrastructure named "cluster" to read its facts from; give facts that have an infraID`)
	}
	identity, err := platform.LearnCluster[*unstructured.Unstructured](infrastructure, nil)
	return identity, infrastructure, err
}

// streams returns the boot images of the cluster's release.
func (s Snapshot) streams() (*bootimage.Streams, error) {
	if s.bootImages == nil {
		return nil, fmt.Errorf("the cluster has no ConfigMap %s to find boot images in", bootImagesObject.key)
	}
	return bootimage.FromConfigMap(s.bootImages)
}
