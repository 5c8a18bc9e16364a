package machineapi

import (
	"cmp"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	capz "sigs.k8s.io/cluster-api-provider-azure/api/v1beta1"

	"github.com/poolwright/poolwright/internal/providerspec"
)

func (c *converter) azureMachineSpec(raw []byte, path *field.Path) MachineSpec {
	var in machinev1beta1.AzureMachineProviderSpec
	if !c.decodeProviderSpec(raw, providerspec.AzureKind, &in, path) {
		return MachineSpec{}
	}
	out := &capz.AzureMachineSpec{
		VMSize:                     in.VMSize,
		Image:                      c.azureImage(in.Image, path.Child("image")),
		Identity:                   capz.VMIdentityNone,
		OSDisk:                     c.azureOSDisk(in.OSDisk, path.Child("osDisk")),
		DataDisks:                  c.azureDataDisks(in.DataDisks, path.Child("dataDisks")),
		SSHPublicKey:               in.SSHPublicKey,
		AdditionalTags:             in.Tags,
		AllocatePublicIP:           in.PublicIP,
		SecurityProfile:            c.azureSecurityProfile(in.SecurityProfile, path.Child("securityProfile")),
		Diagnostics:                &capz.Diagnostics{Boot: c.azureBootDiagnostics(valueOf(in.Diagnostics.Boot), path.Child("diagnostics", "boot"))},
		CapacityReservationGroupID: nilIfZero(in.CapacityReservationGroupID),
		// False is written out, since CAPZ chooses by VM size when it is unset.
		NetworkInterfaces: []capz.NetworkInterface{{SubnetName: in.Subnet, AcceleratedNetworking: &in.AcceleratedNetworking, PrivateIPConfigs: 1}},
	}
	if in.ManagedIdentity != "" {
		out.Identity = capz.VMIdentityUserAssigned
		out.UserAssignedIdentities = []capz.UserAssignedIdentity{{ProviderID: azureScheme + c.azureIdentityID(&in, path)}}
	}
	if ultra := isEnabled(c, path.Child("ultraSSDCapability"), in.UltraSSDCapability); ultra != nil {
		out.AdditionalCapabilities = &capz.AdditionalCapabilities{UltraSSDEnabled: ultra}
	}
	if in.SpotVMOptions != nil {
		out.SpotVMOptions = &capz.SpotVMOptions{MaxPrice: in.SpotVMOptions.MaxPrice, EvictionPolicy: new(capz.SpotEvictionPolicyDelete)}
	}
	c.loseIfUnset(path.Child("vmSize"), in.VMSize)
	c.loseFields(path, present{
		"securityGroup":             in.SecurityGroup != "",
		"applicationSecurityGroups": len(in.ApplicationSecurityGroups) > 0,
		"internalLoadBalancer":      in.InternalLoadBalancer != "",
		"natRule":                   in.NatRule != nil,
		"availabilitySet":           in.AvailabilitySet != "",
	})
	c.checkAzureClusterFields(&in, path)
	c.noteAzureClusterTags(in.Tags, path.Child("tags"), ", and Cluster API does not; list them here, or in the AzureCluster's additionalTags")
	userData := c.userDataSecret(c.localSecret(in.UserDataSecret, path.Child("userDataSecret")), path)
	return MachineSpec{Azure: out, FailureDomain: in.Zone, UserDataSecret: cmp.Or(userData, defaultUserData)}
}

// checkAzureClusterFields looks at what Cluster API has once, on the AzureCluster.
func (c *converter) checkAzureClusterFields(in *machinev1beta1.AzureMachineProviderSpec, path *field.Path) {
	cluster := valueOf(c.platform.Azure)
	c.loseUnlessCluster(path.Child("resourceGroup"), in.ResourceGroup, cluster.ResourceGroupName, strings.EqualFold)
	c.loseUnlessCluster(path.Child("networkResourceGroup"), in.NetworkResourceGroup, cluster.NetworkResourceGroupName, strings.EqualFold)
	credentials := c.localSecret(in.CredentialsSecret, path.Child("credentialsSecret"))
	c.loseUnlessCluster(path.Child("credentialsSecret", "name"), credentials, azureCredentials, exactly)

	known := c.azureCluster
	c.loseUnlessCluster(path.Child("location"), in.Location, known.location, sameAzureRegion)
	c.loseUnlessCluster(path.Child("vnet"), in.Vnet, known.vnet, strings.EqualFold)
	c.loseUnlessCluster(path.Child("publicLoadBalancer"), in.PublicLoadBalancer, known.loadBalancer, strings.EqualFold)

	// Where the caller does not say, only the installer's names pass in silence.
	if known.vnet == "" && in.Vnet != "" && in.Vnet != c.infraID+"-vnet" {
		c.note(path.Child("vnet"), "Cluster API uses the AzureCluster's; check that it is this one")
	}
	if in.PublicLoadBalancer == "" || known.loadBalancer == "" && in.PublicLoadBalancer != c.infraID {
		c.note(path.Child("publicLoadBalancer"), "Cluster API uses the AzureCluster's outbound load balancer, if it has one; check that they agree")
	}
}

