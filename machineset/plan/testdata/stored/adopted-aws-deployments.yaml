apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachineTemplate
metadata:
  annotations:
    poolwright.io/failure-domain: us-east-1a
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"cluster.x-k8s.io/cluster-name":{},"poolwright.io/pool":{}}}}}'
  creationTimestamp: "1970-01-01T00:00:01Z"
  labels:
    cluster.x-k8s.io/cluster-name: test-x7k2p
    poolwright.io/pool: worker
  name: test-x7k2p-worker-us-east-1a-v122a2d758c4
  namespace: openshift-cluster-api
  resourceVersion: "6"
  uid: uid-1
spec:
  template:
    metadata: {}
    spec:
      additionalSecurityGroups:
      - filters:
        - name: tag:Name
          values:
          - test-x7k2p-node
      - filters:
        - name: tag:Name
          values:
          - test-x7k2p-lb
      additionalTags:
        kubernetes.io/cluster/test-x7k2p: owned
        team: payments
      ami:
        id: ami-0123456789abcdef0
      cloudInit: {}
      hostAffinity: default
      iamInstanceProfile: test-x7k2p-worker-profile
      ignition:
        storageType: UnencryptedUserData
        version: "3.2"
      instanceMetadataOptions:
        httpEndpoint: enabled
        httpProtocolIpv6: disabled
        httpPutResponseHopLimit: 1
        httpTokens: optional
        instanceMetadataTags: disabled
      instanceType: m6i.xlarge
      rootVolume:
        encrypted: true
        size: 120
        type: gp3
      sshKeyName: ""
      subnet:
        filters:
        - name: tag:Name
          values:
          - test-x7k2p-subnet-private-us-east-1a
      theirs: "1"
status: {}
---
apiVersion: cluster.x-k8s.io/v1beta2
kind: MachineDeployment
metadata:
  annotations:
    poolwright.io/failure-domain: us-east-1a
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"zone":"us-east-1a","architecture":"amd64","fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"cluster.x-k8s.io/cluster-name":{},"poolwright.io/pool":{}}},"spec":{"clusterName":{},"rollout":{"strategy":{"rollingUpdate":{"maxSurge":{},"maxUnavailable":{}},"type":{}}},"template":{"metadata":{"labels":{"node-role.kubernetes.io/worker":{}}},"spec":{"bootstrap":{"dataSecretName":{}},"clusterName":{},"failureDomain":{},"infrastructureRef":{"apiGroup":{},"kind":{}},"taints":{"dedicated:NoSchedule":{"effect":{},"key":{},"propagation":{}}}}}}},"machineSpec":{"additionalSecurityGroups":{"[]":{"filters":{"[]":{"name":{},"values":{}}}}},"additionalTags":{"kubernetes.io/cluster/test-x7k2p":{},"team":{}},"ami":{"id":{}},"hostAffinity":{},"iamInstanceProfile":{},"ignition":{"storageType":{},"version":{}},"instanceMetadataOptions":{"httpEndpoint":{},"httpProtocolIpv6":{},"httpPutResponseHopLimit":{},"httpTokens":{},"instanceMetadataTags":{}},"instanceType":{},"rootVolume":{"encrypted":{},"size":{},"type":{}},"sshKeyName":{},"subnet":{"filters":{"[]":{"name":{},"values":{}}}}}}'
  creationTimestamp: "1970-01-01T00:00:02Z"
  labels:
    cluster.x-k8s.io/cluster-name: test-x7k2p
    poolwright.io/pool: worker
    theirs: "1"
  name: test-x7k2p-worker-us-east-1a
  namespace: openshift-cluster-api
  resourceVersion: "7"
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
      cluster.x-k8s.io/deployment-name: test-x7k2p-worker-us-east-1a
  template:
    metadata:
      labels:
        cluster.x-k8s.io/cluster-name: test-x7k2p
        cluster.x-k8s.io/deployment-name: test-x7k2p-worker-us-east-1a
        node-role.kubernetes.io/worker: ""
    spec:
      bootstrap:
        dataSecretName: worker-user-data
      clusterName: test-x7k2p
      failureDomain: us-east-1a
      infrastructureRef:
        apiGroup: infrastructure.cluster.x-k8s.io
        kind: AWSMachineTemplate
        name: test-x7k2p-worker-us-east-1a-v122a2d758c4
      taints:
      - effect: NoSchedule
        key: dedicated
        propagation: Always
status:
  readyReplicas: 3
  replicas: 3
