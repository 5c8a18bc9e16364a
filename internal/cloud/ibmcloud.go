package cloud

import (
	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/ibmvpc"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
)

// IBMCloud is IBM Cloud VPC, which ControlPlaneMachineSets do not support.
var IBMCloud = register(Cloud{
	Platform: configv1.IBMCloudPlatformType,
	ProviderSpec: &Spec{
		Kind:         "IBMCloudMachineProviderSpec",
		Telltales:    jsonpath.AnyOf("primaryNetworkInterface"),
		InstanceType: jsonpath.AnyOf("profile"),
		Sizes:        Sizes{Name: jsonpath.AnyOf("profile"), FromName: ibmvpc.Size, DiskGiB: jsonpath.AnyOf("bootVolume.sizeGiB")},
		Zone:         jsonpath.AnyOf("zone"),
		Subnet:       jsonpath.AnyOf("primaryNetworkInterface.subnet"),
		Image:        jsonpath.AnyOf("image"),
		ImageName:    jsonpath.AnyOf("image"),
		Canonical:    ibmCloudTable.Compile(),
		Merge: merge.Rules{
			FreeForm:   []string{"tags"},
			Identities: map[string][]string{"tags": {"name"}},
			Displaces:  map[string][]string{"profile": {"iops", "bandwidth"}}, // which few volume profiles take
		},
	},
})

var ibmCloudTable = canonical.Table{
	Ignored:   envelope,
	Unordered: []string{"primaryNetworkInterface.securityGroups", "tags"},
	Defaults:  map[string]any{"bootVolume.profile": "general-purpose"},
}
