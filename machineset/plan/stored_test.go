package plan_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/machineset/plan"
)

// A storedPool names a file in testdata/stored. The first release wrote those
// objects, and users' clusters hold their like, so they are never recorded again.
type storedPool struct {
	cloud cloud
	api   api
	state string
}

var storedPools = []storedPool{
	{onAWS, machineAPI, "created"}, {onAzure, deployments, "created"}, {onOpenStack, clusterAPI, "created"},
	{onAWS, deployments, "adopted"}, {onAzure, machineAPI, "adopted"}, {onOpenStack, machineAPI, "adopted"},
	{onAWS, machineAPI, "autoscaled"}, {onAzure, clusterAPI, "autoscaled"},
	{onAWS, machineAPI, "moving"},
}

func (s storedPool) name() string {
	return strings.ToLower(s.state + "-" + s.cloud.name + "-" + string(s.api))
}

// world gives the pool as it was last planned, and an empty cluster.
func (s storedPool) world(t tester) *world {
	w := newWorld(t, s.cloud, s.api)
	w.zones, w.tags = "a", map[string]string{"team": "payments"}
	w.pool.Taints = []corev1.Taint{{Key: "dedicated", Effect: "NoSchedule"}}
	switch s.state {
	case "autoscaled":
		w.autoscale(1, 4)
	case "moving":
		w.zones = "b"
	}
	return w
}

func (s storedPool) load(t *testing.T) *world {
	data, err := os.ReadFile(filepath.Join("testdata", "stored", s.name()+".yaml"))
	require.NoError(t, err)
	w := s.world(t)
	for document := range strings.SplitSeq(string(data), "\n---\n") {
		obj := &object{}
		require.NoError(t, yaml.Unmarshal([]byte(document), obj))
		w.put(obj)
	}
	return w
}

func TestStoredPoolsHaveNothingToWrite(t *testing.T) {
	for _, stored := range storedPools {
		t.Run(stored.name(), func(t *testing.T) {
			changes := stored.load(t).plan()
			assert.Empty(t, changes.Writes, "%s", changes)
			assert.Equal(t, stored.state != "moving", changes.Done(), "%s", changes)
		})
	}
}

func TestStoredRecordsStillTellOurFieldsFromOtherPeoples(t *testing.T) {
	for _, stored := range storedPools {
		t.Run(stored.name(), func(t *testing.T) {
			w := stored.load(t)
			w.tags, w.pool.Taints = nil, nil
			w.scale(3)
			for range 2 {
				w.start()
			}
			require.True(t, w.plan().Done())
			require.Equal(t, w.zones+"=3", w.sizes())
			set, spec := w.set(w.zones), w.spec(w.zones)
			assert.Empty(t, get(set, taints))
			encoded, err := yaml.Marshal(spec)
			require.NoError(t, err)
			assert.NotContains(t, string(encoded), "payments")
			if stored.state == "adopted" {
				assert.Equal(t, []any{"1", "1"}, []any{get(set, label+"theirs"), spec["theirs"]})
			}
			w.deletePool()
			assert.Empty(t, w.cluster.Objects(), "everything was known as %s's", plan.DefaultOwner)
		})
	}
}
