package operator_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
	"github.com/poolwright/poolwright/e2e/internal/fleet"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

var namespaces = fleet.Namespaces{MachineAPI: names.MachineAPINamespace, ClusterAPI: names.ClusterAPINamespace}

// setPlatform chooses the webhooks that judge the Machine API namespace.
func setPlatform(t *testing.T, platform configv1.PlatformType) {
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespaces.MachineAPI}}
	require.NoError(t, server.Client.Patch(t.Context(), namespace, mergePatch(t, "metadata: {labels: {%s: %s}}", cluster.PlatformLabel, platform)))
}

// install leaves in a server what the installer does on AWS, with the workers scaled to zero.
func install(t *testing.T, c client.Client) {
	objects, err := machinesettest.Installed(machinesettest.AWS())
	require.NoError(t, err)
	for _, installed := range objects {
		obj := installed.(*unstructured.Unstructured)
		if obj.GetNamespace() != "" {
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: obj.GetNamespace()}}
			require.NoError(t, client.IgnoreAlreadyExists(c.Create(t.Context(), namespace)))
		}
		status := obj.Object["status"]
		switch obj.GetKind() {
		case "MachineSet":
			require.NoError(t, unstructured.SetNestedField(obj.Object, int64(0), "spec", "replicas"))
		case "MachineConfiguration":
			obj.Object["spec"] = map[string]any{"managementState": "Managed"}
		}
		delete(obj.Object, "status")
		require.NoError(t, c.Create(t.Context(), obj))
		if obj.GetKind() == "Infrastructure" {
			obj.Object["status"] = status
			for _, topology := range []string{"controlPlaneTopology", "infrastructureTopology"} {
				require.NoError(t, unstructured.SetNestedField(obj.Object, string(configv1.HighlyAvailableTopologyMode), "status", topology))
			}
			require.NoError(t, c.Status().Update(t.Context(), obj))
		}
	}
}
