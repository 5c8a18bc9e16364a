package quota_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"pgregory.net/rapid"

	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/quota"
)

var anyMachines = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) quota.MachineInfo {
	name, replicas := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "name"), rapid.Int32Range(0, 20).Draw(t, "replicas")
	m := rapid.SampledFrom(list(
		onAWS(name, "m5.xlarge", replicas), onAWS(name, "p5.48xlarge", replicas), onAzure(name, "Standard_D8s_v3", replicas), onOpenStack(name, "", replicas),
	)).Draw(t, "machine")
	m.Market = rapid.SampledFrom([]quota.Market{quota.OnDemand, quota.Spot}).Draw(t, "market")
	return m
}), 0, 6)

func TestDemandIsASumInAnyOrder(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		some, more := anyMachines.Draw(t, "some"), anyMachines.Draw(t, "more")
		both := slices.Concat(some, more)
		assert.Equal(t, quota.Demand(both, sized), quota.Demand(rapid.Permutation(both).Draw(t, "order"), sized))
		increase, want := amounts(t, both, quota.Options{InstanceTypes: types, Running: some}), amounts(t, more, sized)
		for name, amount := range increase {
			assert.Equal(t, want[name], amount, name)
		}
	})
}

func TestRaiseToIsTheLeastThatWillDo(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		machines := anyMachines.Draw(t, "machines")
		var limits []quota.Limit
		for _, need := range quota.Demand(machines, sized) {
			limits = append(limits, quota.Limit{Quota: need.Quota, Max: rapid.Int64Range(-1, 99).Draw(t, "limit"), InUse: rapid.Int64Range(0, 99).Draw(t, "in use")})
		}
		for i, row := range quota.Check(machines, limits, sized).Rows {
			if row.Outcome == quota.Short {
				at := func(most int64) quota.Outcome {
					return quota.Check(machines, []quota.Limit{{Quota: row.Quota, Max: most, InUse: row.InUse}}, sized).Rows[i].Outcome
				}
				assert.Equal(t, quota.Low, at(row.RaiseTo))
				assert.Equal(t, quota.Short, at(row.RaiseTo-1))
			}
		}
	})
}

func TestHeadroomIsWhatIsFreeOverTheSize(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		var pool []quota.MachineInfo
		for i, replicas := range rapid.SliceOfN(rapid.Int32Range(0, 9), 1, 4).Draw(t, "replicas") {
			pool = append(pool, onAWS(fmt.Sprint(i), "m5.2xlarge", replicas))
		}
		limit := quota.Limit{Quota: standard, Max: rapid.Int64Range(0, 999).Draw(t, "limit"), InUse: rapid.Int64Range(0, 999).Draw(t, "in use")}
		assert.EqualValues(t, max(limit.Max-limit.InUse, 0)/8, quota.Headroom(pool, []quota.Limit{limit}, sized).Machines)
	})
}

func TestZeroValues(t *testing.T) {
	machines, err := quota.Machines[runtime.Object](nil)
	require.NoError(t, err)
	assert.Empty(t, machines)
	assert.Empty(t, quota.Demand([]quota.MachineInfo{{}}, quota.Options{}))
	assert.Equal(t, quota.Fits, quota.Check(nil, []quota.Limit{{}}, quota.Options{}).Outcome())
	assert.Equal(t, quota.Unknown, quota.Headroom([]quota.MachineInfo{{}}, nil, quota.Options{}).Outcome)
	assert.EqualValues(t, "True", quota.Report{}.Condition().Status)
	assert.Contains(t, quota.Report{Rows: []quota.Row{{}}}.String(), "?")
	assert.Empty(t, quota.Demand(nil, quota.Options{}))
	assert.Equal(t, quota.Unknown, quota.Headroom(nil, nil, quota.Options{}).Outcome)
	assert.Equal(t, quota.Fits, quota.Report{}.Outcome())
	assert.NotEmpty(t, quota.Report{}.String())
	assert.NotEmpty(t, new(quota.ObjectError).Error())
	assert.NotEmpty(t, (*quota.ObjectError)(nil).Error())
	assert.NoError(t, (*quota.ObjectError)(nil).Unwrap())
}

func TestInputsCanBeSharedAndAreNotChanged(t *testing.T) {
	documents := []string{machineAPISet("a", "replicas: 5,", m5), clusterAPI("MachineSet", "b", "", "AWS"), m5Template}
	objects, machines := parse(t, documents...), read(t, documents...)
	limits := []quota.Limit{{Quota: standard, Max: 99}}
	want := quota.Check(machines, limits, sized).String()
	var group sync.WaitGroup
	for range 16 {
		group.Go(func() {
			again, err := quota.Machines(objects)
			assert.NoError(t, err)
			assert.Equal(t, want, quota.Check(again, limits, sized).String())
			assert.Equal(t, quota.Unknown, quota.Headroom(machines, limits, sized).Outcome)
		})
	}
	group.Wait()
	assert.Equal(t, parse(t, documents...), objects)
	assert.Equal(t, read(t, documents...), machines)
}

func FuzzMachines(f *testing.F) {
	for _, documents := range [][]string{
		{machineAPISet("a", "replicas: 2,", m5), autoscaler("a", 9)},
		{machineAPISet("a", "", `{flavor: large, serverGroupName: g, rootVolume: {diskSize: 9}, networks: [{subnets: [{}]}]}`)},
		{controlPlaneSet("replicas: 3,", `azure: [{zone: "1"}]`, `{vmSize: Standard_D8s_v3, dataDisks: [{diskSizeGB: 4}]}`), machineAPIMachine("m")},
		{clusterAPI("MachineDeployment", "d", "rollout: {strategy: {rollingUpdate: {maxSurge: 25%}}},", "AWS"), m5Template},
		{machineAPISet("a", "", `{kind: GCPMachineProviderSpec, machineType: n1-custom-4-16384, zone: us-east1-b, gpus: [{type: nvidia-tesla-t4, count: 2}], disks: [{sizeGb: 9, type: pd-ssd}]}`)},
		{machineAPISet("a", "", `{kind: VSphereMachineProviderSpec, numCPUs: 4, memoryMiB: 9, diskGiB: 9, dataDisks: [{sizeGiB: 1}], workspace: {datastore: d}}`)},
		{machineAPISet("a", "", `{kind: NutanixMachineProviderConfig, vcpuSockets: 2, vcpusPerSocket: 2, memorySize: 16Gi, systemDiskSize: 9Gi, dataDisks: [{diskSize: 1Ti}]}`)},
		{machineAPISet("a", "", `{kind: IBMCloudMachineProviderSpec, profile: bx2-4x16, zone: eu-de-1, bootVolume: {sizeGiB: 9}}`)},
	} {
		data, err := json.Marshal(parse(f, documents...))
		require.NoError(f, err)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var objects []*unstructured.Unstructured
		if json.Unmarshal(data, &objects) != nil {
			return
		}
		machines, err := quota.Machines(objects)
		if err != nil {
			require.ErrorAs(t, err, new(*quota.ObjectError))
			return
		}
		report := quota.Check(machines, nil, quota.Options{InstanceTypes: types, Peak: true, NewNetwork: true})
		for _, row := range report.Rows {
			require.GreaterOrEqual(t, row.Need, int64(0))
		}
		if slices.ContainsFunc(machines, func(m quota.MachineInfo) bool { return m.Replicas > 0 }) {
			require.Equal(t, quota.Unknown, report.Outcome(), "machines passed with no limits:\n%s", report)
		}
	})
}
