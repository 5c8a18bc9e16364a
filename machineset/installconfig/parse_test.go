package installconfig_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/internal/fieldtest"
	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/machineset/aws"
	"github.com/poolwright/poolwright/machineset/azure"
	"github.com/poolwright/poolwright/machineset/installconfig"
	"github.com/poolwright/poolwright/machineset/openstack"
	"github.com/poolwright/poolwright/servergroup"
)

const (
	onAWS   = "platform: {aws: {region: us-east-1}}\n"
	onAzure = "platform: {azure: {region: eastus}}\n"
	preview = "featureSet: TechPreviewNoUpgrade\n"
)

func parse(t *testing.T, text, release string) *installconfig.Config {
	t.Helper()
	config, err := installconfig.Parse([]byte(text), installconfig.Options{InfraID: "demo", Release: release})
	require.NoError(t, err)
	return config
}

func TestDefaultMachinePlatform(t *testing.T) {
	t.Run("the root volume merges by field, and lists are replaced", func(t *testing.T) {
		config := parse(t, `
compute: [{name: worker, platform: {aws: {zones: [us-east-1b], iamProfile: own, rootVolume: {size: 300}}}}]
platform: {aws: {region: us-east-1, amiID: ami-old, defaultMachinePlatform: {type: m5.large, iamRole: role, zones: [us-east-1a], rootVolume: {size: 200, iops: 4000}}}}`, "")
		assert.Equal(t, &aws.Pool{InstanceType: "m5.large", AMIID: "ami-old", IAMProfile: "own", Zones: []string{"us-east-1b"}, RootVolume: aws.RootVolume{SizeGiB: 300, IOPS: 4000}}, config.Compute()[0].AWS)
		assert.Equal(t, int32(200), config.ControlPlane().AWS.RootVolume.SizeGiB)
	})
	t.Run("Disabled diagnostics win over Managed, but false cannot undo true", func(t *testing.T) {
		config := parse(t, `
compute: [{name: worker, platform: {azure: {encryptionAtHost: false, bootDiagnostics: {type: Disabled}}}}]
platform: {azure: {region: eastus, defaultMachinePlatform: {zones: [1], encryptionAtHost: true, bootDiagnostics: {type: Managed}}}}`, "")
		pool := config.Compute()[0]
		assert.Equal(t, &azure.Pool{Zones: []string{"1"}, EncryptionAtHost: true, BootDiagnostics: &azure.BootDiagnostics{Type: azure.DiagnosticsDisabled}}, pool.Azure)
		result, err := machineset.Build(pool.Spec, pool.Provider(machineset.Image{}), pool.Options)
		require.NoError(t, err)
		assert.Contains(t, string(result.MachineSets()[0].Spec.Template.Spec.ProviderSpec.Value.Raw), `"diagnostics":{}`)
	})
	t.Run("a root volume with no size keeps the default's", func(t *testing.T) {
		config := parse(t, `
compute: [{name: worker, platform: {openstack: {rootVolume: {type: fast}}}}]
platform: {openstack: {computeFlavor: large, defaultMachinePlatform: {rootVolume: {size: 80, types: [bulk]}}}}`, "")
		assert.Equal(t, &openstack.Pool{InstanceType: "large", RootVolume: &openstack.RootVolume{SizeGiB: 80, Types: []string{"fast"}}}, config.Compute()[0].OpenStack)
	})
}

func TestBuildErrorsNameThePlaceInTheFile(t *testing.T) {
	pool := parse(t, `
compute: [{name: worker, platform: {aws: {zones: [eu-west-1a]}}}]
platform: {aws: {region: us-east-1, userTags: {Name: x}, defaultMachinePlatform: {rootVolume: {type: gp4}}}}`, "").Compute()[0]
	_, err := machineset.Build(pool.Spec, pool.Provider(machineset.Image{ID: "ami-1"}), pool.Options)
	assert.Equal(t, []string{"platform.aws.defaultMachinePlatform.rootVolume.type", "platform.aws.userTags[Name]", "compute[0].platform.aws.zones[0]"}, fieldtest.Fields(t, err))
}

