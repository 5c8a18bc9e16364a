package gcpclient_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	compute "google.golang.org/api/compute/v1"
	"google.golang.org/api/googleapi"

	"github.com/poolwright/poolwright/client/gcpclient"
	"github.com/poolwright/poolwright/internal/zerotest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/gcp"
	"github.com/poolwright/poolwright/quota"
)

const (
	n4CPUs = "CPUS_PER_VM_FAMILY/N4"
	l4GPUs = "GPUS_PER_GPU_FAMILY/NVIDIA_L4"
)

func (p project) client(t *testing.T) gcpclient.Client {
	client, stop := p.serve()
	t.Cleanup(stop)
	return client
}

func limitsOf(t *testing.T, client gcpclient.Client) map[quota.Name]quota.Limit {
	t.Helper()
	limits, err := client.Limits(t.Context(), "shop", "us-east1")
	require.NoError(t, err)
	byName := map[quota.Name]quota.Limit{}
	for _, limit := range limits {
		require.NotContains(t, byName, limit.Quota)
		byName[limit.Quota] = limit
	}
	return byName
}

func TestClusterReadsEveryPage(t *testing.T) {
	p := newProject()
	p[inProject+"/zones"] = append(p[inProject+"/zones"], `"items": [{"name": "us-east1-d", "status": "DOWN"}]`)
	p[inProject+"/zones/us-east1-d/machineTypes"], p[inZoneC+"/machineTypes"] = []string{"503 backendError"}, nil
	cluster, err := p.client(t).Cluster(t.Context(), gcp.Cluster{InfraID: "demo", ProjectID: "shop", Region: "us-east1"})
	require.NoError(t, err)
	assert.Equal(t, gcp.Cluster{
		InfraID: "demo", ProjectID: "shop", Region: "us-east1",
		Zones: []gcp.Zone{
			{Name: "us-east1-b", InstanceTypes: []string{"g2-standard-24", "n4-standard-8", "t2a-standard-4"}},
			{Name: "us-east1-c", InstanceTypes: []string{}},
			{Name: "us-east1-d"},
		},
		UnavailableZones: []string{"us-east1-d"},
		InstanceTypes: []machineset.InstanceType{
			{Name: "g2-standard-24", VCPUs: 24, MemoryMiB: 98304, GPUs: 2},
			{Name: "n4-standard-8", VCPUs: 8, MemoryMiB: 32768, Architecture: machineset.AMD64},
			{Name: "t2a-standard-4", VCPUs: 4, MemoryMiB: 16384, Architecture: machineset.ARM64},
		},
	}, cluster)
}

func TestLimits(t *testing.T) {
	limits := limitsOf(t, newProject().client(t))
	for _, want := range []quota.Limit{
		{Quota: "INSTANCES", Max: quota.Unlimited, InUse: 7},
		{Quota: "IN_USE_ADDRESSES", Max: 8, InUse: 1},
		{Quota: "CPUS_ALL_REGIONS", Max: 500, InUse: 40},
		{Quota: "HDB_TOTAL_GB", Max: 4096},
		{Quota: n4CPUs, Max: 24, InUse: 8},
		{Quota: "CPUS_PER_VM_FAMILY/C4", Max: 0},
		{Quota: "CPUS_PER_VM_FAMILY/H3", Max: quota.Unlimited},
		{Quota: l4GPUs, Max: 16},
	} {
		assert.Equal(t, want, limits[want.Quota])
	}
	assert.NotContains(t, limits, quota.Name("GPUS_ALL_REGIONS"))
	assert.NotContains(t, limits, quota.Name("GPUS_PER_GPU_FAMILY/NVIDIA_H100"))
}

func TestUsageIsCountedFromInstancesReservationsAndDisks(t *testing.T) {
	p := newProject()
	p[inZoneC+"/instances"] = []string{`"items": [{"machineType": "n4-standard-8", "status": "TERMINATED"}, {"machineType": "n4-custom-2-8192"}]`, `"items": [
		{"machineType": "n4-standard-8", "scheduling": {"provisioningModel": "SPOT"}}, {"machineType": "g2-standard-24"}, {"machineType": "c4-new-2"}]`}
	p[inZoneC+"/reservations"] = []string{`"items": [{}, {"specificReservation": {"count": "3", "inUseCount": "1", "instanceProperties": {"machineType": "n4-standard-8"}}}]`}
	p[inZoneC+"/disks"] = []string{`"items": [{"type": "diskTypes/hyperdisk-balanced", "sizeGb": "128"}, {"type": "diskTypes/pd-ssd", "sizeGb": "50"}]`}
	limits := limitsOf(t, p.client(t))
	assert.EqualValues(t, 8+2+8+2*8, limits[n4CPUs].InUse)
	assert.EqualValues(t, 2, limits[l4GPUs].InUse)
	assert.Contains(t, limits["CPUS_PER_VM_FAMILY/C4"].Unknown, "c4-new-2")

	p[inRegion] = []string{`"quotas": [{"metric": "PREEMPTIBLE_CPUS", "limit": 100}]`}
	limits = limitsOf(t, p.client(t))
	assert.EqualValues(t, 8+2+2*8, limits[n4CPUs].InUse, "spot machines have a quota of their own now")
	assert.Equal(t, quota.Limit{Quota: "HDB_TOTAL_GB", Max: 2048, InUse: 128}, limits["HDB_TOTAL_GB"])
}

func TestWhatMayNotBeReadIsUnknownAndOtherFailuresAreErrors(t *testing.T) {
	for path, name := range map[string]quota.Name{
		inRegion: "", inProject: "GPUS_ALL_REGIONS", quotaMetric: n4CPUs, inZoneC + "/instances": n4CPUs, inZoneB + "/reservations": l4GPUs,
	} {
		p := newProject()
		p[path] = []string{"403 forbidden"}
		assert.Equal(t, "permission denied: no", limitsOf(t, p.client(t))[name].Unknown, path)

		for _, failure := range []string{"403 rateLimitExceeded", "503 backendError"} {
			p[path] = []string{failure}
			_, err := p.client(t).Limits(t.Context(), "shop", "us-east1")
			assert.ErrorAs(t, err, new(*googleapi.Error), path)
		}
	}
}

func TestAReplyWithoutQuotasIsNotAProjectWithoutLimits(t *testing.T) {
	p := newProject()
	p[inRegion], p[inProject] = []string{`"quotaStatusWarning": {"message": "try later"}`}, nil
	client := p.client(t)
	client.ServiceUsage = nil
	limits := limitsOf(t, client)
	assert.Contains(t, limits[""].Unknown, "try later")
	assert.NotEmpty(t, limits["CPUS_ALL_REGIONS"].Unknown)
	assert.Contains(t, limits[n4CPUs].Unknown, "Client.ServiceUsage")
}

func TestBadArguments(t *testing.T) {
	for _, client := range []gcpclient.Client{{}, {Compute: &compute.Service{}}} {
		_, err := client.Limits(t.Context(), "shop", "us-east1")
		assert.ErrorIs(t, err, gcpclient.ErrNoService)
	}
	client := newProject().client(t)
	for want, given := range map[string][2]string{
		"is not the ID of one": {"shop/zones", "us-east1"}, "is not the name of one": {"shop", "us east"}, "has no zones in region": {"shop", "us-east2"},
	} {
		_, err := client.InstanceTypes(t.Context(), given[0], given[1])
		assert.ErrorContains(t, err, want)
	}
}

func TestNothingPanicsOnEmptyValues(t *testing.T) {
	var client gcpclient.Client
	zerotest.Functions(t, client.Cluster, client.InstanceTypes, client.Limits)
}
