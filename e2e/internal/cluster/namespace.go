package cluster

import (
	"context"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// PlatformLabel on a namespace chooses the platform whose Machine API webhooks
// judge its objects. A real cluster has one platform; a testcluster has them all.
const PlatformLabel = "e2e.poolwright.io/platform"

// AddNamespace creates a namespace on a platform, and returns its name.
func (c Cluster) AddNamespace(ctx context.Context, platform configv1.PlatformType) (string, error) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		GenerateName: strings.ToLower(string(platform)) + "-",
		Labels:       map[string]string{PlatformLabel: string(platform)},
	}}
	err := c.Client.Create(ctx, namespace)
	return namespace.Name, err
}

// AddClusterAPICluster creates a running Cluster whose Nodes are on this same server.
func (c Cluster) AddClusterAPICluster(ctx context.Context, namespace, name string) error {
	meta := func(suffix string) metav1.ObjectMeta {
		return metav1.ObjectMeta{Namespace: namespace, Name: name + suffix, Labels: map[string]string{clusterv1.ClusterNameLabel: name}}
	}
	access := &corev1.Secret{ObjectMeta: meta("-kubeconfig"), Data: map[string][]byte{"value": c.Kubeconfig}}
	cluster := &clusterv1.Cluster{ObjectMeta: meta("")}
	cluster.Spec.ControlPlaneEndpoint = clusterv1.APIEndpoint{Host: loopback, Port: 6443}

	// Cluster API drains no Node in a cluster that has no control plane Machine.
	controlPlane := &clusterv1.Machine{ObjectMeta: meta("-control-plane"), Spec: clusterv1.MachineSpec{
		ClusterName:       name,
		Bootstrap:         clusterv1.Bootstrap{DataSecretName: new("none")},
		InfrastructureRef: clusterv1.ContractVersionedObjectReference{APIGroup: "infrastructure.cluster.x-k8s.io", Kind: "AWSMachine", Name: "none"},
	}}
	controlPlane.Labels[clusterv1.MachineControlPlaneLabel] = ""
	controlPlane.Annotations = map[string]string{clusterv1.PausedAnnotation: ""}

	for _, obj := range []client.Object{access, cluster, controlPlane} {
		if err := c.Client.Create(ctx, obj); err != nil {
			return err
		}
	}
	running := cluster.DeepCopy()
	running.Status.Initialization = clusterv1.ClusterInitializationStatus{InfrastructureProvisioned: new(true), ControlPlaneInitialized: new(true)}
	for _, name := range []string{clusterv1.ClusterInfrastructureReadyCondition, clusterv1.ClusterControlPlaneInitializedCondition} {
		condition := metav1.Condition{Type: name, Status: metav1.ConditionTrue, Reason: "Played", LastTransitionTime: metav1.Now()}
		running.Status.Conditions = append(running.Status.Conditions, condition)
	}
	return c.Client.Status().Patch(ctx, running, client.MergeFrom(cluster))
}