func TestImplicitPools(t *testing.T) {
	config := parse(t, "compute: [{name: worker, architecture: aarch64}]\nplatform: {aws: {region: us-east-1, subnets: [s-1, s-2]}}", "")
	require.Len(t, config.Compute(), 1)

	config.AWS.Subnets[0].Zone, config.AWS.Subnets[1].Zone = "us-east-1-bos-1a", "us-east-1-bos-1a"
	config.AWS.Zones = []aws.Zone{{Name: "us-east-1-bos-1a", Type: aws.LocalZone}}
	require.Len(t, config.Compute(), 2, "the facts show an edge subnet")
	edge := config.Compute()[1]
	assert.True(t, edge.AWS.Edge)
	assert.Equal(t, new(int32(2)), edge.Spec.Replicas, "one per subnet")
	assert.Equal(t, machineset.ARM64, edge.Spec.Architecture)

	pools := parse(t, "compute: [{name: edge, replicas: 0}]\n"+onAWS, "").Compute()
	assert.Equal(t, new(int32(0)), pools[0].Spec.Replicas)
	assert.Equal(t, "worker", pools[1].Spec.Name)
}

func TestReleasesAndGates(t *testing.T) {
	for name, c := range map[string]struct {
		text, release, stream string
		management            machineset.Management
	}{
		"5.0":                             {onAWS, "", "rhel-10", machineset.MachineAPI},
		"4.x has no stream":               {onAWS, "4.20.3", "", machineset.MachineAPI},
		"a preview moves AWS pools":       {preview + onAWS, "5.0", "rhel-10", machineset.ClusterAPI},
		"but not on 4.x":                  {preview + onAWS, "4.22", "", machineset.MachineAPI},
		"nor on Azure":                    {preview + onAzure, "", "rhel-10", machineset.MachineAPI},
		"unless the pool says so":         {preview + onAzure + "compute: [{name: worker, management: ClusterAPI}]", "", "rhel-10", machineset.ClusterAPI},
		"custom gates are the only gates": {"featureSet: CustomNoUpgrade\nfeatureGates: [ClusterAPIMachineManagementAWS=true]\n" + onAWS, "", "", machineset.ClusterAPI},
	} {
		t.Run(name, func(t *testing.T) {
			config := parse(t, c.text, c.release)
			assert.Equal(t, c.stream, config.Compute()[0].Spec.OSStream)
			assert.Equal(t, c.management, config.Compute()[0].Spec.Management)
			assert.Equal(t, machineset.MachineAPI, config.ControlPlane().Spec.Management)
			assert.Equal(t, !strings.HasPrefix(c.release, "4"), config.TaintPropagation)
		})
	}
	_, err := installconfig.Parse([]byte(onAWS), installconfig.Options{Release: "latest"})
	assert.ErrorContains(t, err, "4.20")
}

func TestOpenStackCluster(t *testing.T) {
	config := parse(t, "networking: {machineNetwork: [{cidr: 192.0.2.0/24}]}\nplatform: {openstack: {ingressVIP: 192.0.2.9, machinesSubnet: abc, clusterOSImage: golden}}", "")
	assert.Equal(t, &openstack.Cluster{
		InfraID: "demo", APIVIPs: []string{"192.0.2.5"}, IngressVIPs: []string{"192.0.2.9"}, Port: &openstack.Port{FixedIPs: []openstack.FixedIP{{Subnet: servergroup.Filter{ID: "abc"}}}},
	}, config.OpenStack)
	assert.Equal(t, "golden", config.Compute()[0].ImageQuery().Own.Name)
}

