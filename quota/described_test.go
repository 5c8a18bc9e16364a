package quota_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/quota"
)

func TestADescribedCloudIsCheckedAgainstTheCallersLimits(t *testing.T) {
	described := func(description string) string {
		return machineAPISet("a, annotations: {poolwright.io/spec-description: '"+description+"'}", "replicas: 3,",
			`{kind: MoonProviderSpec, sockets: 2, cores: 4, ram: 16Gi, disk: 100, crater: tycho}`)
	}
	machines := read(t, described(`{"platform": "Moon", "vCPUs": ["sockets", "cores"], "memoryMiB": "ram", "diskGiB": "disk", "zone": "crater"}`))
	assert.Equal(t, "tycho", machines[0].Zone)
	assert.Equal(t, quota.Unknown, quota.Check(machines, nil, quota.Options{}).Outcome())

	report := quota.Check(machines, []quota.Limit{{Quota: quota.VCPUs, Max: 20}}, quota.Options{})
	assert.Equal(t, quota.Short, report.Outcome())
	for name, need := range map[quota.Name]int64{quota.VCPUs: 24, quota.MemoryMiB: 49152, quota.DiskGiB: 300} {
		assert.Equal(t, need, rowOf(t, report, name, "").Need, name)
	}

	for _, damaged := range []string{`{"platform": "Moon"`, `{}`, `{"platform": "Moon"}`, `{"platform": "Moon", "vCPUs": ["cpus"]}`} {
		if machines, err := quota.Machines(parse(t, described(damaged))); err == nil {
			assert.Equal(t, quota.Unknown, quota.Check(machines, []quota.Limit{{Quota: quota.VCPUs, Max: 20}}, quota.Options{}).Outcome(), damaged)
		}
	}
}
