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
      poolwright.io/conversion-data: '{"saved":{"machine.openshift.io/v1beta1":{"original":{"metadata":{"annotations":{},"labels":{}},"spec":{"selector":{"matchLabels":{}},"template":{"metadata":{"annotations":{},"labels":{"machine.openshift.io/zone":"a"},"name":"m"},"spec":{"metadata":{"annotations":{"team":"ml"},"labels":{"disk":"ultra"}},"providerSpec":{"value":{"cloudsSecret":{},"floatingIP":"192.0.2.1","networks":[{"subnets":[{"UUID":"aaaaaaaa-0000-4000-8000-000000000001"},{"filter":{"name":"s"}}]}],"ports":[{"hostID":"h","networkID":"aaaaaaaa-0000-4000-8000-000000000001","profile":{"other":"v"}}],"primarySubnet":"bbbbbbbb-0000-4000-8000-000000000002","serverGroupID":"aaaaaaaa-0000-4000-8000-000000000001","serverGroupName":"g","tags":["t","t"]}},"taints":[{"effect":"NoSchedule","key":"gpu"},{"effect":"NoExecute","key":"gpu","value":"v"},{"effect":"NoSchedule","key":"gpu"}]}}}},"plain":{"metadata":{"annotations":{"capacity.cluster-autoscaler.kubernetes.io/cpu":"4","capacity.cluster-autoscaler.kubernetes.io/memory":"16384Mi"},"labels":{"machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machine-type":"infra"}},"spec":{"authoritativeAPI":"ClusterAPI","selector":{"matchLabels":{"machine.openshift.io/cluster-api-machine-type":"infra"}},"template":{"metadata":{"annotations":{"team":"ml"},"labels":{"disk":"ultra","machine.openshift.io/cluster-api-cluster":"demo"}},"spec":{"authoritativeAPI":"MachineAPI","metadata":{"labels":{"node-role.kubernetes.io/infra":""}},"providerSpec":{"value":{"apiVersion":"machine.openshift.io/v1alpha1","cloudsSecret":{"namespace":"openshift-machine-api"},"metadata":{},"networks":[{"filter":{},"subnets":[{"filter":{},"uuid":"aaaaaaaa-0000-4000-8000-000000000001"}]},{"filter":{},"subnets":[{"filter":{"name":"s"}}]},{"filter":{},"noAllowedAddressPairs":true,"uuid":"aaaaaaaa-0000-4000-8000-000000000001"}],"serverGroupID":"aaaaaaaa-0000-4000-8000-000000000001","tags":["t"]}},"taints":[{"effect":"NoSchedule","key":"gpu"},{"effect":"NoExecute","key":"gpu","value":"v"}]}}}}}},"version":1}'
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
          dataSecretName: ""
        clusterName: demo
        failureDomain: az0
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: OpenStackMachineTemplate
          name: demo-a-v197eeef7b2e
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
            availabilityZone: az0
            cloudName: openstack
            cloudsSecret:
              name: creds
            flavor: large
            floatingIP: 192.0.2.1
            image: ""
            kind: OpenstackProviderSpec
            networks:
            - subnets:
              - UUID: aaaaaaaa-0000-4000-8000-000000000001
              - filter:
                  name: s
            ports:
            - hostID: h
              networkID: aaaaaaaa-0000-4000-8000-000000000001
              profile:
                other: v
            primarySubnet: bbbbbbbb-0000-4000-8000-000000000002
            rootVolume:
              diskSize: 30
              sourceUUID: rhcos
            serverGroupID: aaaaaaaa-0000-4000-8000-000000000001
            serverGroupName: g
            tags:
            - t
            - t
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
  openstack:
    apiServerInternalIPs:
    - 192.0.2.5
    ingressIPs:
    - 192.0.2.7
    machineNetworks: null
  type: OpenStack
template:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: OpenStackMachineTemplate
  metadata:
    labels:
      cluster.x-k8s.io/cluster-name: demo
    name: demo-a-v197eeef7b2e
    namespace: openshift-cluster-api
  spec:
    template:
      spec:
        flavor: large
        identityRef:
          cloudName: openstack
          name: creds
          type: Secret
        image:
          filter:
            name: rhcos
        ports:
        - allowedAddressPairs:
          - ipAddress: 192.0.2.5
          - ipAddress: 192.0.2.7
          fixedIPs:
          - subnet:
              id: aaaaaaaa-0000-4000-8000-000000000001
        - allowedAddressPairs:
          - ipAddress: 192.0.2.5
          - ipAddress: 192.0.2.7
          fixedIPs:
          - subnet:
              filter:
                name: s
        - network:
            id: aaaaaaaa-0000-4000-8000-000000000001
        rootVolume:
          sizeGiB: 30
        serverGroup:
          id: aaaaaaaa-0000-4000-8000-000000000001
        tags:
        - t
  status: {}
