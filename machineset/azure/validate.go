package azure

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/machineset"
)

const (
	maxTags     = 50
	maxTagKey   = 512
	maxTagValue = 256
)

var (
	regionName = regexp.MustCompile(`^[a-z0-9]+([-.][a-z0-9]+)*$`)
	zoneName   = regexp.MustCompile(`^[0-9]+$`)
)

// validate holds the rules that do not depend on which zones are chosen.
func (j *job) validate() {
	j.validateCluster()
	check.RequiredOneOf(&j.Errs, j.Path, "architecture", j.Pool.Architecture, machineset.AMD64, machineset.ARM64)
	j.CheckSize(j.size, j.pool.SpotVMOptions != nil)
	j.CheckImageFits(j.size, j.image, architectureByName)
	j.validateImage()
	j.validateOSDisk()
	j.validateDataDisks()
	j.validateSecurity()
	j.validateIdentity()
	j.validateDiagnostics()
	check.OneOf(&j.Errs, j.Platform, "vmNetworkingType", j.pool.VMNetworkingType, AcceleratedNetworking, BasicNetworking)
	if j.pool.VMNetworkingType == AcceleratedNetworking && j.size.VCPUs > 0 && !j.size.AcceleratedNetworking {
		j.Errs.Invalid(j.Platform, "vmNetworkingType", j.pool.VMNetworkingType, j.size.Name+" does not support it; use Basic or another type")
	}
	j.validateSpot()
	j.CheckTags(j.cluster.UserTags, j.pool.UserTags, maxTags, objectionToTag)
}

func (j *job) validateSpot() {
	spot := j.pool.SpotVMOptions
	if spot != nil && j.ControlPlane {
		j.Errs.Forbidden(j.Platform, "spotVMOptions", "a control plane cannot run on spot machines")
	}
	if spot == nil || spot.MaxPrice == nil {
		return
	}
	// Comparing quantities exactly takes minutes if one has a huge exponent. Azure takes -1 for no cap.
	if price := spot.MaxPrice.AsApproximateFloat64(); price <= 0 && price != -1 {
		j.Errs.Invalid(j.Platform, "spotVMOptions.maxPrice", price, "must be dollars per hour above zero; leave it out for the on-demand price")
	}
}

func (j *job) validateCluster() {
	j.Errs.InfraID(j.cluster.InfraID)
	if !regionName.MatchString(j.cluster.Region) {
		j.Errs.Invalid(check.Cluster, "region", j.cluster.Region, "give the region's short name, such as eastus")
	}
	check.OneOf(&j.Errs, check.Cluster, "cloudName", j.cluster.CloudName,
		configv1.AzurePublicCloud, configv1.AzureUSGovernmentCloud, configv1.AzureChinaCloud, configv1.AzureGermanCloud, configv1.AzureStackCloud)
	check.OneOf(&j.Errs, check.Cluster, "outboundType", j.cluster.OutboundType, LoadBalancer, NATGatewaySingleZone, NATGatewayMultiZone, UserDefinedRouting)
	if j.cluster.OutboundType == UserDefinedRouting && j.cluster.VirtualNetwork == "" {
		j.Errs.Required(check.Cluster, "virtualNetwork", "UserDefinedRouting needs a virtual network of your own")
	}
	if j.cluster.Zoneless && len(j.cluster.Zones) > 0 {
		j.Errs.Forbidden(check.Cluster, "zoneless", "the region's zones are listed; remove one of the two")
	}
	for i, zone := range j.cluster.Zones {
		if !zoneName.MatchString(zone.Name) {
			j.Errs.Invalid(check.Cluster.Child("zones").Index(i), "name", zone.Name, `must be a zone's number, such as "1"`)
		}
		if len(zone.ComputeSubnets) > 0 {
			j.Errs.Distinct(check.Cluster.Child("zones").Index(i), "computeSubnets", zone.ComputeSubnets, machineset.MaxFailureDomains)
		}
	}
	j.Errs.Distinct(check.Cluster, "compute.subnets", j.cluster.Compute.Subnets, machineset.MaxFailureDomains)
	j.Errs.Distinct(check.Cluster, "controlPlane.subnets", j.cluster.ControlPlane.Subnets, 1)
}

