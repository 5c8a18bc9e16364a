package azure

import (
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/cloud"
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
func (b *builder) validate() {
	b.validateCluster()
	check.RequiredOneOf(&b.Errs, b.Path, "architecture", b.Pool.Architecture, machineset.AMD64, machineset.ARM64)
	b.CheckSize(b.size, b.pool.SpotVMOptions != nil)
	b.CheckImageFits(b.size, b.image, cloud.Azure.ArchitectureOfType)
	b.validateImage()
	b.validateOSDisk()
	b.validateDataDisks()
	b.validateSecurity()
	b.validateIdentity()
	b.validateDiagnostics()
	check.OneOf(&b.Errs, b.Platform, "vmNetworkingType", b.pool.VMNetworkingType, AcceleratedNetworking, BasicNetworking)
	b.validateNames()
	b.validateSpot()
	b.CheckTags(b.cluster.UserTags, b.pool.UserTags, maxTags, objectionToTag)
	b.warnOfEqualTagKeys()
}

func (b *builder) validateSpot() {
	spot := b.pool.SpotVMOptions
	if spot != nil && b.ControlPlane {
		b.Errs.Forbidden(b.Platform, "spotVMOptions", "a control plane cannot run on spot machines")
	}
	if spot == nil || spot.MaxPrice == nil {
		return
	}
	// Comparing quantities exactly takes minutes if one has a huge exponent. Azure takes -1 for no cap.
	if price := spot.MaxPrice.AsApproximateFloat64(); price <= 0 && price != -1 {
		b.Errs.Invalid(b.Platform, "spotVMOptions.maxPrice", price, "must be dollars per hour above zero; leave it out for the on-demand price")
	}
}

func (b *builder) validateCluster() {
	b.Errs.InfraID(b.cluster.InfraID)
	if !regionName.MatchString(b.cluster.Region) {
		b.Errs.Invalid(check.Cluster, "region", b.cluster.Region, "give the region's short name, such as eastus")
	}
	check.OneOf(&b.Errs, check.Cluster, "cloudName", b.cluster.CloudName,
		configv1.AzurePublicCloud, configv1.AzureUSGovernmentCloud, configv1.AzureChinaCloud, configv1.AzureGermanCloud, configv1.AzureStackCloud)
	check.OneOf(&b.Errs, check.Cluster, "outboundType", b.cluster.OutboundType, LoadBalancer, NATGatewaySingleZone, NATGatewayMultiZone, UserDefinedRouting)
	if b.cluster.OutboundType == UserDefinedRouting && b.cluster.VirtualNetwork == "" {
		b.Restrict(field.Required(check.Cluster.Child("virtualNetwork"), "UserDefinedRouting needs a virtual network of your own"))
	}
	if b.cluster.Zoneless && len(b.cluster.Zones) > 0 {
		b.Errs.Forbidden(check.Cluster, "zoneless", "the region's zones are listed; remove one of the two")
	}
	for i, zone := range b.cluster.Zones {
		if !zoneName.MatchString(zone.Name) {
			b.Errs.Invalid(check.Cluster.Child("zones").Index(i), "name", zone.Name, `must be a zone's number, such as "1"`)
		}
		if len(zone.ComputeSubnets) > 0 {
			b.checkSubnets(check.Cluster.Child("zones").Index(i), "computeSubnets", zone.ComputeSubnets, machineset.MaxFailureDomains)
		}
	}
}

// requireNames takes pairs of a field's name and its value, which is the name of a resource.
func (b *builder) requireNames(path *field.Path, cure string, pairs ...string) {
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] == "" {
			b.Errs.Required(path, pairs[i], cure)
		}
		b.checkName(path, pairs[i], pairs[i+1])
	}
}

func (b *builder) validateImage() {
	const cure = "a marketplace image needs publisher, offer, sku and version"
	if own := b.pool.OSImage; own != nil {
		path := b.Platform.Child("osImage")
		b.requireNames(path, cure, "publisher", own.Publisher, "offer", own.Offer, "sku", own.SKU, "version", own.Version)
		check.OneOf(&b.Errs, path, "plan", own.Plan, WithPurchasePlan, NoPurchasePlan)
	} else if market := b.image.Marketplace; market != nil {
		b.requireNames(check.Image.Child("marketplace"), cure, "publisher", market.Publisher, "offer", market.Offer, "sku", market.SKU, "version", market.Version)
	}
	if id := b.image.ID; id != "" && (!strings.HasPrefix(id, "/") || !strings.Contains(strings.ToLower(id), "/resourcegroups/")) {
		b.Errs.Invalid(check.Image, "id", id, "must start with /subscriptions/ or /resourceGroups/")
	} else {
		b.checkResourceID(check.Image, "id", id)
	}
	if b.Windows() && b.pool.OSImage == nil && b.image.ID == "" {
		b.Errs.Required(b.Platform, "osImage", "Windows machines need an image of your own; name it here, or give its resource ID as the provider's image")
	}
	if b.image.Name != "" && b.image.ID == "" && b.image.Marketplace == nil && b.image.URL == "" {
		b.Errs.Invalid(check.Image, "name", b.image.Name, "Azure does not find images by name; give a resource ID or a marketplace image")
	}
}

