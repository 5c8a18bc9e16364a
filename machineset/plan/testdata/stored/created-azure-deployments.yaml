apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: AzureMachineTemplate
metadata:
  annotations:
    poolwright.io/failure-domain: "1"
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"cluster.x-k8s.io/cluster-name":{},"poolwright.io/pool":{}}}}}'
  creationTimestamp: "1970-01-01T00:00:01Z"
  labels:
    cluster.x-k8s.io/cluster-name: test-x7k2p
    poolwright.io/pool: worker
  name: test-x7k2p-worker-eastus1-v1bb7dae6bc4
  namespace: openshift-cluster-api
  resourceVersion: "1"
  uid: uid-1
spec:
  template:
    metadata: {}
    spec:
      additionalTags:
        team: payments
      diagnostics:
        boot:
          storageAccountType: Disabled
      identity: UserAssigned
      image:
        marketplace:
          offer: coreos
          publisher: example
          sku: coreos-v2
          thirdPartyImage: false
          version: 1.0.0
      networkInterfaces:
      - acceleratedNetworking: true
        privateIPConfigs: 1
        subnetName: test-x7k2p-worker-subnet
      osDisk:
        cachingType: None
        diskSizeGB: 128
        managedDisk:
          storageAccountType: Premium_LRS
        osType: Linux
      userAssignedIdentities:
      - providerID: azure:///subscriptions/11111111-2222-4333-8444-555555555555/resourceGroups/test-x7k2p-rg/providers/Microsoft.ManagedIdentity/userAssignedIdentities/test-x7k2p-identity
      vmSize: Standard_D4as_v5
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    poolwright.io/failure-domain: "1"
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"zone":"1","architecture":"amd64","fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"cluster.x-k8s.io/cluster-name":{},"poolwright.io/pool":{}}},"spec":{"clusterName":{},"rollout":{"strategy":{"rollingUpdate":{"maxSurge":{},"maxUnavailable":{}},"type":{}}},"template":{"metadata":{"labels":{"node-role.kubernetes.io/worker":{}}},"spec":{"bootstrap":{"dataSecretName":{}},"clusterName":{},"failureDomain":{},"infrastructureRef":{"apiGroup":{},"kind":{}},"taints":{"dedicated:NoSchedule":{"effect":{},"key":{},"propagation":{}}}}}}},"machineSpec":{"additionalTags":{"team":{}},"diagnostics":{"boot":{"storageAccountType":{}}},"identity":{},"image":{"marketplace":{"offer":{},"publisher":{},"sku":{},"version":{}}},"networkInterfaces":{"[]":{"acceleratedNetworking":{},"privateIPConfigs":{},"subnetName":{}}},"osDisk":{"cachingType":{},"diskSizeGB":{},"managedDisk":{"storageAccountType":{}},"osType":{}},"userAssignedIdentities":{"[]":{"providerID":{}}},"vmSize":{}}}'
  creationTimestamp: "1970-01-01T00:00:02Z"
  labels:
    cluster.x-k8s.io/cluster-name: test-x7k2p
    poolwright.io/pool: worker
  name: test-x7k2p-worker-eastus1
  namespace: openshift-cluster-api
  resourceVersion: "3"
  uid: uid-2
spec:
  clusterName: test-x7k2p
  replicas: 3
  rollout:
    strategy:
      rollingUpdate:
        maxSurge: 1
        maxUnavailable: 0
      type: RollingUpdate
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: test-x7k2p
      cluster.x-k8s.io/deployment-name: test-x7k2p-worker-eastus1
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: test-x7k2p
        cluster.x-k8s.io/deployment-name: test-x7k2p-worker-eastus1
        node-role.kubernetes.io/worker: ""
    spec:
      bootstrap:
        dataSecretName: worker-user-data
      clusterName: test-x7k2p
      failureDomain: "1"
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AzureMachineTemplate
        name: test-x7k2p-worker-eastus1-v1bb7dae6bc4
      taints:
      - effect: NoSchedule
        key: dedicated
        propagation: Always
status:
  readyReplicas: 3
  replicas: 3
