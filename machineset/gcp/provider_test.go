package gcp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	machinev1beta1 "github.com/openshift/api/machine/v1beta1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/gcp"
)

type spec = machinev1beta1.GCPMachineProviderSpec

const image = "projects/rhcos-cloud/global/images/rhcos-10"

var (
	worker = machineset.Pool{Name: "w"}
	oneT4  = []gcp.GPU{{Type: "nvidia-tesla-t4"}}
)

func provider(pool gcp.Pool) gcp.Provider {
	return gcp.Provider{
		Cluster: gcp.Cluster{
			InfraID: "demo-x", ProjectID: "shop", Region: "europe-west1",
			Zones: []gcp.Zone{{Name: "europe-west1-d"}, {Name: "europe-west1-b"}, {Name: "europe-west1-c"}},
		},
		Image: machineset.Image{ID: image},
		Pool:  pool,
	}
}

func build(t *testing.T, pool machineset.Pool, p gcp.Provider) machineset.Result {
	t.Helper()
	result, err := machineset.Build(pool, p, machineset.Options{})
	require.NoError(t, err)
	return result
}

func first(t *testing.T, p gcp.Provider) spec {
	t.Helper()
	return fieldtest.Specs[spec](t, build(t, worker, p))[0]
}

func refused(t *testing.T, pool machineset.Pool, p gcp.Provider) string {
	t.Helper()
	_, err := machineset.Build(pool, p, machineset.Options{})
	return strings.ReplaceAll(strings.Join(fieldtest.Fields(t, err), " "), "pool.platform.gcp.", "")
}

func TestTheDefaultPoolIsTheInstallers(t *testing.T) {
	result := build(t, worker, provider(gcp.Pool{}))
	assert.Equal(t, map[string]int32{"demo-x-w-b": 1, "demo-x-w-c": 1, "demo-x-w-d": 1}, fieldtest.Replicas(result))
	assert.JSONEq(t, `{
		"apiVersion": "machine.openshift.io/v1beta1", "kind": "GCPMachineProviderSpec", "metadata": {},
		"projectID": "shop", "region": "europe-west1", "zone": "europe-west1-b", "machineType": "n2-standard-4",
		"disks": [{"autoDelete": true, "boot": true, "sizeGb": 128, "type": "pd-ssd", "image": "`+image+`", "labels": null}],
		"networkInterfaces": [{"network": "demo-x-network", "subnetwork": "demo-x-worker-subnet"}], "tags": ["demo-x-worker"],
		"serviceAccounts": [{"email": "demo-x-w@shop.iam.gserviceaccount.com", "scopes": ["https://www.googleapis.com/auth/cloud-platform"]}],
		"userDataSecret": {"name": "worker-user-data"}, "credentialsSecret": {"name": "gcp-cloud-credentials"},
		"canIPForward": false, "deletionProtection": false, "shieldedInstanceConfig": {}
	}`, string(result.MachineSets()[0].Spec.Template.Spec.ProviderSpec.Value.Raw))
	assert.Empty(t, result.Warnings)
}

func TestTheDefaultDiskIsOneThatTheFamilyTakes(t *testing.T) {
	for machineType, want := range map[string]string{
		"e2-standard-4": "pd-ssd", "custom-4-16384": "pd-ssd", "g2-standard-8": "pd-ssd", "a3-highgpu-8g": "pd-ssd",
		"n4-standard-4": "hyperdisk-balanced", "h3-standard-88": "hyperdisk-balanced", "a3-ultragpu-8g": "hyperdisk-balanced",
	} {
		assert.Equal(t, want, first(t, provider(gcp.Pool{InstanceType: machineType})).Disks[0].Type, machineType)
	}
}

func TestAnUnknownFamilyIsNotRefused(t *testing.T) {
	pool := gcp.Pool{InstanceType: "q9-standard-4", ConfidentialCompute: "Enabled", OnHostMaintenance: "Terminate", GPUs: oneT4}
	result := build(t, machineset.Pool{Name: "w", Architecture: machineset.ARM64}, provider(pool))
	require.Len(t, result.Warnings, 2)
	assert.Equal(t, "pool.platform.gcp.confidentialCompute", result.Warnings[0].Field)
	assert.Equal(t, "pool.platform.gcp.osDisk.diskType", result.Warnings[1].Field)
}

