package plan_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	rows "github.com/poolwright/poolwright/internal/cloud"
	"github.com/poolwright/poolwright/internal/proptest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/clusterapi"
	"github.com/poolwright/poolwright/machineset/machinesettest"
)

const (
	someID     = "0a1b2c3d-0000-4000-8000-00000000000"
	secureBoot = "{uefiSettings: {secureBoot: Enabled, virtualizedTrustedPlatformModule: Enabled}}"
	keySet     = "{subscriptionId: 11111111-2222-4333-8444-555555555555, resourceGroup: keys, name: disks}"
)

// statements lists, for each cloud, the things that a pool can say. Those in one row exclude each other.
var statements = map[cloud][][]string{
	onAWS: {
		{
			"rootVolume: {size: 300}", "rootVolume: {type: gp2}", "rootVolume: {type: gp3}", "rootVolume: {iops: 6000, throughput: 500}",
			"rootVolume: {type: io2, iops: 9000, size: 200}", "rootVolume: {throughput: 200}", "rootVolume: {iops: 3000}", "rootVolume: {kmsKeyARN: 'arn:aws:kms:us-east-1:111111111111:key/k'}",
		},
		{
			"dataVolumes: [{deviceName: /dev/sdb, size: 400}]", "dataVolumes: [{deviceName: /dev/sdb, size: 50, encrypted: false, type: gp2}]",
			"dataVolumes: [{deviceName: /dev/sdc, size: 50, throughput: 200}, {deviceName: /dev/sdb, size: 60, kmsKeyID: k}]",
		},
		{
			"spotMarketOptions: {}", "capacityReservation: {id: cr-0123456789abcdef0}", "capacityReservation: {id: cr-0123456789abcdef0, capacityBlock: true}",
			"hostPlacement: {affinity: DedicatedHost, dedicatedHost: [{id: h-0123456789abcdef0, zone: us-east-1a}]}", "hostPlacement: {affinity: AnyAvailable}",
		},
		{"additionalSecurityGroupIDs: [sg-1]", "additionalSecurityGroupIDs: [sg-1, sg-2]", "securityGroups: [{id: sg-3}]"},
		{"placementGroup: {name: p}", "placementGroup: {name: q, partition: 2}"},
		{"iamProfile: theirs"}, {"keyName: admin"}, {"metadataService: {authentication: Required}"},
	},
	onAzure: {
		{
			"osDisk: {diskSizeGB: 256}", "osDisk: {diskType: StandardSSD_LRS}", "encryptionAtHost: true", "osDisk: {diskEncryptionSet: " + keySet + "}",
			"settings: {securityType: TrustedLaunch, trustedLaunch: " + secureBoot + "}",
			"osDisk: {securityProfile: {securityEncryptionType: VMGuestStateOnly}}, settings: {securityType: ConfidentialVM, confidentialVM: " + secureBoot + "}",
			"osDisk: {securityProfile: {securityEncryptionType: DiskWithVMGuestState, diskEncryptionSet: " + keySet + "}}, " +
				"settings: {securityType: ConfidentialVM, confidentialVM: " + secureBoot + "}",
		},
		{
			"dataDisks: [{nameSuffix: etcd, diskSizeGB: 32, cachingType: ReadOnly}]", "dataDisks: [{nameSuffix: logs, diskSizeGB: 64}]",
			"dataDisks: [{nameSuffix: etcd, diskSizeGB: 32, lun: 1, managedDisk: {storageAccountType: UltraSSD_LRS}}]",
			"dataDisks: [{nameSuffix: logs, diskSizeGB: 64, lun: 1}], ultraSSDCapability: Disabled",
		},
		{"identity: {type: None}", "identity: {type: UserAssigned, userAssignedIdentities: [{subscription: 11111111-2222-4333-8444-555555555555, resourceGroup: g, name: admin}]}"},
		{"bootDiagnostics: {type: Managed}", "bootDiagnostics: {type: Disabled}", "bootDiagnostics: {type: UserManaged, resourceGroup: g, storageAccountName: logs}"},
		{"spotVMOptions: {}"},
	},
	onOpenStack: {
		{"additionalNetworkIDs: [" + someID + "1]", "additionalNetworkIDs: [" + someID + "2, " + someID + "1]", "networks: [{uuid: " + someID + "3}]"},
		{"additionalSecurityGroupIDs: [" + someID + "4]", "securityGroups: [{name: theirs}]"},
		{"serverGroup: {id: " + someID + "5}", "serverGroup: {name: theirs}", "serverGroup: {}"},
		{"tags: [a]", "tags: [b, a]"},
	},
	onGCP: {
		{"osDisk: {diskSizeGB: 300}", "osDisk: {diskType: pd-balanced}", "osDisk: {encryptionKey: {kmsKey: {name: k, keyRing: r, location: global}}}"},
		{"dataDisks: [{diskSizeGB: 50, image: {project: images, name: blank}}]", "dataDisks: [{diskSizeGB: 60}, {diskSizeGB: 70, diskType: pd-balanced}]"},
		{"provisioningModel: Spot", "onHostMaintenance: Terminate", "onHostMaintenance: Migrate"},
		{"secureBoot: Enabled", "secureBoot: Disabled"},
		{"tags: [a]", "tags: [b, a]"}, {"serviceAccount: own@test-project.iam.gserviceaccount.com"},
	},
}

