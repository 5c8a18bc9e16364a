apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  annotations:
    poolwright.io/failure-domain: "1"
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"zone":"1","architecture":"amd64","fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"machine.openshift.io/cluster-api-cluster":{},"machine.openshift.io/cluster-api-machine-role":{},"machine.openshift.io/cluster-api-machine-type":{},"poolwright.io/pool":{}}},"spec":{"template":{"metadata":{"labels":{"machine.openshift.io/cluster-api-machine-role":{},"machine.openshift.io/cluster-api-machine-type":{}}},"spec":{"taints":{"dedicated:NoSchedule":{"effect":{},"key":{}}}}}}},"machineSpec":{"acceleratedNetworking":{},"apiVersion":{},"credentialsSecret":{"name":{},"namespace":{}},"image":{"offer":{},"publisher":{},"sku":{},"type":{},"version":{}},"kind":{},"location":{},"managedIdentity":{},"networkResourceGroup":{},"osDisk":{"diskSizeGB":{},"managedDisk":{"storageAccountType":{}},"osType":{}},"publicLoadBalancer":{},"resourceGroup":{},"subnet":{},"tags":{"team":{}},"userDataSecret":{"name":{}},"vmSize":{},"vnet":{},"zone":{}}}'
  creationTimestamp: "1970-01-01T00:00:01Z"
  labels:
    machine.openshift.io/cluster-api-cluster: test-x7k2p
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machine-type: worker
    poolwright.io/pool: worker
    theirs: "1"
  name: test-x7k2p-worker-eastus1
  namespace: openshift-machine-api
  resourceVersion: "5"
  uid: uid-1
spec:
  replicas: 3
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: test-x7k2p
      machine.openshift.io/cluster-api-machineset: test-x7k2p-worker-eastus1
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: test-x7k2p
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machine-type: worker
        machine.openshift.io/cluster-api-machineset: test-x7k2p-worker-eastus1
    spec:
      lifecycleHooks: {}
      metadata: {}
      providerSpec:
        value:
          acceleratedNetworking: true
          apiVersion: machine.openshift.io/v1beta1
          credentialsSecret:
            name: azure-cloud-credentials
            namespace: openshift-machine-api
          diagnostics: {}
          image:
            offer: coreos
            publisher: example
            resourceID: ""
            sku: coreos-v2
            type: MarketplaceNoPlan
            version: 1.0.0
          kind: AzureMachineProviderSpec
          location: eastus
          managedIdentity: test-x7k2p-identity
          metadata: {}
          networkResourceGroup: test-x7k2p-rg
          osDisk:
            diskSettings: {}
            diskSizeGB: 128
            managedDisk:
              securityProfile:
                diskEncryptionSet: {}
              storageAccountType: Premium_LRS
            osType: Linux
          publicIP: false
          publicLoadBalancer: test-x7k2p
          resourceGroup: test-x7k2p-rg
          subnet: test-x7k2p-worker-subnet
          tags:
            team: payments
          theirs: "1"
          userDataSecret:
            name: worker-user-data
          vmSize: Standard_D4as_v5
          vnet: test-x7k2p-vnet
          zone: "1"
      taints:
      - effect: NoSchedule
        key: dedicated
status:
  readyReplicas: 3
  replicas: 3
