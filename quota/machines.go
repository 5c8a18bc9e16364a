package quota

import (
	"errors"

	"k8s.io/apimachinery/pkg/runtime"
)

// Machines reads what objects ask for, in the objects' order. They can be typed
// or unstructured:
//
//   - Machine API's Machines, MachineSets and ControlPlaneMachineSets. The last
//     give an entry for each failure domain that gets a machine.
//   - Cluster API's Machines, MachineSets, MachineDeployments and
//     KubeadmControlPlanes, with the infrastructure objects that they refer to.
//   - MachineAutoscalers, whose maximum overrides a set's annotation.
//
// Nothing counts twice. An object whose owner is in the list is left out, and of
// two sets that mirror each other across the APIs, the authoritative one is read.
// Unset replicas are what the API server would make them. Objects that hold no
// machines, such as Secrets, are ignored.
//
// Machines that cannot be read are never dropped: the error joins an
// [*ObjectError] for each such object, and there is no result.
func Machines[T runtime.Object](objects []T) ([]MachineInfo, error) {
	all := newInventory(len(objects))
	var errs []error
	for i, obj := range objects {
		if err := all.add(i, obj); err != nil {
			errs = append(errs, newObjectError(obj, i, err))
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}

	machines := make([]MachineInfo, 0, len(all.holders))
	for _, holder := range all.holders {
		if all.countedElsewhere(holder.View) {
			continue
		}
		infos, err := all.describe(holder.View)
		if err != nil {
			errs = append(errs, newObjectError(objects[holder.index], holder.index, err))
		}
		machines = append(machines, infos...)
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return machines, nil
}
