package refusal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/poolwright/poolwright/internal/refusal"
)

func TestGCP(t *testing.T) {
	for given, want := range map[string]string{
		`machineType: n1-standard-4, gpus: [{type: nvidia-tesla-t4}], disks: [null, {type: pd-ssd}]`: ``,
		`machineType: q9-standard-4, confidentialCompute: Enabled, onHostMaintenance: Terminate`:     ``,

		`region: europe-west1, zone: europe-west10-a, serviceAccounts: [{}, {}]`:                        `zone serviceAccounts`,
		`machineType: n4-standard-4, disks: [{sizeGb: 15, type: pd-ssd}, {type: local-ssd}]`:            `disks[0].sizeGb disks[0].type disks[1].type`,
		`machineType: a2-highgpu-1g, gpus: [{type: nvidia-tesla-t4}], onHostMaintenance: Migrate`:       `gpus onHostMaintenance`,
		`machineType: n1-standard-4, gpus: [{type: nvidia-tesla-a100}]`:                                 `gpus`,
		`provisioningModel: Spot, preemptible: true, restartPolicy: Always, onHostMaintenance: Migrate`: `preemptible restartPolicy onHostMaintenance`,
		`machineType: n2-standard-4, confidentialCompute: Enabled`:                                      `onHostMaintenance confidentialCompute`,
		`shieldedInstanceConfig: {virtualizedTrustedPlatformModule: Disabled}`:                          `shieldedInstanceConfig.virtualizedTrustedPlatformModule`,
	} {
		spec, err := yaml.YAMLToJSON([]byte("{kind: GCPMachineProviderSpec, " + given + "}"))
		require.NoError(t, err)
		var got []string
		for _, finding := range refusal.MachineAPI("", spec, nil).All() {
			got = append(got, finding.Field)
		}
		assert.Equal(t, want, strings.Join(got, " "), given)
	}
}
