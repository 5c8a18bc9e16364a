package machineapi

import (
	"cmp"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/providerspec"
)

func (c *converter) azureProviderSpec(spec MachineSpec, path *field.Path) any {
	in, cluster := spec.Azure, valueOf(c.platform.Azure)
	zone := cmp.Or(spec.FailureDomain, valueOf(in.FailureDomain))
	in.FailureDomain = nil
	applyAzureDefaults(in)
	nic := c.azureFirstInterface(in, path)
	out := &machinev1beta1.AzureMachineProviderSpec{
		TypeMeta:                   metav1.TypeMeta{APIVersion: machineAPIVersion, Kind: providerspec.AzureKind},
		CredentialsSecret:          &corev1.SecretReference{Name: azureCredentials, Namespace: names.MachineAPINamespace},
		UserDataSecret:             nilIfZero(corev1.SecretReference{Name: spec.UserDataSecret}),
		ResourceGroup:              cluster.ResourceGroupName,
		NetworkResourceGroup:       cluster.NetworkResourceGroupName,
		Location:                   c.azureCluster.location,
		Vnet:                       c.azureCluster.vnet,
		PublicLoadBalancer:         c.azureCluster.loadBalancer,
		Zone:                       zone,
		VMSize:                     in.VMSize,
		Image:                      c.azureProviderImage(in.Image, path.Child("image")),
		OSDisk:                     azureProviderOSDisk(in.OSDisk),
		DataDisks:                  azureProviderDataDisks(in.DataDisks),
		SSHPublicKey:               in.SSHPublicKey,
		Tags:                       in.AdditionalTags,
		PublicIP:                   in.AllocatePublicIP,
		Subnet:                     nic.SubnetName,
		AcceleratedNetworking:      *nic.AcceleratedNetworking,
		SecurityProfile:            azureProviderSecurity(in.SecurityProfile),
		UltraSSDCapability:         enabledIf[machinev1beta1.AzureUltraSSDCapabilityState](valueOf(in.AdditionalCapabilities).UltraSSDEnabled),
		CapacityReservationGroupID: valueOf(in.CapacityReservationGroupID),
	}
	if in.Identity == capz.VMIdentityUserAssigned && len(in.UserAssignedIdentities) > 0 {
		first := &in.UserAssignedIdentities[0]
		out.ManagedIdentity = strings.TrimPrefix(first.ProviderID, azureScheme)
		first.ProviderID = azureScheme + out.ManagedIdentity
	}
	if in.SpotVMOptions != nil {
		out.SpotVMOptions = &machinev1beta1.SpotVMOptions{MaxPrice: in.SpotVMOptions.MaxPrice}
	}
	boot := in.Diagnostics.Boot
	if storage := azureBootStorage.back(boot.StorageAccountType); storage != "" {
		out.Diagnostics.Boot = &machinev1beta1.AzureBootDiagnostics{
			StorageAccountType: storage,
			CustomerManaged:    (*machinev1beta1.AzureCustomerManagedBootDiagnostics)(boot.UserManaged),
		}
	}
	return out
}

// applyAzureDefaults writes out what CAPZ's webhook gives each machine, where
// Machine API's default is another.
func applyAzureDefaults(spec *capz.AzureMachineSpec) {
	if valueOf(spec.Diagnostics).Boot == nil {
		spec.Diagnostics = &capz.Diagnostics{Boot: &capz.BootDiagnostics{StorageAccountType: capz.ManagedDiagnosticsStorage}}
	}
	if spot := spec.SpotVMOptions; spot != nil && spot.EvictionPolicy == nil && spec.OSDisk.DiffDiskSettings != nil {
		spot.EvictionPolicy = new(capz.SpotEvictionPolicyDelete)
	}
	var free int32
	for i := range spec.DataDisks {
		disk := &spec.DataDisks[i]
		for ; disk.Lun == nil; free++ {
			if !slices.ContainsFunc(spec.DataDisks, func(other capz.DataDisk) bool { return other.Lun != nil && *other.Lun == free }) {
				disk.Lun = new(free)
			}
		}
		if valueOf(disk.ManagedDisk).StorageAccountType != string(machinev1beta1.StorageAccountUltraSSDLRS) {
			disk.CachingType = cmp.Or(disk.CachingType, "ReadWrite")
		}
	}
}

//nolint:staticcheck // The deprecated fields are still served.
func (c *converter) azureFirstInterface(spec *capz.AzureMachineSpec, path *field.Path) *capz.NetworkInterface {
	if len(spec.NetworkInterfaces) == 0 {
		spec.NetworkInterfaces = []capz.NetworkInterface{{SubnetName: spec.SubnetName, AcceleratedNetworking: spec.AcceleratedNetworking}}
		spec.SubnetName, spec.AcceleratedNetworking = "", nil
	}
	first := &spec.NetworkInterfaces[0]
	if first.AcceleratedNetworking == nil {
		first.AcceleratedNetworking = new(false)
		c.note(path.Child("networkInterfaces").Index(0).Child("acceleratedNetworking"), "not set, so it is off: Machine API does not choose by VM size")
	}
	return first
}

