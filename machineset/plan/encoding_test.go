package plan_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
)

func TestJSONKeysArePinned(t *testing.T) {
	id := plan.PoolID{Cluster: "c", Name: "p", Namespace: "n"}
	encoded, err := json.Marshal(plan.Plan{
		Writes: []plan.Write{{Action: plan.Update, Pool: id, Reason: plan.ReasonScaled, Message: "m", Fields: []string{"f"}, Effect: plan.NewMachines, Machines: 1}},
		Notes:  []plan.Note{{Outcome: plan.Kept, Reason: plan.ReasonNotInFacts, Message: "m", Pool: id, Kind: "K", Namespace: "n", Name: "s", Fields: []string{"f"}}},
		Pools:  []plan.PoolStatus{{Pool: id, Wanted: 3, Replicas: 2, Ready: 1, Zones: []plan.ZoneStatus{{Zone: "a", Wanted: 3, Replicas: 2, Ready: 1}}}},
		Added:  1, Removed: 2, Replaced: 3, Growth: []machineset.Object{nil},
	})
	require.NoError(t, err)
	const pool = `"pool": {"cluster": "c", "name": "p", "namespace": "n"}`
	assert.JSONEq(t, `{
		"writes": [{"action": "Update", "object": null, `+pool+`, "reason": "Scaled", "message": "m", "fields": ["f"], "effect": "NewMachines", "machines": 1}],
		"notes": [{"outcome": "Kept", "reason": "NotInFacts", "message": "m", `+pool+`, "kind": "K", "namespace": "n", "name": "s", "fields": ["f"]}],
		"pools": [{`+pool+`, "wanted": 3, "replicas": 2, "ready": 1, "zones": [{"zone": "a", "wanted": 3, "replicas": 2, "ready": 1}]}],
		"added": 1, "removed": 2, "replaced": 3, "growth": [null]}`, string(encoded))
}

func TestAWriteNamesItsPoolsCluster(t *testing.T) {
	other := machinesettest.AWS()
	other.Cluster.InfraID = "other"
	pool := machinesettest.Pool()
	want := []machineset.Result{build(t, machineAPI, pool, machinesettest.AWS()), build(t, machineAPI, pool, other)}

	changes, err := plan.Diff[*object](want, nil, plan.Options{})
	require.NoError(t, err)
	writes := map[plan.PoolID]int{}
	for _, write := range changes.Writes {
		writes[write.Pool]++
	}
	assert.Equal(t, map[plan.PoolID]int{changes.Pools[0].Pool: 3, changes.Pools[1].Pool: 3}, writes)
	assert.Equal(t, "other", changes.Pools[1].Pool.Cluster)
}
