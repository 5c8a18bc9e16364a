package merge

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/internal/jsonpath"
)

// A Conflict is two conditions that no valid spec meets together. If a merge would
// bring them together, the field that was kept gives way to what is wanted there.
type Conflict struct {
	// In is the key of the object where the paths start: "" for the spec, "disks[]" for a list's items.
	In   string
	A, B Condition

	// clash, if it is set, judges A's and B's numbers in place of the conditions. One that is absent is 0.
	clash func(a, b int64) bool
}

// NoMultiple is the conflict between a number and another that must divide it.
func NoMultiple(number, divisor string) Conflict {
	return Numbers(number, divisor, func(number, divisor int64) bool { return divisor > 0 && number%divisor != 0 })
}

// Numbers is a conflict between two numbers that holds if clash says so.
func Numbers(a, b string, clash func(a, b int64) bool) Conflict {
	return Conflict{A: Is(a), B: Is(b), clash: clash}
}

// A Condition is about one field.
type Condition struct {
	path   jsonpath.Path
	values []string
	negate bool
	// item, if it is set, makes the condition one about any item of the list at path.
	item *Condition
	test func(string) bool
}

// Is holds if the field has one of the values or, with none given, any value but "", 0 and false.
func Is(path string, values ...string) Condition {
	return Condition{path: jsonpath.Parse(path), values: values}
}

// IsNot is the opposite of [Is].
func IsNot(path string, values ...string) Condition {
	return Condition{path: jsonpath.Parse(path), values: values, negate: true}
}

// Satisfies holds if the field's text passes a test, as for the names of a family of machine types.
func Satisfies(path string, test func(string) bool) Condition {
	return Condition{path: jsonpath.Parse(path), test: test}
}

// HasItem holds if any item of a list meets a condition. Those items are what gives way.
func HasItem(path string, item Condition) Condition {
	return Condition{path: jsonpath.Parse(path), item: &item}
}

func (c Condition) holds(object any) bool {
	if c.item != nil {
		return slices.ContainsFunc(c.path.List(object), c.item.holds)
	}
	if c.test != nil {
		return c.test(c.path.Text(object))
	}
	if len(c.values) > 0 {
		return slices.Contains(c.values, c.path.Text(object)) != c.negate
	}
	value := c.path.Get(object)
	if list, isList := value.([]any); isList {
		return len(list) > 0 != c.negate
	}
	return !slices.Contains([]any{nil, "", false, int64(0), float64(0)}, scalar(value)) != c.negate
}

// scalar lets an object, which is not comparable, stand as a value that is set.
func scalar(value any) any {
	if _, isObject := value.(map[string]any); isObject {
		return true
	}
	return value
}

func (c Conflict) holds(object map[string]any) bool {
	if c.clash != nil {
		a, _ := c.A.path.Count(object)
		b, _ := c.B.path.Count(object)
		return c.clash(int64(a), int64(b))
	}
	return c.A.holds(object) && c.B.holds(object)
}

// kept returns the condition whose field does not have the wanted value.
func (c Conflict) kept(wanted, merged map[string]any) Condition {
	asWanted := c.B.holds(wanted)
	if c.clash != nil {
		asWanted = sameMeaning(c.B.path.Get(wanted), c.B.path.Get(merged))
	}
	if asWanted {
		return c.A
	}
	return c.B
}

// resolveConflicts leaves alone those that were live already, which are not of our making.
func (m merger) resolveConflicts(key string, live, want, merged map[string]any) map[string]any {
	// One field that gives way can take the ground from under another.
	for range m.Conflicts {
		i := slices.IndexFunc(m.Conflicts, func(c Conflict) bool {
			return c.In == key && c.holds(merged) && !c.holds(live) && !c.holds(Plain(want).(map[string]any))
		})
		if i < 0 {
			break
		}
		wanted := Plain(want).(map[string]any)
		kept := m.Conflicts[i].kept(wanted, merged)
		merged = runtime.DeepCopyJSON(merged)
		if kept.item != nil {
			kept.path.Set(merged, slices.DeleteFunc(kept.path.List(merged), kept.item.holds))
		} else {
			kept.path.Set(merged, kept.path.Get(wanted))
		}
	}
	return merged
}
