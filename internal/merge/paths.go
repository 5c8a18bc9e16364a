package merge

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/object"
)

// Paths returns the sorted paths at which two objects differ. Null, {} and [] are
// the same as no value, and a list is reported as a whole.
func (r Rules) Paths(a, b map[string]any) []string {
	paths := r.appendPaths(nil, nil, "", a, b)
	slices.Sort(paths)
	return paths
}

func (r Rules) appendPaths(paths []string, path *field.Path, key string, a, b any) []string {
	if isEmpty(a) && isEmpty(b) || object.EqualJSON(a, b) {
		return paths
	}
	objectA, isObjectA := a.(map[string]any)
	objectB, isObjectB := b.(map[string]any)
	if !isObjectA && a != nil || !isObjectB && b != nil {
		return append(paths, path.String())
	}
	compare := func(name string) {
		child := path.Child(name)
		if r.isFreeForm(key) {
			child = path.Key(name)
		}
		paths = r.appendPaths(paths, child, name, objectA[name], objectB[name])
	}
	for name := range objectA {
		compare(name)
	}
	for name := range objectB {
		if _, compared := objectA[name]; !compared {
			compare(name)
		}
	}
	return paths
}

// DropEmpties removes, in place, the nulls and empty containers that Go's zero values leave in an object.
func DropEmpties(object map[string]any) {
	for name, value := range object {
		switch v := value.(type) {
		case map[string]any:
			DropEmpties(v)
		case []any:
			for _, item := range v {
				if child, ok := item.(map[string]any); ok {
					DropEmpties(child)
				}
			}
		}
		if isEmpty(value) {
			delete(object, name)
		}
	}
}
