apiVersion: v1
baseDomain: example.com
metadata:
  name: demo
compute:
- name: worker
  replicas: 5
  platform:
    aws:
      type: m6i.2xlarge
      rootVolume:
        size: 200
platform:
  aws:
    region: eu-west-1
    userTags:
      team: payments
