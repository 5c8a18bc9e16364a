package machineapi_test

import (
	"fmt"
	"strings"
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	capa "sigs.k8s.io/cluster-api-provider-aws/v2/api/v1beta2"

	"github.com/poolwright/poolwright/conversion/machineapi"
	"github.com/poolwright/poolwright/internal/proptest"
)

func TestWhatCAPAWouldRefuse(t *testing.T) {
	var many []string
	for i := range 51 {
		many = append(many, fmt.Sprintf("{name: t%d, value: v}", i))
	}
	aws.toClusterAPI(t, []row{
		{"tags", `tags: [{name: "a b", value: "_.:/=+-@"}, {name: team, value: "R&D"}, {name: "a,b", value: c}, {name: "aws:x", value: z}]`, ``, `!tags[1] !tags[2] !tags[3]`},
		{"51 tags", `tags: [` + strings.Join(many, ",") + `]`, ``, `!tags`},
		{"a key's name", `keyName: clé`, ``, `!keyName`},
		{"volumes", `blockDevices: [{deviceName: b, ebs: {volumeSize: 9, volumeType: gp3, throughputMib: 100}}, {ebs: {volumeSize: 9, volumeType: io2}}]`,
			``, `!blockDevices[0].ebs.throughputMib !blockDevices[1].ebs.iops`},
		{"a host without its tenancy", `placement: {host: {affinity: DedicatedHost, dedicatedHost: {id: h-0123456789abcdef0}}}`, ``, `!placement.tenancy`},
		{"affinity for no host", `placement: {tenancy: host, host: {affinity: DedicatedHost}}`, ``, `!placement.host.dedicatedHost`},
		{"allocation without affinity", `placement: {tenancy: host, host: {dedicatedHost: {allocationStrategy: Dynamic}}}`, ``, `!placement.host.affinity`},
		{"two markets", `marketType: OnDemand, spotMarketOptions: {}`, ``, `!marketType`},
		{"a capacity block of no reservation", `marketType: CapacityBlock`, ``, `!capacityReservationId`},
		{"a public address depends on the AWSCluster", `publicIp: true`, `publicIP: true`, `publicIp`},
	})
}

func TestOurRuleForTagsIsCAPAs(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`(aws:)?[ -~é\t]{0,3}(x{126})?(y{128})?`)
		key, value := text.Draw(t, "key"), text.Draw(t, "value")
		_, _, err := machineapi.ToMachineSpec(aws.provider(t, ``), aws.cluster, machineapi.Options{
			Customize: func(spec *machineapi.MachineSpec) { spec.AWS.AdditionalTags = capa.Tags{key: value} },
		})
		require.Equal(t, len(capa.Tags{key: value}.Validate()) > 0, err != nil)
	})
}

func TestCustomizeCanMendWhatWouldBeRefused(t *testing.T) {
	set := aws.set(t, `tags: [{name: team, value: "R&D"}]`, ``)
	_, _, err := machineapi.ToClusterAPI(set, aws.cluster, machineapi.Options{})
	require.ErrorIs(t, err, machineapi.ErrLoss)
	aws.forward(t, set, machineapi.Options{Customize: func(spec *machineapi.MachineSpec) { spec.AWS.AdditionalTags["team"] = "RnD" }})
}

