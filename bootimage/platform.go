package bootimage

import (
	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/machineset"
)

// A platform is one cloud's rules for updates.
type platform struct {
	// swaps returns at least one swap, or a skip.
	swaps func(*candidate, lookup) ([]swap, *skip)
	// unsupported, if set, finds sets for which there is no image to offer, whichever they have now.
	unsupported func(*candidate) *skip
	// imageArchitecture, if set, tells more than the image's name does. It returns "" if it cannot.
	imageArchitecture func(*candidate) machineset.Architecture
}

var platforms = map[configv1.PlatformType]platform{
	configv1.AWSPlatformType:       {swaps: awsSwaps, imageArchitecture: awsImageArchitecture},
	configv1.AzurePlatformType:     {swaps: azureSwaps, unsupported: azureUnsupported, imageArchitecture: azureImageArchitecture},
	configv1.GCPPlatformType:       {swaps: gcpSwaps, imageArchitecture: gcpImageArchitecture},
	configv1.OpenStackPlatformType: {swaps: openStackSwaps, unsupported: openStackUnsupported},
	configv1.VSpherePlatformType:   {swaps: vSphereSwaps, unsupported: vSphereUnsupported},
}
