package azure

import (
	"cmp"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/placement"
	"github.com/poolwright/poolwright/internal/providerspec"
)

type providerSpec = machinev1beta1.AzureMachineProviderSpec

func (c Cluster) isStack() bool { return c.CloudName == configv1.AzureStackCloud }

func (c Cluster) resourceGroup() string {
	if c.ResourceGroup != "" || c.InfraID == "" {
		return c.ResourceGroup
	}
	return c.InfraID + "-rg"
}

// storageSuffix is empty on a cloud that has no fixed one.
func (c Cluster) storageSuffix() string {
	switch c.CloudName {
	case "", configv1.AzurePublicCloud:
		return cmp.Or(c.StorageSuffix, "core.windows.net")
	case configv1.AzureUSGovernmentCloud:
		return cmp.Or(c.StorageSuffix, "core.usgovcloudapi.net")
	case configv1.AzureChinaCloud:
		return cmp.Or(c.StorageSuffix, "core.chinacloudapi.cn")
	default:
		return c.StorageSuffix
	}
}

func resourceID(subscription, group, resourceType, name string) string {
	return "/subscriptions/" + subscription + "/resourceGroups/" + group + "/providers/" + resourceType + "/" + name
}

// sharedSpec is the provider spec without zone and subnet. It shares memory with
// the inputs, and leaves the package only as JSON.
func (j *job) sharedSpec() *providerSpec {
	infraID, group := j.cluster.InfraID, j.cluster.resourceGroup()
	spec := &providerSpec{
		TypeMeta:          metav1.TypeMeta{APIVersion: "machine.openshift.io/v1beta1", Kind: providerspec.AzureKind},
		UserDataSecret:    &corev1.SecretReference{Name: j.UserDataSecret(j.resources.UserDataSecret)},
		CredentialsSecret: &corev1.SecretReference{Name: cmp.Or(j.cluster.CredentialsSecret, "azure-cloud-credentials"), Namespace: names.MachineAPINamespace},

		Location:        j.cluster.Region,
		ResourceGroup:   group,
		VMSize:          j.size.Name,
		Image:           j.bootImage(),
		OSDisk:          j.osDisk(),
		DataDisks:       j.dataDisks(),
		ManagedIdentity: j.identity(),
		SecurityProfile: j.securityProfile(),
		Diagnostics:     machinev1beta1.AzureDiagnostics{Boot: j.bootDiagnostics()},
		Tags:            placement.Tags(j.cluster.UserTags, j.pool.UserTags),

		SpotVMOptions:      j.pool.SpotVMOptions,
		UltraSSDCapability: j.pool.UltraSSDCapability,
		AvailabilitySet:    j.resources.AvailabilitySet,

		NetworkResourceGroup:      cmp.Or(j.cluster.NetworkResourceGroup, group),
		Vnet:                      cmp.Or(j.cluster.VirtualNetwork, infraID+"-vnet"),
		PublicLoadBalancer:        j.resources.PublicLoadBalancer,
		InternalLoadBalancer:      j.resources.InternalLoadBalancer,
		SecurityGroup:             j.resources.SecurityGroup,
		ApplicationSecurityGroups: j.resources.ApplicationSecurityGroups,
		AcceleratedNetworking:     j.pool.VMNetworkingType == AcceleratedNetworking || j.pool.VMNetworkingType == "" && j.size.AcceleratedNetworking,
	}
	if j.cluster.OutboundType != UserDefinedRouting {
		spec.PublicLoadBalancer = cmp.Or(spec.PublicLoadBalancer, infraID)
	}
	if j.ControlPlane {
		spec.InternalLoadBalancer = cmp.Or(spec.InternalLoadBalancer, infraID+"-internal")
	}
	if j.cluster.isStack() {
		spec.AvailabilitySet = cmp.Or(spec.AvailabilitySet, infraID+"_control-plane-as")
	}
	return spec
}

