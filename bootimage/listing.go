package bootimage

import (
	"maps"
	"slices"
	"strings"

	"github.com/coreos/stream-metadata-go/stream"

	"github.com/poolwright/poolwright/machineset"
)

// A listing is what a stream tells about an image in it. That it is listed at all
// shows that it is stock.
type listing struct {
	release        string
	architecture   machineset.Architecture
	region         string
	windowsLicense bool
	variant        Variant
	generation2    bool
}

// list indexes a stream's images, in a fixed order in case one is listed twice.
func (s *Streams) list(listed *stream.Stream) {
	architectures := orZero(listed).Architectures
	for _, name := range slices.Sorted(maps.Keys(architectures)) {
		architecture, _ := machineset.ParseArchitecture(name) // a new one stays unknown
		for key, image := range imagesOf(architectures[name]) {
			image.architecture = architecture
			s.listed[key] = image
		}
	}
}

// imagesOf returns images by AMI ID, GCP path or skuKey.
func imagesOf(arch stream.Arch) map[string]listing {
	images := map[string]listing{}
	ordinary := orZero(arch.Images.Aws).Regions
	for _, region := range slices.Sorted(maps.Keys(ordinary)) {
		images[ordinary[region].Image] = listing{release: ordinary[region].Release, region: region}
	}
	licensed := orZero(orZero(arch.RHELCoreOSExtensions).AwsWinLi).Regions
	for _, region := range slices.Sorted(maps.Keys(licensed)) {
		images[licensed[region].Image] = listing{release: licensed[region].Release, region: region, windowsLicense: true}
	}
	images[gcpPath(arch)] = listing{release: orZero(arch.Images.Gcp).Release}
	for _, variant := range variants {
		for _, generation2 := range []bool{false, true} {
			if image := variant.in(arch, generation2); image != nil {
				images[skuKey(image.Publisher, image.Offer, image.SKU)] = listing{release: image.Version, variant: variant, generation2: generation2}
			}
		}
	}
	delete(images, "")
	return images
}

// skuKey is in lower case, since Azure ignores case in an image reference.
func skuKey(publisher, offer, sku string) string {
	return strings.ToLower(publisher + ":" + offer + ":" + sku)
}

func gcpPath(arch stream.Arch) string {
	image := orZero(arch.Images.Gcp)
	if image.Project == "" || image.Name == "" {
		return ""
	}
	return "projects/" + image.Project + "/global/images/" + image.Name
}