func TestWhatCAPZWouldRefuse(t *testing.T) {
	confidential := func(encryption, profile string) string {
		return `osDisk: {diskSizeGB: 128, managedDisk: {storageAccountType: Premium_LRS, securityProfile: {` + encryption + `}}}, securityProfile: {` + profile + `}`
	}
	const uefi, vTPM = "!securityProfile.settings.confidentialVM.uefiSettings.", `settings: {securityType: ConfidentialVM, confidentialVM: {uefiSettings: {virtualizedTrustedPlatformModule: Enabled}}}`
	azure.toClusterAPI(t, []row{
		{"the largest disks", `osDisk: {diskSizeGB: 2048}, dataDisks: [{nameSuffix: a, diskSizeGB: 32767, lun: 63}]`, ``, ``},
		{"larger ones", `osDisk: {diskSizeGB: 2049}, dataDisks: [{nameSuffix: a, diskSizeGB: 32768, lun: 64}]`, ``, `!dataDisks[0].diskSizeGB !dataDisks[0].lun !osDisk.diskSizeGB`},
		{"a key and no type", `dataDisks: [{nameSuffix: a, diskSizeGB: 4, managedDisk: {diskEncryptionSet: {id: k}}}]`, ``, `!dataDisks[0].managedDisk.storageAccountType`},
		{"repeats", `dataDisks: [{nameSuffix: a, diskSizeGB: 4}, {nameSuffix: A, diskSizeGB: 4}]`, ``, `!dataDisks[1].lun !dataDisks[1].nameSuffix`},
		{"ultra disks", `osDisk: {diskSizeGB: 128, managedDisk: {storageAccountType: UltraSSD_LRS}},
			dataDisks: [{nameSuffix: a, diskSizeGB: 4, cachingType: ReadOnly, managedDisk: {storageAccountType: UltraSSD_LRS}}]`,
			``, `!dataDisks[0].cachingType !osDisk.managedDisk.storageAccountType`},
		{"a key on an ephemeral disk", `osDisk: {diskSizeGB: 128, cachingType: ReadOnly, diskSettings: {ephemeralStorageLocation: Local},
			managedDisk: {storageAccountType: Standard_LRS, diskEncryptionSet: {id: k}}}`, ``, `!osDisk.managedDisk.diskEncryptionSet`},
		{"a key for the guest state alone", confidential(`securityEncryptionType: VMGuestStateOnly, diskEncryptionSet: {id: k}`, vTPM), ``, `!osDisk.managedDisk.securityProfile.diskEncryptionSet`},
		{"no vTPM", confidential(`securityEncryptionType: VMGuestStateOnly`, `settings: {securityType: ConfidentialVM}`), ``, `!securityProfile.settings.confidentialVM`},
		{"a wholly encrypted disk", confidential(`securityEncryptionType: DiskWithVMGuestState`, `encryptionAtHost: true, `+vTPM), ``, `!securityProfile.encryptionAtHost ` + uefi + `secureBoot`},
		{"another security type", confidential(`securityEncryptionType: VMGuestStateOnly`, `settings: {securityType: TrustedLaunch}`), ``, `!osDisk.managedDisk.securityProfile`},
		{"bad text", `sshPublicKey: "ssh-rsa AAAA", capacityReservationGroupID: mine`, ``, `!capacityReservationGroupID !sshPublicKey`},
	})
}

func TestWhatCAPOWouldRefuse(t *testing.T) {
	const root = `additionalBlockDevices: [{name: etcd, sizeGiB: 1, storage: {type: Local}}, {name: root, sizeGiB: 1, storage: {type: Local}}]`
	openStack.toClusterAPI(t, []row{
		{"a device named root", root, ``, ``},
		{"the same beside a root volume", root + `, rootVolume: {sourceUUID: rhcos, diskSize: 30}`, ``, `!additionalBlockDevices[1].name`},
		{"long metadata", `serverMetadata: {a: ` + strings.Repeat("x", 256) + `}`, ``, `!serverMetadata[a]`},
	})
}

func TestWhatTheCloudWouldRefuse(t *testing.T) {
	const st1 = `blockDevices: [{deviceName: b, ebs: {volumeSize: 9, volumeType: gp3, iops: 2000}}, {ebs: {volumeSize: 500, volumeType: st1}}]`
	aws.toClusterAPI(t, []row{{"volumes", st1, ``, `!blockDevices[0].ebs.iops !blockDevices[1].ebs.volumeType`}})
	aws.forward(t, aws.set(t, st1, ``), machineapi.Options{Customize: func(spec *machineapi.MachineSpec) {
		spec.AWS.RootVolume.Type, spec.AWS.NonRootVolumes = "gp3", nil
	}})

	set, template := azure.native(t, `dataDisks: [{nameSuffix: data_, diskSizeGB: 4}]`, ``)
	_, losses, err := machineapi.ToMachineAPI(set, template, azure.cluster, machineapi.Options{})
	require.ErrorIs(t, err, machineapi.ErrLoss)
	assert.Contains(t, fmt.Sprint(losses), "dataDisks[0].nameSuffix")
}

func TestNamesStayOneSegmentOfAnAzureID(t *testing.T) {
	azure.refuses(t, map[string]string{
		`managedIdentity: a/b`:                         "managedIdentity",
		`managedIdentity: ..`:                          "managedIdentity",
		`managedIdentity: a, resourceGroup: rg/../rg2`: "resourceGroup",
	})
	set, template := azure.native(t, `image: {computeGallery: {subscriptionID: sub, resourceGroup: rg, gallery: g, name: ../other, version: "1"}}`, ``)
	_, _, err := machineapi.ToMachineAPI(set, template, azure.cluster, machineapi.Options{})
	assert.ErrorContains(t, err, "image.computeGallery")
}

