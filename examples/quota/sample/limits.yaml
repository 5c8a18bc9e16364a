# A limit of -1 means that there is none. Storage is in GiB.
- quota: ec2/L-1216C47A # Standard on-demand vCPUs
  limit: 256
  inUse: 96
- quota: ec2/L-3819A6DF # G and VT spot vCPUs
  limit: 32
  inUse: 16
- quota: ebs/L-7A658B76 # gp3
  limit: 51200
  inUse: 1680
  default: true
