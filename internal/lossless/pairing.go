package lossless

import (
	"cmp"
	"slices"
)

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

// pairWithOriginal matches the items of a plain round trip with those that went in.
// Nobody edited in between, so the likeliest match is the right one.
func pairWithOriginal(plain, original []any, key listKey) pairing {
	p := pairEqual(plain, original)
	p.pairByKey(plain, original, key)
	p.pairSimilar(plain, original)
	p.pairLeftovers()
	return p
}

func pairEqual(left, right []any) pairing {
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
	return p
}

// pairByKey matches the items whose key occurs once in each list.
func (p pairing) pairByKey(left, right []any, key listKey) {
	inRight := key.index(right)
	for id, ls := range key.index(left) {
		if rs := inRight[id]; len(ls) == 1 && len(rs) == 1 {
			p.join(ls[0], rs[0])
		}
	}
}

// eachOpenPair visits the pairs of items that are both still unpaired.
func (p pairing) eachOpenPair(consider func(l, r int)) {
	ls, rs := leftovers(p.right), leftovers(p.left)
	for _, l := range ls {
		if len(ls)*len(rs) <= maxComparisons {
			for _, r := range rs {
				consider(l, r)
			}
		} else if l < len(p.left) && p.left[l] == unpaired {
			consider(l, l)
		}
	}
}

// pairSimilar matches the items that share the most values first.
func (p pairing) pairSimilar(left, right []any) {
	type candidate struct{ l, r, score int }
	var candidates []candidate
	p.eachOpenPair(func(l, r int) {
		if shared, _ := compareValues(left[l], right[r]); shared > 0 {
			candidates = append(candidates, candidate{l, r, shared})
		}
	})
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
