package lossless

import (
	"slices"
	"strconv"
)

// pairWithEdited finds where each item of base went in an edited list. Giving one
// item another's saved fields is worse than losing them, so it pairs only what
// it is sure of. inDoubt says that an item with saved fields may still be there,
// and was left unpaired. originalOf gives an item of base as it was saved.
func pairWithEdited(base, current []any, key listKey, originalOf func(b int) any) (p pairing, inDoubt bool) {
	p = pairEqual(base, current)
	inDoubt = p.releaseTwins(base, originalOf)
	p.pairByKey(base, current, key)
	p.pairByOwnValues(base, current, key)
	p.eachOpenPair(func(b, c int) {
		inDoubt = inDoubt || resembles(base[b], current[c], key) && !Equal(originalOf(b), base[b])
	})
	return p, inDoubt
}

// releaseTwins unpairs equal items that had different things saved, if one of them
// has gone: nothing says which.
func (p pairing) releaseTwins(base []any, originalOf func(b int) any) (released bool) {
	twins := map[string][]int{}
	for b, item := range base {
		twins[text(item)] = append(twins[text(item)], b)
	}
	for _, group := range twins {
		oneIsGone := slices.ContainsFunc(group, func(b int) bool { return p.right[b] == unpaired })
		inPlace := len(p.left) == len(p.right) && !slices.ContainsFunc(group, func(b int) bool { return p.right[b] != unpaired && p.right[b] != b })
		if !oneIsGone || inPlace || !slices.ContainsFunc(group, func(b int) bool { return !Equal(originalOf(b), originalOf(group[0])) }) {
			continue
		}
		for _, b := range group {
			if c := p.right[b]; c != unpaired {
				p.right[b], p.left[c], released = unpaired, unpaired, true
			}
		}
	}
	return released
}

// pairByOwnValues knows an item by the values that no other item of base has. An
// edited item must keep some of one item's, and have none of another missing item's.
func (p pairing) pairByOwnValues(base, current []any, key listKey) {
	const several = -2
	owner := map[leaf]int{}
	for b, item := range base {
		for _, value := range leavesOf(nil, "", item) {
			if _, taken := owner[value]; taken {
				owner[value] = several
			} else {
				owner[value] = b
			}
		}
	}
	claimants, claims := map[int][]int{}, map[int]int{}
	for _, c := range leftovers(p.left) {
		for _, value := range leavesOf(nil, "", current[c]) {
			b, known := owner[value]
			if known && b != several && p.right[b] == unpaired && !key.tellsApart(base[b], current[c]) && !slices.Contains(claimants[b], c) {
				claimants[b] = append(claimants[b], c)
				claims[c]++
			}
		}
	}
	for b, cs := range claimants {
		c := cs[0]
		if len(cs) > 1 || claims[c] > 1 || !resembles(base[b], current[c], key) {
			continue
		}
		// Text that told the items apart may be their name, and then this is a new item.
		kept := leavesOf(nil, "", current[c])
		renamed := len(base) > 1 && slices.ContainsFunc(leavesOf(nil, "", base[b]), func(value leaf) bool {
			return value.isText && owner[value] == b && !slices.Contains(kept, value)
		})
		if !renamed {
			p.join(b, c)
		}
	}
}

// resembles reports whether b could be an edited a.
func resembles(a, b any, key listKey) bool {
	shared, changed := compareValues(a, b)
	return shared > 0 && changed <= shared && !key.tellsApart(a, b)
}

// A leaf is one value of an item, at any depth.
type leaf struct {
	path, value string
	isText      bool
}

func leavesOf(found []leaf, path string, value any) []leaf {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for key, child := range v {
			found = leavesOf(found, path+"."+strconv.Quote(key), child)
		}
	case []any:
		for i, child := range v {
			found = leavesOf(found, path+"."+strconv.Itoa(i), child)
		}
	case string:
		found = append(found, leaf{path, v, true})
	default:
		found = append(found, leaf{path, text(v), false})
	}
	return found
}
