package bootimage

import (
	"cmp"
	"regexp"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/machineset"
)

func azureUnsupported(s *candidate) *skip {
	if s.options.AzureStack {
		return skipf(ReasonUnsupportedPlatform, "is on Azure Stack Hub, which has no marketplace image to update to")
	}
	profile := s.spec.Child("securityProfile") // Cluster API has no settings in between
	if securityType := cmp.Or(profile.Child("settings").Text("securityType"), profile.Text("securityType")); securityType != "" {
		return skipf(ReasonUnsupportedSecurityType, "has securityType %s, for which boot image updates are not supported; "+
			"the security type itself is supported, and the image is left as it is", securityType)
	}
	return nil
}

func azureImageArchitecture(s *candidate) machineset.Architecture {
	image, _ := s.azureStock()
	return image.architecture
}

func azureSwaps(s *candidate, in lookup) ([]swap, *skip) {
	current, skipped := s.azureStock()
	if skipped != nil {
		return nil, skipped
	}
	// Arm has no generation 1, whatever its image is called.
	target, err := in.marketplaceImage(current.variant, current.generation2 || in.architecture == machineset.ARM64, "")
	if err != nil {
		return nil, skipMissing(err)
	}
	have, want := current.marketplace, *target.Image.Marketplace
	sameSKU := skuKey(have.Publisher, have.Offer, have.SKU) == skuKey(want.Publisher, want.Offer, want.SKU)
	latest := strings.EqualFold(have.Version, "latest") // never older than a pinned version of its SKU
	return []swap{{
		from: current.name, to: urn(want), current: sameSKU && (latest || have.Version == want.Version),
		downgrade: isNewer(current.release, want.Version) || !parseRelease(have.Version).known() && isNewerSKU(have.SKU, want.SKU),
		apply:     func(edited *candidate) { edited.setMarketplaceImage(want) },
	}}, nil
}

func (s *candidate) setMarketplaceImage(to machineset.MarketplaceImage) {
	image := s.spec.Child("image")
	if s.IsClusterAPI() {
		image.Clear("id", "computeGallery", "sharedGallery")
		if image.Get("marketplace") == nil {
			image.Set("marketplace", map[string]any{})
		}
		if image = image.Child("marketplace"); to.PurchasePlan || image.Get("thirdPartyImage") != nil {
			image.Set("thirdPartyImage", to.PurchasePlan)
		}
	} else {
		image.Clear("resourceID")
		image.Set("type", string(machinev1beta1.AzureImageTypeMarketplaceNoPlan))
		if to.PurchasePlan {
			image.Set("type", string(machinev1beta1.AzureImageTypeMarketplaceWithPlan))
		}
	}
	image.Set("publisher", to.Publisher)
	image.Set("offer", to.Offer)
	image.Set("sku", to.SKU)
	image.Set("version", to.Version)
}

func urn(image machineset.MarketplaceImage) string {
	return image.Publisher + ":" + image.Offer + ":" + image.SKU + ":" + image.Version
}

// skuVersion finds the OpenShift version in an unpaid SKU: aro_420, 420-v2 or aro_5-0_x64_gen2.
var skuVersion = regexp.MustCompile(`^(?:aro_)?(\d)-?(\d{1,2})(?:\D|$)`)

func isNewerSKU(sku, than string) bool {
	a, b := skuVersion.FindStringSubmatch(sku), skuVersion.FindStringSubmatch(than)
	return a != nil && b != nil && cmp.Or(number(a[1])-number(b[1]), number(a[2])-number(b[2])) > 0
}
