apiVersion: compute.example.com/v1beta1
kind: Machine
metadata:
  name: worker-0
spec:
  flavor: m1.large
  serverGroup:
    name: workers
status:
  referencedResources:
    serverGroupID: 7f3c1d52-9b0e-4a6f-8c21-5d4e3b2a1f09
---
apiVersion: compute.example.com/v1beta1
kind: Cluster
metadata:
  name: demo
spec:
  bastion:
    flavor: m1.small
    serverGroup:
      name: bastions
  network: private
