package bootimage

import (
	"cmp"
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

const unpaidPublisher = "azureopenshift"

// paidOffers is keyed by publisher and offer.
var paidOffers = map[string]Variant{
	"redhat:rh-ocp-worker": VariantOCP, "redhat-limited:rh-ocp-worker": VariantOCPEMEA,
	"redhat:rh-opp-worker": VariantOPP, "redhat-limited:rh-opp-worker": VariantOPPEMEA,
	"redhat:rh-oke-worker": VariantOKE, "redhat-limited:rh-oke-worker": VariantOKEEMEA,
}

// An azureImage is a stock image that a spec names.
type azureImage struct {
	listing
	name        string
	marketplace machineset.MarketplaceImage // zero for an upload
}

// azureStock recognizes the spec's image, or says why it is not stock. An ID wins, as it does in Azure's providers.
func (s *candidate) azureStock() (azureImage, *skip) {
	image := s.spec.Child("image")
	id, parts := image.Text("resourceID"), image
	if s.IsClusterAPI() {
		id = cmp.Or(image.Text("id"), galleryID(image.Child("computeGallery")), galleryID(image.Child("sharedGallery")))
		parts = image.Child("marketplace")
	}
	if id != "" {
		return s.azureStockUpload(id)
	}
	return s.azureStockOffer(machineset.MarketplaceImage{
		Publisher: parts.Text("publisher"), Offer: parts.Text("offer"), SKU: parts.Text("sku"), Version: parts.Text("version"),
	})
}

// galleryID writes Cluster API's reference to a gallery image as an ID.
func galleryID(ref jsonpath.Node) string {
	if len(ref.Fields) == 0 {
		return ""
	}
	return "/resourceGroups/" + ref.Text("resourceGroup") + "/providers/Microsoft.Compute/galleries/" + ref.Text("gallery") +
		"/images/" + ref.Text("name") + "/versions/" + ref.Text("version")
}

func (s *candidate) azureStockOffer(image machineset.MarketplaceImage) (azureImage, *skip) {
	if image.Publisher == "" || image.Offer == "" || image.SKU == "" {
		return azureImage{}, skipf(ReasonUnknownOrigin, "names no image by ID or by publisher, offer and SKU; set one to have it updated")
	}
	found, listed := s.listed(skuKey(image.Publisher, image.Offer, image.SKU))
	sku, paid := strings.ToLower(image.SKU), paidOffers[strings.ToLower(image.Publisher+":"+image.Offer)]
	switch {
	case listed: // the stream knows better than the SKU's spelling
	case paid != "":
		found = listing{variant: paid, generation2: !strings.Contains(sku, "gen1"), architecture: machineset.AMD64}
	case !strings.EqualFold(image.Publisher, unpaidPublisher):
		return azureImage{}, skipf(ReasonCustomImage, "boots %s, a custom image that is not one of the OpenShift offers", urn(image))
	case strings.Contains(sku, "arm"):
		found = listing{variant: VariantUnpaid, generation2: true, architecture: machineset.ARM64}
	default:
		found = listing{variant: VariantUnpaid, generation2: strings.Contains(sku, "v2") || strings.Contains(sku, "gen2"), architecture: machineset.AMD64}
	}
	if parseRelease(image.Version).known() { // otherwise, as for latest, it is at least the listed one
		found.release = image.Version
	}
	return azureImage{listing: found, name: urn(image), marketplace: image}, nil
}

// azureStockUpload accepts only the installer's names for this very cluster. Whole
// names are compared, so a cluster called gen2 keeps its generation.
func (s *candidate) azureStockUpload(id string) (azureImage, *skip) {
	_, path, _ := strings.Cut(strings.ToLower(id), "/resourcegroups/")
	path, version, _ := strings.Cut(path, "/versions/")
	group, _, _ := strings.Cut(path, "/")
	is := func(name string) bool { return strings.EqualFold("/resourceGroups/"+path, name) }
	group, infraID := cmp.Or(s.spec.Text("resourceGroup"), group), s.infraID()

	generation1 := is(names.AzureGalleryImage(group, infraID, false)) || is(azureManagedImage(group, infraID))
	generation2 := is(names.AzureGalleryImage(group, infraID, true)) || is(azureManagedImage(group, infraID+"-gen2"))
	// Anyone can add a version to the installer's gallery; its own are named after the release.
	stockVersion := version == "" || version == "latest" || parseRelease(version).known()
	switch {
	case infraID == "":
		return azureImage{}, skipf(ReasonUnknownOrigin, "boots %s, and names no cluster whose upload that could be; give the infrastructure ID", id)
	case (generation1 || generation2) && stockVersion:
		return azureImage{listing: listing{variant: VariantUnpaid, generation2: generation2, release: version}, name: id}, nil
	case is(azureManagedImage(group, hostedAzureImage(machineset.AMD64))), is(azureManagedImage(group, hostedAzureImage(machineset.ARM64))):
		return azureImage{}, skipf(ReasonUnknownOrigin, "boots %s, whose name tells neither its release nor its generation; name a marketplace image once to have it updated", id)
	}
	return azureImage{}, skipf(ReasonCustomImage, "boots %s, a custom image that the installer did not upload for cluster %s", id, infraID)
}