func TestBadFiles(t *testing.T) {
	worker := func(fields string) string { return "compute: [{name: worker, " + fields + "}]\n" }
	for name, c := range map[string]struct{ text, want string }{
		"no platform":                  {"metadata: {name: demo}", "platform"},
		"two platforms":                {"platform: {aws: {}, azure: {}}", "platform"},
		"a misspelt pool key":          {onAWS + worker("replica: 2"), "compute[0].replica"},
		"a misspelt cloud key":         {onAWS + worker("platform: {aws: {rootVolume: {sise: 1}}}"), "compute[0].platform.aws.rootVolume.sise"},
		"a misspelt default":           {"platform: {azure: {defaultMachinePlatform: {zone: [1]}}}", "platform.azure.defaultMachinePlatform.zone"},
		"replicas beyond int32":        {onAWS + worker("replicas: 4294967299"), "compute[0].replicas"},
		"replicas in words":            {onAWS + worker("replicas: three"), "compute[0].replicas"},
		"negative replicas":            {onAWS + worker("replicas: -4"), "compute[0].replicas"},
		"management in the wrong case": {preview + onAWS + worker("management: clusterapi"), "compute[0].management"},
		"Cluster API without its gate": {onAWS + worker("management: ClusterAPI"), "compute[0].management"},
		"a Cluster API control plane":  {preview + onAWS + "controlPlane: {management: ClusterAPI}", "controlPlane.management"},
		"hosts without their gate":     {onAWS + worker("platform: {aws: {hostPlacement: {affinity: AnyAvailable}}}"), "compute[0].platform.aws.hostPlacement"},
		"dual stack without its gate":  {"platform: {aws: {ipFamily: DualStackIPv4Primary}}", "platform.aws.ipFamily"},
		"data disks by default":        {preview + "platform: {azure: {defaultMachinePlatform: {dataDisks: [{nameSuffix: a}]}}}", "platform.azure.defaultMachinePlatform.dataDisks"},
		"another cloud's pool":         {onAWS + worker("platform: {azure: {}}"), "compute[0].platform.azure"},
		"a pool twice":                 {onAWS + "compute: [{name: worker}, {name: worker}]", "compute[1].name"},
		"edge off AWS":                 {onAzure + "compute: [{name: edge}]", "compute[0].name"},
		"two architectures on Azure":   {onAzure + worker("architecture: arm64"), "compute[0].architecture"},
		"an unknown feature set":       {"featureSet: Preview\n" + onAWS, "featureSet"},
		"gates without their set":      {"featureGates: [OSStreams=true]\n" + onAWS, "featureGates"},
		"roles on some subnets":        {"platform: {aws: {vpc: {subnets: [{id: a, roles: [{type: ClusterNode}]}, {id: b}]}}}", "platform.aws.vpc.subnets[1].roles"},
		"both spellings of subnets":    {"platform: {aws: {subnets: [a], vpc: {subnets: [{id: a}]}}}", "platform.aws.subnets"},
		"a network without subnets":    {"platform: {azure: {virtualNetwork: own, networkResourceGroupName: g}}", "platform.azure.subnets"},
		"a network without its group":  {"platform: {azure: {virtualNetwork: own, computeSubnet: a, controlPlaneSubnet: b}}", "platform.azure.networkResourceGroupName"},
		"publish in the wrong case":    {onAWS + "publish: internal", "publish"},
		"a price that never parses":    {onAzure + worker("platform: {azure: {spotVMOptions: {maxPrice: '1e-999999999'}}}"), "compute[0].platform.azure.spotVMOptions.maxPrice"},
	} {
		t.Run(name, func(t *testing.T) {
			config, err := installconfig.Parse([]byte(c.text), installconfig.Options{})
			assert.Equal(t, []string{c.want}, fieldtest.Fields(t, err))
			assert.Nil(t, config)
		})
	}
}

