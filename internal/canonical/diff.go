package canonical

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Diff returns the sorted paths, such as "disks[0].size", at
// which two specs of one kind mean different things. A list is reported as a
// whole if its length differs or its order means nothing.
//
// A value that a webhook generates at random differs
// only if both specs have one.
func (r Rules) Diff(a, b map[string]any) []string {
	formA, formB := r.Form(a), r.Form(b)
	for _, key := range r.generated {
		if formA[key] == nil || formB[key] == nil {
			delete(formA, key)
			delete(formB, key)
		}
	}
	paths := r.root().diffObjects(nil, nil, formA, formB)
	slices.Sort(paths)
	return paths
}

func (r *rule) diff(paths []string, path *field.Path, a, b any) []string {
	if reflect.DeepEqual(a, b) {
		return paths
	}
	objectA, isObjectA := a.(map[string]any)
	objectB, isObjectB := b.(map[string]any)
	absentIsEmpty := !r.meaningful && (len(objectA) > 0 && b == nil || len(objectB) > 0 && a == nil)
	if isObjectA && isObjectB || absentIsEmpty {
		return r.diffObjects(paths, path, objectA, objectB)
	}
	listA, _ := a.([]any)
	listB, _ := b.([]any)
	if r.unordered || len(listA) == 0 || len(listA) != len(listB) {
		return append(paths, path.String())
	}
	for i := range listA {
		paths = r.item().diff(paths, path.Index(i), listA[i], listB[i])
	}
	return paths
}

func (r *rule) diffObjects(paths []string, path *field.Path, a, b map[string]any) []string {
	compare := func(key string) {
		childPath := path.Child(key)
		if r.verbatim {
			childPath = path.Key(key)
		}
		_, child := r.field(key)
		paths = child.diff(paths, childPath, a[key], b[key])
	}
	for key := range a {
		compare(key)
	}
	for key := range b {
		if _, compared := a[key]; !compared {
			compare(key)
		}
	}
	return paths
}
