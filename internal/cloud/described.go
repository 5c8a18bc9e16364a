package cloud

import (
	"encoding/json"

	configv1 "github.com/openshift/api/config/v1"

	"github.com/poolwright/poolwright/internal/canonical"
	"github.com/poolwright/poolwright/internal/jsonpath"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
)

// maxDescription is above any description that a build accepts.
const maxDescription = 64 << 10

// OfObject returns the meaning of the provider spec in a Machine API object. A kind that
// has a row goes by that. Any other goes by the description that an outside provider
// left on the object, if there is one that can be read, and otherwise by [OfProviderSpec].
func OfObject(obj object.View) *Spec {
	spec := obj.MachineSpec()
	known, stored := OfProviderSpec(spec), obj.Annotation(names.DescriptionAnnotation)
	if stored == "" || len(stored) > maxDescription || known.Known() && kindPath.Text(spec) != "" {
		return known
	}
	var description machineset.SpecDescription
	if json.Unmarshal([]byte(stored), &description) != nil || description.Platform == "" {
		return known
	}
	return described(description)
}

// described makes a row that no other caller sees.
func described(d machineset.SpecDescription) *Spec {
	return link(Cloud{
		Platform: configv1.PlatformType(d.Platform),
		ProviderSpec: &Spec{
			InstanceType: placesOf(d.InstanceType),
			Sizes:        Sizes{VCPUs: placesOfEach(d.VCPUs), MemoryMiB: placesOf(d.MemoryMiB), DiskGiB: placesOf(d.DiskGiB)},
			Zone:         placesOf(d.Zone),
			Site:         placesOfEach(d.Site),
			Image:        placesOf(d.Image),
			Filled:       jsonpath.AnyOf(d.Filled...),
			Canonical:    canonical.Table{Ignored: envelope, Unordered: d.Unordered, Meaningful: d.KeepEmpty}.Compile(),
			Merge:        Unknown.Merge,
		},
	}).ProviderSpec
}

func placesOf(path string) jsonpath.Places {
	if path == "" {
		return nil
	}
	return jsonpath.AnyOf(path)
}

func placesOfEach(paths []string) []jsonpath.Places {
	places := make([]jsonpath.Places, len(paths))
	for i, path := range paths {
		places[i] = placesOf(path)
	}
	return places
}
