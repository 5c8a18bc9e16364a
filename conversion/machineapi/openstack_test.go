package machineapi_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
)

const virtualIPs = `allowedAddressPairs: [{ipAddress: 192.0.2.5}, {ipAddress: 192.0.2.7}]`

func TestOpenStackToClusterAPI(t *testing.T) {
	openStack.toClusterAPI(t, []row{
		{"the CRD's default is written", `keyName: k, serverMetadata: {b: "2", a: "1"}, tags: [t, t]`,
			`identityRef: {type: Secret, name: creds, cloudName: openstack}, image: {filter: {name: rhcos}}, sshKeyName: k,
			serverMetadata: [{key: a, value: "1"}, {key: b, value: "2"}], tags: [t]`, ``},
		{"a root volume names the image", `image: "", rootVolume: {sourceUUID: other, diskSize: 30, volumeType: fast, availabilityZone: z}`,
			`image: {filter: {name: other}}, rootVolume: {sizeGiB: 30, type: fast, availabilityZone: {from: Name, name: z}}`, ``},
		{"a volume without a zone", `additionalBlockDevices: [{name: etcd, sizeGiB: 10, storage: {type: Volume, volume: {type: fast}}}]`,
			`additionalBlockDevices: [{name: etcd, sizeGiB: 10, storage: {type: Volume, volume: {type: fast}}}]`, ``},
		{"a server group's ID wins", `serverGroupID: $A, serverGroupName: g`, `serverGroup: {id: $A}`, `serverGroupName`},
		{"a server group by name must exist", `serverGroupName: g`, `serverGroup: {filter: {name: g}}`, `serverGroupName`},
		{"security groups", `securityGroups: [{filter: {id: $A}}, {name: a, filter: {name: b, tenantId: p, tags: "t,u"}}, {uuid: $B, name: c}]`,
			`securityGroups: [{id: $A}, {filter: {name: a, projectID: p, tags: [t, u]}}, {id: $B}]`, `securityGroups[2].filter`},
		{"subnets alone give a port each", `networks: [{filter: {}, portTags: [a], subnets: [{UUID: $A, portTags: [b]}, {filter: {name: s}}]}]`,
			`ports: [{fixedIPs: [{subnet: {id: $A}}], tags: [a, b], ` + virtualIPs + `}, {fixedIPs: [{subnet: {filter: {name: s}}}], tags: [a], ` + virtualIPs + `}]`, ``},
		{"a network gives one port", `networks: [{uuid: $A, noAllowedAddressPairs: true, vnicType: direct, portSecurity: false,
			profile: {capabilities: "[switchdev]", trusted: "true"}, subnets: [{uuid: $B}, {filter: {cidr: "fd00::/64"}}]}]`,
			`ports: [{network: {id: $A}, vnicType: direct, disablePortSecurity: true, profile: {ovsHWOffload: true, trustedVF: true},
			fixedIPs: [{subnet: {id: $B}}, {subnet: {filter: {cidr: "fd00::/64"}}}]}]`, ``},
		{"ports follow networks", `ports: [{networkID: $A, nameSuffix: b, fixedIPs: [{subnetID: $B, ipAddress: 192.0.2.9}], securityGroups: [$B], portSecurity: true}]`,
			`ports: [{network: {filter: {name: nodes}}, ` + virtualIPs + `},
			{network: {id: $A}, nameSuffix: b, fixedIPs: [{subnet: {id: $B}, ipAddress: 192.0.2.9}], securityGroups: [{id: $B}], disablePortSecurity: false}]`, ``},
		{"fields that only Machine API has", `floatingIP: 192.0.2.1, primarySubnet: $A, ports: [{networkID: $A, hostID: h, profile: {other: v}}]`,
			``, `!floatingIP ports[0].hostID !ports[0].profile[other] primarySubnet`},
	})
}

func TestOpenStackAddressPairsFollowTheInfrastructure(t *testing.T) {
	for want, status := range map[string]configv1.OpenStackPlatformStatus{
		``:         {IngressIPs: []string{"192.0.2.7"}, LoadBalancer: &configv1.OpenStackPlatformLoadBalancer{Type: "UserManaged"}},
		virtualIPs: {APIServerInternalIP: "192.0.2.5", IngressIP: "192.0.2.7", IngressIPs: []string{"192.0.2.7"}},
	} {
		other := openStack
		other.cluster = clusterOn(configv1.PlatformStatus{Type: "OpenStack", OpenStack: &status})
		other.toClusterAPI(t, []row{{"pairs", ``, `ports: [{network: {filter: {name: nodes}}, ` + want + `}]`, ``}})
	}
}

func TestOpenStackToMachineAPI(t *testing.T) {
	openStack.toMachineAPI(t, []row{
		{"no identity is the cluster's", ``, `cloudName: openstack, cloudsSecret: {name: openstack-cloud-credentials, namespace: openshift-machine-api},
			networks: [{filter: {name: nodes}, noAllowedAddressPairs: true}]`, ``},
		{"the image moves to the root volume", `rootVolume: {sizeGiB: 30}`, `image: "", rootVolume: {sourceUUID: rhcos, diskSize: 30}`, ``},
		{"interfaces keep their order", `ports: [{network: {id: $A}, ` + virtualIPs + `}, {network: {id: $B}, securityGroups: [{id: $A}]}, {network: {id: $A}}]`,
			`networks: [{uuid: $A, filter: {}}], ports: [{networkID: $B, securityGroups: [$A]}, {networkID: $A}]`, ``},
		{"fields that only Cluster API has", `image: {filter: {name: rhcos, tags: [t]}}, floatingIPPoolRef: {apiGroup: g, kind: k, name: p},
			rootVolume: {sizeGiB: 30, availabilityZone: {from: Machine}}, ports: [{network: {id: $A}, hostID: h}, {}]`, ``,
			`!floatingIPPoolRef.apiGroup !floatingIPPoolRef.kind !floatingIPPoolRef.name !image.filter.tags !ports[0].hostID !ports[1].network`},
	})
}

func TestOpenStackBadValues(t *testing.T) {
	openStack.refuses(t, map[string]string{
		`networks: {uuid: a}, trunk: "yes"`:            "networks trunk",
		`serverGroupID: g, networks: [{uuid: public}]`: "networks[0].uuid serverGroupID",
	})
}
