# Sets cut down to the fields that a decision reads.
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-worker-1
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
spec:
  template:
    spec:
      providerSpec:
        value:
          kind: AzureMachineProviderSpec
          vmSize: Standard_D4s_v5
          image:
            publisher: azureopenshift
            offer: aro4
            sku: 419-v2
            version: 419.6.20250523
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-worker-2
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
spec:
  template:
    spec:
      providerSpec:
        value:
          kind: AzureMachineProviderSpec
          vmSize: Standard_D4s_v5
          image:
            publisher: azureopenshift
            offer: aro4
            sku: 420-v2
            version: 9.6.20260110
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-trusted
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
spec:
  template:
    spec:
      providerSpec:
        value:
          kind: AzureMachineProviderSpec
          vmSize: Standard_D4s_v5
          image:
            publisher: azureopenshift
            offer: aro4
            sku: 419-v2
            version: 419.6.20250523
          securityProfile:
            settings:
              securityType: TrustedLaunch
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-aws
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo
spec:
  template:
    spec:
      providerSpec:
        value:
          kind: AWSMachineProviderConfig
          ami:
            id: ami-0123456789abcdef0
          placement:
            region: us-east-1
