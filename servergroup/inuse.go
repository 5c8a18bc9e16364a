package servergroup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/object"
)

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

var (
	// serverKind is what Cluster API makes for each OpenStackMachine, and for a bastion.
	serverKind = schema.GroupKind{Group: object.InfrastructureGroup, Kind: "OpenStackServer"}

	serverSpecPath = jsonpath.Keys("spec")
	resolvedPath   = jsonpath.Parse("status.resolved")
)

func filtersOf(obj runtime.Object) ([]Filter, error) {
	id, err := object.Identify(obj)
	path := id.MachineSpecPath()
	if id.GroupKind == serverKind {
		path = serverSpecPath
	}
	if err != nil || path == nil || id.IsClusterAPI() && !strings.HasPrefix(id.Kind, "OpenStack") {
		return nil, err
	}
	view, err := object.Open(obj)
	if err != nil {
		return nil, err
	}
	var errs field.ErrorList
	root := jsonpath.Root(view.Content, nil, &errs)
	filters := slices.Concat(filtersIn(root.At(path).AnyCase()), filtersIn(root.At(resolvedPath)))
	if len(errs) > 0 {
		return nil, fmt.Errorf("%s: %w", id, check.Join(errs))
	}
	return filters, nil
}

// filtersIn reads every spelling that either API has had.
func filtersIn(spec jsonpath.Node) []Filter {
	group := spec.Child("serverGroup")
	return []Filter{
		{ID: spec.Text("serverGroupID"), Name: spec.Text("serverGroupName")},
		{ID: group.Text("id"), Name: group.Child("filter").Text("name")},
	}
}
