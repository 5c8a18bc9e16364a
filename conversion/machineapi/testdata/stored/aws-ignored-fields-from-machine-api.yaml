clusterAPISet:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    annotations:
      capacity.cluster-autoscaler.kubernetes.io/cpu: "8"
      capacity.cluster-autoscaler.kubernetes.io/gpu-count: "1"
      cluster.x-k8s.io/paused: ""
      machine.openshift.io/GPU: "1"
      machine.openshift.io/vCPU: "8"
      poolwright.io/conversion-data: '{"saved":{"machine.openshift.io/v1beta1":{"original":{"metadata":{"annotations":{}},"spec":{"template":{"metadata":{"labels":{}},"spec":{"providerSpec":{"value":{"blockDevices":[{"ebs":{"iops":3000,"throughputMib":200,"volumeSize":200,"volumeType":"gp2"}},{"deviceName":"/dev/xvda","ebs":{"volumeSize":50}}]}}}}}},"plain":{"metadata":{"annotations":{"capacity.cluster-autoscaler.kubernetes.io/cpu":"8","capacity.cluster-autoscaler.kubernetes.io/gpu-count":"1"},"labels":{"machine.openshift.io/cluster-api-cluster":"demo"}},"spec":{"authoritativeAPI":"ClusterAPI","deletePolicy":"Random","template":{"metadata":{"labels":{"machine.openshift.io/cluster-api-cluster":"demo"}},"spec":{"authoritativeAPI":"MachineAPI","providerSpec":{"value":{"apiVersion":"machine.openshift.io/v1beta1","blockDevices":[{"ebs":{"iops":3000,"kmsKey":{},"throughputMib":200,"volumeSize":200,"volumeType":"gp2"}},{"deviceName":"/dev/xvda","ebs":{"kmsKey":{},"volumeSize":50}}],"capacityReservationId":"","credentialsSecret":{"name":"aws-cloud-credentials"},"deviceIndex":0,"metadata":{},"metadataServiceOptions":{"authentication":"Optional"},"placement":{"region":"eu-west-1"},"subnet":{},"userDataSecret":{"name":"worker-user-data"}}}}}}}}},"version":1}'
    labels:
      cluster.x-k8s.io/cluster-name: demo
    name: demo-a
    namespace: openshift-cluster-api
  spec:
    clusterName: demo
    deletion:
      order: Random
    replicas: 2
    selector:
      matchLabels:
        set: a
    template:
      metadata:
        labels:
          cluster.x-k8s.io/cluster-name: demo
          set: a
      spec:
        bootstrap:
          dataSecretName: worker-user-data
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: AWSMachineTemplate
          name: demo-a-v123fc2b18e9
machineAPISet:
  apiVersion: machine.openshift.io/v1beta1
  kind: MachineSet
  metadata:
    annotations:
      machine.openshift.io/GPU: "1"
      machine.openshift.io/vCPU: "8"
    name: demo-a
    namespace: openshift-machine-api
  spec:
    replicas: 2
    selector:
      matchLabels:
        set: a
    template:
      metadata:
        labels:
          set: a
      spec:
        lifecycleHooks: {}
        metadata: {}
        providerSpec:
          value:
            ami:
              id: ami-1
            blockDevices:
            - ebs:
                iops: 3000
                throughputMib: 200
                volumeSize: 200
                volumeType: gp2
            - deviceName: /dev/xvda
              ebs:
                volumeSize: 50
            instanceType: m6i.xlarge
            keyName: k
            kind: AWSMachineProviderConfig
            tags:
            - name: team
              value: ml
  status:
    replicas: 0
platform:
  aws:
    region: eu-west-1
    resourceTags:
    - key: cost-center
      value: "42"
    - key: team
      value: all
  type: AWS
template:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
  kind: AWSMachineTemplate
  metadata:
    labels:
      cluster.x-k8s.io/cluster-name: demo
    name: demo-a-v123fc2b18e9
    namespace: openshift-cluster-api
  spec:
    template:
      metadata: {}
      spec:
        additionalTags:
          team: ml
        ami:
          id: ami-1
        cloudInit: {}
        hostAffinity: default
        ignition:
          storageType: UnencryptedUserData
        instanceMetadataOptions:
          httpEndpoint: enabled
          httpProtocolIpv6: disabled
          httpPutResponseHopLimit: 1
          httpTokens: optional
          instanceMetadataTags: disabled
        instanceType: m6i.xlarge
        nonRootVolumes:
        - deviceName: /dev/xvda
          size: 50
        rootVolume:
          iops: 3000
          size: 200
          throughput: 200
          type: gp2
        sshKeyName: k
  status: {}
