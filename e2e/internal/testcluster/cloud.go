package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/openshift/machine-api-operator/pkg/controller/machine"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"
	"sigs.k8s.io/cluster-api/controllers/external"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/poolwright/poolwright/e2e/internal/cloud"
)

// An actuator is the cloud as Machine API's controller calls it.
type actuator struct {
	client    client.Client
	instances sync.Map // by Machine UID
}

func (a *actuator) Create(ctx context.Context, m *machinev1beta1.Machine) error {
	instance, err := cloud.MachineAPIInstance(m)
	if err != nil {
		return err
	}
	fate, err := cloud.FateOf(ctx, a.client, m.Namespace, instance)
	if err != nil {
		return err
	}
	if fate == cloud.Fail {
		return machine.InvalidMachineConfiguration("%s", cloud.FailureMessage)
	}
	if err := a.client.Patch(ctx, m, providerIDPatch(m.UID)); err != nil {
		return err
	}
	a.instances.Store(m.UID, true)
	return nil
}

func (a *actuator) Exists(_ context.Context, m *machinev1beta1.Machine) (bool, error) {
	_, exists := a.instances.Load(m.UID)
	return exists, nil
}

func (a *actuator) Update(context.Context, *machinev1beta1.Machine) error { return nil }

func (a *actuator) Delete(_ context.Context, m *machinev1beta1.Machine) error {
	a.instances.Delete(m.UID)
	return nil
}

// A booter launches Cluster API's machines, and plays the kubelets of both APIs.
// It takes a namespace at a time.
type booter struct {
	cached client.Client
	// direct reads fates, so that one that a test has set holds for every later machine.
	direct client.Reader
}

func addCloud(_ context.Context, manager ctrl.Manager, c client.Client) error {
	byNamespace := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []reconcile.Request {
		return []reconcile.Request{{NamespacedName: types.NamespacedName{Name: obj.GetNamespace()}}}
	})
	return ctrl.NewControllerManagedBy(manager).Named("cloud").
		Watches(&machinev1beta1.Machine{}, byNamespace).
		Watches(&clusterv1.Machine{}, byNamespace).
		Watches(&corev1.ConfigMap{}, byNamespace).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers}).
		Complete(booter{cached: manager.GetClient(), direct: c})
}

func (b booter) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	var (
		machineAPI machinev1beta1.MachineList
		clusterAPI clusterv1.MachineList
		namespace  = client.InNamespace(request.Name)
	)
	errs := []error{b.cached.List(ctx, &machineAPI, namespace), b.cached.List(ctx, &clusterAPI, namespace)}
	for _, m := range machineAPI.Items {
		if m.Spec.ProviderID != nil && b.awaitsNode(ctx, &m) {
			errs = append(errs, b.bootMachineAPI(ctx, &m))
		}
	}
	for _, m := range clusterAPI.Items {
		if _, paused := m.Annotations[clusterv1.PausedAnnotation]; !paused && b.awaitsNode(ctx, &m) {
			errs = append(errs, b.bootClusterAPI(ctx, &m))
		}
	}
	// A provider's machine may be on its way. Backing off would hold up the whole namespace.
	if err := errors.Join(errs...); err != nil {
		log.FromContext(ctx).Error(err, "booting machines")
		return reconcile.Result{RequeueAfter: time.Second}, nil
	}
	return reconcile.Result{}, nil
}

func (b booter) awaitsNode(ctx context.Context, m client.Object) bool {
	err := b.cached.Get(ctx, client.ObjectKey{Name: cloud.NodeName(m.GetUID())}, &corev1.Node{})
	return m.GetDeletionTimestamp() == nil && apierrors.IsNotFound(err)
}

func (b booter) bootMachineAPI(ctx context.Context, m *machinev1beta1.Machine) error {
	instance, err := cloud.MachineAPIInstance(m)
	if err != nil {
		return err
	}
	if fate, err := cloud.FateOf(ctx, b.direct, m.Namespace, instance); err != nil || fate != cloud.Boot {
		return err
	}
	return b.join(ctx, m, instance)
}

func (b booter) bootClusterAPI(ctx context.Context, m *clusterv1.Machine) error {
	providerMachine, err := external.GetObjectFromContractVersionedRef(ctx, b.cached, m.Spec.InfrastructureRef, m.Namespace)
	if err != nil {
		return err
	}
	instance := cloud.InstanceOf(map[string]any{"failureDomain": m.Spec.FailureDomain}, providerMachine.Object)
	fate, err := cloud.FateOf(ctx, b.direct, m.Namespace, instance)
	if err != nil {
		return err
	}
	if launched, _, _ := unstructured.NestedBool(providerMachine.Object, "status", "ready"); !launched {
		if fate == cloud.Fail {
			return b.report(ctx, providerMachine, metav1.ConditionFalse, "InstanceProvisionFailed", cloud.FailureMessage)
		}
		if err := b.cached.Patch(ctx, providerMachine, providerIDPatch(m.UID)); err != nil {
			return err
		}
		if err := b.report(ctx, providerMachine, metav1.ConditionTrue, "Running", "the instance runs"); err != nil {
			return err
		}
	}
	if fate != cloud.Boot {
		return nil
	}
	return b.join(ctx, m, instance)
}

// report sets a provider machine's status. Its time is fixed, so that saying the same again changes nothing.
func (b booter) report(ctx context.Context, providerMachine client.Object, ready metav1.ConditionStatus, reason, message string) error {
	const format = `{"status": {"ready": %t, "conditions": [{"type": "Ready", "status": %q, "reason": %q, "message": %q, "lastTransitionTime": %q}]}}`
	since := providerMachine.GetCreationTimestamp().UTC().Format(time.RFC3339)
	patch := fmt.Appendf(nil, format, ready == metav1.ConditionTrue, ready, reason, message, since)
	return b.cached.Status().Patch(ctx, providerMachine, client.RawPatch(types.MergePatchType, patch))
}

func (b booter) join(ctx context.Context, m client.Object, instance cloud.Instance) error {
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: cloud.NodeName(m.GetUID()), Labels: map[string]string{
			cloud.NamespaceLabel: m.GetNamespace(), corev1.LabelInstanceTypeStable: instance.Type,
		}},
		Spec: corev1.NodeSpec{ProviderID: cloud.ProviderID(m.GetUID())},
	}
	add := func(condition corev1.NodeConditionType, status corev1.ConditionStatus) {
		node.Status.Conditions = append(node.Status.Conditions, corev1.NodeCondition{Type: condition, Status: status, LastTransitionTime: metav1.Now()})
	}
	add(corev1.NodeReady, corev1.ConditionTrue)
	add(corev1.NodeMemoryPressure, corev1.ConditionFalse)
	add(corev1.NodeDiskPressure, corev1.ConditionFalse)
	add(corev1.NodePIDPressure, corev1.ConditionFalse)
	return client.IgnoreAlreadyExists(b.cached.Create(ctx, node))
}

func providerIDPatch(machine types.UID) client.Patch {
	return client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"providerID": %q}}`, cloud.ProviderID(machine)))
}
