package main

import (
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// A hook sends one kind's writes to one handler.
type hook struct {
	path       string
	kind       schema.GroupVersionKind
	mutating   bool
	operations []admissionv1.OperationType
	namespaces *metav1.LabelSelector
}

var (
	onCreate = []admissionv1.OperationType{admissionv1.Create}
	onWrite  = []admissionv1.OperationType{admissionv1.Create, admissionv1.Update}
)

// conventionalHook has the path at which controller-runtime serves a kind's webhook.
func conventionalHook(verb string, kind schema.GroupVersionKind) hook {
	path := fmt.Sprintf("/%s-%s-%s-%s", verb, strings.ReplaceAll(kind.Group, ".", "-"), kind.Version, strings.ToLower(kind.Kind))
	return hook{path: path, kind: kind, mutating: verb == "mutate", operations: onWrite}
}

// webhookConfigurations fail closed, so that a webhook that is not served cannot pass for one that agrees.
func webhookConfigurations() envtest.WebhookInstallOptions {
	meta := metav1.ObjectMeta{Name: "machines"}
	mutating, validating := &admissionv1.MutatingWebhookConfiguration{ObjectMeta: meta}, &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: meta}
	for _, h := range append(machineAPIHooks(), clusterAPIHooks()...) {
		v := admissionv1.ValidatingWebhook{
			Name: h.path[1:] + ".e2e.poolwright.io",
			// envtest turns the service into its own address, which ends in a slash.
			ClientConfig: admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Path: new(h.path[1:])}},
			Rules: []admissionv1.RuleWithOperations{{Operations: h.operations, Rule: admissionv1.Rule{
				APIGroups: []string{h.kind.Group}, APIVersions: []string{h.kind.Version}, Resources: []string{strings.ToLower(h.kind.Kind) + "s"},
			}}},
			NamespaceSelector:       h.namespaces,
			FailurePolicy:           new(admissionv1.Fail),
			SideEffects:             new(admissionv1.SideEffectClassNone),
			TimeoutSeconds:          new(int32(30)),
			AdmissionReviewVersions: []string{"v1"},
		}
		if !h.mutating {
			validating.Webhooks = append(validating.Webhooks, v)
			continue
		}
		mutating.Webhooks = append(mutating.Webhooks, admissionv1.MutatingWebhook{
			Name: v.Name, ClientConfig: v.ClientConfig, Rules: v.Rules, NamespaceSelector: v.NamespaceSelector, FailurePolicy: v.FailurePolicy,
			SideEffects: v.SideEffects, TimeoutSeconds: v.TimeoutSeconds, AdmissionReviewVersions: v.AdmissionReviewVersions,
		})
	}
	return envtest.WebhookInstallOptions{
		MutatingWebhooks:   []*admissionv1.MutatingWebhookConfiguration{mutating},
		ValidatingWebhooks: []*admissionv1.ValidatingWebhookConfiguration{validating},
	}
}
