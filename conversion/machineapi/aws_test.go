package machineapi_test

import (
	"testing"

	configv1 "github.com/openshift/api/config/v1"
)

func TestAWSToClusterAPI(t *testing.T) {
	aws.toClusterAPI(t, []row{
		{"the CRD's defaults are written", ``, `hostAffinity: default, ignition: {storageType: UnencryptedUserData},
			instanceMetadataOptions: {httpEndpoint: enabled, httpProtocolIpv6: disabled, httpPutResponseHopLimit: 1, httpTokens: optional, instanceMetadataTags: disabled},
			rootVolume: null, uncompressedUserData: null, privateDnsName: null`, ``},
		{"renamed fields", `keyName: k, publicIp: false, iamInstanceProfile: {id: p}, placement: {tenancy: dedicated}, networkInterfaceType: EFA,
			placementGroupName: g, placementGroupPartition: 2, capacityReservationId: cr-1, marketType: CapacityBlock, cpuOptions: {confidentialCompute: Disabled}`,
			`sshKeyName: k, publicIP: false, iamInstanceProfile: p, tenancy: dedicated, networkInterfaceType: efa,
			placementGroupName: g, placementGroupPartition: 2, capacityReservationId: cr-1, marketType: CapacityBlock, cpuOptions: {confidentialCompute: Disabled}`, ``},
		{"an old manifest", `apiVersion: awsproviderconfig.openshift.io/v1beta1, metadata: {creationTimestamp: null}, spotMarketOptions: {maxPrice: 0.03}`,
			`spotMarketOptions: {maxPrice: "0.03"}`, ``},
		{"empty spot options mean spot", `spotMarketOptions: {}`, `spotMarketOptions: {}`, ``},
		{"references", `subnet: {filters: [{name: f}]}, securityGroups: [{id: sg-1, filters: [{name: f}]}, {arn: a}]`,
			`subnet: {filters: [{name: f, values: []}]}, additionalSecurityGroups: [{id: sg-1}]`, `securityGroups[0].filters !securityGroups[1].arn`},
		{"the first of two tags wins", `tags: [{name: z, value: "1"}, {name: a, value: ""}, {name: z, value: "2"}]`, `additionalTags: {z: "1", a: ""}`, `tags[2]`},
		{"volumes", `blockDevices: [{deviceName: /dev/sdb, ebs: {volumeSize: 50, volumeType: gp3, throughputMib: 200, iops: 4000}}, {ebs: {encrypted: true, kmsKey: {id: "", arn: "arn:k"}}}]`,
			`rootVolume: {size: 120, encrypted: true, encryptionKey: "arn:k"}, nonRootVolumes: [{deviceName: /dev/sdb, size: 50, type: gp3, throughput: 200, iops: 4000}]`,
			`blockDevices[1].ebs.volumeSize`},
		{"volumes with no counterpart", `blockDevices: [{ebs: {volumeSize: 9, deleteOnTermination: false}},
			{deviceName: b, ebs: {volumeSize: 4, deleteOnTermination: false}}, {deviceName: c, virtualName: ephemeral0}, {deviceName: d, noDevice: ""}]`,
			`nonRootVolumes: [{deviceName: b, size: 8}]`, `blockDevices[0].ebs.deleteOnTermination !blockDevices[1].ebs.deleteOnTermination
			!blockDevices[1].ebs.volumeSize !blockDevices[2].virtualName !blockDevices[3].noDevice`},
		{"a named host", `placement: {tenancy: host, host: {affinity: DedicatedHost, dedicatedHost: {id: h-0123456789abcdef0}}}`, `hostAffinity: host, hostID: h-0123456789abcdef0`, ``},
		{"an allocated host", `placement: {tenancy: host, host: {affinity: DedicatedHost, dedicatedHost: {allocationStrategy: Dynamic, dynamicHostAllocation: {tags: [{name: a, value: b}]}}}}`,
			`dynamicHostAllocation: {tags: {a: b}}`, ``},
		{"an AMI known by filter", `ami: {filters: [{name: f, values: [v]}]}`, `ami: {}`, `!ami.filters`},
		{"what the cluster decides", `placement: {region: us-east-1}, credentialsSecret: {name: mine}, deviceIndex: 1, loadBalancers: [{name: lb, type: network}]`,
			``, `!credentialsSecret.name !deviceIndex !loadBalancers !placement.region`},
		{"misspelt keys", `spotMarketOption: {}, subnet: {id: s, filter: x}`, `spotMarketOptions: null`, `!spotMarketOption !subnet.filter`},
		{"user data that OpenShift does not copy", `userDataSecret: {name: gpu}`, ``, `userDataSecret.name`},
	})
}

func TestAWSDualStack(t *testing.T) {
	for family, primary := range map[configv1.IPFamilyType]string{configv1.DualStackIPv4Primary: "disabled", configv1.DualStackIPv6Primary: "enabled"} {
		dual := aws
		dual.cluster = clusterOn(configv1.PlatformStatus{Type: "AWS", AWS: &configv1.AWSPlatformStatus{IPFamily: family}})
		dual.toClusterAPI(t, []row{{string(family), ``, `assignPrimaryIPv6: ` + primary + `,
			privateDnsName: {hostnameType: resource-name, enableResourceNameDnsARecord: true, enableResourceNameDnsAAAARecord: true}`, ``}})
	}
}

func TestAWSToMachineAPI(t *testing.T) {
	aws.toMachineAPI(t, []row{
		{"the cluster fills in", ``, `placement: {region: eu-west-1}, credentialsSecret: {name: aws-cloud-credentials}, userDataSecret: {name: worker-user-data}`, ``},
		{"what the installer adds", `sshKeyName: "", ignition: {version: "3.2", storageType: UnencryptedUserData}`, `keyName: null`, `ignition.version`},
		{"tags are sorted", `additionalTags: {b: "2", a: "1"}`, `tags: [{name: a, value: "1"}, {name: b, value: "2"}]`, ``},
		{"a key's prefix says what it is", `rootVolume: {size: 9, encryptionKey: "arn:k"}, nonRootVolumes: [{deviceName: b, size: 9, encryptionKey: k}]`,
			`blockDevices: [{ebs: {volumeSize: 9, kmsKey: {arn: "arn:k"}}}, {deviceName: b, ebs: {volumeSize: 9, kmsKey: {id: k}}}]`, ``},
		{"fields that only Cluster API has", `elasticIpPool: {publicIpv4Pool: p}, capacityReservationPreference: Open, assignPrimaryIPv6: enabled,
			instanceMetadataOptions: {httpTokens: required, httpPutResponseHopLimit: 2}`, `metadataServiceOptions: {authentication: Required}`,
			`!assignPrimaryIPv6 !capacityReservationPreference !elasticIpPool.publicIpv4Pool !instanceMetadataOptions.httpPutResponseHopLimit`},
	})
}

func TestAWSBadValues(t *testing.T) {
	aws.refuses(t, map[string]string{
		`tags: {a: b}, blockDevices: [{ebs: {volumeSize: big}}]`:                         "blockDevices[0].ebs.volumeSize tags",
		`metadataServiceOptions: {authentication: required}, placementGroupPartition: 8`: "metadataServiceOptions.authentication placementGroupPartition",
		`blockDevices: [{ebs: {}}, {ebs: {}}]`:                                           "blockDevices[1].deviceName",
		`spotMarketOptions: {}, capacityReservationId: cr-1`:                             "capacityReservationId",
		`kind: AzureMachineProviderSpec`:                                                 "kind",
	})
}
