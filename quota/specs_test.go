package quota_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/quota"
)

func TestBothAPIsGiveTheSameMachineInfo(t *testing.T) {
	for _, test := range []struct {
		name, cloud, providerSpec, template string
		want                                quota.MachineInfo
	}{{
		"AWS spot with two volumes and a public address", "AWS",
		`{kind: AWSMachineProviderConfig, instanceType: m5.xlarge, placement: {availabilityZone: us-east-1a}, spotMarketOptions: {}, publicIp: true,
		  blockDevices: [{deviceName: /dev/xvdb, ebs: {volumeSize: 500, volumeType: st1}}, {ebs: {volumeSize: 120, volumeType: gp3}}, {deviceName: /dev/xvdc, virtualName: ephemeral0}]}`,
		`{instanceType: m5.xlarge, subnet: {filters: [{name: availability-zone, values: [us-east-1a]}]}, spotMarketOptions: {}, publicIP: true,
		  rootVolume: {size: 120, type: gp3}, nonRootVolumes: [{size: 500, type: st1}]}`,
		quota.MachineInfo{InstanceType: "m5.xlarge", Zone: "us-east-1a", Market: quota.Spot, PublicIP: true, Disks: []quota.Disk{{Type: "gp3", SizeGiB: 120}, {Type: "st1", SizeGiB: 500}}},
	}, {
		"AWS spot by market type, with the AMI's own root volume", "AWS",
		`{instanceType: m5.xlarge, marketType: Spot}`, `{instanceType: m5.xlarge, marketType: Spot}`,
		quota.MachineInfo{InstanceType: "m5.xlarge", Market: quota.Spot, Disks: []quota.Disk{{}}},
	}, {
		"AWS null spot options", "AWS",
		`{instanceType: m5.xlarge, spotMarketOptions: null}`, `{instanceType: m5.xlarge, spotMarketOptions: null}`,
		quota.MachineInfo{InstanceType: "m5.xlarge", Market: quota.OnDemand, Disks: []quota.Disk{{}}},
	}, {
		"AWS capacity block", "AWS",
		`{instanceType: p5.48xlarge, marketType: CapacityBlock}`, `{instanceType: p5.48xlarge, marketType: CapacityBlock}`,
		quota.MachineInfo{InstanceType: "p5.48xlarge", Market: quota.CapacityBlock, Disks: []quota.Disk{{}}},
	}, {
		"AWS dedicated host", "AWS",
		`{instanceType: m5.xlarge, placement: {tenancy: host}}`, `{instanceType: m5.xlarge, hostID: h-0123}`,
		quota.MachineInfo{InstanceType: "m5.xlarge", Market: quota.DedicatedHost, Disks: []quota.Disk{{}}},
	}, {
		"Azure spot with a data disk and an unquoted zone", "Azure",
		`{kind: AzureMachineProviderSpec, vmSize: Standard_D8s_v3, zone: 2, spotVMOptions: {}, publicIP: true,
		  osDisk: {diskSizeGB: 128, managedDisk: {storageAccountType: Premium_LRS}}, dataDisks: [{diskSizeGB: 64, managedDisk: {storageAccountType: UltraSSD_LRS}}]}`,
		`{vmSize: Standard_D8s_v3, failureDomain: "2", spotVMOptions: {}, allocatePublicIP: true,
		  osDisk: {diskSizeGB: 128, managedDisk: {storageAccountType: Premium_LRS}}, dataDisks: [{diskSizeGB: 64, managedDisk: {storageAccountType: UltraSSD_LRS}}]}`,
		quota.MachineInfo{InstanceType: "Standard_D8s_v3", Zone: "2", Market: quota.Spot, PublicIP: true, Disks: []quota.Disk{{Type: "Premium_LRS", SizeGiB: 128}, {Type: "UltraSSD_LRS", SizeGiB: 64}}},
	}, {
		"Azure ephemeral OS disk", "Azure",
		`{vmSize: Standard_D8s_v3, osDisk: {diskSettings: {ephemeralStorageLocation: Local}}}`,
		`{vmSize: Standard_D8s_v3, osDisk: {diffDiskSettings: {option: Local}}}`,
		quota.MachineInfo{InstanceType: "Standard_D8s_v3", Market: quota.OnDemand},
	}, {
		"OpenStack with volumes, a local disk and a group by name", "OpenStack",
		`{apiVersion: openstackproviderconfig.openshift.io/v1alpha1, kind: OpenstackProviderSpec, flavor: large, serverGroupName: workers, floatingIP: 192.0.2.1,
		  rootVolume: {diskSize: 100, volumeType: ssd}, additionalBlockDevices: [{sizeGiB: 10, storage: {type: Local}}, {sizeGiB: 20, storage: {type: Volume, volume: {type: hdd}}}]}`,
		`{flavor: large, serverGroup: {filter: {name: workers}}, floatingIPPoolRef: {name: pool},
		  rootVolume: {sizeGiB: 100, type: ssd}, additionalBlockDevices: [{sizeGiB: 10, storage: {type: Local}}, {sizeGiB: 20, storage: {type: Volume, volume: {type: hdd}}}]}`,
		quota.MachineInfo{InstanceType: "large", Market: quota.OnDemand, Ports: 1, PublicIP: true, ServerGroupName: "workers", Disks: []quota.Disk{{Type: "ssd", SizeGiB: 100}, {Type: "hdd", SizeGiB: 20}}},
	}, {
		"OpenStack subnets share a port only on a named network", "OpenStack",
		`{flavor: large, serverGroupID: g-1, networks: [{uuid: n-1, subnets: [{uuid: a}, {uuid: b}]}, {filter: {}, subnets: [{uuid: c}, {uuid: d}]}], ports: [{networkID: n-2}]}`,
		`{flavor: large, serverGroup: {id: g-1}, ports: [{}, {}, {}, {}]}`,
		quota.MachineInfo{InstanceType: "large", Market: quota.OnDemand, Ports: 4, ServerGroupID: "g-1"},
	}} {
		t.Run(test.name, func(t *testing.T) {
			got := read(t, machineAPISet("a", "replicas: 3,", test.providerSpec))
			require.Len(t, got, 1)
			assert.EqualValues(t, test.cloud, got[0].Platform)
			test.want.Name, test.want.Platform, test.want.Replicas = "a", got[0].Platform, 3
			assert.Equal(t, list(test.want), got)
			assert.Equal(t, list(test.want), read(t, clusterAPI("MachineSet", "a", "replicas: 3,", test.cloud), template(test.cloud, test.template)))
		})
	}
}

