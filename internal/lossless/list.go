package lossless

import (
	"cmp"
	"slices"
)

// list merges a list that was edited. Items of base are paired with those of
// original, to learn what each lost, and with those of current, to learn where
// each went.
func (m merger) list(base, original, current []any) []any {
	origin := pair(base, original, sharedValues)
	origin.pairLeftovers()
	fate := pair(base, current, likeness)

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

const unpaired = -1

// maxComparisons bounds the search for similar items. Past it, changed items
// are paired only with the item at their own index.
const maxComparisons = 1 << 18

// A pairing matches the items of two lists. right gives, for each item of the
// left list, its index in the right one; left is the reverse.
type pairing struct{ right, left []int }

// join pairs two items, unless either is taken.
func (p pairing) join(l, r int) {
	if p.right[l] == unpaired && p.left[r] == unpaired {
		p.right[l], p.left[r] = r, l
	}
}

// pair matches equal items, and then the rest by best positive score.
func pair(left, right []any, score func(a, b any) int) pairing {
	p := pairing{slices.Repeat([]int{unpaired}, len(left)), slices.Repeat([]int{unpaired}, len(right))}
	for i := range min(len(left), len(right)) {
		if unedited(left[i], right[i]) {
			p.join(i, i)
		}
	}
	waiting := map[string][]int{}
	for _, r := range leftovers(p.left) {
		key := text(right[r])
		waiting[key] = append(waiting[key], r)
	}
	for _, l := range leftovers(p.right) {
		if key := text(left[l]); len(waiting[key]) > 0 {
			p.join(l, waiting[key][0])
			waiting[key] = waiting[key][1:]
		}
	}
	p.pairSimilar(left, right, score)
	return p
}

func (p pairing) pairSimilar(left, right []any, score func(a, b any) int) {
	type candidate struct{ l, r, score int }
	var candidates []candidate
	consider := func(l, r int) {
		if s := score(left[l], right[r]); s > 0 {
			candidates = append(candidates, candidate{l, r, s})
		}
	}
	ls, rs := leftovers(p.right), leftovers(p.left)
	for _, l := range ls {
		if len(ls)*len(rs) <= maxComparisons {
			for _, r := range rs {
				consider(l, r)
			}
		} else if l < len(right) {
			consider(l, l)
		}
	}
	distance := func(c candidate) int { return max(c.l-c.r, c.r-c.l) }
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(distance(a), distance(b)))
	})
	for _, c := range candidates {
		p.join(c.l, c.r)
	}
}

// pairLeftovers matches what is left in order, if both sides have as much left.
func (p pairing) pairLeftovers() {
	if ls, rs := leftovers(p.right), leftovers(p.left); len(ls) == len(rs) {
		for i := range ls {
			p.join(ls[i], rs[i])
		}
	}
}

func (p pairing) keepsOrder() bool {
	return slices.IsSorted(slices.DeleteFunc(slices.Clone(p.right), func(r int) bool { return r == unpaired }))
}

func leftovers(partners []int) []int {
	var indexes []int
	for i, partner := range partners {
		if partner == unpaired {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func sharedValues(a, b any) int {
	shared, _ := compareValues(a, b)
	return shared
}

// likeness is positive if b can be taken for an edited a. It is strict, since
// giving one item another's saved fields is worse than losing them.
func likeness(a, b any) int {
	shared, changed := compareValues(a, b)
	x, y, _ := both[map[string]any](a, b)
	if was, is, named := both[string](x["name"], y["name"]); named {
		if was != is {
			return 0
		}
		return shared
	}
	if changed > shared {
		return 0
	}
	return shared
}

// compareValues counts the values that a and b both have, at any depth.
func compareValues(a, b any) (shared, changed int) {
	add := func(s, c int) { shared, changed = shared+s, changed+c }
	if x, y, ok := both[map[string]any](a, b); ok {
		for key, value := range x {
			add(compareValues(value, y[key]))
		}
		return shared, changed
	}
	if x, y, ok := both[[]any](a, b); ok {
		for i := range min(len(x), len(y)) {
			add(compareValues(x[i], y[i]))
		}
		return shared, changed
	}
	switch {
	case isBlank(a) || isBlank(b):
		return 0, 0
	case Equal(a, b):
		return 1, 0
	}
	return 0, 1
}
