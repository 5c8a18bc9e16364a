package prometheus_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/e2e/internal/cluster"
	"github.com/poolwright/poolwright/updates"
)

// Only the preview feature sets have the fields for accepted risks.
const clusterVersionCRD = "config/v1/zz_generated.crd-manifests/0000_00_cluster-version-operator_01_clusterversions-TechPreviewNoUpgrade.crd.yaml"

var server cluster.Cluster

func TestMain(m *testing.M) {
	module, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/openshift/api").Output()
	if err != nil {
		fmt.Fprintln(os.Stderr, "finding github.com/openshift/api:", err)
		os.Exit(1)
	}
	crd := filepath.Join(strings.TrimSpace(string(module)), clusterVersionCRD)
	os.Exit(cluster.Run(m, &server, cluster.Options{CRDPaths: []string{crd}}))
}

func TestTheAPIServerStoresResultsUnchanged(t *testing.T) {
	version := &configv1.ClusterVersion{ObjectMeta: metav1.ObjectMeta{Name: "version"}}
	version.Spec = updates.Spec{Channel: "stable-4.20", UpdateService: "https://updates.example.com"}.GuestSpec(version.Spec, onAzure)
	require.NoError(t, server.Client.Create(t.Context(), version))

	for name, asking := range map[string]updates.Cluster{
		"standalone":      {ID: onAzure},
		"hosted":          {ID: onAzure, Hosted: true},
		"accepting risks": {ID: onAzure, AcceptedRisks: []string{"Proxy"}},
	} {
		t.Run(name, func(t *testing.T) {
			found := recommend(t, asking)
			assert.Len(t, found.Omitted, 2, "the graph has two updates that the CRD would refuse")
			want := configv1.ClusterVersionStatus{
				Desired: found.Current, AvailableUpdates: found.AvailableUpdates,
				ConditionalUpdates: found.ConditionalUpdates, ConditionalUpdateRisks: found.ConditionalUpdateRisks,
			}
			version.Status = *want.DeepCopy()
			require.NoError(t, server.Client.Status().Update(t.Context(), version))
			assert.Empty(t, cmp.Diff(want, version.Status))
		})
	}
}
