package bootimage

import (
	"fmt"
	"strings"

	"github.com/coreos/stream-metadata-go/stream"
	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/machineset"
)

// A lookup finds images in the stream of one OS stream and architecture. New
// pools and updates share it, so they agree on what is current.
type lookup struct {
	streams      *Streams
	osStream     string
	platform     configv1.PlatformType
	architecture machineset.Architecture
	region       string
}

func (l lookup) stream() *stream.Stream {
	if l.osStream == "" {
		return orZero(l.streams).unnamed
	}
	return orZero(l.streams).named[l.osStream]
}

// arch is empty if the stream or the architecture is missing.
func (l lookup) arch() (arch stream.Arch, found bool) {
	arch, found = orZero(l.stream()).Architectures[l.architecture.RPM()]
	return arch, found
}

func (l lookup) missing(what, cure string) error {
	var choices []string
	switch {
	case l.streams.isEmpty():
		cure = "give the release's stream metadata, or name an image"
	case l.stream() == nil:
		cure, choices = "", l.streams.OSStreams()
	}
	return &NotInStreamError{
		Stream: orZero(l.stream()).Stream, OSStream: l.osStream, Platform: l.platform,
		Architecture: l.architecture, Region: l.region, missing: what, cure: cure, osStreams: choices,
	}
}

func (l lookup) found(image machineset.Image, release string) Resolution {
	image.Architecture = l.architecture
	return Resolution{Image: image, Source: SourceStream, Release: release}
}

func (l lookup) ami(windowsLicense bool) (Resolution, error) {
	arch, _ := l.arch()
	what, image := "AMI", orZero(arch.Images.Aws).Regions[l.region]
	if windowsLicense {
		what = "AMI with a Windows license"
		image = stream.SingleImage(orZero(orZero(arch.RHELCoreOSExtensions).AwsWinLi).Regions[l.region])
	}
	if strings.TrimSpace(image.Image) == "" {
		return Resolution{}, l.missing(what, "copy one into the region and name it")
	}
	return l.found(machineset.Image{ID: image.Image}, image.Release), nil
}

func (l lookup) gcpImage() (Resolution, error) {
	arch, _ := l.arch()
	path := gcpPath(arch)
	if path == "" {
		return Resolution{}, l.missing("GCP image", "name an image of your own")
	}
	return l.found(machineset.Image{ID: path}, arch.Images.Gcp.Release), nil
}

func (l lookup) marketplaceImage(variant Variant, generation2 bool, cure string) (Resolution, error) {
	arch, _ := l.arch()
	image := variant.in(arch, generation2)
	if image == nil {
		generation := 1
		if generation2 {
			generation = 2
		}
		return Resolution{}, l.missing(fmt.Sprintf("generation %d Azure Marketplace image of variant %s", generation, variant), cure)
	}
	return l.found(machineset.Image{Marketplace: &machineset.MarketplaceImage{
		Publisher: image.Publisher, Offer: image.Offer, SKU: image.SKU, Version: image.Version,
		PurchasePlan: variant != VariantUnpaid,
	}}, image.Version), nil
}

// download returns a platform's disk in the first of the formats that is there.
func (l lookup) download(artifact string, formats ...string) (_ Resolution, found bool) {
	arch, _ := l.arch()
	for _, format := range formats {
		if disk := orZero(arch.Artifacts[artifact].Formats[format].Disk); disk.Location != "" && disk.Sha256 != "" {
			resolution := l.found(machineset.Image{URL: disk.Location}, arch.Artifacts[artifact].Release)
			resolution.SHA256, resolution.UncompressedSHA256 = disk.Sha256, disk.UncompressedSha256
			return resolution, true
		}
	}
	return l.found(machineset.Image{}, ""), false
}

func (l lookup) openStackDisk() (Resolution, error) {
	disk, found := l.download("openstack", "qcow2.gz", "qcow2.xz", "qcow2")
	if !found {
		return Resolution{}, l.missing("OpenStack disk with a checksum", "name an image that is in Glance")
	}
	return disk, nil
}

// azureDisk prefers the blob that Azure can copy. The result has no URL if there is no VHD at all.
func (l lookup) azureDisk(azureStack bool) Resolution {
	if azureStack { // it has a disk of its own
		disk, _ := l.download("azurestack", "vhd.gz", "vhd.xz")
		return disk
	}
	arch, _ := l.arch()
	if blob := orZero(orZero(arch.RHELCoreOSExtensions).AzureDisk); blob.URL != "" {
		return l.found(machineset.Image{URL: blob.URL}, blob.Release)
	}
	disk, _ := l.download("azure", "vhd.gz", "vhd.xz")
	return disk
}
