apiVersion: machine.openshift.io/v1beta1
kind: MachineSet
metadata:
  name: demo-x7k2p-gpu-eu-west-1a
  namespace: openshift-machine-api
  labels:
    machine.openshift.io/cluster-api-cluster: demo-x7k2p
spec:
  replicas: 2
  selector:
    matchLabels:
      machine.openshift.io/cluster-api-cluster: demo-x7k2p
      machine.openshift.io/cluster-api-machineset: demo-x7k2p-gpu-eu-west-1a
  template:
    metadata:
      labels:
        machine.openshift.io/cluster-api-cluster: demo-x7k2p
        machine.openshift.io/cluster-api-machineset: demo-x7k2p-gpu-eu-west-1a
        machine.openshift.io/cluster-api-machine-role: worker
        machine.openshift.io/cluster-api-machine-type: worker
    spec:
      metadata:
        labels:
          example.com/accelerator: a10g
      taints:
      - {key: nvidia.com/gpu, effect: NoSchedule}
      providerSpec:
        value:
          apiVersion: machine.openshift.io/v1beta1
          kind: AWSMachineProviderConfig
          instanceType: g5.2xlarge
          ami: {id: ami-0123456789abcdef0}
          iamInstanceProfile: {id: demo-x7k2p-worker-profile}
          placement: {region: eu-west-1, availabilityZone: eu-west-1a}
          subnet: {id: subnet-0123456789abcdef0}
          securityGroups:
          - filters:
            - {name: "tag:Name", values: [demo-x7k2p-node]}
          blockDevices:
          - ebs: {volumeSize: 200, volumeType: gp3, encrypted: true}
          tags:
          - {name: kubernetes.io/cluster/demo-x7k2p, value: owned}
          credentialsSecret: {name: aws-cloud-credentials}
          userDataSecret: {name: worker-user-data}
