package bootimage

import (
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/providerspec"
)

// providerSpecs gives each kind a key that no other has, for specs that leave their kind out.
var providerSpecs = []struct {
	platform       configv1.PlatformType
	kind, telltale string
}{
	{configv1.AWSPlatformType, providerspec.AWSKind, "ami"},
	{configv1.AzurePlatformType, providerspec.AzureKind, "vmSize"},
	{configv1.GCPPlatformType, providerspec.GCPKind, "machineType"},
	{configv1.OpenStackPlatformType, providerspec.OpenStackKind, "flavor"},
	{configv1.VSpherePlatformType, "VSphereMachineProviderSpec", "workspace"},
}

// platformOf returns "" for a provider spec of any other platform.
func platformOf(kind string, spec node) configv1.PlatformType {
	for _, known := range providerSpecs {
		if strings.EqualFold(kind, known.kind) || kind == "" && spec.get(known.telltale) != nil {
			return known.platform
		}
	}
	return ""
}