func TestFailureDomainWinsOverTheTemplatesZone(t *testing.T) {
	set := strings.Replace(clusterAPI("MachineSet", "a", "", "Azure"), "infrastructureRef:", `failureDomain: "3", infrastructureRef:`, 1)
	got := read(t, set, template("Azure", `{vmSize: Standard_D8s_v3, failureDomain: "1"}`))
	assert.Equal(t, "3", got[0].Zone)
}

func TestControlPlaneSetIsSpreadOverItsFailureDomains(t *testing.T) {
	type part struct {
		zone            string
		replicas, surge int32
	}
	parts := func(document string) (got []part) {
		for _, m := range read(t, document) {
			assert.True(t, m.ControlPlane)
			got = append(got, part{m.Zone, m.Replicas, m.Surge})
		}
		return got
	}
	assert.Equal(t, []part{{"a", 2, 1}, {"b", 1, 0}},
		parts(controlPlaneSet("replicas: 3,", `aws: [{placement: {availabilityZone: a}}, {placement: {availabilityZone: b}}]`, m5)))
	assert.Equal(t, []part{{"1", 1, 0}, {"2", 1, 0}, {"3", 1, 0}},
		parts(controlPlaneSet("replicas: 3, strategy: {type: OnDelete},", `azure: [{zone: "1"}, {zone: "2"}, {zone: "3"}, {zone: "4"}]`, `{vmSize: s}`)))
	assert.Equal(t, []part{{"1", 3, 0}}, parts(controlPlaneSet("replicas: 3, state: Inactive,", "", `{vmSize: s, zone: "1"}`)))

	got := read(t, controlPlaneSet("replicas: 3,", `openstack: [{availabilityZone: a, rootVolume: {volumeType: ssd}}, {availabilityZone: b, rootVolume: {volumeType: hdd}}]`,
		`{flavor: large, rootVolume: {diskSize: 100}}`))
	assert.Equal(t, []quota.Disk{{Type: "ssd", SizeGiB: 100}, {Type: "hdd", SizeGiB: 100}}, append(got[0].Disks, got[1].Disks...))
}

func TestAFlavorIsReadInEveryTemplateVersion(t *testing.T) {
	for _, spec := range []string{`{flavor: large}`, `{flavor: small, flavorID: "42"}`, `{flavor: {id: "42"}}`, `{flavor: {filter: {name: large}}}`} {
		machines := read(t, clusterAPI("MachineSet", "a", "replicas: 2,", "OpenStack"), template("OpenStack", spec))
		assert.EqualValues(t, 16, amounts(t, machines, sized)["cores"], spec)
	}
}