func (c *converter) azureProviderImage(image *capz.Image, path *field.Path) machinev1beta1.Image {
	if image == nil {
		c.lose(path, "not set, and Machine API has no reference image")
		return machinev1beta1.Image{}
	}
	respellGalleryImage(image)
	if id := valueOf(image.ID); id != "" {
		// Machine API puts the cluster's subscription before whatever it is given.
		subscription := c.subscriptionID(path.Child("id"))
		rest, ours := cutPrefixFold(id, subscription+"/")
		if !ours {
			c.lose(path.Child("id"), "Machine API finds images only in the cluster's subscription")
			return machinev1beta1.Image{ResourceID: id}
		}
		image.ID = new(subscription + "/" + rest)
		return machinev1beta1.Image{ResourceID: "/" + rest}
	}
	if image.Marketplace == nil {
		return machinev1beta1.Image{}
	}
	offer := image.Marketplace
	out := machinev1beta1.Image{
		Publisher: offer.Publisher, Offer: offer.Offer, SKU: offer.SKU, Version: offer.Version,
		Type: machinev1beta1.AzureImageTypeMarketplaceNoPlan,
	}
	if offer.ThirdPartyImage {
		out.Type = machinev1beta1.AzureImageTypeMarketplaceWithPlan
	}
	return out
}

// respellGalleryImage writes an image of a private gallery, without a plan, as its ID.
//
//nolint:staticcheck // sharedGallery is deprecated, but still served.
func respellGalleryImage(image *capz.Image) {
	id := func(subscription, group, gallery, name, version string) *string {
		if slices.ContainsFunc([]string{subscription, group, gallery, name, version}, func(part string) bool { return !isPathSegment(part) }) {
			return nil // The ID would name another resource, so the image is lost.
		}
		return new(azureSubscriptions + subscription + "/resourceGroups/" + group +
			"/providers/Microsoft.Compute/galleries/" + gallery + "/images/" + name + "/versions/" + version)
	}
	if g := image.ComputeGallery; image.ID == nil && g != nil && g.Plan == nil && g.SubscriptionID != nil && g.ResourceGroup != nil {
		if image.ID = id(*g.SubscriptionID, *g.ResourceGroup, g.Gallery, g.Name, g.Version); image.ID != nil {
			image.ComputeGallery = nil
		}
	}
	if g := image.SharedGallery; image.ID == nil && g != nil && g.Publisher == nil && g.Offer == nil && g.SKU == nil {
		if image.ID = id(g.SubscriptionID, g.ResourceGroup, g.Gallery, g.Name, g.Version); image.ID != nil {
			image.SharedGallery = nil
		}
	}
}

// defaultAzureDiskGB stands in for no size, which Machine API refuses.
const defaultAzureDiskGB = 128

func azureProviderOSDisk(disk capz.OSDisk) machinev1beta1.OSDisk {
	managed := valueOf(disk.ManagedDisk)
	security := valueOf(managed.SecurityProfile)
	return machinev1beta1.OSDisk{
		OSType:       cmp.Or(disk.OSType, "Linux"),
		DiskSizeGB:   cmp.Or(valueOf(disk.DiskSizeGB), defaultAzureDiskGB),
		CachingType:  disk.CachingType,
		DiskSettings: machinev1beta1.DiskSettings{EphemeralStorageLocation: valueOf(disk.DiffDiskSettings).Option},
		ManagedDisk: machinev1beta1.OSDiskManagedDiskParameters{
			StorageAccountType: managed.StorageAccountType,
			DiskEncryptionSet:  (*machinev1beta1.DiskEncryptionSetParameters)(managed.DiskEncryptionSet),
			SecurityProfile: machinev1beta1.VMDiskSecurityProfile{
				DiskEncryptionSet:      machinev1beta1.DiskEncryptionSetParameters(valueOf(security.DiskEncryptionSet)),
				SecurityEncryptionType: machinev1beta1.SecurityEncryptionTypes(security.SecurityEncryptionType),
			},
		},
	}
}

func azureProviderDataDisks(disks []capz.DataDisk) []machinev1beta1.DataDisk {
	var converted []machinev1beta1.DataDisk
	for _, disk := range disks {
		managed := valueOf(disk.ManagedDisk)
		converted = append(converted, machinev1beta1.DataDisk{
			NameSuffix:     disk.NameSuffix,
			DiskSizeGB:     disk.DiskSizeGB,
			Lun:            valueOf(disk.Lun),
			CachingType:    machinev1beta1.CachingTypeOption(disk.CachingType),
			DeletionPolicy: machinev1beta1.DiskDeletionPolicyTypeDelete,
			ManagedDisk: machinev1beta1.DataDiskManagedDiskParameters{
				StorageAccountType: machinev1beta1.StorageAccountType(managed.StorageAccountType),
				DiskEncryptionSet:  (*machinev1beta1.DiskEncryptionSetParameters)(managed.DiskEncryptionSet),
			},
		})
	}
	return converted
}

func azureProviderSecurity(profile *capz.SecurityProfile) *machinev1beta1.SecurityProfile {
	if profile == nil {
		return nil
	}
	uefi := machinev1beta1.UEFISettings{
		SecureBoot:                       enabledIf[machinev1beta1.SecureBootPolicy](valueOf(profile.UefiSettings).SecureBootEnabled),
		VirtualizedTrustedPlatformModule: enabledIf[machinev1beta1.VirtualizedTrustedPlatformModulePolicy](valueOf(profile.UefiSettings).VTpmEnabled),
	}
	settings := machinev1beta1.SecuritySettings{SecurityType: machinev1beta1.SecurityTypes(profile.SecurityType)}
	switch profile.SecurityType {
	case capz.SecurityTypesConfidentialVM:
		settings.ConfidentialVM = &machinev1beta1.ConfidentialVM{UEFISettings: uefi}
	case capz.SecurityTypesTrustedLaunch:
		settings.TrustedLaunch = &machinev1beta1.TrustedLaunch{UEFISettings: uefi}
	}
	return &machinev1beta1.SecurityProfile{EncryptionAtHost: profile.EncryptionAtHost, Settings: settings}
}
