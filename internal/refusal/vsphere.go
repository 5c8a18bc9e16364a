package refusal

import (
	"fmt"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/vcenter"
)

// VSphere judges a vSphere provider spec, by the webhook's rules and by vCenter's for cores.
func VSphere(_ string, spec *machinev1beta1.VSphereMachineProviderSpec, path *field.Path) (f Findings) {
	if spec.Template == "" {
		f.Errors.Required(path, "template", "name the template to clone")
	}
	workspace := ptr.Deref(spec.Workspace, machinev1beta1.Workspace{})
	if workspace.Server == "" {
		f.Errors.Required(path, "workspace.server", "name the vCenter")
	}
	if root := vcenter.Root(workspace.Datacenter, vcenter.VMs); workspace.Folder != "" && !vcenter.Below(workspace.Folder, root) {
		f.Errors.Invalid(path, "workspace.folder", workspace.Folder, "must be a path under "+root)
	}
	if len(spec.Network.Devices) == 0 {
		f.Errors.Required(path, "network.devices", "give at least one")
	}
	for i, device := range spec.Network.Devices {
		if device.NetworkName == "" {
			f.Errors.Required(path.Child("network", "devices").Index(i), "networkName", "name its port group")
		}
	}
	if cores := spec.NumCoresPerSocket; cores > 0 && spec.NumCPUs%cores != 0 {
		f.Errors.Invalid(path, "numCPUs", spec.NumCPUs, fmt.Sprintf("must be a multiple of numCoresPerSocket, which is %d", cores))
	}
	return f
}
