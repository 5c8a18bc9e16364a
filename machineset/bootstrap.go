package machineset

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
)

// BootstrapConfigRef names a bootstrap provider's template in the sets' namespace.
//
// +kubebuilder:object:generate=true
type BootstrapConfigRef struct {
	// APIGroup has no version, as in bootstrap.cluster.x-k8s.io.
	// +kubebuilder:validation:MaxLength=253
	APIGroup string `json:"apiGroup"`
	// Kind is a template's, such as KubeadmConfigTemplate.
	// +kubebuilder:validation:MaxLength=63
	Kind string `json:"kind"`
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name"`
}

const maxVersionLength = 256

func (p Pool) validateBootstrap(errs *check.Errors, path *field.Path) {
	if given := p.KubernetesVersion; given != "" && !isKubernetesVersion(given) {
		errs.Invalid(path, "kubernetesVersion", given, "must be a semantic version after a v, such as v1.34.2")
	}
	ref := p.BootstrapConfigRef
	if ref == nil {
		return
	}
	if p.UserDataSecret != "" {
		errs.Forbidden(path, "userDataSecret", "set userDataSecret or bootstrapConfigRef, not both")
	}
	path = path.Child("bootstrapConfigRef")
	errs.Syntax(path, "apiGroup", ref.APIGroup, validation.IsDNS1123Subdomain(ref.APIGroup))
	errs.Syntax(path, "name", ref.Name, validation.IsDNS1123Subdomain(ref.Name))
	if !strings.HasSuffix(ref.Kind, "Template") || len(validation.IsDNS1035Label(strings.ToLower(ref.Kind))) > 0 {
		errs.Invalid(path, "kind", ref.Kind, "must be the kind of a template, such as KubeadmConfigTemplate")
	}
}

// semanticVersion spares importers two packages, which the import rules have no room for.
var semanticVersion = regexp.MustCompile(`^v(0|[1-9]\d*)(\.(0|[1-9]\d*)){2}(-[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?(\+[0-9A-Za-z-]+(\.[0-9A-Za-z-]+)*)?$`)

func isKubernetesVersion(text string) bool {
	return len(text) <= maxVersionLength && semanticVersion.MatchString(text)
}

// refuseBootstrap reports the fields that Machine API has no place for.
func (p Pool) refuseBootstrap(errs *check.Errors, path *field.Path) {
	if p.KubernetesVersion != "" {
		errs.Forbidden(path, "kubernetesVersion", "Machine API machines run the cluster's version; remove it, or use management ClusterAPI")
	}
	if p.BootstrapConfigRef != nil {
		errs.Forbidden(path, "bootstrapConfigRef", "Machine API has no bootstrap providers; set userDataSecret instead, or use management ClusterAPI")
	}
}
