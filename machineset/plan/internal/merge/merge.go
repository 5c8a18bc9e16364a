package merge

import (
	"maps"
	"slices"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/object"
)

// freeForm holds the maps whose keys are their users' own words.
var freeForm = map[string]bool{"labels": true, "annotations": true, "tags": true, "additionalTags": true, "serverMetadata": true}

// shared holds the other containers that outlive their last wanted entry. Any
// other field goes whole: half of a root volume is not a valid spec, and an empty
// spotMarketOptions still means spot.
var shared = map[string]bool{
	"spec": true, "template": true, "metadata": true, "rollout": true,
	"taints": true, "finalizers": true, "ownerReferences": true,
}

// displaces lists, for a field, its other spellings and companions. They go when
// the field is wanted without them, whoever wrote them: a subnet by ID must not
// keep the filters of the set that was adopted.
var displaces = map[string][]string{
	"id":                {"arn", "filters", "filter", "imageRef", "marketplace", "computeGallery", "sharedGallery"},
	"arn":               {"id", "filters"},
	"filters":           {"id", "arn"},
	"filter":            {"id", "uuid", "imageRef"},
	"uuid":              {"filter", "name"},
	"marketplace":       {"id", "computeGallery", "sharedGallery"},
	"computeGallery":    {"id", "marketplace", "sharedGallery"},
	"resourceID":        {"publisher", "offer", "sku", "version", "type"},
	"publisher":         {"resourceID", "type", "thirdPartyImage"},
	"flavor":            {"flavorID"},
	"serverGroupID":     {"serverGroupName"},
	"serverGroupName":   {"serverGroupID"},
	"networkInterfaces": {"subnetName", "acceleratedNetworking"},
	"volumeType":        {"iops", "throughputMib"},
	"effect":            {"value"},
}

// Object returns live with every field of want, and without the fields in wrote
// that want lacks. The arguments are not changed, but the result shares memory with them.
func Object(live, want map[string]any, wrote Fields) map[string]any {
	return mergeObject("", live, want, wrote)
}

func mergeValue(key string, live, want any, wrote Fields) any {
	switch wanted := want.(type) {
	case map[string]any:
		current, _ := live.(map[string]any)
		return mergeObject(key, current, wanted, wrote)
	case []any:
		current, _ := live.([]any)
		if len(wanted) > 0 {
			if _, ok := identity(key, wanted[0]); ok {
				return mergeSharedList(key, current, wanted, wrote)
			}
		}
		return mergeOwnList(current, wanted, wrote[anyItem])
	}
	return want
}

func mergeObject(key string, live, want map[string]any, wrote Fields) map[string]any {
	merged := make(map[string]any, max(len(live), len(want)))
	maps.Copy(merged, live)
	for name, fields := range wrote {
		if _, wanted := want[name]; wanted {
			continue
		}
		if rest := withdraw(name, live[name], fields); isEmpty(rest) {
			delete(merged, name)
		} else {
			merged[name] = rest
		}
	}
	if !freeForm[key] {
		for name := range want {
			for _, other := range displaces[name] {
				delete(merged, other)
			}
		}
	}
	for name, value := range want {
		merged[name] = mergeValue(name, live[name], value, wrote[name])
	}
	return merged
}

// withdraw returns what other writers leave of a field that is no longer wanted.
func withdraw(key string, live any, wrote Fields) any {
	if !freeForm[key] && !shared[key] {
		return nil
	}
	switch current := live.(type) {
	case map[string]any:
		return mergeObject(key, current, nil, wrote)
	case []any:
		return mergeSharedList(key, current, nil, wrote)
	}
	return nil
}

// mergeSharedList keeps the live order, and other people's items.
func mergeSharedList(key string, live, want []any, wrote Fields) []any {
	wanted := make(map[string]any, len(want))
	for _, item := range want {
		id, _ := identity(key, item)
		wanted[id] = item
	}
	merged := make([]any, 0, max(len(live), len(want)))
	placed := make(map[string]bool, len(want))
	for _, item := range slices.Concat(live, want) {
		id, _ := identity(key, item)
		_, written := wrote[id]
		switch next, isWanted := wanted[id]; {
		case isWanted && !placed[id]:
			placed[id] = true
			merged = append(merged, mergeValue("", item, next, wrote[id]))
		case !isWanted && !written:
			merged = append(merged, item)
		}
	}
	return merged
}

// mergeOwnList returns the wanted items in their order. Each keeps the unknown
// fields of the live item that already says the same, or else of the one in its place.
func mergeOwnList(live, want []any, wrote Fields) []any {
	merged := make([]any, len(want))
	taken := make([]bool, len(live))
	for i, item := range want {
		for offset := range live {
			j := (i + offset) % len(live)
			if !taken[j] && sameMeaning(live[j], mergeValue("", live[j], item, wrote)) {
				merged[i], taken[j] = mergeValue("", live[j], item, wrote), true
				break
			}
		}
	}
	for i, item := range want {
		switch {
		case merged[i] != nil:
		case i < len(live) && !taken[i] && sameSubject(live[i], item):
			merged[i] = mergeValue("", live[i], item, wrote)
		default:
			merged[i] = item
		}
	}
	return merged
}

func sameMeaning(a, b any) bool {
	return object.EqualJSON(a, b) || len(canonical.Diff("", map[string]any{"": a}, map[string]any{"": b})) == 0
}

// sameSubject says that two items are about the same disk, network or group.
func sameSubject(a, b any) bool {
	objectA, _ := a.(map[string]any)
	objectB, _ := b.(map[string]any)
	for _, key := range []string{"name", "deviceName", "nameSuffix", "id", "uuid", "networkID", "network", "filter", "filters"} {
		if !sameMeaning(objectA[key], objectB[key]) {
			return false
		}
	}
	return true
}

func isEmpty(value any) bool {
	switch v := value.(type) {
	case map[string]any:
		return len(v) == 0
	case []any:
		return len(v) == 0
	}
	return value == nil
}