func (b *builder) validateIdentity() {
	identity := b.pool.Identity
	if identity == nil {
		return
	}
	check.RequiredOneOf(&b.Errs, b.Platform, "identity.type", identity.Type, IdentityNone, IdentityUserAssigned)
	path := b.Platform.Child("identity", "userAssignedIdentities")
	switch listed := identity.UserAssignedIdentities; {
	case len(listed) == 0:
	case identity.Type == IdentityNone:
		b.Errs.Forbidden(path, "", "set type to UserAssigned, or list no identities")
	case b.Errs.AtMost(path, "", len(listed), 1):
		b.requireNames(path.Index(0), "an identity needs subscription, resourceGroup and name",
			"subscription", listed[0].Subscription, "resourceGroup", listed[0].ResourceGroup, "name", listed[0].Name)
	}
}

func (b *builder) validateDiagnostics() {
	diagnostics := b.pool.BootDiagnostics
	if diagnostics == nil {
		return
	}
	path := b.Platform.Child("bootDiagnostics")
	check.RequiredOneOf(&b.Errs, path, "type", diagnostics.Type, DiagnosticsDisabled, DiagnosticsManaged, DiagnosticsUserManaged)
	if diagnostics.Type == DiagnosticsUserManaged {
		b.requireNames(path, "UserManaged needs the storage account's group", "resourceGroup", diagnostics.ResourceGroup)
		if account := diagnostics.StorageAccountName; account == "" {
			b.Errs.Required(path, "storageAccountName", "UserManaged needs a storage account")
		} else if !storageAccountName.MatchString(account) {
			b.Errs.Invalid(path, "storageAccountName", account, "must be the account's name: 3 to 24 lower-case letters and digits")
		} else if account != strings.ToLower(account) { // which a host's name ignores
			b.Warn(path.Child("storageAccountName"), "an account's name has no capital letters; write "+strings.ToLower(account))
		}
		if suffix := b.cluster.storageSuffix(); suffix == "" {
			b.Errs.Required(check.Cluster, "storageSuffix", "give this cloud's storage DNS suffix, for UserManaged boot diagnostics")
		} else {
			b.Errs.Syntax(check.Cluster, "storageSuffix", suffix, validation.IsDNS1123Subdomain(strings.ToLower(suffix)))
		}
	} else if diagnostics.StorageAccountName != "" {
		b.Errs.Forbidden(path, "storageAccountName", "set type to UserManaged, or remove the account")
	}
}

func (b *builder) validateSecurity() {
	if b.pool.EncryptionAtHost && b.cluster.isStack() {
		b.Errs.Forbidden(b.Platform, "encryptionAtHost", "Azure Stack Hub has no encryption at host; remove it")
	}
	settings := b.pool.Settings
	if settings == nil || *settings == (machinev1beta1.SecuritySettings{}) {
		return
	}
	check.RequiredOneOf(&b.Errs, b.Platform, "settings.securityType", settings.SecurityType,
		machinev1beta1.SecurityTypesConfidentialVM, machinev1beta1.SecurityTypesTrustedLaunch)
	if block := settings.ConfidentialVM; block != nil && settings.SecurityType == machinev1beta1.SecurityTypesConfidentialVM {
		b.validateUEFI(b.Platform.Child("settings", "confidentialVM", "uefiSettings"), block.UEFISettings)
	}
	if block := settings.TrustedLaunch; block != nil && settings.SecurityType == machinev1beta1.SecurityTypesTrustedLaunch {
		b.validateUEFI(b.Platform.Child("settings", "trustedLaunch", "uefiSettings"), block.UEFISettings)
	}
}

func (b *builder) validateUEFI(path *field.Path, uefi machinev1beta1.UEFISettings) {
	check.OneOf(&b.Errs, path, "secureBoot", uefi.SecureBoot, "Enabled", "Disabled")
	check.OneOf(&b.Errs, path, "virtualizedTrustedPlatformModule", uefi.VirtualizedTrustedPlatformModule, "Enabled", "Disabled")
}

// warnOfEqualTagKeys leaves both keys in the spec, since to drop one would replace a MachineDeployment's machines.
func (b *builder) warnOfEqualTagKeys() {
	if len(b.cluster.UserTags) > maxTags || len(b.pool.UserTags) > maxTags {
		return // reported already
	}
	seen := map[string]string{}
	look := func(parent *field.Path, tags map[string]string) {
		for _, key := range check.SortedKeys(tags) {
			if other, taken := seen[strings.ToLower(key)]; taken && other != key {
				b.Warn(parent.Child("userTags").Key(key), fmt.Sprintf("Azure takes this key and %q for one; spell them alike, or keep one", other))
			}
			seen[strings.ToLower(key)] = key
		}
	}
	look(check.Cluster, b.cluster.UserTags)
	look(b.Platform, b.pool.UserTags)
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
