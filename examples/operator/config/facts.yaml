# A -facts file with an infraID holds all the facts, so none is read from the cluster.
# The fields under aws are those of aws.Cluster; on another cloud, use its key.
aws:
  infraID: demo-x7k2p # oc get infrastructure cluster -o jsonpath={.status.infrastructureName}
  region: eu-west-1
  zones: [{name: eu-west-1a}, {name: eu-west-1b}, {name: eu-west-1c}]
  instanceTypes:
  - {name: g5.2xlarge, vcpus: 8, memoryMiB: 32768, gpus: 1}
limits:
- {quota: ec2/L-DB2E81BA, limit: 64, inUse: 0} # vCPUs of on-demand G instances
