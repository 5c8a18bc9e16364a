# Only what the cluster cannot tell.
aws:
  instanceTypes:
  - {name: m6i.xlarge, vcpus: 4, memoryMiB: 16384}
  - {name: m6i.2xlarge, vcpus: 8, memoryMiB: 32768}
taintPropagation: true
limits: [{quota: ec2/L-1216C47A, limit: 200}]
