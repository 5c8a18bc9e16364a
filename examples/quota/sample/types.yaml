# Azure sizes also need their family, and OpenStack flavors their memoryMiB.
- name: m6i.2xlarge
  vcpus: 8
  memoryMiB: 32768
- name: g5.2xlarge
  vcpus: 8
  memoryMiB: 32768
