package cloud

import (
	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
)

// Nutanix is Nutanix AHV. A set without a failure domain has no zone.
var Nutanix = register(Cloud{
	Platform: configv1.NutanixPlatformType,
	ProviderSpec: &Spec{
		Kind:      "NutanixMachineProviderConfig",
		Telltales: jsonpath.AnyOf("vcpuSockets", "vcpusPerSocket"),
		Sizes: Sizes{
			VCPUs:     []jsonpath.Places{jsonpath.AnyOf("vcpuSockets"), jsonpath.AnyOf("vcpusPerSocket")},
			MemoryMiB: jsonpath.AnyOf("memorySize"),
			DiskGiB:   jsonpath.AnyOf("systemDiskSize"),
			GPUs:      jsonpath.AnyOf("gpus"),
		},
		Zone:      jsonpath.AnyOf("failureDomain.name"),
		Image:     jsonpath.AnyOf("image"),
		ImageName: jsonpath.AnyOf("image.name"),
		Filled:    jsonpath.AnyOf("userDataSecret", "credentialsSecret"),
		Canonical: nutanixTable.Compile(),
		Merge: merge.Rules{
			FreeForm:   []string{"categories"},
			Identities: map[string][]string{"categories": {"key", "value"}},
			Subjects:   []string{"uuid", "name", "deviceID", "deviceProperties"},
			Whole:      []string{"subnets", "gpus"},
			Displaces:  map[string][]string{"uuid": {"name"}, "name": {"uuid", "deviceID"}, "deviceID": {"name"}},
		},
	},
	ControlPlane: ControlPlaneDomains{Key: "nutanix", Zone: jsonpath.AnyOf("name")},
})

var nutanixTable = canonical.Table{
	Ignored:    envelope,
	Unordered:  []string{"categories", "gpus"},
	Quantities: []string{"memorySize", "systemDiskSize", "dataDisks[].diskSize"},
	Defaults:   map[string]any{"bootType": "Legacy", "dataDisks[].storageConfig.diskMode": "Standard"},
}
