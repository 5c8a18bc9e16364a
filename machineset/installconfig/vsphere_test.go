package installconfig_test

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
	"github.com/poolwright/poolwright/machineset/ibmcloud"
	"github.com/poolwright/poolwright/machineset/installconfig"
)

const (
	vCenters = "vcenters: [{server: vc.example.com, port: 443, user: root-login, password: hunter2, datacenters: [dc1]}]"
	oldKeys  = "vCenter: vc.example.com, username: root-login, password: hunter2, datacenter: dc1, defaultDatastore: ds1"
	prism    = "prismCentral: {username: root-login, password: hunter2}, prismElements: [{uuid: pe}], subnetUUIDs: [net]"
)

func vSphereDomain(name, more string) string {
	return fmt.Sprintf("{name: %s, region: east, zone: %[1]s, server: vc.example.com, "+
		"topology: {datacenter: dc1, computeCluster: %[1]s, datastore: ds1, networks: [net], %s}}", name, more)
}

// onVSphere has the failure domains a and b.
func onVSphere(platform, top string) string {
	return fmt.Sprintf("{platform: {vsphere: {%s, failureDomains: [%s, %s], %s}}, %s}", vCenters, vSphereDomain("a", ""), vSphereDomain("b", ""), platform, top)
}

func buildWorkers(text string) (*installconfig.Config, machineset.Result, error) {
	config, err := installconfig.Parse([]byte(text), installconfig.Options{InfraID: "demo"})
	if err != nil {
		return nil, machineset.Result{}, err
	}
	pool := config.Compute()[0]
	result, err := machineset.Build(pool.Spec, pool.Provider(machineset.Image{}), pool.Options)
	return config, result, err
}

func TestVSphereMergesBeforeItValidates(t *testing.T) {
	_, result, err := buildWorkers(onVSphere("defaultMachinePlatform: {zones: [b], coresPerSocket: 2}", "compute: [{name: worker, platform: {vsphere: {cpus: 6}}}]"))
	require.NoError(t, err)
	specs := fieldtest.Specs[machinev1beta1.VSphereMachineProviderSpec](t, result)
	require.Len(t, specs, 1, "the default zones hold for a pool that sets something else")
	assert.Equal(t, "/dc1/host/b/Resources", specs[0].Workspace.ResourcePool)
	assert.EqualValues(t, 6, specs[0].NumCPUs)
}

func TestVSpheresOldSpellingMakesOneDomain(t *testing.T) {
	config, result, err := buildWorkers("platform: {vsphere: {" + oldKeys + ", cluster: c1, network: VM Network, folder: own}}")
	require.NoError(t, err)
	assert.Empty(t, config.Warnings)
	got := fieldtest.Specs[machinev1beta1.VSphereMachineProviderSpec](t, result)[0]
	assert.Equal(t, "demo-rhcos-generated-failure-domain", got.Template)
	assert.Equal(t, &machinev1beta1.Workspace{
		Server: "vc.example.com", Datacenter: "dc1", Folder: "/dc1/vm/own", Datastore: "/dc1/datastore/ds1", ResourcePool: "/dc1/host/c1/Resources",
	}, got.Workspace)
}

func staticHosts(roles ...string) string {
	hosts := make([]string, len(roles))
	for i, role := range roles {
		hosts[i] = fmt.Sprintf("{role: %s, networkDevice: {ipAddrs: [192.0.2.%d/24]}}", role, 10+i)
	}
	return "hosts: [" + strings.Join(hosts, ", ") + "]"
}

const oneOfEach = "controlPlane: {replicas: 1}, compute: [{name: worker, replicas: 1}]"

func TestStaticHostsGiveEmptySetsAndAWarning(t *testing.T) {
	config, result, err := buildWorkers(onVSphere(staticHosts("bootstrap", "control-plane", "compute"), oneOfEach))
	require.NoError(t, err)
	assert.Equal(t, map[string]int32{"demo-worker-0": 0, "demo-worker-1": 0}, fieldtest.Replicas(result))
	require.Len(t, config.Warnings, 1)
	assert.Equal(t, "platform.vsphere.hosts", config.Warnings[0].Field)
}

