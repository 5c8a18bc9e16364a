package merge

import (
	"fmt"
	"slices"
	"strings"
)

// Rules say what a kind of machine spec adds to Kubernetes' own conventions. They
// go by a field's key, at any depth. Identities shape the stored [Fields], so a
// kind's may not change once sets have been written by them.
type Rules struct {
	// FreeForm holds the maps and lists of users' own words. They outlive their last wanted entry.
	FreeForm []string
	// Identities names the lists that several writers share, and the fields that tell
	// their items apart. In a list that is also FreeForm, a string is its own identity.
	Identities map[string][]string
	// Subjects are the fields that say which disk, network or group an item of any other list is about.
	Subjects []string
	// Implied has, for a field among Subjects, the value that means the same as none.
	Implied map[string]string
	// Whole holds the lists that are one value, as search terms are. Other people's items stay
	// in any other, unless it lies within an item itself.
	Whole []string
	// Interfaces holds the lists whose first item is the machine's primary network interface.
	Interfaces []string
	// AnyOrder holds the lists whose order means nothing, so that the live one stays.
	AnyOrder []string
	// Slots has, for a list, the number in which its items must differ.
	Slots map[string]string
	// Switches holds the objects that turn something on by being there, even with only defaults in them.
	Switches []string
	// Conflicts and Substitutions list what a webhook or the cloud would refuse.
	Conflicts     []Conflict
	Substitutions []Substitution
	// Displaces lists, for a field, its other spellings and companions. They go when
	// the field changes without them, whoever wrote them: a subnet by ID must not
	// keep the search terms of the set that was adopted.
	Displaces map[string][]string

	allWhole bool
}

// Kubernetes is for objects apart from their machine specs.
var Kubernetes = Rules{Subjects: []string{"name"}, allWhole: true}

// conventions hold under any rules.
var conventions = Rules{
	FreeForm:   []string{"labels", "annotations"},
	Identities: map[string][]string{"taints": {"key", "effect"}, "ownerReferences": {"uid"}},
	Displaces:  map[string][]string{"effect": {"value"}},
}

// sharedContainers also outlive their last wanted entry. Any other field goes whole:
// half of a root volume is not a valid spec, and empty spot options still mean spot.
var sharedContainers = []string{"spec", "template", "metadata", "rollout"}

func (r Rules) isFreeForm(key string) bool {
	return slices.Contains(conventions.FreeForm, key) || slices.Contains(r.FreeForm, key)
}

// identity returns what an item of a shared list is known by.
func (r Rules) identity(list string, item any) (string, bool) {
	keys := r.Identities[list]
	if name, ok := item.(string); ok {
		return name, list == "finalizers" || keys != nil && slices.Contains(r.FreeForm, list)
	}
	if keys == nil {
		keys = conventions.Identities[list]
	}
	object, isObject := item.(map[string]any)
	if !isObject || keys == nil {
		return "", false
	}
	parts := make([]string, len(keys))
	for i, key := range keys {
		parts[i] = fmt.Sprint(object[key])
	}
	return strings.Join(parts, ":"), true
}
