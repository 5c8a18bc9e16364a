package placement

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/poolwright/poolwright/internal/check"
)

// Or returns the value that the pool or its facts state. If that is the zero
// value, it returns the default and notes the provider spec's path as unstated.
func Or[T comparable](b *Builder, path string, stated, byDefault T) T {
	if stated != *new(T) {
		return stated
	}
	b.Unstated(path)
	return byDefault
}

// Fact is Or for a value that only the facts can state. If it goes missing, a running set keeps its own.
func (b *Builder) Fact(path, stated, byDefault string) string {
	if stated == "" {
		b.Defaulted(path)
	} else {
		b.FromFacts(path)
	}
	return Or(b, path, stated, byDefault)
}

// Choose returns the pool's value, else that of the facts, else the default, and notes which it was.
func (b *Builder) Choose(path, inPool, inFacts, byDefault string) string {
	if inPool == "" && inFacts != "" {
		b.FromFacts(path)
	}
	if byDefault == "" {
		return cmp.Or(inPool, inFacts)
	}
	return Or(b, path, cmp.Or(inPool, inFacts), byDefault)
}

// ChooseList is Choose for a list, whose default is left to the caller. The result can be appended to.
func ChooseList[T any](b *Builder, path string, inPool, inFacts []T) []T {
	if len(inPool) > 0 {
		return slices.Clip(inPool)
	}
	if len(inFacts) > 0 {
		b.FromFacts(path)
	}
	return slices.Clip(inFacts)
}

// Unstated notes paths in every provider spec whose values neither the pool nor its facts gave.
func (b *Builder) Unstated(paths ...string) { b.unstated = appendNew(b.unstated, paths) }

// UnstatedItems notes a list that starts with some defaults, which some stated items follow.
func (b *Builder) UnstatedItems(path string, defaults, stated int) {
	if stated == 0 {
		b.Unstated(path)
		return
	}
	for i := range defaults {
		b.Unstated(path + "[" + strconv.Itoa(i) + "]")
	}
}

// FromFacts notes paths in every provider spec that follow from an optional fact, and not from the pool.
func (b *Builder) FromFacts(paths ...string) { b.fromFacts = appendNew(b.fromFacts, paths) }

// EntriesFromFacts notes the entries of the map at path that the facts give and the pool does not.
func (b *Builder) EntriesFromFacts(path string, inFacts, inPool map[string]string) {
	for _, key := range check.SortedKeys(inFacts) {
		if _, stated := inPool[key]; !stated {
			b.FromFacts(path + "[" + key + "]")
		}
	}
}

// Cleared notes paths that every provider spec leaves out because the pool says "off" or "none".
func (b *Builder) Cleared(paths ...string) { b.cleared = appendNew(b.cleared, paths) }

// Defaulted notes paths in every provider spec that were chosen from facts that can move or go missing.
func (b *Builder) Defaulted(paths ...string) { b.defaulted = appendNew(b.defaulted, paths) }

func appendNew(list, paths []string) []string {
	for _, path := range paths {
		if !slices.Contains(list, path) {
			list = append(list, path)
		}
	}
	return list
}

// join shares common's memory if a placement has no paths of its own. Build copies the result.
func join(common, own []string) []string { return appendNew(slices.Clip(common), own) }
