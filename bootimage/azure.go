package bootimage

import (
	"cmp"
	"regexp"
	"strings"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	"github.com/poolwright/poolwright/machineset"
)

func azureSwaps(s *subject, in lookup) ([]swap, *skip) {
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
		downgrade:    isNewer(current.release, want.Version) || !parseRelease(have.Version).known() && isNewerSKU(have.SKU, want.SKU),
		architecture: current.architecture,
		apply:        func() { s.setMarketplaceImage(want) },
	}}, nil
}

func (s *subject) setMarketplaceImage(to machineset.MarketplaceImage) {
	image := s.spec.child("image")
	if s.isClusterAPI() {
		image.clear("id", "computeGallery", "sharedGallery")
		if image.get("marketplace") == nil {
			image.set("marketplace", map[string]any{})
		}
		if image = image.child("marketplace"); to.PurchasePlan || image.get("thirdPartyImage") != nil {
			image.set("thirdPartyImage", to.PurchasePlan)
		}
	} else {
		image.clear("resourceID")
		image.set("type", string(machinev1beta1.AzureImageTypeMarketplaceNoPlan))
		if to.PurchasePlan {
			image.set("type", string(machinev1beta1.AzureImageTypeMarketplaceWithPlan))
		}
	}
	image.set("publisher", to.Publisher)
	image.set("offer", to.Offer)
	image.set("sku", to.SKU)
	image.set("version", to.Version)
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
