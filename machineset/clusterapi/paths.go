package clusterapi

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/merge"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// The user data is in the provider spec on Machine API, and beside the template on Cluster API.
const (
	providerSpecUserData = "userDataSecret"
	machineUserData      = "bootstrap.dataSecretName"
)

// specDocuments are one machine spec as JSON, before and after Options.Customize.
type specDocuments struct{ built, customized map[string]any }

func (c *cloud) document(spec *machineapi.MachineSpec) map[string]any {
	document, err := runtime.DefaultUnstructuredConverter.ToUnstructured(c.spec(spec))
	if err != nil {
		return nil // Customize took the spec away, which the conversion reports.
	}
	document["bootstrap"] = map[string]any{"dataSecretName": spec.UserDataSecret}
	return document
}

// translatePaths restates a set's lists of provider spec paths for its template.
func (b *builder) translatePaths(set *machineset.Set, providerSpec []byte, spec specDocuments) {
	c := b.cloud
	source, _ := jsonpath.ParseRaw(providerSpec) // The conversion has read it.
	inTemplate := func(paths []string) []string { return c.inTemplate(paths, source, spec.customized) }
	unstated := inTemplate(set.Unstated)
	for _, filler := range c.fillers {
		turnedOff := slices.ContainsFunc(set.Cleared, func(path string) bool { return covers(path, filler.source) })
		if filler.source == "" || source.At(jsonpath.Parse(filler.source)).IsNull() && !turnedOff {
			unstated = appendNew(unstated, filler.path)
		}
	}
	defaulted := inTemplate(set.Defaulted)
	if c.lackingFacts != nil {
		defaulted = appendNew(defaulted, c.lackingFacts(b.cluster.Infrastructure.Status.PlatformStatus, source, spec.built)...)
	}
	fromFacts := inTemplate(set.FromFacts)
	if c.fromFacts != nil {
		fromFacts = appendNew(fromFacts, c.fromFacts(set, spec.built)...)
	}
	if b.pool.BootstrapConfigRef != nil {
		delete(spec.customized, "bootstrap")
	}
	// What Customize sets is stated. So is an "off" that the template spells out.
	isCustomized := func(path string) bool {
		return b.options.Customize != nil && !object.EqualJSON(valueAt(spec.built, path), valueAt(spec.customized, path))
	}
	isSet := func(path string) bool { return valueAt(spec.customized, path) != nil }
	set.Unstated = slices.DeleteFunc(unstated, func(path string) bool { return !isSet(path) || isCustomized(path) })
	set.Defaulted = slices.DeleteFunc(defaulted, isCustomized)
	set.FromFacts = slices.DeleteFunc(fromFacts, func(path string) bool { return !isSet(path) && !merge.IsEntry(path) || isCustomized(path) })
	set.Cleared = slices.DeleteFunc(inTemplate(set.Cleared), isSet)
}

// inTemplate returns the template's paths that hold what the provider spec has at paths.
func (c *cloud) inTemplate(paths []string, providerSpec jsonpath.Raw, machineSpec map[string]any) []string {
	var found []string
	for _, path := range paths {
		if covers(providerSpecUserData, path) {
			found = appendNew(found, machineUserData)
			continue
		}
		if c.movedItem != nil {
			if moved := c.movedItem(path, providerSpec, machineSpec); moved != "" {
				found = appendNew(found, moved)
				continue
			}
		}
		targets, row, listed := longestPrefix(c.templatePaths, path)
		if !listed {
			found = appendNew(found, path)
		}
		for _, target := range targets {
			found = appendNew(found, target+path[len(row):])
		}
		found = c.appendRowsBelow(found, path)
	}
	return found
}

// appendRowsBelow adds the parts of path that have moved away from it.
func (c *cloud) appendRowsBelow(found []string, path string) []string {
	var targets []string
	for row, moved := range c.templatePaths {
		if row != path && covers(path, row) {
			targets = append(targets, moved...)
		}
	}
	slices.Sort(targets)
	for _, target := range targets {
		if !slices.ContainsFunc(found, func(parent string) bool { return covers(parent, target) }) {
			found = append(found, target)
		}
	}
	return found
}

// cutItem returns the i and the rest of a path that starts with list[i].
func cutItem(path, list string) (i int, rest string, ok bool) {
	rest, inList := strings.CutPrefix(path, list+"[")
	if !inList {
		return 0, "", false
	}
	index, rest, _ := strings.Cut(rest, "]")
	i, err := strconv.Atoi(index)
	return i, rest, err == nil
}

// covers reports whether path is parent or lies below it.
func covers(parent, path string) bool {
	rest, ok := strings.CutPrefix(path, parent)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// longestPrefix finds the row of a table that covers path most closely.
func longestPrefix[V any](table map[string]V, path string) (value V, row string, ok bool) {
	for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
		if value, ok = table[path[:end]]; ok {
			return value, path[:end], true
		}
	}
	return value, "", false
}

func valueAt(document map[string]any, path string) any { return jsonpath.Parse(path).Get(document) }
