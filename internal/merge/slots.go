package merge

import (
	"cmp"
	"maps"
	"slices"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// renumber gives the lowest free slot to each item whose own is taken, so that no disk
// is lost to another. Stated slots come first, then those of live items. An absent slot is 0.
func renumber(items []listItem, key string) {
	if !slices.ContainsFunc(items, func(item listItem) bool { return item.want != nil }) {
		return
	}
	slot := jsonpath.Keys(key)
	rank := func(i int) int {
		wanted := slot.Get(items[i].want)
		if _, isDefault := wanted.(Default); wanted != nil && !isDefault {
			return 0
		}
		if items[i].live >= 0 {
			return 1
		}
		return 2
	}
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	taken := map[int32]bool{}
	clashing := slices.DeleteFunc(order, func(i int) bool {
		number, _ := slot.Count(items[i].value)
		free := !taken[number]
		taken[number] = true
		return free
	})
	for _, i := range clashing {
		free := int32(0)
		for taken[free] {
			free++
		}
		if object, ok := items[i].value.(map[string]any); ok {
			object = maps.Clone(object)
			taken[free], object[key], items[i].value = true, int64(free), object
		}
	}
}