// state gives the world's pool a random choice of statements, and no others. It gives up on a pool that does not build.
func (w *world) state(t *rapid.T, label string) {
	text := "{"
	for _, row := range statements[w.cloud] {
		if choice := rapid.SampledFrom(append([]string{"", ""}, row...)).Draw(t, label); choice != "" {
			text += choice + ","
		}
	}
	w.say(text + "}")
	pool := w.pool
	if w.api != machineAPI {
		pool.Management = machineset.ClusterAPI
	}
	if _, err := clusterapi.Build(pool, w.provider(), clusterapi.Options{}); err != nil {
		t.Skip(err)
	}
}

// say replaces the cloud's half of the pool.
func (w *world) say(pool string) {
	w.aws.Pool, w.azure.Pool, w.openStack.Pool = machinesettest.AWS().Pool, machinesettest.Azure().Pool, machinesettest.OpenStack().Pool
	w.gcp.Pool = machinesettest.GCP().Pool
	into := map[cloud]any{onGCP: &w.gcp.Pool, onAWS: &w.aws.Pool, onAzure: &w.azure.Pool, onOpenStack: &w.openStack.Pool}[w.cloud]
	require.NoError(w.t, yaml.UnmarshalStrict([]byte(pool), into))
}

func someWorld(t *rapid.T) *world {
	w := newWorld(t, rapid.SampledFrom(clouds).Draw(t, "cloud"), rapid.SampledFrom([]api{machineAPI, deployments}).Draw(t, "api"))
	w.zones, w.aws.Cluster.Subnets = "a", []aws.Subnet{{ID: "subnet-0a", Zone: "us-east-1a"}}
	return w
}

// differences gives the paths at which the spec in zone a means something else than another.
func (w *world) differences(other map[string]any) []string {
	holder, spec := w.specOf(w.set("a"))
	meaning := rows.OfKind(holder.GetKind())
	if w.api == machineAPI {
		meaning = rows.OfProviderSpec(spec)
	}
	return meaning.Canonical.Diff(spec, other)
}

func TestAnEditedPoolEndsAsANewOneWould(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		w := someWorld(t)
		w.state(t, "first")
		w.start().state(t, "second")
		w.apply()
		fresh := *w
		fresh.cluster = &machinesettest.Cluster{}
		require.Empty(t, w.differences(fresh.start().spec("a")))
	})
}

func TestAnySetIsAdoptedUnchangedByAPoolThatSaysNothing(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		w := someWorld(t)
		w.state(t, "theirs")
		w.install()
		w.say("{}")
		w.options.Adopt = true
		require.NotEmpty(t, w.apply().Writes)
		require.True(t, w.plan().Done(), "%s", w.plan())
	})
}

func TestAnySetAdoptedByAnyPoolIsOneThatServersAccept(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		w := someWorld(t)
		w.state(t, "theirs")
		w.install()
		w.state(t, "ours")
		w.options.Adopt = true
		w.apply()
		w.apply()
		var objects []machineset.Object
		for _, obj := range w.cluster.Objects() {
			objects = append(objects, obj)
		}
		spec, _ := json.Marshal(w.spec("a"))
		require.NoError(t, machinesettest.Validate(objects), "%s", spec)
	})
}
