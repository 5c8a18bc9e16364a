package quota_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/poolwright/poolwright/machineset"
	"github.com/poolwright/poolwright/quota"
)

func TestEachAWSFamilyHasItsQuotas(t *testing.T) {
	for codes, names := range map[[2]string][]string{
		{"L-1216C47A", "L-34B43A08"}: {"a1.large", "c7gn.large", "d3en.xlarge", "h1.2xlarge", "i4i.large", "im4gn.large", "is4gen.large", "m7i-flex.large", "r6a.large", "t3.micro", "z1d.large"},
		{"L-DB2E81BA", "L-3819A6DF"}: {"g5.xlarge", "gr6.4xlarge", "vt1.3xlarge"},
		{"L-7295265B", "L-E3A00192"}: {"x2iedn.xlarge"},
		{"L-417A185B", "L-7212CCBC"}: {"p4d.24xlarge", "p5en.48xlarge", "p6-b200.48xlarge"},
		{"L-74FC7D96", "L-88CF9481"}: {"f2.6xlarge"},
		{"L-1945791B", "L-B5D1601B"}: {"inf2.xlarge"},
		{"L-2C3B7624", "L-6B0D517C"}: {"trn1n.32xlarge"},
		{"L-6E869C2A", "L-85EED4F7"}: {"dl1.24xlarge"},
		{"L-F7808C92", ""}:           {"hpc7g.4xlarge"},
		{"L-43DA4232", ""}:           {"u-6tb1.56xlarge", "u7in-16tb.224xlarge"},
		{"", ""}:                     {"mac1.metal", "mac2-m2.metal", "mac-m4.metal"},
	} {
		for _, name := range names {
			options := quota.Options{InstanceTypes: []machineset.InstanceType{{Name: name, VCPUs: 4}}}
			for i, m := range list(onAWS("a", name, 3), spot(onAWS("a", name, 3))) {
				needs := quota.Demand(list(m), options)
				require.Len(t, needs, 1)
				switch {
				case codes[0] == "":
					assert.Equal(t, quota.ReasonNotChecked, needs[0].Reason, name)
				case codes[i] == "":
					assert.Equal(t, quota.ReasonNotOffered, needs[0].Reason, name)
				default:
					assert.Equal(t, quota.Need{Quota: quota.Name("ec2/" + codes[i]), Amount: 12, By: []string{"a"}}, needs[0], name)
				}
			}
		}
	}
}

