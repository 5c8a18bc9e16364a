clusterAPISet:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    name: demo-a
    namespace: openshift-cluster-api
  spec:
    clusterName: demo
    selector:
      matchLabels:
        cluster.x-k8s.io/set-name: demo-a
    template:
      metadata:
        labels:
          cluster.x-k8s.io/set-name: demo-a
      spec:
        bootstrap:
          dataSecretName: worker-user-data
        clusterName: demo
        deletion:
          nodeDrainTimeoutSeconds: 60
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: AWSMachineTemplate
          name: by-hand
        taints:
        - effect: NoSchedule
          key: gpu
          propagation: OnInitialization
machineAPISet:
  apiVersion: machine.openshift.io/v1beta1
  kind: MachineSet
  metadata:
    annotations:
      poolwright.io/conversion-data: '{"saved":{"cluster.x-k8s.io/v1beta2":{"original":{"machineSet":{"metadata":{},"spec":{"selector":{"matchLabels":{"cluster.x-k8s.io/set-name":"demo-a"}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/set-name":"demo-a"}},"spec":{"deletion":{"nodeDrainTimeoutSeconds":60},"taints":[{"effect":"NoSchedule","key":"gpu","propagation":"OnInitialization"}]}}}},"template":{"metadata":{"name":"by-hand"},"spec":{"template":{"spec":{"capacityReservationPreference":"Open","ignition":{"version":"3.2"},"instanceMetadataOptions":{"httpPutResponseHopLimit":2},"sshKeyName":""}}}}},"plain":{"machineSet":{"metadata":{"annotations":{"cluster.x-k8s.io/paused":""},"labels":{"cluster.x-k8s.io/cluster-name":"demo","machine.openshift.io/cluster-api-cluster":"demo"}},"spec":{"deletion":{"order":"Random"},"selector":{"matchLabels":{"machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machineset":"demo-a"}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/cluster-name":"demo","machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machineset":"demo-a"}},"spec":{"taints":[{"effect":"NoSchedule","key":"gpu","propagation":"Always"}]}}}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/cluster-name":"demo"},"name":"demo-a-v11902dc62c9"},"spec":{"template":{"spec":{"hostAffinity":"default","ignition":{},"instanceMetadataOptions":{"httpEndpoint":"enabled","httpProtocolIpv6":"disabled","httpPutResponseHopLimit":1,"httpTokens":"optional","instanceMetadataTags":"disabled"}}}}}}}},"version":1}'
    labels:
      machine.openshift.io/cluster-api-cluster: demo
    name: demo-a
    namespace: openshift-machine-api
  spec:
    authoritativeAPI: ClusterAPI
    selector:
      matchLabels:
        machine.openshift.io/cluster-api-cluster: demo
        machine.openshift.io/cluster-api-machineset: demo-a
    template:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: demo
          machine.openshift.io/cluster-api-machineset: demo-a
      spec:
        authoritativeAPI: MachineAPI
        lifecycleHooks: {}
        metadata: {}
        providerSpec:
          value:
            ami:
              id: ami-1
            apiVersion: machine.openshift.io/v1beta1
            blockDevices:
            - deviceName: /dev/sdb
              ebs:
                kmsKey: {}
                volumeSize: 50
            capacityReservationId: ""
            credentialsSecret:
              name: aws-cloud-credentials
            deviceIndex: 0
            instanceType: m6i.xlarge
            kind: AWSMachineProviderConfig
            metadata: {}
            metadataServiceOptions: {}
            placement:
              region: eu-west-1
            subnet: {}
            userDataSecret:
              name: worker-user-data
        taints:
        - effect: NoSchedule
          key: gpu
  status:
    replicas: 0
platform:
  aws:
    region: eu-west-1
  type: AWS
template:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSMachineTemplate
  metadata:
    name: by-hand
    namespace: openshift-cluster-api
  spec:
    template:
      metadata: {}
      spec:
        ami:
          id: ami-1
        capacityReservationPreference: Open
        cloudInit: {}
        ignition:
          storageType: UnencryptedUserData
          version: "3.2"
        instanceMetadataOptions:
          httpPutResponseHopLimit: 2
        instanceType: m6i.xlarge
        nonRootVolumes:
        - deviceName: /dev/sdb
          size: 50
        sshKeyName: ""
  status: {}
