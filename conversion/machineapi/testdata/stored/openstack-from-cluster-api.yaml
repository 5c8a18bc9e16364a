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
        failureDomain: az0
        infrastructureRef:
          apiGroup: infrastructure.cluster.x-k8s.io
          kind: OpenStackMachineTemplate
          name: by-hand
machineAPISet:
  apiVersion: machine.openshift.io/v1beta1
  kind: MachineSet
  metadata:
    annotations:
      poolwright.io/conversion-data: '{"saved":{"cluster.x-k8s.io/v1beta2":{"original":{"machineSet":{"metadata":{},"spec":{"selector":{"matchLabels":{"cluster.x-k8s.io/set-name":"demo-a"}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/set-name":"demo-a"}}}}},"template":{"metadata":{"name":"by-hand"},"spec":{"template":{"spec":{"image":{"filter":{"name":"rhcos","tags":["t"]}},"ports":[{"hostID":"h","network":{"id":"aaaaaaaa-0000-4000-8000-000000000001"}}],"rootVolume":{"availabilityZone":{"from":"Machine"}}}}}}},"plain":{"machineSet":{"metadata":{"annotations":{"cluster.x-k8s.io/paused":""},"labels":{"cluster.x-k8s.io/cluster-name":"demo","machine.openshift.io/cluster-api-cluster":"demo"}},"spec":{"deletion":{"order":"Random"},"selector":{"matchLabels":{"machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machineset":"demo-a"}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/cluster-name":"demo","machine.openshift.io/cluster-api-cluster":"demo","machine.openshift.io/cluster-api-machineset":"demo-a"}}}}},"template":{"metadata":{"labels":{"cluster.x-k8s.io/cluster-name":"demo"},"name":"demo-a-v1b78608b2b9"},"spec":{"template":{"spec":{"identityRef":{"cloudName":"openstack","name":"openstack-cloud-credentials","type":"Secret"},"image":{"filter":{"name":"rhcos"}},"ports":[{"network":{"id":"aaaaaaaa-0000-4000-8000-000000000001"}}],"rootVolume":{}}}}}}}},"version":1}'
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
            apiVersion: machine.openshift.io/v1alpha1
            availabilityZone: az0
            cloudName: openstack
            cloudsSecret:
              name: openstack-cloud-credentials
              namespace: openshift-machine-api
            flavor: large
            image: ""
            kind: OpenstackProviderSpec
            metadata: {}
            networks:
            - filter: {}
              noAllowedAddressPairs: true
              uuid: aaaaaaaa-0000-4000-8000-000000000001
            rootVolume:
              diskSize: 30
              sourceUUID: rhcos
            userDataSecret:
              name: worker-user-data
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
    name: by-hand
    namespace: openshift-cluster-api
  spec:
    template:
      spec:
        flavor: large
        image:
          filter:
            name: rhcos
            tags:
            - t
        ports:
        - hostID: h
          network:
            id: aaaaaaaa-0000-4000-8000-000000000001
        rootVolume:
          availabilityZone:
            from: Machine
          sizeGiB: 30
  status: {}