func (c *converter) azureIdentityID(in *machinev1beta1.AzureMachineProviderSpec, path *field.Path) string {
	if _, whole := cutPrefixFold(in.ManagedIdentity, azureSubscriptions); whole {
		return in.ManagedIdentity
	}
	group := cmp.Or(in.ResourceGroup, valueOf(c.platform.Azure).ResourceGroupName)
	if group == "" {
		c.fail(field.Required(path.Child("resourceGroup"), "managedIdentity is a name within it"))
	} else if !isPathSegment(group) {
		c.fail(field.Invalid(path.Child("resourceGroup"), group, "must be a resource group's name alone"))
	}
	if !isPathSegment(in.ManagedIdentity) {
		c.fail(field.Invalid(path.Child("managedIdentity"), in.ManagedIdentity, "must be an identity's name alone, or its whole ID from /subscriptions/"))
	}
	return c.subscriptionID(path.Child("managedIdentity")) + "/resourceGroups/" + group +
		"/providers/Microsoft.ManagedIdentity/userAssignedIdentities/" + in.ManagedIdentity
}

func (c *converter) azureImage(image machinev1beta1.Image, path *field.Path) *capz.Image {
	oneOf(c, path.Child("type"), image.Type,
		machinev1beta1.AzureImageTypeID, machinev1beta1.AzureImageTypeMarketplaceNoPlan, machinev1beta1.AzureImageTypeMarketplaceWithPlan)
	parts := present{"publisher": image.Publisher != "", "offer": image.Offer != "", "sku": image.SKU != "", "version": image.Version != ""}
	if id := image.ResourceID; id != "" {
		c.noteIgnored(path, parts)
		if _, whole := cutPrefixFold(id, azureSubscriptions); !whole {
			id = c.subscriptionID(path.Child("resourceID")) + "/" + strings.TrimPrefix(id, "/")
		}
		return &capz.Image{ID: &id}
	}
	if image.Publisher == "" || image.Offer == "" || image.SKU == "" || image.Version == "" {
		c.lose(path, "Cluster API would boot its own reference image; set resourceID, or publisher, offer, sku and version")
		return nil
	}
	return &capz.Image{Marketplace: &capz.AzureMarketplaceImage{
		ImagePlan:       capz.ImagePlan{Publisher: image.Publisher, Offer: image.Offer, SKU: image.SKU},
		Version:         image.Version,
		ThirdPartyImage: image.Type == machinev1beta1.AzureImageTypeMarketplaceWithPlan,
	}}
}

// azureCaching writes Machine API's default out: CAPZ's for data disks is ReadWrite.
func (c *converter) azureCaching(caching string, disk *field.Path) string {
	return cmp.Or(oneOf(c, disk.Child("cachingType"), caching, "None", "ReadOnly", "ReadWrite"), "None")
}

func azureEncryptionSet(set *machinev1beta1.DiskEncryptionSetParameters) *capz.DiskEncryptionSetParameters {
	return nilIfZero(capz.DiskEncryptionSetParameters(valueOf(set)))
}

func (c *converter) azureOSDisk(disk machinev1beta1.OSDisk, path *field.Path) capz.OSDisk {
	if disk.DiskSizeGB == 0 {
		c.lose(path.Child("diskSizeGB"), "not set, so the disk is as small as the image; set it")
	}
	security := disk.ManagedDisk.SecurityProfile
	encryption := oneOf(c, path.Child("managedDisk", "securityProfile", "securityEncryptionType"), security.SecurityEncryptionType,
		machinev1beta1.SecurityEncryptionTypesVMGuestStateOnly, machinev1beta1.SecurityEncryptionTypesDiskWithVMGuestState)
	return capz.OSDisk{
		OSType:      cmp.Or(disk.OSType, "Linux"),
		DiskSizeGB:  nilIfZero(disk.DiskSizeGB),
		CachingType: c.azureCaching(disk.CachingType, path),
		DiffDiskSettings: nilIfZero(capz.DiffDiskSettings{
			Option: oneOf(c, path.Child("diskSettings", "ephemeralStorageLocation"), disk.DiskSettings.EphemeralStorageLocation, "Local"),
		}),
		ManagedDisk: nilIfZero(capz.ManagedDiskParameters{
			StorageAccountType: disk.ManagedDisk.StorageAccountType,
			DiskEncryptionSet:  azureEncryptionSet(disk.ManagedDisk.DiskEncryptionSet),
			SecurityProfile: nilIfZero(capz.VMDiskSecurityProfile{
				DiskEncryptionSet:      azureEncryptionSet(&security.DiskEncryptionSet),
				SecurityEncryptionType: capz.SecurityEncryptionType(encryption),
			}),
		}),
	}
}

