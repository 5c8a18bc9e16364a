package machineapi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

func FuzzProviderSpec(f *testing.F) {
	fuller := map[string]string{
		aws.name: installedAWS + `, spotMarketOptions: {maxPrice: 0.03}, misspelt: [1e3, null]`,
		azure.name: `managedIdentity: id, spotVMOptions: {maxPrice: 0.03}, dataDisks: [{nameSuffix: a, diskSizeGB: 4, lun: 0}], tags: {a: b},
			securityProfile: {settings: {securityType: TrustedLaunch, trustedLaunch: {uefiSettings: {secureBoot: Enabled}}}}`,
		gcp.name: `provisioningModel: Spot, gpus: [{type: nvidia-tesla-t4, count: 1}], labels: {a: b}, shieldedInstanceConfig: {secureBoot: Enabled},
			disks: [{boot: true, image: i, sizeGb: 9, encryptionKey: {kmsKey: {name: k, keyRing: r, location: l}}}, {type: local-ssd}], gcpMetadata: [{key: a}]`,
		openStack.name: `networks: [{UUID: $A, subnets: [{filter: {tags: "a,b"}}]}], ports: [{networkID: $B, profile: {trusted: "true"}}],
			rootVolume: {diskSize: 9, sourceUUID: rhcos}, securityGroups: [{name: g}], serverGroupName: g, serverMetadata: {a: b}`,
	}
	for i, fixture := range fixtures {
		f.Add(uint8(i), fixture.provider(f, "").Value.Raw)
		f.Add(uint8(i), fixture.provider(f, fuller[fixture.name]).Value.Raw)
	}
	f.Fuzz(func(t *testing.T, cloud uint8, raw []byte) {
		fixture := fixtures[int(cloud)%len(fixtures)]
		set := fixture.set(t, "", "")
		set.Spec.Template.Spec.ProviderSpec.Value.Raw = raw
		if converted, _, err := machineapi.ToClusterAPI(set, fixture.cluster, lossy); err == nil {
			requireSameJSON(t, set, fixture.back(t, converted, lossy))
		}
	})
}

func FuzzSavedState(f *testing.F) {
	converted := openStack.forward(f, openStack.set(f, "", markedSet), lossy)
	set, template := openStack.native(f, "", "")
	twin, _, err := machineapi.ToMachineAPI(set, template, openStack.cluster, lossy)
	require.NoError(f, err)
	f.Add(converted.MachineSet.Annotations[savedKey])
	f.Add(twin.Annotations[savedKey])
	f.Fuzz(func(t *testing.T, annotation string) {
		set, twin := converted.MachineSet.DeepCopy(), twin.DeepCopy()
		set.Annotations[savedKey], twin.Annotations[savedKey] = annotation, annotation
		if result, _, err := machineapi.ToMachineAPI(set, converted.Template, openStack.cluster, lossy); err == nil {
			assert.Equal(t, set.Name, result.Name)
			assert.Equal(t, set.Spec.Replicas, result.Spec.Replicas)
			assert.Empty(t, result.UID)
		}
		if result, _, err := machineapi.ToClusterAPI(twin, openStack.cluster, lossy); err == nil {
			assert.Equal(t, twin.Name, result.MachineSet.Name)
			assert.Equal(t, result.Template.GetName(), result.MachineSet.Spec.Template.Spec.InfrastructureRef.Name)
			assert.Equal(t, "large", machineSpecOf(t, result.Template)["flavor"], "no annotation overrides what the object says")
		}
	})
}
