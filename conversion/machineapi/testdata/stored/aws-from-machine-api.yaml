clusterAPISet:
  apiVersion: cluster.x-k8s.io/v1beta2
  kind: MachineSet
  metadata:
    annotations:
      capacity.cluster-autoscaler.kubernetes.io/cpu: "4"
      capacity.cluster-autoscaler.kubernetes.io/memory: 16384Mi
      cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "0"
      cluster.x-k8s.io/paused: ""
      machine.openshift.io/memoryMb: "16384"
      machine.openshift.io/vCPU: "4"
      poolwright.io/conversion-data: '{"saved":{"machine.openshift.io/v1beta1":{"original":{"metadata":{"annotations":{},"labels":{}},"spec":{"selector":{"matchLabels":{}},"template":{"metadata":{"annotations":{},"labels":{"machine.openshift.io/zone":"a"},"name":"m"},"spec":{"metadata":{"annotations":{"team":"ml"},"labels":{"disk":"ultra"}},"providerSpec":{"value":{"blockDevices":[{"deviceName":"/dev/sdb","ebs":{"deleteOnTermination":false,"volumeSize":50,"volumeType":"gp3"}},{"ebs":{"encrypted":true,"iops":0,"kmsKey":{"arn":"arn:k","id":""}}}],"deviceIndex":1,"spotMarketOptions":{"maxPrice":0.03},"subnet":{"arn":"a","id":"subnet-1"},"tags":[{"name":"z","value":"1"},{"name":"a","value":"2"}],"typo":1}},"taints":[{"effect":"NoSchedule","key":"gpu"},{"effect":"NoExecute","key":"gpu","value":"v"},{"effect":"NoSchedule","key":"gpu"}]}}}},"plain":{"metadata":{"annotations":{"capacity.cluster-autoscaler.kubernetes.io/cpu":"4","capacity.cluster-autoscaler.kubernetes.io/memory":"16384Mi"},"labels":{"machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machine-type":"infra"}},"spec":{"authoritativeAPI":"ClusterAPI","selector":{"matchLabels":{"machine.openshift.io/cluster-api-machine-type":"infra"}},"template":{"metadata":{"annotations":{"team":"ml"},"labels":{"disk":"ultra","machine.openshift.io/cluster-api-cluster":"demo"}},"spec":{"authoritativeAPI":"MachineAPI","metadata":{"labels":{"node-role.kubernetes.io/infra":""}},"providerSpec":{"value":{"apiVersion":"machine.openshift.io/v1beta1","blockDevices":[{"ebs":{"encrypted":true,"kmsKey":{"arn":"arn:k"},"volumeSize":120}},{"deviceName":"/dev/sdb","ebs":{"kmsKey":{},"volumeSize":50,"volumeType":"gp3"}}],"capacityReservationId":"","credentialsSecret":{"name":"aws-cloud-credentials"},"deviceIndex":0,"metadata":{},"metadataServiceOptions":{"authentication":"Optional"},"placement":{"region":"eu-west-1"},"spotMarketOptions":{"maxPrice":"0.03"},"subnet":{"id":"subnet-1"},"tags":[{"name":"a","value":"2"},{"name":"z","value":"1"}],"userDataSecret":{"name":"worker-user-data"}}},"taints":[{"effect":"NoSchedule","key":"gpu"},{"effect":"NoExecute","key":"gpu","value":"v"}]}}}}}},"version":1}'
    labels:
      cluster.x-k8s.io/cluster-name: demo
      node-role.kubernetes.io/infra: ""
    name: demo-a
    namespace: openshift-cluster-api
  spec:
    clusterName: demo
    deletion:
      order: Oldest
    replicas: 2
    selector:
      matchLabels:
        node-role.kubernetes.io/infra: ""
        set: a
    template:
      metadata:
        annotations:
          cluster.x-k8s.io/delete-machine: "y"
          pre-drain.delete.hook.machine.cluster.x-k8s.io/backup: ops
          team: ml
        labels:
          cluster.x-k8s.io/cluster-name: demo
          disk: ultra
          node-role.kubernetes.io/gpu: ""
          node-role.kubernetes.io/infra: ""
          set: a
      spec:
        bootstrap:
          dataSecretName: worker-user-data
        clusterName: demo
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: AWSMachineTemplate
          name: demo-a-v1df54e1638a
        minReadySeconds: 30
        taints:
        - effect: NoSchedule
          key: gpu
          propagation: Always
        - effect: NoExecute
          key: gpu
          propagation: Always
          value: v
machineAPISet:
  apiVersion: machine.openshift.io/v1beta1
  kind: MachineSet
  metadata:
    annotations:
      machine.openshift.io/cluster-api-autoscaler-node-group-min-size: "0"
      machine.openshift.io/memoryMb: "16384"
      machine.openshift.io/vCPU: "4"
    labels:
      machine.openshift.io/cluster-api-machine-role: infra
    name: demo-a
    namespace: openshift-machine-api
  spec:
    deletePolicy: Oldest
    minReadySeconds: 30
    replicas: 2
    selector:
      matchLabels:
        machine.openshift.io/cluster-api-machine-role: infra
        set: a
    template:
      metadata:
        annotations:
          machine.openshift.io/delete-machine: "y"
        labels:
          machine.openshift.io/cluster-api-machine-role: infra
          machine.openshift.io/cluster-api-machine-type: infra
          machine.openshift.io/zone: a
          set: a
        name: m
      spec:
        lifecycleHooks:
          preDrain:
          - name: backup
            owner: ops
        metadata:
          annotations:
            team: ml
          labels:
            disk: ultra
            node-role.kubernetes.io/gpu: ""
        providerSpec:
          value:
            ami:
              id: ami-1
            blockDevices:
            - deviceName: /dev/sdb
              ebs:
                deleteOnTermination: false
                volumeSize: 50
                volumeType: gp3
            - ebs:
                encrypted: true
                iops: 0
                kmsKey:
                  arn: arn:k
                  id: ""
            deviceIndex: 1
            instanceType: m6i.xlarge
            kind: AWSMachineProviderConfig
            spotMarketOptions:
              maxPrice: 0.03
            subnet:
              arn: a
              id: subnet-1
            tags:
            - name: z
              value: "1"
            - name: a
              value: "2"
            typo: 1
        taints:
        - effect: NoSchedule
          key: gpu
        - effect: NoExecute
          key: gpu
          value: v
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
    labels:
      cluster.x-k8s.io/cluster-name: demo
    name: demo-a-v1df54e1638a
    namespace: openshift-cluster-api
  spec:
    template:
      metadata: {}
      spec:
        additionalTags:
          a: "2"
          z: "1"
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
        - deviceName: /dev/sdb
          size: 50
          type: gp3
        rootVolume:
          encrypted: true
          encryptionKey: arn:k
          size: 120
        spotMarketOptions:
          maxPrice: "0.03"
        subnet:
          id: subnet-1
  status: {}