func TestWhatMachineAPIIgnoresStaysOutOfTheTemplateAndReturns(t *testing.T) {
	const devices = `blockDevices: [{ebs: {volumeSize: 9, volumeType: gp2, iops: 3000, throughputMib: 200}}, {deviceName: b, ebs: {volumeSize: 9, iops: 100}},
		{deviceName: c, ebs: {volumeSize: 9, volumeType: io1, iops: 100, throughputMib: 200}}]`
	aws.toClusterAPI(t, []row{{"volumes", devices, `rootVolume: {size: 9, type: gp2}, nonRootVolumes: [{deviceName: b, size: 9}, {deviceName: c, size: 9, type: io1, iops: 100}]`,
		`blockDevices[0].ebs.iops blockDevices[0].ebs.throughputMib blockDevices[1].ebs.iops blockDevices[2].ebs.throughputMib`}})
	set := aws.set(t, devices, ``)
	requireSameJSON(t, providerSpecOf(t, set), providerSpecOf(t, aws.back(t, aws.forward(t, set, machineapi.Options{}), machineapi.Options{})))

	aws.toMachineAPI(t, []row{{"a template that the first release made", `rootVolume: {size: 9, type: gp2, iops: 3000}`,
		`blockDevices: [{ebs: {volumeSize: 9, volumeType: gp2, iops: 3000, kmsKey: {}}}]`, `rootVolume.iops`}})
}

func TestARootVolumeWithNoTypeKeepsTheIOPSThatAnAMIOfGP3Takes(t *testing.T) {
	aws.toClusterAPI(t, []row{
		{"enough", `blockDevices: [{ebs: {volumeSize: 9, iops: 3000}}, {deviceName: b, ebs: {volumeSize: 9, iops: 3000}}]`,
			`rootVolume: {size: 9, iops: 3000}, nonRootVolumes: [{deviceName: b, size: 9}]`, `blockDevices[0].ebs.iops blockDevices[1].ebs.iops`},
		{"too few", `blockDevices: [{ebs: {volumeSize: 9, iops: 2999}}]`, `rootVolume: {size: 9}`, `blockDevices[0].ebs.iops`},
	})
}

func TestWhatOnlyOneSideAddsIsNoted(t *testing.T) {
	tagged := aws
	tagged.cluster = clusterOn(configv1.PlatformStatus{Type: "AWS", AWS: &configv1.AWSPlatformStatus{ResourceTags: []configv1.AWSResourceTag{{Key: "team", Value: "a"}}}})
	tagged.toClusterAPI(t, []row{
		{"the Infrastructure's tags", ``, `additionalTags: null`, `tags`},
		{"tags that Machine API drops", `tags: [{name: team, value: b}, {name: Name, value: x}, {name: kubernetes.io/cluster/demo, value: owned}, {name: kubernetes.io/cluster/old, value: owned}]`, ``, `tags[1] tags[3]`},
	})
	tagged.toMachineAPI(t, []row{
		{"tags", `additionalTags: {Name: x}`, ``, `additionalTags additionalTags[Name]`},
	})

	tagged = azure
	tagged.cluster = clusterOn(configv1.PlatformStatus{Type: "Azure", Azure: &configv1.AzurePlatformStatus{ResourceTags: []configv1.AzureResourceTag{{Key: "team", Value: "a"}}}})
	tagged.toClusterAPI(t, []row{{"the Infrastructure's tags", ``, ``, `tags`}, {"in another case", `tags: {Team: a}`, ``, ``}})

	openStack.toClusterAPI(t, []row{{"volumes with no zone",
		`availabilityZone: az0, rootVolume: {sourceUUID: rhcos, diskSize: 30}, additionalBlockDevices: [{name: a, sizeGiB: 1, storage: {type: Volume}}]`,
		`rootVolume: {sizeGiB: 30}`, `additionalBlockDevices[0].storage.volume.availabilityZone rootVolume.availabilityZone`}})
	openStack.toMachineAPI(t, []row{{"a volume in its machine's zone", `rootVolume: {sizeGiB: 30, availabilityZone: {from: Machine}}`, `rootVolume: {sourceUUID: rhcos, diskSize: 30}`, ``}})
}

func TestAGPUSetCanWakeFromZero(t *testing.T) {
	const gpuType = "capacity.cluster-autoscaler.kubernetes.io/gpu-type"
	for instanceType, want := range map[string]string{"g5.2xlarge": "nvidia.com/gpu", "g4ad.xlarge": "amd.com/gpu"} {
		set := aws.set(t, `instanceType: `+instanceType, `metadata: {annotations: {machine.openshift.io/GPU: "1"}}`)
		converted := aws.forward(t, set, machineapi.Options{})
		assert.Equal(t, want, converted.MachineSet.Annotations[gpuType])
		assert.NotContains(t, aws.back(t, converted, machineapi.Options{}).Annotations, gpuType)
	}
	assert.NotContains(t, aws.forward(t, aws.set(t, ``, `metadata: {annotations: {machine.openshift.io/GPU: "0"}}`), machineapi.Options{}).MachineSet.Annotations, gpuType)
}
