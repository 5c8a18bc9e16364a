# The sample pool as an earlier plan left it: three smaller machines in two zones.
# An administrator has since labelled the first set.
apiVersion: v1
items:
- apiVersion: machine.openshift.io/v1beta1
  kind: MachineSet
  metadata:
    annotations:
      poolwright.io/failure-domain: eu-west-1a
      poolwright.io/owner: poolwright
      poolwright.io/record: '{"version":1,"zone":"eu-west-1a","architecture":"amd64","fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"machine.openshift.io/cluster-api-cluster":{},"machineconfiguration.openshift.io/osstream":{},"poolwright.io/pool":{}}},"spec":{"template":{"metadata":{"labels":{"machine.openshift.io/cluster-api-machine-role":{},"machine.openshift.io/cluster-api-machine-type":{},"machineconfiguration.openshift.io/osstream":{}}}}}},"machineSpec":{"ami":{"id":{}},"apiVersion":{},"blockDevices":{"[]":{"ebs":{"encrypted":{},"volumeSize":{},"volumeType":{}}}},"credentialsSecret":{"name":{}},"iamInstanceProfile":{"id":{}},"instanceType":{},"kind":{},"placement":{"availabilityZone":{},"region":{}},"securityGroups":{"[]":{"filters":{"[]":{"name":{},"values":{}}}}},"subnet":{"filters":{"[]":{"name":{},"values":{}}}},"tags":{"kubernetes.io/cluster/demo-x7k2p":{"name":{},"value":{}},"team":{"name":{},"value":{}}},"userDataSecret":{"name":{}}}}'
    labels:
      example.com/cost-center: storage
      machine.openshift.io/cluster-api-cluster: demo-x7k2p
      machineconfiguration.openshift.io/osstream: rhel-10
      poolwright.io/pool: worker
    name: demo-x7k2p-worker-eu-west-1a
    namespace: openshift-machine-api
    resourceVersion: '48213'
    uid: 5d0c7a52-91be-4c1f-8a3e-000000000001
  spec:
    replicas: 2
    selector:
      matchLabels:
        machine.openshift.io/cluster-api-cluster: demo-x7k2p
        machine.openshift.io/cluster-api-machineset: demo-x7k2p-worker-eu-west-1a
    template:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: demo-x7k2p
          machine.openshift.io/cluster-api-machine-role: worker
          machine.openshift.io/cluster-api-machine-type: worker
          machine.openshift.io/cluster-api-machineset: demo-x7k2p-worker-eu-west-1a
          machineconfiguration.openshift.io/osstream: rhel-10
      spec:
        providerSpec:
          value:
            ami:
              id: ami-0123456789abcdef0
            apiVersion: machine.openshift.io/v1beta1
            blockDevices:
            - ebs:
                encrypted: true
                volumeSize: 200
                volumeType: gp3
            credentialsSecret:
              name: aws-cloud-credentials
            iamInstanceProfile:
              id: demo-x7k2p-worker-profile
            instanceType: m6i.xlarge
            kind: AWSMachineProviderConfig
            placement:
              availabilityZone: eu-west-1a
              region: eu-west-1
            securityGroups:
            - filters:
              - name: tag:Name
                values:
                - demo-x7k2p-node
            - filters:
              - name: tag:Name
                values:
                - demo-x7k2p-lb
            subnet:
              filters:
              - name: tag:Name
                values:
                - demo-x7k2p-subnet-private-eu-west-1a
            tags:
            - name: kubernetes.io/cluster/demo-x7k2p
              value: owned
            - name: team
              value: payments
            userDataSecret:
              name: worker-user-data
  status:
    readyReplicas: 2
    replicas: 2
- apiVersion: machine.openshift.io/v1beta1
  kind: MachineSet
  metadata:
    annotations:
      poolwright.io/failure-domain: eu-west-1b
      poolwright.io/owner: poolwright
      poolwright.io/record: '{"version":1,"zone":"eu-west-1b","architecture":"amd64","fields":{"metadata":{"annotations":{"poolwright.io/failure-domain":{},"poolwright.io/owner":{}},"labels":{"machine.openshift.io/cluster-api-cluster":{},"machineconfiguration.openshift.io/osstream":{},"poolwright.io/pool":{}}},"spec":{"template":{"metadata":{"labels":{"machine.openshift.io/cluster-api-machine-role":{},"machine.openshift.io/cluster-api-machine-type":{},"machineconfiguration.openshift.io/osstream":{}}}}}},"machineSpec":{"ami":{"id":{}},"apiVersion":{},"blockDevices":{"[]":{"ebs":{"encrypted":{},"volumeSize":{},"volumeType":{}}}},"credentialsSecret":{"name":{}},"iamInstanceProfile":{"id":{}},"instanceType":{},"kind":{},"placement":{"availabilityZone":{},"region":{}},"securityGroups":{"[]":{"filters":{"[]":{"name":{},"values":{}}}}},"subnet":{"filters":{"[]":{"name":{},"values":{}}}},"tags":{"kubernetes.io/cluster/demo-x7k2p":{"name":{},"value":{}},"team":{"name":{},"value":{}}},"userDataSecret":{"name":{}}}}'
    labels:
      machine.openshift.io/cluster-api-cluster: demo-x7k2p
      machineconfiguration.openshift.io/osstream: rhel-10
      poolwright.io/pool: worker
    name: demo-x7k2p-worker-eu-west-1b
    namespace: openshift-machine-api
    resourceVersion: '48220'
    uid: 5d0c7a52-91be-4c1f-8a3e-000000000002
  spec:
    replicas: 1
    selector:
      matchLabels:
        machine.openshift.io/cluster-api-cluster: demo-x7k2p
        machine.openshift.io/cluster-api-machineset: demo-x7k2p-worker-eu-west-1b
    template:
      metadata:
        labels:
          machine.openshift.io/cluster-api-cluster: demo-x7k2p
          machine.openshift.io/cluster-api-machine-role: worker
          machine.openshift.io/cluster-api-machine-type: worker
          machine.openshift.io/cluster-api-machineset: demo-x7k2p-worker-eu-west-1b
          machineconfiguration.openshift.io/osstream: rhel-10
      spec:
        providerSpec:
          value:
            ami:
              id: ami-0123456789abcdef0
            apiVersion: machine.openshift.io/v1beta1
            blockDevices:
            - ebs:
                encrypted: true
                volumeSize: 200
                volumeType: gp3
            credentialsSecret:
              name: aws-cloud-credentials
            iamInstanceProfile:
              id: demo-x7k2p-worker-profile
            instanceType: m6i.xlarge
            kind: AWSMachineProviderConfig
            placement:
              availabilityZone: eu-west-1b
              region: eu-west-1
            securityGroups:
            - filters:
              - name: tag:Name
                values:
                - demo-x7k2p-node
            - filters:
              - name: tag:Name
                values:
                - demo-x7k2p-lb
            subnet:
              filters:
              - name: tag:Name
                values:
                - demo-x7k2p-subnet-private-eu-west-1b
            tags:
            - name: kubernetes.io/cluster/demo-x7k2p
              value: owned
            - name: team
              value: payments
            userDataSecret:
              name: worker-user-data
  status:
    readyReplicas: 1
    replicas: 1
kind: List