func TestFilesThatAreNoInstallConfig(t *testing.T) {
	_, err := installconfig.Parse([]byte("platform: {powervs: {}}"), installconfig.Options{})
	require.ErrorIs(t, err, installconfig.ErrUnsupportedPlatform)
	for text, want := range map[string]string{"": "empty", "- a": "not an install-config", onAWS + "---\n" + onAWS: "2 documents", onAWS + strings.Repeat("#", installconfig.MaxSize): "4 MiB"} {
		_, err := installconfig.Parse([]byte(text), installconfig.Options{})
		assert.ErrorContains(t, err, want)
	}
}

func TestThePullSecretStaysOut(t *testing.T) {
	const secret = `'{"auths":{"example.com":{"auth":"c2VjcmV0"}}}'`
	for _, text := range []string{
		onAWS + "pullSecret: " + secret,
		onAWS + "pullSecret: " + secret + "\npullSecret: " + secret,
		onAWS + "pullSecret: " + secret[:len(secret)-1],
		onAWS + "compute:\n- name: worker\n  pullSecret: " + secret,
		onAWS + "compute: " + secret,
		"pullSecret: !!int " + secret,
		secret,
		"platform:\n  aws:\n    userTags:\n      pullSecret: " + secret,
		"platform:\n  aws:\n    region: us-east-1\n      pullSecret:" + secret,
		"platform:\n  aws:\n    userTags:\n      pullSecret: |\n        {\"auths\":\n         {\"a\": \"c2VjcmV0\"}}",
	} {
		config, err := installconfig.Parse([]byte(text), installconfig.Options{})
		shown := fmt.Sprintf("%v %+v", err, config)
		if err == nil {
			shown += fmt.Sprintf("%+v", *config.AWS)
		}
		assert.NotContains(t, shown, "c2VjcmV0")
	}
	assert.Equal(t, "yes please", parse(t, "platform: {aws: {userTags: {auths: yes please}}}", "").AWS.UserTags["auths"])
}

func TestIgnoredKeysThatLookMeantGiveWarnings(t *testing.T) {
	config := parse(t, `
computes: [{name: worker, replicas: 9}]
sshKey: none
platform: {azure: {region: eastus, baseDomainResourceGroupName: dns, defaultMachinePlatfrom: {}, userTag: {}, networkResourceGroupName: unused}}`, "")
	assert.Equal(t, []machineset.Warning{
		{Field: "computes", Message: "unknown key, ignored; did you mean compute?"},
		{Field: "platform.azure.defaultMachinePlatfrom", Message: "unknown key, ignored; did you mean defaultMachinePlatform?"},
		{Field: "platform.azure.userTag", Message: "unknown key, ignored; did you mean userTags?"},
		{Field: "platform.azure.networkResourceGroupName", Message: "has no effect without virtualNetwork"},
	}, config.Warnings)
	assert.Empty(t, config.Azure.NetworkResourceGroup)
}

// The installer stores the file in the cluster with every zero value written out.
func TestAFileThatTheInstallerSaved(t *testing.T) {
	for cloud, section := range map[string]string{
		"aws":       `{metadataService: {}, rootVolume: {iops: 0, size: 0, type: ""}, type: "", zones: null}`,
		"azure":     `{osDisk: {diskSizeGB: 0, diskType: ""}, osImage: {offer: "", plan: "", publisher: "", sku: "", version: ""}, type: ""}`,
		"openstack": `{type: "", zones: [""]}`,
	} {
		platform := "platform: {" + cloud + ": {}}\n"
		saved := parse(t, platform+"compute: [{name: worker, architecture: amd64, hyperthreading: Enabled, platform: {"+cloud+": "+section+"}}]", "").Compute()[0]
		plain := parse(t, platform, "").Compute()[0]
		assert.Equal(t, []any{plain.Spec, plain.AWS, plain.Azure, plain.OpenStack}, []any{saved.Spec, saved.AWS, saved.Azure, saved.OpenStack})
	}
}

