package machineapi

import (
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"
)

var azureCloud = cloud{
	templateKind:    capz.GroupVersion.WithKind("AzureMachineTemplate"),
	newTemplate:     func() Template { return &capz.AzureMachineTemplate{} },
	toClusterAPI:    (*converter).azureMachineSpec,
	toMachineAPI:    (*converter).azureProviderSpec,
	clusterOnly:     "location, vnet and publicLoadBalancer are left unset, since Cluster API has them on the AzureCluster; set those that the machines need",
	machineAPIUnits: unitsAt(savedProviderSpec, []string{"zone", "availabilitySet"}),
	clusterAPIUnits: unitsAt(savedMachineSpec,
		[]string{"image"}, []string{"identity", "userAssignedIdentities", "systemAssignedIdentityRole", "roleAssignmentName"}),
}

const (
	azureCredentials   = "azure-cloud-credentials"
	azureSubscriptions = "/subscriptions/"
	// azureScheme starts a provider ID, which is otherwise a resource ID.
	azureScheme = "azure://"
)

var azureBootStorage = enum[machinev1beta1.AzureBootDiagnosticsStorageAccountType, capz.BootDiagnosticsStorageAccountType]{
	machinev1beta1.AzureManagedAzureDiagnosticsStorage:    capz.ManagedDiagnosticsStorage,
	machinev1beta1.CustomerManagedAzureDiagnosticsStorage: capz.UserManagedDiagnosticsStorage,
}

// subscriptionID returns the start of every resource ID in the cluster's
// subscription, which the field at path needs.
func (c *converter) subscriptionID(path *field.Path) string {
	if c.subscription == "" {
		c.fail(field.Required(path, "converting it needs the cluster's Azure subscription ID, which the Infrastructure lacks; give it"))
	}
	return azureSubscriptions + c.subscription
}

// cutPrefixFold is strings.CutPrefix for Azure's IDs, in which case means nothing.
func cutPrefixFold(id, prefix string) (string, bool) {
	if len(id) >= len(prefix) && strings.EqualFold(id[:len(prefix)], prefix) {
		return id[len(prefix):], true
	}
	return id, false
}

// isEnabled maps Machine API's Enabled, Disabled or unset.
func isEnabled[T ~string](c *converter, path *field.Path, value T) *bool {
	if oneOf(c, path, value, "Enabled", "Disabled") == "" {
		return nil
	}
	return new(value == "Enabled")
}

func enabledIf[T ~string](on *bool) T {
	switch {
	case on == nil:
		return ""
	case *on:
		return "Enabled"
	}
	return "Disabled"
}
