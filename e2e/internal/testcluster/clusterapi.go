package main

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	capav1 "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"
	capafeature "sigs.k8s.io/cluster-api-provider-aws/v2/feature"
	capawebhooks "sigs.k8s.io/cluster-api-provider-aws/v2/webhooks"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/api/core/v1beta2/index"
	"sigs.k8s.io/cluster-api/controllers"
	"sigs.k8s.io/cluster-api/controllers/clustercache"
	"sigs.k8s.io/cluster-api/webhooks"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
)

// workers lets stories in different namespaces go on side by side.
const workers = 8

func clusterAPIHooks() []hook {
	hooks := []hook{
		conventionalHook("validate", capav1.GroupVersion.WithKind("AWSMachineTemplate")),
		conventionalHook("mutate", capav1.GroupVersion.WithKind("AWSMachine")),
		conventionalHook("validate", capav1.GroupVersion.WithKind("AWSMachine")),
	}
	for _, kind := range []string{"Machine", "MachineSet", "MachineDeployment", "MachineHealthCheck"} {
		kind := clusterv1.GroupVersion.WithKind(kind)
		hooks = append(hooks, conventionalHook("mutate", kind), conventionalHook("validate", kind))
	}
	return hooks
}

func addClusterAPIWebhooks(_ context.Context, manager ctrl.Manager, _ client.Client) error {
	return errors.Join(
		// CAPA shares its gates with Cluster API.
		capafeature.MutableGates.Set("MachineTaintPropagation=true,BootstrapFormatIgnition=true"),
		(&webhooks.Machine{}).SetupWebhookWithManager(manager),
		(&webhooks.MachineSet{}).SetupWebhookWithManager(manager),
		(&webhooks.MachineDeployment{}).SetupWebhookWithManager(manager),
		(&webhooks.MachineHealthCheck{}).SetupWebhookWithManager(manager),
		(&capawebhooks.AWSMachine{}).SetupWebhookWithManager(manager),
		(&capawebhooks.AWSMachineTemplate{}).SetupWebhookWithManager(manager),
	)
}

func addClusterAPIControllers(ctx context.Context, manager ctrl.Manager, c client.Client) error {
	if err := errors.Join(labelProviderCRDs(ctx, c), index.AddDefaultIndexes(ctx, manager)); err != nil {
		return err
	}
	options := controller.Options{MaxConcurrentReconciles: workers}
	clusters, err := clustercache.SetupWithManager(ctx, manager, clustercache.Options{
		SecretClient: c,
		Cache:        clustercache.CacheOptions{Indexes: []clustercache.CacheOptionsIndex{clustercache.NodeProviderIDIndex}},
		Client: clustercache.ClientOptions{
			UserAgent: "testcluster",
			// A drain lists these by Node or by page, which no cache can.
			Cache: clustercache.ClientCacheOptions{DisableFor: []client.Object{&corev1.Pod{}, &storagev1.VolumeAttachment{}, &corev1.PersistentVolume{}}},
		},
	}, options)
	if err != nil {
		return err
	}
	cached, direct := manager.GetClient(), manager.GetAPIReader()
	machines := controllers.MachineReconciler{Client: cached, APIReader: direct, ClusterCache: clusters, RemoteConditionsGracePeriod: 5 * time.Minute}
	sets := controllers.MachineSetReconciler{Client: cached, APIReader: direct, ClusterCache: clusters}
	deployments := controllers.MachineDeploymentReconciler{Client: cached, APIReader: direct}
	checks := controllers.MachineHealthCheckReconciler{Client: cached, ClusterCache: clusters}
	return errors.Join(
		checks.SetupWithManager(ctx, manager, options),
		machines.SetupWithManager(ctx, manager, options),
		sets.SetupWithManager(ctx, manager, options),
		deployments.SetupWithManager(ctx, manager, options),
	)
}

// labelProviderCRDs tells Cluster API which version of each to use, as the providers' release manifests do.
func labelProviderCRDs(ctx context.Context, c client.Client) error {
	var crds apiextensionsv1.CustomResourceDefinitionList
	if err := c.List(ctx, &crds); err != nil {
		return err
	}
	for _, crd := range crds.Items {
		if crd.Spec.Group != capav1.GroupVersion.Group {
			continue
		}
		labelled := crd.DeepCopy()
		labelled.Labels = map[string]string{"cluster.x-k8s.io/v1beta1": crd.Status.StoredVersions[0]}
		if err := c.Patch(ctx, labelled, client.MergeFrom(&crd)); err != nil {
			return err
		}
	}
	return nil
}
