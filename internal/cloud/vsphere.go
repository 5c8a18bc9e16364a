package cloud

import (
	"strings"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/vcenter"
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
		SiteAlone: true,
		Subnet:    jsonpath.AnyOf("network.devices[0].networkName"),
		Image:     jsonpath.AnyOf("template"),
		Filled:    jsonpath.AnyOf("userDataSecret", "credentialsSecret"),
		Canonical: vSphereTable.Compile(),
		Merge: merge.Rules{
			Subjects:  []string{"name"}, // of a disk; network devices go by position
			Conflicts: []merge.Conflict{merge.NoMultiple("numCPUs", "numCoresPerSocket")},
			Displaces: map[string][]string{"addressesFromPools": {"ipAddrs"}},
		},
	},
	ControlPlane: ControlPlaneDomains{Key: "vsphere", Zone: jsonpath.AnyOf("name")},
})

var vSphereTable = canonical.Table{
	Ignored:   envelope,
	Unordered: []string{"tagIDs"},
	Defaults:  map[string]any{"cloneMode": "fullClone"},
	Finish: func(form map[string]any) {
		if cores, ok := form["numCoresPerSocket"].(int64); ok && form["numCPUs"] == cores {
			delete(form, "numCoresPerSocket") // one socket, which is what no value means
		}
		workspace, _ := form["workspace"].(map[string]any)
		respell := func(key string, spell func(string) string) {
			if text, ok := workspace[key].(string); ok {
				workspace[key] = spell(text)
			}
		}
		respell("server", strings.ToLower)
		respell("datacenter", func(name string) string { return strings.Trim(name, "/") })
		datacenter, _ := workspace["datacenter"].(string)
		for key, folder := range map[string]string{"datastore": vcenter.Datastores, "resourcePool": vcenter.Hosts, "folder": vcenter.VMs} {
			respell(key, func(name string) string { return vcenter.Path(datacenter, folder, name) })
		}
	},
}
