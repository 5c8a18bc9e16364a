apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
kind: OpenStackMachineTemplate
metadata:
  annotations:
    poolwright.io/failure-domain: az0
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"cluster.x-k8s.io/cluster-name":{},"poolwright.io/pool":{}}}}}'
  creationTimestamp: "1970-01-01T00:00:01Z"
  labels:
    cluster.x-k8s.io/cluster-name: test-x7k2p
    poolwright.io/pool: worker
  name: test-x7k2p-worker-0-v15e4c9b5f1d
  namespace: openshift-cluster-api
  resourceVersion: "1"
  uid: uid-1
spec:
  template:
    spec:
      configDrive: false
      flavor: m1.xlarge
      identityRef:
        cloudName: openstack
        name: openstack-cloud-credentials
        type: Secret
      image:
        filter:
          name: test-x7k2p-rhcos
      ports:
      - allowedAddressPairs:
        - ipAddress: 192.0.2.5
        - ipAddress: 192.0.2.7
        fixedIPs:
        - subnet:
            filter:
              tags:
              - openshiftClusterID=test-x7k2p
      securityGroups:
      - filter:
          name: test-x7k2p-worker
      serverGroup:
        filter:
          name: test-x7k2p-worker-az0
      serverMetadata:
      - key: Name
        value: test-x7k2p-worker
      - key: openshiftClusterID
        value: test-x7k2p
      - key: team
        value: payments
      tags:
      - openshiftClusterID=test-x7k2p
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineSet
metadata:
  annotations:
    poolwright.io/failure-domain: az0
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"zone":"az0","architecture":"amd64","fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"cluster.x-k8s.io/cluster-name":{},"poolwright.io/pool":{}}},"spec":{"clusterName":{},"template":{"metadata":{"labels":{"node-role.kubernetes.io/worker":{}}},"spec":{"bootstrap":{"dataSecretName":{}},"clusterName":{},"failureDomain":{},"infrastructureRef":{"apiGroup":{},"kind":{}},"taints":{"dedicated:NoSchedule":{"effect":{},"key":{},"propagation":{}}}}}}},"machineSpec":{"flavor":{},"identityRef":{"cloudName":{},"name":{},"type":{}},"image":{"filter":{"name":{}}},"ports":{"[]":{"allowedAddressPairs":{"[]":{"ipAddress":{}}},"fixedIPs":{"[]":{"subnet":{"filter":{"tags":{"openshiftClusterID=test-x7k2p":{}}}}}}}},"securityGroups":{"[]":{"filter":{"name":{}}}},"serverGroup":{"filter":{"name":{}}},"serverMetadata":{"Name":{"key":{},"value":{}},"openshiftClusterID":{"key":{},"value":{}},"team":{"key":{},"value":{}}},"tags":{"openshiftClusterID=test-x7k2p":{}}}}'
  creationTimestamp: "1970-01-01T00:00:02Z"
  labels:
    cluster.x-k8s.io/cluster-name: test-x7k2p
    poolwright.io/pool: worker
  name: test-x7k2p-worker-0
  namespace: openshift-cluster-api
  resourceVersion: "3"
  uid: uid-2
spec:
  clusterName: test-x7k2p
  replicas: 3
  selector:
    matchLabels:
      cluster.x-k8s.io/cluster-name: test-x7k2p
      cluster.x-k8s.io/set-name: test-x7k2p-worker-0
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: test-x7k2p
        cluster.x-k8s.io/set-name: test-x7k2p-worker-0
        node-role.kubernetes.io/worker: ""
    spec:
      bootstrap:
        dataSecretName: worker-user-data
      clusterName: test-x7k2p
      failureDomain: az0
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: OpenStackMachineTemplate
        name: test-x7k2p-worker-0-v15e4c9b5f1d
      taints:
      - effect: NoSchedule
        key: dedicated
        propagation: Always
status:
  readyReplicas: 3
  replicas: 3