func TestArchitecture(t *testing.T) {
	arm := machineset.Pool{Name: "w", Architecture: machineset.ARM64}
	assert.Equal(t, "t2a-standard-4", build(t, arm, provider(gcp.Pool{})).Sets[0].InstanceType.Name)
	assert.Len(t, build(t, arm, provider(gcp.Pool{InstanceType: "a4x-highgpu-4g"})).Sets, 3)
	assert.Equal(t, "type", refused(t, arm, provider(gcp.Pool{InstanceType: "n2-standard-4"})))

	byFacts := provider(gcp.Pool{InstanceType: "q9-standard-4"})
	byFacts.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "q9-standard-4", Architecture: machineset.ARM64}}
	assert.Equal(t, "pool.architecture", refused(t, worker, byFacts))
}

func TestMachinesWithGPUsTerminateAndCanScaleFromZero(t *testing.T) {
	for want, pool := range map[string]gcp.Pool{
		"1": {InstanceType: "custom-8-32768", GPUs: oneT4},
		"2": {InstanceType: "g2-standard-24"},
		"8": {InstanceType: "a3-highgpu-8g"},
	} {
		p := provider(pool)
		p.Cluster.InstanceTypes = []machineset.InstanceType{{Name: "g2-standard-24", VCPUs: 24, MemoryMiB: 98304}, {Name: "a3-highgpu-8g", VCPUs: 208, MemoryMiB: 1916928, GPUs: 8}}
		result := build(t, machineset.Pool{Name: "w", Autoscaling: &machineset.Autoscaling{Max: 3}}, p)
		assert.EqualValues(t, "Terminate", fieldtest.Specs[spec](t, result)[0].OnHostMaintenance)
		annotations := result.MachineSets()[0].Annotations
		assert.Equal(t, want, annotations["machine.openshift.io/GPU"])
		assert.Contains(t, annotations["capacity.cluster-autoscaler.kubernetes.io/labels"], "topology.gke.io/zone=europe-west1-b")
	}
}

func TestStatedFieldsReachTheSpec(t *testing.T) {
	key := &gcp.EncryptionKey{KMSKey: gcp.KMSKey{Name: "disks", KeyRing: "ring"}}
	p := provider(gcp.Pool{
		OSImage: &gcp.OSImage{Project: "golden", Name: "family/coreos"}, OSDisk: gcp.Disk{EncryptionKey: key},
		DataDisks: []gcp.DataDisk{{Disk: gcp.Disk{DiskSizeGB: 500, DiskType: "pd-standard"}}}, Subnet: "batch", Tags: []string{"demo-x-worker", "web"},
		SecureBoot: "Enabled", ProvisioningModel: gcp.Spot, UserLabels: []gcp.Label{{Key: "team", Value: "ml"}},
	})
	p.Cluster.ProjectID, p.Cluster.Network, p.Cluster.NetworkProjectID = "example.com:shop", "shared", "host"
	p.Cluster.UserLabels = []gcp.Label{{Key: "team", Value: "all"}, {Key: "env", Value: "prod"}}
	got, labels := first(t, p), map[string]string{"team": "ml", "env": "prod"}

	assert.Equal(t, []*machinev1beta1.GCPDisk{
		{
			AutoDelete: true, Boot: true, SizeGB: 128, Type: "pd-ssd", Image: "projects/golden/global/images/family/coreos", Labels: labels,
			EncryptionKey: &machinev1beta1.GCPEncryptionKeyReference{KMSKey: &machinev1beta1.GCPKMSKeyReference{
				Name: "disks", KeyRing: "ring", Location: "europe-west1", ProjectID: "example.com:shop",
			}},
		},
		{AutoDelete: true, SizeGB: 500, Type: "pd-standard", Labels: labels},
	}, got.Disks)
	assert.Equal(t, labels, got.Labels)
	assert.Equal(t, []*machinev1beta1.GCPNetworkInterface{{ProjectID: "host", Network: "shared", Subnetwork: "batch"}}, got.NetworkInterfaces)
	assert.Equal(t, []string{"web", "demo-x-worker"}, got.Tags)
	assert.Equal(t, "demo-x-w@shop.example.com.iam.gserviceaccount.com", got.ServiceAccounts[0].Email)
	assert.EqualValues(t, "Enabled", got.ShieldedInstanceConfig.SecureBoot)
	assert.Equal(t, new(machinev1beta1.GCPSpotInstance), got.ProvisioningModel)
	assert.True(t, first(t, provider(gcp.Pool{ProvisioningModel: gcp.Preemptible})).Preemptible)
}

