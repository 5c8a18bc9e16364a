package kubeclient_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/poolwright/poolwright/client/kubeclient"
	"github.com/poolwright/poolwright/internal/object"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/platform"
)

// The installer's sets are gone, so the annotation is all that is left of their facts.
func FuzzStoredFacts(f *testing.F) {
	const factsAnnotation = "poolwright.io/facts"
	spec := platform.Spec{Pool: machineset.Pool{Name: "web"}}
	var snapshots []kubeclient.Snapshot
	for _, provider := range []machineset.Provider{
		machinesettest.AWS(), machinesettest.Azure(), machinesettest.GCP(), machinesettest.VSphere(), machinesettest.Nutanix(),
	} {
		objects, err := machinesettest.Installed(provider)
		require.NoError(f, err)
		api := fake.NewClientBuilder().WithScheme(runtime.NewScheme()).WithRuntimeObjects(objects...).Build()
		snapshot, err := kubeclient.New(api, kubeclient.Options{}).Read(f.Context())
		require.NoError(f, err)
		built, err := snapshot.Build(spec, clusterapi.Options{})
		require.NoError(f, err)
		set, err := object.Copy(built.Sets[0].Object)
		require.NoError(f, err)
		snapshot.Live = []*unstructured.Unstructured{set}
		f.Add(uint8(len(snapshots)), set.GetAnnotations()[factsAnnotation])
		snapshots = append(snapshots, snapshot)
	}
	f.Fuzz(func(t *testing.T, cloud uint8, text string) {
		snapshot := snapshots[int(cloud)%len(snapshots)]
		set := snapshot.Live[0].DeepCopy()
		require.NoError(t, unstructured.SetNestedField(set.Object, text, "metadata", "annotations", factsAnnotation))
		snapshot.Live = []*unstructured.Unstructured{set}
		facts, err := snapshot.Facts()
		require.NoError(t, err)
		require.Equal(t, snapshot.InfraID, facts.InfraID())
		if built, err := snapshot.Build(spec, clusterapi.Options{}); err == nil {
			require.Equal(t, snapshot.InfraID, built.Cluster.InfraID)
		}
	})
}
