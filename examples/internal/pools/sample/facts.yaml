infraID: demo-x7k2p
image: ami-0123456789abcdef0
zones:
- name: eu-west-1a
- name: eu-west-1b
- name: eu-west-1c
