package refusal

import (
	"fmt"

	machinev1alpha1 "github.com/openshift/api/machine/v1alpha1"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// MaxServerTags is what is left of Nova's 50 once the provider has added its two.
const MaxServerTags = 48

// OpenStack judges an OpenStack provider spec. The webhook checks none, so these are Nova's rules.
func OpenStack(_ string, spec *machinev1alpha1.OpenstackProviderSpec, path *field.Path) (f Findings) {
	if count := len(spec.Tags); count > MaxServerTags {
		f.Errors.Invalid(path, "tags", count, fmt.Sprintf("Nova allows 50 tags and the provider adds two; keep at most %d", MaxServerTags))
	}
	return f
}