func TestBadPoolsNameEveryField(t *testing.T) {
	for want, pool := range map[string]gcp.Pool{
		"osDisk.encryptionKey.kmsKey":                   {OSDisk: gcp.Disk{EncryptionKey: &gcp.EncryptionKey{}}},
		"osDisk.encryptionKey.kmsKey.keyRing":           {OSDisk: gcp.Disk{EncryptionKey: &gcp.EncryptionKey{KMSKey: gcp.KMSKey{Name: "k", KeyRing: "a/b"}}}},
		"onHostMaintenance secureBoot":                  {SecureBoot: "enabled", OnHostMaintenance: "terminate"},
		"osImage.project osImage.name":                  {OSImage: &gcp.OSImage{}},
		"tags[1] tags[2]":                               {Tags: []string{"web", "web", "Web"}},
		"userLabels[1].key userLabels[1].value":         {UserLabels: []gcp.Label{{Key: "a", Value: "1"}, {Key: "a", Value: "B"}}},
		"userLabels[0].key userLabels[0].value":         {UserLabels: []gcp.Label{{Key: "openshift-io-x"}}},
		"zones[1] zones[2]":                             {Zones: []string{"europe-west1-b", "europe-west1-b", "europe-west10-a"}},
		"zones[0]":                                      {Zones: []string{"europe-west1-z"}},
		"onHostMaintenance":                             {InstanceType: "g2-standard-8", OnHostMaintenance: "Migrate"},
		"onHostMaintenance serviceAccount":              {ProvisioningModel: gcp.Spot, OnHostMaintenance: "Migrate", ServiceAccount: "nodes"},
		"onHostMaintenance confidentialCompute":         {InstanceType: "c2d-standard-4", ConfidentialCompute: "IntelTrustedDomainExtensions"},
		"gpus":                                          {GPUs: oneT4},
		"gpus gpus[0].type":                             {InstanceType: "a2-highgpu-1g", GPUs: []gcp.GPU{{Type: "nvidia-tesla-a100"}}},
		"gpus[0].count":                                 {InstanceType: "n1-standard-8", GPUs: []gcp.GPU{{Type: "nvidia-tesla-t4", Count: 3}}},
		"osDisk.diskSizeGB osDisk.diskType":             {InstanceType: "n4-standard-4", OSDisk: gcp.Disk{DiskSizeGB: 15, DiskType: "pd-ssd"}},
		"dataDisks[0].diskSizeGB dataDisks[0].diskType": {DataDisks: []gcp.DataDisk{{Disk: gcp.Disk{DiskType: "local-ssd"}}}},
		"type":                          {InstanceType: "custom-2-7679"},
		"type provisioningModel subnet": {InstanceType: "n2-custom-x", ProvisioningModel: "spot", Subnet: "a b"},
	} {
		assert.Equal(t, want, refused(t, worker, provider(pool)))
	}
	assert.Equal(t, "pool.name", refused(t, machineset.Pool{Name: "a.b"}, provider(gcp.Pool{})))
	assert.Len(t, build(t, worker, provider(gcp.Pool{InstanceType: "custom-2-7680"})).Sets, 3)
}

