package lossless

import (
	"cmp"
	"slices"
)

// list merges a list that was edited. Items of base are paired with those of
// original, to learn what each lost, and with those of current, to learn where
// each went.
func (m merger) list(base, original, current []any) []any {
	key := m.shape.Keys.at(m.path)
	origin := pairWithOriginal(base, original, key)
	fate, inDoubt := pairWithEdited(base, current, key, func(b int) any {
		if o := origin.right[b]; o != unpaired {
			return original[o]
		}
		return base[b]
	})
	if path := joinPath(m.path); inDoubt && !slices.Contains(*m.doubts, path) {
		*m.doubts = append(*m.doubts, path)
	}

	// Unpaired items of base may be the unpaired items of original in another
	// shape, so an edit to any of them decides for them all.
	reshapedEdited := false
	for b, o := range origin.right {
		if c := fate.right[b]; o == unpaired && (c == unpaired || !unedited(base[b], current[c])) {
			reshapedEdited = true
		}
	}

	var items []placedItem
	for c, item := range current {
		switch b := fate.left[c]; {
		case b != unpaired && origin.right[b] != unpaired:
			o := origin.right[b]
			items = append(items, placedItem{m.item(base[b], original[o], item), o})
		case b == unpaired || reshapedEdited:
			items = append(items, placedItem{item, unpaired})
		}
	}
	if fate.keepsOrder() {
		items = inOriginalOrder(items)
	}
	for o, b := range origin.left {
		if b == unpaired && !reshapedEdited {
			items = insertLost(items, placedItem{original[o], o})
		}
	}

	merged := make([]any, len(items))
	for i, item := range items {
		merged[i] = item.value
	}
	return merged
}

// A placedItem is a merged item and its index in the original list, if any.
type placedItem struct {
	value any
	index int
}

// inOriginalOrder undoes the conversion's reordering. New items stay in place.
func inOriginalOrder(items []placedItem) []placedItem {
	old := slices.DeleteFunc(slices.Clone(items), func(item placedItem) bool { return item.index == unpaired })
	slices.SortFunc(old, func(a, b placedItem) int { return cmp.Compare(a.index, b.index) })
	for i, item := range items {
		if item.index != unpaired {
			items[i], old = old[0], old[1:]
		}
	}
	return items
}

// insertLost puts an item that the conversion dropped behind its old neighbours.
func insertLost(items []placedItem, lost placedItem) []placedItem {
	at := len(items)
	for at > 0 && (items[at-1].index == unpaired || items[at-1].index > lost.index) {
		at--
	}
	return slices.Insert(items, at, lost)
}
