package plan_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/plan"
	"github.com/poolwright/poolwright/quota"
)

// describedCloud is an outside provider with one failure domain.
type describedCloud struct {
	spec        string
	description *machineset.SpecDescription
}

func (c describedCloud) Place(machineset.Request) (machineset.Layout, field.ErrorList) {
	return machineset.Layout{
		Cluster: machineset.Cluster{InfraID: "demo"}, Description: c.description,
		Placements: []machineset.Placement{{NameSuffix: "a", ProviderSpec: []byte(c.spec)}},
	}, nil
}

func (c describedCloud) reconcile(t *testing.T, cluster *machinesettest.Cluster) plan.Plan {
	t.Helper()
	pool, err := machineset.Build(machinesettest.Pool(), c, machineset.Options{})
	require.NoError(t, err)
	changes, err := cluster.Reconcile([]machineset.Result{pool}, plan.Options{Pools: map[string]plan.PoolOptions{"worker": {Rollout: &plan.Rollout{}}}})
	require.NoError(t, err)
	cluster.RunMachines()
	return changes
}

func TestADescriptionSaysWhenSpecsMeanTheSame(t *testing.T) {
	const spec = `{"size": "big", "groups": ["a", "b"]}`
	for name, c := range map[string]struct {
		description machineset.SpecDescription
		next        string
		onMachines  string
		changes     bool // with the description; the opposite without
	}{
		"Unordered": {description: machineset.SpecDescription{Unordered: []string{"groups"}}, next: `{"size": "big", "groups": ["b", "a"]}`},
		"KeepEmpty": {description: machineset.SpecDescription{KeepEmpty: []string{"spot"}}, next: `{"size": "big", "groups": ["a", "b"], "spot": {}}`, changes: true},
		"Filled":    {description: machineset.SpecDescription{Filled: []string{"host"}}, next: spec, onMachines: "host"},
	} {
		for changes, description := range map[bool]machineset.SpecDescription{c.changes: c.description, !c.changes: {}} {
			description.Platform, description.InstanceType = "Moon", "size"
			cluster := new(machinesettest.Cluster)
			describedCloud{spec, &description}.reconcile(t, cluster)
			for _, obj := range cluster.Objects() {
				if obj.GetKind() == "Machine" && c.onMachines != "" {
					require.NoError(t, unstructured.SetNestedField(obj.Object, "filled", "spec", "providerSpec", "value", c.onMachines))
					require.NoError(t, cluster.Put(obj))
				}
			}
			next := describedCloud{c.next, &description}.reconcile(t, cluster)
			assert.Equal(t, changes, len(next.Writes) > 0, "%s:\n%s", name, next)
		}
	}
}

func TestDescribingARunningPoolTouchesNoMachine(t *testing.T) {
	cluster, moon := new(machinesettest.Cluster), describedCloud{spec: `{"kind": "MoonProviderSpec", "size": "big"}`}
	moon.reconcile(t, cluster)
	moon.description = &machineset.SpecDescription{Platform: "Moon", InstanceType: "size"}
	changes := moon.reconcile(t, cluster)
	require.Len(t, changes.Writes, 1)
	assert.Equal(t, plan.NoMachines, changes.Writes[0].Effect)
	assert.Contains(t, changes.Writes[0].Fields, "metadata.annotations[poolwright.io/spec-description]")
}

func FuzzDescription(f *testing.F) {
	f.Add(`{"platform":"Moon","instanceType":"size","zone":"site.zone","image":"disks[boot=true].image","unordered":["groups"],"keepEmpty":["disks[].boot"]}`)
	f.Add(`{"platform":"Moon","vCPUs":["cores","cores"],"memoryMiB":"ram","diskGiB":"disks[0].size","site":["site"],"filled":["groups[1]"]}`)
	const spec = `{"size":"big","cores":4,"ram":"16Gi","site":{"zone":"a"},"groups":["b","a"],"disks":[{"boot":true,"image":"i","size":9},{"boot":false}]}`
	f.Fuzz(func(t *testing.T, text string) {
		cluster, moon := new(machinesettest.Cluster), describedCloud{spec: spec}
		moon.reconcile(t, cluster)
		for _, obj := range cluster.Objects() {
			require.NoError(t, unstructured.SetNestedField(obj.Object, text, "metadata", "annotations", "poolwright.io/spec-description"))
			require.NoError(t, cluster.Put(obj))
		}
		if machines, err := quota.Machines(cluster.Objects()); err == nil {
			require.Equal(t, quota.Unknown, quota.Check(machines, nil, quota.Options{}).Outcome())
		}
		if json.Unmarshal([]byte(text), &moon.description) != nil {
			moon.description = nil
		} else if _, err := machineset.Build(machinesettest.Pool(), moon, machineset.Options{}); err != nil {
			moon.description = nil
		}
		for _, write := range moon.reconcile(t, cluster).Writes {
			require.Equal(t, plan.NoMachines, write.Effect, write)
		}
	})
}
