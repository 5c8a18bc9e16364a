package cloud_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/internal/cloud"
)

func TestAProviderSpecIsKnownByItsKindOrElseItsKeys(t *testing.T) {
	for fields, want := range map[string]*cloud.Spec{
		`kind: openStackProviderSpec, vmSize: s`: cloud.OpenStack.ProviderSpec,
		`VMSize: s`:                              cloud.Azure.ProviderSpec,
		`kind: MoonProviderSpec, vmSize: s`:      cloud.Unknown,
		`kind: AWSMachineTemplate`:               cloud.Unknown,
		`flavor: s, vmSize: s`:                   cloud.Unknown,
		``:                                       cloud.Unknown,
	} {
		assert.Same(t, want, cloud.OfProviderSpec(parse(t, fields)), fields)
	}
}

func TestSizesInNumbers(t *testing.T) {
	for fields, want := range map[string]cloud.Size{
		`vcpuSockets: 4, vcpusPerSocket: 2, memorySize: 16Gi, systemDiskSize: 100G`: {VCPUs: 8, MemoryMiB: 16384, DiskGiB: 94},
		`vcpuSockets: 4`: {VCPUs: 4},
		`vcpuSockets: -4, memorySize: "1e999999999", systemDiskSize: lots`: {},
	} {
		assert.Equal(t, want, cloud.Nutanix.ProviderSpec.Sizes.Of(parse(t, fields)), fields)
	}
}