func TestBadFactsNameEveryField(t *testing.T) {
	assert.Equal(t, "cluster.infraID cluster.projectID cluster.region image.id", refused(t, worker, gcp.Provider{}))
	for want, change := range map[string]func(*gcp.Cluster){
		"cluster.infraID":        func(c *gcp.Cluster) { c.InfraID = "1st" },
		"cluster.projectID":      func(c *gcp.Cluster) { c.ProjectID = "eu0:shop" },
		"cluster.zones":          func(c *gcp.Cluster) { c.Zones = nil },
		"cluster.zones[0].name":  func(c *gcp.Cluster) { c.Zones[0].Name = "us-east1-b" },
		"cluster.network":        func(c *gcp.Cluster) { c.NetworkProjectID = "host" },
		"cluster.compute.subnet": func(c *gcp.Cluster) { c.Network = "own" },
		"cluster.userTags[1].parentID cluster.userTags[1].value cluster.userTags[1].key": func(c *gcp.Cluster) {
			c.UserTags = []machinev1beta1.ResourceManagerTag{{ParentID: "42", Key: "k", Value: "a (b) c"}, {ParentID: "X", Key: "k", Value: "a "}}
		},
		"userLabels": func(c *gcp.Cluster) {
			for i := range 32 {
				c.UserLabels = append(c.UserLabels, gcp.Label{Key: fmt.Sprint("k", i), Value: "v"})
			}
		},
	} {
		p := provider(gcp.Pool{UserLabels: []gcp.Label{{Key: "own", Value: "v"}}})
		change(&p.Cluster)
		assert.Equal(t, want, refused(t, worker, p))
	}
}

func TestDefaultZones(t *testing.T) {
	p := provider(gcp.Pool{})
	p.Cluster.Zones = []gcp.Zone{
		{Name: "europe-west1-ai1a"}, {Name: "europe-west1-d"}, {Name: "europe-west1-a"},
		{Name: "europe-west1-b", InstanceTypes: []string{"e2-standard-4"}},
	}
	p.Cluster.UnavailableZones = []string{"europe-west1-a"}
	assert.Equal(t, map[string]int32{"demo-x-w-d": 3}, fieldtest.Replicas(build(t, worker, p)))
	p.Pool.InstanceType = "n2-custom-4-16384"
	assert.Equal(t, map[string]int32{"demo-x-w-b": 2, "demo-x-w-d": 1}, fieldtest.Replicas(build(t, worker, p)), "no zone lists a custom type")
	p.Pool.Zones = []string{"europe-west1-ai1a"}
	assert.Equal(t, map[string]int32{"demo-x-w-ai1a": 3}, fieldtest.Replicas(build(t, worker, p)))
}

func TestARunningPoolIsRestrictedInsteadOfRefused(t *testing.T) {
	restricted := func(p gcp.Provider) (zones []string) {
		require.NotEmpty(t, refused(t, worker, p))
		result, err := machineset.Build(worker, p, machineset.Options{Running: true})
		require.NoError(t, err)
		for _, set := range result.Sets {
			if set.Restriction != "" {
				zones = append(zones, strings.TrimPrefix(set.FailureDomain.Zone, "europe-west1-"))
			}
		}
		return zones
	}
	p := provider(gcp.Pool{Zones: []string{"europe-west1-a", "europe-west1-b", "europe-west1-c", "europe-west1-d"}})
	p.Cluster.UnavailableZones, p.Cluster.Zones[1].InstanceTypes = []string{p.Cluster.Zones[0].Name}, []string{}
	assert.Equal(t, []string{"a", "b", "d"}, restricted(p))
}

func TestAnUnavailableZoneIsRestrictedAndNeverRefused(t *testing.T) {
	for _, named := range [][]string{nil, {"europe-west1-b", "europe-west1-c", "europe-west1-d"}} {
		p := provider(gcp.Pool{Zones: named})
		p.Cluster.UnavailableZones = []string{"europe-west1-b", "europe-west1-c", "europe-west1-d"}
		result := build(t, worker, p)
		require.Len(t, result.Sets, 3)
		assert.Len(t, result.Warnings, 3)
		for _, set := range result.Sets {
			assert.Contains(t, set.Restriction, "is unavailable for now")
		}
	}
}

