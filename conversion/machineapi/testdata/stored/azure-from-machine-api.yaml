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
      poolwright.io/conversion-data: '{"saved":{"machine.openshift.io/v1beta1":{"original":{"metadata":{"annotations":{},"labels":{}},"spec":{"selector":{"matchLabels":{}},"template":{"metadata":{"annotations":{},"labels":{"machine.openshift.io/zone":"a"},"name":"m"},"spec":{"metadata":{"annotations":{"team":"ml"},"labels":{"disk":"ultra"}},"providerSpec":{"value":{"dataDisks":[{"deletionPolicy":"Detach","diskSizeGB":4,"lun":0,"nameSuffix":"a"},{"deletionPolicy":"Delete","diskSizeGB":8,"lun":1,"managedDisk":{"diskEncryptionSet":{"id":"/subscriptions/sub/set"}},"nameSuffix":"b"}],"image":{},"location":"eastus","managedIdentity":"short","osDisk":{},"publicLoadBalancer":"demo","securityGroup":"g","spotVMOptions":{"maxPrice":0.03},"sshPrivateKey":"","vnet":"own"}},"taints":[{"effect":"NoSchedule","key":"gpu"},{"effect":"NoExecute","key":"gpu","value":"v"},{"effect":"NoSchedule","key":"gpu"}]}}}},"plain":{"metadata":{"annotations":{"capacity.cluster-autoscaler.kubernetes.io/cpu":"4","capacity.cluster-autoscaler.kubernetes.io/memory":"16384Mi"},"labels":{"machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machine-type":"infra"}},"spec":{"authoritativeAPI":"ClusterAPI","selector":{"matchLabels":{"machine.openshift.io/cluster-api-machine-type":"infra"}},"template":{"metadata":{"annotations":{"team":"ml"},"labels":{"disk":"ultra","machine.openshift.io/cluster-api-cluster":"demo"}},"spec":{"authoritativeAPI":"MachineAPI","metadata":{"labels":{"node-role.kubernetes.io/infra":""}},"providerSpec":{"value":{"apiVersion":"machine.openshift.io/v1beta1","credentialsSecret":{"name":"azure-cloud-credentials","namespace":"openshift-machine-api"},"dataDisks":[{"cachingType":"None","deletionPolicy":"Delete","diskSizeGB":4,"lun":0,"managedDisk":{"storageAccountType":""},"nameSuffix":"a"},{"cachingType":"None","deletionPolicy":"Delete","diskSizeGB":8,"lun":1,"managedDisk":{"diskEncryptionSet":{"id":"/subscriptions/sub/set"},"storageAccountType":""},"nameSuffix":"b"}],"diagnostics":{},"image":{"offer":"","publisher":"","sku":"","version":""},"managedIdentity":"/subscriptions/sub/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/short","metadata":{},"networkResourceGroup":"net","osDisk":{"cachingType":"None","diskSettings":{},"managedDisk":{"securityProfile":{"diskEncryptionSet":{}},"storageAccountType":""},"osType":"Linux"},"publicIP":false,"resourceGroup":"rg","spotVMOptions":{"maxPrice":"30m"},"subnet":"","userDataSecret":{"name":"worker-user-data"}}},"taints":[{"effect":"NoSchedule","key":"gpu"},{"effect":"NoExecute","key":"gpu","value":"v"}]}}}}}},"version":1}'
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
        failureDomain: "1"
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: AzureMachineTemplate
          name: demo-a-v1bc49b5e098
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
            dataDisks:
            - deletionPolicy: Detach
              diskSizeGB: 4
              lun: 0
              nameSuffix: a
            - deletionPolicy: Delete
              diskSizeGB: 8
              lun: 1
              managedDisk:
                diskEncryptionSet:
                  id: /subscriptions/sub/set
              nameSuffix: b
            image:
              resourceID: /resourceGroups/rg/i
            kind: AzureMachineProviderSpec
            location: eastus
            managedIdentity: short
            osDisk:
              diskSizeGB: 128
            publicLoadBalancer: demo
            securityGroup: g
            spotVMOptions:
              maxPrice: 0.03
            sshPrivateKey: ""
            vmSize: D4
            vnet: own
            zone: "1"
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
  azure:
    networkResourceGroupName: net
    resourceGroupName: rg
  type: Azure
template:
  apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
  kind: AzureMachineTemplate
  metadata:
    labels:
      cluster.x-k8s.io/cluster-name: demo
    name: demo-a-v1bc49b5e098
    namespace: openshift-cluster-api
  spec:
    template:
      metadata: {}
      spec:
        dataDisks:
        - cachingType: None
          diskSizeGB: 4
          lun: 0
          nameSuffix: a
        - cachingType: None
          diskSizeGB: 8
          lun: 1
          managedDisk:
            diskEncryptionSet:
              id: /subscriptions/sub/set
          nameSuffix: b
        diagnostics:
          boot:
            storageAccountType: Disabled
        identity: UserAssigned
        image:
          id: /subscriptions/sub/resourceGroups/rg/i
        networkInterfaces:
        - acceleratedNetworking: false
          privateIPConfigs: 1
        osDisk:
          cachingType: None
          diskSizeGB: 128
          osType: Linux
        spotVMOptions:
          evictionPolicy: Delete
          maxPrice: 30m
        userAssignedIdentities:
        - providerID: azure:///subscriptions/sub/resourceGroups/rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/short
        vmSize: D4
  status: {}
