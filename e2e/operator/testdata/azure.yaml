azure:
  infraID: demo-x7k2p
  region: eastus
  subscriptionID: 11111111-2222-4333-8444-555555555555
  zones: [{name: "1"}, {name: "2"}, {name: "3"}]
  instanceTypes:
  - {name: Standard_D4as_v5, vcpus: 4, memoryMiB: 16384, family: standardDASv5Family, acceleratedNetworking: true}
  - {name: Standard_D8as_v5, vcpus: 8, memoryMiB: 32768, family: standardDASv5Family, acceleratedNetworking: true}
taintPropagation: true
limits: [{quota: cores, limit: 200}]
