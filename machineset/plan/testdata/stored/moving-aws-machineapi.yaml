apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  annotations:
    poolwright.io/failure-domain: us-east-1a
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"zone":"us-east-1a","architecture":"amd64","fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"machine.openshift.io/cluster-api-cluster":{},"poolwright.io/pool":{}}},"spec":{"template":{"metadata":{"labels":{"machine.openshift.io/cluster-api-machine-role":{},"machine.openshift.io/cluster-api-machine-type":{}}},"spec":{"taints":{"dedicated:NoSchedule":{"effect":{},"key":{}}}}}}},"machineSpec":{"ami":{"id":{}},"apiVersion":{},"blockDevices":{"[]":{"ebs":{"encrypted":{},"volumeSize":{},"volumeType":{}}}},"credentialsSecret":{"name":{}},"iamInstanceProfile":{"id":{}},"instanceType":{},"kind":{},"placement":{"availabilityZone":{},"region":{}},"securityGroups":{"[]":{"filters":{"[]":{"name":{},"values":{}}}}},"subnet":{"filters":{"[]":{"name":{},"values":{}}}},"tags":{"kubernetes.io/cluster/test-x7k2p":{"name":{},"value":{}},"team":{"name":{},"value":{}}},"userDataSecret":{"name":{}}}}'
  creationTimestamp: "1970-01-01T00:00:01Z"
  labels:
    machine.openshift.io/cluster-api-cluster: test-x7k2p
    poolwright.io/pool: worker
  name: test-x7k2p-worker-us-east-1a
  namespace: openshift-machine-api
  resourceVersion: "2"
  uid: uid-1
spec:
  replicas: 3
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: test-x7k2p
      machine.openshift.io/cluster-api-machineset: test-x7k2p-worker-us-east-1a
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: test-x7k2p
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machine-type: worker
        machine.openshift.io/cluster-api-machineset: test-x7k2p-worker-us-east-1a
    spec:
      lifecycleHooks: {}
      metadata: {}
      providerSpec:
        value:
          ami:
            id: ami-0123456789abcdef0
          apiVersion: machine.openshift.io/v1beta1
          blockDevices:
          - ebs:
              encrypted: true
              kmsKey: {}
              volumeSize: 120
              volumeType: gp3
          capacityReservationId: ""
          credentialsSecret:
            name: aws-cloud-credentials
          deviceIndex: 0
          iamInstanceProfile:
            id: test-x7k2p-worker-profile
          instanceType: m6i.xlarge
          kind: AWSMachineProviderConfig
          metadata: {}
          metadataServiceOptions: {}
          placement:
            availabilityZone: us-east-1a
            region: us-east-1
          securityGroups:
          - filters:
            - name: tag:Name
              values:
              - test-x7k2p-node
          - filters:
            - name: tag:Name
              values:
              - test-x7k2p-lb
          subnet:
            filters:
            - name: tag:Name
              values:
              - test-x7k2p-subnet-private-us-east-1a
          tags:
          - name: kubernetes.io/cluster/test-x7k2p
            value: owned
          - name: team
            value: payments
          userDataSecret:
            name: worker-user-data
      taints:
      - effect: NoSchedule
        key: dedicated
status:
  readyReplicas: 3
  replicas: 3
---
apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  annotations:
    poolwright.io/failure-domain: us-east-1b
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"zone":"us-east-1b","architecture":"amd64","incoming":3,"fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"machine.openshift.io/cluster-api-cluster":{},"poolwright.io/pool":{}}},"spec":{"template":{"metadata":{"labels":{"machine.openshift.io/cluster-api-machine-role":{},"machine.openshift.io/cluster-api-machine-type":{}}},"spec":{"taints":{"dedicated:NoSchedule":{"effect":{},"key":{}}}}}}},"machineSpec":{"ami":{"id":{}},"apiVersion":{},"blockDevices":{"[]":{"ebs":{"encrypted":{},"volumeSize":{},"volumeType":{}}}},"credentialsSecret":{"name":{}},"iamInstanceProfile":{"id":{}},"instanceType":{},"kind":{},"placement":{"availabilityZone":{},"region":{}},"securityGroups":{"[]":{"filters":{"[]":{"name":{},"values":{}}}}},"subnet":{"filters":{"[]":{"name":{},"values":{}}}},"tags":{"kubernetes.io/cluster/test-x7k2p":{"name":{},"value":{}},"team":{"name":{},"value":{}}},"userDataSecret":{"name":{}}}}'
  creationTimestamp: "1970-01-01T00:00:03Z"
  labels:
    machine.openshift.io/cluster-api-cluster: test-x7k2p
    poolwright.io/pool: worker
  name: test-x7k2p-worker-us-east-1b
  namespace: openshift-machine-api
  resourceVersion: "3"
  uid: uid-3
spec:
  replicas: 3
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: test-x7k2p
      machine.openshift.io/cluster-api-machineset: test-x7k2p-worker-us-east-1b
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: test-x7k2p
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machine-type: worker
        machine.openshift.io/cluster-api-machineset: test-x7k2p-worker-us-east-1b
    spec:
      lifecycleHooks: {}
      metadata: {}
      providerSpec:
        value:
          ami:
            id: ami-0123456789abcdef0
          apiVersion: machine.openshift.io/v1beta1
          blockDevices:
          - ebs:
              encrypted: true
              kmsKey: {}
              volumeSize: 120
              volumeType: gp3
          capacityReservationId: ""
          credentialsSecret:
            name: aws-cloud-credentials
          deviceIndex: 0
          iamInstanceProfile:
            id: test-x7k2p-worker-profile
          instanceType: m6i.xlarge
          kind: AWSMachineProviderConfig
          metadata: {}
          metadataServiceOptions: {}
          placement:
            availabilityZone: us-east-1b
            region: us-east-1
          securityGroups:
          - filters:
            - name: tag:Name
              values:
              - test-x7k2p-node
          - filters:
            - name: tag:Name
              values:
              - test-x7k2p-lb
          subnet:
            filters:
            - name: tag:Name
              values:
              - test-x7k2p-subnet-private-us-east-1b
          tags:
          - name: kubernetes.io/cluster/test-x7k2p
            value: owned
          - name: team
            value: payments
          userDataSecret:
            name: worker-user-data
      taints:
      - effect: NoSchedule
        key: dedicated
