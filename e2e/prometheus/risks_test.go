package prometheus_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"time"

	promapi "github.com/prometheus/client_golang/api"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/poolwright/poolwright/client/updateclient"
	"github.com/poolwright/poolwright/updates"
)

// The hosted clusters in testdata/metrics.txt, and one that is not there.
const (
	onAzure = "aaaaaaaa-0000-4000-8000-000000000001"
	onAWS   = "aaaaaaaa-0000-4000-8000-000000000002"
	silent  = "aaaaaaaa-0000-4000-8000-000000000003"
)

// recommend fetches testdata/graph.json and evaluates its risks against Prometheus.
func recommend(t *testing.T, cluster updates.Cluster) updates.Recommendation {
	t.Helper()
	address := os.Getenv("E2E_PROMETHEUS_URL")
	require.NotEmpty(t, address, "E2E_PROMETHEUS_URL is not set: use e2e/run prometheus")
	prometheus, err := promapi.NewClient(promapi.Config{Address: address})
	require.NoError(t, err)
	service := httptest.NewServer(http.FileServer(http.Dir("testdata")))
	defer service.Close()

	cluster.Version, cluster.Channel, cluster.Architecture = "4.20.0", "stable-4.20", "amd64"
	graph, err := updateclient.Fetch(t.Context(), service.Client(), service.URL+"/graph.json", cluster)
	require.NoError(t, err)
	found, err := updates.Recommend(graph, cluster, updates.Options{
		PromQL: updateclient.PromQL(t.Context(), prometheus), Now: time.Now(),
	})
	require.NoError(t, err)
	return found
}

// byRisk gives the Recommended condition of each update, by the name of its one risk.
func byRisk(found updates.Recommendation) map[string]metav1.Condition {
	conditions := map[string]metav1.Condition{}
	for _, update := range found.ConditionalUpdates {
		conditions[update.Risks[0].Name] = update.Conditions[0]
	}
	return conditions
}

func TestEachClusterIsJudgedByItsOwnMetrics(t *testing.T) {
	for name, c := range map[string]struct {
		cluster      updates.Cluster
		proxy, azure metav1.ConditionStatus
	}{
		"standalone":             {updates.Cluster{ID: onAzure}, "False", "True"},
		"hosted on Azure":        {updates.Cluster{ID: onAzure, Hosted: true}, "True", "False"},
		"hosted on AWS":          {updates.Cluster{ID: onAWS, Hosted: true}, "True", "True"},
		"hosted with no metrics": {updates.Cluster{ID: silent, Hosted: true}, "Unknown", "Unknown"},
	} {
		t.Run(name, func(t *testing.T) {
			got := byRisk(recommend(t, c.cluster))
			assert.Equal(t, c.proxy, got["Proxy"].Status, got["Proxy"].Message)
			assert.Equal(t, c.azure, got["Azure"].Status, got["Azure"].Message)
		})
	}
}

func TestOnlyZeroOrOneIsAnAnswer(t *testing.T) {
	got := byRisk(recommend(t, updates.Cluster{ID: silent}))
	for risk, says := range map[string]string{
		"NoSamples":  "one sample, and gave 0",
		"TwoSamples": "one sample, and gave 2",
		"Two":        "0 or 1, and gave 2",
		"NaN":        "0 or 1, and gave NaN",
		"Scalar":     "must give a vector",
		"Matrix":     "must give a vector",
		"Malformed":  "parse error",
	} {
		assert.Equal(t, metav1.ConditionUnknown, got[risk].Status, risk)
		assert.Contains(t, got[risk].Message, says)
	}
	assert.Equal(t, metav1.ConditionTrue, got["SecondRule"].Status)
}
