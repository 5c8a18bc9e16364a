package cloud_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/names"
	"github.com/poolwright/poolwright/machineset"
)

func TestArchitectureOfType(t *testing.T) {
	type byArchitecture = map[machineset.Architecture]string
	for row, types := range map[*cloud.Cloud]byArchitecture{
		cloud.AWS: {
			machineset.ARM64: "a1.large m7g.xlarge c6gn.large t4g.small im4gn.large is4gen.large g5g.xlarge hpc7g.4xlarge x2gd.large",
			machineset.AMD64: "m5.large m6a.large m7i-flex.large g4dn.xlarge g5.xlarge gr6.4xlarge p4d.24xlarge inf2.xlarge u-6tb1.metal",
			"":               "mac2.metal p6e-gb200.36xlarge large",
		},
		cloud.Azure: {
			machineset.ARM64: "Standard_D4ps_v5 standard_d8plds_v6 Standard_B2pts_v2",
			machineset.AMD64: "Standard_D4s_v3 Standard_M8-2ms Standard_NP10s Standard_DS2_v2_Promo",
			"":               "Standard_ND128isr_NDR_GB200_v6 large",
		},
		cloud.GCP: {
			machineset.ARM64: "t2a-standard-4 c4a-highmem-8 a4x-highgpu-4g",
			machineset.AMD64: "n2-standard-4 t2d-standard-4 custom-4-16384 a4-highgpu-8g",
		},
		cloud.OpenStack: {"": "m7g.xlarge"},
	} {
		for want, list := range types {
			for name := range strings.FieldsSeq(list) {
				assert.Equal(t, want, row.ArchitectureOfType(name), name)
			}
		}
	}
}

func TestAllEvidenceOfAnArchitectureMustAgree(t *testing.T) {
	for _, c := range []struct {
		annotated, spec string
		ofType, want    machineset.Architecture
		refusal         string
	}{
		{spec: `flavor: large, image: arm-farm-rhcos`},
		{annotated: "aarch64", spec: `flavor: large`, want: machineset.ARM64},
		{spec: `flavor: large, image: rhcos-9.6-s390x`, want: machineset.S390X},
		{spec: `vmSize: Standard_D4ps_v5, image: {sku: 419-arm}`, want: machineset.ARM64},
		{spec: `instanceType: m9x.large`, ofType: machineset.ARM64, want: machineset.ARM64},
		{annotated: "amd64", spec: `instanceType: m7g.large`, refusal: "its instance type m7g.large is for arm64"},
		{spec: `vmSize: Standard_D4ps_v5, image: {sku: aro_5-0_x64_gen2}`, refusal: "its image is for amd64"},
		{annotated: "riscv64", spec: `flavor: large`, refusal: "riscv64"},
	} {
		spec := parse(t, c.spec)
		got, err := cloud.OfProviderSpec(spec).Architecture(cloud.Evidence{
			Annotations: map[string]string{names.CapacityLabels: names.ArchitectureLabel + "=" + c.annotated}, Spec: spec, OfType: c.ofType,
		})
		assert.Equal(t, c.want, got, c.spec)
		if c.refusal == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c.refusal)
		}
	}
}
