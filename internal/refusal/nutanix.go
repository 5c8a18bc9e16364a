package refusal

import (
	machinev1 "github.com/openshift/api/machine/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/poolwright/poolwright/internal/check"
)

// Nutanix judges a Nutanix provider spec's references to things in Prism.
func Nutanix(_ string, spec *machinev1.NutanixMachineProviderConfig, path *field.Path) (f Findings) {
	NutanixIdentifier(&f.Errors, path, "cluster", spec.Cluster)
	NutanixIdentifier(&f.Errors, path, "image", spec.Image)
	if len(spec.Subnets) == 0 {
		f.Errors.Required(path, "subnets", "give at least one")
	}
	for i, subnet := range spec.Subnets {
		NutanixIdentifier(&f.Errors, path.Child("subnets").Index(i), "", subnet)
	}
	for i, disk := range spec.DataDisks {
		at := path.Child("dataDisks").Index(i)
		if disk.DataSource != nil {
			NutanixIdentifier(&f.Errors, at, "dataSource", *disk.DataSource)
		}
		if config := disk.StorageConfig; config != nil && config.StorageContainer != nil && ptr.Deref(config.StorageContainer.UUID, "") == "" {
			f.Errors.Required(at, "storageConfig.storageContainer.uuid", "give the container's UUID")
		}
	}
	return f
}

// NutanixIdentifier reports an identifier that lacks what its type says it has.
func NutanixIdentifier(errs *check.Errors, parent *field.Path, name string, id machinev1.NutanixResourceIdentifier) {
	byUUID, byName := id.Type == machinev1.NutanixIdentifierUUID, id.Type == machinev1.NutanixIdentifierName
	if byUUID && ptr.Deref(id.UUID, "") != "" || byName && ptr.Deref(id.Name, "") != "" {
		return
	}
	if name != "" {
		parent = parent.Child(name)
	}
	if byUUID || byName {
		errs.Required(parent, string(id.Type), "give it, as the type says")
	} else {
		check.RequiredOneOf(errs, parent, "type", id.Type, machinev1.NutanixIdentifierUUID, machinev1.NutanixIdentifierName)
	}
}
