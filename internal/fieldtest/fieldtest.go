// Package fieldtest helps tests to look at field errors and provider specs.
package fieldtest

import (
	"encoding/json"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
)

// Fields returns the paths in err, which must be machineset.FieldErrors. Tests
// compare paths, which leaves the wording free to improve.
func Fields(t *testing.T, err error) []string {
	t.Helper()
	var errs machineset.FieldErrors
	require.ErrorAs(t, err, &errs)
	paths := make([]string, len(errs))
	for i, problem := range errs {
		paths[i] = problem.Field
	}
	return paths
}

// Specs decodes each set's provider spec.
func Specs[Spec any](t *testing.T, result machineset.Result) []Spec {
	t.Helper()
	specs := make([]Spec, len(result.Sets))
	for i, set := range result.MachineSets() {
		require.NoError(t, json.Unmarshal(set.Spec.Template.Spec.ProviderSpec.Value.Raw, &specs[i]))
	}
	return specs
}

// Replicas maps each set's name to its replicas.
func Replicas(result machineset.Result) map[string]int32 {
	replicas := map[string]int32{}
	for _, set := range result.MachineSets() {
		replicas[set.Name] = *set.Spec.Replicas
	}
	return replicas
}

// Live returns the sets as a client would list them.
func Live(results ...machineset.Result) []machinev1beta1.MachineSet {
	var sets []machinev1beta1.MachineSet
	for _, result := range results {
		for _, set := range result.MachineSets() {
			sets = append(sets, *set.DeepCopy())
		}
	}
	return sets
}

// Warned returns the paths of a result's warnings.
func Warned(result machineset.Result) (paths []string) {
	for _, warning := range result.Warnings {
		paths = append(paths, warning.Field)
	}
	return paths
}

// Restricted returns the keys of the failure domains that may not grow.
func Restricted(result machineset.Result) (keys []string) {
	for _, set := range result.Sets {
		if set.Restriction != "" {
			keys = append(keys, set.FailureDomain.Key)
		}
	}
	return keys
}

// Tolerated requires that a pool is refused at exactly one path, and that with options
// it builds and has a warning there instead.
func Tolerated(t *testing.T, pool machineset.Pool, provider machineset.Provider, options machineset.Options, path string) machineset.Result {
	t.Helper()
	_, err := machineset.Build(pool, provider, machineset.Options{})
	require.Equal(t, []string{path}, Fields(t, err))
	result, err := machineset.Build(pool, provider, options)
	require.NoError(t, err)
	require.Contains(t, Warned(result), path)
	return result
}

// Spec decodes one machine's provider spec.
func Spec[Spec any](t *testing.T, machine machinev1beta1.MachineSpec) (spec Spec) {
	t.Helper()
	require.NoError(t, json.Unmarshal(machine.ProviderSpec.Value.Raw, &spec))
	return spec
}
