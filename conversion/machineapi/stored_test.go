package machineapi_test

import (
	"os"
	"path/filepath"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

// A storedPair is one set in both APIs. The converted one has the annotation as
// the first release wrote it. Such objects are in users' clusters, so the files
// in testdata/stored are never written again.
type storedPair struct {
	Platform      configv1.PlatformStatus    `json:"platform"`
	MachineAPISet *machinev1beta1.MachineSet `json:"machineAPISet"`
	ClusterAPISet *unstructured.Unstructured `json:"clusterAPISet"`
	Template      *unstructured.Unstructured `json:"template"`
}

func eachStored(t *testing.T, pattern string, check func(*testing.T, storedPair)) {
	files, err := filepath.Glob(filepath.Join("testdata", "stored", pattern))
	require.NoError(t, err)
	require.GreaterOrEqual(t, len(files), len(fixtures))
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, err := os.ReadFile(file)
			require.NoError(t, err)
			var pair storedPair
			require.NoError(t, yaml.UnmarshalStrict(data, &pair))
			check(t, pair)
		})
	}
}

func TestStoredMachineAPISetsReturnWhole(t *testing.T) {
	eachStored(t, "*-from-machine-api.yaml", func(t *testing.T, pair storedPair) {
		require.Contains(t, pair.ClusterAPISet.GetAnnotations(), savedKey)
		set, _, err := machineapi.ToMachineAPI(pair.ClusterAPISet, pair.Template, clusterOn(pair.Platform), lossy)
		require.NoError(t, err)
		// The way back may save something of its own, such as a template that today's mapping would not give.
		delete(set.Annotations, savedKey)
		requireSameJSON(t, pair.MachineAPISet, set)
	})
}

func TestStoredClusterAPISetsReturnWhole(t *testing.T) {
	eachStored(t, "*-from-cluster-api.yaml", func(t *testing.T, pair storedPair) {
		require.Contains(t, pair.MachineAPISet.Annotations, savedKey)
		returned, _, err := machineapi.ToClusterAPI(pair.MachineAPISet, clusterOn(pair.Platform), lossy)
		require.NoError(t, err)
		delete(returned.MachineSet.Annotations, savedKey)
		requireSameJSON(t, pair.ClusterAPISet, returned.MachineSet)
		requireSameJSON(t, pair.Template, returned.Template)
	})
}
