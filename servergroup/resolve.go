package servergroup

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Kind is a kind of OpenStack resource that a [Filter] can name.
type Kind string

// The kinds of resource.
const (
	KindServerGroup   Kind = "ServerGroup"
	KindFlavor        Kind = "Flavor"
	KindImage         Kind = "Image"
	KindNetwork       Kind = "Network"
	KindSubnet        Kind = "Subnet"
	KindSecurityGroup Kind = "SecurityGroup"
)

// Resource is an ID and the name that it was found under.
//
// +kubebuilder:object:generate=true
type Resource struct {
	// ID identifies the resource.
	// +required
	ID string `json:"id"`

	// Name is the name that the resource had when it was looked up. It is empty
	// if the resource was given by ID.
	// +optional
	Name string `json:"name,omitempty"`
}

// Lookup returns the resources of a kind that have the name. It may return
// others too, such as all of that kind: they are ignored. A nil Lookup finds
// nothing.
type Lookup func(kind Kind, name string) ([]Resource, error)

// ErrNoMatch means that no resource has the name that a filter gives.
var ErrNoMatch = errors.New("no match")

// AmbiguousError means that several resources have the name that a filter
// gives.
type AmbiguousError struct {
	// Kind and Name are what was asked for.
	Kind Kind
	Name string
	// IDs are the matches, sorted.
	IDs []string
}

// Error lists the IDs to choose from.
func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%s %q: %d have that name (%s); give one by ID", e.Kind, e.Name, len(e.IDs), strings.Join(e.IDs, ", "))
}

// Resolve returns the ID of the resource that f names:
//
//   - An ID is returned as it is, even beside a name, and lookup is not called.
//   - The zero Filter gives "" and no error.
//   - A name must match exactly one resource. None gives [ErrNoMatch] and
//     several an [*AmbiguousError]; the first hit is never taken.
func (f Filter) Resolve(kind Kind, lookup Lookup) (string, error) {
	if f.ID != "" || f.Name == "" {
		return f.ID, nil
	}
	ids, err := lookup.ids(kind, f.Name)
	switch {
	case err != nil:
		return "", fmt.Errorf("%s %q: %w", kind, f.Name, err)
	case len(ids) == 0:
		return "", fmt.Errorf("%s %q: %w; check the name and the project, or create it", kind, f.Name, ErrNoMatch)
	case len(ids) > 1:
		return "", &AmbiguousError{Kind: kind, Name: f.Name, IDs: ids}
	}
	return ids[0], nil
}

func (l Lookup) ids(kind Kind, name string) ([]string, error) {
	if l == nil {
		return nil, nil
	}
	found, err := l(kind, name)
	if err != nil {
		return nil, err
	}
	var ids []string
	for _, r := range found {
		if r.Name == name && r.ID != "" {
			ids = append(ids, r.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), nil
}

// Resolve is [Filter.Resolve] for server groups that are already listed.
func Resolve(filter Filter, groups []Group) (string, error) {
	return filter.Resolve(KindServerGroup, func(Kind, string) ([]Resource, error) {
		found := make([]Resource, len(groups))
		for i, g := range groups {
			found[i] = Resource{ID: g.ID, Name: g.Name}
		}
		return found, nil
	})
}