func TestIBMCloudsDefaultHostsFollowTheirZones(t *testing.T) {
	config, _, err := buildWorkers(`{platform: {ibmcloud: {region: eu-de, defaultMachinePlatform: {
		type: bx2-4x16, zones: [eu-de-1, eu-de-2, eu-de-3], dedicatedHosts: [{name: one}, {name: two}, {name: three}], bootVolume: {sizeGiB: 200}}}},
		compute: [{name: worker, platform: {ibmcloud: {zones: [eu-de-3, eu-de-1], bootVolume: {profile: sdp}}}}]}`)
	require.NoError(t, err)
	pool := config.Compute()[0].IBMCloud
	assert.Equal(t, []ibmcloud.DedicatedHost{{Name: "three"}, {Name: "one"}}, pool.DedicatedHosts)
	assert.Equal(t, ibmcloud.BootVolume{Profile: "sdp", SizeGiB: 200}, pool.BootVolume)
}

func TestAnIBMCloudPoolsKeyWinsOverTheDefault(t *testing.T) {
	const key = "crn:v1:bluemix:public:kms:eu-de:a/1:2:key:"
	config, _, err := buildWorkers(`{platform: {ibmcloud: {region: eu-de, defaultMachinePlatform: {zones: [eu-de-1], bootVolume: {encryptionKey: "` + key + `default"}}}},
		compute: [{name: worker, platform: {ibmcloud: {bootVolume: {encryptionKey: "` + key + `own"}}}}]}`)
	require.NoError(t, err)
	assert.Equal(t, key+"own", config.Compute()[0].IBMCloud.BootVolume.EncryptionKey)
}

func TestMachineAPIOnlyPlatformsPointAtTheFile(t *testing.T) {
	const vsphere, custom = "platform.vsphere.", "featureSet: CustomNoUpgrade"
	oneDomain := func(domain, more string) string {
		return fmt.Sprintf("platform: {vsphere: {%s, failureDomains: [%s], %s}}", vCenters, domain, more)
	}
	a := vSphereDomain("a", "")
	for name, c := range map[string]struct{ text, fields string }{
		"a default's size":      {onVSphere("defaultMachinePlatform: {cpus: -2}", ""), vsphere + "defaultMachinePlatform.cpus"},
		"a default zone twice":  {onVSphere("defaultMachinePlatform: {zones: [a, a]}", ""), vsphere + "defaultMachinePlatform.zones[1]"},
		"disks with no gate":    {onVSphere("defaultMachinePlatform: {dataDisks: [{name: a, sizeGiB: 1}]}", custom), vsphere + "defaultMachinePlatform.dataDisks"},
		"Cluster API":           {onVSphere("", "featureSet: TechPreviewNoUpgrade, compute: [{name: worker, management: ClusterAPI}]"), "compute[0].management"},
		"a disk type":           {onVSphere("diskType: Thin", ""), vsphere + "diskType"},
		"a null host":           {onVSphere(strings.Replace(staticHosts("bootstrap", "control-plane", "compute"), "[", "[null, ", 1), oneOfEach), vsphere + "hosts[0].role"},
		"a host too few":        {onVSphere(staticHosts("bootstrap", "control-plane"), oneOfEach), vsphere + "hosts"},
		"a folder elsewhere":    {oneDomain(vSphereDomain("a", "folder: /dc10/vm/x"), ""), vsphere + "failureDomains[0].topology.folder"},
		"a template and an OVA": {oneDomain(vSphereDomain("a", "template: t"), "clusterOSImage: 'https://example.com/a.ova'"), vsphere + "failureDomains[0].topology.template"},
		"a domain twice":        {oneDomain(a+", "+a, ""), vsphere + "failureDomains[1].name " + vsphere + "failureDomains[1].zone"},
		"an unlisted server":    {oneDomain(strings.Replace(a, "vc.", "vc2.", 1), ""), vsphere + "failureDomains[0].server"},
		"an unlisted center":    {oneDomain(strings.Replace(a, "dc1", "dc2", 1), ""), vsphere + "failureDomains[0].topology.datacenter"},
		"five vCenters":         {strings.Replace(oneDomain(a, ""), "vcenters: [", "vcenters: [{}, {}, {}, {}, ", 1), vsphere + "vcenters"},
		"half the old keys":     {"platform: {vsphere: {" + oldKeys + "}}", vsphere + "cluster " + vsphere + "network"},
		"an old network path":   {"platform: {vsphere: {" + oldKeys + ", cluster: c1, network: /dc1/network/a}}", vsphere + "network"},

		"two Prism Elements": {"platform: {nutanix: {prismElements: [{uuid: a}, {uuid: b}], subnetUUIDs: [net]}}", "platform.nutanix.prismElements"},
		"subnets with no gate": {
			"platform: {nutanix: {" + prism + ", failureDomains: [{name: a, prismElement: {uuid: pe}, subnetUUIDs: [x, z]}]}}", "platform.nutanix.failureDomains[0].subnetUUIDs",
		},
		"negative memory": {"platform: {nutanix: {" + prism + ", defaultMachinePlatform: {memoryMiB: -5}}}", "platform.nutanix.defaultMachinePlatform.memoryMiB"},

		"minted credentials":   {"{credentialsMode: Mint, platform: {ibmcloud: {region: eu-de}}}", "credentialsMode"},
		"half a VPC":           {"platform: {ibmcloud: {region: eu-de, vpcName: v, computeSubnets: [a]}}", "platform.ibmcloud.controlPlaneSubnets"},
		"a subnet's lost zone": {"platform: {ibmcloud: {region: eu-de, vpcName: v, computeSubnets: [a], controlPlaneSubnets: [b], defaultMachinePlatform: {zones: [eu-de-1]}}}", "platform.ibmcloud.computeSubnets"},
		"a zone with no host": {
			"{platform: {ibmcloud: {region: eu-de, defaultMachinePlatform: {type: bx2-4x16, zones: [eu-de-1], dedicatedHosts: [{name: one}]}}}, " +
				"compute: [{name: worker, platform: {ibmcloud: {zones: [eu-de-2]}}}]}", "compute[0].platform.ibmcloud.zones[0]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, _, err := buildWorkers(c.text)
			assert.Equal(t, strings.Fields(c.fields), fieldtest.Fields(t, err))
		})
	}
}