// requireAll takes pairs of a field's name and its value.
func (j *job) requireAll(path *field.Path, cure string, pairs ...string) {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] == "" {
			j.Errs.Required(path, pairs[i], cure)
		}
	}
}

func (j *job) validateImage() {
	const cure = "a marketplace image needs publisher, offer, sku and version"
	if own := j.pool.OSImage; own != nil {
		path := j.Platform.Child("osImage")
		j.requireAll(path, cure, "publisher", own.Publisher, "offer", own.Offer, "sku", own.SKU, "version", own.Version)
		check.OneOf(&j.Errs, path, "plan", own.Plan, WithPurchasePlan, NoPurchasePlan)
	} else if market := j.image.Marketplace; market != nil {
		j.requireAll(check.Image.Child("marketplace"), cure, "publisher", market.Publisher, "offer", market.Offer, "sku", market.SKU, "version", market.Version)
	}
	if id := j.image.ID; id != "" && (!strings.HasPrefix(id, "/") || !strings.Contains(strings.ToLower(id), "/resourcegroups/")) {
		j.Errs.Invalid(check.Image, "id", id, "must start with /subscriptions/ or /resourceGroups/")
	}
	if j.image.Name != "" && j.image.ID == "" && j.image.Marketplace == nil && j.image.URL == "" {
		j.Errs.Invalid(check.Image, "name", j.image.Name, "Azure does not find images by name; give a resource ID or a marketplace image")
	}
}

func (j *job) validateIdentity() {
	identity := j.pool.Identity
	if identity == nil {
		return
	}
	check.RequiredOneOf(&j.Errs, j.Platform, "identity.type", identity.Type, IdentityNone, IdentityUserAssigned)
	path := j.Platform.Child("identity", "userAssignedIdentities")
	switch listed := identity.UserAssignedIdentities; {
	case len(listed) == 0:
	case identity.Type == IdentityNone:
		j.Errs.Forbidden(path, "", "set type to UserAssigned, or list no identities")
	case j.Errs.AtMost(path, "", len(listed), 1):
		j.requireAll(path.Index(0), "an identity needs subscription, resourceGroup and name",
			"subscription", listed[0].Subscription, "resourceGroup", listed[0].ResourceGroup, "name", listed[0].Name)
	}
}

func (j *job) validateDiagnostics() {
	diagnostics := j.pool.BootDiagnostics
	if diagnostics == nil {
		return
	}
	path := j.Platform.Child("bootDiagnostics")
	check.RequiredOneOf(&j.Errs, path, "type", diagnostics.Type, DiagnosticsDisabled, DiagnosticsManaged, DiagnosticsUserManaged)
	if diagnostics.Type == DiagnosticsUserManaged {
		j.requireAll(path, "UserManaged needs resourceGroup and storageAccountName", "resourceGroup", diagnostics.ResourceGroup, "storageAccountName", diagnostics.StorageAccountName)
		j.requireAll(check.Cluster, "give this cloud's storage DNS suffix, for UserManaged boot diagnostics", "storageSuffix", j.cluster.storageSuffix())
	} else if diagnostics.StorageAccountName != "" {
		j.Errs.Forbidden(path, "storageAccountName", "set type to UserManaged, or remove the account")
	}
}