func (j *job) bootImage() machinev1beta1.Image {
	switch market := j.image.Marketplace; {
	case j.image.ID != "":
		return machinev1beta1.Image{ResourceID: j.withinSubscription(j.image.ID)}
	case j.cluster.isStack() && j.pool.OSImage == nil:
		return machinev1beta1.Image{ResourceID: "/resourceGroups/" + j.cluster.resourceGroup() + "/providers/Microsoft.Compute/images/" + j.cluster.InfraID}
	case market != nil:
		image := machinev1beta1.Image{Publisher: market.Publisher, Offer: market.Offer, SKU: market.SKU, Version: market.Version, Type: machinev1beta1.AzureImageTypeMarketplaceNoPlan}
		if market.PurchasePlan {
			image.Type = machinev1beta1.AzureImageTypeMarketplaceWithPlan
		}
		return image
	case j.image.URL == "" && j.securityType() == "":
		j.Warn(check.Image, "no image is given, so Machine API's webhook will fill in its default")
		return machinev1beta1.Image{}
	default:
		return machinev1beta1.Image{ResourceID: names.AzureGalleryImage(j.cluster.resourceGroup(), j.cluster.InfraID, j.size.BootsGeneration2())}
	}
}

// withinSubscription cuts the subscription off, since Machine API puts the cluster's own in front.
func (j *job) withinSubscription(id string) string {
	rest, full := strings.CutPrefix(id, "/subscriptions/")
	if !full {
		return id
	}
	subscription, rest, _ := strings.Cut(rest, "/")
	if own := j.cluster.SubscriptionID; own != "" && !strings.EqualFold(own, subscription) {
		j.Warn(check.Image.Child("id"), "the image is in subscription "+subscription+", but Machine API will look for it in "+own)
	}
	return "/" + rest
}

func (j *job) identity() string {
	switch chosen := j.pool.Identity; {
	case chosen != nil && chosen.Type == IdentityNone:
		return ""
	case chosen != nil && len(chosen.UserAssignedIdentities) > 0:
		own := chosen.UserAssignedIdentities[0]
		return resourceID(own.Subscription, own.ResourceGroup, "Microsoft.ManagedIdentity/userAssignedIdentities", own.Name)
	case chosen == nil && j.cluster.isStack():
		return j.resources.Identity
	default:
		return cmp.Or(j.resources.Identity, j.cluster.InfraID+"-identity")
	}
}

func (j *job) securityType() machinev1beta1.SecurityTypes {
	if j.pool.Settings == nil {
		return ""
	}
	return j.pool.Settings.SecurityType
}

func (j *job) securityProfile() *machinev1beta1.SecurityProfile {
	if !j.pool.EncryptionAtHost && j.securityType() == "" {
		return nil
	}
	profile := &machinev1beta1.SecurityProfile{Settings: machinev1beta1.SecuritySettings{SecurityType: j.securityType()}}
	if j.pool.EncryptionAtHost {
		profile.EncryptionAtHost = new(true)
	}
	switch j.securityType() {
	case machinev1beta1.SecurityTypesConfidentialVM:
		profile.Settings.ConfidentialVM = j.pool.Settings.ConfidentialVM
	case machinev1beta1.SecurityTypesTrustedLaunch:
		profile.Settings.TrustedLaunch = j.pool.Settings.TrustedLaunch
	}
	return profile
}

func (j *job) bootDiagnostics() *machinev1beta1.AzureBootDiagnostics {
	switch given := j.pool.BootDiagnostics; {
	case given == nil && j.ControlPlane, given != nil && given.Type == DiagnosticsManaged:
		return &machinev1beta1.AzureBootDiagnostics{StorageAccountType: machinev1beta1.AzureManagedAzureDiagnosticsStorage}
	case given != nil && given.Type == DiagnosticsUserManaged:
		return &machinev1beta1.AzureBootDiagnostics{
			StorageAccountType: machinev1beta1.CustomerManagedAzureDiagnosticsStorage,
			CustomerManaged:    &machinev1beta1.AzureCustomerManagedBootDiagnostics{StorageAccountURI: "https://" + given.StorageAccountName + ".blob." + j.cluster.storageSuffix()},
		}
	default:
		return nil
	}
}
