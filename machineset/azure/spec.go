package azure

import (
	"cmp"
	"strings"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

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
func (b *builder) sharedSpec() *providerSpec {
	infraID, group := b.cluster.InfraID, b.Fact("resourceGroup", b.cluster.ResourceGroup, b.cluster.resourceGroup())
	b.noteDefaults()
	credentials := b.Choose("credentialsSecret.name", "", b.cluster.CredentialsSecret, "azure-cloud-credentials")
	spec := &providerSpec{
		TypeMeta:          metav1.TypeMeta{APIVersion: "machine.openshift.io/v1beta1", Kind: providerspec.AzureKind},
		UserDataSecret:    &corev1.SecretReference{Name: b.UserDataSecret(b.resources.UserDataSecret)},
		CredentialsSecret: &corev1.SecretReference{Name: credentials, Namespace: names.MachineAPINamespace},

		Location:        b.cluster.Region,
		ResourceGroup:   group,
		VMSize:          b.size.Name,
		Image:           b.bootImage(),
		OSDisk:          b.osDisk(),
		DataDisks:       b.dataDisks(),
		ManagedIdentity: b.identity(),
		SecurityProfile: b.securityProfile(),
		Diagnostics:     machinev1beta1.AzureDiagnostics{Boot: b.bootDiagnostics()},
		Tags:            placement.Tags(b.cluster.UserTags, b.pool.UserTags),

		SpotVMOptions:      b.pool.SpotVMOptions,
		UltraSSDCapability: b.pool.UltraSSDCapability,
		AvailabilitySet:    b.Choose("availabilitySet", "", b.resources.AvailabilitySet, ""),

		NetworkResourceGroup:      b.Fact("networkResourceGroup", b.cluster.NetworkResourceGroup, group),
		Vnet:                      b.Fact("vnet", b.cluster.VirtualNetwork, infraID+"-vnet"),
		PublicLoadBalancer:        b.resources.PublicLoadBalancer,
		InternalLoadBalancer:      b.Choose("internalLoadBalancer", "", b.resources.InternalLoadBalancer, ""),
		SecurityGroup:             b.Choose("securityGroup", b.pool.SecurityGroup, b.resources.SecurityGroup, ""),
		ApplicationSecurityGroups: placement.ChooseList(&b.Builder, "applicationSecurityGroups", b.pool.ApplicationSecurityGroups, b.resources.ApplicationSecurityGroups),
		AcceleratedNetworking:     b.pool.VMNetworkingType == AcceleratedNetworking || b.pool.VMNetworkingType == "" && b.size.AcceleratedNetworking,
	}
	if b.cluster.OutboundType != UserDefinedRouting {
		spec.PublicLoadBalancer = b.Fact("publicLoadBalancer", spec.PublicLoadBalancer, infraID)
	}
	if b.ControlPlane {
		spec.InternalLoadBalancer = cmp.Or(spec.InternalLoadBalancer, infraID+"-internal")
	}
	if b.cluster.isStack() {
		spec.AvailabilitySet = b.Fact("availabilitySet", spec.AvailabilitySet, infraID+"_control-plane-as")
	}
	return spec
}

func (b *builder) or(path, stated, byDefault string) string {
	return placement.Or(&b.Builder, path, stated, byDefault)
}

func (b *builder) noteDefaults() {
	b.Unstated("credentialsSecret.namespace")
	if b.pool.InstanceType == "" {
		b.Defaulted("vmSize")
		b.Unstated("vmSize")
	}
	switch b.pool.VMNetworkingType {
	case "":
		b.Defaulted("acceleratedNetworking") // a plan still lets it follow a new size
		b.Unstated("acceleratedNetworking")
	case BasicNetworking:
		b.Cleared("acceleratedNetworking")
	}
	b.noteSubnets()
	b.EntriesFromFacts("tags", b.cluster.UserTags, b.pool.UserTags)
}

// poolField gives the field that a path in the provider spec came from.
func (b *builder) poolField(specPath string) *field.Path {
	return b.Platform.Child(strings.Replace(strings.TrimPrefix(specPath, "securityProfile."), "osDisk.managedDisk.", "osDisk.", 1))
}

func (b *builder) bootImage() machinev1beta1.Image {
	switch market := b.image.Marketplace; {
	case b.image.ID != "":
		return machinev1beta1.Image{ResourceID: b.withinSubscription(b.image.ID)}
	case b.cluster.isStack() && b.pool.OSImage == nil:
		b.noteUploadedImage()
		return machinev1beta1.Image{ResourceID: "/resourceGroups/" + b.cluster.resourceGroup() + "/providers/Microsoft.Compute/images/" + b.cluster.InfraID}
	case market != nil:
		image := machinev1beta1.Image{Publisher: market.Publisher, Offer: market.Offer, SKU: market.SKU, Version: market.Version, Type: machinev1beta1.AzureImageTypeMarketplaceNoPlan}
		if market.PurchasePlan {
			image.Type = machinev1beta1.AzureImageTypeMarketplaceWithPlan
		}
		return image
	case b.image.URL == "" && b.securityType() == "":
		b.Warn(check.Image, "no image is given, so Machine API's webhook will fill in its default")
		b.Defaulted("image") // the webhook does so on create only
		return machinev1beta1.Image{}
	default:
		if b.securityType() == "" { // which would need this image, in generation 2
			b.noteUploadedImage()
			if len(b.size.HyperVGenerations) == 0 {
				b.Defaulted("image")
			}
		}
		return machinev1beta1.Image{ResourceID: names.AzureGalleryImage(b.cluster.resourceGroup(), b.cluster.InfraID, b.size.BootsGeneration2())}
	}
}

// noteUploadedImage is for the image that the installer uploads, whose ID has the cluster's resource group.
func (b *builder) noteUploadedImage() {
	b.Unstated("image")
	if b.cluster.ResourceGroup != "" {
		b.FromFacts("image")
	}
}

// withinSubscription cuts the subscription off, since Machine API puts the cluster's own in front.
func (b *builder) withinSubscription(id string) string {
	rest, full := strings.CutPrefix(id, "/subscriptions/")
	if !full {
		return id
	}
	subscription, rest, _ := strings.Cut(rest, "/")
	if own := b.cluster.SubscriptionID; own != "" && !strings.EqualFold(own, subscription) {
		b.Warn(check.Image.Child("id"), "the image is in subscription "+subscription+", but Machine API will look for it in "+own)
	}
	return "/" + rest
}

func (b *builder) identity() string {
	switch chosen := b.pool.Identity; {
	case chosen != nil && chosen.Type == IdentityNone:
		b.Cleared("managedIdentity")
		return ""
	case chosen != nil && len(chosen.UserAssignedIdentities) > 0:
		own := chosen.UserAssignedIdentities[0]
		return resourceID(own.Subscription, own.ResourceGroup, "Microsoft.ManagedIdentity/userAssignedIdentities", own.Name)
	case chosen == nil && b.cluster.isStack():
		return b.Choose("managedIdentity", "", b.resources.Identity, "")
	case chosen == nil:
		return b.Choose("managedIdentity", "", b.resources.Identity, b.cluster.InfraID+"-identity")
	default:
		return cmp.Or(b.resources.Identity, b.cluster.InfraID+"-identity")
	}
}

func (b *builder) securityType() machinev1beta1.SecurityTypes {
	if b.pool.Settings == nil {
		return ""
	}
	return b.pool.Settings.SecurityType
}

func (b *builder) securityProfile() *machinev1beta1.SecurityProfile {
	if !b.pool.EncryptionAtHost && b.securityType() == "" {
		return nil
	}
	profile := &machinev1beta1.SecurityProfile{Settings: machinev1beta1.SecuritySettings{SecurityType: b.securityType()}}
	if b.pool.EncryptionAtHost {
		profile.EncryptionAtHost = new(true)
	}
	switch b.securityType() {
	case machinev1beta1.SecurityTypesConfidentialVM:
		profile.Settings.ConfidentialVM = b.pool.Settings.ConfidentialVM
	case machinev1beta1.SecurityTypesTrustedLaunch:
		profile.Settings.TrustedLaunch = b.pool.Settings.TrustedLaunch
	}
	return profile
}

func (b *builder) bootDiagnostics() *machinev1beta1.AzureBootDiagnostics {
	switch given := b.pool.BootDiagnostics; {
	case given == nil && b.ControlPlane, given != nil && given.Type == DiagnosticsManaged:
		return &machinev1beta1.AzureBootDiagnostics{StorageAccountType: machinev1beta1.AzureManagedAzureDiagnosticsStorage}
	case given != nil && given.Type == DiagnosticsUserManaged:
		return &machinev1beta1.AzureBootDiagnostics{
			StorageAccountType: machinev1beta1.CustomerManagedAzureDiagnosticsStorage,
			CustomerManaged:    &machinev1beta1.AzureCustomerManagedBootDiagnostics{StorageAccountURI: "https://" + given.StorageAccountName + ".blob." + b.cluster.storageSuffix()},
		}
	case given != nil:
		b.Cleared("diagnostics.boot")
	}
	return nil
}
