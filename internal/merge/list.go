package merge

import (
	"slices"
	"strconv"
	"strings"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// A list is one of three kinds. A shared one, such as taints, has items with
// identities and no order. An itemized one, such as disks, has our items in our
// order, and other people's where they put them. Any other is one value.

func (m merger) isShared(key string, list []any) bool {
	if len(list) == 0 {
		return false
	}
	_, ok := m.identity(key, Plain(list[0]))
	return ok
}

func (m merger) isItemized(key string, list []any) bool {
	return !m.withinItem && !m.allWhole && !slices.Contains(m.Whole, key) && !m.isShared(key, list)
}

func (m merger) list(key string, live, want []any, last claim) []any {
	sample := want
	if len(want) == 0 {
		sample = live
	}
	switch {
	case m.isShared(key, sample):
		return m.sharedList(key, live, want, last.Fields)
	case m.isItemized(key, sample):
		return m.itemizedList(key, live, want, last)
	}
	merged := make([]any, len(want))
	for i, j := range m.pair(live, want) {
		if merged[i] = Plain(want[i]); j >= 0 {
			merged[i] = m.inItem().value(key+anyItem, live[j], want[i], last.claim(anyItem))
		}
	}
	return merged
}

// sharedList keeps the live order, and other people's items.
func (m merger) sharedList(key string, live, want []any, wrote Fields) []any {
	ids := m.itemKeys(key, want)
	merged := make([]any, 0, max(len(live), len(want)))
	placed := make(map[string]bool, len(want))
	place := func(current any, i int) {
		if item := m.inItem().value(key+anyItem, current, want[i], wrote.claim(ids[i])); item != nil && !placed[ids[i]] {
			placed[ids[i]], merged = true, append(merged, item)
		}
	}
	liveIDs := make([]string, len(live))
	for j, item := range live {
		liveIDs[j], _ = m.identity(key, item)
	}
	goes := withdrawal(want, func(i int) bool { return slices.Contains(liveIDs, ids[i]) }, wrote)
	for j, item := range live {
		if i := slices.Index(ids, liveIDs[j]); i >= 0 {
			place(item, i)
		} else if !goes(wrote.claim(liveIDs[j])) {
			merged = append(merged, item)
		}
	}
	for i, id := range ids {
		if !placed[id] {
			place(nil, i)
		}
	}
	return merged
}

// itemizedList returns the wanted items in their order, with other people's at their live places.
func (m merger) itemizedList(key string, live, want []any, last claim) []any {
	keys, pairs := numbered(m.subjectsOf(want)), m.pair(live, want)
	items := make([]listItem, 0, len(live)+len(want))
	for i, j := range pairs {
		var current any
		if j >= 0 {
			current = live[j]
		}
		if value := m.inItem().value(key+anyItem, current, want[i], last.item(keys[i])); value != nil {
			items = append(items, listItem{value, want[i], j})
		}
	}
	gone := m.withdrawn(live, want, pairs, last)
	// A machine has one primary interface, however the two lists spell it.
	newPrimary := slices.Contains(m.Interfaces, key) && len(items) > 0 && items[0].live < 0 && pairs[0] < 0 &&
		m.inItem().asks("", want[0], last.item(keys[0]))
	for j, value := range live {
		if !slices.Contains(pairs, j) && !gone[j] && (j > 0 || !newPrimary) {
			items = slices.Insert(items, min(j, len(items)), listItem{value, nil, j})
		}
	}
	if slices.Contains(m.AnyOrder, key) && !slices.ContainsFunc(items, func(item listItem) bool { return item.live < 0 }) {
		slices.SortFunc(items, func(a, b listItem) int { return a.live - b.live })
	}
	if slot, ok := m.Slots[key]; ok {
		renumber(items, slot)
	}
	merged := make([]any, len(items))
	for i, item := range items {
		merged[i] = item.value
	}
	return merged
}

// A listItem is a merged item, with what was wanted of it and its live place, or -1.
type listItem struct {
	value, want any
	live        int
}

// item returns the claim on one item. The first release claimed all of a list's items together.
func (c claim) item(key string) claim {
	if !c.made {
		return c
	}
	if c.isWhole() {
		return claim{Fields: c.Fields[anyItem], made: true}
	}
	return c.claim(key)
}

func (c claim) isWhole() bool {
	for name := range c.Fields {
		if name != anyItem {
			return false
		}
	}
	return c.made
}

// withdrawn says which live items were ours and are no longer wanted.
func (m merger) withdrawn(live, want []any, pairs []int, last claim) []bool {
	goes := withdrawal(want, func(i int) bool { return pairs[i] >= 0 }, last.Fields)
	gone := make([]bool, len(live))
	subjects := m.subjectsOf(want)
	for j, subject := range m.subjectsOf(live) {
		if slices.Contains(pairs, j) {
			continue
		}
		subjects = append(subjects, subject)
		claim := last.item(numbered(subjects)[len(subjects)-1])
		if subject, _ := m.subjectOf(live[j]).(map[string]any); last.isWhole() && !claim.Covers(m.FieldsOf(subject)) {
			continue // We never wrote an item that is known by such a key.
		}
		gone[j] = goes(claim)
	}
	return gone
}

// withdrawal returns the test for whether an item that is no longer wanted goes. While
// the facts lack a list's items, the ones that they gave cannot be told from one that
// the pool dropped, unless the defaults had already taken their place.
func withdrawal(want []any, isLive func(i int) bool, wrote Fields) func(claim) bool {
	factsMissing, hadDefaults := false, false
	for i, item := range want {
		if d, _ := item.(Default); d.Lasting {
			factsMissing, hadDefaults = true, hadDefaults || isLive(i)
		}
	}
	for _, fields := range wrote {
		hadDefaults = hadDefaults || fields.isDefault()
	}
	return func(item claim) bool { return item.made && (!factsMissing || hadDefaults && !item.isDefault()) }
}

// pair returns, for each wanted item, the place of the live one that is about the same thing, or -1.
func (m merger) pair(live, want []any) []int {
	pairs := slices.Repeat([]int{-1}, len(want))
	liveSubjects, subjects := m.subjectsOf(live), m.subjectsOf(want)
	sameSubject := func(i, j int) bool { return subjects[i] == liveSubjects[j] }
	saysIt := func(i, j int) bool {
		return sameMeaning(live[j], m.inItem().value("", live[j], Plain(want[i]), claim{}))
	}
	for _, fits := range []func(i, j int) bool{
		func(i, j int) bool { return sameSubject(i, j) && saysIt(i, j) },
		sameSubject,
		func(i, j int) bool { return m.namesNoMore(Plain(want[i]), live[j]) },
	} {
		for i := range want {
			for offset := 0; offset < len(live) && pairs[i] < 0; offset++ {
				if j := (i + offset) % len(live); !slices.Contains(pairs, j) && fits(i, j) {
					pairs[i] = j
				}
			}
		}
	}
	return pairs
}

// namesNoMore says that a wanted item has a subject, which a live one has too and says more about.
func (m merger) namesNoMore(want, live any) bool {
	wanted, isObject := m.subjectOf(want).(map[string]any)
	current, _ := m.subjectOf(live).(map[string]any)
	for key, value := range wanted {
		if !sameMeaning(value, current[key]) {
			return false
		}
	}
	return isObject && len(wanted) > 0
}

// subjectOf returns the part of an item that says what it is about.
func (m merger) subjectOf(item any) any {
	object, isObject := item.(map[string]any)
	if !isObject {
		return item
	}
	subject := map[string]any{}
	for _, key := range m.Subjects {
		value := object[jsonpath.Spelling(object, key)]
		if text, isText := value.(string); value != nil && (!isText || text != m.Implied[key]) && !sameMeaning(value, nil) {
			subject[key] = value
		}
	}
	return subject
}

func (m merger) subjectsOf(list []any) []string {
	subjects := make([]string, len(list))
	for i, item := range list {
		subjects[i] = itemMark + digest(m.subjectOf(Plain(item)))
	}
	return subjects
}

// numbered tells repeats apart: the second "#a" is "#a/2".
func numbered(subjects []string) []string {
	keys := slices.Clone(subjects)
	for i, subject := range subjects {
		earlier := 0
		for _, key := range keys[:i] {
			if strings.HasPrefix(key, subject) {
				earlier++
			}
		}
		if earlier > 0 {
			keys[i] += "/" + strconv.Itoa(earlier+1)
		}
	}
	return keys
}
