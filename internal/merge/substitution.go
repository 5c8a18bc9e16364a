package merge

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
)

// A Substitution is a [Conflict] that the wanted spec may have no way out of, as when a
// new machine type cannot attach a disk that only the live spec has. It names the way out.
type Substitution struct {
	// When is about the spec. Refuses is about each item of its list Each, or else about the spec too.
	When    Condition
	Each    string
	Refuses Condition
	// Instead replaces a refused value that nobody states. If one is stated, When's field gives way.
	Instead string
}

// refused returns the objects of a spec that Refuses holds for.
func (s Substitution) refused(spec map[string]any) []map[string]any {
	candidates := []any{spec}
	if s.Each != "" {
		candidates, _ = spec[s.Each].([]any)
	}
	var found []map[string]any
	for _, candidate := range candidates {
		if object, ok := candidate.(map[string]any); ok && s.Refuses.holds(object) {
			found = append(found, object)
		}
	}
	return found
}

func (s Substitution) holds(spec map[string]any) bool {
	return s.When.holds(spec) && len(s.refused(spec)) > 0
}

// isNew leaves alone what was live already, which is not of our making.
func (s Substitution) isNew(live, merged map[string]any) bool {
	return s.holds(merged) && !s.holds(live)
}

// resolveSpec is resolveConflicts for a whole spec, where there are Substitutions too.
func (m merger) resolveSpec(live, want, merged map[string]any) map[string]any {
	for _, s := range m.Substitutions {
		isSet := func(object map[string]any) bool { return s.Refuses.path.Get(object) != nil }
		if s.isNew(live, merged) && slices.ContainsFunc(s.refused(Stated(want).(map[string]any)), isSet) {
			merged = runtime.DeepCopyJSON(merged)
			s.When.path.Set(merged, s.When.path.Get(Plain(want).(map[string]any)))
		}
	}
	merged = m.resolveConflicts("", live, want, merged)
	for _, s := range m.Substitutions {
		if s.isNew(live, merged) {
			merged = runtime.DeepCopyJSON(merged)
			for _, object := range s.refused(merged) {
				s.Refuses.path.Set(object, s.Instead)
			}
		}
	}
	return merged
}
