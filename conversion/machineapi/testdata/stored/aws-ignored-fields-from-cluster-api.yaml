clusterAPISet:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    annotations:
      capacity.cluster-autoscaler.kubernetes.io/gpu-count: "1"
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
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: AWSMachineTemplate
          name: by-hand
machineAPISet:
  apiVersion: machine.openshift.io/v1beta1
  kind: MachineSet
  metadata:
    annotations:
      capacity.cluster-autoscaler.kubernetes.io/gpu-count: "1"
      poolwright.io/conversion-data: '{"saved":{"cluster.x-k8s.io/v1beta2":{"original":{"machineSet":{"metadata":{"annotations":{}},"spec":{"selector":{"matchLabels":{"cluster.x-k8s.io/set-name":"demo-a"}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/set-name":"demo-a"}}}}},"template":{"metadata":{"name":"by-hand"},"spec":{"template":{"spec":{}}}}},"plain":{"machineSet":{"metadata":{"annotations":{"cluster.x-k8s.io/paused":""},"labels":{"cluster.x-k8s.io/cluster-name":"demo","machine.openshift.io/cluster-api-cluster":"demo"}},"spec":{"deletion":{"order":"Random"},"selector":{"matchLabels":{"machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machineset":"demo-a"}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/cluster-name":"demo","machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machineset":"demo-a"}}}}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/cluster-name":"demo"},"name":"demo-a-v15eaecdfd15"},"spec":{"template":{"spec":{"hostAffinity":"default","instanceMetadataOptions":{"httpEndpoint":"enabled","httpProtocolIpv6":"disabled","httpPutResponseHopLimit":1,"httpTokens":"optional","instanceMetadataTags":"disabled"}}}}}}}},"version":1}'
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
            - ebs:
                iops: 3000
                kmsKey: {}
                volumeSize: 200
                volumeType: gp2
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
            tags:
            - name: team
              value: ml
            userDataSecret:
              name: worker-user-data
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
    name: by-hand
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
        ignition:
          storageType: UnencryptedUserData
        instanceType: m6i.xlarge
        rootVolume:
          iops: 3000
          size: 200
          type: gp2
  status: {}
