apiVersion: config.openshift.io/v1
kind: Infrastructure
metadata:
  name: cluster
status:
  infrastructureName: demo-x7k2p
  platformStatus:
    type: AWS
    aws:
      region: eu-west-1