func TestOffIsAStatementAndADefaultIsNot(t *testing.T) {
	silent := build(t, worker, provider(gcp.Pool{})).Sets[0]
	assert.Empty(t, silent.Cleared)
	assert.Subset(t, silent.Unstated, []string{"machineType", "disks[0].sizeGb", "disks[0].type", "networkInterfaces[0].subnetwork", "serviceAccounts[0].email"})

	stated := build(t, worker, provider(gcp.Pool{
		InstanceType: "n1-standard-4", OSDisk: gcp.Disk{DiskSizeGB: 128}, SecureBoot: "Disabled", ProvisioningModel: gcp.Standard, GPUs: []gcp.GPU{},
	})).Sets[0]
	assert.ElementsMatch(t, []string{"gpus", "shieldedInstanceConfig.secureBoot", "preemptible", "provisioningModel"}, stated.Cleared)
	assert.NotContains(t, stated.Unstated, "machineType")
	assert.NotContains(t, stated.Unstated, "disks[0].sizeGb")
}

func TestAnEmptyListSurvivesJSON(t *testing.T) {
	data, err := json.Marshal((&gcp.Pool{GPUs: []gcp.GPU{}}).DeepCopy())
	require.NoError(t, err)
	assert.JSONEq(t, `{"gpus": []}`, string(data))
}

func TestWindowsNeedsItsOwnImage(t *testing.T) {
	windows := machineset.Pool{Name: "win", OperatingSystem: machineset.Windows}
	assert.Equal(t, "osImage", refused(t, windows, provider(gcp.Pool{})))
	result := build(t, windows, provider(gcp.Pool{OSImage: &gcp.OSImage{Project: "windows-cloud", Name: "family/windows-2022-core"}}))
	assert.Equal(t, "windows-user-data", fieldtest.Specs[spec](t, result)[0].UserDataSecret.Name)
}

func TestControlPlane(t *testing.T) {
	p := provider(gcp.Pool{Zones: []string{"europe-west1-c"}})
	p.Cluster.ControlPlane.TargetPools = []string{"demo-x-api"}
	plane, err := machineset.BuildControlPlane(machineset.Pool{}, p, machineset.Options{})
	require.NoError(t, err)
	template := plane.Set.Spec.Template.OpenShiftMachineV1Beta1Machine
	require.Len(t, *template.FailureDomains.GCP, 1)
	assert.Equal(t, "europe-west1-c", (*template.FailureDomains.GCP)[0].Zone)
	var got spec
	require.NoError(t, json.Unmarshal(template.Spec.ProviderSpec.Value.Raw, &got))
	assert.Empty(t, got.Zone)
	assert.Equal(t, []string{"demo-x-api"}, got.TargetPools)
	assert.Equal(t, []string{"demo-x-control-plane", "demo-x"}, got.Tags)
	assert.Equal(t, "demo-x-m@shop.iam.gserviceaccount.com", got.ServiceAccounts[0].Email)

	p = provider(gcp.Pool{InstanceType: "custom-2-8192", ProvisioningModel: gcp.Spot, OSDisk: gcp.Disk{DiskType: "pd-standard"}})
	p.Cluster.Zones = nil
	_, err = machineset.BuildControlPlane(machineset.Pool{}, p, machineset.Options{})
	assert.Equal(t, []string{"pool.platform.gcp.type", "pool.platform.gcp.provisioningModel", "pool.platform.gcp.osDisk.diskType", "cluster.zones"}, fieldtest.Fields(t, err))
}

func TestAThreeZoneBuildAllocatesLittle(t *testing.T) {
	p := provider(gcp.Pool{})
	allocations := testing.AllocsPerRun(10, func() {
		_, err := json.Marshal(build(t, worker, p).MachineSets())
		require.NoError(t, err)
	})
	assert.LessOrEqual(t, allocations, 300.0)
}
