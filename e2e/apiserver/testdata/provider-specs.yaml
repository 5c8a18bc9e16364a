# Provider specs with the fields that no pool builds, and the quirks of old manifests.
AWS:
  - apiVersion: awsproviderconfig.openshift.io/v1beta1
    kind: AWSMachineProviderConfig
    metadata: {creationTimestamp: null}
    ami: {id: ami-0123456789abcdef0}
    instanceType: m5.large
    placement: {region: us-east-1, availabilityZone: us-east-1a}
    publicIp: true
    spotMarketOptions: {maxPrice: 0.03}
    tags: [{name: z, value: "1"}, {name: a, value: "2"}]
    misspelt: kept
  - apiVersion: machine.openshift.io/v1beta1
    kind: AWSMachineProviderConfig
    ami: {id: ami-0123456789abcdef0}
    instanceType: c5n.9xlarge
    keyName: admin
    networkInterfaceType: EFA
    blockDevices:
      - ebs: {iops: 0, kmsKey: {arn: ""}}
      - {deviceName: /dev/sdb, ebs: {volumeSize: 50, volumeType: io2, iops: 3000, encrypted: false}}
    placement:
      tenancy: host
      host:
        affinity: DedicatedHost
        dedicatedHost: {allocationStrategy: Dynamic, dynamicHostAllocation: {tags: [{name: team, value: web}]}}
    subnet: {filters: [{name: tag:Name, values: [private]}]}
Azure:
  - apiVersion: azureproviderconfig.openshift.io/v1beta1
    kind: AzureMachineProviderSpec
    vmSize: Standard_D4s_v3
    image: {resourceID: /resourceGroups/demo-x7k2p-rg/providers/Microsoft.Compute/images/demo-x7k2p}
    osDisk: {diskSizeGB: 30, cachingType: ReadOnly, diskSettings: {ephemeralStorageLocation: Local}, managedDisk: {storageAccountType: Standard_LRS}}
    dataDisks: [{nameSuffix: kept, diskSizeGB: 8, lun: 0, deletionPolicy: Detach}]
    publicIP: true
    securityGroup: nsg
    spotVMOptions: {}
    sshPrivateKey: ""
    subnet: workers
OpenStack:
  - apiVersion: openstackproviderconfig.openshift.io/v1alpha1
    kind: OpenstackProviderSpec
    cloudName: openstack
    cloudsSecret: {name: openstack-cloud-credentials, namespace: openshift-machine-api}
    userDataSecret: {name: worker-user-data}
    flavor: m1.large
    image: rhcos
    trunk: true
    additionalBlockDevices:
      - {name: etcd, sizeGiB: 10, storage: {type: Local}}
      - {name: data, sizeGiB: 50, storage: {type: Volume, volume: {type: ssd}}}
    networks:
      - {filter: {}, subnets: [{filter: {name: nodes, tags: "a,b"}}, {uuid: 2b8e6c10-4d3a-4f7b-9a55-0c1d2e3f4a5b}]}
      - {UUID: 7f3c1d52-9b0e-4a6f-8c21-5d4e3b2a1f09, vnicType: direct, portSecurity: false, portTags: [sriov]}
    securityGroups: [{filter: {}, name: workers}]
    serverGroupName: workers
