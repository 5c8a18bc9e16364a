openstack:
  infraID: demo-x7k2p
  zones: [az0, az1, az2]
  apiVIPs: [192.0.2.5]
  ingressVIPs: [192.0.2.7]
  instanceTypes:
  - {name: m1.xlarge, vcpus: 4, memoryMiB: 16384}
  - {name: m1.2xlarge, vcpus: 8, memoryMiB: 32768}
taintPropagation: true
limits: [{quota: cores, limit: 200}]
