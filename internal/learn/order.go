package learn

import (
	"cmp"
	"slices"
)

// SortByIndex orders sets whose names end in an index.
func SortByIndex[Spec any](sets []Set[Spec]) {
	slices.SortStableFunc(sets, func(a, b Set[Spec]) int { return compareNames(a.Object.Name, b.Object.Name) })
}

// compareNames puts shorter names first, so that 10 comes after 9.
func compareNames(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) }
