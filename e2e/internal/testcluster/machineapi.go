package main

import (
	"context"
	"errors"
	"strings"
	"time"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/openshift/api/features"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/openshift/machine-api-operator/pkg/controller/machine"
	"github.com/openshift/machine-api-operator/pkg/controller/machinehealthcheck"
	"github.com/openshift/machine-api-operator/pkg/controller/machineset"
	"github.com/openshift/machine-api-operator/pkg/controller/nodelink"
	"github.com/openshift/machine-api-operator/pkg/webhooks"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/component-base/featuregate"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
)

var platforms = []configv1.PlatformStatus{
	{Type: configv1.AWSPlatformType, AWS: &configv1.AWSPlatformStatus{Region: "us-east-1"}},
	{Type: configv1.AzurePlatformType},
	{Type: configv1.GCPPlatformType},
	{Type: configv1.IBMCloudPlatformType},
	{Type: configv1.NutanixPlatformType},
	{Type: configv1.OpenStackPlatformType},
	{Type: configv1.VSpherePlatformType},
}

func machineAPIGates() (featuregate.MutableFeatureGate, error) {
	gates := featuregate.NewFeatureGate()
	return gates, gates.Add(map[featuregate.Feature]featuregate.FeatureSpec{
		featuregate.Feature(features.FeatureGateMachineAPIMigration):     {Default: false},
		featuregate.Feature(features.FeatureGateVSphereMultiDisk):        {Default: true},
		featuregate.Feature(features.FeatureGateVSphereHostVMGroupZonal): {Default: true},
	})
}

func machineAPIHook(platform configv1.PlatformType, verb, kind string) hook {
	h := conventionalHook(verb, machinev1beta1.GroupVersion.WithKind(kind))
	h.path = "/" + strings.ToLower(string(platform)+"-"+verb+"-"+kind)
	h.namespaces = &metav1.LabelSelector{MatchLabels: map[string]string{cluster.PlatformLabel: string(platform)}}
	if h.mutating {
		h.operations = onCreate // as machine-api-operator configures it
	}
	return h
}

func machineAPIHooks() (hooks []hook) {
	for _, platform := range platforms {
		for _, kind := range []string{"Machine", "MachineSet"} {
			hooks = append(hooks, machineAPIHook(platform.Type, "mutate", kind), machineAPIHook(platform.Type, "validate", kind))
		}
	}
	return hooks
}

// addMachineAPIWebhooks shows the webhooks' constructors each platform's Infrastructure in turn. They read it once.
func addMachineAPIWebhooks(ctx context.Context, manager ctrl.Manager, c client.Client) error {
	singleton := metav1.ObjectMeta{Name: "cluster"}
	dns := &configv1.DNS{ObjectMeta: singleton, Spec: configv1.DNSSpec{PublicZone: &configv1.DNSZone{ID: "public"}}}
	gates, err := machineAPIGates()
	if err := errors.Join(err, machinev1beta1.Install(scheme.Scheme), c.Create(ctx, dns)); err != nil {
		return err
	}
	for _, platform := range platforms {
		infrastructure := &configv1.Infrastructure{ObjectMeta: singleton}
		if err := c.Create(ctx, infrastructure); err != nil {
			return err
		}
		infrastructure.Status = configv1.InfrastructureStatus{
			InfrastructureName: "test-x7k2p", PlatformStatus: &platform,
			ControlPlaneTopology: configv1.HighlyAvailableTopologyMode, InfrastructureTopology: configv1.HighlyAvailableTopologyMode,
		}
		errs := []error{c.Status().Update(ctx, infrastructure)}
		serve := func(verb, kind string) func(*admission.Webhook, error) {
			return func(handler *admission.Webhook, err error) {
				if errs = append(errs, err); err == nil {
					manager.GetWebhookServer().Register(machineAPIHook(platform.Type, verb, kind).path, handler)
				}
			}
		}
		serve("mutate", "Machine")(webhooks.NewMachineDefaulter())
		serve("mutate", "MachineSet")(webhooks.NewMachineSetDefaulter())
		serve("validate", "Machine")(webhooks.NewMachineValidator(manager.GetClient(), gates))
		serve("validate", "MachineSet")(webhooks.NewMachineSetValidator(manager.GetClient(), gates))
		if err := errors.Join(append(errs, c.Delete(ctx, infrastructure))...); err != nil {
			return err
		}
	}
	return nil
}

// machineAPICache has every set looked at again after seconds, and not after hours. A set hears of a Node only
// through a time that is stamped on its Machine, in whole seconds, so it misses a second change within one.
func machineAPICache() cache.Options {
	return cache.Options{ByObject: map[client.Object]cache.ByObject{&machinev1beta1.MachineSet{}: {SyncPeriod: new(5 * time.Second)}}}
}

func addMachineAPIControllers(_ context.Context, manager ctrl.Manager, c client.Client) error {
	gates, err := machineAPIGates()
	if err != nil {
		return err
	}
	return errors.Join(
		machineset.Add(manager, ctrl.Options{}, gates),
		machine.AddWithActuatorOpts(manager, &actuator{client: c}, controller.Options{MaxConcurrentReconciles: workers}, gates),
		nodelink.Add(manager, ctrl.Options{}),
		machinehealthcheck.Add(manager, ctrl.Options{}),
	)
}
