package bootimage

import (
	"cmp"
	"fmt"
	"slices"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

// Source says where a resolved image came from.
type Source string

// The sources, in the order in which [Resolve] tries them.
const (
	// SourcePool is the image that the pool itself names.
	SourcePool Source = "Pool"
	// SourceStream is the release's image.
	SourceStream Source = "Stream"
	// SourceClusterUpload is the well-known ID of the Azure image that was, or
	// will be, uploaded for the cluster. Nothing has checked that it exists.
	SourceClusterUpload Source = "ClusterUpload"
)

// Resolution is the image of a new pool.
type Resolution struct {
	// Image goes into the pool's Provider as it is. If it has a URL, someone must
	// upload that disk under the image's ID or Name before a machine can boot.
	Image  machineset.Image `json:"image"`
	Source Source           `json:"source"`
	// Release is the image's CoreOS version, if the stream gave it.
	Release string `json:"release,omitempty"`
	// SHA256 is the checksum of the file at Image.URL, and UncompressedSHA256 of
	// its content. An OpenStack disk from a stream always has the first.
	SHA256             string `json:"sha256,omitempty"`
	UncompressedSHA256 string `json:"uncompressedSHA256,omitempty"`
}

// ResolveOptions choose among a stream's images. The zero value chooses as the
// OpenShift installer does. An option for another platform is ignored.
type ResolveOptions struct {
	// WindowsLicense asks for the CoreOS AMI that includes a license for Windows guests.
	WindowsLicense bool
	// Variant is the Azure Marketplace offer. It defaults to VariantUnpaid.
	Variant Variant
	// Hosted names uploads as hosted control planes do, and not as the installer:
	// the managed image rhcos.x86_64.vhd on Azure, and INFRAID-rhcos-RELEASE in
	// Glance, which keeps pools of different releases apart. A query without an
	// InfraID always gets these names.
	Hosted bool
}

// Resolve returns the image that a new pool boots. The first of these wins:
//
//  1. The pool's own image.
//  2. The image in the pool's OS stream, for its architecture (amd64 if neither
//     it nor its instance type says): the region's AMI, the Azure Marketplace image
//     of the newest generation that its size boots, the OpenStack disk with its
//     name in Glance, or the GCP image. On vSphere, Nutanix and IBM Cloud it is only
//     the download's URL, and machines boot the cluster's import of it.
//  3. On Azure, if the query has a subscription and a resource group, the image
//     uploaded for the cluster, with the URL of the stream's VHD.
//
// An Azure pool with a security type gets the installer's gallery image, and one
// on Azure Stack Hub its managed image; for those the resource group is enough.
//
// The installer's names for uploads hold neither release nor architecture. On
// OpenStack, set [ResolveOptions.Hosted] for a pool that differs from the install
// in either; on Azure, such a pool needs a marketplace image or one of its own.
//
// If there is no image, the error is a [*NotInStreamError], or wraps
// [ErrInvalidQuery]. With nil streams, only 1 and 3 can answer.
func Resolve(streams *Streams, query machineset.ImageQuery, options ResolveOptions) (Resolution, error) {
	if !query.Own.IsZero() {
		return Resolution{Image: *query.Own.DeepCopy(), Source: SourcePool}, nil
	}
	architecture, err := machineset.ParseArchitecture(string(cmp.Or(query.Architecture, query.InstanceType.Architecture, machineset.AMD64)))
	if err != nil {
		return Resolution{}, fmt.Errorf("%w: %w", ErrInvalidQuery, err)
	}
	in := lookup{streams: streams, osStream: query.OSStream, platform: query.Platform, architecture: architecture, region: query.Region}
	options.Hosted = options.Hosted || query.InfraID == ""
	switch query.Platform {
	case configv1.AWSPlatformType:
		if query.Region == "" {
			return Resolution{}, fmt.Errorf("%w: an AMI belongs to a region; set Region", ErrInvalidQuery)
		}
		return in.ami(options.WindowsLicense)
	case configv1.AzurePlatformType:
		return resolveAzure(in, query, options)
	case configv1.OpenStackPlatformType:
		return resolveOpenStack(in, query.InfraID, options.Hosted)
	case configv1.GCPPlatformType:
		return in.gcpImage()
	}
	if disk, ok := importedDisks[query.Platform]; ok {
		return in.imported(disk)
	}
	return Resolution{}, fmt.Errorf("%w: stream metadata is not read for platform %q; name the pool's image", ErrInvalidQuery, query.Platform)
}

func resolveOpenStack(in lookup, infraID string, hosted bool) (Resolution, error) {
	disk, err := in.openStackDisk()
	if err != nil {
		return Resolution{}, err
	}
	disk.Image.Name = "rhcos"
	if infraID != "" {
		disk.Image.Name = names.GlanceImage(infraID)
	}
	if hosted && disk.Release != "" {
		disk.Image.Name += "-" + disk.Release
	}
	if hosted && in.architecture != machineset.AMD64 { // architectures share a release string
		disk.Image.Name += "-" + in.architecture.RPM()
	}
	return disk, nil
}

func resolveAzure(in lookup, query machineset.ImageQuery, options ResolveOptions) (Resolution, error) {
	variant := cmp.Or(options.Variant, VariantUnpaid)
	generation2 := in.architecture == machineset.ARM64 || query.InstanceType.BootsGeneration2()
	uploadOnly := query.SecurityType != "" || query.AzureStack
	switch {
	case !slices.Contains(variants, variant):
		return Resolution{}, fmt.Errorf("%w: unknown variant %q; use one of %v", ErrInvalidQuery, variant, variants)
	case uploadOnly && variant != VariantUnpaid:
		return Resolution{}, fmt.Errorf("%w: a pool with a security type or on Azure Stack Hub boots the cluster's upload, not variant %s; "+
			"leave Variant out, or name the pool's image", ErrInvalidQuery, variant)
	case uploadOnly && (query.InfraID == "" || query.ResourceGroup == ""):
		return Resolution{}, fmt.Errorf("%w: a pool with a security type or on Azure Stack Hub boots the cluster's upload; "+
			"set InfraID and ResourceGroup", ErrInvalidQuery)
	case variant != VariantUnpaid: // the upload would not be billed as asked
		return in.marketplaceImage(variant, generation2, "name the pool's image")
	case !uploadOnly:
		image, err := in.marketplaceImage(variant, generation2, "give the cluster's subscription and resource group to boot its upload, or name an image")
		if err == nil || query.SubscriptionID == "" || query.ResourceGroup == "" {
			return image, err
		}
	}
	return azureUpload(in, query, options.Hosted, generation2)
}

func azureUpload(in lookup, query machineset.ImageQuery, hosted, generation2 bool) (Resolution, error) {
	_, listed := in.arch()
	onAzure := in.architecture == machineset.AMD64 || in.architecture == machineset.ARM64
	if !onAzure || !listed && !in.streams.isEmpty() {
		return Resolution{}, in.missing("Azure image", "name an image of your own")
	}
	upload := in.azureDisk(query.AzureStack)
	upload.Source = SourceClusterUpload
	switch {
	case query.AzureStack:
		upload.Image.ID = azureManagedImage(query.ResourceGroup, query.InfraID)
	case hosted && query.SecurityType == "":
		upload.Image.ID = azureManagedImage(query.ResourceGroup, hostedAzureImage(in.architecture))
	default:
		upload.Image.ID = names.AzureGalleryImage(query.ResourceGroup, query.InfraID, generation2)
	}
	if query.SubscriptionID != "" {
		upload.Image.ID = "/subscriptions/" + query.SubscriptionID + upload.Image.ID
	}
	return upload, nil
}

func azureManagedImage(resourceGroup, name string) string {
	return "/resourceGroups/" + resourceGroup + "/providers/Microsoft.Compute/images/" + name
}

func hostedAzureImage(architecture machineset.Architecture) string {
	return "rhcos." + architecture.RPM() + ".vhd"
}
