package machineapi_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	capg "sigs.k8s.io/cluster-api-provider-gcp/api/v1beta1"

	"github.com/poolwright/poolwright/conversion/machineapi"
)

const (
	gcpBootDisk = `boot: true, autoDelete: true, sizeGb: 128, image: projects/p/global/images/i`
	gcpKey      = `encryptionKey: {kmsKey: {name: k, keyRing: r, location: global}}`
	gcpKeyPath  = `{keyType: Managed, managedKey: {kmsKeyName: projects/shop/locations/global/keyRings/r/cryptoKeys/k}}`
)

func TestGCPToClusterAPI(t *testing.T) {
	gcp.toClusterAPI(t, []row{
		{"defaults that differ are written", ``, `ipForwarding: Disabled, rootDeviceType: pd-standard, subnet: demo-worker-subnet,
			additionalNetworkTags: [demo-worker], additionalLabels: {kubernetes-io-cluster-demo: owned}, shieldedInstanceConfig: null`, ``},
		{"renamed fields", `canIPForward: true, tags: [web], gcpMetadata: [{key: a, value: b}], networkInterfaces: [{subnetwork: s, publicIP: true}]`,
			`instanceType: n2-standard-4, ipForwarding: Enabled, additionalNetworkTags: [web], additionalMetadata: [{key: a, value: b}], subnet: s, publicIP: true`, ``},
		{"a bare image name is in the machine's project", `disks: [{boot: true, autoDelete: true, sizeGb: 64, type: pd-ssd, image: own}]`,
			`image: projects/shop/global/images/own, rootDeviceSize: 64, rootDeviceType: pd-ssd`, ``},
		{"GPUs are paths, and terminate", `machineType: n1-standard-4, gpus: [{type: nvidia-tesla-t4}], restartPolicy: Always`,
			`guestAccelerators: [{type: zones/us-east1-b/acceleratorTypes/nvidia-tesla-t4, count: 1}], onHostMaintenance: Terminate`, `restartPolicy`},
		{"spot", `provisioningModel: Spot, restartPolicy: Never`, `provisioningModel: Spot`, `restartPolicy`},
		{"one key for all disks", `disks: [{autoDelete: true, sizeGb: 50, ` + gcpKey + `}, {` + gcpBootDisk + `, ` + gcpKey + `}]`,
			`rootDiskEncryptionKey: ` + gcpKeyPath + `, additionalDisks: [{deviceType: pd-standard, size: 50, encryptionKey: ` + gcpKeyPath + `}]`, ``},
		{"a key that would crash CAPG is never written", `disks: [{` + gcpBootDisk + `}, {autoDelete: true, sizeGb: 50, ` + gcpKey + `}]`,
			`additionalDisks: [{deviceType: pd-standard, size: 50}]`, `!disks[1].encryptionKey`},
		{"a key that CAPG would not use", `disks: [{` + gcpBootDisk + `, ` + gcpKey + `},
			{autoDelete: true, sizeGb: 50, encryptionKey: {kmsKey: {name: other, keyRing: r, location: global}}}]`, ``, `!disks[1].encryptionKey`},
		{"disks that outlive the machine, or have their own image or labels", `labels: {a: b},
			disks: [{` + gcpBootDisk + `, labels: {a: b}}, {sizeGb: 50, image: data, labels: {c: d}}, {autoDelete: true, sizeGb: 50, labels: {a: b}}]`,
			``, `!disks[1].autoDelete !disks[1].image !disks[1].labels disks[2].labels`},
		{"what CAPG's CRD and webhook refuse", `confidentialCompute: Enabled,
			disks: [{` + gcpBootDisk + `, encryptionKey: {kmsKey: {name: k, keyRing: r, location: global, projectID: "example.com:keys"}}}]`,
			``, `!confidentialCompute !disks !onHostMaintenance`},
		{"the image that the webhook gives a data disk", `disks: [{` + gcpBootDisk + `}, {autoDelete: true, sizeGb: 50, image: projects/rhcos-cloud/global/images/old}]`,
			`additionalDisks: [{deviceType: pd-standard, size: 50}]`, `disks[1].image`},
		{"no account is not the default account", `serviceAccounts: []`, `serviceAccounts: null`, `!serviceAccounts`},
		{"fields that only Machine API has", `deletionProtection: true, targetPools: [a], restartPolicy: Never, networkInterfaces: [{}, {}]`,
			``, `!deletionProtection !networkInterfaces[1] !restartPolicy !targetPools`},
		{"what the cluster decides", `projectID: other, region: us-west1, networkInterfaces: [{network: own, projectID: host}]`,
			``, `networkInterfaces[0].network networkInterfaces[0].projectID !projectID !region`},
	})
}

