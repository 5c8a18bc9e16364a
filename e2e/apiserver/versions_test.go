package apiserver_test

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	webhookconversion "sigs.k8s.io/controller-runtime/pkg/webhook/conversion"

	"github.com/poolwright/poolwright/conversion"
	"github.com/poolwright/poolwright/examples/apiversions/api/v1alpha1"
	"github.com/poolwright/poolwright/examples/apiversions/api/v1beta1"
	"github.com/poolwright/poolwright/internal/names"
)

func serveConversions(t *testing.T) {
	hooks := webhook.NewServer(webhook.Options{
		Host:    server.Webhooks.LocalServingHost,
		Port:    server.Webhooks.LocalServingPort,
		CertDir: server.Webhooks.LocalServingCertDir,
	})
	hooks.Register("/convert", webhookconversion.NewWebhookHandler(server.Client.Scheme(), webhookconversion.NewRegistry()))
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan error, 1)
	go func() { done <- hooks.Start(ctx) }()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-done)
	})
	started := hooks.StartedChecker()
	require.Eventually(t, func() bool { return started(nil) == nil }, time.Minute, 50*time.Millisecond)
}

func TestAConverterServesAsAConversionWebhook(t *testing.T) {
	serveConversions(t)
	ctx, c := t.Context(), server.Client
	hub := &v1beta1.Machine{
		ObjectMeta: metav1.ObjectMeta{Name: "worker", Namespace: names.ClusterAPINamespace},
		Spec:       v1beta1.MachineSpec{Flavor: "small", ServerGroup: &v1beta1.ServerGroup{Name: "workers"}},
	}
	require.NoError(t, c.Create(ctx, hub))
	hub.Status.ReferencedResources.ServerGroupID = "resolved"
	require.NoError(t, c.Status().Update(ctx, hub))

	get := func(into client.Object) { require.NoError(t, c.Get(ctx, client.ObjectKeyFromObject(hub), into)) }
	old, got := &v1alpha1.Machine{}, &v1beta1.Machine{}

	t.Run("an old client's edits keep the new fields", func(t *testing.T) {
		get(old)
		old.Spec.Flavor = "large"
		require.NoError(t, c.Update(ctx, old))
		old.Status.InstanceID = "i-1"
		require.NoError(t, c.Status().Update(ctx, old))

		get(got)
		assert.Equal(t, v1beta1.MachineSpec{Flavor: "large", ServerGroup: hub.Spec.ServerGroup}, got.Spec)
		assert.Equal(t, v1beta1.MachineStatus{InstanceID: "i-1", ReferencedResources: hub.Status.ReferencedResources}, got.Status)
		assert.Empty(t, got.Annotations)
	})
	t.Run("an old client's group ID wins", func(t *testing.T) {
		require.NoError(t, c.Patch(ctx, old, client.RawPatch("application/merge-patch+json", []byte(`{"spec":{"serverGroupID":"new"}}`))))
		get(got)
		assert.Equal(t, &v1beta1.ServerGroup{ID: "new"}, got.Spec.ServerGroup)
		assert.Zero(t, got.Status.ReferencedResources)
	})
	t.Run("a damaged annotation leaves the object readable", func(t *testing.T) {
		got.Annotations = map[string]string{conversion.AnnotationKey: "{oops"}
		require.NoError(t, c.Update(ctx, got))
		get(old)
		assert.Equal(t, "new", old.Spec.ServerGroupID)
	})
}
