package quota_test

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
)

var gcpSizes = quota.Options{InstanceTypes: []machineset.InstanceType{
	{Name: "e2-standard-4", VCPUs: 4}, {Name: "n2-standard-4", VCPUs: 4}, {Name: "c4-standard-8", VCPUs: 8},
	{Name: "q9-standard-4", VCPUs: 4}, {Name: "a2-highgpu-2g", VCPUs: 24, GPUs: 2},
}}

func onGCP(machineType string, market quota.Market, gpus ...quota.GPU) []quota.MachineInfo {
	return []quota.MachineInfo{{Name: "a", Platform: configv1.GCPPlatformType, InstanceType: machineType, Market: market, GPUs: gpus, Replicas: 2}}
}

func TestGCPQuotasByFamilyAndMarket(t *testing.T) {
	t4 := quota.GPU{Type: "nvidia-tesla-t4", Count: 4}
	for _, test := range []struct {
		machines []quota.MachineInfo
		// listed has NAME=LIMIT beside INSTANCES. In want, a question mark is a need that is not known.
		listed, want string
	}{
		{onGCP("e2-standard-4", ""), "", "CPUS=8"},
		{onGCP("n2-standard-4", ""), "CPUS_ALL_REGIONS=99", "CPUS_ALL_REGIONS=8 N2_CPUS=8"},
		{onGCP("n2-custom-6-24576", ""), "", "N2_CPUS=12"},
		{onGCP("c4-standard-8", ""), "CPUS=99", "CPUS_PER_VM_FAMILY/C4=16"},
		{onGCP("q9-standard-4", ""), "CPUS=99", "?"},
		{onGCP("n2-standard-64", ""), "", "N2_CPUS?"},
		{onGCP("n2-standard-4", quota.Spot), "PREEMPTIBLE_CPUS=0", "N2_CPUS=8"},
		{onGCP("n2-standard-4", quota.Spot), "PREEMPTIBLE_CPUS=99", "PREEMPTIBLE_CPUS=8"},
		{onGCP("custom-8-32768", "", t4), "GPUS_ALL_REGIONS=99", "CPUS=16 GPUS_ALL_REGIONS=8 NVIDIA_T4_GPUS=8"},
		{onGCP("custom-8-32768", quota.Spot, t4), "PREEMPTIBLE_NVIDIA_T4_GPUS=99", "CPUS=16 PREEMPTIBLE_NVIDIA_T4_GPUS=8"},
		{onGCP("custom-8-32768", quota.Spot, t4), "PREEMPTIBLE_NVIDIA_T4_GPUS=0", "CPUS=16 NVIDIA_T4_GPUS=8 PREEMPTIBLE_NVIDIA_T4_GPUS?"},
		{onGCP("custom-8-32768", "", quota.GPU{Type: "new", Count: 1}), "", "? CPUS=16"},
		{onGCP("a2-highgpu-2g", ""), "A2_CPUS=0 CPUS_ALL_REGIONS=99", "CPUS_ALL_REGIONS=48 NVIDIA_A100_GPUS=4"},
		{onGCP("a3-megagpu-8g", ""), "", "GPUS_PER_GPU_FAMILY/NVIDIA_H100_MEGA=16"},
		{onGCP("a4-highgpu-8g", ""), "", "?"},
		{onGCP("g2-standard-24", quota.Spot), "PREEMPTIBLE_NVIDIA_L4_GPUS=0", "GPUS_PER_GPU_FAMILY/NVIDIA_L4=4"},
		{onGCP("g2-standard-24", ""), "NVIDIA_L4_GPUS=99", "NVIDIA_L4_GPUS=4"},
	} {
		limits := []quota.Limit{{Quota: "INSTANCES", Max: 99}}
		for entry := range strings.FieldsSeq(test.listed) {
			var limit quota.Limit
			_, err := fmt.Sscan(strings.Replace(entry, "=", " ", 1), &limit.Quota, &limit.Max)
			require.NoError(t, err)
			limits = append(limits, limit)
		}
		var got []string
		for _, row := range quota.Check(test.machines, limits, gcpSizes).Rows {
			switch {
			case row.Quota == "INSTANCES":
				assert.EqualValues(t, 2, row.Need)
			case row.Need == 0 && row.Outcome == quota.Unknown:
				got = append(got, string(row.Quota)+"?")
			default:
				got = append(got, fmt.Sprintf("%s=%d", row.Quota, row.Need))
			}
		}
		assert.Equal(t, test.want, strings.Join(got, " "), "%+v with %s", test.machines[0], test.listed)
	}
}

func TestGCPSpecsOfBothAPIsAskTheSame(t *testing.T) {
	for _, documents := range [][]string{
		{machineAPISet("a", "", `{machineType: custom-8-32768, provisioningModel: Spot, gpus: [{type: nvidia-tesla-t4}], networkInterfaces: [{publicIP: true}],
			disks: [{sizeGb: 30}, {boot: true, type: pd-ssd, sizeGb: 100}, {type: pd-balanced, sizeGb: 50}, {type: hyperdisk-balanced, sizeGb: 20}]}`)},
		{clusterAPI("MachineSet", "a", "", "GCP"), template("GCP", `{instanceType: custom-8-32768, preemptible: true, publicIP: true,
			guestAccelerators: [{type: zones/z/acceleratorTypes/nvidia-tesla-t4, count: 1}], rootDeviceType: pd-ssd, rootDeviceSize: 100,
			additionalDisks: [{}, {deviceType: pd-balanced, size: 50}, {deviceType: hyperdisk-balanced, size: 20}]}`)},
	} {
		for i := range documents {
			documents[i] = strings.ReplaceAll(documents[i], "\n\t\t\t", " ")
		}
		machines := read(t, documents...)
		assert.Equal(t, quota.Spot, machines[0].Market)
		assert.Equal(t, quota.Disk{Type: "pd-ssd", SizeGiB: 100}, machines[0].Disks[0])
		machines[0].Replicas = 1
		needs := map[quota.Name]int64{}
		for _, need := range quota.Demand(machines, quota.Options{}) {
			needs[need.Quota] = need.Amount
		}
		assert.Equal(t, map[quota.Name]int64{
			"CPUS": 8, "CPUS_ALL_REGIONS": 8, "NVIDIA_T4_GPUS": 1, "GPUS_ALL_REGIONS": 1, "INSTANCES": 1, "IN_USE_ADDRESSES": 1,
			"DISKS_TOTAL_GB": 30, "SSD_TOTAL_GB": 150, "HDB_TOTAL_GB": 20,
		}, needs)
	}
}
