package quota

import (
	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// A platform is what this package knows of a cloud beyond its row, which already
// gives a machine's type, size and zone. Any of its parts may be nil.
type platform struct {
	// readProviderSpec and readTemplate add a machine's disks, market and the like.
	readProviderSpec, readTemplate func(spec jsonpath.Node, machine *MachineInfo)
	// readFailureDomain applies one of a ControlPlaneMachineSet's, apart from its zone.
	readFailureDomain func(domain jsonpath.Node, machine *MachineInfo)

	// chargeMachine books one batch of like machines. chargeCluster books what all of them share.
	chargeMachine func(*demand, batch, MachineInfo)
	chargeCluster func(*demand, []MachineInfo)
}

var platforms = map[configv1.PlatformType]platform{
	configv1.AWSPlatformType:       awsPlatform,
	configv1.AzurePlatformType:     azurePlatform,
	configv1.GCPPlatformType:       gcpPlatform,
	configv1.OpenStackPlatformType: openStackPlatform,
	configv1.VSpherePlatformType:   vSpherePlatform,
	configv1.NutanixPlatformType:   nutanixPlatform,
	configv1.IBMCloudPlatformType:  ibmCloudPlatform,
}
