package learn

import (
	"cmp"
	"slices"
)

// SortByIndex orders sets whose names end in an index, so that 10 comes after 9.
func SortByIndex[Spec any](sets []Set[Spec]) {
	slices.SortStableFunc(sets, func(a, b Set[Spec]) int {
		return cmp.Or(len(a.Object.Name)-len(b.Object.Name), cmp.Compare(a.Object.Name, b.Object.Name))
	})
}
