package servergroup

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// maxNameLength is Nova's limit on a name, in characters.
const maxNameLength = 255

// Filter names a server group, or another OpenStack resource, by ID or by
// name. The zero Filter names nothing.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:XValidation:rule="!has(self.id) || !has(self.name)",message="set id or name, not both"
type Filter struct {
	// ID is used as it is, with no look-up. It wins if stored data also has a
	// name.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	ID string `json:"id,omitempty"`

	// Name must match exactly one resource. Letter case matters.
	// +optional
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=255
	Name string `json:"name,omitempty"`
}

// Validate refuses a filter that has both an ID and a name, and text that Nova
// would not take: more than 255 characters, unprintable ones, or space at
// either end. The zero Filter is valid. An ID need not be a UUID, as a
// flavor's often is not.
func (f Filter) Validate(path *field.Path) field.ErrorList {
	errs := append(validateText(f.ID, path, "id"), validateText(f.Name, path, "name")...)
	if f.ID != "" && f.Name != "" {
		errs = append(errs, field.Forbidden(path.Child("name"), "set id or name, not both"))
	}
	return errs
}

func validateText(text string, parent *field.Path, child string) field.ErrorList {
	var cure string
	switch {
	case utf8.RuneCountInString(text) > maxNameLength:
		return field.ErrorList{field.TooLongCharacters(parent.Child(child), text, maxNameLength)}
	case strings.TrimSpace(text) != text:
		cure = "must not start or end with white space"
	case !utf8.ValidString(text) || strings.ContainsFunc(text, isUnprintable):
		cure = "must hold only printable characters"
	default:
		return nil
	}
	return field.ErrorList{field.Invalid(parent.Child(child), text, cure)}
}

func isUnprintable(r rune) bool { return !unicode.IsGraphic(r) }

// ErrUnresolved means that an ID was asked of a filter that has only a name.
var ErrUnresolved = errors.New("the name has not been resolved to an ID")

// FilterFromID converts the plain serverGroupID field of older APIs. An empty
// ID gives the zero Filter.
func FilterFromID(id string) Filter { return Filter{ID: id} }

// ToID converts f to the plain serverGroupID field of older APIs. That field
// cannot hold a name, so a filter with only a name gives [ErrUnresolved]
// rather than a machine with no group.
func (f Filter) ToID() (string, error) {
	if f.ID == "" && f.Name != "" {
		return "", fmt.Errorf("server group %q: %w; resolve it first", f.Name, ErrUnresolved)
	}
	return f.ID, nil
}

// FilterFromProviderSpec converts Machine API's serverGroupID and
// serverGroupName. Machine API allows both at once, and both are kept: such a
// filter resolves to its ID and converts back without loss, but needs its name
// cleared to pass [Filter.Validate]. A nil spec gives the zero Filter.
func FilterFromProviderSpec(spec *machinev1alpha1.OpenstackProviderSpec) Filter {
	if spec == nil {
		return Filter{}
	}
	return Filter{ID: spec.ServerGroupID, Name: spec.ServerGroupName}
}

// ToProviderSpec returns a copy of base whose serverGroupID and
// serverGroupName are those of f. A nil base counts as empty.
func (f Filter) ToProviderSpec(base *machinev1alpha1.OpenstackProviderSpec) *machinev1alpha1.OpenstackProviderSpec {
	spec := base.DeepCopy()
	if spec == nil {
		spec = &machinev1alpha1.OpenstackProviderSpec{}
	}
	spec.ServerGroupID, spec.ServerGroupName = f.ID, f.Name
	return spec
}
