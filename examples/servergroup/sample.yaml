# Filters to resolve.
resolve:
  - name: prod-master
  - id: 88a6f218-9081-43d7-b003-2180cd939bba

# The groups that should exist, and the compute hosts that their servers can use.
wanted:
  - {name: prod-master, policy: anti-affinity, members: 3}
  - {name: prod-worker, members: 9}
  - {name: prod-db, policy: anti-affinity, maxServersPerHost: 2, members: 8}
hosts: 3

# Only groups that were created earlier may be deleted, and not while a machine names them.
created:
  - a0993452-0317-4703-9fb4-e30d070da938
  - 8638e487-4241-4d53-b759-2c79e961b0e2
inUse:
  - name: prod-gpu

# The groups that exist. With -cloud, they are listed from Nova instead.
live:
  - {id: 0ebc0073-2eb7-4469-8c4a-27e9b6456ed3, name: prod-master, policy: anti-affinity}
  - {id: 88a6f218-9081-43d7-b003-2180cd939bba, name: prod-worker, policy: affinity}
  - {id: a0993452-0317-4703-9fb4-e30d070da938, name: prod-batch, policy: soft-affinity}
  - {id: 8638e487-4241-4d53-b759-2c79e961b0e2, name: prod-gpu, policy: soft-anti-affinity}
