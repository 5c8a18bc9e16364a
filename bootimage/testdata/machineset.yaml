# A full-size set, as an API server returns it.
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-x1-worker-us-east-1a
  namespace: openshift-machine-api
  resourceVersion: "4711"
  uid: 0b9c1d52-7a41-4c0e-8f55-3d1f6a2b9e10
  generation: 1
  creationTimestamp: "2026-01-05T10:00:00Z"
  managedFields:
  - manager: cluster-bootstrap
    operation: Update
    apiVersion: machine.openshift.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata: {"f:labels": {".": {}, "f:machine.openshift.io/cluster-api-cluster": {}}}
      f:spec: {".": {}, "f:replicas": {}, "f:selector": {}, "f:template": {".": {}, "f:metadata": {}, "f:spec": {"f:providerSpec": {}}}}
  annotations:
    capacity.cluster-autoscaler.kubernetes.io/labels: kubernetes.io/arch=amd64
  labels:
    machine.openshift.io/cluster-api-cluster: demo-x1
spec:
  replicas: 2
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: demo-x1
      machine.openshift.io/cluster-api-machineset: demo-x1-worker-us-east-1a
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: demo-x1
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machine-type: worker
        machine.openshift.io/cluster-api-machineset: demo-x1-worker-us-east-1a
    spec:
      lifecycleHooks: {}
      metadata: {}
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          metadata: {}
          ami: {id: ami-old}
          instanceType: m6i.2xlarge
          placement: {region: us-east-1, availabilityZone: us-east-1a}
          blockDevices:
          - ebs: {encrypted: true, iops: 0, kmsKey: {arn: ""}, volumeSize: 200, volumeType: gp3}
          capacityReservationId: ""
          deviceIndex: 0
          metadataServiceOptions: {}
          iamInstanceProfile: {id: demo-x1-worker-profile}
          securityGroups:
          - filters: [{name: "tag:Name", values: [demo-x1-node]}]
          - filters: [{name: "tag:Name", values: [demo-x1-lb]}]
          subnet:
            filters: [{name: "tag:Name", values: [demo-x1-subnet-private-us-east-1a]}]
          tags: [{name: kubernetes.io/cluster/demo-x1, value: owned}]
          credentialsSecret: {name: aws-cloud-credentials}
          userDataSecret: {name: worker-user-data}
status:
  replicas: 2
  readyReplicas: 2
