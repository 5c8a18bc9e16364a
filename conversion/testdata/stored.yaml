hub:
  metadata:
    labels:
      app: worker
    name: worker
    uid: "1234"
  spec:
    flavor: small
    flavorID: "7"
    ports:
    - name: a
      trusted: true
    - name: b
    serial: 1099511627776
    serverGroup:
      id: abc
      name: workers
    tags: []
    userData: |
      é
hubAsSpoke:
  metadata:
    annotations:
      poolwright.io/conversion-data: '{"saved":{"example.com/v1":{"original":{"spec":{"flavor":"small","flavorID":"7","ports":[{"name":"a","trusted":true},{"name":"b"}],"serial":1099511627776,"serverGroup":{"id":"abc","name":"workers"},"tags":[],"userData":"é\n"}},"plain":{"spec":{"flavor":"id:7","ports":[{"name":"a"},{"name":"b"}],"serverGroup":{"id":"abc"},"tags":null}}}},"version":1}'
    labels:
      app: worker
    name: worker
    uid: "1234"
  spec:
    flavor: id:7
    ports:
    - a
    - b
    serverGroupID: abc
spoke:
  metadata:
    name: worker
  spec:
    onlyB: b
    size: Small
spokeAsOtherSpoke:
  metadata:
    annotations:
      poolwright.io/conversion-data: '{"saved":{"example.com/v1":{"original":{"spec":{"userData":"x"}},"plain":{"spec":{}}},"example.com/v1alpha2":{"original":{"spec":{"onlyB":"b","size":"Small"}},"plain":{"spec":{"size":"SMALL"}}}},"version":1}'
    name: worker
  spec:
    flavor: small
