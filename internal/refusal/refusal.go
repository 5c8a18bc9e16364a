// Package refusal holds the rules by which Machine API's webhooks, or the cloud
// behind them, refuse a provider spec. Builds, conversions and test helpers all
// apply them, so that a fault is flagged before it reaches a cluster.
package refusal

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/internal/check"
	"github.com/poolwright/poolwright/internal/decode"
	"github.com/poolwright/poolwright/internal/providerspec"
)

// Findings are the ways in which a provider spec would be refused.
type Findings struct {
	// Errors leave no machine able to start.
	Errors check.Errors
	// Warnings are refused too, but the installer writes such specs, and so must a build.
	Warnings check.Errors
}

// All returns the errors and then the warnings.
func (f Findings) All() field.ErrorList { return field.ErrorList(slices.Concat(f.Errors, f.Warnings)) }

// MachineAPI judges the provider spec of the set with this name, which may be empty.
// Findings start with path. It has none for a spec of another kind, or one that does not decode.
func MachineAPI(setName string, spec []byte, path *field.Path) Findings {
	var header struct{ Kind string }
	if json.Unmarshal(spec, &header) != nil {
		return Findings{}
	}
	return OfKind(header.Kind, setName, spec, path)
}

// OfKind is MachineAPI for a spec whose kind is known, whether or not it says so.
func OfKind(kind, setName string, spec []byte, path *field.Path) Findings {
	if judge := judges[kind]; judge != nil {
		return judge(setName, spec, path)
	}
	return Findings{}
}

type judge func(setName string, spec []byte, path *field.Path) Findings

var judges = map[string]judge{
	providerspec.AWSKind:       decoded(AWS),
	providerspec.AzureKind:     decoded(Azure),
	providerspec.GCPKind:       decoded(GCP),
	providerspec.OpenStackKind: decoded(OpenStack),
	providerspec.VSphereKind:   decoded(VSphere),
	providerspec.NutanixKind:   decoded(Nutanix),
}

func decoded[Spec any](rules func(setName string, spec *Spec, path *field.Path) Findings) judge {
	return func(setName string, raw []byte, path *field.Path) Findings {
		spec := new(Spec)
		if _, errs := decode.JSON(raw, spec, nil); len(errs) > 0 {
			return Findings{}
		}
		return rules(setName, spec, path)
	}
}
