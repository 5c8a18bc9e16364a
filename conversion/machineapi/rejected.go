package machineapi

import (
	"slices"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	rows "github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/internal/refusal"
)

// loseRejected reports what would keep every machine of a template from starting.
// It comes after Options.Customize, which can mend that. The set's name may be empty.
func (c *converter) loseRejected(setName string, spec MachineSpec, source machinev1beta1.ProviderSpec, path *field.Path) {
	raw, err := providerspec.Raw(source.Value, path)
	if err != nil {
		return
	}
	if c.cloud.rejected != nil {
		c.cloud.rejected(c, spec, raw, path)
	}
	// The cloud's own rules are written for provider specs. What they find in the
	// source counts if they still find it when the template is turned into one.
	inSource := c.judge(setName, raw, path)
	if len(inSource) == 0 {
		return
	}
	remaining := c.judge(setName, c.aside().providerSpec(spec, nil).Value.Raw, path)
	for _, problem := range inSource {
		remains := slices.ContainsFunc(remaining, func(other *field.Error) bool { return other.ErrorBody() == problem.ErrorBody() })
		if at := field.NewPath(problem.Field); remains && !c.hasLossUnder(at) {
			c.lose(at, problem.ErrorBody())
		}
	}
}

// loseRejectedByMachineAPI is its counterpart, for the provider spec that the machine spec at path became.
func (c *converter) loseRejectedByMachineAPI(setName string, result machinev1beta1.ProviderSpec, path *field.Path) {
	for _, problem := range c.judge(setName, result.Value.Raw, nil) {
		c.lose(path, "no machine could start from the provider spec: "+problem.Error())
	}
}

func (c *converter) judge(setName string, providerSpec []byte, path *field.Path) []*field.Error {
	return refusal.OfKind(rows.OfPlatform(c.platformType).ProviderSpec.Kind, setName, providerSpec, path).Errors
}