func TestGCPToMachineAPI(t *testing.T) {
	gcp.toMachineAPI(t, []row{
		{"CAPG's defaults are written", `additionalDisks: [{}], provisioningModel: Standard`,
			`canIPForward: true, provisioningModel: null, projectID: shop, region: us-east1, labels: null,
			serviceAccounts: [{email: default, scopes: ["https://www.googleapis.com/auth/cloud-platform"]}], disks: [
			{boot: true, autoDelete: true, sizeGb: 30, type: pd-standard, image: projects/p/global/images/i, labels: {}},
			{boot: false, autoDelete: true, sizeGb: 30, type: pd-standard, image: "", labels: null}]`, ``},
		{"GPUs are names, and terminate", `guestAccelerators: [{type: projects/shop/zones/us-east1-b/acceleratorTypes/nvidia-tesla-t4, count: 2}]`,
			`gpus: [{type: nvidia-tesla-t4, count: 2}], onHostMaintenance: Terminate`, ``},
		{"tags that only CAPG adds", `additionalNetworkTags: [web]`, `tags: [web]`, `additionalNetworkTags`},
		{"fields that only Cluster API has", `imageFamily: f, aliasIPRanges: [{ipCidrRange: /24}], additionalDisks: [{deviceType: local-ssd}],
			rootDiskEncryptionKey: {keyType: Supplied, suppliedKey: {rawKey: a2V5}}`, ``,
			`!additionalDisks !aliasIPRanges !imageFamily !rootDiskEncryptionKey.keyType !rootDiskEncryptionKey.suppliedKey.rawKey`},
	})
}

func TestGCPMachinesKeepTheInfrastructuresLabelsAndTags(t *testing.T) {
	cluster := clusterOn(configv1.PlatformStatus{Type: "GCP", GCP: &configv1.GCPPlatformStatus{
		ResourceLabels: []configv1.GCPResourceLabel{{Key: "env", Value: "prod"}, {Key: "team", Value: "all"}},
		ResourceTags:   []configv1.GCPResourceTag{{ParentID: "1", Key: "a", Value: "all"}, {ParentID: "1", Key: "b", Value: "all"}},
	}})
	spec, _, err := machineapi.ToMachineSpec(gcp.provider(t, `labels: {team: ml}, resourceManagerTags: [{parentID: "1", key: b, value: own}]`), cluster, machineapi.Options{})
	require.NoError(t, err)
	assert.Equal(t, capg.Labels{"env": "prod", "team": "ml", "kubernetes-io-cluster-demo": "owned"}, spec.GCP.AdditionalLabels)
	assert.Equal(t, capg.ResourceManagerTags{{ParentID: "1", Key: "b", Value: "own"}, {ParentID: "1", Key: "a", Value: "all"}}, spec.GCP.ResourceManagerTags)
}

func TestGCPSharedVPC(t *testing.T) {
	const shared = `networkInterfaces: [{network: shared, projectID: host, subnetwork: a}]`
	known := gcp
	known.cluster.GCPNetwork, known.cluster.GCPNetworkProjectID = "shared", "host"
	known.toClusterAPI(t, []row{
		{"the GCPCluster's", shared, ``, ``},
		{"another", `networkInterfaces: [{network: own}]`, ``, `!networkInterfaces[0].network !networkInterfaces[0].projectID`},
	})
	known.toMachineAPI(t, []row{{"it is written", `subnet: a`, shared, ``}})

	t.Run("it returns beside an edited subnet, though the caller does not name it", func(t *testing.T) {
		converted := gcp.forward(t, gcp.set(t, shared, ""), lossy)
		converted.Template.(*capg.GCPMachineTemplate).Spec.Template.Spec.Subnet = new("b")
		want := fields(t, `networkInterfaces: [{network: shared, projectID: host, subnetwork: b}]`)
		requireSameJSON(t, want["networkInterfaces"], providerSpecOf(t, gcp.back(t, converted, lossy))["networkInterfaces"])
	})
}

func TestGCPRefusesValuesThatTheCRDWould(t *testing.T) {
	gcp.refuses(t, map[string]string{
		`onHostMaintenance: terminate, provisioningModel: spot, confidentialCompute: "on", shieldedInstanceConfig: {secureBoot: enabled}`: `confidentialCompute onHostMaintenance provisioningModel shieldedInstanceConfig.secureBoot`,
	})
}
