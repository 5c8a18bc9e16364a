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
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: AzureMachineTemplate
          name: by-hand
machineAPISet:
  apiVersion: machine.openshift.io/v1beta1
  kind: MachineSet
  metadata:
    annotations:
      poolwright.io/conversion-data: '{"saved":{"cluster.x-k8s.io/v1beta2":{"original":{"machineSet":{"metadata":{},"spec":{"selector":{"matchLabels":{"cluster.x-k8s.io/set-name":"demo-a"}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/set-name":"demo-a"}}}}},"template":{"metadata":{"name":"by-hand"},"spec":{"template":{"spec":{"dataDisks":[{"diskSizeGB":4,"nameSuffix":"a"}],"enableIPForwarding":true,"identity":"SystemAssigned","networkInterfaces":[{"acceleratedNetworking":true}],"osDisk":{},"spotVMOptions":{"evictionPolicy":"Deallocate"}}}}}},"plain":{"machineSet":{"metadata":{"annotations":{"cluster.x-k8s.io/paused":""},"labels":{"cluster.x-k8s.io/cluster-name":"demo","machine.openshift.io/cluster-api-cluster":"demo"}},"spec":{"deletion":{"order":"Random"},"selector":{"matchLabels":{"machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machineset":"demo-a"}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/cluster-name":"demo","machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machineset":"demo-a"}}}}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/cluster-name":"demo"},"name":"demo-a-v11d4a7fb93a"},"spec":{"template":{"spec":{"dataDisks":[{"cachingType":"ReadWrite","diskSizeGB":4,"lun":0,"nameSuffix":"a"}],"diagnostics":{"boot":{"storageAccountType":"Managed"}},"identity":"None","networkInterfaces":[{"acceleratedNetworking":true,"privateIPConfigs":1}],"osDisk":{"cachingType":"None"},"spotVMOptions":{"evictionPolicy":"Delete"}}}}}}}},"version":1}'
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
            acceleratedNetworking: true
            apiVersion: machine.openshift.io/v1beta1
            credentialsSecret:
              name: azure-cloud-credentials
              namespace: openshift-machine-api
            dataDisks:
            - cachingType: ReadWrite
              deletionPolicy: Delete
              diskSizeGB: 4
              lun: 0
              managedDisk:
                storageAccountType: ""
              nameSuffix: a
            diagnostics:
              boot:
                storageAccountType: AzureManaged
            image:
              offer: ""
              publisher: ""
              resourceID: /resourceGroups/rg/i
              sku: ""
              version: ""
            kind: AzureMachineProviderSpec
            metadata: {}
            networkResourceGroup: net
            osDisk:
              diskSettings: {}
              diskSizeGB: 128
              managedDisk:
                securityProfile:
                  diskEncryptionSet: {}
                storageAccountType: ""
              osType: Linux
            publicIP: false
            resourceGroup: rg
            spotVMOptions: {}
            subnet: ""
            userDataSecret:
              name: worker-user-data
            vmSize: D4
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
    name: by-hand
    namespace: openshift-cluster-api
  spec:
    template:
      metadata: {}
      spec:
        dataDisks:
        - diskSizeGB: 4
          nameSuffix: a
        enableIPForwarding: true
        identity: SystemAssigned
        image:
          id: /subscriptions/sub/resourceGroups/rg/i
        networkInterfaces:
        - acceleratedNetworking: true
        osDisk:
          diskSizeGB: 128
          osType: Linux
        spotVMOptions:
          evictionPolicy: Deallocate
        vmSize: D4
  status: {}
