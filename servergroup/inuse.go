package servergroup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/decode"
	"github.com/poolwright/poolwright/internal/object"
)

// machineSpecs says where each kind keeps the spec that can name a group.
var machineSpecs = map[schema.GroupKind]string{
	{Group: object.MachineAPIGroup, Kind: "Machine"}:                      "spec.providerSpec.value",
	{Group: object.MachineAPIGroup, Kind: "MachineSet"}:                   "spec.template.spec.providerSpec.value",
	{Group: object.MachineAPIGroup, Kind: "ControlPlaneMachineSet"}:       "spec.template.machines_v1beta1_machine_openshift_io.spec.providerSpec.value",
	{Group: object.InfrastructureGroup, Kind: "OpenStackMachine"}:         "spec",
	{Group: object.InfrastructureGroup, Kind: "OpenStackServer"}:          "spec",
	{Group: object.InfrastructureGroup, Kind: "OpenStackMachineTemplate"}: "spec.template.spec",
}

// InUse returns the filters with which live objects name server groups, sorted
// and without repeats, for [Options.InUse].
//
// It reads Machine API's Machines, MachineSets and ControlPlaneMachineSets, and
// Cluster API's OpenStackMachines, OpenStackServers and
// OpenStackMachineTemplates, typed or unstructured. Other kinds are ignored. An
// object that cannot be read is an error, since its group might be deleted.
func InUse[T runtime.Object](objects []T) ([]Filter, error) {
	filters := sets.New[Filter]()
	for i, obj := range objects {
		found, err := filtersOf(obj)
		if err != nil {
			return nil, fmt.Errorf("object %d: %w", i, err)
		}
		filters.Insert(found...)
	}
	filters.Delete(Filter{})
	return slices.SortedFunc(maps.Keys(filters), func(a, b Filter) int {
		return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Name, b.Name))
	}), nil
}

func filtersOf(obj runtime.Object) ([]Filter, error) {
	kind, err := object.KindOf(obj)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(kind.Kind, "List") {
		return nil, fmt.Errorf("a %s cannot be read; pass its items", kind.Kind)
	}
	spec, holdsMachines := machineSpecs[kind.GroupKind()]
	if !holdsMachines {
		return nil, nil
	}
	read, err := object.Read(obj)
	if err != nil {
		return nil, err
	}
	var filters []Filter
	for _, path := range []string{spec, "status.resolved"} {
		found, err := filtersAt(read, strings.Split(path, "."))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", object.Describe(read), err)
		}
		filters = append(filters, found...)
	}
	return filters, nil
}

// filtersAt reads every spelling that either API has had.
func filtersAt(obj *unstructured.Unstructured, path []string) ([]Filter, error) {
	value, _, err := unstructured.NestedFieldNoCopy(obj.Object, path...)
	if err != nil || value == nil {
		return nil, err
	}
	raw, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var spec struct {
		ID    string `json:"serverGroupID"`
		Name  string `json:"serverGroupName"`
		Group struct {
			ID     string `json:"id"`
			Filter Filter `json:"filter"`
		} `json:"serverGroup"`
	}
	_, errs := decode.JSON(raw, &spec, field.NewPath(path[0], path[1:]...))
	return []Filter{{ID: spec.ID, Name: spec.Name}, {ID: spec.Group.ID, Name: spec.Group.Filter.Name}}, check.Join(errs)
}
