# A -facts file with only what the cloud knows and the cluster does not. The fields
# under aws are those of aws.Cluster; on another cloud, use its key.
aws:
  instanceTypes:
  - {name: g5.2xlarge, vcpus: 8, memoryMiB: 32768, gpus: 1}
limits:
- {quota: ec2/L-DB2E81BA, limit: 64, inUse: 0} # vCPUs of on-demand G instances