func (j *job) validateSecurity() {
	var encryption machinev1beta1.SecurityEncryptionTypes
	if profile := j.pool.OSDisk.SecurityProfile; profile != nil {
		encryption = profile.SecurityEncryptionType
	}
	if j.pool.EncryptionAtHost && j.cluster.isStack() {
		j.Errs.Forbidden(j.Platform, "encryptionAtHost", "Azure Stack Hub has no encryption at host; remove it")
	}
	settings := j.pool.Settings
	switch j.securityType() {
	case machinev1beta1.SecurityTypesConfidentialVM:
		j.validateConfidentialVM(encryption)
		return
	case machinev1beta1.SecurityTypesTrustedLaunch:
		if settings.TrustedLaunch == nil {
			j.Errs.Required(j.Platform, "settings.trustedLaunch", "TrustedLaunch needs its uefiSettings")
		} else {
			j.validateUEFI(j.Platform.Child("settings", "trustedLaunch", "uefiSettings"), settings.TrustedLaunch.UEFISettings)
		}
	default:
		if settings != nil && *settings != (machinev1beta1.SecuritySettings{}) {
			check.RequiredOneOf(&j.Errs, j.Platform, "settings.securityType", settings.SecurityType,
				machinev1beta1.SecurityTypesConfidentialVM, machinev1beta1.SecurityTypesTrustedLaunch)
		}
	}
	if encryption != "" {
		j.Errs.Forbidden(j.Platform, "osDisk.securityProfile", "needs settings.securityType ConfidentialVM")
	}
}

func (j *job) validateConfidentialVM(encryption machinev1beta1.SecurityEncryptionTypes) {
	if j.pool.OSDisk.SecurityProfile == nil {
		j.Errs.Required(j.Platform, "osDisk.securityProfile.securityEncryptionType", "a ConfidentialVM needs VMGuestStateOnly or DiskWithVMGuestState")
	}
	wholeDisk := encryption == machinev1beta1.SecurityEncryptionTypesDiskWithVMGuestState
	if wholeDisk && j.pool.EncryptionAtHost {
		j.Errs.Forbidden(j.Platform, "encryptionAtHost", "cannot be combined with DiskWithVMGuestState")
	}
	if block := j.pool.Settings.ConfidentialVM; block == nil || block.UEFISettings == (machinev1beta1.UEFISettings{}) {
		j.Errs.Required(j.Platform, "settings.confidentialVM", "a ConfidentialVM needs its uefiSettings, with virtualizedTrustedPlatformModule Enabled")
		return
	}
	path, uefi := j.Platform.Child("settings", "confidentialVM", "uefiSettings"), j.pool.Settings.ConfidentialVM.UEFISettings
	j.validateUEFI(path, uefi)
	if uefi.VirtualizedTrustedPlatformModule == machinev1beta1.VirtualizedTrustedPlatformModulePolicyDisabled {
		j.Errs.Invalid(path, "virtualizedTrustedPlatformModule", uefi.VirtualizedTrustedPlatformModule, "a ConfidentialVM needs it Enabled")
	}
	if wholeDisk && uefi.SecureBoot == machinev1beta1.SecureBootPolicyDisabled {
		j.Errs.Invalid(path, "secureBoot", uefi.SecureBoot, "DiskWithVMGuestState needs it Enabled")
	}
}

func (j *job) validateUEFI(path *field.Path, uefi machinev1beta1.UEFISettings) {
	check.OneOf(&j.Errs, path, "secureBoot", uefi.SecureBoot, "Enabled", "Disabled")
	check.OneOf(&j.Errs, path, "virtualizedTrustedPlatformModule", uefi.VirtualizedTrustedPlatformModule, "Enabled", "Disabled")
}

func objectionToTag(key, value string) string {
	switch {
	case key == "" || utf8.RuneCountInString(key) > maxTagKey || strings.ContainsAny(key, `<>%&\?/`):
		return fmt.Sprintf(`the key must have 1 to %d characters, and none of < > %% & \ ? /`, maxTagKey)
	case utf8.RuneCountInString(value) > maxTagValue:
		return fmt.Sprintf("the value can have at most %d characters", maxTagValue)
	}
	return ""
}