func TestDemand(t *testing.T) {
	disks := func(m quota.MachineInfo, disks ...quota.Disk) quota.MachineInfo {
		return with(m, func(m *quota.MachineInfo) { m.Disks = disks })
	}
	in := func(zone string, replicas int32) quota.MachineInfo {
		return with(onAWS(zone, "m5.xlarge", replicas), func(m *quota.MachineInfo) { m.Zone = zone })
	}
	masters := func(m quota.MachineInfo) quota.MachineInfo {
		return with(m, func(m *quota.MachineInfo) { m.ControlPlane = true })
	}
	scaling := func(m quota.MachineInfo, most, surge int32) quota.MachineInfo {
		return with(m, func(m *quota.MachineInfo) { m.MaxReplicas, m.Surge = most, surge })
	}
	type want = map[string]int64
	for name, test := range map[string]struct {
		machines []quota.MachineInfo
		options  quota.Options
		want     want
	}{
		"AWS keeps spot apart": {list(onAWS("a", "m5.2xlarge", 2), spot(onAWS("b", "m5.2xlarge", 5))), quota.Options{}, want{standard: 16, standardSpot: 40}},
		"AWS storage is by type, in GiB": {
			list(disks(onAWS("a", "m5.xlarge", 3), quota.Disk{Type: "gp3", SizeGiB: 100}, quota.Disk{Type: "gp3", SizeGiB: 1}, quota.Disk{Type: "io2", SizeGiB: 50}, quota.Disk{})),
			quota.Options{}, want{standard: 12, gp3: 303, "ebs/L-09BD8365": 150, "ebs/L-D18FCD1D": 360},
		},
		"a new VPC has a NAT gateway in each ordinary zone": {
			list(in("us-east-1a", 1), in("us-east-1a", 1), in("us-east-1b", 0), in("us-east-1-nyc-1a", 1), in("us-east-1-wl1-bos-wlz-1", 1)),
			quota.Options{NewCluster: true, NewNetwork: true},
			want{standard: 16, "vpc/L-E79EC296": 3, "vpc/L-F678F1CE": 1, "vpc/L-A4707A72": 1, natGateways + " us-east-1a": 1, natGateways + " us-east-1b": 1, "ec2/L-0263D0A3": 2},
		},
		"public machines need no NAT gateway": {
			list(with(in("us-east-1a", 1), func(m *quota.MachineInfo) { m.PublicIP = true })), quota.Options{NewNetwork: true},
			want{standard: 4, "vpc/L-F678F1CE": 1, "vpc/L-A4707A72": 1},
		},
		"an existing VPC needs only security groups": {list(in("us-east-1a", 1)), quota.Options{NewCluster: true}, want{standard: 4, "vpc/L-E79EC296": 3}},

		"Azure charges the region and the family, but spot only its pool": {
			list(onAzure("a", "standard_d8s_v3", 2), onAzure("b", "Standard_NC4as_T4_v3", 1), spot(onAzure("c", "Standard_D8s_v3", 3))), quota.Options{},
			want{"cores": 20, "standardDSv3Family": 16, "Standard NCASv3_T4 Family": 4, "lowPriorityCores": 24, "virtualMachines": 6},
		},
		"a constrained size is charged in full": {list(onAzure("a", "Standard_M8-2ms", 1)), quota.Options{}, want{"cores": 8, "standardMSFamily": 8, "virtualMachines": 1}},
		"Azure counts disks, and the size of some": {
			list(with(disks(spot(onAzure("a", "Standard_D8s_v3", 2)), quota.Disk{}, quota.Disk{Type: "StandardSSD_LRS"}, quota.Disk{Type: "UltraSSD_LRS", SizeGiB: 64}), func(m *quota.MachineInfo) { m.PublicIP = true })),
			quota.Options{},
			want{"lowPriorityCores": 16, "virtualMachines": 2, "PremiumDiskCount": 2, "StandardSSDDiskCount": 2, "UltraSSDDiskCount": 2, "UltraSSDDiskSizeInGB": 128, "PublicIPAddresses": 2},
		},

		"OpenStack counts machines, and members for each group": {
			list(onOpenStack("a", "one", 3), onOpenStack("b", "one", 2), onOpenStack("idle", "three", 0),
				with(disks(onOpenStack("c", "two", 4), quota.Disk{Type: "ssd", SizeGiB: 25}), func(m *quota.MachineInfo) { m.Ports, m.PublicIP, m.ServerGroupID = 2, true, "id-2" })),
			quota.Options{},
			want{
				"instances": 9, "cores": 72, "ram": 9 * 16384, "port": 13, "floatingip": 4, "volumes": 4, "gigabytes": 100, "server_groups": 1,
				"server_group_members one": 5, "server_group_members id-2": 4, "server_group_members three": 0,
			},
		},
		"a new OpenStack cluster, whose bootstrap machine joins no group": {
			list(masters(onOpenStack("masters", "m", 3))), quota.Options{Bootstrap: true, NewCluster: true, NewNetwork: true},
			want{
				"instances": 4, "cores": 32, "ram": 4 * 16384, "port": 8, "server_groups": 1, "server_group_members m": 3,
				"security_group": 2, "security_group_rule": 56, "network": 1, "subnet": 1, "router": 1,
			},
		},

		"the bootstrap machine has the control plane's size": {list(onAWS("w", "m5.xlarge", 0), masters(onAWS("m", "m5.2xlarge", 3))), quota.Options{Bootstrap: true}, want{standard: 32}},
		"replicas count by default":                          {list(scaling(onAWS("a", "m5.2xlarge", 2), 10, 1)), quota.Options{}, want{standard: 16}},
		"the peak is the maximum": {
			list(scaling(onAzure("a", "Standard_D8s_v3", 2), 10, 0)), quota.Options{Peak: true}, want{"cores": 80, "standardDSv3Family": 80, "virtualMachines": 10},
		},
		"plus the surge, unless there is nothing to roll": {
			list(scaling(onAWS("a", "m5.xlarge", 2), 10, 1), scaling(onAWS("b", "m5.xlarge", 5), 3, 1), scaling(onAWS("c", "m5.xlarge", 0), 0, 1)), quota.Options{Peak: true}, want{standard: 4 * 17},
		},
		"only the increase is needed":    {list(onAWS("a", "m5.2xlarge", 3)), quota.Options{Running: list(onAWS("a", "m5.xlarge", 4))}, want{standard: 8}},
		"running machines have no peak":  {list(scaling(onAWS("a", "m5.xlarge", 2), 10, 0)), quota.Options{Peak: true, Running: list(scaling(onAWS("a", "m5.xlarge", 2), 10, 0))}, want{standard: 32}},
		"a decrease needs nothing":       {list(onAWS("a", "m5.xlarge", 1)), quota.Options{Running: list(onAWS("a", "m5.xlarge", 4))}, want{standard: 0}},
		"one quota never pays another's": {list(spot(onAWS("a", "m5.xlarge", 2))), quota.Options{Running: list(onAWS("a", "m5.xlarge", 2))}, want{standard: 0, standardSpot: 8}},
		"a running group is not new": {
			list(onOpenStack("a", "g", 3)), quota.Options{Running: list(onOpenStack("a", "g", 2))}, want{"instances": 1, "cores": 8, "ram": 16384, "port": 1, "server_group_members g": 1},
		},
		"no more of an unknown type is no doubt": {list(onAWS("a", "m99.big", 2), onAWS("b", "zz1.big", 0)), quota.Options{Running: list(onAWS("a", "m99.big", 2))}, want{standard: 0}},
		"an absurd amount does not wrap": {
			list(disks(onAWS("a", "m5.xlarge", 4), quota.Disk{Type: "gp3", SizeGiB: 1 << 62}, quota.Disk{Type: "gp3", SizeGiB: 1 << 62})), quota.Options{}, want{standard: 16, gp3: math.MaxInt64},
		},
	} {
		t.Run(name, func(t *testing.T) {
			test.options.InstanceTypes = types
			assert.Equal(t, test.want, amounts(t, test.machines, test.options))
		})
	}
}

func TestDemandNamesWhoAsksLargestFirst(t *testing.T) {
	machines := list(onAWS("small", "m5.xlarge", 1), onAWS("idle", "m5.xlarge", 0), onAWS("steady", "m5.xlarge", 9), onAWS("big", "m5.xlarge", 2))
	needs := quota.Demand(machines, quota.Options{InstanceTypes: types, Running: machines[2:3]})
	assert.Equal(t, []quota.Need{{Quota: standard, Amount: 12, By: []string{"big", "small"}}}, needs)
}
