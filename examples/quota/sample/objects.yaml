apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-worker-us-east-1a
  namespace: openshift-machine-api
spec:
  replicas: 3
  template:
    spec:
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          instanceType: m6i.2xlarge
          placement:
            region: us-east-1
            availabilityZone: us-east-1a
          blockDevices:
          - ebs:
              volumeSize: 120
              volumeType: gp3
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  name: demo-gpu-us-east-1b
  namespace: openshift-cluster-api
  annotations:
    cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "6"
spec:
  replicas: 2
  template:
    spec:
      failureDomain: us-east-1b
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: demo-gpu
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  name: demo-gpu
  namespace: openshift-cluster-api
spec:
  template:
    spec:
      instanceType: g5.2xlarge
      spotMarketOptions: {}
      rootVolume:
        size: 250
        type: gp3