func (c *converter) azureDataDisks(disks []machinev1beta1.DataDisk, path *field.Path) []capz.DataDisk {
	var converted []capz.DataDisk
	for i, disk := range disks {
		policy := path.Index(i).Child("deletionPolicy")
		if oneOf(c, policy, disk.DeletionPolicy, "Delete", "Detach") == "Detach" {
			c.lose(policy, "Cluster API deletes every data disk with its machine")
		}
		converted = append(converted, capz.DataDisk{
			NameSuffix:  disk.NameSuffix,
			DiskSizeGB:  disk.DiskSizeGB,
			Lun:         &disk.Lun,
			CachingType: c.azureCaching(string(disk.CachingType), path.Index(i)),
			ManagedDisk: nilIfZero(capz.ManagedDiskParameters{
				StorageAccountType: string(disk.ManagedDisk.StorageAccountType),
				DiskEncryptionSet:  azureEncryptionSet(disk.ManagedDisk.DiskEncryptionSet),
			}),
		})
	}
	return converted
}

func (c *converter) azureSecurityProfile(profile *machinev1beta1.SecurityProfile, root *field.Path) *capz.SecurityProfile {
	if profile == nil {
		return nil
	}
	settings, path := profile.Settings, root.Child("settings")
	out := capz.SecurityProfile{
		EncryptionAtHost: profile.EncryptionAtHost,
		SecurityType: capz.SecurityTypes(oneOf(c, path.Child("securityType"), settings.SecurityType,
			machinev1beta1.SecurityTypesConfidentialVM, machinev1beta1.SecurityTypesTrustedLaunch)),
	}
	unused := present{"confidentialVM": settings.ConfidentialVM != nil, "trustedLaunch": settings.TrustedLaunch != nil}
	switch {
	case settings.SecurityType == machinev1beta1.SecurityTypesConfidentialVM && settings.ConfidentialVM != nil:
		out.UefiSettings = c.azureUEFI(settings.ConfidentialVM.UEFISettings, path.Child("confidentialVM", "uefiSettings"))
		delete(unused, "confidentialVM")
	case settings.SecurityType == machinev1beta1.SecurityTypesTrustedLaunch && settings.TrustedLaunch != nil:
		out.UefiSettings = c.azureUEFI(settings.TrustedLaunch.UEFISettings, path.Child("trustedLaunch", "uefiSettings"))
		delete(unused, "trustedLaunch")
	}
	unused.each(func(key string) { c.lose(path.Child(key), "left out, since securityType does not name it") })
	return nilIfZero(out)
}

func (c *converter) azureUEFI(settings machinev1beta1.UEFISettings, path *field.Path) *capz.UefiSettings {
	return &capz.UefiSettings{
		SecureBootEnabled: isEnabled(c, path.Child("secureBoot"), settings.SecureBoot),
		VTpmEnabled:       isEnabled(c, path.Child("virtualizedTrustedPlatformModule"), settings.VirtualizedTrustedPlatformModule),
	}
}

// azureBootDiagnostics turns them off in so many words, since CAPZ's default is on.
func (c *converter) azureBootDiagnostics(boot machinev1beta1.AzureBootDiagnostics, path *field.Path) *capz.BootDiagnostics {
	storage := azureBootStorage.forward(c, path.Child("storageAccountType"), boot.StorageAccountType)
	out := &capz.BootDiagnostics{StorageAccountType: cmp.Or(storage, capz.DisabledDiagnosticsStorage)}
	if storage != capz.UserManagedDiagnosticsStorage {
		c.noteIgnored(path, present{"customerManaged": boot.CustomerManaged != nil})
		return out
	}
	uri := valueOf(boot.CustomerManaged).StorageAccountURI
	if !strings.HasPrefix(uri, "https://") {
		c.fail(field.Invalid(path.Child("customerManaged", "storageAccountURI"), uri, "must start with https://"))
	}
	out.UserManaged = &capz.UserManagedBootDiagnostics{StorageAccountURI: uri}
	return out
}
