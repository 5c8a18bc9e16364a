package machineapi

import (
	"cmp"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"
)

var azureCloud = cloud{
	templateKind: capz.GroupVersion.WithKind(azureTemplateKind),
	template: typedTemplate[*capz.AzureMachineTemplate, capz.AzureMachineSpec]{
		create:      func() *capz.AzureMachineTemplate { return &capz.AzureMachineTemplate{} },
		spec:        func(t *capz.AzureMachineTemplate) *capz.AzureMachineSpec { return &t.Spec.Template.Spec },
		slot:        func(m *MachineSpec) **capz.AzureMachineSpec { return &m.Azure },
		copySpec:    (*capz.AzureMachineSpec).DeepCopy,
		resetStatus: func(t *capz.AzureMachineTemplate) { t.Status = capz.AzureMachineTemplateStatus{} },
		machineMetadata: func(t *capz.AzureMachineTemplate) (labels, annotations map[string]string) {
			return t.Spec.Template.ObjectMeta.Labels, t.Spec.Template.ObjectMeta.Annotations
		},
	},
	toClusterAPI:    (*converter).azureMachineSpec,
	toMachineAPI:    (*converter).azureProviderSpec,
	machineAPIUnits: unitsAt(savedProviderSpec, []string{"zone", "availabilitySet"}),
	clusterAPIUnits: unitsAt(savedMachineSpec,
		[]string{"image"}, []string{"identity", "userAssignedIdentities", "systemAssignedIdentityRole", "roleAssignmentName"}),
	machineAPIKeys:  keysAt(savedProviderSpec, "dataDisks[*].nameSuffix"),
	clusterAPIKeys:  keysAt(savedMachineSpec, "dataDisks[*].nameSuffix"),
	dropGenerated:   (*converter).dropAzureSSHKey,
	rejected:        (*converter).rejectedOnAzure,
	noteDifferences: (*converter).noteAzureDifferences,
}

const (
	azureTemplateKind  = "AzureMachineTemplate"
	azureCredentials   = "azure-cloud-credentials"
	azureSubscriptions = "/subscriptions/"
	// azureScheme starts a provider ID, which is otherwise a resource ID.
	azureScheme = "azure://"
)

var azureBootStorage = enum[machinev1beta1.AzureBootDiagnosticsStorageAccountType, capz.BootDiagnosticsStorageAccountType]{
	machinev1beta1.AzureManagedAzureDiagnosticsStorage:    capz.ManagedDiagnosticsStorage,
	machinev1beta1.CustomerManagedAzureDiagnosticsStorage: capz.UserManagedDiagnosticsStorage,
}

// azureCluster is what the caller may say of the AzureCluster.
type azureCluster struct{ location, vnet, loadBalancer string }

func (c *converter) noteAzureDifferences(spec MachineSpec, path *field.Path) {
	c.settleAzureNetwork(spec.Azure, path)
	c.noteAzureCluster(path)
	c.noteAzureClusterTags(spec.Azure.AdditionalTags, path.Child("additionalTags"), "")
}

func (c *converter) noteAzureClusterTags(tags map[string]string, path *field.Path, message string) {
	var keys []string
	for _, tag := range valueOf(c.platform.Azure).ResourceTags {
		keys = append(keys, tag.Key)
	}
	has := func(key string) bool {
		return slices.ContainsFunc(sortedKeys(tags), func(own string) bool { return strings.EqualFold(own, key) })
	}
	c.noteClusterTags(keys, has, path, message)
}

// settleAzureNetwork holds Machine API's rule that a subnet and its network are named together or not
// at all. A subnet that the installer made is in the installer's network.
func (c *converter) settleAzureNetwork(spec *capz.AzureMachineSpec, path *field.Path) {
	subnet, installers := spec.SubnetName, c.infraID+"-vnet" //nolint:staticcheck // Older templates have only this field.
	if len(spec.NetworkInterfaces) > 0 {
		subnet = cmp.Or(spec.NetworkInterfaces[0].SubnetName, subnet)
	}
	switch vnet := c.azureCluster.vnet; {
	case subnet == "" && strings.EqualFold(vnet, installers):
		c.azureCluster.vnet = "" // The webhook fills in both.
	case subnet == "" && vnet != "":
		c.lose(path, "Machine API refuses a virtual network without a subnet; name the subnet in the template's first network interface")
	case vnet == "" && strings.HasPrefix(subnet, c.infraID+"-worker-subnet"):
		c.azureCluster.vnet = installers
	case vnet == "" && subnet != "":
		c.lose(path, "Machine API refuses subnet "+subnet+" without its virtual network; give the AzureCluster's as AzureVirtualNetwork")
	}
}

// noteAzureCluster reports what a provider spec lacks because the caller did not say it.
func (c *converter) noteAzureCluster(path *field.Path) {
	var unset []string
	known := c.azureCluster
	present{"location": known.location == "", "vnet": known.vnet == "", "publicLoadBalancer": known.loadBalancer == ""}.each(func(key string) {
		unset = append(unset, key)
	})
	if len(unset) > 0 {
		c.note(path, "leaves "+strings.Join(unset, ", ")+" unset; give the AzureCluster's values for those that the machines need")
	}
}

// dropAzureSSHKey clears the key that CAPZ's webhook generates, which is nobody's edit.
func (c *converter) dropAzureSSHKey(spec MachineSpec, templateName string) {
	if c.row.Canonical.AsWritten(templateName, c.document(spec.Azure))["sshPublicKey"] == nil {
		spec.Azure.SSHPublicKey = ""
	}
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

// sameAzureRegion takes a display name, such as "East US", for its region's name.
func sameAzureRegion(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, " ", ""), strings.ReplaceAll(b, " ", ""))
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
