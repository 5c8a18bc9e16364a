package cloud

import (
	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// VSphere is VMware vSphere. No set names its failure domain, so it is known by its site.
var VSphere = register(Cloud{
	Platform: configv1.VSpherePlatformType,
	ProviderSpec: &Spec{
		Kind:      "VSphereMachineProviderSpec",
		Telltales: jsonpath.AnyOf("workspace"),
		Sizes: Sizes{
			VCPUs:     []jsonpath.Places{jsonpath.AnyOf("numCPUs")},
			MemoryMiB: jsonpath.AnyOf("memoryMiB"),
			DiskGiB:   jsonpath.AnyOf("diskGiB"),
		},
		Site: []jsonpath.Places{
			jsonpath.AnyOf("workspace.server"), jsonpath.AnyOf("workspace.datacenter"), jsonpath.AnyOf("workspace.datastore"),
			jsonpath.AnyOf("workspace.resourcePool"), jsonpath.AnyOf("workspace.vmGroup"),
		},
		Subnet: jsonpath.AnyOf("network.devices[0].networkName"),
		Image:  jsonpath.AnyOf("template"),
		Merge:  usualMerge,
	},
	ControlPlane: ControlPlaneDomains{Key: "vsphere", Zone: jsonpath.AnyOf("name")},
})
