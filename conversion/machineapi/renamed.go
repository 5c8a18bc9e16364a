package machineapi

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/lossless"
	"github.com/poolwright/poolwright/internal/names"
)

// People make a new set by copying one under another name, annotations and all.
// What was saved then names the original, and a selector that got that name back
// would take the original's Machines.

// Where each API's saved document has the set's name.
var (
	machineAPINamePath = []string{"metadata", "name"}
	clusterAPINamePath = []string{"machineSet", "metadata", "name"}
)

// setNameLabels hold the name of the set that a Machine belongs to.
var setNameLabels = []string{names.MachineSetLabel, names.ClusterAPISetLabel}

// rememberName adds the set's name to a state that has labels or annotations which name a set.
func rememberName(state lossless.State, original map[string]any, namePath []string) lossless.State {
	name, _, _ := unstructured.NestedString(original, namePath...)
	namesASet := false
	eachSavedEntry(state.Original, func(_ map[string]any, key string, value any) {
		namesASet = namesASet || mentions(value, name) || slices.Contains(setNameLabels, key)
	})
	if namesASet && savedName(state, namePath) == "" {
		return state.Remember(original, namePath...)
	}
	return state
}

// savedName returns the name of the set that a state was saved on, or "" if it does not say.
func savedName(state lossless.State, namePath []string) string {
	if name, _, _ := unstructured.NestedString(state.Original, namePath...); name != "" {
		return name
	}
	// A plain conversion names the template after its set.
	template, _, _ := unstructured.NestedString(state.Plain, "template", "metadata", "name")
	return template[:max(strings.LastIndex(template, templateHashMarker), 0)]
}

const templateHashMarker = "-v1"

// savedOn is what is known of the set that carries a saved state.
type savedOn struct {
	name          string
	machineLabels map[string]string
	templateName  string
}

// forgetFormerName removes from state, in place, what names the set that it was saved on, if that was another.
func (c *converter) forgetFormerName(state lossless.State, namePath []string, set savedOn, root *field.Path) {
	former := savedName(state, namePath)
	if former == "" {
		former = inferFormerName(state, set)
	}
	if former == "" || former == set.name {
		return
	}
	forgot := false
	for _, half := range []map[string]any{state.Original, state.Plain} {
		eachSavedEntry(half, func(parent map[string]any, key string, value any) {
			if mentions(value, former) {
				delete(parent, key)
				forgot = true
			}
		})
	}
	if forgot {
		c.note(savedPath(root), "it was saved on the set "+former+", so the labels and annotations that name that set are left out")
	}
}

// inferFormerName serves states of the first release, which may hold no name. It finds
// a saved label that names another set, while the set's own label names this one.
func inferFormerName(state lossless.State, set savedOn) (former string) {
	labelsItself := slices.ContainsFunc(setNameLabels, func(key string) bool { return mentions(set.machineLabels[key], set.name) })
	convertedUnderThisName := strings.HasPrefix(set.templateName, set.name+templateHashMarker)
	eachSavedEntry(state.Plain, func(_ map[string]any, _ string, value any) {
		convertedUnderThisName = convertedUnderThisName || mentions(value, set.name)
	})
	if !labelsItself || convertedUnderThisName {
		return ""
	}
	eachSavedEntry(state.Original, func(_ map[string]any, key string, value any) {
		if name, _ := value.(string); slices.Contains(setNameLabels, key) && !mentions(name, set.name) {
			former = max(former, name)
		}
	})
	return former
}

// eachSavedEntry visits the labels, annotations and selector terms in half of a state.
func eachSavedEntry(document map[string]any, visit func(parent map[string]any, key string, value any)) {
	for key, value := range document {
		switch child, _ := value.(map[string]any); key {
		case "labels", "annotations", "matchLabels":
			for entry, value := range child {
				visit(child, entry, value)
			}
		case "matchExpressions":
			visit(document, key, value)
		case "providerSpec":
		default:
			eachSavedEntry(child, visit)
		}
	}
}

// mentions reports whether a JSON value holds a set's name, whole or as a label shortens it.
func mentions(value any, name string) bool {
	switch v := value.(type) {
	case string:
		return v == name || v == names.Fit(name, names.MaxLabelValue)
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return mentions(item, name) })
	case map[string]any:
		return mentions(v["values"], name)
	}
	return false
}
