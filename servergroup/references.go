package servergroup

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// References are the resources that a machine's spec names. All are optional.
//
// +kubebuilder:object:generate=true
type References struct {
	// ServerGroup is the group that the server joins.
	// +optional
	ServerGroup Filter `json:"serverGroup,omitzero"`

	// Flavor is the server's size.
	// +optional
	Flavor Filter `json:"flavor,omitzero"`

	// Image is what the server boots.
	// +optional
	Image Filter `json:"image,omitzero"`

	// Networks are those that the server has ports on.
	// +optional
	// +listType=atomic
	Networks []Filter `json:"networks,omitempty"`

	// SecurityGroups apply to the server's ports.
	// +optional
	// +listType=atomic
	SecurityGroups []Filter `json:"securityGroups,omitempty"`
}

// Validate checks every filter, and refuses an empty one in a list.
func (r References) Validate(path *field.Path) field.ErrorList {
	return slices.Concat(
		r.ServerGroup.Validate(path.Child("serverGroup")),
		r.Flavor.Validate(path.Child("flavor")),
		r.Image.Validate(path.Child("image")),
		validateList(r.Networks, path.Child("networks")),
		validateList(r.SecurityGroups, path.Child("securityGroups")),
	)
}

func validateList(filters []Filter, path *field.Path) field.ErrorList {
	var errs field.ErrorList
	for i, f := range filters {
		if f == (Filter{}) {
			errs = append(errs, field.Required(path.Index(i), "set id or name"))
		}
		errs = append(errs, f.Validate(path.Index(i))...)
	}
	return errs
}

// ReferencedResources is what [References] resolved to. Keep it in a status.
//
// +kubebuilder:object:generate=true
type ReferencedResources struct {
	// ServerGroup is the resolved server group, if one is named.
	// +optional
	ServerGroup Resource `json:"serverGroup,omitzero"`

	// Flavor is the resolved flavor, if one is named.
	// +optional
	Flavor Resource `json:"flavor,omitzero"`

	// Image is the resolved image, if one is named.
	// +optional
	Image Resource `json:"image,omitzero"`

	// Networks are the resolved networks, in the order of their filters.
	// +optional
	// +listType=atomic
	Networks []Resource `json:"networks,omitempty"`

	// SecurityGroups are the resolved security groups, in the order of their
	// filters.
	// +optional
	// +listType=atomic
	SecurityGroups []Resource `json:"securityGroups,omitempty"`
}

// Resolve returns r brought up to date with refs, and whether that changed it.
//
// A name that r has already resolved keeps its ID, with no look-up, for as long
// as the filter gives that name, wherever it moves in a list. Only new and
// changed filters are resolved, by [Filter.Resolve]. Empty filters are left out.
//
// If any filter fails, the error joins all the failures and the result equals
// r, so it is always safe to store.
func (r ReferencedResources) Resolve(refs References, lookup Lookup) (resolved ReferencedResources, changed bool, err error) {
	res := resolver{lookup: lookup}
	resolved = ReferencedResources{
		ServerGroup:    res.one(KindServerGroup, refs.ServerGroup, r.ServerGroup),
		Flavor:         res.one(KindFlavor, refs.Flavor, r.Flavor),
		Image:          res.one(KindImage, refs.Image, r.Image),
		Networks:       res.list(KindNetwork, refs.Networks, r.Networks),
		SecurityGroups: res.list(KindSecurityGroup, refs.SecurityGroups, r.SecurityGroups),
	}
	if len(res.errs) > 0 {
		return *r.DeepCopy(), false, errors.Join(res.errs...)
	}
	return resolved, !resolved.equal(r), nil
}

func (r ReferencedResources) equal(other ReferencedResources) bool {
	return r.ServerGroup == other.ServerGroup && r.Flavor == other.Flavor && r.Image == other.Image &&
		slices.Equal(r.Networks, other.Networks) && slices.Equal(r.SecurityGroups, other.SecurityGroups)
}

// resolver gathers failures, so that the user learns of all of them at once.
type resolver struct {
	lookup Lookup
	errs   []error
}

func (r *resolver) one(kind Kind, f Filter, kept ...Resource) Resource {
	if f.ID != "" || f.Name == "" {
		return Resource{ID: f.ID}
	}
	for _, k := range kept {
		if k.Name == f.Name && k.ID != "" {
			return k
		}
	}
	id, err := f.Resolve(kind, r.lookup)
	if err != nil {
		r.errs = append(r.errs, err)
	}
	return Resource{ID: id, Name: f.Name}
}

func (r *resolver) list(kind Kind, filters []Filter, kept []Resource) []Resource {
	var resolved []Resource
	for _, f := range filters {
		if f != (Filter{}) {
			resolved = append(resolved, r.one(kind, f, kept...))
		}
	}
	return resolved
}
