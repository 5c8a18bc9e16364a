package machineset_test

import (
	"encoding/json"
	"errors"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/installconfig"
)

// sameFromManyGoroutines gives the race detector its chance, and checks that all got one answer.
func sameFromManyGoroutines(t *testing.T, work func() ([]any, error)) {
	t.Helper()
	results, errs := make([][]byte, 16), make([]error, 16)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() {
			var values []any
			if values, errs[i] = work(); errs[i] == nil {
				results[i], errs[i] = json.Marshal(values)
			}
		})
	}
	group.Wait()
	require.NoError(t, errors.Join(errs...))
	for _, result := range results[1:] {
		assert.Equal(t, string(results[0]), string(result))
	}
}

func TestProvidersAndLiveSetsCanBeShared(t *testing.T) {
	for seed := range 12 {
		pool, provider := rapid.Custom(randomPool).Example(seed), rapid.Custom(randomProvider).Example(seed)
		live := fieldtest.Live(build(t, pool, provider))
		sameFromManyGoroutines(t, func() ([]any, error) {
			result, buildErr := machineset.Build(pool, provider, machineset.Options{})
			// Spot and edge pools are no control planes, so their refusals are compared.
			plane, refusal := machineset.BuildControlPlane(machineset.Pool{}, provider, machineset.Options{})
			learnedPool, learned, dropped, learnErr := learn(provider, live)
			return []any{result, plane, refusal, learnedPool, learned, dropped}, errors.Join(buildErr, learnErr)
		})
	}
}

func TestAnInstallConfigCanBeShared(t *testing.T) {
	file := []byte(`platform: {azure: {region: eastus, userTags: {a: b}, defaultMachinePlatform: {zones: [3, 1], spotVMOptions: {maxPrice: 0.5}}}}`)
	config, err := installconfig.Parse(file, installconfig.Options{InfraID: "demo"})
	require.NoError(t, err)
	config.Azure.Zones = []azure.Zone{{Name: "3"}, {Name: "1"}}
	shared := config.Compute()[0]
	sameFromManyGoroutines(t, func() ([]any, error) {
		again, parseErr := installconfig.Parse(file, installconfig.Options{})
		result, buildErr := machineset.Build(shared.Spec, shared.Provider(machineset.Image{}), shared.Options)
		return []any{again, config.Compute(), config.ControlPlane().ImageQuery(), result}, errors.Join(parseErr, buildErr)
	})
}