func TestPoolsShareNoMemory(t *testing.T) {
	config := parse(t, "platform: {azure: {region: eastus, defaultMachinePlatform: {zones: [1, 2]}}}", "")
	config.Compute()[0].Azure.Zones[0] = "changed"
	assert.Equal(t, []string{"1", "2"}, config.Compute()[0].Azure.Zones)
	assert.Equal(t, []string{"1", "2"}, config.ControlPlane().Azure.Zones)
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(preview + "compute: [{name: edge, platform: {aws: {zones: [us-east-1a], rootVolume: {size: 9}}}}]\nplatform: {aws: {region: us-east-1, amiID: a, defaultMachinePlatform: {zones: [us-east-1a]}}}"))
	f.Add([]byte(preview + "compute: [{name: worker, platform: {azure: &a {zones: [1], dataDisks: [{nameSuffix: a, diskSizeGB: 4}], spotVMOptions: {maxPrice: 1}}}}]\ncontrolPlane: {platform: {azure: {<<: *a}}}\n" + onAzure))
	f.Add([]byte("platform: {openstack: {controlPlanePort: {fixedIPs: [{subnet: {name: a}}]}, defaultMachinePlatform: {type: t, zones: [a, b], rootVolume: {size: 25, types: [x], zones: [c]}}}}"))
	f.Add([]byte(`platform: {gcp: {projectID: shop-prod, region: us-east1, userLabels: [{key: a, value: b}], defaultMachinePlatform: {
		zones: [us-east1-b], type: n2-custom-4-16384, osImage: {name: a, project: shop-prod}, osDisk: {diskSizeGB: 256}, tags: [a]}}}`))
	f.Add([]byte(onVSphere(staticHosts("bootstrap", "control-plane", "compute")+", defaultMachinePlatform: {dataDisks: [{name: a, sizeGiB: 1}]}", oneOfEach)))
	f.Add([]byte("platform: {vsphere: {" + oldKeys + ", cluster: c1, network: net, folder: own}}"))
	f.Add([]byte(`{platform: {nutanix: {` + prism + `, failureDomains: [{name: a, prismElement: {uuid: pe}, subnetUUIDs: [net],
		storageContainers: [{referenceName: c, uuid: u}]}]}}, compute: [{name: worker, platform: {nutanix: {failureDomains: [a],
		gpus: [{type: Name, name: g}], dataDisks: [{diskSize: 9Gi, storageConfig: {storageContainer: {referenceName: c}}}]}}}]}`))
	f.Add([]byte(`{platform: {ibmcloud: {region: eu-de, defaultMachinePlatform: {type: bx2-4x16, zones: [eu-de-1, eu-de-2],
		dedicatedHosts: [{name: one}, {profile: bx2-host-152x608}]}}}, compute: [{name: worker, platform: {ibmcloud: {zones: [eu-de-2]}}}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		config, err := installconfig.Parse(data, installconfig.Options{InfraID: "demo"})
		require.NotEqual(t, config == nil, err == nil)
		image := machineset.Image{Name: "rhcos", URL: "https://example.com/rhcos"}
		master := config.ControlPlane()
		plane, _ := machineset.BuildControlPlane(master.Spec, master.Provider(image), master.Options)
		objects := plane.Objects()
		for _, pool := range config.Compute() {
			result, _ := machineset.Build(pool.Spec, pool.Provider(image), pool.Options)
			objects = append(objects, result.Objects()...)
		}
		_, err = json.Marshal(objects)
		require.NoError(t, err)
	})
}

func TestReleasesBefore416HaveTheirOwnAWSNames(t *testing.T) {
	for release, legacy := range map[string]bool{"4.2": true, "4.14": true, "v4.15.9": true, "4.16": false, "4.20": false, "5.0": false, "": false} {
		assert.Equal(t, legacy, parse(t, onAWS, release).AWS.LegacyNames, release)
	}
}