func TestLoginsReachNoResultAndNoMessage(t *testing.T) {
	for text, valid := range map[string]bool{
		onVSphere("", ""): true,
		"platform: {vsphere: {" + oldKeys + ", cluster: c1, network: net}}":                    true,
		"platform: {nutanix: {" + prism + "}}":                                                 true,
		"platform: {vsphere: {vcenters: ['root-login:hunter2@vc']}}":                           false,
		"platform: {vsphere: {vcenters: {server: vc, user: root-login, password: hunter2}}}":   false,
		"platform: {vsphere: {vCenter: 'https://root-login:hunter2@vc'}}":                      false,
		"platform: {vsphere: {failureDomains: [{server: 'root-login:hunter2@vc'}]}}":           false,
		"platform: {nutanix: {prismElements: 'root-login:hunter2@prism'}}":                     false,
		"platform: {nutanix: {defaultMachinePlatform: {user: root-login, password: hunter2}}}": false,
		"platform:\n  vsphere:\n    password: hunter2: root-login\n":                           false,
		"platform:\n  vsphere:\n    password: {hunter2, hunter2}\n":                            false,
		"platform:\n  vsphere:\n    password: *hunter2\n":                                      false,
		"platform:\n  vsphere:\n    password: !hunter2\n":                                      false,
		"platform:\n  vsphere:\n    password: !!int hunter2\n":                                 false,
	} {
		config, result, err := buildWorkers(text)
		assert.Equal(t, valid, err == nil, "%s: %v", text, err)
		built, marshalErr := json.Marshal([]any{config, config.Compute(), result})
		require.NoError(t, marshalErr)
		assert.NotRegexp(t, "hunter2|root-login", fmt.Sprintf("%v %s %+v", err, built, config), text)
	}
}
