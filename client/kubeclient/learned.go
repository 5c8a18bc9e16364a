package kubeclient

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/platform"
)

// withLearnedDefaults makes defaults of the names that were only read from other sets.
// Nobody stated those, so they must not replace the names that an adopted set has.
type withLearnedDefaults struct {
	provider platform.Provider
	learned  platform.Cluster
}

// Place implements [machineset.Provider].
func (p withLearnedDefaults) Place(request machineset.Request) (machineset.Layout, field.ErrorList) {
	layout, errs := p.provider.Place(request)
	if len(errs) > 0 {
		return layout, errs
	}
	// What comes out the same without the caller's facts is not among them.
	alone := p.provider
	alone.Cluster, request.Running, request.Lenient = p.learned, true, true
	unaided, _ := alone.Place(request)
	var facts any
	if stored, err := json.Marshal(p.learned); err != nil || json.Unmarshal(stored, &facts) != nil {
		return layout, nil
	}
	for i := range layout.Placements {
		placed := &layout.Placements[i]
		j := slices.IndexFunc(unaided.Placements, func(other machineset.Placement) bool { return other.FailureDomain == placed.FailureDomain })
		var spec, unaidedSpec any
		if j < 0 || json.Unmarshal(placed.ProviderSpec, &spec) != nil || json.Unmarshal(unaided.Placements[j].ProviderSpec, &unaidedSpec) != nil {
			continue
		}
		for _, path := range placed.FromFacts {
			at := jsonpath.Parse(path)
			if !merge.IsEntry(path) && reflect.DeepEqual(at.Get(spec), at.Get(unaidedSpec)) {
				placed.Unstated = slices.Concat(placed.Unstated, learnedParts(path, at.List(spec), facts))
			}
		}
	}
	return layout, nil
}

// learnedParts returns a path or, if it leads to a list that the pool has added to, those of the items that are in the facts.
func learnedParts(path string, items []any, facts any) (paths []string) {
	for i, item := range items {
		if holds(facts, item) {
			paths = append(paths, fmt.Sprintf("%s[%d]", path, i))
		}
	}
	if len(paths) == len(items) {
		return []string{path}
	}
	return paths
}

// holds says that a value is anywhere in decoded JSON.
func holds(document, value any) bool {
	children, _ := document.([]any)
	if fields, isObject := document.(map[string]any); isObject {
		children = slices.Collect(maps.Values(fields))
	}
	return reflect.DeepEqual(document, value) || slices.ContainsFunc(children, func(child any) bool { return holds(child, value) })
}
