apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  annotations:
    poolwright.io/failure-domain: az0
    poolwright.io/owner: poolwright
    poolwright.io/record: '{"version":1,"zone":"az0","architecture":"amd64","fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"machine.openshift.io/cluster-api-cluster":{},"machine.openshift.io/cluster-api-machine-role":{},"machine.openshift.io/cluster-api-machine-type":{},"poolwright.io/pool":{}}},"spec":{"template":{"metadata":{"labels":{"machine.openshift.io/cluster-api-machine-role":{},"machine.openshift.io/cluster-api-machine-type":{}}},"spec":{"taints":{"dedicated:NoSchedule":{"effect":{},"key":{}}}}}}},"machineSpec":{"apiVersion":{},"availabilityZone":{},"cloudName":{},"cloudsSecret":{"name":{},"namespace":{}},"flavor":{},"image":{},"kind":{},"networks":{"[]":{"subnets":{"[]":{"filter":{"tags":{}}}}}},"securityGroups":{"[]":{"name":{}}},"serverGroupName":{},"serverMetadata":{"Name":{},"openshiftClusterID":{},"team":{}},"tags":{"openshiftClusterID=test-x7k2p":{}},"userDataSecret":{"name":{}}}}'
  creationTimestamp: "1970-01-01T00:00:01Z"
  labels:
    machine.openshift.io/cluster-api-cluster: test-x7k2p
    machine.openshift.io/cluster-api-machine-role: worker
    machine.openshift.io/cluster-api-machine-type: worker
    poolwright.io/pool: worker
    theirs: "1"
  name: test-x7k2p-worker-0
  namespace: openshift-machine-api
  resourceVersion: "5"
  uid: uid-1
spec:
  replicas: 3
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: test-x7k2p
      machine.openshift.io/cluster-api-machineset: test-x7k2p-worker-0
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: test-x7k2p
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machine-type: worker
        machine.openshift.io/cluster-api-machineset: test-x7k2p-worker-0
    spec:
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
          configDrive: false
          flavor: m1.xlarge
          image: test-x7k2p-rhcos
          kind: OpenstackProviderSpec
          metadata: {}
          networks:
          - filter: {}
            subnets:
            - filter:
                tags: openshiftClusterID=test-x7k2p
          securityGroups:
          - filter: {}
            name: test-x7k2p-worker
          serverGroupName: test-x7k2p-worker-az0
          serverMetadata:
            Name: test-x7k2p-worker
            openshiftClusterID: test-x7k2p
            team: payments
          tags:
          - openshiftClusterID=test-x7k2p
          theirs: "1"
          userDataSecret:
            name: worker-user-data
      taints:
      - effect: NoSchedule
        key: dedicated
status:
  readyReplicas: 3
  replicas: 3
