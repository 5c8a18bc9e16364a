package azure

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

// checkCapabilities holds the provider spec to what the facts say of its size.
func (b *builder) checkCapabilities(spec *providerSpec, sites []site) {
	size := b.size
	if b.pool.VMNetworkingType == AcceleratedNetworking && size.VCPUs > 0 && !size.AcceleratedNetworking {
		b.lacks("vmNetworkingType", b.pool.VMNetworkingType, "use Basic")
	}
	if diskType := spec.OSDisk.ManagedDisk.StorageAccountType; size.NoPremiumDisks && isPremium(diskType) {
		b.lacks("osDisk.diskType", diskType, "use StandardSSD_LRS")
	}
	if b.pool.EncryptionAtHost && size.NoEncryptionAtHost {
		b.lacks("encryptionAtHost", true, "remove it")
	}
	trusted := b.securityType() == machinev1beta1.SecurityTypesTrustedLaunch
	confidential := b.securityType() == machinev1beta1.SecurityTypesConfidentialVM
	if trusted && size.NoTrustedLaunch || confidential && size.NoConfidentialVM || (trusted || confidential) && !size.BootsGeneration2() {
		b.lacks("settings.securityType", b.securityType(), "remove it")
	}
	b.checkDataDisks(spec, sites)
	b.checkGeneration(spec.Image)
}

func (b *builder) lacks(name string, value any, cure string) {
	b.Restrict(field.Invalid(b.Platform.Child(name), value, b.size.Name+" does not support it; "+cure+", or choose another type"))
}

func isPremium(diskType string) bool { return strings.HasPrefix(diskType, "Premium") }

func (b *builder) checkDataDisks(spec *providerSpec, sites []site) {
	if most := b.size.MaxDataDisks; most > 0 && len(spec.DataDisks) > int(most) {
		b.lacks("dataDisks", len(spec.DataDisks), fmt.Sprintf("list at most %d", most))
	}
	if spec.UltraSSDCapability == machinev1beta1.AzureUltraSSDCapabilityEnabled {
		b.checkUltraDisks("ultraSSDCapability", string(spec.UltraSSDCapability), sites)
	}
	for i, disk := range spec.DataDisks {
		name, diskType := fmt.Sprintf("dataDisks[%d].managedDisk.storageAccountType", i), string(disk.ManagedDisk.StorageAccountType)
		if b.size.NoPremiumDisks && isPremium(diskType) {
			b.lacks(name, diskType, "use StandardSSD_LRS")
		} else if disk.ManagedDisk.StorageAccountType == machinev1beta1.StorageAccountUltraSSDLRS && spec.UltraSSDCapability == "" {
			b.checkUltraDisks(name, diskType, sites)
		}
	}
}

// checkUltraDisks only warns if machines can run in another of the pool's zones.
func (b *builder) checkUltraDisks(name, value string, sites []site) {
	attaches := func(site site) bool { return !slices.Contains(b.size.NoUltraDisksIn, site.zone) }
	for _, site := range sites {
		if site.ordinal > 0 || attaches(site) {
			continue
		}
		where := "in zone " + site.zone
		if site.zone == "" {
			where = "outside a zone"
		}
		problem := field.Invalid(b.Platform.Child(name), value,
			b.size.Name+" cannot attach ultra disks "+where+"; name zones in which it can, or choose another type")
		if !b.ControlPlane && slices.ContainsFunc(sites, attaches) {
			b.HoldZone(site.zone, problem)
		} else {
			b.RestrictZone(site.zone, problem)
		}
	}
}

// generationInName finds the generation in names such as rh-ocp-worker-gen1, 2022-datacenter-g2 and 419-v2.
var generationInName = regexp.MustCompile(`(?i)[-_](?:gen|g)([12])(?:/|$)|^[0-9]+-v(2)$`)

// checkGeneration only warns, since a name is a custom and no fact.
func (b *builder) checkGeneration(image machinev1beta1.Image) {
	_, inGallery, _ := strings.Cut(image.ResourceID, "/images/")
	parts := generationInName.FindStringSubmatch(image.SKU + inGallery)
	if parts == nil || len(b.size.HyperVGenerations) == 0 {
		return
	}
	if generation := parts[1] + parts[2]; !slices.Contains(b.size.HyperVGenerations, "V"+generation) {
		path := check.Image
		if b.pool.OSImage != nil {
			path = b.Platform.Child("osImage", "sku")
		}
		b.Warn(path, "by its name the image is of generation "+generation+", which "+b.size.Name+" cannot boot; choose another image or type")
	}
}
