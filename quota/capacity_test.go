package quota_test

import (
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/machinesettest"
	"github.com/poolwright/poolwright/machineset/nutanix"
	"github.com/poolwright/poolwright/quota"
)

func threeMachinesOf(t *testing.T, provider machineset.Provider) []quota.MachineInfo {
	t.Helper()
	result, err := machineset.Build(machinesettest.Pool(), provider, machineset.Options{})
	require.NoError(t, err)
	machines, err := quota.Machines(result.Objects())
	require.NoError(t, err)
	return machines
}

func TestCapacityIsReadFromTheSpecAlone(t *testing.T) {
	onVSphere, onNutanix, onIBMCloud := machinesettest.VSphere(), machinesettest.Nutanix(), machinesettest.IBMCloud()
	onVSphere.Pool.CPUs, onVSphere.Pool.DataDisks = 8, []machinev1beta1.VSphereDisk{{Name: "data", SizeGiB: 30}}
	onNutanix.Pool.Sockets, onNutanix.Pool.CoresPerSocket = 3, 2
	onNutanix.Pool.DataDisks = []nutanix.DataDisk{{DiskSize: resource.MustParse("2048Mi")}}
	onIBMCloud.Pool.InstanceType = "mx2-8x64"
	for name, c := range map[string]struct {
		provider            machineset.Provider
		vcpus, memory, disk int64
	}{
		"vsphere":  {onVSphere, 8, 16384, 150},
		"nutanix":  {onNutanix, 6, 16384, 122},
		"ibmcloud": {onIBMCloud, 8, 65536, 100},
	} {
		t.Run(name, func(t *testing.T) {
			machines, got := threeMachinesOf(t, c.provider), map[quota.Name]int64{}
			for _, need := range quota.Demand(machines, quota.Options{}) {
				got[need.Quota] = need.Amount
			}
			assert.Equal(t, map[quota.Name]int64{quota.VCPUs: 3 * c.vcpus, quota.MemoryMiB: 3 * c.memory, quota.DiskGiB: 3 * c.disk}, got)

			outcome := func(vcpus int64) quota.Outcome {
				return quota.Check(machines, []quota.Limit{
					{Quota: quota.VCPUs, Max: vcpus}, {Quota: quota.MemoryMiB, Max: quota.Unlimited}, {Quota: quota.DiskGiB, Max: quota.Unlimited},
				}, quota.Options{}).Outcome()
			}
			assert.Equal(t, quota.Unknown, quota.Check(machines, nil, quota.Options{}).Outcome())
			assert.Equal(t, quota.Fits, outcome(100))
			assert.Equal(t, quota.Short, outcome(3*c.vcpus-1))
		})
	}
}

func TestALimitForAPlaceCoversWhatIsBelowIt(t *testing.T) {
	provider := machinesettest.VSphere()
	provider.Cluster.FailureDomains[1].Topology.Datastore = "/dc1/datastore/ds1"
	cluster, datastore := quota.VCPUs.At("vcenter.example.com/dc1/host/cluster1/"), quota.DiskGiB.At("vcenter.example.com/dc1/datastore/ds1")
	vCenter := quota.MemoryMiB.At("vcenter.example.com")
	limits := []quota.Limit{{Quota: cluster, Max: 100}, {Quota: datastore, Max: 200}, {Quota: vCenter, Max: 1 << 20}, {Quota: quota.VCPUs, Max: 100}}

	needs, outcomes := map[quota.Name]int64{}, map[quota.Name]quota.Outcome{}
	for _, row := range quota.Check(threeMachinesOf(t, provider), limits, quota.Options{}).Rows {
		needs[row.Quota], outcomes[row.Quota] = row.Need, row.Outcome
	}
	assert.Equal(t, map[quota.Name]int64{cluster: 4, quota.VCPUs: 12, vCenter: 3 * 16384, datastore: 240, quota.DiskGiB: 120}, needs)
	assert.Equal(t, quota.Short, outcomes[datastore], "two domains share it")
	assert.Equal(t, quota.Unknown, outcomes[quota.DiskGiB], "no limit covers the third")
}
