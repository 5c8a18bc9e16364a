package platform

import (
	"encoding/json"
	"errors"
	"fmt"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"

	rows "github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/providerspec"
	"github.com/poolwright/poolwright/machineset"
)

// Learned is a pool and its provider, as read from live MachineSets.
type Learned struct {
	Pool     machineset.Pool
	Provider Provider
	// Dropped lists the paths at which building them differs from the live sets.
	Dropped []string
}

// Learn reads a pool from a cluster's live MachineSets, as the Learn of their
// cloud's package does. The first set is the model.
func Learn(sets []machinev1beta1.MachineSet) (Learned, error) {
	if len(sets) == 0 {
		return Learned{}, errors.New("there are no MachineSets to learn from; pass at least one")
	}
	cloud, err := cloudOf(platformOf(&sets[0]))
	if err != nil {
		return Learned{}, fmt.Errorf("the provider spec of MachineSet %q: %w", sets[0].Name, err)
	}
	return cloud.learn(sets)
}

func platformOf(set *machinev1beta1.MachineSet) configv1.PlatformType {
	var spec map[string]any
	raw, missing := providerspec.Raw(set.Spec.Template.Spec.ProviderSpec.Value, nil)
	if missing != nil || json.Unmarshal(raw, &spec) != nil {
		return ""
	}
	return rows.OfProviderSpec(spec).Cloud.Platform
}
